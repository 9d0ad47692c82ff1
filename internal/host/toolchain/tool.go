package toolchain

import (
	"context"
	"fmt"
	"regexp"
	"sync"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// A Tool is a helper program. It is safe for many goroutines.
type Tool struct {
	process.Program
	suffix int // the first number of the version in the file's name, or 0

	mu      sync.Mutex
	version string

	vetted sync.Once
	tooOld string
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
		exit, _ := t.Run(ctx, process.Command{Args: []string{flag}}) // a tool that cannot run prints no version
		match := toolVersion.FindSubmatch(fmt.Append(exit.Stdout, string(exit.Stderr)))
		if match == nil {
			return "unknown"
		}
		t.version = string(match[1])
	}
	return t.version
}
