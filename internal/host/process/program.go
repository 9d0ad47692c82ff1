package process

import (
	"context"
	"debug/elf"
	"os"
	"slices"
	"strings"
)

// A Program is an executable with the libraries that it needs. It is safe for many goroutines.
type Program struct {
	Name      string // without a version suffix
	Path      string
	Libraries Libraries

	forkServers forkServers
}

// Run runs the program as c describes; c.Path is ignored.
func (p *Program) Run(ctx context.Context, c Command) (Exit, error) { return Run(ctx, p.Command(c)) }

// Command returns c with the Path, Args and Env that start the program.
func (p *Program) Command(c Command) Command {
	c.name = p.Name
	return p.Libraries.Command(p.Path, c)
}

// Filter runs the program on stdin and returns its standard output, or what Exit.Err returns. For an LLVM
// tool that reads "-", it costs a fraction of Run.
func (p *Program) Filter(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	c := Command{Args: args, Stdin: stdin}
	exit, ok := p.forkServers.filter(ctx, p, c)
	if !ok {
		var err error
		if exit, err = p.Run(ctx, c); err != nil {
			return nil, err
		}
	}
	if err := exit.Err(p.Name); err != nil {
		return nil, err
	}
	return exit.Stdout, nil
}

// Libraries says where a program finds its shared libraries. The zero value means the host's.
type Libraries struct {
	Loader string // the dynamic loader that belongs to a private glibc, if there is one
	Dirs   []string
}

// Command returns c changed to run program with these libraries.
func (l Libraries) Command(program string, c Command) Command {
	dirs := l.Dirs
	if inherited := os.Getenv("LD_LIBRARY_PATH"); inherited != "" {
		dirs = append(slices.Clip(dirs), inherited)
	}
	c.Path = program
	switch path := strings.Join(dirs, ":"); {
	case l.Loader != "":
		// The host's loader cannot load another glibc, so LD_LIBRARY_PATH alone would not do.
		c.Path, c.Args = l.Loader, slices.Concat([]string{"--library-path", path, program}, c.Args)
	case len(l.Dirs) > 0:
		c.Env = append(slices.Clip(c.Env), "LD_LIBRARY_PATH="+path)
	}
	return c
}

// NeededLibraries returns what a program links against.
func NeededLibraries(program string) (names []string, isELF bool) {
	object, err := elf.Open(program)
	if err != nil {
		return nil, false
	}
	defer object.Close()
	names, _ = object.ImportedLibraries() // none, if they cannot be read
	return names, true
}
