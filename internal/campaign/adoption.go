package campaign

import (
	"context"
	"errors"

	"github.com/igcfuzz/igcfuzz/internal/triage"
)

// An adoption writes the finding for a known bug that a kernel has run into, from the known
// reproducer and evidence gathered on this device.
type adoption struct{ *bug }

func (l *ledger) nextAdoption() task {
	for _, b := range l.bugs {
		if !b.saved && !b.busy && b.listed != nil && l.run.Hits[b.ID] > 0 {
			b.busy = true
			return adoption{b}
		}
	}
	return nil
}

func (a adoption) run(ctx context.Context, c *campaign) error {
	f, err := triage.Identify(ctx, c.tester, a.listed.Case)
	if errors.Is(err, triage.ErrNotReproduced) { // it did at the start, so the device is not steady
		twin := *a.listed
		f, err = &twin, nil
	}
	if err != nil {
		return err
	}
	c.mu.Lock()
	if a.busy = false; a.saved {
		c.mu.Unlock()
		return nil
	}
	f = triage.WithIdentity(f, a.Finding)
	f.Trigger, f.Origin = a.Trigger, a.Origin
	return c.saveAndUnlock(ctx, a.bug, f)
}
