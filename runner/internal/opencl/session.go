package opencl

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A session is the state of a worker process: a device, its queue and the programs built on it.
type session struct {
	*api
	foundDevice
	context, queue handle
	shared         *sharedMemory // nil if the device has neither USM nor SVM
	programs       [numSlots]handle
}

// load loads the drivers and lists their devices. If igc is set, Intel's driver gets that library
// in place of the system's: it asks for libigc by name, and one that is loaded already wins.
func (s *session) load(igc string) (_ []foundDevice, err error) {
	if err := restoreFatalSignals(); err != nil {
		return nil, err
	}
	if igc != "" {
		const deepBind = 0x8 // RTLD_DEEPBIND, as the driver would load it
		if _, err := purego.Dlopen(igc, purego.RTLD_LAZY|deepBind); err != nil {
			return nil, fmt.Errorf("its library does not load beside this host's: %w", err)
		}
	}
	if s.api, err = loadAPI(); err != nil {
		return nil, err
	}
	return s.findDevices(), nil
}

// restoreFatalSignals takes these signals away from the Go runtime, which would answer a crash in
// the driver with a traceback and exit status 2. The parent must see the signal.
func restoreFatalSignals() error {
	signal, err := purego.Dlsym(purego.RTLD_DEFAULT, "signal")
	if err != nil {
		return err
	}
	const defaultAction = 0
	for _, number := range []syscall.Signal{
		syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGABRT, syscall.SIGTRAP,
	} {
		purego.SyscallN(signal, uintptr(number), defaultAction)
	}
	return nil
}

// open makes a context and a queue on the device that an earlier worker listed.
func (s *session) open(want *Device, igc string) error {
	devices, err := s.load(igc)
	if err != nil {
		return err
	}
	// A GPU that fails drops out of the list, and another device takes its index.
	if want.Index >= len(devices) || devices[want.Index].String() != want.String() ||
		devices[want.Index].PCIAddress != want.PCIAddress {
		return fmt.Errorf("the driver no longer lists %s", want)
	}
	s.foundDevice = devices[want.Index]
	var status Status
	id := s.id
	if s.context = s.createContext(0, 1, &id, 0, 0, &status); status != success {
		return check("clCreateContext", status)
	}
	if s.queue = s.createQueue(s.context, s.id, 0, &status); status != success {
		return check("clCreateCommandQueue", status)
	}
	switch {
	case s.USM:
		s.shared, err = s.bindUSM()
	case s.SVM:
		s.shared, err = s.bindSVM()
	}
	return err
}

// build replaces the program in a slot.
func (s *session) build(slot slot, spirv []byte, options string) error {
	if old := s.programs[slot]; old != 0 {
		s.releaseProgram(old)
	}
	var status Status
	program := s.createProgram(s.context, spirv, uintptr(len(spirv)), &status)
	if s.programs[slot] = program; status != success {
		return check("clCreateProgramWithIL", status)
	}
	id := s.id
	if status = s.buildProgram(program, 1, &id, options, 0, 0); status == success {
		return nil
	}
	log := infoText(func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) Status {
		return s.getBuildInfo(program, s.id, name, size, value, sizeOut)
	}, programBuildLog)
	return &CallError{Function: "clBuildProgram", Status: status, Log: log}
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
