package casefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// Options say how to launch and build a file. What is set overrides the file's header.
type Options struct {
	Kernel        string
	Global, Local []int
	Args          []string // NAME=VALUE or NAME=@file
	Build         kernel.Build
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

// Load reads a file and makes it ready to run.
func Load(ctx context.Context, path string, stdin io.Reader, options Options) (*File, error) {
	plan := oracle.Plan{Kernel: options.Kernel, Global: options.Global, Local: options.Local}
	var err error
	if plan.Args, err = parseArgs(options.Args); err != nil {
		return nil, err
	}
	file, err := Read(ctx, path, stdin)
	if _, unsupported := errors.AsType[*ir.UnsupportedError](err); unsupported {
		return nil, &UnjudgeableError{path, err}
	}
	if err != nil {
		return nil, err
	}
	c, build := file.Case, options.Build
	c.Build = kernel.Build{
		SPIRVVersion:    cmp.Or(build.SPIRVVersion, c.Build.SPIRVVersion),
		SPIRVExtensions: cmp.Or(build.SPIRVExtensions, c.Build.SPIRVExtensions),
		Options:         cmp.Or(build.Options, c.Build.Options),
		SIMD:            cmp.Or(build.SIMD, c.Build.SIMD),
	}
	if !c.HasLaunch() || plan.Kernel != "" || plan.Global != nil || plan.Local != nil || plan.Args != nil {
		err = oracle.Complete(c, plan)
	}
	_, undefined := errors.AsType[*oracle.UndefinedError](err)
	if _, unsupported := errors.AsType[*oracle.UnsupportedError](err); undefined || unsupported {
		return nil, &UnjudgeableError{path, err}
	}
	if err == nil {
		err = c.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(path), err)
	}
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
