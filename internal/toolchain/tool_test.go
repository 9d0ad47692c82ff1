package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/internal/testcases"
)

func mustTool(t testing.TB, name string) *Tool {
	t.Helper()
	tool, err := findTool(toolPlaces(), name) // uncached, so that it has no templates yet
	if err != nil {
		t.Fatalf("%v; run `make setup`", err)
	}
	t.Cleanup(tool.templates.idle.close)
	return tool
}

func writeScript(t testing.TB, path, body string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func TestFindToolOnPath(t *testing.T) {
	for _, test := range []struct{ programs, tool, want string }{
		{"llvm-as:14 llvm-as-14 llvm-as-22 llvm-as-23 llvm-spirv-14 llvm-spirv-22", "llvm-as", "llvm-as-22"},
		{"llvm-as:22 llvm-spirv-22 opt-23 opt:22 opt-viewer", "opt", "opt"},
		{"llvm-as-22 llvm-as-23 llc-22 llc-23", "llc", "llc-23"},
		{"spirv-val:2026", "spirv-val", "spirv-val"},
		{"", "llvm-as", "install the package llvm-N, where N is"},
		{"llvm-as-23 llvm-spirv-22", "llvm-spirv", "install the package llvm-spirv-23"},
		{"llvm-spirv-22", "llvm-as", "install the package llvm-22"},
		{"llvm-as-18 llvm-spirv-18", "llvm-spirv", "llvm-spirv-18 is too old to trust"},
		{"llvm-as-18 llvm-spirv-18 llc-18", "llc", "llc-18 is too old to trust"},
		{"llvm-as-18 llvm-spirv-18 llvm-as-22", "llvm-spirv", "install a newer llvm-spirv-22"},
		{"spirv-val:2022", "spirv-val", "spirv-val is too old to trust"},
		{"iga64", "iga64", "iga64 is too old to trust"},
		{"", "spirv-val", "install the package spirv-tools"},
		{"", "iga64", "install the package libigc2-tools"},
	} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		t.Setenv("IGCFUZZ_TOOLS", "")
		t.Setenv("IGCFUZZ_CACHE", dir)
		for program := range strings.FieldsSeq(test.programs) {
			name, version, _ := strings.Cut(program, ":")
			writeScript(t, filepath.Join(dir, name), "echo LLVM version "+version+".1.0")
		}
		tool, err := FindTool(test.tool)
		if err == nil && filepath.Base(tool.Path) != test.want {
			t.Errorf("among %q, %s is %s; want %s", test.programs, test.tool, tool.Path, test.want)
		}
		if _, curable := errors.AsType[*NotInstalledError](err); err != nil && (!curable || !strings.Contains(err.Error(), test.want)) {
			t.Errorf("among %q, got %v; want %s", test.programs, err, test.want)
		}
	}
}

func TestToolsVariableComesFirst(t *testing.T) {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, "llvm-as-18"), "")
	writeScript(t, filepath.Join(dir, "llvm-spirv-18"), "")
	t.Setenv("IGCFUZZ_TOOLS", dir)
	if tool := mustTool(t, "llvm-spirv"); filepath.Dir(tool.Path) != dir {
		t.Errorf("found %s", tool.Path)
	}
}

func TestOldToolThatTheUserChoseIsNamedOnce(t *testing.T) {
	dir := t.TempDir()
	writeScript(t, dir+"/spirv-val", "echo SPIRV-Tools 2022.1")
	t.Setenv("IGCFUZZ_TOOLS", dir)
	log, err := os.Create(dir + "/stderr")
	if err != nil {
		t.Fatal(err)
	}
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = log
	for _, name := range []string{"spirv-val", "spirv-val", "llvm-spirv", "iga64"} {
		if _, err := FindTool(name); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(log.Name()); strings.Count(string(text), "\n") != 1 || !strings.Contains(string(text), "warning: "+dir+"/spirv-val is too old to trust (version 2022.1,") {
		t.Errorf("printed %q", text)
	}
}

func TestRealOldDisassemblerIsPassedOver(t *testing.T) {
	_, err := findTool([]place{prefix(mustIGC(t, "bookworm").root).place()}, "iga64")
	wantPlainError(t, err, "iga64 is too old to trust")
}

func TestToolVersions(t *testing.T) {
	for _, name := range []string{"llvm-spirv", "spirv-val", "iga64"} {
		if version := mustTool(t, name).Version(t.Context()); majorOf(version) == 0 {
			t.Errorf("%s has version %q", name, version)
		}
	}
}

var backEndArgs = []string{"-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj", "-", "-o", "-"}

// Successes, errors and crashes alternate in forks of one template.
func TestForksBehaveAsTheCommandDoes(t *testing.T) {
	inputs := [][]byte{[]byte("not IR"), []byte(" ")}
	for _, name := range testcases.Names() {
		inputs = append(inputs, testcases.Source(name))
	}
	llc := mustTool(t, "llc")
	var group errgroup.Group
	group.SetLimit(2)
	for i, input := range inputs {
		group.Go(func() error {
			want, err := llc.Run(t.Context(), Command{Args: backEndArgs, Stdin: input})
			if err != nil {
				return err
			}
			got, err := llc.Filter(t.Context(), input, backEndArgs...)
			if verdict(err) != verdict(want.Err("llc")) || err == nil && !bytes.Equal(got, want.Stdout) {
				return fmt.Errorf("input %d: %d bytes and %s; want %d and %s", i, len(got), verdict(err), len(want.Stdout), verdict(want.Err("llc")))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if len(llc.templates.idle.idle) == 0 {
		t.Error("no template was used; is ptrace forbidden here?")
	}
}

func TestKilledTemplateIsReplaced(t *testing.T) {
	validator := mustTool(t, "spirv-val")
	for round := range 6 {
		if _, err := validator.Filter(t.Context(), EmptyKernel(nil), "-"); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		if round == 3 {
			if err := syscall.Kill(validator.templates.idle.idle[0].item.tracee.pid, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
		}
	}
	if _, err := validator.Filter(t.Context(), EmptyKernel(nil)[:40], "-"); !isKind(err, Rejected) {
		t.Errorf("half a module got %v", err)
	}
}

func TestForksHaveLimits(t *testing.T) {
	run := func(ctx context.Context, script string) string {
		mark := t.TempDir()
		c := Command{Path: "/bin/sh", Env: []string{"MARK=" + mark}, Stdin: []byte(script), Timeout: short, MaxOutput: 1 << 20}
		template := startTemplate(t.Context(), c)
		if template == nil {
			t.Fatal("no template; is ptrace forbidden here?")
		}
		exit, err := template.run(ctx, c)
		template.Close()
		eventually(t, "the forks end", func() bool { return marked(mark) == nil })
		if err == nil {
			err = exit.Err("sh")
		}
		return verdict(err)
	}
	for script, want := range map[string]string{
		"sleep 1000\n":    "sh timed out",
		"yes\n":           "sh crashed: exceeded the output limit",
		"sleep 1000 &\n:": "ok",
	} {
		if got := run(t.Context(), script); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := run(ctx, "sleep 1000\n"); got != "no finding: context canceled" {
		t.Errorf("cancelled: got %q", got)
	}
}
