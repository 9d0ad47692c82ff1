package campaign

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// openModule returns what is to be explained about kernels that fail only together. Each has its origin.
func (c *campaign) openModule(ctx context.Context, m batch.Module, origins []finding.Origin, side finding.Side) (*openFailure, error) {
	// Only the side as it was compiled has been run, and on a real device the other must not be.
	result := finding.Judge(side, finding.Side{Outcome: finding.Unsupported, Message: "not run: it could hang the GPU"})
	mayRun := !c.real || !bugs.Harmful(result)
	if mayRun {
		needed, err := bugs.NeededKernels(ctx, c.tester, m, side)
		if err != nil {
			return nil, err
		}
		all := origins
		m, _ = m.Only(needed)
		origins = nil
		for _, i := range needed {
			origins = append(origins, all[i])
		}
	}
	failure, err := bugs.ModuleFailure(m, side)
	if err != nil {
		return nil, err
	}
	open := &openFailure{Failure: failure, origin: origins[m.Launched], size: minimize.Measure(failure.Case).Instructions, edition: -1}
	open.origin.Before, open.origin.After = origins[:m.Launched], origins[m.Launched+1:]
	if !mayRun {
		open.harmful = &result
	}
	return open, nil
}

// retestModule rebuilds a module that an earlier invocation had no time to explain. It returns nil if that passes now.
func (c *campaign) retestModule(ctx context.Context, origin finding.Origin) (*openFailure, error) {
	m, own := batch.Module{Launched: len(origin.Before)}, origin
	own.Before, own.After = nil, nil
	origins := slices.Concat(origin.Before, []finding.Origin{own}, origin.After)
	for _, origin := range origins {
		rebuilt, err := recipe.Rebuild(ctx, origin)
		if err != nil {
			return nil, err
		}
		m.Kernels = append(m.Kernels, rebuilt)
	}
	whole, err := m.Case()
	if err != nil {
		return nil, err
	}
	side, err := c.tester.Confirm(ctx, whole)
	if err != nil || !side.Outcome.Fails() {
		return nil, err
	}
	return c.openModule(ctx, m, origins, side)
}

func hasNeighbours(origin finding.Origin) bool { return len(origin.Before)+len(origin.After) > 0 }
