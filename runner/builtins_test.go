package runner_test

import (
	"errors"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/builtins"
	"github.com/igcfuzz/igcfuzz/runner"
)

func runSuite(t *testing.T, device runner.Device, suite builtins.Suite, module []byte) {
	t.Helper()
	program := runner.Program{SPIRV: module, FP64Emulation: suite.Double && !device.Info().Capabilities.Double}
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

func TestEmulatedBuiltins(t *testing.T) {
	modules := map[string][]byte{}
	forEachEmulator(t, *everyTarget, func(t *testing.T, e *emulatorUnderTest) {
		for _, suite := range builtins.Suites() {
			t.Run(suite.Name, func(t *testing.T) {
				if modules[suite.Name] == nil {
					modules[suite.Name] = suite.SPIRV(t)
				}
				runSuite(t, e.Device, suite, modules[suite.Name])
			})
		}
	})
}
