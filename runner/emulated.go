package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/zebin"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
	"github.com/igcfuzz/igcfuzz/runner/internal/emu"
)

// Targets returns the GPUs that the emulator models, as they are named after "emu:".
func Targets() []string {
	var names []string
	for _, target := range emu.Targets() {
		names = append(names, target.Name)
	}
	return names
}

// A builder turns SPIR-V into machine code with the real IGC.
type builder interface {
	// build returns a zebin and a result for each launch, which is empty unless the launch is refused.
	build(ctx context.Context, program Program, launches []kernel.Launch) ([]byte, []Result, error)
	// describe fills in the compiler, the driver and the capabilities.
	describe(*Info)
	tracer

	Dump(ctx context.Context, program Program, dir string, everyPass bool) error
	Close() error
}

// An emulator executes the machine code that its builder gives it.
type emulator struct {
	builder
	target       *emu.Target
	disassembler *toolchain.Tool
	note         string
}

// openEmulator builds with ocloc if api is nil, and else with that driver.
func openEmulator(ctx context.Context, name string, api *driver.API, toolchainSpec string) (Device, error) {
	target, ok := emu.FindTarget(name)
	if !ok {
		return nil, fmt.Errorf("unknown device emu:%s: the emulator's targets are %s", name, strings.Join(Targets(), ", "))
	}
	if api != nil {
		rehearsal, err := openRehearsal(ctx, api, target, toolchainSpec)
		if err != nil {
			return nil, err
		}
		return newEmulator(ctx, target, rehearsal)
	}
	igc, err := toolchain.OpenIGCForXe(ctx, toolchainSpec)
	if err != nil {
		return nil, err
	}
	return newEmulator(ctx, target, oclocBuilder{target, igc})
}

// newEmulator closes the builder if it fails.
func newEmulator(ctx context.Context, target *emu.Target, b builder) (_ Device, err error) {
	e := &emulator{builder: b, target: target}
	if e.disassembler, err = toolchain.FindTool("iga64"); err == nil {
		err = e.checkTools(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return e, nil
}

// checkTools runs an empty kernel, so that a tool which is too old for the target is one clear
// error and not a finding for every kernel.
func (e *emulator) checkTools(ctx context.Context) error {
	launch := kernel.Launch{Kernel: "k", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1}}
	results, err := e.Run(ctx, Program{SPIRV: igc.EmptyKernel(nil)}, []kernel.Launch{launch})
	var failure *Failure
	switch igc := e.Info().IGC; {
	case errors.As(err, &failure):
		return fmt.Errorf("IGC %s (toolchain %s) cannot build for %s: %s; choose another --device or --toolchain",
			igc.Version, igc.Toolchain, e.target.Name, failure.Message)
	case err == nil && results[0].Failure != nil:
		return fmt.Errorf("emu:%s cannot run what IGC %s builds, read with %s: %s",
			e.target.Name, igc.Version, e.disassembler.Path, results[0].Failure.Message)
	}
	return err
}

func (e *emulator) Info() Info {
	info := Info{Spec: "emu:" + e.target.Name, Name: "emulated " + e.target.Product, Emulated: true, Target: e.target.Name, Note: e.note}
	e.describe(&info)
	return info
}

func (e *emulator) Run(ctx context.Context, program Program, launches []kernel.Launch) ([]Result, error) {
	kernels, results, err := e.load(ctx, program, launches)
	if err != nil {
		return nil, err
	}
	for i, k := range kernels {
		if k == nil {
			continue
		}
		if results[i], err = emulate(ctx, k, &launches[i], program.MaxSteps); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// load builds a program. For each launch it returns the kernel, ready to run, or else nil and a result that says why not.
func (e *emulator) load(ctx context.Context, program Program, launches []kernel.Launch) ([]*emu.Kernel, []Result, error) {
	output, results, err := e.build(ctx, program, launches)
	if err != nil {
		return nil, nil, err
	}
	module, err := zebin.Parse(output)
	if err != nil {
		return nil, nil, &Failure{Kind: Unsupported, Message: "the emulator cannot read IGC's output: " + err.Error()}
	}
	kernels := make([]*emu.Kernel, len(launches))
	var linked []*emu.Kernel
	for i := range launches {
		if results[i].Failure != nil {
			continue
		}
		if kernels[i], err = e.target.Link(module, launches[i].Kernel); err != nil {
			results[i].Failure = &Failure{Kind: Unsupported, Message: err.Error()}
		} else {
			linked = append(linked, kernels[i])
		}
	}
	return kernels, results, e.target.Disassemble(ctx, e.disassembler, linked)
}

var launchFailures = map[emu.ErrorKind]FailureKind{emu.Unsupported: Unsupported, emu.Fault: DeviceFault, emu.Timeout: Timeout}

func emulate(ctx context.Context, k *emu.Kernel, launch *kernel.Launch, maxSteps int) (Result, error) {
	if maxSteps <= 0 || maxSteps > emu.DefaultMaxSteps {
		maxSteps = emu.DefaultMaxSteps
	}
	outcome, err := k.Run(ctx, launch, maxSteps)
	var stopped *emu.Error
	switch {
	case errors.As(err, &stopped):
		return Result{Failure: &Failure{Kind: launchFailures[stopped.Kind], Message: stopped.Error()}, SubGroupSize: k.SIMD()}, nil
	case err != nil:
		return Result{}, err
	}
	result := Result{Buffers: outcome.Buffers, Printed: outcome.Printed, SubGroupSize: k.SIMD()}
	for _, stray := range outcome.Strays {
		result.GuardWrites = append(result.GuardWrites, GuardWrite(stray))
	}
	return result, nil
}
