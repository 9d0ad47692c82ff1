// Package testers gives tests a tester on the real compilers.
package testers

import (
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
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
	must.Do(t, err)
	return c
}

// Launch returns a plain module as a case whose launch follows a plan.
func Launch(t testing.TB, source []byte, plan oracle.Plan) *kernel.Case {
	t.Helper()
	c := must.Get(kernel.Parse("test.ll", source))(t)
	must.Do(t, oracle.Complete(c, plan))
	return c
}

// Bug returns the built-in bug with the given ID.
func Bug(t testing.TB, id string) *finding.Finding {
	t.Helper()
	bugs := must.Get(corpus.Bugs())(t)
	return bugs[slices.IndexFunc(bugs, func(f *finding.Finding) bool { return f.ID == id })]
}

// Check returns the verdict on a case.
func Check(t testing.TB, tester *difftest.Tester, c *kernel.Case) finding.Result {
	t.Helper()
	return must.Get(tester.Check(t.Context(), c))(t)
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
