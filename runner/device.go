// Package runner runs SPIR-V kernels on a device: a real OpenCL or Level Zero driver, or real IGC whose
// machine code executes in a functional emulator.
//
// # Drivers
//
// The driver is loaded only in worker processes, with its program cache off and inherited IGC_* variables removed. A
// worker keeps fatal signals from IGC, whose handler hides them and can deadlock. Events have these outcomes:
//
//   - The process dies while building, and again in a new process: compiler-crash
//   - The build fails with a message, or IGC calls exit: compiler-error
//   - The process dies while a kernel runs, or the kernel ends in an error: device-fault
//   - The context is lost within 2 s, unless the kernel driver is i915. xe gives one status to a page fault and to a
//     hang, and waits 5 s for the latter: device-fault
//   - A build passes its time limit, a kernel takes 20 s, or the context is lost otherwise: timeout
//   - The device lacks the SPIR-V version, half, double, generic pointers or the SIMD width; the group, local memory or
//     arguments are too large; the driver refuses the options or the launch: unsupported
//   - A byte changes within 256 bytes of a buffer: mismatch
//
// Intel's drivers advertise older SPIR-V than they build, so a device takes what its IGC reads (1.4, or 1.6 from IGC 2)
// if a trial module of that version builds. OpenCL buffers are cl_mem objects. If a by-value argument holds a pointer,
// they are USM device memory with indirect access, or else SVM. Level Zero always uses device memory.
//
// With no GPU, a driver runs in its AUB mode, written to the null device. Drivers before 2023 want IGC's patch-token
// format, which the emulator does not read, so they are asked for a zebin.
package runner

import (
	"context"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/device"
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Device builds and runs kernels. Its methods may be called from many goroutines.
type Device interface {
	Info() Info

	// Run builds the program once and runs each launch on fresh buffers, returning one result
	// per launch. When the build fails the error is a *Failure. Any other error, a cancelled
	// context included, says nothing about the program.
	Run(ctx context.Context, program Program, launches []kernel.Launch) ([]Result, error)

	// Dump builds the program with IGC's shader dumps written to dir, after every pass if
	// everyPass is set. Errors are as for Run; a failed build leaves the dumps made so far.
	Dump(ctx context.Context, program Program, dir string, everyPass bool) error

	Close() error
}

// A Program is a SPIR-V module and how to build it.
type Program struct {
	SPIRV   []byte
	Options string // OpenCL build options, such as -cl-opt-disable
	SIMD    int    // a forced SIMD width; 0 lets the compiler choose

	// FP64Emulation has IGC compute doubles in software on a GPU that lacks them. Elsewhere it changes nothing.
	FP64Emulation bool

	// BuildTimeout limits the build, not counting time spent waiting for a core; 0 means a minute.
	BuildTimeout time.Duration

	// Fresh asks for a compiler process that has built nothing else, where the device has the choice.
	Fresh bool

	// MaxSteps, if above 0, lowers the emulator's limit on the instructions of one launch.
	MaxSteps int

	// Divisible says that the caller will build the kernels apart if this build fails. The device
	// may then spare itself the work of finding out just how it failed.
	Divisible bool

	// Trace, if set, collects the coverage of the build. Its map comes from OpenCoverage.
	Trace *coverage.Trace
}

// A Result is what one launch left behind.
type Result struct {
	Buffers      [][]byte // the final bytes of each of the launch's buffers
	GuardWrites  []GuardWrite
	Printed      string   // what printf wrote
	SubGroupSize int      // the compiled kernel's largest; 0 if the device does not tell
	Failure      *Failure // if set, the launch did not finish and only SubGroupSize may be known
}

// A GuardWrite is a changed byte just outside a buffer.
type GuardWrite struct {
	Buffer int
	Offset int // from the buffer's start: negative, or at least its length
	Got    byte
}

// FailureKind says how a build or a launch failed.
type FailureKind string

// The kinds of failure. Each is spelled like the outcome it leads to.
const (
	CompilerCrash FailureKind = "compiler-crash"
	CompilerError FailureKind = "compiler-error"
	Timeout       FailureKind = "timeout"
	DeviceFault   FailureKind = "device-fault"
	Unsupported   FailureKind = "unsupported" // the device lacks it, or the emulator does not model it
)

// A Failure is a build or a launch that gave no output.
type Failure struct {
	Kind    FailureKind
	Signal  string // such as SIGSEGV, where a signal ended the compiler or the driver
	Message string
}

func (f *Failure) Error() string { return string(f.Kind) + ": " + f.Message }

type (
	// Info describes a device and the compiler behind it.
	Info = device.Info
	// A Compiler identifies one build of IGC.
	Compiler = device.Compiler
	// Capabilities lists what differs between devices in the kernels they can run.
	Capabilities = device.Capabilities
)
