package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/triage"
)

// KnownBugs returns the built-in bugs, if wanted, and the findings under each directory.
func KnownBugs(dirs []string, builtin bool) (known []*finding.Finding, err error) {
	if builtin {
		if known, err = corpus.Bugs(); err != nil {
			return nil, err
		}
	}
	for _, dir := range dirs {
		if _, err := os.ReadDir(dir); err != nil {
			return nil, fmt.Errorf("--known: %w", err)
		}
		findings, err := finding.LoadAll(os.DirFS(dir))
		if err != nil {
			return nil, fmt.Errorf("--known %s: %w", dir, err)
		}
		known = append(known, findings...)
	}
	return known, nil
}

// loadKnown replays the known bugs. Only one that shows on this device may explain a failure here.
func (c *campaign) loadKnown(ctx context.Context) error {
	results := make([]finding.Result, len(c.Known))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(c.Jobs)
	for i, known := range c.Known {
		if c.real && harmful(known.Result) {
			results[i] = known.Result // taken on trust
			continue
		}
		group.Go(func() (err error) {
			results[i], err = c.tester.Check(groupCtx, known.Case)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.run.Cured = nil
	for i, known := range c.Known {
		switch result := results[i]; {
		case triage.Shows(result.Off, known) || triage.Shows(result.On, known) || c.real && harmful(result):
			c.addKnown(known, result)
		case result.Verdict == finding.Pass && expectedToFail(known, c.run.Environment.Setup()):
			c.run.Cured = append(c.run.Cured, known.ID)
			c.log("known bug %s no longer reproduces", known.ID)
		}
	}
	return nil
}

// expectedToFail reports whether a bug was seen with this IGC, or, if it was never tried with this
// one, with any other on the same target and translator.
func expectedToFail(known *finding.Finding, setup finding.Setup) bool {
	if seen, ok := known.Observations.In(setup); ok {
		return seen.Verdict().Fails()
	}
	return slices.ContainsFunc(known.Observations, func(seen finding.Observation) bool {
		return seen.Target == setup.Target && seen.Translator == setup.Translator && seen.Verdict().Fails()
	})
}

func (c *campaign) addKnown(known *finding.Finding, result finding.Result) {
	f := *known
	f.Known, f.KnownAs, f.Result, f.Origin = true, known.ID, result, nil
	same := c.byID(f.ID)
	if same == nil {
		same = c.bySignature(f.Signature)
	}
	switch {
	case same == nil:
		c.bugs = append(c.bugs, &bug{Finding: &f, listed: &f})
	case same.listed == nil: // an earlier invocation found it
		f.ID = same.ID
		same.Finding, same.listed = triage.WithIdentity(same.Finding, &f), &f
	}
}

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
