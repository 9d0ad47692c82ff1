package campaign

import (
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/mutate"
	"github.com/igcfuzz/igcfuzz/internal/novelty"
)

const (
	// The shares of a campaign's kernels that do not come from the generator.
	seedShare   = 0.25 // mutants of the user's kernels
	mutantShare = 0.25 // mutants of kept kernels
	// fewParents is how many kept kernels it takes to fill that share. Mutants of a few are too much alike.
	fewParents = 128

	// With feedback, so many kernels are drawn for each that is built. Drawing one costs a thirtieth of building it.
	candidates = 4
)

// A stock is what a chunk can draw on besides the generator.
type stock struct {
	seeds, kept []*mutate.Parent
	model       *novelty.Model // nil without feedback
}

// fill gives d its kernel: with feedback, the most promising of several from one source.
func (s stock) fill(d *drawnKernel, mask gen.Features) error {
	random := rand.New(rand.NewPCG(d.origin.Seed, 0x3a7e))
	var parents []*mutate.Parent
	switch turn := random.Float64(); {
	case turn >= 1-seedShare:
		parents = s.seeds
	case turn < mutantShare*min(1, float64(len(s.kept))/fewParents):
		parents = s.kept
	}
	blank := *d
	if err := s.drawOne(d, parents, mask, random); err != nil || s.model == nil {
		return err
	}
	best := novelty.SketchOf(d.c)
	promise, flattened := s.model.Promise(best), flattenChanges(d.c)
	for range candidates - 1 {
		rival := blank
		rival.origin.Seed = random.Uint64()
		if err := s.drawOne(&rival, parents, mask, random); err != nil {
			return err
		}
		if flattened && !flattenChanges(rival.c) { // feedback must not starve the comparison of off and on
			continue
		}
		sketch := novelty.SketchOf(rival.c)
		if p := s.model.Promise(sketch); p > promise {
			*d, best, promise = rival, sketch, p
		}
	}
	d.stake = s.model.Take(best)
	return nil
}

// drawOne mutates one of the parents, or failing that turns to the generator.
func (s stock) drawOne(d *drawnKernel, parents []*mutate.Parent, mask gen.Features, random *rand.Rand) error {
	if len(parents) > 0 {
		if made, err := s.mutant(d, parents, mask, random); made || err != nil {
			return err
		}
	}
	return d.generate(mask, d.incurable)
}

func (s stock) mutant(d *drawnKernel, parents []*mutate.Parent, mask gen.Features, random *rand.Rand) (bool, error) {
	parent := parents[random.IntN(len(parents))]
	donor := parents[random.IntN(len(parents))].Case
	if random.IntN(2) == 0 { // a fresh kernel brings in what the parents lack
		generated, err := d.fresh(mask)
		if err != nil {
			return false, err
		}
		donor = generated.Case
	}
	mutant := parent.Mutant(donor, random)
	if mutant == nil {
		return false, nil
	}
	// A known bug's shape is no reason to pass over the user's kernels.
	if firstTriggered(mutant.Case, d.incurable) != nil && !slices.Contains(s.seeds, parent) {
		return false, nil
	}
	d.c, d.origin.Mutant = mutant.Case, string(mutant.Text)
	return true, nil
}
