package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func TestMain(m *testing.M) {
	process.ServeIfWorker(campaignKind, new(campaignServer).serve)
	process.ServeIfWorker(checkKind, serveCheck)
	os.Exit(m.Run())
}

var small = timedCampaign{Target: "bmg", Seed: 1, Features: "none", Kernels: 3, Jobs: 1, BatchSize: 32}

func TestBaselinesGetTheKernelsThatWereTested(t *testing.T) {
	kept := small
	kept.KeepIn, kept.Kernels = t.TempDir(), 18 // two chunks
	b := must.Get(openBaselines(t.Context(), options{timedCampaign: kept, sample: 100, aloneSample: 100}))(t)
	defer b.close()
	pauses := 0
	m, err := kept.measure(t.Context(), func(pairs []pair) error {
		pauses++
		return b.add(t.Context(), pairs)
	})
	must.Do(t, err)
	if pauses != 2 || m.CPU["ocloc"] <= 0 || m.CPU[harness] <= 0 || m.StartUp.CPU <= 0 || m.Testing.Compiles < kept.Kernels || m.Triage.Compiles != 0 {
		t.Errorf("got %+v after %d pauses", m, pauses)
	}
	if b.loop.kernels != m.Kernels || b.loop.instructions != m.Instructions || b.loop.builds != 2*m.Kernels || b.loop.needless <= 0 {
		t.Errorf("the loop: %+v; the campaign had %d instructions", b.loop, m.Instructions)
	}
	if a := b.alone; a.instructions != m.Instructions || a.sides != m.Kernels || a.builds != 1 || a.leftOut != 0 || a.cpu <= 0 {
		t.Errorf("IGC alone: %+v; the campaign had %d instructions", a, m.Instructions)
	}
}

func TestIGCAloneIsChargedOneBuildForABatchThatFails(t *testing.T) {
	b := must.Get(openBaselines(t.Context(), options{timedCampaign: small}))(t)
	defer b.close()
	good, invalid, refused := testers.Case(t, "control_deep_first"), testers.Case(t, "switch_dup_phi"), testers.Case(t, "control_deep_first")
	refused.Func().Attrs = ir.Attrs{{Name: "frame-pointer", Value: "sideways", Quoted: true}}
	for i, bad := range []*kernel.Case{invalid, refused} {
		if err := b.charge(t.Context(), []*kernel.Case{good, bad, good, good}); err != nil || b.alone.builds != i+1 || b.alone.leftOut != i+1 {
			t.Errorf("got %+v, %v", b.alone, err)
		}
	}
}

func TestEveryTargetIsJudged(t *testing.T) {
	var out strings.Builder
	must.Do(t, run(t.Context(), &out, options{timedCampaign: small, sample: 1, aloneSample: 2, baselines: true, scaling: true}))
	if text := out.String(); strings.Count(text, "(target: ") != 5 || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Error(text)
	}
}

func TestPlantedLeakFailsTheMemoryCheck(t *testing.T) {
	for leak, want := range map[int]string{0: "at most 1.2, met)", 64 << 10: "at most 1.2, NOT MET)"} {
		leaky := small
		leaky.Kernels, leaky.Leak = 160, leak
		var out strings.Builder
		must.Do(t, run(t.Context(), &out, options{timedCampaign: leaky, sample: 1, aloneSample: 1}))
		must.Contain(t, out.String(), "after 160 kernels", "after 16: ", want)
	}
}

func TestCheckIsJudgedAtEachSize(t *testing.T) {
	var out strings.Builder
	must.Do(t, measureCheckScaling(t.Context(), &out, timedCheck{Target: "bmg", Instructions: 3, WorkItems: 2, Stride: 40}))
	if text := out.String(); strings.Count(text, "(target: ") != 8 || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Error(text)
	}
}

func TestCampaignPassesOnItsError(t *testing.T) {
	bad := small
	bad.Target = "abacus"
	if _, err := bad.measure(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "abacus") {
		t.Errorf("got %v", err)
	}
}

func TestSampleSpansTheSizesAndKeepsTheOrder(t *testing.T) {
	var pairs []pair
	for number, size := range []int{90, 10, 50, 80, 20, 60, 30, 70, 40} {
		pairs = append(pairs, pair{number: number, size: size})
	}
	want := []pair{{number: 2, size: 50}, {number: 3, size: 80}, {number: 4, size: 20}}
	if got := (&sample{size: 3, of: 9}).pick(pairs); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCampaignWaitsForItsTurn(t *testing.T) {
	start := time.Unix(1000, 0)
	second := turns{First: start.Add(20), Length: 10, Period: 30}
	for now, want := range map[time.Duration]time.Duration{0: 20, 19: 1, 20: 0, 29: 0, 30: 20, 55: 0} {
		if got := second.wait(start.Add(now)); got != want {
			t.Errorf("at %d: got %d, want %d", now, got, want)
		}
	}
}
