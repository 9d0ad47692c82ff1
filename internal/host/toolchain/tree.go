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

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

var (
	igcFile   = regexp.MustCompile(`^libigc\.so(\.\d.*)?$`)
	oclocFile = regexp.MustCompile(`^ocloc(-[\d.]+|_legacy\d*|-legacy\d*)?$`)
)

// findOcloc returns the first ocloc in dirs, or nil. Packages name it ocloc-VERSION, and leave the
// plain name to an install script.
func findOcloc(dirs []string, l process.Libraries) *process.Program {
	for _, dir := range dirs {
		for _, name := range slices.Sorted(slices.Values(process.DirNames(dir))) {
			if path := filepath.Join(dir, name); oclocFile.MatchString(name) && isProgram(path) {
				return &process.Program{Name: "ocloc", Path: path, Libraries: l}
			}
		}
	}
	return nil
}

func systemOcloc() *process.Program {
	return findOcloc(pathDirs(os.Getenv("PATH")), process.Libraries{})
}

func (p prefix) ocloc() *process.Program { return findOcloc(p.binDirs(), p.libraries()) }

// searchTree finds libigc in an install prefix or a build tree, and returns it with each ocloc that
// might load it: the tree's own, or else the host's and those of the installed toolchains.
func searchTree(dir string) (library string, oclocs []*process.Program, err error) {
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
	if library = findLibIGC(dir, own.Dirs); library == "" {
		return "", nil, errors.New("it holds no libigc.so, which comes in the package " + igc.IGCPackage)
	}
	if libDir := filepath.Dir(library); !slices.Contains(own.Dirs, libDir) {
		own.Dirs = slices.Insert(own.Dirs, 0, libDir)
	}
	if ocloc := findOcloc(append(prefix(dir).binDirs(), own.Dirs...), own); ocloc != nil {
		return library, []*process.Program{ocloc}, nil
	}
	lenders := []*process.Program{systemOcloc()}
	installed, _ := installedToolchains() // a broken cache lends nothing
	for _, t := range installed {
		lenders = append(lenders, prefix(t.Dir).ocloc())
	}
	for _, ocloc := range lenders {
		if ocloc != nil {
			// The first glibc on the search path decides the loader.
			ocloc.Libraries = process.Libraries{Loader: cmp.Or(own.Loader, ocloc.Libraries.Loader), Dirs: slices.Concat(own.Dirs, ocloc.Libraries.Dirs)}
			oclocs = append(oclocs, ocloc)
		}
	}
	return library, oclocs, nil
}

// findLibIGC looks in the usual directories, and then a few levels down, where a build leaves it.
func findLibIGC(root string, usual []string) (library string) {
	const maxDepth = 4 // as in build/IGC/Release/libigc.so
	for _, dir := range usual {
		for _, name := range slices.Sorted(slices.Values(process.DirNames(dir))) {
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
