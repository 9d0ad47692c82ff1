package mutate

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
)

var count = flag.Int("mutants", 20, "how many kernels to mutate")

func parent(t *testing.T, seed int) *Parent {
	t.Helper()
	c := must.Get(gen.Generate(uint64(seed), gen.BroadFeatures()))(t).Case
	if len(c.Marshal()) > MaxText {
		return parent(t, seed+1<<20)
	}
	return must.Get(NewParent(c))(t)
}

func TestEveryMutationAppliesAndKeepsTheIRValid(t *testing.T) {
	applied := make([]int, len(mutations))
	donor := parent(t, 0)
	for seed := 1; seed <= *count; seed++ {
		p := parent(t, seed)
		for i, mutation := range mutations {
			m := mutator{rand.New(rand.NewPCG(uint64(seed), uint64(i))), p.Case.Clone(), donor.Case}
			for range 10 {
				f := m.c.Func()
				if v := pick(m, pick(m, f.Blocks).Values); v.Op != ir.OpPhi && mutation(m, v) {
					applied[i]++
				}
			}
			if err := ir.Verify(m.c.Module); err != nil {
				t.Errorf("seed %d, mutation %d: %v", seed, i, err)
			}
		}
		donor = p
	}
	for i, n := range applied {
		if n == 0 {
			t.Errorf("mutation %d never applied", i)
		}
	}
}

func TestMutantsAreDefinedAndRepeatable(t *testing.T) {
	tester, donor, made := testers.Open(t, difftest.Options{}), parent(t, 0), 0
	for seed := 1; seed <= *count; seed++ {
		p := parent(t, seed)
		mutant := p.Mutant(donor.Case, rand.New(rand.NewPCG(1, uint64(seed))))
		if mutant == nil {
			continue
		}
		made++
		again := p.Mutant(donor.Case, rand.New(rand.NewPCG(1, uint64(seed))))
		if !bytes.Equal(again.Text, mutant.Text) || bytes.Equal(mutant.Text, p.Text) || !bytes.Equal(p.Case.Marshal(), p.Text) || !difftest.Judgeable(mutant.Case) {
			t.Errorf("seed %d: the mutant is unsteady, undefined or its parent, or has changed its parent", seed)
		}
		if seed%5 == 0 || *count > 100 { // LLVM's verifier is stricter than ours
			if _, err := tester.Program(t.Context(), mutant.Case); errors.Is(err, spirv.ErrInvalidIR) {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
		donor = mutant
	}
	if t.Logf("%d of %d kernels have a mutant", made, *count); made < *count*8/10 {
		t.Error("too few")
	}
}
