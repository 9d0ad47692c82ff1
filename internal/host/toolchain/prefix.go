package toolchain

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// A prefix is a tree of unpacked packages, or what `make install` left. Nothing in it records
// where it is, so it can move.
type prefix string

// existing returns those of the paths under p that exist.
func (p prefix) existing(paths ...string) []string {
	var found []string
	for _, path := range paths {
		if path = filepath.Join(string(p), path); exists(path) {
			found = append(found, path)
		}
	}
	return found
}

func (p prefix) binDirs() []string { return p.existing("usr/local/bin", "usr/bin", "bin") }

func (p prefix) libraries() process.Libraries {
	l := process.Libraries{Dirs: p.existing("usr/local/lib", "usr/local/lib64", "usr/local/lib/x86_64-linux-gnu",
		"usr/lib/x86_64-linux-gnu", "lib/x86_64-linux-gnu", "usr/lib64", "lib64", "usr/lib", "lib")}
	for _, dir := range l.Dirs {
		// Packages also hold absolute links of this name, which lead to the host's loader.
		loader := filepath.Join(dir, "ld-linux-x86-64.so.2")
		if target, _ := os.Readlink(loader); !filepath.IsAbs(target) && exists(loader) {
			l.Loader = loader
			break
		}
	}
	return l
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// pathDirs returns the directories of a list such as PATH, leaving out relative ones as os/exec does.
func pathDirs(list string) []string {
	return slices.DeleteFunc(filepath.SplitList(list), func(dir string) bool { return !filepath.IsAbs(dir) })
}
