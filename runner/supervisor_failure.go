package runner

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// driverError adds context to an error that no program is to blame for. It keeps only the text of
// a worker's death, which callers would otherwise take for a finding.
func driverError(doing string, err error) error {
	if death, ok := errors.AsType[*process.Failure](err); ok {
		return fmt.Errorf("%s: %s", doing, death.Error())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}

// buildFailure returns a *Failure if the program caused a build's error, and else a plain error.
func buildFailure(err error) error {
	if call, ok := errors.AsType[*driver.CallError](err); ok {
		switch call.Cause {
		case driver.HostTrouble:
			return driverError("the driver's compiler does not run", err)
		case driver.BadOptions:
			return &Failure{Kind: Unsupported, Message: "the driver does not take these build options"}
		}
		// IGC logs through the driver what it logs through ocloc.
		err = igc.BuildLogError(cmp.Or(call.Log, call.Error()), 1)
	} else if death, ok := errors.AsType[*process.Failure](err); ok && death.Status != 0 {
		err = igc.BuildLogError(death.Output, death.Status) // IGC gave up and ended the process, as it does ocloc's
	}
	death, ok := errors.AsType[*process.Failure](err)
	if !ok {
		return driverError("building a program", err)
	}
	kind := buildFailures[death.Kind]
	if kind == Timeout {
		return &Failure{Kind: Timeout, Message: "the build did not finish"}
	}
	return &Failure{Kind: kind, Signal: death.Signal, Message: death.Message}
}

// launchFailure returns the outcome that a launch's error stands for, or nil if the error says
// nothing about the kernel.
func (d *supervisor) launchFailure(err error, elapsed time.Duration) *Failure {
	if death, ok := errors.AsType[*process.Failure](err); ok {
		if death.Kind == process.TimedOut {
			return &Failure{Kind: Timeout, Message: "the kernel did not finish"}
		}
		// With the out-of-tree i915, Intel's driver aborts on a page fault; on a CPU the kernel's own fault ends the process.
		return &Failure{Kind: DeviceFault, Signal: death.Signal, Message: faultMessage(death)}
	}
	if limit, ok := errors.AsType[*driver.LimitError](err); ok {
		return &Failure{Kind: Unsupported, Message: limit.Message}
	}
	call, ok := errors.AsType[*driver.CallError](err)
	switch {
	case !ok || call.Cause == driver.HostTrouble:
		return nil
	case !call.Ran:
		return &Failure{Kind: Unsupported, Message: "the driver refuses the launch: " + call.Error()}
	case d.device.UsesIGC() && call.Cause == driver.DeviceLost:
		// One status stands for both. i915 ends a context for a hang alone, and xe for a page fault too.
		if d.gpu.KernelDriver != "i915" && elapsed < d.watchdogTime {
			return &Failure{Kind: DeviceFault, Message: "the GPU ended the kernel too soon for a hang: " + call.Error()}
		}
		return &Failure{Kind: Timeout, Message: "the GPU hung: " + call.Error()}
	}
	return &Failure{Kind: DeviceFault, Message: call.Error()}
}

// faultMessage leaves out the address and the context's number, which differ from run to run.
func faultMessage(death *process.Failure) string {
	if strings.Contains(death.Output, "fault from GPU") {
		return "page fault on the GPU"
	}
	return cmp.Or(death.Message, death.Signal)
}
