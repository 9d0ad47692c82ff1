// Package casefile reads the files that users give as cases, in any of their forms, and writes cases.
package casefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Stdio is the path that stands for standard input or output.
const Stdio = "-"

// maxFileSize is the IR parser's own limit. It is applied here too, so that an endless input is cut short.
const maxFileSize = 64 << 20

// A File is a module as a user gave it.
type File struct {
	Path   string
	Case   *kernel.Case     // it may lack a launch; nil if Opaque is set
	SPIRV  []byte           // what the side with flatten off builds, if that is not Case's translation
	Opaque *difftest.Opaque // set if package ir cannot hold the module

	fromSource bool // it is OpenCL C
}

// Read reads LLVM text or bitcode, SPIR-V or its assembly, OpenCL C, or a finding's directory.
func Read(ctx context.Context, path string, stdin io.Reader, front FrontEnd) (*File, error) {
	if info, err := os.Stat(path); path != Stdio && err == nil && info.IsDir() {
		repro := filepath.Join(path, finding.ReproFile)
		if _, err := os.Stat(repro); err != nil {
			return nil, fmt.Errorf("%s is a directory with no %s, so it is no finding's; `igcfuzz replay` takes a directory of cases", path, finding.ReproFile)
		}
		path = repro
	}
	data, err := readLimited(path, stdin, maxFileSize)
	if err != nil {
		return nil, err
	}
	name, file := displayName(path), &File{Path: path}
	switch file.SPIRV, err = file.toSPIRV(ctx, data, front); {
	case err != nil:
	case file.SPIRV != nil:
		if err = spirv.Validate(ctx, file.SPIRV); err != nil {
			break
		}
		// In OpenCL 1's terms, a sub-group's barrier would come back as a work-group's, and an atomic load as an addition.
		if data, err = spirv.ToLLVM(ctx, file.SPIRV, "--spirv-target-env=CL2.0"); err != nil && ctx.Err() == nil && !errors.As(err, new(*toolchain.MissingToolError)) {
			file.Opaque = &difftest.Opaque{SPIRV: file.SPIRV, Why: fmt.Errorf("it cannot be read back as LLVM IR: %w", err)}
			return file, nil
		}
		name += " (as LLVM IR)"
	case spirv.IsBitcode(data):
		data, err = spirv.BitcodeToText(ctx, data)
		name += " (as text)"
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(path), err)
	}
	file.Case, err = kernel.Parse(name, data)
	if errors.As(err, new(*ir.UnsupportedError)) {
		if !ourTriple.Match(data) && anyTriple.Match(data) || caseHeader.Match(data) { // a failed build would be no bug
			return nil, &UnjudgeableError{path, err}
		}
		file.Opaque, err = &difftest.Opaque{Text: data, SPIRV: file.SPIRV, Why: err}, nil
	} else if err == nil && file.SPIRV != nil {
		dropRestatedQualifiers(file.Case.Module)
	}
	return file, err
}

// dropRestatedQualifiers removes the type qualifiers that llvm-spirv derives from a parameter's decorations. It keeps
// the decorations too, and would translate the module back with each one twice, which is invalid.
func dropRestatedQualifiers(m *ir.Module) {
	for _, f := range m.Kernels() {
		f.Metadata = slices.DeleteFunc(f.Metadata, func(a ir.Attachment) bool { return a.Name == "kernel_arg_type_qual" })
	}
}

var (
	anyTriple  = regexp.MustCompile(`(?m)^\s*target triple`)
	ourTriple  = regexp.MustCompile(`(?m)^\s*target triple = "spirv?64`)
	caseHeader = regexp.MustCompile(`(?m)^.{0,3}; igcfuzz case`)
)

func displayName(path string) string {
	if path == Stdio {
		return "standard input"
	}
	return path
}

func readLimited(path string, stdin io.Reader, limit int) ([]byte, error) {
	source := stdin
	if path != Stdio {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", displayName(path), limit>>20)
	}
	return data, err
}

// Write writes a case to standard output, or replaces a file atomically.
func Write(path string, stdout io.Writer, c *kernel.Case) error {
	if path == Stdio {
		_, err := stdout.Write(c.Marshal())
		return err
	}
	// Renaming over a link, a pipe or /dev/stdout would replace the thing itself.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, c.Marshal(), 0o666)
	}
	if err := renameio.WriteFile(path, c.Marshal(), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
