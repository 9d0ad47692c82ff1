package runner_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/builtins"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/runner"
)

func runSuite(t *testing.T, device runner.Device, suite builtins.Suite) {
	t.Helper()
	program := runner.Program{SPIRV: suite.SPIRV(t), Options: suite.Options, FP64Emulation: suite.Double && !device.Info().Capabilities.Double}
	if device.Info().IGC == nil {
		program.Options = "-cl-std=CL3.0" // or the CPU runtime lacks atomics on generic pointers
	}
	results, err := device.Run(t.Context(), program, suite.Launches())
	if err != nil {
		t.Fatal(err)
	}
	for i, k := range suite.Kernels {
		if r := results[i]; r.Failure != nil || r.GuardWrites != nil {
			err = errors.Join(r.Failure)
		} else {
			err = k.Check(builtins.Output{Buffers: r.Buffers, Printed: r.Printed, SubGroupSize: r.SubGroupSize})
		}
		if err != nil {
			t.Errorf("%s: %v", k.Launch.Kernel, err)
		}
	}
}

// quickSuites gives each target a part of the suites, and each kind of message and of register every kind of suite.
var quickSuites = map[string]string{
	"bmg": "math-float|atomic-int|group-int|launch", "lnl": "group-half", "ptl": "atomic-float", "pvc": "atomic-double|rounded",
	"dg2": "group-char|launch", "mtl": "atomic-ulong", "tgllp": "math-half|atomic-long|atomic-half|group-int|launch",
}

func TestEmulatedBuiltins(t *testing.T) {
	forEachEmulator(t, true, func(t *testing.T, e *emulatorUnderTest) {
		old := e.IGC.Toolchain == "bookworm"
		for _, suite := range builtins.Suites() {
			quick := slices.Contains(strings.Split(quickSuites[e.Target], "|"), suite.Name) && (!old || suite.Name == "launch")
			// IGC 1.0 needs minutes to emulate every function of doubles.
			if slow := old && suite.Name == "math-double" && !e.Capabilities.Double; quick || *everyTarget && !slow {
				t.Run(suite.Name, func(t *testing.T) { runSuite(t, e.Device, suite) })
			}
		}
	})
}

func runSuites(t *testing.T, options runner.Options, names ...string) {
	t.Helper()
	device, err := runner.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	for _, suite := range builtins.Suites() {
		if slices.Contains(names, suite.Name) {
			runSuite(t, device, suite)
		}
	}
}

func TestDriversEmulateDoublesAndTakeEveryLaunch(t *testing.T) {
	for _, options := range []runner.Options{{Device: "emu:dg2", Driver: "opencl"}, {Device: "emu:tgllp", Driver: "level-zero"}} {
		t.Run(options.Driver, func(t *testing.T) { runSuites(t, options, "launch", "double") })
	}
}

// A runtime that really runs the kernels shows that the suites' results are right, and that its text is captured.
func TestBuiltinsOnIntelsCPURuntime(t *testing.T) {
	tooltest.UseOpenCL(t, "intel")
	runSuites(t, runner.Options{Device: "opencl:intel"}, "launch", "double", "atomic-uint", "group-ulong")
}
