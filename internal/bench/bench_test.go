package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/toolchain"
)

func TestMain(m *testing.M) {
	toolchain.ServeIfWorker(trialKind, serveTrial)
	os.Exit(m.Run())
}

var small = trial{Target: "bmg", Seed: 1, Features: "none", Kernels: 3, Jobs: 1, BatchSize: 32}

func TestBaselinesGetTheKernelsThatWereTested(t *testing.T) {
	kept := small
	kept.KeepIn = t.TempDir()
	m, err := kept.measure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if m.CPU["ocloc"] <= 0 || m.CPU[harness] <= 0 || m.StartUp.CPU <= 0 || m.Testing.Compiles < kept.Kernels || m.Triage.Compiles != 0 {
		t.Errorf("got %+v", m)
	}
	b, err := openBaselines(t.Context(), kept)
	if err != nil {
		t.Fatal(err)
	}
	defer b.igc.Close()
	loop, err := b.loop(t.Context(), b.sample(100))
	if err != nil || loop.instructions != m.Instructions || loop.builds != 2*m.Kernels || loop.needless <= 0 {
		t.Errorf("the loop: %+v, %v; the campaign had %d instructions", loop, err, m.Instructions)
	}
	alone, err := b.igcAlone(t.Context(), b.sample(100))
	if err != nil || alone.instructions != m.Instructions || alone.sides != m.Kernels || alone.leftOut != 0 || alone.cpu <= 0 {
		t.Errorf("IGC alone: %+v, %v; the campaign had %d instructions", alone, err, m.Instructions)
	}
}

func TestEveryTargetIsJudged(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, options{trial: small, sample: 1, aloneSample: 2, baselines: true, scaling: true, memory: true}); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.Count(text, "(target: ") != 5 || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Error(text)
	}
}

func TestTrialPassesOnItsError(t *testing.T) {
	bad := small
	bad.Target = "abacus"
	if _, err := bad.measure(t.Context()); err == nil || !strings.Contains(err.Error(), "abacus") {
		t.Errorf("got %v", err)
	}
}

func TestSampleSpansTheSizesAndKeepsTheOrder(t *testing.T) {
	var b baselines
	for number, size := range []int{90, 10, 50, 80, 20, 60, 30, 70, 40} {
		b.pairs = append(b.pairs, pair{number: number, size: size})
	}
	want := []pair{{number: 2, size: 50}, {number: 3, size: 80}, {number: 4, size: 20}}
	if got := b.sample(3); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
