package igc

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/unwind"
)

// A Job is one run of the compiler.
type Job struct {
	SPIRV   []byte
	Target  string // as ocloc's -device takes it
	Options string // OpenCL build options
	SIMD    int    // a forced width, or 0

	FP64Emulation bool // compute doubles in software if the target lacks them

	DumpDir       string // where IGC writes its IR, vISA and assembly, if not empty
	DumpEveryPass bool

	Env     []string      // further settings, such as IGC_DisableLoopUnroll=1
	Timeout time.Duration // as in a Command
	Fresh   bool          // use a process that has compiled nothing else

	Divisible bool // the module will be built in parts if it fails, so any failure will do

	// Trace, if set, gets the blocks that a worker reaches. The command runs without breakpoints.
	Trace *coverage.Trace
}

const inputFile, outputStem = "module.spv", "module"

func (j Job) args(spirvFile string) []string {
	args := []string{"compile", "-spirv_input", "-file", spirvFile, "-device", j.Target, "--format", "zebin"}
	if j.Options != "" {
		args = append(args, "-options", j.Options)
	}
	if j.FP64Emulation {
		args = append(args, "-internal_options", "-cl-fp64-gen-emu") // as the driver passes it
	}
	return append(args, "-output", outputStem, "-output_no_suffix")
}

// Environ returns the variables through which IGC learns of the job's width, dumps and settings.
func (j Job) Environ() []string {
	var env []string
	if j.SIMD != 0 {
		env = append(env, "IGC_ForceOCLSIMDWidth="+strconv.Itoa(j.SIMD))
	}
	if j.FP64Emulation {
		// The first is the driver's switch, which IGC honours on DG2 alone. The others are for Xe-LP and old releases.
		env = append(env, "NEO_FP64_EMULATION=1", "OverrideDefaultFP64Settings=1", "IGC_EnableDPEmulation=1")
	}
	if j.DumpDir != "" {
		env = append(env, "IGC_ShaderDumpEnable=1", "IGC_DumpToCustomDir="+j.DumpDir)
		if j.DumpEveryPass {
			env = append(env, "IGC_ShaderDumpEnableAll=1")
		}
	}
	return append(env, j.Env...)
}

// CommandLine returns the command that does the job on a host that has ocloc on PATH.
func (c *Compiler) CommandLine(job Job, spirvFile string) (env, argv []string) {
	return job.Environ(), append([]string{"ocloc"}, job.args(spirvFile)...)
}

// Compile returns the zebin that IGC makes of the job. The error is a *Failure if IGC is to blame.
func (c *Compiler) Compile(ctx context.Context, job Job) ([]byte, error) {
	if !slices.Contains([]int{0, 8, 16, 32}, job.SIMD) {
		return nil, &process.Failure{Tool: "ocloc", Kind: process.Unsupported, Message: fmt.Sprintf("SIMD width %d", job.SIMD)}
	}
	tried := c.workers.suit(job)
	if tried {
		if zebin, err := c.compileInWorker(ctx, job); zebin != nil || err != nil {
			c.workers.record(err != nil, true, err == nil)
			return zebin, err
		}
	}
	zebin, err := c.compileByCommand(ctx, job)
	c.workers.record(err != nil, tried, false)
	if f, ok := errors.AsType[*process.Failure](err); ok && f.Kind == process.Unsupported && LacksOwnBuiltin(f.Message, job.SPIRV) {
		f.Kind = process.Rejected
	} else if ok && f.Kind == process.Rejected && !job.Divisible {
		return nil, c.explainRejection(ctx, job, f)
	}
	return zebin, err
}

func (c *Compiler) compileByCommand(ctx context.Context, job Job) ([]byte, error) {
	dir, err := process.TempDir("ocloc")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, inputFile), job.SPIRV, 0o600); err != nil {
		return nil, err
	}
	if job.DumpDir != "" {
		if job.DumpDir, err = filepath.Abs(job.DumpDir); err != nil {
			return nil, err
		}
		if err := os.MkdirAll(job.DumpDir, 0o755); err != nil {
			return nil, err
		}
	}
	exit, err := c.Ocloc.Run(ctx, job.command(dir))
	if err != nil {
		return nil, err
	}
	var zebin []byte
	if err = oclocError(exit); err == nil {
		zebin, err = readZebin(dir)
	}
	if err != nil || job.DumpDir != "" {
		if full := cmp.Or(process.CheckDiskSpace(dir), process.CheckDiskSpace(cmp.Or(job.DumpDir, dir))); full != nil {
			return nil, full
		}
	}
	return zebin, err
}

// CrashStack runs the job under ptrace, and returns ocloc's stack if it crashes.
func (c *Compiler) CrashStack(ctx context.Context, job Job) ([]unwind.Frame, error) {
	dir, err := process.TempDir("ocloc")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, inputFile), job.SPIRV, 0o600); err != nil {
		return nil, err
	}
	command := job.command(dir)
	command.Traced = true
	exit, err := c.Ocloc.Run(ctx, command)
	return exit.Stack, err
}

func (j Job) command(dir string) process.Command {
	return process.Command{Args: j.args(inputFile), Env: j.Environ(), Dir: dir, Timeout: j.Timeout, MaxOutput: 16 << 20}
}

func readZebin(dir string) ([]byte, error) {
	for _, name := range []string{outputStem + ".bin", outputStem} { // old releases add no extension
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Size() > process.DefaultMaxOutput {
			return nil, process.Exit{Overflowed: true}.Err("ocloc")
		}
		if data, err := os.ReadFile(path); err != nil && !errors.Is(err, os.ErrNotExist) || isWholeELF(data) {
			return data, err
		}
	}
	return nil, &process.Failure{Tool: "ocloc", Kind: process.Crashed, Message: "reported success but wrote no valid binary"}
}

func isWholeELF(data []byte) bool {
	object, err := elf.NewFile(bytes.NewReader(data))
	return err == nil && !slices.ContainsFunc(object.Sections, func(s *elf.Section) bool {
		return s.Type != elf.SHT_NOBITS && s.Offset+s.FileSize > uint64(len(data))
	})
}
