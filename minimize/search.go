package minimize

import (
	"context"
	"slices"
)

// A search is adaptive group testing over edits. Each round lists the edits of the best case and
// offers them in groups. A group that fails is split. Of the groups that hold, the one with the
// smallest result is adopted, and the others are combined in the next round.
type search struct {
	judge
	records map[key]editRecord
	lots    int

	// failedOn holds, for each exclusive family, the number of instructions at which it last failed.
	failedOn map[string]int
}

// An editRecord is what is known of an edit.
type editRecord struct {
	lot      int  // edits of one family with the same lot are offered together; 0 if not yet offered
	held     bool // it held, but another candidate was adopted
	failed   bool
	failedAt coarseRank
}

// A proposal is a candidate with the edits that made it from the best case.
type proposal struct {
	edits     []edit
	result    *state
	holds     bool
	exclusive bool
}

// A round is one batch. Its first proposals are the rungs of a ladder: ever shorter prefixes of the held edits.
type round struct {
	proposals []*proposal
	rungs     int
	weight    int
}

func newSearch(start *state, holds Predicate, options Options) *search {
	return &search{
		judge:   judge{best: start, holds: holds, options: options, seen: map[digest]bool{}},
		records: map[key]editRecord{}, failedOn: map[string]int{},
	}
}

// fan is how many ways a failed group is split.
func (s *search) fan() int { return min(max(2, s.options.BatchSize/3), 8) }

func (s *search) run(ctx context.Context) error {
	for {
		r, progressed := s.plan(ctx)
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(r.proposals) == 0 {
			if progressed || s.reopen() {
				continue
			}
			return nil
		}
		if s.room() == 0 {
			s.stats.Exhausted = true
			return nil
		}
		if err := s.ask(ctx, r.proposals); err != nil {
			return err
		}
		s.learn(r)
	}
}

// reopen forgets the failures that were seen on a case of another coarse rank, and reports whether there were any.
func (s *search) reopen() bool {
	before := len(s.records) + len(s.failedOn)
	clear(s.failedOn)
	for k, n := range s.records {
		if n.failed && n.failedAt != s.best.rank.coarse {
			delete(s.records, k)
		}
	}
	return len(s.records) < before
}

// A candidate costs the predicate about as much as its instructions plus candidateWeight,
// and a call as much as callWeight.
const (
	candidateWeight = 12
	callWeight      = 6 * candidateWeight
)

// plan fills a batch. It reports whether it learned anything without the predicate.
func (s *search) plan(ctx context.Context) (r round, progressed bool) {
	limit := max(1, s.room())
	held, groups := s.listOpen()
	s.addLadder(ctx, &r, held, limit)
	progressed = len(held) > 0
	for _, tier := range groups {
		// What a later tier learns is often void once an earlier one has cut: it only fills a light batch.
		if r.weight >= callWeight {
			break
		}
		for _, t := range tier {
			if len(r.proposals) >= limit || r.weight >= 2*limit*candidateWeight {
				return r, true
			}
			progressed = true
			if t.edits, t.result = s.admitMost(ctx, nil, nil, t.edits); t.result != nil {
				s.offer(&r, t)
			}
		}
	}
	return r, progressed
}

func (s *search) offer(r *round, t *proposal) {
	if s.isKnown(t.result) {
		s.split(t.edits)
		return
	}
	r.proposals = append(r.proposals, t)
	r.weight += candidateWeight + t.result.rank.coarse[byInstructions]
}

// listOpen returns the held edits, and by tier the groups that are still worth a try.
func (s *search) listOpen() (held []edit, groups [][]*proposal) {
	for _, tier := range tiers {
		var proposals []*proposal
		for _, f := range tier {
			if s.rests(f) {
				continue
			}
			var open []edit
			for _, e := range f.list(s.best, s.fan()) {
				e.key.family = f.name
				if n := s.records[e.key]; n.held {
					held = append(held, e)
				} else if !n.failed {
					open = append(open, e)
				}
			}
			for _, edits := range s.group(f.grouping, open) {
				proposals = append(proposals, &proposal{edits: edits, exclusive: f.grouping == exclusive})
			}
		}
		groups = append(groups, proposals)
	}
	return held, groups
}

