package process

import (
	"errors"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/host/unwind"
)

// startTraced is start for a child whose stack is wanted if it crashes. A tracer sees a signal before
// any handler does, and IGC, ocloc and the Go runtime all have handlers that destroy the evidence.
// It fails where ptrace is not allowed.
func startTraced(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // only this thread may trace; it ends with the goroutine, after the child
		// The child inherits this from the thread. Without it, where a wild pointer strikes varies from run to run.
		const noRandomAddresses = 0x40000 // ADDR_NO_RANDOMIZE, which a container may refuse
		_, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, noRandomAddresses, 0, 0)
		err := startGroup(cmd, true)
		if started <- err; err == nil {
			p.trace()
			close(p.exited)
		}
	}()
	return p, <-started
}

// trace passes on the child's signals until it ends, and leaves it unreaped.
func (p *process) trace() {
	for crashed := false; ; {
		var info unix.Siginfo
		if err := unix.Waitid(unix.P_PID, p.pid(), &info, unix.WEXITED|unix.WSTOPPED|unix.WNOWAIT, nil); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || info.Code != childTrapped {
			return
		}
		// Resuming the child clears the stop. Taking it with a wait could reap one that has been killed since.
		signal := stopSignal(&info)
		switch signal {
		case unix.SIGTRAP: // from exec
			signal = 0
		case unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGABRT:
			if !crashed { // a later one is a handler's
				crashed = true
				stack := unwind.Stack(p.pid())
				p.stack.Store(&stack)
			}
		}
		_ = unix.PtraceCont(p.pid(), int(signal)) // if it has been killed, the wait says so
	}
}

const childTrapped = 4 // CLD_TRAPPED

// stopSignal returns si_status, which package unix leaves unnamed.
func stopSignal(info *unix.Siginfo) syscall.Signal {
	type childInfo struct {
		_            [3]int32
		_            [0]uintptr // aligns the union
		_, _, status int32      // after the pid and the uid
	}
	return syscall.Signal((*childInfo)(unsafe.Pointer(info)).status)
}

// crashStack returns the stack at the first signal that a fault raised, if the child is traced.
func (p *process) crashStack() []unwind.Frame {
	if stack := p.stack.Load(); stack != nil {
		return *stack
	}
	return nil
}
