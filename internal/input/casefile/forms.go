package casefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

// A FrontEnd says how OpenCL C becomes SPIR-V.
type FrontEnd struct {
	Toolchain string   // whose front end; if it has none, the default toolchain's
	Target    string   // the GPU whose extensions the source may use; "" is the newest that has them all
	Options   string   // build options, which can change the language and the code
	Defines   []string // NAME or NAME=VALUE
	Includes  []string // directories
}

var (
	spirvAssembly = regexp.MustCompile(`(?m)^\s*OpCapability\s`)
	openCLKernel  = regexp.MustCompile(`(?m)^[^;]*\b(__)?kernel\s+(__attribute__\s*\(\(.*\)\)\s*)?void\b`)
	llvmFunction  = regexp.MustCompile(`(?m)^\s*(define|declare)\s.*@`)
)

// toSPIRV returns the SPIR-V that a file is or stands for, or nil if it is to be read as LLVM IR.
func (f *File) toSPIRV(ctx context.Context, data []byte, front FrontEnd) ([]byte, error) {
	extension := filepath.Ext(f.Path)
	switch {
	case spirv.IsSPIRV(data):
		return data, nil
	case spirv.IsBitcode(data) || llvmFunction.Match(data):
		return nil, nil
	case extension == ".spvasm" || spirvAssembly.Match(data):
		return spirv.AssembleText(ctx, data)
	case extension == ".cl" || openCLKernel.Match(data):
		f.fromSource = true
		return front.compile(ctx, f.Path, data)
	}
	for _, form := range foreignForms {
		if slices.Contains(form.extensions, extension) || form.magic != "" && bytes.HasPrefix(data, []byte(form.magic)) {
			return nil, fmt.Errorf("it is %s, which igcfuzz cannot read: %s", form.name, form.advice)
		}
	}
	return nil, nil
}

const dumpAdvice = "run the program with IGC_ShaderDumpEnable=1 IGC_DumpToCustomDir=DIR, and give a .spv file from DIR"

var foreignForms = []struct {
	name, magic string
	extensions  []string
	advice      string
}{
	{"an ELF file, such as a GPU binary or a program", "\x7fELF", nil, "give the SPIR-V that it was built from; to get that, " + dumpAdvice},
	{"a zip archive", "PK\x03\x04", nil, "unpack it, and give a .spv, .ll or .cl file from it"},
	{"a gzip file", "\x1f\x8b", nil, "unpack it first"},
	{"a Zstandard file", "\x28\xb5\x2f\xfd", nil, "unpack it first"},
	{"an archive of GPU binaries or objects", "!<arch>\n", nil, "give the SPIR-V that they were built from"},
	{"Julia source", "", []string{".jl"}, "write the kernel's IR with @device_code dir=DIR, and give the .ll or .spv file"},
	{"C++, SYCL or CUDA source", "", []string{".cpp", ".cc", ".cxx", ".hpp", ".cu", ".hip"}, dumpAdvice},
	{"PTX", "", []string{".ptx"}, "give the SPIR-V or the LLVM IR for a spir64 target"},
	{"IGC's vISA or assembly", "", []string{".visaasm", ".asm", ".isa"}, "give the .spv file from the same dump directory"},
}

func (f FrontEnd) compile(ctx context.Context, path string, source []byte) ([]byte, error) {
	includes := f.Includes
	if path != Stdio {
		includes = append([]string{filepath.Dir(path)}, includes...)
	}
	compiler, err := toolchain.OpenIGCForXe(ctx, f.Toolchain)
	if err != nil && f.Toolchain == toolchain.System { // a driver needs no ocloc
		compiler, err = toolchain.OpenIGC(ctx, toolchain.Default)
	}
	if err != nil {
		return nil, errors.Join(errors.New("OpenCL C needs a toolchain's front end"), err)
	}
	defer compiler.Close()
	return compiler.CompileSource(ctx, displayName(path), source, f.Target, f.Options, f.Defines, includes)
}
