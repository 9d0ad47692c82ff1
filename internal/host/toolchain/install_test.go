package toolchain

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/host/debian"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// makeDeb writes a package of symbolic links, each under its path.
func makeDeb(t *testing.T, dir, name, version string, links map[string]string) {
	t.Helper()
	root := t.TempDir()
	control := "Package: " + name + "\nVersion: " + version + "\nArchitecture: amd64\nMaintainer: Intel\nDescription: a test\n"
	err := errors.Join(os.Mkdir(root+"/DEBIAN", 0o755), os.Chmod(root+"/DEBIAN", 0o755), os.WriteFile(root+"/DEBIAN/control", []byte(control), 0o644))
	for path, target := range links {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o755), os.Symlink(target, filepath.Join(root, path)))
	}
	if err == nil {
		err = exec.Command("dpkg-deb", "-Znone", "--build", root, filepath.Join(dir, name+"_"+version+".deb")).Run()
	}
	must.Do(t, err)
}

// intelLikeDebs lays the bookworm toolchain out as Intel's releases are: under /usr/local, with a
// versioned ocloc, and without glibc.
func intelLikeDebs(t *testing.T, without ...string) string {
	igc := mustIGC(t, "bookworm")
	core, ocloc := map[string]string{}, map[string]string{"usr/bin/ocloc-22.43.1": igc.Ocloc.Path}
	libDir := filepath.Dir(igc.Library)
	for _, name := range process.DirNames(libDir) {
		stem, _, isLibrary := strings.Cut(name, ".so")
		switch {
		case !isLibrary || slices.Contains(without, stem) || stem == "libstdc++":
		case stem == "libocloc":
			ocloc["usr/lib/x86_64-linux-gnu/"+name] = filepath.Join(libDir, name)
		default:
			core["usr/local/lib/"+name] = filepath.Join(libDir, name)
		}
	}
	dir := t.TempDir()
	makeDeb(t, dir, "intel-igc-core", "1.0.12504.5", core)
	if !slices.Contains(without, "ocloc") {
		makeDeb(t, dir, "intel-ocloc", "22.43.1", ocloc)
	}
	return dir
}

func useEmptyCache(t *testing.T) string {
	cache := filepath.Join(t.TempDir(), "my caché")
	t.Setenv("IGCFUZZ_CACHE", cache)
	return cache
}

func wantCompiles(t *testing.T, opened *IGC) {
	t.Helper()
	for range 2 {
		must.Get(opened.Compile(t.Context(), igc.Job{SPIRV: igc.EmptyKernel(nil), Target: "tgllp"}))(t)
	}
	if opened.IdleWorkers() != 1 {
		t.Error("the second compile used no worker")
	}
}

func TestInstallFromDirectory(t *testing.T) {
	debs := intelLikeDebs(t)
	cache := useEmptyCache(t)
	path := os.Getenv("PATH")
	t.Setenv("PATH", cache) // no dpkg
	must.Do(t, os.MkdirAll(cache+"/toolchains/.mine.partial/prefix/left-by-a-killed-install", 0o755))
	var group errgroup.Group
	for range 3 {
		group.Go(func() error { return Install(t.Context(), "mine", InstallOptions{From: debs}) })
	}
	must.Do(t, group.Wait())
	moved := useEmptyCache(t)
	must.Do(t, os.Rename(cache, moved))
	all, err := List()
	if err != nil || len(all) == 0 || all[0].Name != "mine" || all[0].Version != "1.0.12504" || all[0].Packager != "Intel" {
		t.Fatalf("List: %+v, %v", all, err)
	}
	if exists(all[0].Dir + "/left-by-a-killed-install") {
		t.Error("an earlier attempt's files were kept")
	}
	wantCompiles(t, mustIGC(t, "mine"))

	t.Setenv("PATH", path)
	makeDeb(t, debs, "other", "1", nil)
	processtest.WantPlainError(t, Install(t.Context(), "mine", InstallOptions{From: debs}), "already installed from other packages")
	makeDeb(t, debs, "other", "2", nil)
	processtest.WantPlainError(t, Install(t.Context(), "two", InstallOptions{From: debs}), "two versions")
}

func TestFailedInstallLeavesNothing(t *testing.T) {
	corrupt, unsigned := t.TempDir(), t.TempDir()
	processtest.WriteScript(t, corrupt+"/a.deb", "")
	must.Write(t, unsigned+"/dists/sid/Release", "Suite: sid\nComponents: main\nArchitectures: amd64\n")
	tests := []struct {
		name    string
		options InstallOptions
		want    string
	}{
		{"a", InstallOptions{From: intelLikeDebs(t, "libigc")}, "intel-igc-core"},
		{"a", InstallOptions{From: intelLikeDebs(t, "libocloc")}, "libocloc.so is missing; it comes in the package intel-ocloc"},
		{"a", InstallOptions{From: intelLikeDebs(t, "libLLVMSPIRVLib")}, "libLLVMSPIRVLib.so.14 is missing"},
		{"a", InstallOptions{From: intelLikeDebs(t, "ocloc")}, "ocloc"},
		{"a", InstallOptions{From: t.TempDir()}, "no .deb files"},
		{"a", InstallOptions{From: corrupt}, "a.deb"},
		{"a", InstallOptions{}, "--from"},
		{"../a", InstallOptions{From: corrupt}, "a name is"},
		{System, InstallOptions{From: corrupt}, "the host's own"},
		{Default, InstallOptions{Mirror: "[trusted=yes] file:/x"}, "not a URL"},
		{Default, InstallOptions{Mirror: "file:" + unsigned}, "is not signed"},
	}
	cache := useEmptyCache(t)
	for _, test := range tests {
		processtest.WantPlainError(t, Install(t.Context(), test.name, test.options), test.want)
		wantOnlyLocks(t, cache)
	}
}

