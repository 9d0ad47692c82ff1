package bundle

import (
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

func TestTextGivesLitNoCommand(t *testing.T) {
	const hostile = "a\n; RUN: echo $(x) `y` %s\x1b\n; CHECK-NOT: z"
	module := "define void @\"RUN: echo CHECK: z\"() {\n  ret void\n}\n"
	f := &finding.Finding{
		Title: hostile, Case: &kernel.Case{Build: kernel.Build{Options: "-D'a' $(x) %s\n; RUN: b"}},
		Blame:       finding.Blame{Pass: hostile, Evidence: hostile, Before: module, After: module},
		Environment: finding.Environment{Device: runner.Info{Target: "bmg"}},
	}
	for _, test := range [][]byte{passTest(f, "-dce", module, 1, "store", hostile).bytes(), buildTest(f, module, "1.0")} {
		commands, rest, _ := strings.Cut(string(test), "; END.\n")
		if strings.Count(commands, "\n") > 3 || strings.Contains(commands, "echo") || strings.Contains(rest, "\x1b") {
			t.Errorf("text got out:\n%s", test)
		}
		must.Contain(t, commands, " --check-prefix=CHECKX\n")
	}
	must.Contain(t, string(buildTest(f, module, "1.0")), `-file %t.spv `, `-options '-D'\''a'\'' $(x) %%s ; RUN: b' `)
}
