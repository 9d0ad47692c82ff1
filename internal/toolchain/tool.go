package toolchain

import (
	"context"
	"fmt"
	"regexp"
	"sync"
)

// A Tool is a helper program. It is safe for many goroutines.
type Tool struct {
	Name string // without a version suffix
	Path string

	suffix    int // the first number of the version in the file's name, or 0
	libraries libraries
	templates templates

	mu      sync.Mutex
	version string

	vetted sync.Once
	tooOld string
}

// Run runs the tool as c describes; c.Path is ignored.
func (t *Tool) Run(ctx context.Context, c Command) (Exit, error) { return Run(ctx, t.Command(c)) }

// Command returns c with the Path, Args and Env that start the tool.
func (t *Tool) Command(c Command) Command {
	c.name = t.Name
	return t.libraries.command(t.Path, c)
}

// Filter runs the tool on stdin and returns its standard output, or what Exit.Err returns. For an LLVM
// tool that reads "-", it costs a fraction of Run.
func (t *Tool) Filter(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	c := Command{Args: args, Stdin: stdin}
	exit, ok := t.templates.filter(ctx, t, c)
	if !ok {
		var err error
		if exit, err = t.Run(ctx, c); err != nil {
			return nil, err
		}
	}
	if err := exit.Err(t.Name); err != nil {
		return nil, err
	}
	return exit.Stdout, nil
}

var toolVersion = regexp.MustCompile(`(?:LLVM version |SPIRV-Tools v?|Graphics Assembler )(\d[\d.]*\d)`)

// Version returns the version that the tool prints, such as 22.1.8, or "unknown".
func (t *Tool) Version(ctx context.Context) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.version == "" {
		flag := "--version"
		if t.Name == "iga64" {
			flag = "-h"
		}
		exit, _ := t.Run(ctx, Command{Args: []string{flag}}) // a tool that cannot run prints no version
		match := toolVersion.FindSubmatch(fmt.Append(exit.Stdout, string(exit.Stderr)))
		if match == nil {
			return "unknown"
		}
		t.version = string(match[1])
	}
	return t.version
}
