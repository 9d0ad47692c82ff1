// Package testers gives tests a tester on the real compilers.
package testers

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// Open returns a tester that is closed when the test ends. The device defaults to emu:bmg,
// so that a test means the same on a host with a GPU.
func Open(t testing.TB, options difftest.Options) *difftest.Tester {
	t.Helper()
	if options.Device == "" {
		options.Device = "emu:bmg"
	}
	tester, err := difftest.Open(t.Context(), options)
	if err != nil {
		t.Fatalf("%v (`make setup` installs what the tests need)", err)
	}
	t.Cleanup(func() {
		if err := tester.Close(); err != nil {
			t.Error(err)
		}
	})
	return tester
}

// Case returns the kernel of package testcases with the given name, ready to run.
func Case(t testing.TB, name string) *kernel.Case {
	t.Helper()
	return Parse(t, string(testcases.Source(name)))
}

// Parse returns the case in source, giving a plain module its launch.
func Parse(t testing.TB, source string) *kernel.Case {
	t.Helper()
	c, err := kernel.Parse("test.ll", []byte(source))
	if err == nil && !c.HasLaunch() {
		err = oracle.Complete(c, oracle.Plan{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Frozen returns a tester on Debian 12's IGC, whose bugs will never be fixed under a test's feet.
func Frozen(t testing.TB) *difftest.Tester {
	t.Helper()
	return Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: "bookworm"})
}

// BuggyToolchain names a toolchain that has the dropped-store bug: current while its results are
// on record, since it compiles several times faster, and otherwise bookworm.
func BuggyToolchain(t testing.TB) string {
	t.Helper()
	if testcases.OnRecord(tooltest.IGC(t, "current").Version) {
		return "current"
	}
	return "bookworm"
}

// Buggy returns a tester on BuggyToolchain.
func Buggy(t testing.TB) *difftest.Tester {
	t.Helper()
	return Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: BuggyToolchain(t)})
}
