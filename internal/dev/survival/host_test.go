package survival

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
)

// A host is a directory in which igcfuzz works, with a temporary directory of its own.
type host struct {
	*testing.T
	dir, temp, out string
}

// newHost returns a host that must be clean when the test ends.
func newHost(t *testing.T) *host {
	t.Parallel()
	dir := t.TempDir()
	h := &host{t, dir, filepath.Join(dir, "tmp"), filepath.Join(dir, "out")}
	must.Do(h, os.Mkdir(h.temp, 0o700))
	t.Cleanup(h.wantClean)
	return h
}

// write makes a file, which may be a script.
func (h *host) write(name, text string) {
	h.Helper()
	path := filepath.Join(h.dir, name)
	must.Do(h, os.MkdirAll(filepath.Dir(path), 0o700))
	// A file that another test's child inherits while it is open cannot be executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must.Do(h, os.WriteFile(path, []byte(text), 0o700))
}

func (h *host) has(pattern string) bool {
	matches, _ := fs.Glob(os.DirFS(h.dir), pattern)
	return len(matches) > 0
}

// wantClean waits for the janitor, and then wants no process, temporary file or core dump.
func (h *host) wantClean() {
	h.Helper()
	h.awaitQuiet()
	must.Do(h, filepath.WalkDir(h.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		if filepath.Dir(path) == h.temp || strings.HasPrefix(name, "core") || name[0] == '.' && name != ".lock" {
			h.Errorf("left behind: %s", path)
		}
		return nil
	}))
}

func (h *host) awaitQuiet() {
	h.Helper()
	processtest.Eventually(h, "no process is left with MARK="+h.temp, func() bool { return processtest.Marked(h.temp) == nil })
}

// A process is one invocation of igcfuzz.
type process struct {
	*host
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	ended          chan struct{}
}

// start runs igcfuzz in a process group of its own, as a shell does, with core dumps allowed.
func (h *host) start(args ...string) *process {
	h.Helper()
	p := &process{host: h, ended: make(chan struct{})}
	p.cmd = exec.Command("sh", append([]string{"-c", `ulimit -c "$(ulimit -H -c)"; exec "$@"`, "sh", tooltest.Igcfuzz(h.T)}, args...)...)
	p.cmd.Dir, p.cmd.Env = h.dir, append(os.Environ(), "TMPDIR="+h.temp, "MARK="+h.temp)
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	must.Do(h, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // wantExit reads the status
		close(p.ended)
	}()
	h.Cleanup(p.kill)
	return p
}

func (p *process) pid() int { return p.cmd.Process.Pid }

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// runUntil waits for something that must happen while igcfuzz runs.
func (p *process) runUntil(what string, holds func() bool) {
	p.Helper()
	processtest.Eventually(p, what, func() bool {
		if p.hasEnded() {
			p.Fatalf("%v before %s:\n%s", p.cmd.ProcessState, what, &p.stderr)
		}
		return holds()
	})
}

// wantExit waits for the end, and wants a status and something said on standard error.
func (p *process) wantExit(status int, says string) *process {
	p.Helper()
	processtest.Eventually(p, "igcfuzz ends", p.hasEnded)
	if p.cmd.ProcessState.ExitCode() != status || !strings.Contains(p.stderr.String(), says) {
		p.Fatalf("%q: %v, want status %d and %q:\n%s%s", p.cmd.Args[4:], p.cmd.ProcessState, status, says, &p.stdout, &p.stderr)
	}
	return p
}

// cpu returns the time that igcfuzz itself has computed: a clock that load does not disturb.
func (p *process) cpu() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(int32(^p.pid()<<3|2), &now) // the clock that clock_getcpuclockid(3) names; zero once it has ended
	return time.Duration(now.Nano())
}
