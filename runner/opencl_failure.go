package runner

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

// driverError adds context to an error that no program is to blame for. It keeps only the text of
// a worker's death, which callers would otherwise take for a finding.
func driverError(doing string, err error) error {
	if death, ok := errors.AsType[*toolchain.Failure](err); ok {
		return fmt.Errorf("%s: %s", doing, death.Error())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}

// buildFailure returns a *Failure if the program caused a build's error, and else a plain error.
func buildFailure(err error) error {
	if call, ok := errors.AsType[*opencl.CallError](err); ok {
		switch call.Status {
		case opencl.CompilerNotAvailable, opencl.OutOfHostMemory:
			return driverError("the driver's compiler does not run", err)
		case opencl.InvalidBuildOptions:
			return &Failure{Kind: Unsupported, Message: "the driver does not take these build options"}
		}
		// IGC logs through the driver what it logs through ocloc, caught signals included.
		err = toolchain.BuildLogError(cmp.Or(call.Log, call.Error()))
	}
	death, ok := errors.AsType[*toolchain.Failure](err)
	if !ok {
		return driverError("building a program", err)
	}
	kind := buildFailures[death.Kind]
	if kind == Timeout {
		return &Failure{Kind: Timeout, Message: "the build did not finish"}
	}
	return &Failure{Kind: kind, Signal: death.Signal, Message: cmp.Or(death.Message, death.Signal)}
}

// launchFailure returns the outcome that a launch's error stands for, or nil if the error says
// nothing about the kernel.
func launchFailure(err error, device *opencl.Device) *Failure {
	if death, ok := errors.AsType[*toolchain.Failure](err); ok {
		if death.Kind == toolchain.TimedOut {
			return &Failure{Kind: Timeout, Message: "the kernel did not finish"}
		}
		// Intel's driver aborts on a page fault; on a CPU the kernel's own fault ends the process.
		return &Failure{Kind: DeviceFault, Signal: death.Signal, Message: faultMessage(death)}
	}
	if limit, ok := errors.AsType[*opencl.LimitError](err); ok {
		return &Failure{Kind: Unsupported, Message: limit.Message}
	}
	call, ok := errors.AsType[*opencl.CallError](err)
	switch {
	case !ok || call.Status == opencl.OutOfHostMemory:
		return nil
	case !call.Ran:
		return &Failure{Kind: Unsupported, Message: "the driver refuses the launch: " + call.Error()}
	case device.UsesIGC() && call.Status == opencl.OutOfResources:
		return &Failure{Kind: Timeout, Message: "the GPU hung: " + call.Error()}
	}
	return &Failure{Kind: DeviceFault, Message: call.Error()}
}

// faultMessage leaves out the address and the context's number, which differ from run to run.
func faultMessage(death *toolchain.Failure) string {
	if strings.Contains(death.Output, "fault from GPU") {
		return "page fault on the GPU"
	}
	return cmp.Or(death.Message, death.Signal)
}
