package campaign

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/runner"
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

func TestGeneratorsSlipCostsOneSeed(t *testing.T) {
	slip := errors.New("undefined")
	defer func() { generateKernel = gen.Generate }()
	generateKernel = func(seed uint64, mask gen.Features) (gen.Kernel, error) {
		if seed == 2 {
			return gen.Kernel{}, slip
		}
		return gen.Generate(seed, mask)
	}
	drawn := must.Get(draw(t.Context(), []uint64{1, 2}, gen.Features{}, nil, stock{}))(t)
	if drawn[0].slip != nil || !errors.Is(drawn[1].slip, slip) {
		t.Errorf("got %v and %v", drawn[0].slip, drawn[1].slip)
	}
	if rebuilt, err := recipe.Rebuild(t.Context(), drawn[1].origin); err != nil || !bytes.Equal(rebuilt.Marshal(), drawn[1].c.Marshal()) {
		t.Errorf("the origin %+v does not give the kernel again (%v)", drawn[1].origin, err)
	}
}

func TestKernelsExposedToAKnownCrashShareSmallModules(t *testing.T) {
	const size = 5 * riskyBatch
	crash := &finding.Finding{Signature: finding.Signature{Symptom: string(finding.CompilerCrash), Cure: "inline-calls"}} // any kernel fits
	moduleSizes := func(exposed float64) []int {
		config := quiet(t, size)
		device := &moduleWatch{Device: config.Tester.Device}
		config.Tester = config.Tester.WithDevice(device)
		ch := &chunk{Range: finding.Range{To: size}, hazards: []hazard{{routes: []*finding.Finding{crash}, exposed: exposed}}}
		must.Do(t, ch.run(t.Context(), opened(t, config)))
		return device.sizes
	}
	// The few that are exposed are kept apart. Before the bug has struck all are, and that would not pay.
	if some, all := moduleSizes(0.45), moduleSizes(1); !slices.Contains(some, riskyBatch) || slices.Max(some) <= riskyBatch || slices.Max(all) != size {
		t.Errorf("modules have %v kernels if some are exposed, and %v if all are", some, all)
	}
}

type moduleWatch struct {
	runner.Device
	sizes []int
}

func (d *moduleWatch) Run(ctx context.Context, p runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	d.sizes = append(d.sizes, len(launches))
	return d.Device.Run(ctx, p, launches)
}
