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

	publishing sync.Mutex // held while its directory is completed

	hits     int     // in this invocation
	exposure float64 // how many kernels were drawn without steering round it

	audits int
	sample *openFailure // a repeat that was recognised and not reduced
}

// The catalog is the ledger's list of bugs.
type catalog struct {
	bugs     []*bug
	edition  int // rises whenever a failure that was not recognised might be now
	auditing time.Duration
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
	return bugs.First(c.bugs, func(b *bug) bool { return bugs.HasName(b.Finding, id) })
}

func (c *catalog) bySignature(signature finding.Signature) *bug {
	return bugs.First(c.bugs, func(b *bug) bool {
		return bugs.HasSignature(b.Finding, signature) || b.listed != nil && b.listed.Signature.Same(signature)
	})
}

// owner returns the bug that f is a repeat of, or a new route to.
func (c *catalog) owner(f *finding.Finding) *bug {
	if b := c.bySignature(f.Signature); b != nil {
		return b
	}
	if owner := bugs.Owner(c.findings(), f); owner != nil {
		return c.byID(owner.ID)
	}
	return nil
}

// countHit counts a kernel against a bug, once.
func (l *ledger) countHit(b *bug, open *openFailure) {
	if slices.Contains(open.counted, b) {
		return
	}
	open.counted = append(open.counted, b)
	b.hits++
	l.run.Hits[b.ID]++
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
	switch {
	case b == nil:
		f = c.asKnown(f)
		b = &bug{Finding: f, exposure: float64(c.tested)}
		c.bugs = append(c.bugs, b)
	case b.saved:
		f = bugs.Absorb(b.Finding, f)
	default: // a known bug, whose adoption will save it
		b.Finding = bugs.Absorb(b.Finding, f)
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
		c.log("%s %s: %s", map[bool]string{true: "known bug", false: "NEW finding"}[f.Known], f.ID, f.Title)
		err = c.checkpoint()
	}
	c.mu.Unlock()
	if err != nil || !changed || c.Publish == nil {
		return err
	}
	b.publishing.Lock()
	defer b.publishing.Unlock()
	c.mu.Lock()
	latest := b.Finding
	c.mu.Unlock()
	return c.Publish(ctx, latest)
}
