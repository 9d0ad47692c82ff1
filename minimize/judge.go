package minimize

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A state is a valid and defined case, which nothing changes any more.
type state struct {
	*kernel.Case
	rank    rank
	steps   int  // how long the oracle ran
	races   bool // to store equal values, which no edit may bring in
	lineage lineage
	digest  digest

	// These are worked out on first use.
	trace      *trace
	idleCode   *idleCode
	untidiness []int
}

type digest [sha256.Size]byte

// A judge stands between the edits and the predicate: it validates, counts and caches candidates.
type judge struct {
	best    *state
	holds   Predicate
	options Options
	seen    map[digest]bool
	stats   Stats
}

// admit returns what edits make of the best case, or nil if that is not fit for the predicate.
func (j *judge) admit(edits []edit) *state {
	d := newWorkingCopy(j.best)
	changed := false
	for _, e := range edits {
		changed = e.apply(d) || changed
	}
	if !changed {
		return nil
	}
	d.sweep()
	candidate := j.check(d)
	if candidate == nil {
		j.stats.Rejected++
	}
	return candidate
}

func (j *judge) check(d *workingCopy) *state {
	if d.Validate() != nil {
		return nil
	}
	for _, tidy := range d.tidyings {
		tidy(d)
	}
	if len(d.tidyings) > 0 && d.Validate() != nil {
		return nil
	}
	candidate := &state{Case: d.Case, rank: rankOf(d.Case), lineage: d.lineage}
	if j.best.rank.less(candidate.rank) {
		return nil
	}
	if !j.options.AllowUndefined {
		if !j.best.bounds(d.Case) {
			return nil
		}
		result, err := oracle.Fill(d.Case)
		if err != nil || result.JudgedBytes() == 0 && !j.options.AllowNoOutput {
			return nil
		}
		candidate.steps, candidate.races = result.Steps, result.EqualRace != ""
	}
	if !candidate.less(j.best) {
		return nil
	}
	candidate.digest = sha256.Sum256(d.Marshal())
	return candidate
}

// bounds reports whether c is defined and runs not much longer than s. Many edits make a loop
// endless, and the oracle's own step limit would take long to say so.
func (s *state) bounds(c *kernel.Case) bool {
	result, err := oracle.Run(c, oracle.Options{MaxSteps: 2*s.steps + 1000, SubGroupSize: oracle.AnySubGroupSize})
	return err == nil && (s.races || result.EqualRace == "")
}

// isKnown reports whether the predicate has answered for this candidate. The answer was no:
// a candidate that held is never smaller than the best case.
func (j *judge) isKnown(candidate *state) bool {
	known := j.seen[candidate.digest]
	if known {
		j.stats.Cached++
	}
	return known
}

// room returns how many candidates the next call may have.
func (j *judge) room() int {
	if j.options.MaxCandidates == 0 {
		return j.options.BatchSize
	}
	return min(j.options.BatchSize, j.options.MaxCandidates-j.stats.Candidates)
}

// ask calls the predicate, once for each distinct candidate.
func (j *judge) ask(ctx context.Context, proposals []*proposal) error {
	var cases []*kernel.Case
	place := map[digest]int{}
	for _, t := range proposals {
		if _, ok := place[t.result.digest]; ok {
			j.stats.Cached++
			continue
		}
		place[t.result.digest] = len(cases)
		cases = append(cases, t.result.Case)
	}
	j.stats.Calls++
	j.stats.Candidates += len(cases)
	answers, err := j.holds(ctx, cases)
	if err != nil {
		return err
	}
	if len(answers) != len(cases) {
		return fmt.Errorf("minimize: the predicate gave %d answers for %d candidates", len(answers), len(cases))
	}
	for _, t := range proposals {
		t.holds = answers[place[t.result.digest]]
		j.seen[t.result.digest] = true
	}
	return nil
}

func (j *judge) adopt(better *state) {
	j.best = better
	j.stats.Improvements++
	if j.options.OnImprove != nil {
		j.options.OnImprove(better.Case)
	}
}
