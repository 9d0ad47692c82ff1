package bugs

import (
	"context"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Name returns the known bug that a user's failing kernel hits, or nil. Its Cures are those
// that work on this kernel.
//
// A wrong name keeps a new bug from being reported, so recognition is not enough. The kernel must have
// a witness's site and trigger, or else reduce to a case that belongs to the bug.
func Name(ctx context.Context, tester *difftest.Tester, c *kernel.Case, result finding.Result, known []*finding.Finding) (*finding.Finding, error) {
	side := result.FailingSide()
	if !tester.Device.Info().Emulated && Harmful(result) {
		return nil, nil
	}
	here := tester.Environment(ctx)
	suspects := slices.DeleteFunc(Witnesses(known...), func(w *finding.Finding) bool {
		return !Shows(side, w) || InOtherTranslator(w, here) || fixedIn(w, here.Setup())
	})
	if len(suspects) == 0 {
		return nil, nil
	}
	failing, err := tester.FailingCase(ctx, c, result)
	if err != nil {
		return nil, err
	}
	failure := Failure{Case: failing, Side: side}
	if side.Outcome == finding.Timeout && !side.Built { // each experiment would take a timeout
		explained, err := Recognize(ctx, tester, []Failure{failure}, suspects)
		if err != nil || len(explained[0].Bugs) == 0 {
			return nil, err
		}
		return explained[0].Bugs[0], nil
	}
	whole, err := identify(ctx, tester, c, identityOnly)
	if errors.Is(err, ErrNotReproduced) || err == nil && !SameFailure(whole.FailingSide(), side) {
		return nil, nil // the file was SPIR-V, and its translation back does not fail alike
	} else if err != nil {
		return nil, err
	}
	bug, err := match(ctx, tester, whole, failure, suspects)
	if bug == nil {
		return nil, err
	}
	named := *bug
	named.Cures = whole.Cures
	return &named, nil
}

// InOtherTranslator reports whether a bug is in a translator that e does not use. Both can fail in the same words.
func InOtherTranslator(bug *finding.Finding, e finding.Environment) bool {
	return bug.Component != finding.IGC && (bug.Component == finding.LLVM) != (e.Translator == spirv.LLVM)
}

func fixedIn(w *finding.Finding, setup finding.Setup) bool {
	seen, ok := w.Observations.In(setup)
	return ok && seen.Verdict() == finding.Pass && w.Status == "fixed"
}

func match(ctx context.Context, tester *difftest.Tester, whole *finding.Finding, failure Failure, suspects []*finding.Finding) (*finding.Finding, error) {
	own, shape, plausible := traitsOf(whole), Shape(failure.Case), false
	var atSite []*finding.Finding
	for _, w := range suspects {
		link, triggered := linkOf(own, traitsOf(w)), finding.Signature{Shape: w.Trigger}.FitsIn(shape)
		if link < oneSite || link == oneSite && (triggered || w.Blame.Stack != nil) {
			atSite = append(atSite, w)
		}
		plausible = plausible || link != unlinked || triggered && w.Blame.Pass == whole.Blame.Pass
	}
	if len(atSite) > 0 || !plausible || !difftest.Judgeable(failure.Case) {
		return Owner(atSite, whole), nil
	}
	reduced, err := Reducer{Tester: tester}.Investigate(ctx, failure)
	if errors.Is(err, ErrNotReproduced) || err == nil && reduced.Blame.Pass != whole.Blame.Pass {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return Owner(suspects, reduced), nil
}
