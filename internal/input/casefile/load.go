package casefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/promises"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// DefaultInputs is enough for every edge value in every place, and as many mixtures again.
const DefaultInputs = 64

// Options say how to launch and build a file. What is set overrides the file's header.
type Options struct {
	Kernel        string
	Global, Local []int
	Args          []string // NAME=VALUE or NAME=@file
	Build         kernel.Build
	FrontEnd      FrontEnd
	Inputs        int // how many to draw for a kernel of a plain module; 0 means DefaultInputs
	DropPromises  bool
}

// An UnjudgeableError says that a file is well-formed, but that no verdict can be had on it.
type UnjudgeableError struct {
	Path   string
	Reason error
}

func (e *UnjudgeableError) Error() string { return displayName(e.Path) + ": " + e.Reason.Error() }

// Result returns the inconclusive verdict.
func (e *UnjudgeableError) Result() finding.Result {
	side := finding.Side{Outcome: finding.Unsupported, Message: e.Reason.Error()}
	return finding.Judge(side, side)
}

// Open reads a file and gives it the options' build settings.
func Open(ctx context.Context, path string, stdin io.Reader, options Options) (*File, error) {
	if _, err := parseArgs(options.Args); err != nil {
		return nil, err
	}
	if options.FrontEnd.Options = options.Build.Options; options.Build.SPIRVVersion != "" {
		options.FrontEnd.Toolchain = toolchain.Default // an old front end has lowered what a newer version would keep
	}
	file, err := Read(ctx, path, stdin, options.FrontEnd)
	if err != nil {
		return nil, err
	}
	build := options.Build
	if file.Opaque != nil {
		file.Opaque.Build = build
		return file, nil
	}
	c := file.Case
	c.Build = kernel.Build{
		SPIRVVersion:    cmp.Or(build.SPIRVVersion, c.Build.SPIRVVersion),
		SPIRVExtensions: cmp.Or(build.SPIRVExtensions, c.Build.SPIRVExtensions),
		Options:         cmp.Or(build.Options, c.Build.Options),
		SIMD:            cmp.Or(build.SIMD, c.Build.SIMD),
		FP64Emulation:   build.FP64Emulation || c.Build.FP64Emulation,
		LLCOptLevel:     cmp.Or(build.LLCOptLevel, c.Build.LLCOptLevel),
	}
	if file.fromSource && build.SPIRVVersion != "" && build.SPIRVVersion != spirv.Version(file.SPIRV) {
		file.SPIRV = nil // the front end writes only one version, and the translator any
	}
	if options.DropPromises && promises.Drop(c.Module) {
		file.SPIRV = nil // which still makes them
	}
	return file, nil
}

// Kernels returns the names of the kernels to test: the one that is named or launched, or else all.
// With none, it returns "", which Inputs explains.
func (f *File) Kernels(options Options) []string {
	if name := cmp.Or(options.Kernel, f.Case.Kernel); name != "" || len(f.Case.Module.Kernels()) == 0 {
		return []string{name}
	}
	var names []string
	for _, k := range f.Case.Module.Kernels() {
		names = append(names, k.Name)
	}
	return names
}

// Inputs returns the launches on which to test a kernel.
func (f *File) Inputs(name string, options Options) ([]difftest.Input, error) {
	plan := oracle.Plan{Kernel: name, Global: options.Global, Local: options.Local}
	var err error
	if plan.Args, err = parseArgs(options.Args); err != nil {
		return nil, err
	}
	cases, err := oracle.Explore(f.Case, plan, cmp.Or(options.Inputs, DefaultInputs))
	if cases == nil || err != nil && !errors.As(err, new(*oracle.UndefinedError)) && !errors.As(err, new(*oracle.UnsupportedError)) {
		return nil, fmt.Errorf("%s: %w", displayName(f.Path), err)
	}
	inputs := make([]difftest.Input, len(cases))
	for i, c := range cases {
		if invalid := c.Validate(); invalid != nil {
			return nil, fmt.Errorf("%s: %w", displayName(f.Path), invalid)
		}
		inputs[i] = difftest.Input{Case: c, Unjudgeable: err}
	}
	return inputs, nil
}

// Load reads a file as one case that is ready to run, with the first of its inputs.
func Load(ctx context.Context, path string, stdin io.Reader, options Options) (*File, error) {
	file, err := Open(ctx, path, stdin, options)
	if err != nil {
		return nil, err
	}
	if file.Opaque != nil {
		return nil, &UnjudgeableError{path, file.Opaque.Why}
	}
	options.Inputs = 1
	inputs, err := file.Inputs(options.Kernel, options)
	if err != nil {
		return nil, err
	}
	file.Case = inputs[0].Case
	return file, nil
}

func parseArgs(texts []string) (args map[string]oracle.ArgText, err error) {
	for _, text := range texts {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" || value == "" {
			return nil, fmt.Errorf("--arg %q: want NAME=VALUE or NAME=@file", text)
		}
		if _, repeated := args[name]; repeated {
			return nil, fmt.Errorf("--arg %s is given twice", name)
		}
		arg := oracle.ArgText{Text: value}
		if path, isFile := strings.CutPrefix(value, "@"); isFile {
			if arg.Bytes, err = readLimited(path, strings.NewReader(""), kernel.MaxBytes); err != nil {
				return nil, fmt.Errorf("--arg %s: %w", name, err)
			}
			if arg.Text = ""; len(arg.Bytes) == 0 {
				return nil, fmt.Errorf("--arg %s: %s is empty", name, path)
			}
		}
		if args == nil {
			args = map[string]oracle.ArgText{}
		}
		args[name] = arg
	}
	return args, nil
}
