package spirv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

func filter(ctx context.Context, name string, input []byte, args ...string) ([]byte, error) {
	tool, err := toolchain.FindTool(name)
	if err != nil {
		return nil, err
	}
	return tool.Filter(ctx, input, args...)
}

// ErrInvalidIR means that llvm-as refuses a module, which is no fault of the translator.
var ErrInvalidIR = errors.New("llvm-as rejected its input")

// convert runs a tool that is not under test, so that its failure is a plain error.
func convert(ctx context.Context, name string, input []byte, args ...string) ([]byte, error) {
	output, err := filter(ctx, name, input, args...)
	if f, ok := errors.AsType[*process.Failure](err); ok {
		if name == "llvm-as" && f.Kind == process.Rejected {
			return nil, fmt.Errorf("%w: %s", ErrInvalidIR, f.Message)
		}
		return nil, errors.New(f.Error())
	}
	return output, err
}

// Assemble verifies LLVM IR and returns its bitcode.
func Assemble(ctx context.Context, llvmText []byte) ([]byte, error) {
	return convert(ctx, "llvm-as", llvmText, "-", "-o", "-")
}

// BitcodeToText returns the text of LLVM bitcode.
func BitcodeToText(ctx context.Context, bitcode []byte) ([]byte, error) {
	return convert(ctx, "llvm-dis", bitcode, "-", "-o", "-")
}

// ToLLVM translates a module back to the text of LLVM IR.
func ToLLVM(ctx context.Context, module []byte, flags ...string) ([]byte, error) {
	dir, err := process.TempDir("reverse")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "module.spv") // llvm-spirv -r cannot read a pipe
	if err := os.WriteFile(file, module, 0o600); err != nil {
		return nil, err
	}
	bitcode, err := convert(ctx, "llvm-spirv", nil, append([]string{"-r", file, "-o", "-"}, flags...)...)
	if err != nil {
		return nil, err
	}
	return BitcodeToText(ctx, bitcode)
}

// Since LLVM 18, InstCombine named by itself aborts unless one round settles the code. That check
// is meant for LLVM's own tests, and no real pipeline has it.
var bareInstCombine = regexp.MustCompile(`\binstcombine($|[,)])`)

// Optimize runs a pipeline such as default<O2> on LLVM IR, and returns text. The error is a
// *process.Failure if opt crashed or hung, and a plain one if the IR or the pipeline is invalid.
func Optimize(ctx context.Context, llvmText []byte, passes string) ([]byte, error) {
	if opt, err := toolchain.FindTool("opt"); err == nil && !strings.HasPrefix(opt.Version(ctx), "17.") {
		passes = bareInstCombine.ReplaceAllString(passes, "instcombine<no-verify-fixpoint>$1")
	}
	text, err := filter(ctx, "opt", llvmText, "-S", "-passes="+passes, "-", "-o", "-")
	if f, ok := errors.AsType[*process.Failure](err); ok && f.Kind == process.Rejected {
		return nil, errors.New(f.Error())
	}
	return text, err
}

var assemblyVersion = regexp.MustCompile(`(?m)^; Version: (1\.\d)\b`)

// AssembleText returns the module that SPIR-V assembly stands for. Its version is the one in the
// comment that spirv-dis writes, or else 1.0.
func AssembleText(ctx context.Context, text []byte) ([]byte, error) {
	version := "1.0"
	if match := assemblyVersion.FindSubmatch(text); match != nil {
		version = string(match[1])
	}
	return convert(ctx, "spirv-as", bytes.TrimPrefix(text, []byte("\ufeff")), "--target-env", "spv"+version, "-o", "-", "-")
}
