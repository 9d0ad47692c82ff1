// Package toolchain finds, installs and identifies the outside programs: IGC, Intel's drivers, LLVM,
// the SPIR-V translator and SPIRV-Tools.
package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
)

// Names of toolchains with a meaning of their own.
const (
	Default = "current" // Debian sid's IGC, with every helper tool
	System  = "system"  // the IGC installed on the host
)

// An Identity says which build of IGC a toolchain holds. What cannot be told is "unknown".
type Identity struct {
	Version     string `json:"version"`      // such as 2.40.14
	Packager    string `json:"packager"`     // such as Debian or Intel
	LLVMVersion string `json:"llvm_version"` // of the LLVM inside IGC
	LibraryHash string `json:"library_hash"` // the SHA-256 of libigc, in hexadecimal
}

// An IGC is one build of the compiler, ready for use by many goroutines.
type IGC struct {
	Name string // as given to OpenIGC
	Identity
	*igc.Compiler

	root string // the toolchain's directory; empty for System
}

// A NotInstalledError says that Install would provide what is missing.
type NotInstalledError struct{ Name string }

func (e *NotInstalledError) Error() string {
	return fmt.Sprintf("toolchain %s is not installed: run `igcfuzz toolchain install %[1]s`", e.Name)
}

// OpenIGC opens a toolchain: system, the name of an installed one, or the path of an install prefix
// or a build tree. The empty string means Default.
func OpenIGC(ctx context.Context, spec string) (*IGC, error) {
	spec = cmp.Or(spec, Default)
	igc, err := openIGC(ctx, spec)
	if _, ok := errors.AsType[*NotInstalledError](err); ok {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("toolchain %s: %w", spec, err)
	}
	igc.Name = spec
	return igc, nil
}

func openIGC(ctx context.Context, spec string) (*IGC, error) {
	if spec == System {
		return openSystem(ctx)
	}
	if validName.MatchString(spec) {
		m, err := readManifest(spec)
		if err == nil {
			return openInstalled(ctx, m)
		}
		if !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		if IsDebian(spec) {
			return nil, &NotInstalledError{Name: spec}
		}
	}
	if info, err := os.Stat(spec); err != nil || !info.IsDir() {
		return nil, errors.New("not current, legacy, bookworm, system, an installed toolchain or a directory")
	}
	return openTree(ctx, spec)
}

// openInstalled runs nothing if the toolchain has its own ocloc, since Install has tried it.
func openInstalled(ctx context.Context, m manifest) (*IGC, error) {
	library := filepath.Join(m.dir, m.Library)
	if !exists(library) {
		return nil, fmt.Errorf("%s is missing; remove %s and install the toolchain again", library, m.dir)
	}
	if ocloc := prefix(m.dir).ocloc(); ocloc != nil {
		return &IGC{Identity: m.Identity, Compiler: igc.New(ocloc, library), root: m.dir}, nil
	}
	igc, err := openTree(ctx, m.dir)
	if err == nil {
		igc.Identity = m.Identity
	}
	return igc, err
}

func openSystem(ctx context.Context) (*IGC, error) {
	ocloc := systemOcloc()
	if ocloc == nil {
		return nil, errors.New("ocloc is not on PATH: install the package " + igc.OclocPackage)
	}
	return identify(ctx, ocloc, "")
}

// openTree opens a directory that holds libigc, with its own ocloc or else a borrowed one.
func openTree(ctx context.Context, dir string) (*IGC, error) {
	library, oclocs, err := searchTree(dir)
	if err != nil {
		return nil, err
	}
	var reasons []string
	for _, ocloc := range oclocs {
		igc, err := identify(ctx, ocloc, library)
		if err == nil {
			igc.root, err = filepath.Abs(dir)
			return igc, err
		}
		if ctx.Err() != nil {
			return nil, err
		}
		reasons = append(reasons, err.Error())
	}
	if len(reasons) == 0 {
		return nil, fmt.Errorf("there is no ocloc in it, and none to borrow: install the package %s, or run `igcfuzz toolchain install %s`",
			igc.OclocPackage, Default)
	}
	return nil, errors.New(strings.Join(reasons, "; "))
}
