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
	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/kernel"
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
	tester := testers.Open(t, difftest.Options{Device: "emu:" + target, Toolchain: toolchain})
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
	return must.Get(e.RunSide(t.Context(), cases))(t)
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
	must.Do(t, os.WriteFile(path, c.Marshal(), 0o644))
	return " (" + path + ")"
}

// generate returns the flattened case of a seed, without the features that the device lacks.
// It is fragile if it has a feature on which IGC often crashes or hangs.
func (e *emulatorUnderTest) generate(t *testing.T, seed uint64) (c *kernel.Case, fragile bool) {
	t.Helper()
	features := must.Get(gen.ParseFeatures(*featureSpec, gen.DefaultFeatures()))(t)
	k := must.Get(gen.Generate(seed, recipe.WithoutLacking(features, e.Capabilities)))(t)
	c = k.Case
	if k.Used.Has("opt") {
		c = must.Get(recipe.Optimize(t.Context(), []*kernel.Case{c}))(t)[0]
	}
	passes.Flatten(c.Module)
	return c, slices.ContainsFunc([]string{"aggregate-param", "aggregate-result", "aggregate-select", "pointer-member"}, k.Used.Has)
}

// runSeeds runs the kernels of count seeds. Fragile ones are built alone, since splitting the
// batches that they break costs more than all the rest.
func (e *emulatorUnderTest) runSeeds(t *testing.T, first uint64, count int) ([]*kernel.Case, []finding.Side) {
	t.Helper()
	cases, sides := make([]*kernel.Case, count), make([]finding.Side, count)
	var batch []*kernel.Case
	var batched []int // each one's index in cases
	for i := range cases {
		var fragile bool
		if cases[i], fragile = e.generate(t, first+uint64(i)); fragile {
			sides[i] = e.run(t, cases[i])[0]
		} else {
			batch, batched = append(batch, cases[i]), append(batched, i)
		}
	}
	for n, side := range e.run(t, batch...) {
		sides[batched[n]] = side
	}
	return cases, sides
}

// explain names the cause of wrong code. It counts as found only if a compiler's own output gives
// the wrong result without the emulator.
func (e *emulatorUnderTest) explain(t *testing.T, c *kernel.Case) (cause, evidence string, found bool) {
	t.Helper()
	side := must.Get(e.Confirm(t.Context(), c))(t)
	if !side.WrongCode() {
		return "wrong only in a batch", "alone it is " + string(side.Outcome), false
	}
	fault := must.Get(blame.Find(t.Context(), e.Tester, c, side))(t)
	return fault.Pass, fault.Evidence, fault.Confirmed
}

// A sweep counts how the kernels on one emulator end.
type sweep struct {
	outcomes   map[finding.Outcome]int
	causes     map[string]int // of wrong code
	unmodelled int            // kernels that reached the device and are unsupported
}

func (s *sweep) add(t *testing.T, e *emulatorUnderTest, seed string, c *kernel.Case, side finding.Side) {
	t.Helper()
	s.outcomes[side.Outcome]++
	switch {
	case side.Outcome == finding.Unsupported:
		if _, err := e.Program(t.Context(), c); err == nil {
			s.unmodelled++
		}
		t.Logf("seed %s: %s%s", seed, describe(side), save(t, seed, c))
	case side.WrongCode():
		cause, evidence, found := e.explain(t, c)
		report := t.Logf
		if !found {
			cause, report = "unconfirmed: "+cause, t.Errorf
		}
		s.causes[cause]++
		report("seed %s: %s: %s: %s%s", seed, cause, evidence, describe(side), save(t, seed, c))
	}
}

func TestEmulatorsAgreeWithTheOracle(t *testing.T) {
	const chunk = 250 // enough to fill batches of each kind of build
	forEachEmulator(t, true, func(t *testing.T, e *emulatorUnderTest) {
		s := sweep{outcomes: map[finding.Outcome]int{}, causes: map[string]int{}}
		for done := 0; done < *kernelCount; done += chunk {
			first := *firstSeed + uint64(done)
			cases, sides := e.runSeeds(t, first, min(chunk, *kernelCount-done))
			for i, c := range cases {
				s.add(t, e, fmt.Sprint(first+uint64(i)), c, sides[i])
			}
			t.Logf("%d kernels: %v, unsupported by the device: %d, causes: %v", done+len(cases), s.outcomes, s.unmodelled, s.causes)
		}
		if 100*s.unmodelled >= *kernelCount || 2*s.outcomes[finding.OK] < *kernelCount {
			t.Errorf("want under 1%% unsupported and most kernels ok, got %v", s.outcomes)
		}
	})
}
