package bundle

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/runner"
)

// An oldGPU stands in for a Gen9 or Gen11 GPU. Its builds and dumps are real IGC's for that GPU.
// Nothing here can run that code, so a launch gives what the same IGC's code for tgllp does.
type oldGPU struct {
	runner.Device
	ocloc        *process.Program
	product, dir string
}

func openOldGPU(t *testing.T, name, product string) *difftest.Tester {
	t.Helper()
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: name})
	return tester.WithDevice(oldGPU{tester.Device, tooltest.IGC(t, name).Ocloc, product, t.TempDir()})
}

func (d oldGPU) Info() runner.Info {
	info := d.Device.Info()
	info.Spec, info.Name, info.API, info.Emulated, info.IntelGPU, info.Target = "opencl", d.product, "opencl", false, true, ""
	return info
}

func (d oldGPU) Dump(ctx context.Context, p runner.Program, dir string, everyPass bool) error {
	args := []string{"compile", "-spirv_input", "-file", "in.spv", "-device", d.product, "-options", p.Options}
	env := igc.Job{SIMD: p.SIMD, DumpDir: dir, DumpEveryPass: everyPass}.Environ()
	if err := os.WriteFile(filepath.Join(d.dir, "in.spv"), p.SPIRV, 0o600); err != nil {
		return err
	}
	exit, err := d.ocloc.Run(ctx, process.Command{Args: args, Env: env, Dir: d.dir})
	switch {
	case err != nil || exit.Signal == "" && exit.Code == 0:
		return err
	case exit.Signal != "":
		return &runner.Failure{Kind: runner.CompilerCrash, Signal: exit.Signal}
	}
	return &runner.Failure{Kind: runner.CompilerError, Message: string(exit.Stderr)}
}

func (d oldGPU) Run(ctx context.Context, p runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	if err := d.Dump(ctx, p, "", false); err != nil {
		return nil, err
	}
	return d.Device.Run(ctx, p, launches)
}

func TestBlameReadsTheDumpsOfOldGPUs(t *testing.T) {
	// bookworm's ocloc asks for patch tokens, as its driver does.
	for _, tester := range []*difftest.Tester{openOldGPU(t, "legacy", "skl"), openOldGPU(t, "bookworm", "icllp")} {
		for _, id := range []string{"vec3-array-argument", "bswap-in-place", "array-result-crash", "constant-memcpy-unoptimized-crash"} {
			bug := testers.Bug(t, id)
			side, err := tester.Confirm(t.Context(), bug.Case)
			got, blameErr := blame.Find(t.Context(), tester, bug.Case, side)
			if err = errors.Join(err, blameErr); err != nil || got.Pass != bug.Blame.Pass || !got.Confirmed {
				t.Errorf("%s on %s: blamed %q, confirmed %t: %s; %v", id, tester.Device.Info().Name, got.Pass, got.Confirmed, got.Evidence, err)
			}
		}
	}
}

func TestOldGPUGetsAReducedFindingAndItsReport(t *testing.T) {
	tester := openOldGPU(t, "legacy", "skl")
	c := testers.Case(t, "nested_insert_store")
	side, err := tester.Confirm(t.Context(), c)
	must.Do(t, err)
	f, err := bugs.Reducer{Tester: tester}.Investigate(t.Context(), bugs.Failure{Case: c, Side: side, FixedByFlatten: true})
	must.Do(t, err)
	if size := minimize.Measure(f.Case); size.Instructions != 2 || f.Blame.Pass != "TypesLegalizationPass" {
		t.Errorf("%d instructions, blamed on %s", size.Instructions, f.Blame.Pass)
	}
	p := publish(t, tester, f)
	report := manifest.ReadText(f.Dir(p.Out), manifest.ReportFile)
	must.Contain(t, report, "Seen on a GPU: skl, through its OpenCL driver. IGC's own dumps bear it out.", "no target for this GPU",
		"-device GPU", "--device opencl --toolchain legacy", "| IGC "+f.Environment.Device.IGC.Version+" (Debian) | emu:tgllp | `mismatch` |")
	if m := manifest.Load(p.Out, f); len(m.Missing)+len(m.NotTried) > 0 || !m.Has(manifest.DumpsFile) || strings.Contains(report, "emu:,") {
		t.Errorf("the manifest is %+v", m)
	}
}
