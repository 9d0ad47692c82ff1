package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/ebitengine/purego"
)

// A Library is a shared library in this process.
type Library uintptr

// OpenLoader loads an API's loader. The error is a *LoaderError.
func OpenLoader(name string) (Library, error) {
	library, err := purego.Dlopen(name, purego.RTLD_NOW)
	if err != nil {
		return 0, &LoaderError{Message: err.Error()}
	}
	return Library(library), nil
}

// Symbol returns the address of one of the library's functions, or 0.
func (l Library) Symbol(name string) uintptr {
	address, _ := purego.Dlsym(uintptr(l), name)
	return address
}

// Bind points each Go function variable at the C function of its name.
func Bind(lookUp func(name string) uintptr, functions map[string]any) error {
	for name, variable := range functions {
		address := lookUp(name)
		if address == 0 {
			return fmt.Errorf("%s is missing", name)
		}
		purego.RegisterFunc(variable, address)
	}
	return nil
}

// dieOfFatalSignals makes a crash end this process at once, by its own signal. Go's handler would
// exit with status 2. IGC takes any signal that has no handler and jumps back to its caller, which
// hides the signal and, if the crash was inside malloc, deadlocks. So the handler is raise itself.
func dieOfFatalSignals() error {
	const onStack, noDefer, resetHandler = 0x08000000, 0x40000000, 0x80000000
	libc := Library(purego.RTLD_DEFAULT)
	type action struct { // glibc's struct sigaction
		handler uintptr
		_       [16]uint64
		flags   uint32
		_       uintptr
	}
	var sigaction func(number syscall.Signal, act, old *action) int32
	if err := Bind(libc.Symbol, map[string]any{"sigaction": &sigaction}); err != nil {
		return err
	}
	for _, number := range []syscall.Signal{
		syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGABRT, syscall.SIGTRAP,
	} {
		if sigaction(number, &action{handler: libc.Symbol("raise"), flags: onStack | noDefer | resetHandler}, nil) != 0 {
			return fmt.Errorf("cannot handle %v", number)
		}
	}
	return nil
}

// preloadIGC makes Intel's driver take this libigc in place of the system's: it asks for the library
// by name, and one that is loaded already wins.
func preloadIGC(path string) error {
	const deepBind = 0x8 // RTLD_DEEPBIND, as the driver would load it
	if _, err := purego.Dlopen(path, purego.RTLD_LAZY|deepBind); err != nil {
		return fmt.Errorf("its library does not load beside this host's: %w", err)
	}
	return nil
}

// loadedIGCs returns the path of each libigc in this process, lowest version first.
func loadedIGCs() ([]string, error) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return nil, err
	}
	var paths []string
	for line := range strings.Lines(string(maps)) {
		if start := strings.IndexByte(line, '/'); start >= 0 {
			if path := strings.TrimSpace(line[start:]); strings.HasPrefix(filepath.Base(path), "libigc.so") {
				paths = append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil, errors.New("the driver has loaded no libigc")
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(filepath.Base(a), filepath.Base(b)) })
	return slices.Compact(paths), nil
}
