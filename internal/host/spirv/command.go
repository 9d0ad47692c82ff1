package spirv

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// runCommand runs the user's translator, which learns the build from its environment.
func (t *Translator) runCommand(ctx context.Context, bitcode []byte, build kernel.Build) ([]byte, error) {
	const name = "the translator command"
	dir, err := process.TempDir("translate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	in, out := filepath.Join(dir, "module.bc"), filepath.Join(dir, "module.spv")
	command := process.Shell(t.command)
	if strings.Contains(t.command, "{in}") || strings.Contains(t.command, "{out}") {
		if err := os.WriteFile(in, bitcode, 0o600); err != nil {
			return nil, err
		}
		command.Args = process.Shell(strings.NewReplacer("{in}", quote.Shell(in), "{out}", quote.Shell(out)).Replace(t.command)).Args
	}
	command.Stdin = bitcode
	command.Env = []string{"IGCFUZZ_SPIRV_VERSION=" + build.SPIRVVersion, "IGCFUZZ_SPIRV_EXT=" + build.SPIRVExtensions}
	exit, err := process.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	if err := exit.Err(name); err != nil {
		return nil, err
	}
	module := exit.Stdout
	if strings.Contains(t.command, "{out}") {
		if info, err := os.Stat(out); err == nil && info.Size() > process.DefaultMaxOutput {
			return nil, process.Exit{Overflowed: true}.Err(name)
		}
		module, _ = os.ReadFile(out) // no file is no output
	}
	if len(module) == 0 {
		return nil, fmt.Errorf("%q wrote nothing: it must write SPIR-V to standard output, or to {out}", t.command)
	}
	return module, nil
}

// expand returns the user's command, reading and writing the files that two shell words name.
func (t *Translator) expand(in, out string) string {
	command := "( " + strings.NewReplacer("{in}", in, "{out}", out).Replace(t.command) + " ) < " + in
	if !strings.Contains(t.command, "{out}") {
		command += " > " + out
	}
	return command
}
