// Package process runs outside programs. They crash and hang often, so each is a child with limits.
//
// An error of type *Failure blames the program. Any other error means that the job could not be
// done, as when the disk is full or somebody killed the child, and is never a finding.
package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/host/unwind"
)

// The limits of a child whose Command names none.
const (
	DefaultTimeout   = time.Minute
	DefaultMaxMemory = 4 << 30
	DefaultMaxOutput = 256 << 20
)

// maxLog bounds what is kept of a child's diagnostics.
const maxLog = 1 << 20

// A Command is a program to run once. A zero limit means the default.
type Command struct {
	Path  string
	Args  []string // without the program's name
	Env   []string // added to this process's environment, from which IGC_* is removed
	Dir   string
	Stdin []byte
	Files [][]byte // further input, which the child finds at FilePath(0) and on

	// Timeout counts the time that the process group computes or sleeps, and not the time that it
	// waits for a core, so that a loaded host causes no timeouts.
	Timeout   time.Duration
	MaxMemory int64 // resident bytes of the process group
	MaxOutput int64 // bytes of each of standard output and standard error

	// Traced runs it under ptrace, for the stack of a crash. It cannot start where that is not allowed.
	Traced bool

	name  string // for messages and CPUTimes; Path's last element if empty
	shell bool   // an exit code over 128 stands for a signal
}

// An Exit says how a child ended. When a limit ended it, Signal is empty.
type Exit struct {
	Stdout []byte
	Stderr []byte         // the last mebibyte or so
	Code   int            // -1 if it was killed
	Signal string         // such as SIGSEGV
	Stack  []unwind.Frame // of a traced child at its first fault, even one that it caught

	TimedOut, Overflowed, OutOfMemory bool
}

// Shell returns the command that runs a user's command line.
func Shell(commandLine string) Command {
	return Command{Path: "/bin/sh", Args: []string{"-c", commandLine}, name: commandLine, shell: true}
}

// Run runs c in a process group of its own, which ends when c does, and when this process does.
// It returns an error if c could not start, if it was killed from outside, or if ctx ended.
func Run(ctx context.Context, c Command) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	limit, overflow := cmp.Or(c.MaxOutput, DefaultMaxOutput), make(chan struct{}, 1)
	stdout := &capture{keep: limit, limit: limit, overflow: overflow}
	stderr := &capture{keep: maxLog, limit: limit, overflow: overflow}
	cmd := c.command()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	for _, data := range c.Files {
		file, err := memoryFile(c.title(), data)
		if err != nil {
			return Exit{}, fmt.Errorf("cannot start %s: %w", c.title(), err)
		}
		defer file.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	}
	p, err := start(cmd, c.Traced)
	if err != nil {
		return Exit{}, fmt.Errorf("cannot start %s: %w", c.title(), err)
	}
	exit := supervise(ctx, p.pid(), c.limits(), p.exited, overflow)
	status, cpu := p.finish()
	addCPUTime(c.title(), cpu)
	exit.Stdout, exit.Stderr, exit.Stack = stdout.bytes(), stderr.bytes(), p.crashStack()
	exit.Overflowed = stdout.overflowed() || stderr.overflowed()
	exit.setStatus(status)
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	if c.shell {
		if err := exit.readShellCode(); err != nil {
			return exit, fmt.Errorf("cannot run %q: %w", c.title(), err)
		}
	}
	return exit, exit.interruption(c.title())
}

func (c Command) title() string { return cmp.Or(c.name, filepath.Base(c.Path)) }

func (c Command) limits() limits {
	return limits{cmp.Or(c.Timeout, DefaultTimeout), cmp.Or(c.MaxMemory, DefaultMaxMemory)}
}

func (c Command) command() *exec.Cmd {
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Dir, cmd.Env = c.Dir, childEnv(c.Env)
	return cmd
}

// childEnv returns this process's environment without what would change a compiler's behaviour
// unrecorded, and with extra.
func childEnv(extra []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "IGC_") })
	// Symbolizing the stack of a crashed LLVM tool takes seconds.
	return slices.Concat(env, []string{"NEO_CACHE_PERSISTENT=0", "LLVM_DISABLE_SYMBOLIZATION=1"}, extra)
}

// HitLimit reports whether a limit ended the child.
func (e *Exit) HitLimit() bool { return e.TimedOut || e.Overflowed || e.OutOfMemory }

func (e *Exit) setStatus(status syscall.WaitStatus) {
	e.Code = status.ExitStatus()
	if status.Signaled() && !e.HitLimit() {
		e.Signal = unix.SignalName(status.Signal())
	}
}

// readShellCode interprets the exit codes that sh reserves.
func (e *Exit) readShellCode() error {
	const notExecutable, notFound, signalBase, lastSignal = 126, 127, 128, 31
	switch {
	case e.Code == notExecutable || e.Code == notFound:
		return errors.New(Summary(e.Stderr))
	case e.Code > signalBase && e.Code <= signalBase+lastSignal:
		e.Signal, e.Code = unix.SignalName(syscall.Signal(e.Code-signalBase)), -1
	}
	return nil
}

// interruption returns an error if the child died of a signal that no fault of its own raises.
func (e *Exit) interruption(name string) error {
	switch e.Signal {
	case "SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGXFSZ", "SIGUSR1", "SIGUSR2":
		return fmt.Errorf("%s was killed from outside by %s", name, e.Signal)
	}
	return nil
}
