package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/emu"
)

// An oclocBuilder gives the emulator the binaries that Intel's offline compiler builds.
type oclocBuilder struct {
	target *emu.Target
	igc    *toolchain.IGC
}

func describeCompiler(name string, id toolchain.Identity) *Compiler {
	return &Compiler{Toolchain: name, Version: id.Version, Packager: id.Packager, LLVMVersion: id.LLVMVersion, LibraryHash: id.LibraryHash}
}

// maxSPIRVVersion returns the newest version that a line of IGC is known to read.
func maxSPIRVVersion(igc *Compiler) string {
	if strings.HasPrefix(igc.Version, "1.") {
		return "1.4"
	}
	return "1.6"
}

func (b oclocBuilder) compiler() *Compiler { return describeCompiler(b.igc.Name, b.igc.Identity) }

func (b oclocBuilder) describe(info *Info) {
	info.IGC = b.compiler()
	info.Capabilities = Capabilities{
		Half: true, Double: b.target.Double, GenericPointers: true, IndirectPointers: true,
		MaxSPIRVVersion: maxSPIRVVersion(info.IGC), MaxGroupSize: b.target.MaxGroupSize, LocalMemory: b.target.LocalMemory,
		SIMDWidths: slices.Clone(b.target.SIMDWidths),
	}
}

func (b oclocBuilder) Close() error {
	b.igc.Close()
	return nil
}

func (b oclocBuilder) Dump(ctx context.Context, program Program, dir string, everyPass bool) error {
	_, err := b.compile(ctx, program, igc.Job{DumpDir: dir, DumpEveryPass: everyPass})
	return err
}

func (b oclocBuilder) build(ctx context.Context, program Program, launches []kernel.Launch) ([]byte, []Result, error) {
	zebin, err := b.compile(ctx, program, igc.Job{Fresh: program.Fresh, Divisible: program.Divisible, Trace: program.Trace})
	return zebin, make([]Result, len(launches)), err
}

var buildFailures = map[process.FailureKind]FailureKind{
	process.Crashed: CompilerCrash, process.Rejected: CompilerError,
	process.TimedOut: Timeout, process.Unsupported: Unsupported,
}

func (b oclocBuilder) complete(job igc.Job, program Program) igc.Job {
	job.SPIRV, job.Options, job.SIMD, job.Target = program.SPIRV, program.Options, program.SIMD, b.target.Name
	job.Timeout, job.FP64Emulation = program.BuildTimeout, program.FP64Emulation
	return job
}

func (b oclocBuilder) compile(ctx context.Context, program Program, job igc.Job) ([]byte, error) {
	if program.SIMD != 0 && !slices.Contains(b.target.SIMDWidths, program.SIMD) {
		return nil, &Failure{Kind: Unsupported, Message: fmt.Sprintf("%s has no SIMD width %d", b.target.Name, program.SIMD)}
	}
	output, err := b.igc.Compile(ctx, b.complete(job, program))
	failure, failed := errors.AsType[*process.Failure](err)
	if !failed {
		return output, err
	}
	// Old IGC exits without a word on a newer module.
	if version := spirv.Version(program.SPIRV); version > maxSPIRVVersion(b.compiler()) {
		return nil, &Failure{Kind: Unsupported, Message: fmt.Sprintf("IGC %s does not read SPIR-V %s", b.igc.Version, version)}
	}
	return nil, &Failure{Kind: buildFailures[failure.Kind], Signal: failure.Signal, Message: failure.Message}
}
