package campaign

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// loadKnown replays the known bugs. Only one that shows on this device may explain a failure here.
func (c *campaign) loadKnown(ctx context.Context) error {
	c.Known = slices.DeleteFunc(slices.Clone(c.Known), func(known *finding.Finding) bool { return bugs.InOtherTranslator(known, c.run.Environment) })
	results, err := c.replayKnown(ctx)
	if err != nil {
		return err
	}
	c.run.Cured, c.run.Replayed = nil, map[string]bool{}
	var stopped []*finding.Finding
	for i, known := range c.Known {
		result := results[i]
		suspect := result.Verdict == finding.Pass && !bugs.Unsteady(known) && expectedToFail(known, c.run.Environment.Setup())
		if suspect { // its neighbours in the batch may have hidden it
			if result, err = c.tester.Check(ctx, known.Case); err != nil {
				return err
			}
		}
		switch {
		case c.real && bugs.Harmful(known.Result): // it was not run, so there is no news of it
			if !known.Returned {
				c.addKnown(known, result)
			}
		case shows(result, known):
			c.addShown(known, result)
		case result.Verdict.Fails() && bugs.Unsteady(known) && known.Environment.Setup().IGC == c.run.Environment.Setup().IGC:
			if err := c.addUnsteady(ctx, known, result); err != nil {
				return err
			}
		case result.Verdict == finding.Pass && !bugs.Unsteady(known):
			if _, told := c.run.Replayed[known.ID]; !told {
				c.run.Replayed[known.ID] = false
			}
			if suspect {
				stopped = append(stopped, known)
			}
		}
	}
	for _, known := range stopped {
		if err := c.confirmFix(ctx, known); err != nil {
			return err
		}
	}
	for _, b := range c.bugs {
		b.unreduced = c.Database != nil && b.listed != nil && !b.saved && needsReducing(b.Finding)
	}
	return nil
}

func shows(result finding.Result, bug *finding.Finding) bool {
	return bugs.Shows(result.Off, bug) || bugs.Shows(result.On, bug)
}

// confirmFix notes a bug as gone unless another of its witnesses still shows it.
func (c *campaign) confirmFix(ctx context.Context, known *finding.Finding) error {
	if c.run.Replayed[known.ID] || slices.Contains(c.run.Cured, known.ID) {
		return nil
	}
	for _, w := range bugs.Witnesses(known)[1:] {
		if c.real && bugs.Harmful(w.Result) {
			continue
		}
		result, err := c.tester.Check(ctx, w.Case)
		if err != nil {
			return err
		}
		if shows(result, w) {
			c.addShown(w, result)
			return nil
		}
	}
	c.run.Cured = append(c.run.Cured, known.ID)
	c.log("known bug %s no longer reproduces", known.ID)
	return nil
}

