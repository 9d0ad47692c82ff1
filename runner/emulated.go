package runner

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/spirv"
	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/emu"
	"github.com/igcfuzz/igcfuzz/runner/internal/zebin"
)

// Targets returns the GPUs that the emulator models, as they are named after "emu:".
func Targets() []string {
	var names []string
	for _, target := range emu.Targets() {
		names = append(names, target.Name)
	}
	return names
}

// An emulator compiles with the real IGC and executes the machine code that comes out.
type emulator struct {
	target       *emu.Target
	igc          *toolchain.IGC
	disassembler *toolchain.Tool
}

func openEmulator(ctx context.Context, name, toolchainName string) (Device, error) {
	target, ok := emu.FindTarget(name)
	if !ok {
		return nil, fmt.Errorf("unknown device emu:%s: the emulator's targets are %s", name, strings.Join(Targets(), ", "))
	}
	igc, err := toolchain.OpenIGC(ctx, toolchainName)
	if err != nil {
		return nil, err
	}
	e := &emulator{target: target, igc: igc}
	if e.disassembler, err = toolchain.FindTool("iga64"); err == nil {
		err = e.checkTools(ctx)
	}
	if err != nil {
		igc.Close()
		return nil, err
	}
	return e, nil
}

// emptyKernel is the SPIR-V of a kernel named "k" that only returns.
var emptyKernel = []uint32{
	0x07230203, 0x10000, 0, 5, 0, // version 1.0, ids below 5
	2<<16 | 17, 4, // OpCapability Addresses
	2<<16 | 17, 6, // OpCapability Kernel
	3<<16 | 14, 2, 2, // OpMemoryModel Physical64 OpenCL
	4<<16 | 15, 6, 1, 'k', // OpEntryPoint Kernel %1 "k"
	2<<16 | 19, 2, // %2 = OpTypeVoid
	3<<16 | 33, 3, 2, // %3 = OpTypeFunction %2
	5<<16 | 54, 2, 1, 0, 3, // %1 = OpFunction %2 None %3
	2<<16 | 248, 4, // %4 = OpLabel
	1<<16 | 253, // OpReturn
	1<<16 | 56,  // OpFunctionEnd
}

// checkTools runs an empty kernel, so that a tool which is too old for the target is one clear
// error and not a finding for every kernel.
func (e *emulator) checkTools(ctx context.Context) error {
	module, err := binary.Append(nil, binary.LittleEndian, emptyKernel)
	if err != nil {
		return err
	}
	launch := kernel.Launch{Kernel: "k", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1}}
	results, err := e.Run(ctx, Program{SPIRV: module}, []kernel.Launch{launch})
	var failure *Failure
	switch {
	case errors.As(err, &failure):
		return fmt.Errorf("IGC %s (toolchain %s) cannot build for %s: %s; choose another --device or --toolchain",
			e.igc.Version, e.igc.Name, e.target.Name, failure.Message)
	case err == nil && results[0].Failure != nil:
		return fmt.Errorf("emu:%s cannot run what IGC %s builds, read with %s: %s",
			e.target.Name, e.igc.Version, e.disassembler.Path, results[0].Failure.Message)
	}
	return err
}

func (e *emulator) Info() Info {
	return Info{
		Spec: "emu:" + e.target.Name, Name: "emulated " + e.target.Product, Emulated: true, Target: e.target.Name,
		IGC: &Compiler{
			Toolchain: e.igc.Name, Version: e.igc.Version, Packager: e.igc.Packager,
			LLVMVersion: e.igc.LLVMVersion, LibraryHash: e.igc.LibraryHash,
		},
		Capabilities: Capabilities{
			Half: true, Double: e.target.Double, GenericPointers: true, IndirectPointers: true,
			MaxSPIRVVersion: e.maxSPIRVVersion(), MaxGroupSize: e.target.MaxGroupSize, LocalMemory: e.target.LocalMemory,
			SIMDWidths: slices.Clone(e.target.SIMDWidths),
		},
	}
}

