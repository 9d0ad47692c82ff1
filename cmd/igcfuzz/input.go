package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/job/check"
)

// caseFlags say how to launch and build a file, in place of or on top of its header.
type caseFlags struct{ casefile.Options }

func (f *caseFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Kernel, "kernel", "", "the kernel to run (default: each)")
	flags.IntSliceVar(&f.Global, "global", nil, "work-items in all, as `X[,Y[,Z]]` (default: several groups, if the kernel allows)")
	flags.IntSliceVar(&f.Local, "local", nil, "work-items per group, as `X[,Y[,Z]]`")
	flags.StringArrayVar(&f.Args, "arg", nil, "an argument, by name or position: `NAME=VALUE`, NAME=V1,V2,... or NAME=@file; NAME.1.0 is a field")
	flags.StringVar(&f.Build.Options, "igc-options", "", "OpenCL build options, such as -cl-opt-disable")
	flags.IntVar(&f.Build.SIMD, "simd", 0, "force a SIMD width: 8, 16 or 32")
	flags.StringVar(&f.Build.SPIRVVersion, "spirv-version", "", "the SPIR-V version to ask the translator for, such as 1.4")
	flags.StringVar(&f.Build.SPIRVExtensions, "spirv-ext", "", "SPIR-V extensions, such as +SPV_INTEL_long_composites")
	flags.BoolVar(&f.Build.FP64Emulation, "fp64-emulation", false, "have IGC emulate double on a GPU that lacks it")
	flags.BoolVar(&f.DropPromises, "drop-promises", false, "remove attributes such as align, noundef and noalias, which a front end may get wrong")
	flags.StringArrayVarP(&f.FrontEnd.Defines, "define", "D", nil, "for OpenCL C: a macro, `NAME[=VALUE]`")
	flags.StringArrayVarP(&f.FrontEnd.Includes, "include", "I", nil, "for OpenCL C: a `directory` of headers")
	flags.IntVar(&f.Inputs, "inputs", casefile.DefaultInputs, "how many inputs to try on each kernel of a plain module")
}

// load reads a file, or standard input for "-", as a case that is ready to run.
func (f *caseFlags) load(cmd *cobra.Command, path string) (*casefile.File, error) {
	return casefile.Load(cmd.Context(), path, cmd.InOrStdin(), f.Options)
}

// maxInputs bounds --inputs, since all of a kernel's are held at once.
const maxInputs = 10_000

// A judgedFile is a file with the verdict on each of its kernels, and the tester that suits it.
type judgedFile struct {
	*casefile.File
	tester   *difftest.Tester
	verdicts []check.Verdict
}

// judge reads a file and tests it.
func (f *caseFlags) judge(ctx context.Context, cmd *cobra.Command, tester *difftest.Tester, path string) (*judgedFile, error) {
	if f.Inputs < 1 || f.Inputs > maxInputs {
		return nil, fmt.Errorf("--inputs must be from 1 to %d", maxInputs)
	}
	options := f.Options
	if igc := tester.Device.Info().IGC; igc != nil {
		options.FrontEnd.Toolchain = igc.Toolchain
	}
	if !options.Build.FP64Emulation { // else the source may use double, as it may on the default target
		options.FrontEnd.Target = tester.Device.Info().Target
	}
	file, err := casefile.Open(ctx, path, cmd.InOrStdin(), options)
	if unjudgeable, ok := errors.AsType[*casefile.UnjudgeableError](err); ok {
		return &judgedFile{File: new(casefile.File), verdicts: []check.Verdict{{Result: unjudgeable.Result()}}}, nil
	} else if err != nil {
		return nil, err
	}
	j := &judgedFile{File: file, tester: tester.WithDevice(tester.Device)}
	j.tester.Patient = file.Case == nil || !file.Case.HasLaunch()
	chosen := cmd.Flags().Changed("translator") || cmd.Flags().Changed("translator-command")
	if !chosen && j.tester.Patient && file.SPIRV == nil && file.Case != nil && strings.HasPrefix(file.Case.Module.Triple, "spirv64") {
		logf(cmd, "%s: its triple is %s, so LLVM's SPIR-V back end translates it; --translator khronos overrides that", path, file.Case.Module.Triple)
		if j.tester.Translator, err = spirv.NewTranslator(spirv.LLVM, ""); err != nil {
			return nil, err
		}
	}
	j.verdicts, err = check.File(ctx, j.tester, file, options)
	return j, err
}

// worst returns the verdict on the first kernel that fails, or else on the first kernel.
func (j *judgedFile) worst() check.Verdict {
	return j.verdicts[max(0, slices.IndexFunc(j.verdicts, func(v check.Verdict) bool { return v.Verdict.Fails() }))]
}
