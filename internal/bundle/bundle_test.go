package bundle

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

const droppedStore = `define spir_kernel void @k(ptr addrspace(1) %out, i32 %a) {
  %v = insertvalue { i32, { i32 } } zeroinitializer, i32 %a, 1, 0
  store { i32, { i32 } } %v, ptr addrspace(1) %out, align 4
  ret void
}`

func publish(t *testing.T, tester *difftest.Tester, f *finding.Finding) *Publisher {
	t.Helper()
	p := &Publisher{Tester: tester, Out: t.TempDir()}
	t.Cleanup(p.Close)
	must.Do(t, f.Save(p.Out))
	must.Do(t, p.Publish(t.Context(), f))
	return p
}

func identify(t *testing.T, tester *difftest.Tester, c *kernel.Case) *finding.Finding {
	t.Helper()
	return must.Get(bugs.Identify(t.Context(), tester, c))(t)
}

// sh runs a script in a finding's directory, as the report says to.
func sh(t *testing.T, dir, script string) (output string, status int) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", "ulimit -c 0\nexport PATH=\"$PWD/tools:$PATH\"\n"+script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), tooltest.OpenCLEnv(t, "intel")...)
	text, _ := cmd.CombinedOutput()
	return string(text), cmd.ProcessState.ExitCode()
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)\n```")

// step runs the report's first block of commands that holds word.
func step(t *testing.T, dir, word string) (output string, status int) {
	t.Helper()
	for _, block := range shellBlock.FindAllStringSubmatch(manifest.ReadText(dir, manifest.ReportFile), -1) {
		if strings.Contains(block[1], word) {
			return sh(t, dir, block[1])
		}
	}
	t.Fatalf("no step runs %s:\n%s", word, manifest.ReadText(dir, manifest.ReportFile))
	return "", 0
}

func TestWrongCode(t *testing.T) {
	tester := testers.Frozen(t)
	c := testers.Parse(t, droppedStore)
	c.Build = kernel.Build{Options: "-cl-mad-enable -DUNUSED=1", SIMD: 16}
	f := identify(t, tester, c)
	f.Origin = &finding.Origin{Seed: 7, Features: "none,struct", Rewrites: []string{"flatten", "split-loads"}}
	p := publish(t, tester, f)
	dir := f.Dir(p.Out)

	t.Run("report", func(t *testing.T) {
		must.Contain(t, manifest.ReadText(dir, manifest.ReportFile), "# Wrong code in TypesLegalizationPass", "| `out[0].0` | `i32` | `0x00000000` |",
			"not run on a GPU. IGC's own dumps bear it out.", "it prints nothing and exits 0", "Confirm the bug on Intel's build",
			f.Environment.Device.IGC.LibraryHash, "- `flatten`: ", "gh issue create --repo intel/intel-graphics-compiler ")
		if m := manifest.Load(p.Out, f); m == nil || len(m.Missing) > 0 || len(m.Trials) == 0 || m.Trials[0].Device != "emu:tgllp" {
			t.Errorf("the manifest is %+v", m)
		}
		must.Contain(t, manifest.ReadText(dir, manifest.ReportFile), "There is no `repro.cl`: in OpenCL C the kernel does not fail.", "With flatten off the outcome is `mismatch`")
		must.Contain(t, manifest.ReadText(dir, manifest.PassTestFile), " -types-legalization-pass ", "NOT RUN", "; CHECK-COUNT-2: ")
	})
	t.Run("commands", func(t *testing.T) { testCommands(t, dir) })
	t.Run("host", func(t *testing.T) { testHost(t, dir) })
	t.Run("replaced", func(t *testing.T) { testReplaced(t, p.Out, f) })
	t.Run("failing parts", func(t *testing.T) { testFailingParts(t, p, f) })
}

func TestDumpsAreOfTheFailingBuild(t *testing.T) {
	tester := testers.Frozen(t)
	c := testers.Parse(t, droppedStore)
	c.Build.FP64Emulation = true
	f := identify(t, tester, c)
	archive := must.Get(zip.OpenReader(filepath.Join(f.Dir(publish(t, tester, f).Out), manifest.DumpsFile)))(t)
	defer archive.Close()
	options := must.Get(fs.Glob(archive, "*internal_options.txt"))(t)
	if len(options) == 0 {
		t.Fatal("the dumps do not give the options")
	}
	must.Contain(t, string(must.Get(fs.ReadFile(archive, options[0]))(t)), "-cl-fp64-gen-emu")
}

func testCommands(t *testing.T, dir string) {
	t.Setenv("PATH", filepath.Dir(tooltest.Igcfuzz(t))+":"+os.Getenv("PATH"))
	module := manifest.ReadText(dir, "repro.spv")
	must.Do(t, os.Remove(filepath.Join(dir, "repro.spv")))
	for _, s := range []struct {
		word, output string
		status       int
	}{
		{"llvm-spirv", "", 0}, {"spirv-val", "", 0}, {"ocloc", "Build succeeded", 0}, {"./host", "PASS", 0},
		{"igcfuzz check", "fixed-by-flatten", 1}, {"igcfuzz gen", "define spir_kernel", 0},
	} {
		if output, status := step(t, dir, s.word); status != s.status || !strings.Contains(output, s.output) {
			t.Errorf("%s: exit status %d, want %d and %q:\n%s", s.word, status, s.status, s.output, output)
		}
	}
	if manifest.ReadText(dir, "repro.spv") != module {
		t.Error("the report's command makes other SPIR-V than the bundle holds")
	}
	archive, err := zip.OpenReader(filepath.Join(dir, manifest.DumpsFile))
	must.Do(t, err)
	defer archive.Close()
	i := slices.IndexFunc(archive.File, func(file *zip.File) bool { return strings.HasSuffix(file.Name, "_optimized.ll") })
	if i < 0 || manifest.ReadText(filepath.Join(dir, "dumps"), archive.File[i].Name) == "" {
		t.Error("the report's command and the archive have no optimized dump in common")
	}
}

func testHost(t *testing.T, dir string) {
	storeless := regexp.MustCompile(`(?m)^ *OpStore .*\n`).ReplaceAllString(manifest.ReadText(dir, "repro.spvasm"), "")
	module, err := tooltest.Tool(t, "spirv-as").Filter(t.Context(), []byte(storeless), "--target-env", "spv1.0", "-o", "-", "-")
	must.Do(t, err)
	must.Do(t, os.WriteFile(filepath.Join(dir, "storeless.spv"), module, 0o644))
	if output, status := sh(t, dir, "cc -std=c99 -pedantic -Wall -Wextra -Werror host.c -o host -lOpenCL; ./host flattened.spv"); status != 0 {
		t.Errorf("exit status %d:\n%s", status, output)
	}
	if output, status := sh(t, dir, "./host storeless.spv"); status != 1 || !strings.Contains(output, "never written") {
		t.Errorf("without the store: exit status %d:\n%s", status, output)
	}
}

func testReplaced(t *testing.T, out string, old *finding.Finding) {
	f := *old
	f.Case = testers.Parse(t, strings.ReplaceAll(droppedStore, "i32", "i64"))
	must.Do(t, f.Save(out))
	must.Do(t, Refresh(out, []*finding.Finding{&f}))
	if manifest.Load(out, &f) != nil || manifest.ReadText(f.Dir(out), "repro.spv") != "" {
		t.Error("the old reproducer's files are still there")
	}
	must.Contain(t, manifest.ReadText(f.Dir(out), manifest.ReportFile), "Do not file this yet: its directory is unfinished", "{ i64, { i64 } }")

	var log strings.Builder
	complete := func(f finding.Finding) {
		must.Do(t, Complete(t.Context(), out, []*finding.Finding{&f}, Consent{}, func(format string, args ...any) { fmt.Fprintf(&log, format, args...) }))
	}
	withCommand, withOtherIGC := f, f
	withCommand.Environment.Pass = "cat"
	withOtherIGC.Environment.Device.IGC = &runner.Compiler{Toolchain: "./igc", Version: "9.9", LibraryHash: "00"}
	complete(withCommand)
	complete(withOtherIGC)
	must.Contain(t, log.String(), "run only if you give it: --pass cat", "IGC 9.9 (toolchain ./igc) is not installed")
	if manifest.ReadText(f.Dir(out), manifest.File) != "" {
		t.Error("a bundle was made with other tools than the finding's")
	}
	complete(f)
	if manifest.Load(out, &f) == nil {
		t.Errorf("the bundle is still unfinished: %s", &log)
	}
	must.Contain(t, manifest.ReadText(f.Dir(out), "repro.spvasm"), "OpTypeInt 64")
}

type brokenDumps struct {
	runner.Device
	err error
}

func (d brokenDumps) Dump(context.Context, runner.Program, string, bool) error { return d.err }

func testFailingParts(t *testing.T, p *Publisher, f *finding.Finding) {
	must.Do(t, f.Save(p.Out))
	working := p.Tester
	p.Tester = working.WithDevice(brokenDumps{working.Device, errors.New("no dumps today")})
	must.Do(t, p.Publish(t.Context(), f))
	must.Contain(t, manifest.ReadText(f.Dir(p.Out), manifest.ReportFile), "Could not be made: shader dumps: no dumps today", "./host repro.spv")
	if manifest.ReadText(f.Dir(p.Out), manifest.DumpsFile) != "" {
		t.Error("the old dumps are still there")
	}
	p.Tester = working.WithDevice(brokenDumps{working.Device, fmt.Errorf("writing: %w", syscall.ENOSPC)})
	if err := p.Publish(t.Context(), f); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("on a full disk: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := p.Publish(ctx, f); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestRecordedResultStandsOnlyForDebiansBuild(t *testing.T) {
	tester := testers.Frozen(t)
	f := identify(t, tester, testers.Parse(t, droppedStore))
	rival := testers.Open(t, difftest.Options{Device: "emu:tgllp"}).Environment(t.Context())
	other := rival.Setup()
	f.Observations = append(f.Observations, finding.Observation{Setup: other, Off: finding.Timeout, On: finding.OK})
	trials := slices.DeleteFunc(describe.Trials(f, manifest.Load(publish(t, tester, f).Out, f)), func(trial manifest.Trial) bool {
		return !strings.Contains(trial.Compiler, other.IGC)
	})
	if len(trials) != 1 || trials[0].Outcome != finding.Timeout {
		t.Errorf("got %+v, want only what is on record", trials)
	}
	patched := *rival.Device.IGC
	patched.Toolchain, rival.Device.IGC = "my-fix", &patched
	if onRecord(f, rival) {
		t.Error("a user's build of the same version would not be tried")
	}
}

func TestCompilerCrash(t *testing.T) {
	tester := testers.Frozen(t)
	f := identify(t, tester, testers.Case(t, "select_nested_insert_v14"))
	p := publish(t, tester, f)
	dir := f.Dir(p.Out)
	if m := manifest.Load(p.Out, f); !m.Has(manifest.DumpsFile) || !m.Has(manifest.BuildTestFile) || m.Has(manifest.PassTestFile) {
		t.Errorf("the manifest is %+v", m)
	}
	must.Contain(t, manifest.ReadText(dir, manifest.ReportFile), "Seen with ocloc alone", "it is the step that fails")
	if output, status := step(t, dir, "ocloc"); status == 0 || status == 127 {
		t.Errorf("the report's command does not crash: exit status %d:\n%s", status, output)
	}
	_, err := tooltest.Tool(t, "spirv-as").Filter(t.Context(), []byte(manifest.ReadText(dir, manifest.BuildTestFile)), "-o", "-", "-")
	must.Do(t, err)
}

func TestTranslatorCrash(t *testing.T) {
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: "bookworm", TranslatorCommand: "kill -SEGV $$"})
	f := identify(t, tester, testers.Parse(t, droppedStore))
	p := publish(t, tester, f)
	m, report := manifest.Load(p.Out, f), manifest.ReadText(f.Dir(p.Out), manifest.ReportFile)
	if m.Has(manifest.HostFile) || m.Has(manifest.DumpsFile) || m.Has("repro.spv") || len(m.Missing) > 0 || strings.Contains(report, "gh issue") {
		t.Errorf("the manifest is %+v, and the report:\n%s", m, report)
	}
	must.Contain(t, report, "There is no tracker to name", "Seen in translation", "| `ok` (valid SPIR-V, not run) |")
}

func TestWhereAndWhetherToFile(t *testing.T) {
	igc := &runner.Compiler{Version: "2.1", Packager: "Intel"}
	emulator, gpu, cpu := runner.Info{Emulated: true, Target: "bmg", IGC: igc}, runner.Info{IntelGPU: true, Name: "Arc", Spec: "opencl", IGC: igc}, runner.Info{Name: "CPU"}
	for _, test := range []struct {
		device                  runner.Info
		component               finding.Component
		confirmed               bool
		tracker, hold, standing string
	}{
		{gpu, finding.IGC, true, "intel/intel-graphics-compiler", "", "Seen on a GPU: Arc, through its OpenCL driver. IGC's own dumps bear it out."},
		{gpu, finding.IGC, false, "intel/intel-graphics-compiler", "Do not file this yet: the fault could be the driver's", "do not bear it out"},
		{emulator, finding.IGC, false, "intel/intel-graphics-compiler", "Do not file this yet: the fault could be the emulator's", "not run on a GPU"},
		{cpu, finding.IGC, false, "", "Do not file this with IGC", "not an Intel GPU"},
		{cpu, finding.Translator, true, "KhronosGroup/SPIRV-LLVM-Translator", "", "translator's own output"},
		{emulator, finding.LLVM, true, "llvm/llvm-project", "", "translator's own output"},
	} {
		f := &finding.Finding{
			Result: finding.Result{Off: finding.Side{Outcome: finding.Mismatch, Built: true}}, Component: test.component,
			Blame: finding.Blame{Confirmed: test.confirmed}, Environment: finding.Environment{Device: test.device, Translator: "khronos"},
		}
		hold := describe.WhyNotToFile(f, &manifest.Manifest{})
		if describe.Tracker(f) != test.tracker || (hold == "") != (test.hold == "") || describe.Caution(f) != "" {
			t.Errorf("%+v: tracker %q, hold %q, caution %q", test, describe.Tracker(f), hold, describe.Caution(f))
		}
		must.Contain(t, hold, test.hold)
		must.Contain(t, describe.WhereSeen(f), test.standing)
	}
}
