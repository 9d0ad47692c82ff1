package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

func mustDriver(t *testing.T, spec, api string) *Driver {
	t.Helper()
	return must.Get(FindDriver(t.Context(), spec, api))(t)
}

func TestInstalledDriversNeedNothingOfTheHost(t *testing.T) {
	for _, test := range [][2]string{{Default, OpenCL}, {Default, LevelZero}, {"legacy", OpenCL}, {"legacy", LevelZero}, {"bookworm", OpenCL}, {"bookworm", LevelZero}} {
		igc, driver := mustIGC(t, test[0]), mustDriver(t, test[0], test[1])
		for _, path := range []string{driver.Library, driver.Loader, driver.libraries.Loader} {
			if !strings.HasPrefix(path, igc.root+"/") {
				t.Errorf("%s: %q is not in the toolchain", test, path)
			}
		}
		if err := driver.checkLinks(t.Context(), igc.Library); err != nil {
			t.Error(err)
		}
	}
	_, err := FindDriver(t.Context(), Default, "vulkan")
	processtest.WantPlainError(t, err, "choose opencl or level-zero")
}

// A toolchain without its drivers' directory is what earlier releases installed.
func TestMissingDriverNamesTheCommand(t *testing.T) {
	root := mustIGC(t, Default).root
	dir := useEmptyCache(t) + "/toolchains/current/"
	must.Do(t, errors.Join(os.MkdirAll(dir, 0o755), os.Symlink(root+"/usr", dir+"usr"), os.Symlink(root+"/"+manifestFile, dir+manifestFile)))
	_, err := FindDriver(t.Context(), "", LevelZero)
	if missing, ok := errors.AsType[*MissingDriverError](err); !ok || !missing.Fetchable() {
		t.Errorf("got %v", err)
	}
	processtest.WantPlainError(t, err, "`igcfuzz toolchain install current --driver level-zero`")
}

func TestDriverOfABuildTree(t *testing.T) {
	current, tree := mustIGC(t, Default), t.TempDir()
	link := func(target, name string) {
		t.Helper()
		must.Do(t, os.Symlink(target, filepath.Join(tree, name)))
	}
	link(current.Library, "libigc.so.2")
	_, err := FindDriver(t.Context(), tree, OpenCL)
	processtest.WantPlainError(t, err, "--from DIR")

	link(mustDriver(t, "legacy", OpenCL).Library, "libigdrcl.so")
	_, err = FindDriver(t.Context(), tree, OpenCL)
	processtest.WantPlainError(t, err, "built for another IGC")

	fitting := mustDriver(t, Default, OpenCL)
	link(fitting.Library, "libigdrcl_legacy9.so")
	link(fitting.Loader, "libOpenCL.so.1")
	if d := mustDriver(t, tree, OpenCL); !igc.SameFile(d.Library, fitting.Library) || filepath.Dir(d.Loader) != tree {
		t.Errorf("got %+v", d)
	}
}

func TestSystemDriverMatchesSystemIGC(t *testing.T) {
	c := mustIGC(t, Default).Ocloc.Command(process.Command{})
	fitting, dir := mustDriver(t, Default, OpenCL), t.TempDir()
	processtest.WriteScript(t, dir+"/ocloc", "exec '"+c.Path+"' '"+strings.Join(c.Args, "' '")+`' "$@"`)
	if err := errors.Join(os.WriteFile(dir+"/a.icd", []byte(mustDriver(t, "legacy", OpenCL).Library+"\n"), 0o644),
		os.WriteFile(dir+"/b.icd", []byte(fitting.Library+"\r\n"), 0o644), os.Symlink(fitting.Loader, dir+"/libOpenCL.so.1")); err != nil {
		t.Fatal(err)
	}
	for _, variable := range []string{"PATH", "OCL_ICD_VENDORS", "LD_LIBRARY_PATH"} {
		t.Setenv(variable, dir)
	}
	if d := mustDriver(t, System, OpenCL); d.Library != fitting.Library || d.libraries.Loader != "" {
		t.Errorf("got %+v", d)
	}
}
