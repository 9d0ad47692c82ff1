package bundle

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
)

// publishBug returns a built-in bug, its directory and its report.
func publishBug(t *testing.T, id string) (f *finding.Finding, dir, report string) {
	t.Helper()
	tester, f := seenAgain(t, testers.Bug(t, id))
	dir = f.Dir(publish(t, tester, f).Out)
	return f, dir, must.Read(t, dir, manifest.ReportFile)
}

func TestOpenCLCReproducer(t *testing.T) {
	_, dir, report := publishBug(t, "udiv-then-sdiv")
	must.Contain(t, report, "```c\nkernel void k(", "\n  *p0 = a0 / a1; *p1 = (int)a0 / (int)a1;\n}\n```")
	if strings.Contains(strings.ToLower(report), "flatten") {
		t.Errorf("flatten plays no part in it:\n%s", report)
	}
	// The CPU runtime has no such bug, so the host must find the source right.
	output, status := step(t, dir, "./host repro.spv")
	if status == 0 {
		output, status = step(t, dir, "repro-cl.spv")
	}
	if status != 0 || !strings.Contains(output, "ok    p1[0] i32 at byte 0: expected 0xfffffff2") {
		t.Errorf("exit status %d:\n%s", status, output)
	}
}

func TestDeadStoreIsMadeVisible(t *testing.T) {
	f, dir, report := publishBug(t, "small-private-array")
	must.Contain(t, report, "./host visible.spv", "| `canary[0]` | `i8` | `0x5a` | `0x00` |", ":d16u32    // <--")
	if output, status := step(t, dir, "./host visible.spv"); status != 0 || !strings.Contains(output, "ok    canary[0]") {
		t.Errorf("on a CPU: exit status %d:\n%s", status, output)
	}
	m := manifest.Read(dir, f)
	m.Visible = nil
	must.Do(t, writeReport(dir, f, m))
	const caveat = "host.c may pass on a GPU. No output was seen to be wrong"
	if must.Contain(t, must.Read(t, dir, manifest.ReportFile), caveat); strings.Contains(report, caveat) {
		t.Errorf("the caveat stands beside a variant that fails:\n%s", report)
	}
}

// No package ships igc_opt, but its output is known for the faulty pass, and for one that leaves the loads alone.
func TestMemOptLitTest(t *testing.T) {
	f, dir, _ := publishBug(t, "overlapping-loads")
	test := must.Read(t, dir, manifest.PassTestFile)
	must.Contain(t, test, " -platformbmg ", " -igc-memopt -S %s | FileCheck %s\n", "\n!igc.functions = ", `!"function_type"`, "; CHECK-COUNT-1: load i32, {{.*, align 1(,|$)}}\n")
	tools := must.Get(filepath.Glob("/usr/lib/llvm-*/bin/FileCheck"))(t)
	if len(tools) == 0 {
		t.Skip("FileCheck is not installed")
	}
	for output, passes := range map[string]bool{f.Blame.Before: true, f.Blame.After: false} {
		check := exec.Command(tools[0], filepath.Join(dir, manifest.PassTestFile))
		check.Stdin = strings.NewReader(output)
		if text, err := check.CombinedOutput(); (err == nil) != passes {
			t.Errorf("%v: %s\non:\n%s", err, text, output)
		}
	}
}

func TestReportShowsEvidence(t *testing.T) {
	f, dir := testers.Bug(t, "udiv-then-sdiv"), t.TempDir()
	report := func() string {
		must.Do(t, writeReport(dir, f, &manifest.Manifest{}))
		return must.Read(t, dir, manifest.ReportFile)
	}
	f.Known, f.Links, f.Switches = true, nil, []string{"VISAOptions=-nolvn"}
	f.Routes = []finding.Route{{Signature: f.Signature}}
	f.Routes[0].Signature.Shape = []string{"srem", "udiv"}
	f.Blame.Stack = &finding.Stack{Library: "libigc.so.2", BuildID: "c0ffee", Frames: []string{"0x1a", "0x2b"}}
	f.Blame.Invalid = "an alias is <larger> than its variable"
	unfiled := report()
	must.Contain(t, unfiled, "known to igcfuzz, as "+f.ID+", and is not yet filed", "gh issue create", "- `-igc_opts 'VISAOptions=-nolvn'`", "a hint and not a proof",
		"`libigc.so.2`", "`c0ffee`", "0x1a\n0x2b", "an alias is &lt;larger&gt; than", "| `route-1.ll` | has srem; does without sdiv |")
	if strings.Contains(unfiled, "Do not file") {
		t.Errorf("nothing stands in the way of filing it:\n%s", unfiled)
	}
	f.Blame.Guess = "the width of a negated byte"
	must.Contain(t, report(), "Do not file this yet: it is unconfirmed", "**This is unconfirmed.**", f.Blame.Guess)
	f.Links = []string{"https://github.com/intel/intel-graphics-compiler/issues/378"}
	if filed := report(); !strings.Contains(filed, "Do not file it a second time") || strings.Contains(filed, "gh issue") || strings.Contains(filed, "not yet filed") {
		t.Errorf("it is filed:\n%s", filed)
	}
}
