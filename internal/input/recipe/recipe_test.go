package recipe

import (
	"bytes"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/runner"
)

func TestAnOriginWithoutAProfileIsOfAggregates(t *testing.T) {
	for _, features := range []string{"", "default", "all,-bool-memory"} {
		rebuilt := must.Get(Rebuild(t.Context(), finding.Origin{Seed: 7, Features: features}))(t)
		if want := must.Get(gen.Generate(7, gen.DefaultFeatures()))(t); !bytes.Equal(rebuilt.Marshal(), want.Case.Marshal()) {
			t.Errorf("the features %q give another kernel", features)
		}
	}
}

func TestForDevice(t *testing.T) {
	noDoubles := runner.Capabilities{MaxGroupSize: 512, SIMDWidths: []int{8, 16}}
	gpu := runner.Info{IGC: &runner.Compiler{}, Capabilities: noDoubles}
	for _, test := range []struct {
		profile    string
		device     runner.Info
		has, lacks []string
	}{
		{gen.Broad, gpu, []string{"double", "fp64-emulation", "required8", "sub-groups", "large-grf", "many-threads"}, []string{"required32", "half"}},
		{gen.Aggregates, gpu, []string{"simd8"}, []string{"double", "fp64-emulation"}},
		{gen.Broad, runner.Info{IGC: gpu.IGC, Capabilities: runner.Capabilities{Double: true}}, []string{"double"}, []string{"fp64-emulation"}},
		{gen.Broad, runner.Info{}, []string{"atomics"}, []string{"double", "fp64-emulation", "sub-groups", "large-grf", "stack-call", "many-threads"}},
	} {
		mask := ForDevice(must.Get(Mask(test.profile, ""))(t), test.device)
		for _, name := range test.has {
			if !mask.Has(name) {
				t.Errorf("%s lacks %s", mask, name)
			}
		}
		for _, name := range test.lacks {
			if mask.Has(name) {
				t.Errorf("%s has %s", mask, name)
			}
		}
	}
}
