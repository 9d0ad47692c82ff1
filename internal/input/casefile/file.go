// Package casefile reads the files that users give as cases, in any of their forms, and writes cases.
package casefile

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Stdio is the path that stands for standard input or output.
const Stdio = "-"

// maxFileSize is the IR parser's own limit. It is applied here too, so that an endless input is cut short.
const maxFileSize = 64 << 20

// A File is a case as a user gave it.
type File struct {
	Case  *kernel.Case
	SPIRV []byte // the file's own bytes, if it is SPIR-V
}

// Read reads LLVM text, bitcode or SPIR-V, telling which from the content. The case may lack a launch.
func Read(ctx context.Context, path string, stdin io.Reader) (*File, error) {
	data, err := readLimited(path, stdin, maxFileSize)
	if err != nil {
		return nil, err
	}
	name, file := displayName(path), new(File)
	switch {
	case spirv.IsSPIRV(data):
		file.SPIRV = data
		if err = spirv.Validate(ctx, data); err == nil {
			data, err = spirv.ToLLVM(ctx, data)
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
	return file, err
}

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
