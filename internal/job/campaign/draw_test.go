package campaign

import (
	"bytes"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/minimize"
)

func TestKernelThatItsCuresBlowUpIsDrawnAgain(t *testing.T) {
	known := must.Get(KnownBugs(nil, true, "", t.Errorf))(t)
	var curable []*finding.Finding
	for _, route := range bugs.EachRemedy(known...) {
		if route.Signature.Cure != "" {
			curable = append(curable, route)
		}
	}
	mask := gen.DefaultFeatures().Without("opt")
	seed := uint64(0)
	for ; ; seed++ {
		generated, err := gen.Generate(seed, mask)
		if err != nil || seed > 5000 {
			t.Fatalf("no kernel grows past the limit (%v)", err)
		}
		if cured, _ := bugs.Sidestep(generated.Case, curable); minimize.Measure(cured).Instructions > 2*maxCuredSize {
			break
		}
	}
	drawn := must.Get(draw(t.Context(), []uint64{seed}, mask, []hazard{{routes: curable}}, stock{}))(t)
	d := drawn[0]
	if size := minimize.Measure(d.c).Instructions; size > maxCuredSize || !d.steered {
		t.Errorf("seed %d has %d instructions; steered: %t", seed, size, d.steered)
	}
	if rebuilt, err := recipe.Rebuild(t.Context(), d.origin); err != nil || !bytes.Equal(rebuilt.Marshal(), d.c.Marshal()) {
		t.Errorf("the origin %+v does not give the kernel again (%v)", d.origin, err)
	}
}
