package toolchain

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	oclocPackage = "intel-ocloc (intel-opencl-icd in older releases)"
	igcPackage   = "libigc2 (Intel's releases call it intel-igc-core-2)"
)

var (
	igcFile   = regexp.MustCompile(`^libigc\.so(\.\d.*)?$`)
	oclocFile = regexp.MustCompile(`^ocloc(-[\d.]+|_legacy\d*|-legacy\d*)?$`)
)

// findOcloc returns the first ocloc in dirs, or nil. Packages name it ocloc-VERSION, and leave the
// plain name to an install script.
func findOcloc(dirs []string, l libraries) *Tool {
	for _, dir := range dirs {
		for _, name := range slices.Sorted(slices.Values(dirNames(dir))) {
			if path := filepath.Join(dir, name); oclocFile.MatchString(name) && isProgram(path) {
				return &Tool{Name: "ocloc", Path: path, libraries: l}
			}
		}
	}
	return nil
}

func systemOcloc() *Tool { return findOcloc(pathDirs(os.Getenv("PATH")), libraries{}) }

func (p prefix) ocloc() *Tool { return findOcloc(p.binDirs(), p.libraries()) }

// searchTree finds libigc in an install prefix or a build tree, and returns it with each ocloc that
// might load it: the tree's own, or else the host's and those of the installed toolchains.
func searchTree(dir string) (library string, oclocs []*Tool, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", nil, err
	}
	if strings.ContainsAny(dir, ":;") {
		return "", nil, errors.New("the dynamic loader cannot search a path that holds ':' or ';'")
	}
	own := prefix(dir).libraries()
	if library = findLibIGC(dir, own.dirs); library == "" {
		return "", nil, errors.New("it holds no libigc.so, which comes in the package " + igcPackage)
	}
	if libDir := filepath.Dir(library); !slices.Contains(own.dirs, libDir) {
		own.dirs = slices.Insert(own.dirs, 0, libDir)
	}
	if ocloc := findOcloc(append(prefix(dir).binDirs(), own.dirs...), own); ocloc != nil {
		return library, []*Tool{ocloc}, nil
	}
	lenders := []*Tool{systemOcloc()}
	installed, _ := installedToolchains() // a broken cache lends nothing
	for _, t := range installed {
		lenders = append(lenders, prefix(t.Dir).ocloc())
	}
	for _, ocloc := range lenders {
		if ocloc != nil {
			// The first glibc on the search path decides the loader.
			ocloc.libraries = libraries{cmp.Or(own.loader, ocloc.libraries.loader), slices.Concat(own.dirs, ocloc.libraries.dirs)}
			oclocs = append(oclocs, ocloc)
		}
	}
	return library, oclocs, nil
}

// findLibIGC looks in the usual directories, and then a few levels down, where a build leaves it.
func findLibIGC(root string, usual []string) (library string) {
	const maxDepth = 4 // as in build/IGC/Release/libigc.so
	for _, dir := range usual {
		for _, name := range slices.Sorted(slices.Values(dirNames(dir))) {
			if path := filepath.Join(dir, name); igcFile.MatchString(name) && exists(path) {
				return path
			}
		}
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error { // what cannot be read holds nothing
		switch {
		case entry == nil:
		case entry.IsDir() && strings.Count(path[len(root):], "/") > maxDepth:
			return fs.SkipDir
		case igcFile.MatchString(entry.Name()) && exists(path):
			library = path
			return fs.SkipAll
		}
		return nil
	})
	return library
}
