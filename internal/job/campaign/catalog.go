package campaign

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// A bug is one that this campaign found, or a known one that reproduces on its device.
type bug struct {
	*finding.Finding // replaced and never changed, so that workers can read it without the lock

	listed *finding.Finding // the known bug as it was given, whose signature may be another compiler's
	saved  bool
	busy   bool // being adopted or audited

	unfinished bool // an earlier invocation did not complete its directory
	unreduced  bool // an earlier night cut its reduction short

	publishing sync.Mutex // held while its directory is completed

	hits     int     // in this invocation
	exposure float64 // how many kernels were drawn without steering round it

	audits int
	sample *sample // the smallest since its last audit
}

// The catalog is the ledger's list of bugs.
type catalog struct {
	bugs     []*bug
	edition  int // rises whenever a failure that was not recognised might be now
	auditing time.Duration
	index    bugs.Index
}

func (c *catalog) findings() []*finding.Finding {
	findings := make([]*finding.Finding, len(c.bugs))
	for i, b := range c.bugs {
		findings[i] = b.Finding
	}
	return findings
}

func (c *catalog) savedFindings() []*finding.Finding {
	findings := []*finding.Finding{}
	for _, b := range c.bugs {
		if b.saved {
			findings = append(findings, b.Finding)
		}
	}
	return findings
}

func (c *catalog) byID(id string) *bug {
	if i := slices.IndexFunc(c.bugs, func(b *bug) bool { return bugs.HasName(b.Finding, id) }); i >= 0 {
		return c.bugs[i]
	}
	return nil
}

// owner returns the bug that f is a witness of.
func (c *catalog) owner(f *finding.Finding) *bug {
	all := c.findings()
	for _, b := range c.bugs {
		if b.listed != nil {
			all = append(all, b.listed)
		}
	}
	if owner := c.index.Owner(all, f); owner != nil {
		return c.byID(owner.ID)
	}
	return nil
}

// countHit counts a kernel against a bug once, though it may fail on both sides and in two invocations.
func (l *ledger) countHit(b *bug, open *openFailure) {
	if slices.Contains(open.counted, b) {
		return
	}
	open.counted = append(open.counted, b)
	if seed := open.origin.Seed; !slices.Contains(l.run.PendingHits[seed], b.ID) {
		l.run.PendingHits[seed] = append(l.run.PendingHits[seed], b.ID)
		b.hits++
		l.run.Hits[b.ID]++
	}
	if b.Origin == nil {
		f := *b.Finding
		f.Origin = open.fullOrigin()
		b.Finding = &f
	}
}

// record files a finding under its bug, saves it, and returns the bug.
func (c *campaign) record(ctx context.Context, f *finding.Finding, from *openFailure) (*bug, error) {
	c.mu.Lock()
	f.Origin = from.fullOrigin()
	b := c.owner(f)
	if b == nil {
		f = c.asKnown(f)
		b = c.byID(f.ID)
	}
	switch {
	case b == nil:
		b = &bug{Finding: f, exposure: float64(c.tested)}
		c.bugs = append(c.bugs, b)
	case b.saved:
		f = bugs.Note(b.Finding, f)
	default: // a known bug, whose adoption will save it
		b.Finding = bugs.Note(b.Finding, f)
	}
	b.audits++
	c.edition++
	c.countHit(b, from)
	if b.listed != nil && !b.saved {
		c.mu.Unlock()
		return b, nil
	}
	return b, c.saveAndUnlock(ctx, b, f)
}

// saveAndUnlock makes f the bug's finding and saves it. It unlocks the ledger before the slow part.
func (c *campaign) saveAndUnlock(ctx context.Context, b *bug, f *finding.Finding) error {
	first, changed := !b.saved, !b.saved || f.Case != b.Case
	f.Hits = max(c.run.Hits[f.ID], 1)
	if b.listed != nil {
		f.Observations = b.listed.Observations
		if f.Case != b.listed.Case {
			f.Observations = nil // they were made with another reproducer
		}
	}
	f.Observations = f.Observations.With(f.Environment.Setup(), f.Result)
	err := f.Save(c.out)
	if err == nil {
		b.Finding, b.saved = f, true
	}
	if err == nil && first {
		c.noteDiscovery(f.ID)
		c.log("%s %s: %s", news(f), f.ID, f.Title)
	}
	if err == nil && changed {
		c.recorded = time.Time{}
		err = c.checkpoint()
	}
	c.mu.Unlock()
	if err != nil || !changed {
		return err
	}
	return c.publish(ctx, b)
}

func news(f *finding.Finding) string {
	switch {
	case f.Known:
		return "known bug"
	case f.Returned:
		return "fixed bug is BACK"
	}
	return "NEW finding"
}

// A completion finishes the directory of a finding that an earlier invocation saved.
type completion struct{ *bug }

func (l *ledger) nextCompletion() task {
	for _, b := range l.bugs {
		if b.unfinished {
			b.unfinished = false
			return completion{b}
		}
	}
	return nil
}

func (t completion) run(ctx context.Context, c *campaign) error { return c.publish(ctx, t.bug) }

func (c *campaign) publish(ctx context.Context, b *bug) error {
	if c.Publish == nil {
		return nil
	}
	b.publishing.Lock()
	defer b.publishing.Unlock()
	c.mu.Lock()
	latest := b.Finding
	c.mu.Unlock()
	return c.Publish(ctx, latest)
}
