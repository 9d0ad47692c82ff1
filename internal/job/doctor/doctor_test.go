package doctor

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/gputest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

func newDoctor(t *testing.T, host gpu.Host, device string) *Doctor {
	return &Doctor{
		Options: difftest.Options{Device: device}, Host: host, Open: runner.Open, Progress: func(string) {},
		Cases: []corpus.Entry{{Name: "control", Case: testers.Case(t, "control_deep_first")}},
	}
}

// expect compares texts with the report, in which runs of white space count as one space.
func expect(t *testing.T, d *Doctor, status Status, texts ...string) *Report {
	t.Helper()
	report := must.Get(d.Examine(t.Context()))(t)
	var output strings.Builder
	must.Do(t, report.WriteText(&output))
	if report.Status != status {
		t.Errorf("the status is %s, want %s:\n%s", report.Status, status, &output)
	}
	must.Contain(t, strings.Join(strings.Fields(output.String()), " "), texts...)
	return report
}

func TestWithoutAGPUTheEmulatorIsHeldToTheRecord(t *testing.T) {
	d := newDoctor(t, gputest.WithoutGPU(t), "emu:bmg")
	report := expect(t, d, OK, "has no Intel GPU", "ok llvm-as", "ok fork server in use", "ok toolchain current: IGC", "control ok / ok", "no GPU was tested")

	setup := finding.Setup{IGC: report.Device.IGC.Version, Target: "bmg", Translator: "khronos"}
	d.Cases[0].Observations = finding.Observations{{Setup: setup, Off: finding.Mismatch, On: finding.OK}}
	expect(t, d, Differs, "control ok / ok mismatch / ok DIFFERS", "differ from the corpus's record")

	d.Unsteady = []string{"control"}
	t.Setenv("IGCFUZZ_FORK_SERVER", "off")
	expect(t, d, OK, "not compared: it varies", `note fork server not in use: IGCFUZZ_FORK_SERVER is "off"`)
}

func TestAnotherOpenCLDevice(t *testing.T) {
	host := gputest.WithGPU(t)
	gputest.Remove(t, host, gputest.RenderNode)
	tooltest.UseOpenCL(t, "intel")
	expect(t, newDoctor(t, host, "opencl:cpu"), OK, "note gpu", "ok device opencl:cpu", "control ok / ok")
}

func TestEverythingMissingIsNamedAtOnce(t *testing.T) {
	host := gputest.WithGPU(t)
	gputest.Remove(t, host, gputest.RenderNode)
	gputest.Remove(t, host, gputest.ICDFile)
	d := newDoctor(t, host, "auto")
	d.Open = func(context.Context, runner.Options) (runner.Device, error) { return nil, errors.New("no luck") }
	expect(t, d, Problem, "problem gpu", "--device /dev/dri", "problem driver", "apt install intel-opencl-icd",
		"problem device no luck", "not ready")
}

// A standIn is the emulator in the guise of another device, whose results change can alter.
type standIn struct {
	runner.Device
	info     runner.Info
	change   func(*runner.Result)
	emulator runner.Device
}

func (s *standIn) Emulator(context.Context) (runner.Device, error) {
	if s.info.Target == "" {
		return nil, errors.New("the emulator does not model this GPU")
	}
	return s.emulator, nil
}

func (s *standIn) Info() runner.Info { return s.info }
func (s *standIn) Close() error      { return nil }

func (s *standIn) Run(ctx context.Context, program runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	results, err := s.Device.Run(ctx, program, launches)
	for i := range results {
		s.change(&results[i])
	}
	return results, err
}

func TestGPUAgainstTheEmulator(t *testing.T) {
	device := testers.Open(t, difftest.Options{Device: "emu:bmg"}).Device
	emulator := &standIn{device, device.Info(), func(*runner.Result) {}, nil}
	gpu := new(*emulator)
	gpu.info.Spec, gpu.info.Emulated, gpu.info.IntelGPU, gpu.emulator = "opencl", false, true, emulator
	d := newDoctor(t, gputest.WithGPU(t), "auto")
	d.Open = func(context.Context, runner.Options) (runner.Device, error) { return gpu, nil }
	expect(t, d, OK, "kernel driver xe", "note driver Intel's Level Zero", "opencl emu:bmg", "agree with the emulator")

	gpu.change = func(r *runner.Result) { r.Buffers[0][0]++ }
	expect(t, d, Differs, "control mismatch / mismatch ok / ok DIFFERS", "1 of the 1 that could be compared differ")

	gpu.change = func(*runner.Result) { t.Error("a kernel that hangs or faults reached the GPU") }
	for _, kind := range []runner.FailureKind{runner.Timeout, runner.DeviceFault} {
		emulator.change = func(r *runner.Result) { *r = runner.Result{Failure: &runner.Failure{Kind: kind}} }
		expect(t, d, Problem, "it is known to hang or fault", "no case got a verdict")
	}

	gpu.info.Target = ""
	d.Cases[0].Observations = finding.Observations{{Off: finding.DeviceFault, On: finding.OK}}
	expect(t, d, Problem, "it is known to hang or fault")

	d.Cases[0].Observations, gpu.change = nil, func(*runner.Result) {}
	expect(t, d, OK, "does not model this GPU", "None could be compared")
}

func TestEitherDriverWillDoUnlessOneIsNamed(t *testing.T) {
	host := gputest.WithGPU(t)
	gputest.Remove(t, host, gputest.ICDFile)
	gputest.Write(t, host, gputest.LevelZeroLibrary, "")
	for device, want := range map[string]Status{"auto": OK, "level-zero": OK, "opencl": Problem} {
		r := new(Report)
		if newDoctor(t, host, device).checkGPUs(r); r.Status != want {
			t.Errorf("--device %s: got %+v, want %s", device, r, want)
		}
	}
}

func TestACrashAndAHungBuildDoNotDiffer(t *testing.T) {
	crash := finding.Judge(finding.Side{Outcome: finding.CompilerCrash}, finding.Side{Outcome: finding.OK})
	for _, built := range []bool{false, true} {
		hang := finding.Judge(finding.Side{Outcome: finding.Timeout, Built: built}, finding.Side{Outcome: finding.OK})
		if differ(&crash, &hang) != built {
			t.Errorf("against a timeout with Built %v: got %v", built, !built)
		}
	}
}
