// Package igc compiles SPIR-V with one build of IGC, through ocloc.
package igc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// A Compiler is an ocloc and the IGC that it loads, ready for use by many goroutines.
type Compiler struct {
	Ocloc   *process.Program
	Library string // the path of libigc

	workers *oclocWorkers
}

// New returns a compiler that is known to work.
func New(ocloc *process.Program, library string) *Compiler {
	return &Compiler{ocloc, library, newOclocWorkers(ocloc, "")}
}

// IdleWorkers returns how many processes are waiting for a job.
func (c *Compiler) IdleWorkers() int { return len(c.workers.idle.Idle()) }

// Close ends the compiler's idle workers.
func (c *Compiler) Close() { c.workers.idle.Close() }

var (
	loadedLibrary = regexp.MustCompile(`(?m)calling init: (.*/(libigc|libocloc)\w*\.so[^/\n]*)$`)
	soughtLibrary = regexp.MustCompile(`(?m)find library=(\S+) |trying file=|calling init: .*/([^/\n]+)$`)
	loaderLine    = regexp.MustCompile(`(?m)^ *\d+:\t.*\n`)
)

// Try has ocloc compile a kernel, and asks the dynamic loader which libigc did the work. If
// want is not empty, it must be that one.
func Try(ctx context.Context, ocloc *process.Program, want string) (*Compiler, error) {
	dir, err := process.TempDir("probe")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, inputFile), EmptyKernel(nil), 0o600); err != nil {
		return nil, err
	}
	var exit process.Exit
	loaded := map[string]string{}
	// ocloc loads IGC only for a target that it knows, and a legacy ocloc stops at Gen11.
	for _, target := range []string{"tgllp", "skl"} {
		if exit, err = ocloc.Run(ctx, process.Command{Args: Job{Target: target}.args(inputFile), Dir: dir, Env: []string{"LD_DEBUG=libs"}}); err != nil {
			return nil, err
		}
		for _, match := range loadedLibrary.FindAllSubmatch(exit.Stderr, -1) {
			loaded[string(match[2])] = string(match[1])
		}
		if !bytes.Contains(append(exit.Stdout, exit.Stderr...), []byte("Cannot get HW Info")) {
			break
		}
	}
	c := &Compiler{Library: loaded["libigc"], Ocloc: ocloc, workers: newOclocWorkers(ocloc, loaded["libocloc"])}
	if c.Library == "" {
		return nil, fmt.Errorf("%s cannot load IGC: %s", ocloc.Path, loadProblem(exit))
	}
	if want != "" && !SameFile(c.Library, want) {
		return nil, fmt.Errorf("%s loads %s instead of %s", ocloc.Path, c.Library, want)
	}
	exit.Stderr = loaderLine.ReplaceAll(exit.Stderr, nil)
	// A build may lack the target; any other failure would turn every kernel into a finding.
	if err := oclocError(exit); err != nil && !process.IsKind(err, process.Unsupported) {
		return nil, fmt.Errorf("%s with %s cannot compile an empty kernel: %s", ocloc.Path, c.Library, err.Error())
	}
	return c, nil
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// libraryPackages names the packages of libraries that a set of .deb files may lack.
var libraryPackages = map[string]string{
	"libigc":          IGCPackage,
	"libigdfcl":       "libigdfcl2 (Intel's releases call it intel-igc-opencl-2)",
	"libopencl-clang": "libigdfcl2 or libopencl-clang (Intel's releases call it intel-igc-opencl-2)",
	"libocloc":        OclocPackage,
	"libstdc++":       "libstdc++6",
	"libz":            "zlib1g",
	"libzstd":         "libzstd1",
}

var (
	tooOldLibrary = regexp.MustCompile("([^/\\s]+): (?:error: version lookup error: )?version `(\\S+)' not found")
	absentLibrary = regexp.MustCompile(`([^/\s]+): cannot open shared object file`)
)

// loadProblem explains from the loader's trace why ocloc did not get as far as starting libigc.
func loadProblem(exit process.Exit) string {
	if match := tooOldLibrary.FindSubmatch(exit.Stderr); match != nil {
		return fmt.Sprintf("it needs %s, which the %s here is too old to have; add the packages libc6 and libstdc++6 of the release it was built for",
			match[2], match[1])
	}
	// The loader gives up at the first library that it cannot find.
	var sought string
	for _, match := range soughtLibrary.FindAllSubmatch(exit.Stderr, -1) {
		if len(match[1]) > 0 {
			sought = string(match[1])
		} else if string(match[2]) == sought {
			sought = ""
		}
	}
	if match := absentLibrary.FindSubmatch(exit.Stderr); match != nil {
		sought = string(match[1])
	}
	if sought == "" {
		return cmp.Or(process.Summary(append(exit.Stdout, loaderLine.ReplaceAll(exit.Stderr, nil)...)), "it gives no reason")
	}
	stem, _, _ := strings.Cut(sought, ".so")
	return fmt.Sprintf("%s is missing; it comes in the package %s", sought,
		cmp.Or(libraryPackages[stem], "that `apt-file search "+sought+"` names"))
}

// The packages that hold ocloc and IGC, for messages.
const (
	OclocPackage = "intel-ocloc (intel-opencl-icd in older releases)"
	IGCPackage   = "libigc2 (Intel's releases call it intel-igc-core-2)"
)
