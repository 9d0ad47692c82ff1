package blame

import (
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/passes"
)

func runAlone(t *testing.T, tester *difftest.Tester, c *kernel.Case) finding.Side {
	t.Helper()
	return must.Get(tester.RunSide(t.Context(), []*kernel.Case{c}))(t)[0]
}

func mustFind(t *testing.T, tester *difftest.Tester, c *kernel.Case, side finding.Side) finding.Blame {
	t.Helper()
	blame := must.Get(Find(t.Context(), tester, c, side))(t)
	t.Logf("%s: %s: %s", side.Outcome, blame.Pass, blame.Evidence)
	return blame
}

// TestKnownPasses checks every row of the table of known results that has a failing side.
func TestKnownPasses(t *testing.T) {
	for _, row := range testcases.Expected() {
		// Under the other translator, IGC's bugs are the same ones again.
		if row.Off == "ok" && row.On == "ok" || row.Translator == "llvm" && row.Off == row.On && row.IGCVersion == "2.40.14" {
			continue
		}
		t.Run(row.Name+"/"+row.Translator+"/"+row.IGCVersion, func(t *testing.T) {
			options := difftest.Options{Device: "emu:tgllp", Translator: row.Translator}
			if row.IGCVersion == "1.0.12504" {
				options.Toolchain = "bookworm"
			}
			tester := testers.Open(t, options)
			known := row.IGCVersion == testcases.Any || row.IGCVersion == tester.Device.Info().IGC.Version
			c, guilty := testers.Case(t, row.Name), strings.Split(row.GuiltyPass, "; ")
			if row.Off != "ok" {
				checkKnownPass(t, tester, c, guilty[0], known)
			}
			if row.On != "ok" && row.On != row.Off {
				passes.Flatten(c.Module)
				checkKnownPass(t, tester, c, guilty[len(guilty)-1], known)
			}
		})
	}
}

func checkKnownPass(t *testing.T, tester *difftest.Tester, c *kernel.Case, want string, knownVersion bool) {
	t.Helper()
	side := runAlone(t, tester, c)
	if !side.Outcome.Fails() && !knownVersion {
		t.Log("this version of IGC does not have the bug")
		return
	}
	blame := mustFind(t, tester, c, side)
	if want == "-" {
		want = Translation
	}
	if blame.Pass != want && want != Unknown && knownVersion || blame.Pass == Unknown {
		t.Errorf("blamed %q, want %q", blame.Pass, want)
	}
	if !blame.Confirmed || blame.Before == "" || blame.Signal != side.Signal {
		t.Errorf("confirmed %v, %d bytes of IR before, signal %q", blame.Confirmed, len(blame.Before), blame.Signal)
	}
	if side.WrongCode() && (blame.After == "" || blame.After == blame.Before) {
		t.Error("nothing shows what changed")
	}
	component := finding.IGC
	if side.Outcome.InTranslation() {
		component = map[string]finding.Component{"khronos": finding.Translator, "llvm": finding.LLVM}[tester.Translator.Name()]
	}
	if blame.Component != component {
		t.Errorf("component %q, want %q", blame.Component, component)
	}
}

// TestFaultsInBorrowedCode is about code that a kernel only names: the translator's expansion of an
// intrinsic, and IGC's library. Whoever supplies the body is to blame, not whoever first exposes it.
func TestFaultsInBorrowedCode(t *testing.T) {
	for _, test := range []struct{ declaration, body, want string }{
		{
			"i32 @llvm.fshl.i32(i32, i32, i32)",
			"%z = trunc i64 %id to i32\n %r = call i32 @llvm.fshl.i32(i32 16, i32 1, i32 %z)\n store i32 %r", Translation,
		},
		{
			"double @llvm.floor.f64(double)",
			"%b = xor i64 %id, -9223372036854775808\n %x = bitcast i64 %b to double\n" +
				"%r = call double @llvm.floor.f64(double %x)\n store double %r", "BIImport",
		},
	} {
		tester := testers.Open(t, difftest.Options{Device: "emu:pvc", Toolchain: "bookworm"})
		c := testers.Parse(t, `target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
declare `+test.declaration+`
define spir_kernel void @k(ptr addrspace(1) %out) {
 %id = call spir_func i64 @_Z13get_global_idj(i32 0)
 `+test.body+", ptr addrspace(1) %out\n ret void\n}")
		if got := mustFind(t, tester, c, runAlone(t, tester, c)); got.Pass != test.want {
			t.Errorf("%s: blamed %q, want %q", test.declaration, got.Pass, test.want)
		}
	}
}

// A store that strays into the next thread's private memory faults in the emulator, which must not be the only witness.
func TestVISAConfirmsAStoreBeyondPrivateMemory(t *testing.T) {
	bug := testers.Bug(t, "small-private-array")
	tester := testers.Open(t, difftest.Options{Device: bug.Environment.Device.Spec})
	side := runAlone(t, tester, bug.Case)
	if !side.Outcome.Fails() && tester.Environment(t.Context()).Setup() != bug.Environment.Setup() {
		t.Log("this version of IGC does not have the bug")
		return
	}
	if got := mustFind(t, tester, bug.Case, side); !got.Confirmed || !strings.Contains(got.Evidence, "of private memory") {
		t.Errorf("confirmed %v: %s", got.Confirmed, got.Evidence)
	}
}

// The translators have done both: LLVM's shrinks a variable, and llvm-spirv's expansion of
// llvm.sadd.with.overflow adds with nsw. The first dumps give the right output all the same.
func TestTranslationThatIsUndefinedIsNotIGCsFault(t *testing.T) {
	const source = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out, i64 %n) {
  %v = alloca i64, align 8
  %negative = or i64 %n, -4611686018427387904
  %sum = add i64 %negative, -9223372036854775808
  store i64 %sum, ptr %v
  %back = load volatile i64, ptr %v
  store i64 %back, ptr addrspace(1) %out
  ret void
}`
	tester, c := testers.Open(t, difftest.Options{}), testers.Parse(t, source)
	for _, test := range []struct{ right, wrong, want string }{
		{"alloca i64", "alloca i8", "out of bounds"},
		{"add i64", "add nsw i64", "poison"},
	} {
		module, err := tester.Translator.Translate(t.Context(), []byte(strings.Replace(source, test.right, test.wrong, 1)), c.Build)
		must.Do(t, err)
		sides, err := checkAndBlame(t, tester, c, module)
		if err != nil || len(sides) != 1 || sides[0].Component != finding.Translator || !strings.Contains(sides[0].Evidence, test.want) {
			t.Errorf("%s: got %+v, %v", test.wrong, sides, err)
		}
	}
}

func checkAndBlame(t *testing.T, tester *difftest.Tester, c *kernel.Case, module []byte) ([]Side, error) {
	result, err := tester.CheckSPIRV(t.Context(), c, module)
	if err != nil {
		return nil, err
	}
	return Sides(t.Context(), tester, c, module, result)
}
