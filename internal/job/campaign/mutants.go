package campaign

import (
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/mutate"
)

// The shares of a campaign's kernels that do not come straight from the generator.
const (
	seedShare     = 0.25 // mutants of the user's kernels
	mutantShare   = 0.25 // mutants of kept kernels
	favouredShare = 0.25 // generated, with a feature that a kept kernel has

	// fewParents is how many kept kernels it takes to fill those shares. Mutants of a few are too much alike.
	fewParents = 32
	// maxFavourDraws bounds the search for a seed whose kernel has a feature.
	maxFavourDraws = 8
)

// A stock is what a chunk can draw on besides the generator.
type stock struct {
	seeds, kept []*mutate.Parent
	turns       map[string]finding.FeatureCount
}

// vary makes d's kernel from the stock, or reports false if it is the generator's turn.
func (s stock) vary(d *drawnKernel, mask gen.Features) (bool, error) {
	random := rand.New(rand.NewPCG(d.origin.Seed, 0x3a7e))
	turn, filled := random.Float64(), min(1, float64(len(s.kept))/fewParents)
	switch {
	case turn >= 1-seedShare && len(s.seeds) > 0:
		return s.mutant(d, s.seeds, mask, random)
	case turn < filled*mutantShare:
		return s.mutant(d, s.kept, mask, random)
	case turn < filled*(mutantShare+favouredShare):
		return true, s.favour(d, mask, random)
	}
	return false, nil
}

func (s stock) mutant(d *drawnKernel, parents []*mutate.Parent, mask gen.Features, random *rand.Rand) (bool, error) {
	parent := parents[random.IntN(len(parents))]
	donor := parents[random.IntN(len(parents))].Case
	if random.IntN(2) == 0 { // a fresh kernel brings in what the parents lack
		generated, err := gen.Generate(d.origin.Seed, mask)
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

// favour looks for a kernel with a feature of a kept one's, the likelier the fewer turns that has had.
// So a feature's further turns go by the kernels kept for each turn so far.
func (s stock) favour(d *drawnKernel, mask gen.Features, random *rand.Rand) error {
	wanted, sum := "", 0.0
	for _, name := range gen.FeaturesOf(s.kept[random.IntN(len(s.kept))].Case).Names() {
		if turns := s.turns[name].Generated; turns > 0 {
			if sum += 1 / float64(turns); random.Float64()*sum < 1/float64(turns) {
				wanted = name
			}
		}
	}
	for draws := 1; ; draws++ {
		if err := d.generate(mask, d.incurable); err != nil || wanted == "" || d.used.Has(wanted) || draws == maxFavourDraws {
			return err
		}
		d.origin.Seed = random.Uint64()
	}
}
