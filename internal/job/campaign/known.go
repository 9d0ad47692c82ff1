package campaign

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// loadKnown replays the known bugs. Only one that shows on this device may explain a failure here.
func (c *campaign) loadKnown(ctx context.Context) error {
	// Both translators can fail in the same words, and a bug in one says nothing of the other.
	usesLLVM := c.run.Environment.Translator == spirv.LLVM
	c.Known = slices.DeleteFunc(slices.Clone(c.Known), func(known *finding.Finding) bool {
		return known.Component != finding.IGC && (known.Component == finding.LLVM) != usesLLVM
	})
	results, err := c.replayKnown(ctx)
	if err != nil {
		return err
	}
	c.run.Cured = nil
	for i, known := range c.Known {
		result := results[i]
		suspect := result.Verdict == finding.Pass && !bugs.Unsteady(known) && expectedToFail(known, c.run.Environment.Setup())
		if suspect { // its neighbours in the batch may have hidden it
			if result, err = c.tester.Check(ctx, known.Case); err != nil {
				return err
			}
		}
		switch {
		case bugs.Shows(result.Off, known) || bugs.Shows(result.On, known) || c.real && harmful(known.Result):
			c.addKnown(known, result)
		case result.Verdict.Fails() && bugs.Unsteady(known) && known.Environment.Setup().IGC == c.run.Environment.Setup().IGC:
			if err := c.addUnsteady(ctx, known, result); err != nil {
				return err
			}
		case suspect && result.Verdict == finding.Pass:
			c.run.Cured = append(c.run.Cured, known.ID)
			c.log("known bug %s no longer reproduces", known.ID)
		}
	}
	return nil
}

// replayKnown tests the wrong-code bugs in one batch, and each of those that break a build by itself.
// One that would hang or fault a real device is taken on trust, as is a build that these very compilers failed.
func (c *campaign) replayKnown(ctx context.Context) ([]finding.Result, error) {
	results := make([]finding.Result, len(c.Known))
	batches := [][]int{nil}
	for i, known := range c.Known {
		switch {
		case c.real && harmful(known.Result), !known.Off.Built && sameCompilers(known.Environment, c.run.Environment):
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

// asKnown returns f under the name of the known bug with its signature, if there is one. That may be
// a bug whose own reproducer does not fail on this device.
func (c *campaign) asKnown(f *finding.Finding) *finding.Finding {
	known := bugs.Twin(c.Known, f)
	if known == nil || c.byID(known.ID) != nil {
		return f
	}
	return bugs.WithIdentity(f, listed(known))
}

// listed returns a copy of a finding that is marked as a known bug.
func listed(known *finding.Finding) *finding.Finding {
	f := *known
	f.Known, f.KnownAs, f.Origin = true, known.ID, nil
	return &f
}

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
		route := finding.Route{Signature: here.Signature, Trigger: here.Trigger, Case: known.Case}
		c.addKnown(bugs.WithRoutes(known, []finding.Route{route}, nil), result)
	}
	return err
}

func (c *campaign) addKnown(known *finding.Finding, result finding.Result) {
	f := listed(known)
	f.Result = result
	same := c.byID(f.ID)
	if same == nil {
		same = c.bySignature(f.Signature)
	}
	switch {
	case same == nil:
		c.bugs = append(c.bugs, &bug{Finding: f, listed: f})
	case same.listed == nil: // an earlier invocation found it
		f.ID, f.Aliases = same.ID, bugs.WithAliases(same.Finding, f).Aliases
		same.Finding, same.listed = bugs.WithIdentity(same.Finding, f), f
	case !same.saved: // two lists have it, and each may know routes that the other does not
		same.Finding = bugs.WithAliases(bugs.WithRoutes(same.Finding, f.Routes, f.Fallbacks), f)
	}
}
