package runner_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first kernel")
	saveDir   = flag.String("save", "", "a directory for the cases that fail")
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

// forEachEmulator runs a subtest for each toolchain and each target that it can build for.
func forEachEmulator(t *testing.T, test func(*testing.T, *emulatorUnderTest)) {
	for i, targets := range [][]string{runner.Targets(), {"pvc", "dg2", "tgllp"}} {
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
	path := filepath.Join(*saveDir, regexp.MustCompile(`.*/`).ReplaceAllString(t.Name(), "")+"-"+name+".ll")
	if err := os.WriteFile(path, c.Marshal(), 0o644); err != nil {
		t.Fatal(err)
	}
	return " (" + path + ")"
}
