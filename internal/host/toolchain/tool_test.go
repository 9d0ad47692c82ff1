package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
)

func mustTool(t testing.TB, name string) *Tool {
	t.Helper()
	tool, err := findTool(toolPlaces(), name)
	if err != nil {
		t.Fatalf("%v; run `make setup`", err)
	}
	return tool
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
			processtest.WriteScript(t, filepath.Join(dir, name), "echo LLVM version "+version+".1.0")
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
	processtest.WriteScript(t, filepath.Join(dir, "llvm-as-18"), "")
	processtest.WriteScript(t, filepath.Join(dir, "llvm-spirv-18"), "")
	t.Setenv("IGCFUZZ_TOOLS", dir)
	if tool := mustTool(t, "llvm-spirv"); filepath.Dir(tool.Path) != dir {
		t.Errorf("found %s", tool.Path)
	}
}

func TestOldToolThatTheUserChoseIsNamedOnce(t *testing.T) {
	dir := t.TempDir()
	processtest.WriteScript(t, dir+"/spirv-val", "echo SPIRV-Tools 2022.1")
	t.Setenv("IGCFUZZ_TOOLS", dir)
	log := must.Get(os.Create(dir + "/stderr"))(t)
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = log
	for _, name := range []string{"spirv-val", "spirv-val", "llvm-spirv", "iga64"} {
		must.Get(FindTool(name))(t)
	}
	if text, _ := os.ReadFile(log.Name()); strings.Count(string(text), "\n") != 1 || !strings.Contains(string(text), "warning: "+dir+"/spirv-val is too old to trust (version 2022.1,") {
		t.Errorf("printed %q", text)
	}
}

func TestRealOldDisassemblerIsPassedOver(t *testing.T) {
	_, err := findTool([]place{prefix(mustIGC(t, "bookworm").root).place()}, "iga64")
	processtest.WantPlainError(t, err, "iga64 is too old to trust")
}

func TestToolVersions(t *testing.T) {
	for _, name := range []string{"llvm-spirv", "spirv-val", "iga64"} {
		if version := mustTool(t, name).Version(t.Context()); majorOf(version) == 0 {
			t.Errorf("%s has version %q", name, version)
		}
	}
}

func mustIGC(t testing.TB, spec string) *IGC {
	t.Helper()
	opened, err := OpenIGC(t.Context(), spec)
	if err != nil {
		t.Fatalf("%v; run `make setup`", err)
	}
	t.Cleanup(opened.Close)
	return opened
}

func TestIdentities(t *testing.T) {
	old, current := mustIGC(t, "bookworm").Identity, mustIGC(t, "").Identity
	if want := (Identity{"1.0.12504", "Debian", "14", old.LibraryHash}); old != want || len(old.LibraryHash) != 64 {
		t.Errorf("bookworm is %+v", old)
	}
	if majorOf(current.Version) < 2 || majorOf(current.LLVMVersion) < 14 || current.LibraryHash == old.LibraryHash {
		t.Errorf("current is %+v", current)
	}
}
