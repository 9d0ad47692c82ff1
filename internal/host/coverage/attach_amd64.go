package coverage

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// trapState is all that the signal handler knows. It runs amid the library's code, and so cannot be Go.
type trapState struct {
	base              uintptr // where the file's first byte would be, going by its code
	size              uintptr
	original, patched *byte
	log               *uint64
	next, capacity    int
	tag               uint64 // in the upper half
}

var trap trapState

// handlerAddresses returns the handler of SIGTRAP, and the code through which it returns.
func handlerAddresses() (handler, restorer uintptr)

// Attach has this process, which has loaded the library and is not running it, report to a trace.
// A process can serve only one Map.
func Attach(ticket Ticket) error {
	if trap.log == nil {
		if err := replaceCode(ticket); err != nil {
			return err
		}
	}
	trap.tag, trap.next = uint64(ticket.Tag)<<32, ticket.LogFrom
	return nil
}

func replaceCode(ticket Ticket) error {
	library, err := os.Open(ticket.Library)
	if err != nil {
		return err
	}
	defer library.Close()
	shared, err := os.OpenFile(ticket.Shared, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer shared.Close()
	start, end, offset, err := findCode(library)
	if err != nil {
		return err
	}
	v, err := mapViews(library, shared)
	if err != nil {
		return err
	}
	const siginfo, hasRestorer, onStack = 0x4, 0x4000000, 0x8000000
	action := struct{ handler, flags, restorer, mask uintptr }{flags: siginfo | hasRestorer | onStack, mask: ^uintptr(0)}
	action.handler, action.restorer = handlerAddresses()
	if _, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGTRAP), uintptr(unsafe.Pointer(&action)), 0, 8, 0, 0); errno != 0 {
		return fmt.Errorf("the host forbids handling breakpoints: %w", errno)
	}
	if _, _, errno := unix.Syscall6(unix.SYS_MMAP, start, end-start, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED|unix.MAP_FIXED, shared.Fd(), offset); errno != 0 {
		return fmt.Errorf("the host forbids running code from shared memory: %w", errno)
	}
	trap = trapState{
		base: start - offset, size: uintptr(len(v.original)),
		original: &v.original[0], patched: &v.patched[0], log: &v.log[0], capacity: len(v.log),
	}
	return nil
}

// findCode returns where the loader has mapped the code of this very file.
func findCode(library *os.File) (start, end, offset uintptr, err error) {
	want, statErr := library.Stat()
	maps, err := os.ReadFile("/proc/self/maps")
	if err = errors.Join(statErr, err); err != nil {
		return 0, 0, 0, err
	}
	for line := range strings.Lines(string(maps)) {
		_, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "/")
		if _, err := fmt.Sscanf(line, "%x-%x r-xp %x", &start, &end, &offset); err != nil {
			continue
		}
		if info, err := os.Stat("/" + path); err == nil && os.SameFile(info, want) {
			return start, end, offset, nil
		}
	}
	return 0, 0, 0, errors.New("the worker has loaded another library")
}
