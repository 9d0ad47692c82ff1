package runner_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/spirv"
	"github.com/igcfuzz/igcfuzz/internal/triage/blame"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
	"github.com/igcfuzz/igcfuzz/runner"
)

var (
	kernelCount = flag.Int("kernels", 6, "how many generated kernels each emulator runs")
	featureSpec = flag.String("features", "-pipeline,-aggregate-result,-aggregate-select,-pointer-member", "their features, as for igcfuzz fuzz")
	everyTarget = flag.Bool("every-target", false, "run the slower tests on every target, not on one of each kind")
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first kernel")
	saveDir     = flag.String("save", "", "a directory for the cases that fail")
)

type emulatorUnderTest struct {
	*difftest.Tester
	runner.Info
}

func openEmulated(t testing.TB, toolchain, target string) *emulatorUnderTest {
	t.Helper()
	tester, err := difftest.Open(t.Context(), difftest.Options{Device: "emu:" + target, Toolchain: toolchain})
	if err != nil {
		t.Fatalf("%v; make setup installs the toolchains", err)
	}
	t.Cleanup(func() { tester.Close() })
	return &emulatorUnderTest{tester, tester.Device.Info()}
}

// forEachEmulator runs a subtest for each toolchain and each target that it can build for, or
// unless all is set, for one target of each kind.
func forEachEmulator(t *testing.T, all bool, test func(*testing.T, *emulatorUnderTest)) {
	lists := [][]string{{"bmg", "mtl", "tgllp"}}
	if all {
		lists = [][]string{runner.Targets(), {"pvc", "dg2", "tgllp"}}
	}
	for i, targets := range lists {
		toolchain := []string{"current", "bookworm"}[i]
		for _, target := range targets {
			t.Run(toolchain+"-"+target, func(t *testing.T) { test(t, openEmulated(t, toolchain, target)) })
		}
	}
}

func (e *emulatorUnderTest) run(t testing.TB, cases ...*kernel.Case) []finding.Side {
	t.Helper()
	sides, err := e.RunSide(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return sides
}

func describe(side finding.Side) string {
	if len(side.Diffs) == 0 {
		return fmt.Sprintf("%s: %s", side.Outcome, side.Message)
	}
	return fmt.Sprintf("%d wrong fields, first %+v", side.WrongFields, side.Diffs[0])
}

// save writes a failing case where -save asks, and returns words that say so.
func save(t *testing.T, name string, c *kernel.Case) string {
	t.Helper()
	if *saveDir == "" {
		return ""
	}
	path := filepath.Join(*saveDir, filepath.Base(t.Name())+"-"+name+".ll")
	if err := os.WriteFile(path, c.Marshal(), 0o644); err != nil {
		t.Fatal(err)
	}
	return " (" + path + ")"
}

// generate returns the flattened case of a seed, without the features that the device lacks.
func (e *emulatorUnderTest) generate(t *testing.T, seed uint64) *kernel.Case {
	t.Helper()
	features, err := gen.ParseFeatures(*featureSpec, gen.DefaultFeatures())
	if err != nil {
		t.Fatal(err)
	}
	if !e.Capabilities.Double {
		features = features.Without("double")
	}
	if !slices.Contains(e.Capabilities.SIMDWidths, 8) {
		features = features.Without("simd8")
	}
	k, err := gen.Generate(seed, features)
	if err != nil {
		t.Fatal(err)
	}
	c := k.Case
	if k.Used.Has("opt") {
		c = optimize(t, c)
	}
	passes.Flatten(c.Module)
	return c
}

// optimize returns c after opt -O2, or c itself if the oracle cannot judge that.
func optimize(t *testing.T, c *kernel.Case) *kernel.Case {
	t.Helper()
	text, err := spirv.Optimize(t.Context(), []byte(c.Module.String()), "default<O2>")
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := kernel.Parse("opt", text)
	if err != nil {
		return c
	}
	optimized := c.Clone().WithModule(parsed.Module)
	if _, err := oracle.Fill(optimized); err != nil {
		return c
	}
	return optimized
}

// explain looks for evidence that wrong code is a compiler's fault. The best is that the compiler's
// own dumps give a wrong result without the emulator. For a fault after the last of them there is
// only that a rewrite of the kernel cures it.
func (e *emulatorUnderTest) explain(t *testing.T, c *kernel.Case, side finding.Side) (explanation string, found bool) {
	t.Helper()
	fault, err := blame.Find(t.Context(), e.Tester, c, side)
	if err != nil {
		t.Fatal(err)
	}
	if fault.Confirmed {
		return "borne out by the dumps, " + fault.Pass, true
	}
	for _, cure := range passes.All() {
		if cured := c.Clone(); cure.Run(cured.Module) && e.run(t, cured)[0].Outcome == finding.OK {
			return "cured by " + cure.Name + ", " + fault.Pass, true
		}
	}
	return "unexplained, " + fault.Pass, false
}

func TestEmulatorsAgreeWithTheOracle(t *testing.T) {
	forEachEmulator(t, true, func(t *testing.T, e *emulatorUnderTest) {
		cases := make([]*kernel.Case, *kernelCount)
		for i := range cases {
			cases[i] = e.generate(t, *firstSeed+uint64(i))
		}
		counts, unmodelled := map[finding.Outcome]int{}, 0
		for i, side := range e.run(t, cases...) {
			counts[side.Outcome]++
			seed := fmt.Sprint(*firstSeed + uint64(i))
			switch {
			case side.Outcome == finding.Unsupported:
				if _, err := e.Program(t.Context(), cases[i]); err == nil { // or it never reached the device
					unmodelled++
				}
				t.Logf("seed %s: %s%s", seed, describe(side), save(t, seed, cases[i]))
			case side.WrongCode():
				explanation, found := e.explain(t, cases[i], side)
				t.Logf("seed %s: %s: %s%s", seed, explanation, describe(side), save(t, seed, cases[i]))
				if !found {
					t.Fail()
				}
			}
		}
		t.Log(counts)
		if 100*unmodelled >= len(cases) || 2*counts[finding.OK] < len(cases) {
			t.Errorf("want under 1%% unsupported and most kernels ok, got %v", counts)
		}
	})
}
