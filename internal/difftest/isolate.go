package difftest

import (
	"context"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
)

// build gives each trial of a batch its own outcome, whether or not they build together.
func (t *Tester) build(ctx context.Context, trials []*trial) error {
	if len(trials) == 0 {
		return nil
	}
	built, err := t.attempt(ctx, trials)
	if err != nil || built {
		return err
	}
	return t.isolate(ctx, trials)
}

func (t *Tester) buildEach(ctx context.Context, trials []*trial) error {
	for _, tr := range trials {
		if _, err := t.attempt(ctx, []*trial{tr}); err != nil {
			return err
		}
	}
	return nil
}

// isolate halves a batch that failed to build until each culprit has been built alone.
func (t *Tester) isolate(ctx context.Context, failed []*trial) error {
	if len(failed) == 1 {
		return nil
	}
	if failed[0].side.Outcome == finding.Timeout { // halving would wait for the culprit at every level
		t.recompiled.Add(int64(len(failed)))
		return t.buildEach(ctx, failed)
	}
	if failed[0].side.Outcome.InTranslation() {
		return t.isolateInTranslation(ctx, failed)
	}
	firstBuilt := false
	for _, half := range [][]*trial{failed[:len(failed)/2], failed[len(failed)/2:]} {
		built := false
		// If the first half builds, the culprit is in the second: split that without trying it whole.
		if !firstBuilt || len(half) == 1 {
			var err error
			t.recompiled.Add(int64(len(half)))
			if built, err = t.attempt(ctx, half); err != nil {
				return err
			}
		}
		if !built {
			if err := t.isolate(ctx, half); err != nil {
				return err
			}
		}
		firstBuilt = built
	}
	return nil
}

// isolateInTranslation finds the culprits with the translator alone, so that the others still share one build.
func (t *Tester) isolateInTranslation(ctx context.Context, failed []*trial) error {
	culprits, err := t.untranslatable(ctx, failed)
	if err != nil {
		return err
	}
	if len(culprits) == 0 { // they fail only together
		culprits = failed
	}
	rest := slices.DeleteFunc(slices.Clone(failed), func(tr *trial) bool { return slices.Contains(culprits, tr) })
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

// untranslatable returns trials of a batch that the translator is likely to fail on by themselves.
func (t *Tester) untranslatable(ctx context.Context, failed []*trial) (culprits []*trial, err error) {
	if len(failed) == 1 {
		return failed, nil
	}
	if i := slices.IndexFunc(failed, func(tr *trial) bool { return tr.accused }); i >= 0 {
		return []*trial{failed[i]}, nil
	}
	for half := range slices.Chunk(failed, (len(failed)+1)/2) {
		module, _ := batch.Link(casesOf(half))
		if _, err = t.translate(ctx, module, half[0].c.Build, t.TrustIR); err == nil {
			continue
		}
		if _, isOutcome := BuildFailure(err); !isOutcome {
			return nil, err
		}
		more, err := t.untranslatable(ctx, half)
		if err != nil {
			return nil, err
		}
		culprits = append(culprits, more...)
	}
	return culprits, nil
}