// rests reports whether a family should wait until a large case has shrunk by a quarter. Every small
// cut renames the edits of an exclusive family, which would otherwise all fail again after each.
func (s *search) rests(f family) bool {
	const large = 100
	now, then := s.best.rank.coarse[byInstructions], s.failedOn[f.name]
	return now > large && now < then && 4*now > 3*then
}

func (s *search) group(how grouping, edits []edit) [][]edit {
	if how == alone || how == exclusive {
		return windows(edits, len(edits))
	}
	var fresh []edit
	var lots [][]edit
	place := map[int]int{}
	for _, e := range edits {
		lot := s.records[e.key].lot
		if lot == 0 {
			fresh = append(fresh, e)
			continue
		}
		if _, ok := place[lot]; !ok {
			place[lot], lots = len(lots), append(lots, nil)
		}
		lots[place[lot]] = append(lots[place[lot]], e)
	}
	if how == together {
		return append(windows(fresh, 1), lots...)
	}
	return append(windows(fresh, s.fan()), lots...)
}

// addLadder offers the held edits all at once. Two that each hold may fail together, as when either
// of two instructions shows the bug, so it also offers shorter prefixes of them.
func (s *search) addLadder(ctx context.Context, r *round, held []edit, limit int) {
	var prefix []edit
	var result *state
	var rungs []*proposal
	for _, step := range windows(held, min(s.fan(), limit)) {
		before := len(prefix)
		prefix, result = s.admitMost(ctx, prefix, result, step)
		if len(prefix) > before {
			rungs = append(rungs, &proposal{edits: prefix, result: result})
		}
	}
	for _, t := range slices.Backward(rungs) {
		s.offer(r, t)
	}
	r.rungs = len(r.proposals)
}

// admitMost extends prefix, whose result is given, with as many of edits as leave the candidate admissible.
func (s *search) admitMost(ctx context.Context, prefix []edit, result *state, edits []edit) ([]edit, *state) {
	if ctx.Err() != nil {
		return prefix, result
	}
	all := slices.Concat(prefix, edits)
	if candidate := s.admit(all); candidate != nil {
		return all, candidate
	}
	if len(edits) > 1 {
		prefix, result = s.admitMost(ctx, prefix, result, edits[:len(edits)/2])
		return s.admitMost(ctx, prefix, result, edits[len(edits)/2:])
	}
	if len(prefix) == 0 {
		s.split(edits)
	} else {
		s.newLot(edits)
	}
	return prefix, result
}

func (s *search) newLot(edits []edit) {
	s.lots++
	for _, e := range edits {
		s.records[e.key] = editRecord{lot: s.lots}
	}
}

// split records that a group failed.
func (s *search) split(edits []edit) {
	if len(edits) == 1 {
		s.records[edits[0].key] = editRecord{failed: true, failedAt: s.best.rank.coarse}
		return
	}
	for _, part := range windows(edits, s.fan()) {
		s.newLot(part)
	}
}

// learn takes in the predicate's answers.
func (s *search) learn(r round) {
	var winner *proposal
	for _, t := range r.proposals {
		if t.holds && (winner == nil || s.prefers(t.result, winner.result)) {
			winner = t
		}
	}
	s.learnLadder(r.proposals[:r.rungs])
	for _, t := range r.proposals[r.rungs:] {
		if t.exclusive && !t.holds {
			s.failedOn[t.edits[0].key.family] = s.best.rank.coarse[byInstructions]
		}
		if !t.holds {
			s.split(t.edits)
		} else if !t.exclusive {
			for _, e := range t.edits {
				s.records[e.key] = editRecord{held: true}
			}
		}
	}
	if winner != nil {
		for _, e := range winner.edits {
			delete(s.records, e.key)
		}
		if winner.exclusive {
			delete(s.failedOn, winner.edits[0].key.family)
		}
		s.adopt(winner.result)
	}
}

// prefers reports whether a beats b. Tidiness is costly to work out, so it counts only where nothing else has improved.
func (s *search) prefers(a, b *state) bool {
	return a.rank.less(b.rank) || b.rank == s.best.rank && a.less(b)
}

// learnLadder blames the step above the highest rung that held. The steps above that stay held.
func (s *search) learnLadder(rungs []*proposal) {
	top := slices.IndexFunc(rungs, func(t *proposal) bool { return t.holds })
	switch {
	case top > 0:
		s.split(rungs[top-1].edits[len(rungs[top].edits):])
	case top < 0 && len(rungs) > 0:
		s.split(rungs[len(rungs)-1].edits)
	}
}