func TestHostWithoutAMirrorIsToldWhatToDo(t *testing.T) {
	t.Setenv("PATH", useEmptyCache(t))
	t.Setenv("IGCFUZZ_MIRROR", "")
	err := Install(t.Context(), "legacy", InstallOptions{})
	processtest.WantPlainError(t, err, "igcfuzz toolchain install legacy --mirror URL")
	processtest.WantPlainError(t, err, "igcfuzz toolchain install legacy --from legacy.tar.zst")
	t.Setenv("IGCFUZZ_MIRROR", "file:///no/mirror")
	processtest.WantPlainError(t, Install(t.Context(), "legacy", InstallOptions{}), "file:///no/mirror has no signed list")
}

func TestDriverFromAMirrorThatHasMovedOn(t *testing.T) {
	m := manifest{Packages: []string{"libc6=2.43-7", "libigc2=2.40.14-1", "libstdc++6=16.2.0-4", "zlib1g=1:1.3-1"}}
	offered := []debian.Package{
		{Name: "libigc2", Version: "2.40.14-1+b1"}, {Name: "intel-opencl-icd", Version: "26.27-1"},
		{Name: "libc6", Version: "2.43-10"}, {Name: "libstdc++6", Version: "16.2.0~rc1-1"}, {Name: "zlib1g", Version: "1:1.3-1"},
	}
	lacking, err := m.lacks(offered, []string{"libigc2"})
	if got := packageList(lacking); err != nil || !slices.Equal(got, []string{"intel-opencl-icd=26.27-1", "libc6=2.43-10"}) {
		t.Errorf("got %q, %v", got, err)
	}
	offered[0].Version = "2.41.2-1"
	_, err = m.lacks(offered, []string{"libigc2"})
	processtest.WantPlainError(t, err, "goes with libigc2 2.41.2-1, and the toolchain has 2.40.14-1")
}

func TestOpenNamesWhatIsMissing(t *testing.T) {
	cache := useEmptyCache(t)
	t.Setenv("PATH", cache)
	if _, err := OpenIGC(t.Context(), "bookworm"); processtest.Verdict(err) != "no finding: "+(&NotInstalledError{"bookworm"}).Error() {
		t.Errorf("got %v", err)
	}
	processtest.WriteScript(t, cache+"/toolchains/broken/"+manifestFile, "")
	for spec, want := range map[string]string{System: "intel-ocloc", "typo": "not current", t.TempDir(): "no libigc", "broken": "damaged"} {
		_, err := OpenIGC(t.Context(), spec)
		processtest.WantPlainError(t, err, want)
	}
}

func TestBuildTreeBorrowsOcloc(t *testing.T) {
	current := mustIGC(t, Default)
	tree := filepath.Join(t.TempDir(), "build tree")
	library := filepath.Join(tree, "IGC", "Release", filepath.Base(current.Library))
	must.Do(t, errors.Join(os.MkdirAll(filepath.Dir(library), 0o755), os.Symlink(current.Library, library)))
	igc := mustIGC(t, tree)
	if igc.Library != library || igc.Identity != current.Identity {
		t.Errorf("opened %s: %+v", igc.Library, igc.Identity)
	}
	wantCompiles(t, igc)

	// No ocloc asks for this name, so each would quietly load its own IGC.
	must.Do(t, errors.Join(os.Remove(library), os.WriteFile(filepath.Join(tree, "libigc.so.9"), nil, fs.ModePerm)))
	_, err := OpenIGC(t.Context(), tree)
	processtest.WantPlainError(t, err, "instead of "+tree)
}

func TestSystemToolchain(t *testing.T) {
	current := mustIGC(t, Default)
	c := current.Ocloc.Command(process.Command{})
	bin := t.TempDir()
	processtest.WriteScript(t, bin+"/ocloc", "exec '"+c.Path+"' '"+strings.Join(c.Args, "' '")+`' "$@"`)
	t.Setenv("PATH", bin)
	all, err := List()
	if last := all[len(all)-1]; err != nil || last.Name != System || last.LibraryHash != current.LibraryHash {
		t.Errorf("List: %+v, %v", all, err)
	}
	system := mustIGC(t, System)
	for range 2 {
		if _, err := system.Compile(t.Context(), igc.Job{SPIRV: igc.EmptyKernel(nil), Target: "bmg"}); err != nil || system.IdleWorkers() > 0 {
			t.Errorf("the wrapper script was bypassed, or failed: %v", err)
		}
	}
}