// replayKnown tests the wrong-code bugs in one batch, and each of those that break a build by itself.
// One that would hang or fault a real device is taken on trust, as is a build that these very compilers failed.
func (c *campaign) replayKnown(ctx context.Context) ([]finding.Result, error) {
	results := make([]finding.Result, len(c.Known))
	batches := [][]int{nil}
	for i, known := range c.Known {
		switch {
		case c.real && bugs.Harmful(known.Result), !known.Off.Built && sameCompilers(known.Environment, c.run.Environment):
			results[i] = known.Result
		case known.Off.Built && known.On.Built && known.Environment.Translator == c.run.Environment.Translator:
			batches[0] = append(batches[0], i)
		default:
			batches = append(batches, []int{i})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Jobs)
	for _, batch := range batches {
		group.Go(func() error {
			var cases []*kernel.Case
			for _, i := range batch {
				cases = append(cases, c.Known[i].Case)
			}
			tested, err := c.tester.CheckAll(ctx, cases)
			for j, result := range tested {
				results[batch[j]] = result
			}
			return err
		})
	}
	return results, group.Wait()
}

// sameCompilers reports whether two environments are sure to build a case alike.
func sameCompilers(a, b finding.Environment) bool {
	x, y := a.Device.IGC, b.Device.IGC
	return x != nil && y != nil && x.LibraryHash != "" && x.LibraryHash == y.LibraryHash &&
		a.Device.Emulated && a.Device.Spec == b.Device.Spec && a.Device.API == b.Device.API && a.Device.Driver == b.Device.Driver &&
		a.Translator == b.Translator && a.TranslatorVersion == b.TranslatorVersion &&
		a.TranslatorCommand+b.TranslatorCommand+a.Pass+b.Pass == ""
}

// asKnown returns f under the name of its known bug, if it has one whose own reproducers do not fail on this device.
func (c *campaign) asKnown(f *finding.Finding) *finding.Finding {
	known := bugs.Owner(c.Known, f)
	if known == nil {
		return f
	}
	return bugs.WithIdentity(f, c.listed(known))
}

// listed returns a copy of a bug that shows here, marked as known or, if it was fixed, as back.
func (c *campaign) listed(known *finding.Finding) *finding.Finding {
	f := *known
	f.Returned = f.Returned || f.Status == string(database.Fixed) && fixedBy(known, c.run.Environment.Setup())
	f.Known, f.KnownAs, f.Origin = !f.Returned, known.ID, nil
	return &f
}

// fixedBy reports whether a bug is on record as gone from an IGC no newer than this one, on this target.
func fixedBy(known *finding.Finding, setup finding.Setup) bool {
	return slices.ContainsFunc(known.Observations, func(fix finding.Observation) bool {
		return fix.Verdict() == finding.Pass && fix.Target == setup.Target && fix.Translator == setup.Translator &&
			fix.IGC != "" && !older(setup.IGC, fix.IGC) && !slices.ContainsFunc(known.Observations, func(seen finding.Observation) bool {
			return seen.Verdict().Fails() && seen.Translator == fix.Translator && !older(seen.IGC, fix.IGC)
		})
	})
}

func older(a, b string) bool { return describe.CompareVersions(a, b) < 0 }

// expectedToFail reports whether a bug was seen with this IGC and driver, or, if it was never tried with
// this IGC, with any other on the same target and translator. One IGC under another driver has fixed nothing.
func expectedToFail(known *finding.Finding, setup finding.Setup) bool {
	if seen, ok := known.Observations.In(setup); ok {
		return seen.Setup == setup && seen.Verdict().Fails()
	}
	return slices.ContainsFunc(known.Observations, func(seen finding.Observation) bool {
		return (seen.IGC == "") == (setup.IGC == "") && seen.Target == setup.Target && seen.Translator == setup.Translator && seen.Verdict().Fails()
	})
}

// addUnsteady takes the way in which an unsteady crash's reproducer fails here as a route to it.
func (c *campaign) addUnsteady(ctx context.Context, known *finding.Finding, result finding.Result) error {
	here, err := bugs.Identify(ctx, c.tester, known.Case)
	if errors.Is(err, bugs.ErrNotReproduced) {
		return nil
	}
	if err == nil {
		c.addShown(bugs.Absorb(known, here), result)
	}
	return err
}

func (c *campaign) addShown(known *finding.Finding, result finding.Result) {
	c.run.Replayed[known.ID] = true
	c.addKnown(known, result)
}

func (c *campaign) addKnown(known *finding.Finding, result finding.Result) {
	f := c.listed(known)
	f.Result = result
	same := c.byID(f.ID)
	if same == nil {
		if same = c.owner(f); same != nil && toldApart(same.Finding, f) {
			same = nil
		}
	}
	switch {
	case same == nil:
		c.bugs = append(c.bugs, &bug{Finding: f, listed: f})
	case same.listed == nil: // an earlier invocation found it
		f.ID, f.Aliases = same.ID, bugs.WithAliases(same.Finding, f).Aliases
		same.listed = f
		// With a database, what was new then stays new, though another shard may have recorded it since.
		if same.Known || c.Database == nil {
			named := bugs.WithIdentity(same.Finding, f)
			named.Routes, named.Fallbacks = same.Routes, same.Fallbacks
			same.Finding = named
		}
	case !same.saved: // it has several witnesses, or two lists have it
		same.Finding = bugs.WithAliases(bugs.Absorb(same.Finding, f), f)
	}
}
