package bundle

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

func TestReportNamesTheDriverAndTriesOclocAlone(t *testing.T) {
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: "bookworm", Driver: "opencl"})
	f := identify(t, tester, testers.Case(t, "select_nested_insert_v14"))
	out := t.TempDir()
	must.Do(t, f.Save(out))
	must.Do(t, Complete(t.Context(), out, []*finding.Finding{f}, Consent{}, t.Logf))
	must.Contain(t, manifest.ReadText(f.Dir(out), manifest.ReportFile), "Seen with Intel's OpenCL driver", "ocloc alone shows it too.", "it is the step that fails",
		"--device emu:tgllp --driver opencl --toolchain bookworm", "| emu:tgllp --driver opencl |", "the driver's own build")

	m := manifest.Load(out, f)
	m.Ocloc.Outcome, m.Ocloc.Detail = finding.OK, ""
	must.Do(t, os.Remove(filepath.Join(f.Dir(out), manifest.ReportFile)))
	must.Do(t, writeReport(f.Dir(out), f, m))
	must.Contain(t, manifest.ReadText(f.Dir(out), manifest.ReportFile), "ocloc alone does not show it: the outcome is ok.", "Compile. This needs no GPU. ")
}
