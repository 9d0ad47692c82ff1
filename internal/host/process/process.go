package process

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/host/unwind"
)

// killPatience is how long a killed child may take to die.
const killPatience = 10 * time.Second

// A process is a child that leads a process group.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{} // closed when it has ended; finish then reaps it
	stack  atomic.Pointer[[]unwind.Frame]
}

// starter runs functions on a thread that lasts as long as the program. A child's parent-death
// signal fires when the thread that started it ends, and Go may end any other thread.
var starter = sync.OnceValue(func() chan<- func() {
	calls := make(chan func())
	go func() {
		runtime.LockOSThread()
		for call := range calls {
			call()
		}
	}()
	return calls
})

func start(cmd *exec.Cmd, traced bool) (*process, error) {
	if traced {
		return startTraced(cmd)
	}
	started := make(chan error)
	starter() <- func() { started <- startGroup(cmd, false) }
	if err := <-started; err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, exited: make(chan struct{})}
	go func() {
		// While the leader is unreaped its number cannot pass to a stranger, so the group is safe to kill.
		for errors.Is(unix.Waitid(unix.P_PID, p.pid(), nil, unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
			continue
		}
		close(p.exited)
	}()
	return p, nil
}

// startGroup starts cmd as a process group that cannot outlive this process, nor the calling thread.
func startGroup(cmd *exec.Cmd, traced bool) error {
	if _, err := janitor(); err != nil {
		return err
	}
	disableCoreDumps()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL, Ptrace: traced}
	cmd.WaitDelay = killPatience // a daemon that left the group may hold the pipes for ever
	mark := markVariable + "=" + rand.Text()
	cmd.Env = append(cmd.Env, mark)
	tellJanitor(watchMark, mark)
	defer tellJanitor(forgetMark, mark)
	if err := cmd.Start(); err != nil {
		return err
	}
	tellJanitor(watchGroup, cmd.Process.Pid)
	return nil
}

// disableCoreDumps lowers this process's limit, which children inherit. A limit of one byte, unlike
// zero, also stops a dump that the host pipes to a crash reporter.
var disableCoreDumps = sync.OnceFunc(func() {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_CORE, &limit) == nil {
		limit.Cur = min(limit.Max, 1)
		_ = unix.Setrlimit(unix.RLIMIT_CORE, &limit) // any value up to Max is allowed
	}
})

func (p *process) pid() int { return p.cmd.Process.Pid }

// finish kills what is left of the group, and returns the leader's status and CPU time.
func (p *process) finish() (syscall.WaitStatus, time.Duration) {
	killGroup(p.pid())
	select {
	case <-p.exited:
	case <-time.After(killPatience): // stuck in the kernel, as on a wedged GPU
		go p.cmd.Wait() //nolint:errcheck // only reaps it, if it ever dies
		return syscall.WaitStatus(syscall.SIGKILL), 0
	}
	_ = p.cmd.Wait() // the status says more
	state := p.cmd.ProcessState
	if state == nil { // reaped by the system, because whoever started us ignores SIGCHLD
		return syscall.WaitStatus(syscall.SIGKILL), 0
	}
	return state.Sys().(syscall.WaitStatus), state.UserTime() + state.SystemTime()
}

func killGroup(leader int) {
	_ = unix.Kill(-leader, unix.SIGKILL) // it may be empty already
	tellJanitor(forgetGroup, leader)
}

// A capture keeps the end of a child's output, and signals when there is too much.
type capture struct {
	keep, limit int64
	overflow    chan<- struct{}

	mu    sync.Mutex
	data  []byte
	total int64
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.total += int64(len(p)); c.total > c.limit {
		select {
		case c.overflow <- struct{}{}:
		default:
		}
		return len(p), nil
	}
	c.data = append(c.data, p...)
	if extra := int64(len(c.data)) - c.keep; extra > c.keep {
		c.data = slices.Clone(c.data[extra:])
	}
	return len(p), nil
}

func (c *capture) bytes() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.data)
}

func (c *capture) overflowed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total > c.limit
}

func (c *capture) reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.data, c.total = nil, 0
}
