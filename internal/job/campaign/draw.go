package campaign

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/internal/novelty"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

const (
	// maxRedraws bounds the search for a mask under which a kernel avoids a bug.
	maxRedraws = 8
	// maxCuredSize is how many instructions cures may grow a kernel to. Inlining, and splitting long
	// arrays, can make tens of thousands, and IGC then takes as long as for a thousand other kernels.
	maxCuredSize = 4000
)

// A drawnKernel is a generated kernel on its way to being tested.
type drawnKernel struct {
	c      *kernel.Case
	used   gen.Features
	origin finding.Origin
	stake  novelty.Stake // with feedback

	curable, incurable []*finding.Finding // the bugs to steer round
	risky              []*finding.Finding // bugs that break builds, to which it is left exposed for once
	random             *rand.Rand
	slip               error // of the generator, on the kernel that this one replaces
	steered            bool
	recheck            bool // a pass in a batch is to be tried again alone
}

// draw generates the kernels with the given seeds, steering each round the hazards.
func draw(ctx context.Context, seeds []uint64, mask gen.Features, hazards []hazard, from stock) ([]*drawnKernel, error) {
	drawn := make([]*drawnKernel, len(seeds))
	for i, seed := range seeds {
		d := newDrawnKernel(seed, hazards)
		if err := from.fill(d, mask); err != nil {
			return nil, err
		}
		drawn[i] = d
	}
	if err := optimize(ctx, drawn); err != nil {
		return nil, err
	}
	for _, d := range drawn {
		if err := d.cure(mask); err != nil {
			return nil, err
		}
		d.curable, d.incurable = nil, nil // a few hundred routes for each kernel of a chunk add up
	}
	return drawn, nil
}

// newDrawnKernel decides which of the hazards a kernel is to be steered round.
func newDrawnKernel(seed uint64, hazards []hazard) *drawnKernel {
	d := &drawnKernel{origin: finding.Origin{Seed: seed}, random: rand.New(rand.NewPCG(seed, 0x57ee2))}
	for _, h := range hazards {
		exposed := d.random.Float64() < h.exposed
		for _, route := range h.routes {
			switch {
			case exposed:
				if h.exposed < 0.5 && route.Signature.Symptom != finding.WrongCode {
					d.risky = append(d.risky, route)
				}
			case route.Signature.Cure == "":
				d.incurable = append(d.incurable, route)
			default:
				d.curable = append(d.curable, route)
			}
		}
	}
	return d
}

// generate draws the kernel, and again with fewer features while it may run into one of the bugs.
func (d *drawnKernel) generate(mask gen.Features, avoid []*finding.Finding) error {
	for redraws := 0; ; redraws++ {
		generated, err := d.fresh(mask)
		if err != nil {
			return err
		}
		d.c, d.used, d.origin = generated.Case, generated.Used, finding.Origin{Seed: d.origin.Seed, Features: mask.String()}
		obstacle := firstTriggered(d.c, avoid)
		if obstacle == nil || redraws == maxRedraws {
			return nil
		}
		names := slices.DeleteFunc(gen.FeaturesOf(obstacle.Case).Names(), func(name string) bool { return !d.used.Has(name) })
		if len(names) == 0 {
			return nil
		}
		mask, d.steered = mask.Without(names[d.random.IntN(len(names))]), true
	}
}

// generateKernel is replaced by a test.
var generateKernel = gen.Generate

// fresh generates a kernel. If the generator slips, it takes another seed: one kernel must not end a night.
func (d *drawnKernel) fresh(mask gen.Features) (gen.Kernel, error) {
	generated, err := generateKernel(d.origin.Seed, mask)
	if err != nil {
		d.slip, d.origin.Seed = err, d.random.Uint64()
		return generateKernel(d.origin.Seed, mask)
	}
	return generated, nil
}

// optimize runs opt on the drawn that ask for it.
func optimize(ctx context.Context, drawn []*drawnKernel) error {
	drawn = slices.DeleteFunc(slices.Clone(drawn), func(d *drawnKernel) bool { return !d.used.Has("opt") })
	cases := make([]*kernel.Case, len(drawn))
	for i, d := range drawn {
		cases[i] = d.c
	}
	results, err := recipe.Optimize(ctx, cases)
	if err != nil {
		return err
	}
	for i, d := range drawn {
		if results[i] == d.c {
			d.used = d.used.Without("opt")
		} else {
			d.c, d.origin.Rewrites = results[i], []string{recipe.Optimizer}
		}
	}
	return nil
}

// cure rewrites the kernel round the bugs that have a cure. If that makes it too large, it is drawn
// again as if they had none.
func (d *drawnKernel) cure(mask gen.Features) error {
	cured, rewrites := bugs.Sidestep(d.c, d.curable)
	if len(rewrites) == 0 {
		return nil
	}
	d.steered = true
	if minimize.Measure(cured).Instructions > maxCuredSize {
		return d.generate(mask.Without("opt"), slices.Concat(d.incurable, d.curable))
	}
	d.c, d.origin.Rewrites = cured, append(d.origin.Rewrites, rewrites...)
	return nil
}

// firstTriggered returns a bug that c may run into, or nil.
func firstTriggered(c *kernel.Case, known []*finding.Finding) *finding.Finding {
	if len(known) == 0 {
		return nil
	}
	shape := bugs.Shape(c)
	if i := slices.IndexFunc(known, func(bug *finding.Finding) bool { return bugs.Triggers(shape, bug) }); i >= 0 {
		return known[i]
	}
	return nil
}
