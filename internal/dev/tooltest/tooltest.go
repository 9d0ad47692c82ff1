// Package tooltest gives tests the real compilers and OpenCL runtimes. A missing one fails the test.
package tooltest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

const advice = "`make setup` installs what the tests need"

// Tool returns a helper program, named as toolchain.FindTool names it.
func Tool(t testing.TB, name string) *toolchain.Tool {
	t.Helper()
	tool, err := toolchain.FindTool(name)
	if err != nil {
		t.Fatalf("%v; %s", err, advice)
	}
	return tool
}

// Program returns the path of another program that the tests need, such as clang or actionlint.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		cache, _ := toolchain.CacheDir()
		if path, err = exec.LookPath(filepath.Join(cache, "programs", name, "bin", name)); err != nil {
			t.Fatalf("%s is not installed; %s", name, advice)
		}
	}
	return path
}

// Igcfuzz returns the path of the real program, which it builds once for all the tests of a package.
func Igcfuzz(t testing.TB) string {
	t.Helper()
	return must.Get(buildIgcfuzz())(t)
}

var buildIgcfuzz = sync.OnceValues(func() (string, error) {
	const command = "github.com/igcfuzz/igcfuzz/cmd/igcfuzz"
	dir, err := process.TempDir("program")
	if err != nil {
		return "", err
	}
	if out, err := exec.Command("go", "build", "-o", dir, command).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building igcfuzz: %w\n%s", err, out)
	}
	// go test reuses a result unless a file that the test opened has changed.
	sources, err := exec.Command("go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", command).Output()
	for line := range strings.Lines(string(sources)) {
		_, _ = os.ReadDir(strings.TrimSpace(line))
	}
	return filepath.Join(dir, "igcfuzz"), err
})

// IGC opens a toolchain until the test ends.
func IGC(t testing.TB, spec string) *toolchain.IGC {
	t.Helper()
	igc, err := toolchain.OpenIGC(t.Context(), spec)
	if err != nil {
		t.Fatalf("%v; %s", err, advice)
	}
	t.Cleanup(igc.Close)
	return igc
}

// OpenCLEnv returns the environment in which a process sees the named CPU runtimes and no other
// OpenCL driver. The names are "intel" and "pocl"; none means both.
func OpenCLEnv(t testing.TB, runtimes ...string) []string {
	t.Helper()
	cache := must.Get(toolchain.CacheDir())(t)
	if len(runtimes) == 0 {
		runtimes = []string{"intel", "pocl"}
	}
	vendors := t.TempDir()
	for _, name := range runtimes {
		dir := filepath.Join(cache, "opencl", name, "etc", "OpenCL", "vendors")
		entries, _ := os.ReadDir(dir)
		linked := false
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".icd" {
				linked = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(vendors, entry.Name())) == nil
			}
		}
		if !linked {
			t.Fatalf("no OpenCL runtime in %s; %s", dir, advice)
		}
	}
	return []string{"OCL_ICD_VENDORS=" + vendors, "POCL_CACHE_DIR=" + t.TempDir()}
}

// UseOpenCL sets OpenCLEnv in this process until the test ends.
func UseOpenCL(t testing.TB, runtimes ...string) {
	t.Helper()
	for _, setting := range OpenCLEnv(t, runtimes...) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
}

// ShellWords returns the start of a shell command that runs a tool.
func ShellWords(tool *process.Program) string {
	c := tool.Command(process.Command{})
	return quote.Shell(append([]string{c.Path}, c.Args...)...)
}
