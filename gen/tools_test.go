package gen

import (
	"flag"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
)

var translated = flag.Int("translated", 150, "how many kernels go through llvm-as and the translator")

// TestKernelsReachTheCompiler checks that llvm-as takes every kernel, and that the Khronos
// translator makes valid SPIR-V of nearly all: one that it spoils tests nothing of IGC.
func TestKernelsReachTheCompiler(t *testing.T) {
	assembler := tooltest.Tool(t, "llvm-as")
	translator := must.Get(spirv.NewTranslator("khronos", ""))(t)
	lost := 0
	for seed, k := range sample(*translated, BroadFeatures()) {
		text := []byte(k.Case.Module.String())
		if _, err := assembler.Filter(t.Context(), text, "-", "-o", "-"); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if _, err := translator.Translate(t.Context(), text, k.Case.Build); err != nil {
			lost++
			t.Logf("seed %d with %s: %v", seed, k.Used, err)
		}
	}
	t.Logf("%d of %d kernels reach the compiler", *translated-lost, *translated)
	if lost > *translated/25 {
		t.Error("that is too few")
	}
}