// maxSPIRVVersion returns the newest version that this line of IGC is known to read.
func (e *emulator) maxSPIRVVersion() string {
	if strings.HasPrefix(e.igc.Version, "1.") {
		return "1.4"
	}
	return "1.6"
}

func (e *emulator) Close() error {
	e.igc.Close()
	return nil
}

func (e *emulator) Dump(ctx context.Context, program Program, dir string, everyPass bool) error {
	_, err := e.compile(ctx, program, toolchain.Job{DumpDir: dir, DumpEveryPass: everyPass})
	return err
}

var buildFailures = map[toolchain.FailureKind]FailureKind{
	toolchain.Crashed: CompilerCrash, toolchain.Rejected: CompilerError,
	toolchain.TimedOut: Timeout, toolchain.Unsupported: Unsupported,
}

func (e *emulator) compile(ctx context.Context, program Program, job toolchain.Job) ([]byte, error) {
	if program.SIMD != 0 && !slices.Contains(e.target.SIMDWidths, program.SIMD) {
		return nil, &Failure{Kind: Unsupported, Message: fmt.Sprintf("%s has no SIMD width %d", e.target.Name, program.SIMD)}
	}
	job.SPIRV, job.Options, job.SIMD, job.Target = program.SPIRV, program.Options, program.SIMD, e.target.Name
	job.Timeout = program.BuildTimeout
	output, err := e.igc.Compile(ctx, job)
	failure, failed := errors.AsType[*toolchain.Failure](err)
	if !failed {
		return output, err
	}
	// Old IGC exits without a word on a newer module.
	if version := spirv.Version(program.SPIRV); version > e.maxSPIRVVersion() {
		return nil, &Failure{Kind: Unsupported, Message: fmt.Sprintf("IGC %s does not read SPIR-V %s", e.igc.Version, version)}
	}
	return nil, &Failure{Kind: buildFailures[failure.Kind], Signal: failure.Signal, Message: failure.Message}
}

func (e *emulator) Run(ctx context.Context, program Program, launches []kernel.Launch) ([]Result, error) {
	output, err := e.compile(ctx, program, toolchain.Job{Fresh: program.Fresh, Divisible: program.Divisible})
	if err != nil {
		return nil, err
	}
	module, err := zebin.Parse(output)
	if err != nil {
		return nil, &Failure{Kind: Unsupported, Message: "the emulator cannot read IGC's output: " + err.Error()}
	}
	results := make([]Result, len(launches))
	var kernels []*emu.Kernel
	var launched []int // each kernel's index in launches
	for i := range launches {
		if k, err := e.target.Link(module, launches[i].Kernel); err != nil {
			results[i].Failure = &Failure{Kind: Unsupported, Message: err.Error()}
		} else {
			kernels, launched = append(kernels, k), append(launched, i)
		}
	}
	if err := e.target.Disassemble(ctx, e.disassembler, kernels); err != nil {
		return nil, err
	}
	maxSteps := emu.DefaultMaxSteps
	if program.MaxSteps > 0 {
		maxSteps = min(maxSteps, program.MaxSteps)
	}
	for n, i := range launched {
		if results[i], err = emulate(ctx, kernels[n], &launches[i], maxSteps); err != nil {
			return nil, err
		}
	}
	return results, nil
}

var launchFailures = map[emu.ErrorKind]FailureKind{emu.Unsupported: Unsupported, emu.Fault: DeviceFault, emu.Timeout: Timeout}

func emulate(ctx context.Context, k *emu.Kernel, launch *kernel.Launch, maxSteps int) (Result, error) {
	outcome, err := k.Run(ctx, launch, maxSteps)
	var stopped *emu.Error
	switch {
	case errors.As(err, &stopped):
		return Result{Failure: &Failure{Kind: launchFailures[stopped.Kind], Message: stopped.Error()}}, nil
	case err != nil:
		return Result{}, err
	}
	result := Result{Buffers: outcome.Buffers}
	for _, stray := range outcome.Strays {
		result.GuardWrites = append(result.GuardWrites, GuardWrite(stray))
	}
	return result, nil
}
