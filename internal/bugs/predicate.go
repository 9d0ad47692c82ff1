package bugs

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A condition is one thing that a candidate must do to count as the same bug.
type condition struct {
	rewrite rewriteAll
	like    finding.Side
}

// A rewriteAll returns what to run in place of each case: nil for one that cannot meet a condition.
type rewriteAll = func(context.Context, []*kernel.Case) ([]*kernel.Case, error)

func asIs(_ context.Context, cases []*kernel.Case) ([]*kernel.Case, error) {
	return slices.Clone(cases), nil
}

func (r Reducer) flatten(ctx context.Context, cases []*kernel.Case) ([]*kernel.Case, error) {
	results, err := r.Tester.Flattened(ctx, cases...)
	flattened := make([]*kernel.Case, len(results))
	for i, result := range results {
		if result.Err == nil {
			flattened[i] = result.Case
		}
	}
	return flattened, err
}

func then(first rewriteAll, second func(*kernel.Case) *kernel.Case) rewriteAll {
	return func(ctx context.Context, cases []*kernel.Case) ([]*kernel.Case, error) {
		rewritten, err := first(ctx, cases)
		for i, c := range rewritten {
			if c != nil {
				rewritten[i] = second(c)
			}
		}
		return rewritten, err
	}
}

// holds is the minimizer's predicate. Each condition runs only the candidates that met those before it.
func (red *reduction) holds(ctx context.Context, candidates []*kernel.Case) ([]bool, error) {
	survivors, seen := candidates, map[*kernel.Case]finding.Side{}
	if arguable := func(c *kernel.Case) bool { return slices.Contains(Shape(c), boolInMemory) }; !arguable(red.history[0]) {
		survivors = slices.DeleteFunc(slices.Clone(candidates), arguable)
	}
	for _, cond := range red.conditions {
		var err error
		if survivors, err = red.meets(ctx, cond, survivors, seen); err != nil {
			return nil, err
		}
	}
	holds := make([]bool, len(candidates))
	for i, c := range candidates {
		if holds[i] = slices.Contains(survivors, c); holds[i] && red.guilty.pass != "" {
			var err error
			if holds[i], err = red.keepsCulprit(ctx, c); err != nil {
				return nil, err
			}
		}
	}
	return holds, nil
}

// meets returns the candidates that meet a condition. seen spares a second run of a case that a
// rewrite leaves as it is.
func (red *reduction) meets(ctx context.Context, cond condition, candidates []*kernel.Case, seen map[*kernel.Case]finding.Side) ([]*kernel.Case, error) {
	rewritten, err := cond.rewrite(ctx, candidates)
	if err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(slices.Clone(rewritten), func(c *kernel.Case) bool {
		_, done := seen[c]
		return c == nil || done
	})
	var sides []finding.Side
	switch {
	case cond.like.Outcome.InTranslation():
		sides, err = translateOnly(ctx, red.Tester, fresh)
	case !cond.like.Built && red.hasty && cond.like.Outcome == finding.Timeout:
		sides, err = red.Tester.Hasty().BuildAlone(ctx, fresh...)
	case !cond.like.Built:
		sides, err = red.Tester.BuildAlone(ctx, fresh...)
	case red.alone:
		sides, err = red.Tester.RunAlone(ctx, fresh...)
	default:
		sides, err = runLike(ctx, red.Tester, cond.like, fresh)
	}
	if err != nil {
		return nil, err
	}
	for i, c := range fresh {
		if sides[i].Outcome != "" {
			seen[c] = sides[i]
		}
	}
	var met []*kernel.Case
	for i, c := range rewritten {
		if c != nil && SameFailure(seen[c], cond.like) {
			met = append(met, candidates[i])
		}
	}
	return met, nil
}

// translateOnly spares the device a search for the translator's failure. A case that translates has no outcome.
func translateOnly(ctx context.Context, tester *difftest.Tester, cases []*kernel.Case) ([]finding.Side, error) {
	sides := make([]finding.Side, len(cases))
	for i, c := range cases {
		if _, err := tester.Program(ctx, c); err != nil {
			var failed bool
			if sides[i], failed = difftest.BuildFailure(err); !failed {
				return nil, err
			}
		}
	}
	return sides, ctx.Err()
}
