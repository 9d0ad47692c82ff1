package database

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
)

// A Night is the shards of one campaign.
type Night struct {
	Started time.Time
	Runs    []*finding.Run

	records []*record
}

// Hits is how many kernels ran into a bug in the night that started then.
type Hits struct {
	Night time.Time `json:"night"`
	Hits  int       `json:"hits"`
}

// An Event is a turn in a bug's life. Its time is a mark's, or a night's start.
type Event struct {
	Time   time.Time `json:"time"`
	Change Change    `json:"change"`
	Status Status    `json:"status"` // from then on
}

// A Change is a kind of event.
type Change string

// The changes.
const (
	First  Change = "first-seen" // it is new, unless it is built in
	Gone   Change = "fixed"      // it no longer shows anywhere that it did
	Back   Change = "back"       // it was fixed, and shows again
	Marked Change = "marked"
)

// Nights returns the nights, oldest first.
func (d *Database) Nights() []*Night {
	var nights []*Night
	for _, r := range d.furthest() {
		var night *Night
		for _, earlier := range nights {
			if sameCampaign(earlier.Runs[0], r.Run) {
				night = earlier
			}
		}
		if night == nil || slices.ContainsFunc(night.Runs, func(run *finding.Run) bool { return run.Shard == r.Run.Shard }) {
			night = &Night{Started: r.Run.Started}
			nights = append(nights, night)
		}
		night.Runs, night.records = append(night.Runs, r.Run), append(night.records, r)
	}
	return nights
}

func sameCampaign(a, b *finding.Run) bool {
	return a.Seed == b.Seed && a.Shards == b.Shards && a.Environment.Setup() == b.Environment.Setup()
}

// A lane is a setup whose IGC may change from night to night.
func lane(run *finding.Run) finding.Setup {
	setup := run.Environment.Setup()
	setup.IGC = ""
	return setup
}

// Lane returns the night's setup less its IGC: what makes it the successor of an earlier night.
func (n *Night) Lane() finding.Setup { return lane(n.Runs[0]) }

// A life is a bug's state while its history is played through.
type life struct {
	*Bug
	failing map[finding.Setup]bool // the lanes where it showed last time
	open    Status                 // what it was before it was fixed
}

// follow plays the marks and the nights in order.
func (d *Database) follow(g *grouping, all map[int]*Bug) {
	lives := map[int]*life{}
	for n, b := range all {
		lives[n] = &life{Bug: b, failing: map[finding.Setup]bool{}, open: b.Status}
	}
	marks := d.marks
	markUntil := func(done func(Mark) bool) {
		for ; len(marks) > 0 && !done(marks[0]); marks = marks[1:] {
			if n, ok := g.byName[marks[0].Bug]; ok {
				lives[g.groups.Of(n)].mark(marks[0])
			}
		}
	}
	for _, r := range d.records {
		for _, s := range r.Sightings {
			if n, ok := g.lead(s); ok {
				b := all[g.groups.Of(n)]
				if b.Own = true; r.Run == nil {
					b.Hits += s.Hits
				}
			}
		}
	}
	for _, night := range d.Nights() {
		markUntil(func(m Mark) bool { return !m.builtIn && m.Time.After(night.Started) })
		for n, seen := range g.outcomes(night) {
			lives[n].pass(night, seen)
		}
	}
	markUntil(func(Mark) bool { return false })
}

// An outcome is what one night saw of one bug.
type outcome struct {
	hits           int
	found          bool // it has a finding
	returned       bool // which says that it is back
	shows, stopped bool // stopped: its reproducer passes where it should fail
}

func (g *grouping) outcomes(night *Night) map[int]*outcome {
	outcomes := map[int]*outcome{}
	of := func(witness int) *outcome {
		n := g.groups.Of(witness)
		outcomes[n] = cmp.Or(outcomes[n], new(outcome))
		return outcomes[n]
	}
	for _, r := range night.records {
		for _, s := range r.Sightings {
			if n, ok := g.lead(s); ok {
				o := of(n)
				o.hits, o.found, o.shows, o.returned = o.hits+s.Hits, true, true, o.returned || s.Returned
			}
		}
		for id, shows := range r.Run.Replayed {
			if n, ok := g.byName[id]; ok {
				of(n).shows = of(n).shows || shows
			}
		}
		for _, id := range r.Run.Cured {
			if n, ok := g.byName[id]; ok {
				of(n).stopped = true
			}
		}
	}
	return outcomes
}

func (l *life) mark(m Mark) {
	l.Own = l.Own || !m.builtIn
	l.URL, l.Note = cmp.Or(m.URL, l.URL), cmp.Or(m.Note, l.Note)
	if m.URL != "" {
		l.Links = union(l.Links, []string{m.URL})
	}
	if m.Status == "" {
		return
	}
	if l.Status, l.fixedHere = m.Status, m.Status == Fixed && !m.builtIn; !l.fixedHere {
		l.open = m.Status
	}
	if !m.builtIn {
		l.History = append(l.History, Event{m.Time, Marked, l.Status})
	}
}

func (l *life) pass(night *Night, seen *outcome) {
	run := night.Runs[0]
	l.setResult(run.Environment.Setup(), seen.shows)
	happen := func(change Change, status Status) {
		l.Status, l.History = status, append(l.History, Event{night.Started, change, status})
	}
	if seen.found {
		l.Hits, l.Nights = l.Hits+seen.hits, append(l.Nights, Hits{night.Started, seen.hits})
	}
	switch {
	case seen.shows && l.fixedHere:
		l.fixedHere = false
		l.FirstSeen = cmp.Or(l.FirstSeen, night.Started)
		happen(Back, l.open)
	case seen.returned && l.Status == Fixed: // upstream's fix is undone, and nobody has reported that
		l.FirstSeen, l.open = cmp.Or(l.FirstSeen, night.Started), Unfiled
		happen(Back, l.open)
	case seen.found && l.FirstSeen.IsZero():
		l.FirstSeen = night.Started
		happen(First, l.Status)
	}
	if seen.shows && !l.FirstSeen.IsZero() {
		l.LastSeen = night.Started
	}
	if seen.shows || seen.stopped {
		l.failing[lane(run)] = seen.shows
	}
	// A built-in bug that this database never saw fail was not fixed on its watch.
	watched := !l.FirstSeen.IsZero() || !l.BuiltIn
	if !seen.shows && seen.stopped && watched && !l.fixedHere && l.Status != Ignored && !slices.Contains(slices.Collect(maps.Values(l.failing)), true) {
		l.fixedHere = true
		happen(Gone, Fixed)
	}
}
