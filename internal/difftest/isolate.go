package difftest

import (
	"context"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
)

// build gives each side of a batch its own outcome, whether or not they build together.
func (t *Tester) build(ctx context.Context, runs []*sideRun) error {
	if len(runs) == 0 {
		return nil
	}
	if settled, err := t.settle(ctx, runs); settled || err != nil {
		return err
	}
	return batch.Halve(runs, func(half []*sideRun) (bool, error) {
		t.recompiled.Add(int64(len(half)))
		return t.settle(ctx, half)
	})
}

// settle builds a batch, and reports whether each of its sides has an outcome of its own now.
func (t *Tester) settle(ctx context.Context, runs []*sideRun) (bool, error) {
	switch built, err := t.attempt(ctx, runs); {
	case err != nil || built || len(runs) == 1:
		return built, err
	case runs[0].side.Outcome == finding.Timeout: // halving would wait for the culprit at every level
		t.recompiled.Add(int64(len(runs)))
		return true, t.buildEach(ctx, runs)
	case runs[0].side.Outcome.InTranslation():
		return true, t.isolateInTranslation(ctx, runs)
	}
	return false, nil
}

func (t *Tester) buildEach(ctx context.Context, runs []*sideRun) error {
	for _, run := range runs {
		if _, err := t.attempt(ctx, []*sideRun{run}); err != nil {
			return err
		}
	}
	return nil
}

// isolateInTranslation finds the culprits with the translator alone, so that the others still share one build.
func (t *Tester) isolateInTranslation(ctx context.Context, failed []*sideRun) error {
	culprits, err := t.untranslatable(ctx, failed)
	if err != nil {
		return err
	}
	if len(culprits) == 0 { // they fail only together
		culprits = failed
	}
	rest := slices.DeleteFunc(slices.Clone(failed), func(run *sideRun) bool { return slices.Contains(culprits, run) })
	t.recompiled.Add(int64(len(failed)))
	if err := t.build(ctx, rest); err != nil {
		return err
	}
	return t.buildEach(ctx, culprits)
}

// Accused returns the case, in a batch of the given size, whose function the validator complains of.
// That spares a search for it.
func Accused(failure error, size int) (i int, ok bool) {
	invalid, ok := errors.AsType[*spirv.InvalidError](failure)
	if !ok {
		return 0, false
	}
	i, ok = batch.Owner(invalid.Function)
	return i, ok && i < size
}

// untranslatable returns sides of a batch that the translator is likely to fail on by themselves.
func (t *Tester) untranslatable(ctx context.Context, failed []*sideRun) (culprits []*sideRun, err error) {
	if i := slices.IndexFunc(failed, func(run *sideRun) bool { return run.accused }); i >= 0 {
		return []*sideRun{failed[i]}, nil
	}
	err = batch.Halve(failed, func(half []*sideRun) (bool, error) {
		module, _ := batch.Link(casesOf(half))
		_, err := t.translate(ctx, module, half[0].c.Build, t.TrustIR)
		if _, isOutcome := BuildFailure(err); !isOutcome {
			return true, err
		}
		if len(half) == 1 {
			culprits = append(culprits, half[0])
		}
		return false, nil
	})
	return culprits, err
}
