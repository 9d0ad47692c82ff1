package bundle

import (
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

func TestPassFlags(t *testing.T) {
	for pass, want := range map[string]string{
		"TypesLegalizationPass": "types-legalization-pass", "MemOpt": "igc-memopt", "MemOpt2": "igc-memopt2",
		"igcinttypelegalizer": "igc-int-type-legalizer", "InstCombine": "instcombine", "NoSuchPass": "", "": "",
	} {
		if got, _ := passFlag(pass); got != want {
			t.Errorf("passFlag(%q) = %q, want %q", pass, got, want)
		}
	}
}

func TestWrongOutputBecomesPatterns(t *testing.T) {
	const same = "define void @same() {\n  ret void\n}\n"
	f := &finding.Finding{Case: &kernel.Case{}, Blame: finding.Blame{
		Before: same,
		After:  same + "%T = type {}\ndefine void @k(ptr %p, %T) {\nb0:\n  br label %b1\n\nb1:\n  store [1 x [1 x i8]] [[1 x i8] c\"a\"], ptr %p\n}\n",
	}}
	must.Contain(t, string(passTest(f, "dce")), "; RUN: not FileCheck %s --input-file %t.ll\n", `
; CHECK: define void @k(ptr [[V0:%[-.$_a-zA-Z0-9]+]], %T)
; CHECK: {{^[^ ]+:}}
; CHECK-NEXT:   br label [[V1:%[-.$_a-zA-Z0-9]+]]
; CHECK: {{^[^ ]+:}}
; CHECK-NEXT:   store [1 x [1 x i8]] {{[[][[]}}1 x i8] c{{"[^"]*"}}], ptr [[V0]]
; CHECK-NEXT: }

`+same)
}

func TestTextGivesLitNoCommand(t *testing.T) {
	const hostile = "a\n; RUN: echo $(x) `y` %s\x1b\n; CHECK-NOT: z"
	module := "define void @\"RUN: echo CHECK: z\"() {\n  ret void\n}\n"
	f := &finding.Finding{
		Title: hostile, Case: &kernel.Case{Build: kernel.Build{Options: "-D'a' $(x) %s\n; RUN: b"}},
		Blame:       finding.Blame{Pass: hostile, Evidence: hostile, Before: module, After: module},
		Environment: finding.Environment{Device: runner.Info{Target: "bmg"}},
	}
	for _, test := range [][]byte{passTest(f, "dce"), buildTest(f, module, "1.0")} {
		commands, rest, _ := strings.Cut(string(test), "; END.\n")
		if strings.Count(commands, "\n") != 3 || strings.Contains(commands, "echo") || strings.Contains(rest, "\x1b") {
			t.Errorf("text got out:\n%s", test)
		}
		must.Contain(t, commands, " --check-prefix=CHECKX\n")
	}
	must.Contain(t, string(buildTest(f, module, "1.0")), `-file %t.spv `, `-options '-D'\''a'\'' $(x) %%s ; RUN: b' `)
}
