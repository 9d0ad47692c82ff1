package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

func TestStackIsTheSameUnderEveryDriver(t *testing.T) {
	c := testers.Bug(t, "old-array-call-crash").Case
	var stacks []*finding.Stack
	for _, driver := range []string{"ocloc", "opencl"} {
		tester := testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: "bookworm", Driver: driver})
		stack := mustFind(t, tester, c, runAlone(t, tester, c)).Stack
		if stack == nil || !strings.HasPrefix(stack.Library, "libigc.so") || len(stack.BuildID) != 40 || len(stack.Frames) < 8 {
			t.Fatalf("%s: got %+v", driver, stack)
		}
		stacks = append(stacks, stack)
	}
	// The outermost frames are the entry point that the caller chose.
	if a, b := stacks[0].Frames[:8], stacks[1].Frames[:8]; !slices.Equal(a, b) {
		t.Errorf("%q under ocloc, %q under the driver", a, b)
	}
}

func TestInvalidDumps(t *testing.T) {
	for _, test := range [][3]string{
		{"byte-vector-lane", "a vISA alias is larger than its variable", "alias=<"},
		{"volatile-array-load", "a vISA variable has size zero", "num_elts=0"},
		{"narrower-reload", illegalWidth, "<2 x i48>"},
	} {
		bug := testers.Bug(t, test[0])
		tester := testers.Open(t, difftest.Options{Device: bug.Environment.Device.Spec})
		if !testcases.OnRecord(tester.Device.Info().IGC.Version) {
			t.Skip("this version of IGC may not have the bugs")
		}
		got := mustFind(t, tester, bug.Case, runAlone(t, tester, bug.Case))
		if got.Invalid != test[1] || strings.Contains(got.Evidence, "the vISA is right") || got.AfterName() != "after.visaasm" {
			t.Errorf("%s: %q, with %s", test[0], got.Invalid, got.AfterName())
		}
		must.Contain(t, got.Evidence, test[2])
	}
}

func TestIllegalInteger(t *testing.T) {
	for line, illegal := range map[string]bool{
		"  %a = bitcast <3 x i32> %v to <2 x i48>":         true,
		"  %a = add i128 %x, 1":                            true,
		"  %i24 = add i32 %x.i48, %\"an i7 \"":             false,
		"  %a = bitcast i24 addrspace(1)* %p to i8*":       false,
		"  %a = getelementptr i24, ptr %p, i64 1":          false,
		"  %a = call <2 x i1> @llvm.f.i24(i16 %x, i64 %y)": false,
	} {
		if got := illegalInteger(line); (got != nil) != illegal {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestNestedIndex(t *testing.T) {
	for line, nested := range map[string]bool{
		"  %a = extractvalue { { i8, i8 } } %v, 0, 1, !dbg !7":      true,
		"  %a = insertvalue %T %v, i32 1, 0, 1":                     true,
		"  %a = insertvalue %T %v, i32 1, 0":                        false,
		"  %a = insertvalue %__StructSOALayout_ undef, i8 %x, 0, 1": false,
	} {
		if got := nestedIndex(line); (got != nil) != nested {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func FuzzIllegalInteger(f *testing.F) {
	f.Add("define void @k() {\n  %a = trunc i32 %x to i24\n}")
	f.Fuzz(func(t *testing.T, text string) {
		if v := cmp.Or(illegalInteger(text), nestedIndex(text)); v != nil && !strings.Contains(text, v.Line) {
			t.Errorf("it quotes %q", v.Line)
		}
	})
}

// IGC negates the byte with a modifier as it widens it. Only for -128 does the width of that matter.
const negatedByte = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %%out, i8 %%x) {
  %%n = sub i8 0, %%x
  %%w = sext i8 %%n to i32
  %%sum = add i32 %%w, %d
  store i32 %%sum, ptr addrspace(1) %%out, align 4
  ret void
}`

func TestGuessIsNotConfirmed(t *testing.T) {
	tester := testers.Frozen(t)
	c := testers.Parse(t, fmt.Sprintf(negatedByte, 0))
	c.Args[1].Bytes = []byte{0x80}
	got := mustFind(t, tester, c, runAlone(t, tester, c))
	if got.Confirmed || !strings.Contains(got.Guess, "negated byte") {
		t.Errorf("confirmed %v, guess %q", got.Confirmed, got.Guess)
	}

	// Code that is wrong under both readings rests on neither.
	program := must.Get(tester.Program(t.Context(), c.WithModule(testers.Parse(t, fmt.Sprintf(negatedByte, 0x10000)).Module)))(t)
	side := must.Get(tester.CheckSPIRV(t.Context(), c, program.SPIRV))(t).Off
	in := must.Get(newInquiry(t.Context(), tester, c, program.SPIRV, side))(t)
	defer in.close()
	in.judge, got = must.Get(in.newJudge(t.Context()))(t), finding.Blame{Confirmed: true}
	if must.Do(t, in.noteGuess(t.Context(), &got)); !got.Confirmed || got.Guess != "" {
		t.Errorf("confirmed %v, guess %q", got.Confirmed, got.Guess)
	}
}

// The SPIR-V reader makes a private global of an aggregate constant, and IGC reaches that through constBase.
func TestPrivateGlobalLiesAmongTheConstants(t *testing.T) {
	bug := testers.Bug(t, "byval-shared")
	tester := testers.Open(t, difftest.Options{Device: bug.Environment.Device.Spec})
	if !testcases.OnRecord(tester.Device.Info().IGC.Version) {
		t.Skip("this version of IGC may not have the bug")
	}
	if got := mustFind(t, tester, bug.Case, runAlone(t, tester, bug.Case)); got.Pass != Emission { // and not the pass that puts in constBase
		t.Errorf("blamed %s", got.Pass)
	}
}
