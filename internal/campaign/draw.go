package campaign

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/recipe"
	"github.com/igcfuzz/igcfuzz/internal/triage"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// maxRedraws bounds the search for a mask under which a kernel avoids a bug that has no cure.
const maxRedraws = 8

// A draft is a generated kernel on its way to being tested.
type draft struct {
	c      *kernel.Case
	used   gen.Features
	origin finding.Origin

	avoid   []*finding.Finding
	risky   []*finding.Finding // bugs that break builds, to which it is left exposed for once
	steered bool
}

// draw generates the kernels with the given seeds, steering each round the hazards.
func (c *campaign) draw(ctx context.Context, seeds []uint64, hazards []hazard) ([]*draft, error) {
	drafts := make([]*draft, len(seeds))
	var optimized []*draft
	var toOptimize []*kernel.Case
	for i, seed := range seeds {
		d, err := drawOne(seed, c.mask, hazards)
		if err != nil {
			return nil, err
		}
		if drafts[i] = d; d.used.Has("opt") {
			optimized, toOptimize = append(optimized, d), append(toOptimize, d.c)
		}
	}
	results, err := recipe.Optimize(ctx, toOptimize)
	if err != nil {
		return nil, err
	}
	for i, d := range optimized {
		if results[i] == d.c {
			d.used = d.used.Without("opt")
		} else {
			d.c, d.origin.Rewrites = results[i], []string{recipe.Optimizer}
		}
	}
	for _, d := range drafts {
		cured, rewrites := triage.Sidestep(d.c, d.avoid)
		d.c, d.origin.Rewrites, d.steered = cured, append(d.origin.Rewrites, rewrites...), d.steered || len(rewrites) > 0
	}
	return drafts, nil
}

func drawOne(seed uint64, mask gen.Features, hazards []hazard) (*draft, error) {
	random := rand.New(rand.NewPCG(seed, 0x57ee2))
	d := new(draft)
	var incurable []*finding.Finding
	for _, h := range hazards {
		exposed := random.Float64() < h.exposed
		for _, route := range h.routes {
			switch {
			case exposed:
				if h.exposed < 0.5 && route.Signature.Symptom != finding.WrongCode {
					d.risky = append(d.risky, route)
				}
			case route.Signature.Cure == "":
				incurable = append(incurable, route)
			default:
				d.avoid = append(d.avoid, route)
			}
		}
	}
	for redraws := 0; ; redraws++ {
		generated, err := gen.Generate(seed, mask)
		if err != nil {
			return nil, err
		}
		d.c, d.used, d.origin = generated.Case, generated.Used, finding.Origin{Seed: seed, Features: mask.String()}
		obstacle := firstTriggered(d.c, incurable)
		if obstacle == nil || redraws == maxRedraws {
			return d, nil
		}
		names := slices.DeleteFunc(gen.FeaturesOf(obstacle.Case).Names(), func(name string) bool { return !d.used.Has(name) })
		if len(names) == 0 {
			return d, nil
		}
		mask, d.steered = mask.Without(names[random.IntN(len(names))]), true
	}
}

// firstTriggered returns a bug that c may run into, or nil.
func firstTriggered(c *kernel.Case, bugs []*finding.Finding) *finding.Finding {
	if len(bugs) == 0 {
		return nil
	}
	shape := triage.Shape(c)
	for _, bug := range bugs {
		if triage.Triggers(shape, bug) {
			return bug
		}
	}
	return nil
}
