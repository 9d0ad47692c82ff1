package spirv

import (
	"bytes"
	"errors"
	"testing"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func TestTrustedIRGivesTheSameModule(t *testing.T) {
	translator := &Translator{kind: Khronos}
	for seed := range uint64(100) {
		generated := must.Get(gen.Generate(seed, gen.DefaultFeatures()))(t)
		text, build := []byte(generated.Case.Module.String()), generated.Case.Build
		want, wantErr := translator.Translate(t.Context(), text, build)
		before := process.CPUTimes()["llvm-as"]
		got, err := translator.TranslateTrusted(t.Context(), text, build)
		if !bytes.Equal(got, want) || outcome(err) != outcome(wantErr) {
			t.Errorf("seed %d: the modules differ; the errors are %v and %v", seed, err, wantErr)
		}
		if err == nil && process.CPUTimes()["llvm-as"] != before {
			t.Errorf("seed %d: llvm-as ran", seed)
		}
	}
	if _, err := translator.TranslateTrusted(t.Context(), []byte("nonsense"), kernel.Build{}); !errors.Is(err, ErrInvalidIR) {
		t.Errorf("got %v, want llvm-as's refusal", err)
	}
}
