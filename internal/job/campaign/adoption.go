package campaign

import (
	"context"
	"errors"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// An adoption writes the finding for a known bug that a kernel has run into or that is back, from the known
// reproducer, or a smaller one, and evidence gathered on this device. What these very compilers gave before stands.
type adoption struct {
	*bug
	reproducer *kernel.Case
}

func (l *ledger) nextAdoption() task {
	for _, b := range l.bugs {
		if !b.saved && !b.busy && b.listed != nil && (l.run.Hits[b.ID] > 0 || b.Returned) {
			b.busy = true
			return adoption{b, b.Case}
		}
	}
	return nil
}

func (a adoption) run(ctx context.Context, c *campaign) error {
	var f *finding.Finding
	var err error
	onRecord := a.reproducer == a.listed.Case && a.listed.Switches != nil && sameCompilers(a.listed.Environment, c.run.Environment)
	if !onRecord {
		f, err = bugs.Identify(ctx, c.tester, a.reproducer)
	}
	if onRecord || errors.Is(err, bugs.ErrNotReproduced) { // it was at the start, so the device is not steady
		clone := *a.listed
		f, err = &clone, nil
		if onRecord {
			f.Environment = c.run.Environment
		}
	}
	if err != nil {
		return err
	}
	c.mu.Lock()
	a.busy = false
	f = bugs.WithIdentity(f, a.Finding)
	f.Trigger, f.Origin, f.CutShort, f.ReducedFrom = a.Trigger, a.Origin, a.CutShort, a.ReducedFrom
	if a.Case != a.reproducer { // a better one was found meanwhile, on this device
		f = a.Finding
	}
	return c.saveAndUnlock(ctx, a.bug, f)
}
