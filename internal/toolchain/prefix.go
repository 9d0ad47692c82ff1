package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// libraries says where a program finds its shared libraries. The zero value means the host's.
type libraries struct {
	loader string // the dynamic loader that belongs to a private glibc, if there is one
	dirs   []string
}

// command returns c changed to run program with these libraries.
func (l libraries) command(program string, c Command) Command {
	dirs := l.dirs
	if inherited := os.Getenv("LD_LIBRARY_PATH"); inherited != "" {
		dirs = append(slices.Clip(dirs), inherited)
	}
	c.Path = program
	switch path := strings.Join(dirs, ":"); {
	case l.loader != "":
		// The host's loader cannot load another glibc, so LD_LIBRARY_PATH alone would not do.
		c.Path, c.Args = l.loader, slices.Concat([]string{"--library-path", path, program}, c.Args)
	case len(l.dirs) > 0:
		c.Env = append(slices.Clip(c.Env), "LD_LIBRARY_PATH="+path)
	}
	return c
}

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

func (p prefix) libraries() libraries {
	l := libraries{dirs: p.existing("usr/local/lib", "usr/local/lib64", "usr/local/lib/x86_64-linux-gnu",
		"usr/lib/x86_64-linux-gnu", "lib/x86_64-linux-gnu", "usr/lib64", "lib64", "usr/lib", "lib")}
	for _, dir := range l.dirs {
		// Packages also hold absolute links of this name, which lead to the host's loader.
		loader := filepath.Join(dir, "ld-linux-x86-64.so.2")
		if target, _ := os.Readlink(loader); !filepath.IsAbs(target) && exists(loader) {
			l.loader = loader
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
