package process

import (
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A tracee is a child under ptrace. Only the thread that started it may call its methods.
type tracee struct {
	pid    int
	atRead unix.PtraceRegs // registers with which it begins its first read of standard input
}

// Stop signals that the options PTRACE_O_TRACESYSGOOD and PTRACE_O_TRACEFORK report.
const (
	syscallStop = unix.SIGTRAP | 0x80
	eventStop   = unix.SIGTRAP
)

var errTraceeGone = errors.New("the traced process ended or was sent a signal")

// runToFirstRead leaves the tracee stopped, with its first read of standard input cancelled.
func (t *tracee) runToFirstRead() error {
	if err := awaitStop(t.pid, eventStop); err != nil {
		return err
	}
	if err := unix.PtraceSetOptions(t.pid, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACEFORK|unix.PTRACE_O_EXITKILL); err != nil {
		return err
	}
	var regs unix.PtraceRegs
	for entering := true; ; entering = !entering {
		if err := t.step(syscallStop); err != nil {
			return err
		}
		if !entering {
			continue
		}
		if err := unix.PtraceGetRegs(t.pid, &regs); err != nil {
			return err
		}
		if regs.Orig_rax == unix.SYS_READ && regs.Rdi == 0 {
			break
		}
	}
	if len(DirNames(fmt.Sprintf("/proc/%d/task", t.pid))) != 1 {
		return errors.New("a fork would lose the other threads")
	}
	const syscallLength, noSyscall = 2, ^uint64(0)
	regs.Orig_rax = noSyscall
	t.atRead = regs
	t.atRead.Rip, t.atRead.Rax = regs.Rip-syscallLength, unix.SYS_READ
	if err := unix.PtraceSetRegs(t.pid, &regs); err != nil {
		return err
	}
	return t.step(syscallStop)
}

// runFork has the tracee fork, lets the fork read on, and waits for it to end.
func (t *tracee) runFork() (status syscall.WaitStatus, cpu time.Duration, err error) {
	// The tool may have opened its input anew, with an offset of its own.
	if err := t.call(unix.SYS_LSEEK, 0, io.SeekStart, syscallStop, syscallStop); err != nil {
		return 0, 0, err
	}
	// CLONE_PARENT makes the fork ours to reap.
	if err := t.call(unix.SYS_CLONE, unix.CLONE_PARENT|uint64(unix.SIGCHLD), 0, syscallStop, eventStop); err != nil {
		return 0, 0, err
	}
	message, err := unix.PtraceGetEventMsg(t.pid)
	if err != nil {
		return 0, 0, err
	}
	fork := int(message)
	err = errors.Join(t.step(syscallStop), awaitStop(fork, unix.SIGSTOP),
		unix.PtraceSetOptions(fork, unix.PTRACE_O_EXITKILL), unix.PtraceSetRegs(fork, &t.atRead))
	if err != nil {
		return 0, 0, err
	}
	var usage syscall.Rusage
	for signal := 0; ; signal = int(status.StopSignal()) {
		_ = unix.PtraceCont(fork, signal) // if it has been killed, the wait says so
		if err := wait(fork, &status, &usage); err != nil || !status.Stopped() {
			return status, time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
		}
	}
}

// call has the tracee make a system call whose second argument is zero, through the given stops.
func (t *tracee) call(number, first, third uint64, stops ...syscall.Signal) error {
	regs := t.atRead
	regs.Rax, regs.Rdi, regs.Rsi, regs.Rdx = number, first, 0, third
	err := unix.PtraceSetRegs(t.pid, &regs)
	for _, stop := range stops {
		if err == nil {
			err = t.step(stop)
		}
	}
	return err
}

func (t *tracee) step(want syscall.Signal) error {
	if err := unix.PtraceSyscall(t.pid, 0); err != nil {
		return err
	}
	return awaitStop(t.pid, want)
}

// awaitStop reaps nothing, so that the tracee's number stays its own until kill.
func awaitStop(pid int, want syscall.Signal) error {
	var info unix.Siginfo
	for errors.Is(unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WSTOPPED|unix.WNOWAIT, nil), unix.EINTR) {
		continue
	}
	var status syscall.WaitStatus
	if info.Code != childTrapped || wait(pid, &status, nil) != nil || status.StopSignal() != want {
		return errTraceeGone
	}
	return nil
}

func wait(pid int, status *syscall.WaitStatus, usage *syscall.Rusage) error {
	for {
		if _, err := syscall.Wait4(pid, status, unix.WALL, usage); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// kill ends the tracee and its forks, and reaps them.
func (t *tracee) kill() {
	killGroup(t.pid)
	for wait(-t.pid, nil, nil) == nil {
		continue
	}
}
