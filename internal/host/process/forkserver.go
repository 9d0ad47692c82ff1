package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Nine tenths of the time that an LLVM tool spends on a small module goes on loading libLLVM and
// registering its options. A fork server is the real tool, stopped under ptrace as it first reads its
// standard input. Each input goes to a fork of it, so that runs share the start-up and nothing else.
// Where ptrace is not allowed, or IGCFUZZ_FORK_SERVER is off, tools start in the ordinary way.
type forkServer struct {
	name    string
	streams [3]*os.File // in memory, and shared with every fork
	tracee  *tracee
	calls   chan func() // run by the thread that traces
}

// streamingTools do nothing that depends on their input before they read it.
var streamingTools = []string{"llvm-as", "llvm-dis", "llvm-spirv", "llc", "opt", "spirv-val"}

// forkServers decides which command lines are worth a fork server, and keeps the idle ones.
type forkServers struct {
	idle Pool[*forkServer]

	mu     sync.Mutex
	usable map[string]bool // of the command lines seen before
}

// filter runs c in a fork of a fork server. If ok is false, the caller must run c itself.
func (ts *forkServers) filter(ctx context.Context, tool *Program, c Command) (exit Exit, ok bool) {
	if !slices.Contains(streamingTools, tool.Name) || len(c.Stdin) == 0 || !slices.Contains(c.Args, "-") {
		return exit, false
	}
	key := strings.Join(c.Args, "\x00")
	t, ok := ts.idle.Take(key)
	if !ok {
		// A command line that is used once gains nothing.
		if !ts.note(key, true) {
			return exit, false
		}
		var err error
		if t, err = tool.forkServer(ctx, c); err != nil {
			ts.note(key, ctx.Err() != nil)
			return exit, false
		}
	}
	exit, err := t.run(ctx, c)
	if err != nil || exit.HitLimit() {
		t.Close()
	} else {
		ts.idle.Put(key, t)
	}
	return exit, err == nil
}

// note records a use of a command line, and reports whether it was used before and never proved unusable.
func (ts *forkServers) note(key string, usable bool) bool {
	const maxKeys = 256
	ts.mu.Lock()
	defer ts.mu.Unlock()
	was, seen := ts.usable[key]
	if ts.usable == nil || len(ts.usable) > maxKeys {
		ts.usable = map[string]bool{}
	}
	ts.usable[key] = usable && (was || !seen)
	return was
}

// CheckForkServer says why an LLVM tool has to start anew for each module, if it has to.
func (p *Program) CheckForkServer(ctx context.Context) error {
	t, err := p.forkServer(ctx, Command{Args: []string{"-", "-o", "-"}})
	if err == nil {
		t.Close()
	}
	return err
}

func (p *Program) forkServer(ctx context.Context, c Command) (*forkServer, error) {
	if setting := os.Getenv("IGCFUZZ_FORK_SERVER"); setting != "" && setting != "on" {
		return nil, fmt.Errorf("IGCFUZZ_FORK_SERVER is %q", setting)
	}
	if _, isELF := NeededLibraries(p.Path); !isELF {
		return nil, fmt.Errorf("%s is a script, which may do anything before it reads", p.Path)
	}
	return startForkServer(ctx, p.Command(c))
}

func startForkServer(ctx context.Context, c Command) (*forkServer, error) {
	t := &forkServer{name: c.title(), calls: make(chan func())}
	go func() {
		runtime.LockOSThread() // the thread ends with the goroutine
		for call := range t.calls {
			call()
		}
	}()
	err := t.start(c)
	if err == nil {
		_, err = t.supervised(ctx, c.limits(), t.tracee.runToFirstRead)
		addCPUTime(t.name, processCPUTime(t.tracee.pid))
	}
	if err != nil {
		t.Close()
		return nil, fmt.Errorf("cannot stop %s under ptrace: %w", t.name, err)
	}
	return t, nil
}

func (t *forkServer) start(c Command) error {
	for i := range t.streams {
		var err error
		if t.streams[i], err = memoryFile(t.name, nil); err != nil {
			return err
		}
	}
	cmd := c.command()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.streams[0], t.streams[1], t.streams[2]
	started := make(chan error)
	t.calls <- func() { started <- startGroup(cmd, true) }
	if err := <-started; err != nil {
		return err
	}
	t.tracee = &tracee{pid: cmd.Process.Pid}
	_ = cmd.Process.Release() // the tracing thread waits for it
	size := uint64(cmp.Or(c.MaxOutput, DefaultMaxOutput)) + 1
	return unix.Prlimit(t.tracee.pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: size}, nil)
}

// supervised has the tracing thread do some work, and kills the fork server if that breaks a limit.
func (t *forkServer) supervised(ctx context.Context, l limits, work func() error) (Exit, error) {
	var err error
	done := make(chan struct{})
	t.calls <- func() { err = work(); close(done) }
	exit := supervise(ctx, t.tracee.pid, l, done, nil)
	if exit.HitLimit() || ctx.Err() != nil {
		_ = unix.Kill(-t.tracee.pid, unix.SIGKILL) // it may have ended by itself
	}
	<-done
	return exit, cmp.Or(ctx.Err(), err)
}

func (t *forkServer) run(ctx context.Context, c Command) (Exit, error) {
	for _, f := range t.streams {
		if _, err := f.Seek(0, io.SeekStart); err != nil {
			return Exit{}, err
		}
	}
	if _, err := t.streams[0].WriteAt(c.Stdin, 0); err != nil {
		return Exit{}, err
	}
	var status syscall.WaitStatus
	exit, err := t.supervised(ctx, c.limits(), func() (err error) {
		var cpu time.Duration
		before := processCPUTime(t.tracee.pid)
		status, cpu, err = t.tracee.runFork()
		addCPUTime(t.name, cpu+max(0, processCPUTime(t.tracee.pid)-before))
		return err
	})
	if err != nil {
		return exit, err
	}
	limit := cmp.Or(c.MaxOutput, DefaultMaxOutput)
	stdout, outSize, outErr := drain(t.streams[1], limit)
	stderr, errSize, errErr := drain(t.streams[2], maxLog)
	exit.Stdout, exit.Stderr, exit.Overflowed = stdout, stderr, max(outSize, errSize) > limit
	exit.setStatus(status)
	return exit, errors.Join(outErr, errErr, t.streams[0].Truncate(0))
}

// drain empties a file, and returns its last bytes and the size that it had.
func drain(f *os.File, keep int64) ([]byte, int64, error) {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, 0, err
	}
	data := make([]byte, min(size, keep))
	_, err = f.ReadAt(data, size-int64(len(data)))
	return data, size, errors.Join(err, f.Truncate(0))
}

func (t *forkServer) Close() {
	done := make(chan struct{})
	t.calls <- func() {
		if t.tracee != nil {
			t.tracee.kill()
		}
		close(done)
	}
	<-done
	close(t.calls)
	for _, f := range t.streams {
		f.Close()
	}
}
