package toolchain

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

func wantOnlyLocks(t *testing.T, cache string) {
	t.Helper()
	for _, name := range process.DirNames(cache + "/toolchains") {
		if !strings.HasSuffix(name, ".lock") {
			t.Fatalf("%s is left", name)
		}
	}
}

// The helper tools are scripts here, which halves the archive. scripts/bare-root.sh takes the real ones.
func TestExportedToolchainIsAllThatAHostNeeds(t *testing.T) {
	original, file := mustIGC(t, "bookworm"), filepath.Join(t.TempDir(), "my toolchain")
	source := useEmptyCache(t) + "/toolchains/"
	for name := range packageOf {
		processtest.WriteScript(t, source+"current/usr/bin/"+name, "echo LLVM version 2099.1 xe3")
	}
	processtest.WriteScript(t, source+"current/usr/lib/libigc.so.2.40", "")
	if err := errors.Join(os.Symlink(original.root, source+"bookworm"), os.Symlink("libigc.so.2.40", source+"current/usr/lib/alias"),
		writeManifest(source+"current/"+manifestFile, manifest{Format: 1}), Export(t.Context(), "bookworm", file)); err != nil {
		t.Fatal(err)
	}
	cache, oldTools := useEmptyCache(t), t.TempDir()
	processtest.WriteScript(t, oldTools+"/llvm-as-18", "")
	processtest.WriteScript(t, oldTools+"/llvm-spirv-18", "")
	t.Setenv("PATH", oldTools)
	must.Do(t, Install(t.Context(), "pinned", InstallOptions{From: file, Drivers: []string{OpenCL}}))
	opened := mustIGC(t, "pinned")
	if _, err := opened.Compile(t.Context(), igc.Job{SPIRV: igc.EmptyKernel(nil), Target: "tgllp"}); err != nil || opened.Identity != original.Identity {
		t.Errorf("got %+v, %v", opened.Identity, err)
	}
	for name := range packageOf {
		if tool := mustTool(t, name); !strings.HasPrefix(tool.Path, cache+"/toolchains/pinned/helpers/") || tool.Version(t.Context()) == unknown {
			t.Errorf("%s is %s, version %s", name, tool.Path, tool.Version(t.Context()))
		}
	}
	if library := findLibIGC(opened.root+"/helpers", nil); library != "" {
		t.Errorf("another IGC came along: %s", library)
	}

	must.Do(t, os.RemoveAll(opened.root+"/drivers"))
	must.Do(t, Install(t.Context(), "pinned", InstallOptions{From: file}))
	if d := mustDriver(t, "pinned", LevelZero); !strings.HasPrefix(d.Loader, opened.root) {
		t.Errorf("got %+v", d)
	}
}

func TestExportNamesWhatIsMissing(t *testing.T) {
	cache := useEmptyCache(t)
	must.Do(t, errors.Join(os.MkdirAll(cache+"/toolchains/bare", 0o755), writeManifest(cache+"/toolchains/bare/"+manifestFile, manifest{Format: 1})))
	for name, want := range map[string]string{"legacy": "install legacy", System: "only a toolchain", "../toolchains/bare": "only a toolchain", "bare": "install current"} {
		processtest.WantPlainError(t, Export(t.Context(), name, cache+"/out"), want)
	}
	if names := process.DirNames(cache); len(names) != 1 {
		t.Errorf("left %q", names)
	}
}

// smallArchive has a plausible header, and entries of a thousand bytes.
func smallArchive(t testing.TB, format int, library string, entries ...tar.Header) []byte {
	header, err := json.Marshal(archiveHeader{Format: format, Toolchain: manifest{Format: 1, Library: library, Packages: []string{"a=1"}}})
	var out bytes.Buffer
	compressed, _ := zstd.NewWriter(&out)
	w := tar.NewWriter(compressed)
	err = errors.Join(err, w.WriteHeader(&tar.Header{Name: archiveHeaderFile, Size: int64(len(header))}))
	_, _ = w.Write(header)
	err = errors.Join(err, compressed.Flush())
	for _, entry := range entries {
		if entry.Typeflag = cmp.Or(entry.Typeflag, tar.TypeReg); entry.Typeflag == tar.TypeReg {
			entry.Size = 1000
		}
		err = errors.Join(err, w.WriteHeader(&entry))
		_, _ = w.Write(make([]byte, entry.Size))
	}
	must.Do(t, errors.Join(err, w.Close(), compressed.Close()))
	return out.Bytes()
}

func symlink(name, target string) tar.Header {
	return tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}
}

func TestBadArchiveLeavesNothing(t *testing.T) {
	cache, outside := useEmptyCache(t), t.TempDir()
	file := filepath.Join(outside, "archive")
	try := func(data []byte, want string) {
		t.Helper()
		must.Do(t, os.WriteFile(file, data, 0o644))
		processtest.WantPlainError(t, Install(t.Context(), "a", InstallOptions{From: file}), want)
		wantOnlyLocks(t, cache)
		if names := process.DirNames(outside); len(names) != 1 {
			t.Fatalf("wrote outside: %q", names)
		}
	}
	with := func(entries ...tar.Header) []byte { return smallArchive(t, 1, "libigc.so", entries...) }
	whole := with(tar.Header{Name: "a"}, tar.Header{Name: "b"})
	try(whole, "holds no libigc")
	for size := range whole {
		try(whole[:size], "damaged")
	}
	wrongSum := slices.Clone(whole)
	wrongSum[len(whole)-1] ^= 1
	try(wrongSum, "damaged")
	try([]byte("!<arch>\ndebian-binary"), "name their directory")
	try(smallArchive(t, 2, "libigc.so"), "it has format 2")
	try(smallArchive(t, 1, "../libigc.so"), "header is damaged")
	try(with(tar.Header{Name: "../../escaped"}), "leads out")
	try(with(tar.Header{Name: outside + "/escaped"}), "leads out")
	try(with(symlink("link", outside), tar.Header{Name: "link/escaped"}), `"link/escaped"`)
	try(with(symlink("link", file)), "out of the toolchain")
	try(with(symlink("here", "."), symlink("up", "here/..")), "out of the toolchain")
	try(with(tar.Header{Typeflag: tar.TypeLink, Name: "hard", Linkname: file}), `"hard"`)
	try(with(tar.Header{Typeflag: tar.TypeFifo, Name: "pipe"}), "not a file")
}

func FuzzArchive(f *testing.F) {
	f.Add(smallArchive(f, 1, "libigc.so", tar.Header{Name: "a/b"}, symlink("c", "a/b")))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := readArchive(bytes.NewReader(data))
		if err != nil {
			return
		}
		defer a.stream.Close()
		parent := t.TempDir()
		_ = a.extract(t.Context(), parent+"/tree")
		if names := process.DirNames(parent); len(names) != 1 {
			t.Errorf("wrote %q", names)
		}
	})
}
