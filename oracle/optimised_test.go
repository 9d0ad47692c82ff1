package oracle_test

import (
	"flag"
	"testing"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var numKernels = flag.Int("kernels", 60, "how many generated kernels to compare with their optimised forms")

// An optimiser exploits whatever LLVM leaves undefined, so it shows up a byte wrongly called defined.
// The oracle may know less of its output, which uses freeze and other things that SPIR-V lacks.
func TestOptimisedKernelsGiveTheSameBytes(t *testing.T) {
	inconclusive := 0
	for seed := range uint64(*numKernels) {
		k, err := gen.Generate(seed, gen.DefaultFeatures())
		if err != nil {
			t.Fatal(err)
		}
		text, err := spirv.Optimize(t.Context(), []byte(k.Case.Module.String()), "default<O2>")
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want := run(t, k.Case)
		var got *oracle.Result
		optimised, err := kernel.Parse("optimised.ll", text)
		if err == nil {
			got, err = oracle.Run(k.Case.WithModule(optimised.Module), oracle.Options{})
		}
		if err == nil {
			err = oracle.Refines(want, got)
		}
		if err == nil {
			continue
		}
		if got != nil && contradicts(want, got) {
			t.Errorf("seed %d: %v", seed, err)
		}
		t.Logf("seed %d: %v", seed, err)
		inconclusive++
	}
	t.Logf("%d of %d kernels are less defined once optimised", inconclusive, *numKernels)
	if inconclusive > 1+*numKernels/10 {
		t.Error("that is too many")
	}
}

func contradicts(a, b *oracle.Result) bool {
	for i, x := range a.Buffers {
		for at := range x.Expected().WrongBytes(expect.Output{Data: b.Buffers[i].Data}) {
			if b.Buffers[i].State[at] != oracle.Unspecified {
				return true
			}
		}
	}
	return false
}
