package process

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/host/unwind"
)

// workerVariable tells a copy of this program which kind of worker to be.
const workerVariable = "IGCFUZZ_WORKER"

// Requests and replies have descriptors of their own, since libraries print to the standard ones.
const requestFD, replyFD = 3, 4

// ServeIfWorker never returns if StartWorker started this process for the given kind. Call it from
// an init function; serve then runs on the main thread.
func ServeIfWorker(kind string, serve func(request []byte) []byte) {
	if os.Getenv(workerVariable) != kind {
		return
	}
	os.Unsetenv(workerVariable)
	unix.CloseOnExec(requestFD)
	unix.CloseOnExec(replyFD)
	requests, replies := os.NewFile(requestFD, "requests"), os.NewFile(replyFD, "replies")
	var reply []byte // the first, empty, says that the worker is ready
	for writeFrame(replies, reply) == nil {
		request, err := readFrame(requests, math.MaxInt32)
		if err != nil {
			break
		}
		reply = serve(request)
	}
	unix.Exit(0)
}

// WorkerOptions are a worker's environment and limits, as in a Command.
type WorkerOptions struct {
	Env       []string
	Dir       string
	MaxMemory int64
	MaxOutput int64 // bytes printed during one call, and bytes of one reply
	Libraries Libraries
	Traced    bool
}

// A Worker is a copy of this program that answers requests, one at a time, so that a library can
// crash or hang without taking the program with it.
type Worker struct {
	command           Command
	process           *process
	requests, replies *os.File
	output            *capture
	overflow          chan struct{}

	mu      sync.Mutex
	ended   bool
	counted time.Duration // the CPU time already in CPUTimes
}

// StartWorker starts a worker of a kind for which this program calls ServeIfWorker.
func StartWorker(kind string, options WorkerOptions) (*Worker, error) {
	self := ownExecutable()
	if options.Libraries.Loader != "" { // to the loader, "self" would be the loader
		self = fmt.Sprintf("/proc/%d/exe", os.Getpid())
	}
	c := options.Libraries.Command(self, Command{
		Env: append(slices.Clip(options.Env), workerVariable+"="+kind), Dir: options.Dir,
		MaxMemory: options.MaxMemory, MaxOutput: cmp.Or(options.MaxOutput, DefaultMaxOutput), Traced: options.Traced, name: kind,
	})
	w, err := launchWorker(c)
	if err == nil {
		_, err = w.exchange(context.Background(), func() error { return nil }, DefaultTimeout)
	}
	if err != nil { // never a Failure: no input is to blame
		return nil, fmt.Errorf("cannot start the %s worker: %s", kind, err.Error())
	}
	return w, nil
}

func launchWorker(c Command) (*Worker, error) {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirRequests.Close()
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		requests.Close()
		return nil, err
	}
	defer theirReplies.Close()
	w := &Worker{command: c, requests: requests, replies: replies, overflow: make(chan struct{}, 1)}
	w.output = &capture{keep: maxLog, limit: c.MaxOutput, overflow: w.overflow}
	cmd := c.command()
	if c.Path == ownExecutable() {
		cmd.Args[0] = "igcfuzz-" + c.name
	}
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = w.output, w.output, []*os.File{theirRequests, theirReplies}
	if w.process, err = start(cmd, c.Traced); err != nil {
		requests.Close()
		replies.Close()
		return nil, err
	}
	return w, nil
}

// Call sends a request and waits for the reply; timeout counts as Command.Timeout does. The error
// is a *Failure if the request made the worker die or hang. After any error the worker has ended.
func (w *Worker) Call(ctx context.Context, request []byte, timeout time.Duration) ([]byte, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.process.exited:
		w.end(Exit{})
		return nil, fmt.Errorf("the %s worker ended between requests", w.command.name)
	default:
	}
	w.output.reset()
	return w.exchange(ctx, func() error { return writeFrame(w.requests, request) }, timeout)
}

func (w *Worker) exchange(ctx context.Context, send func() error, timeout time.Duration) ([]byte, error) {
	var reply []byte
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err = send(); err == nil {
			reply, err = readFrame(w.replies, w.command.MaxOutput)
		}
		if err != nil && !errors.Is(err, errLongFrame) {
			<-w.process.exited // killing it now would hide why it is dying
		}
	}()
	w.command.Timeout = timeout
	exit := supervise(ctx, w.process.pid(), w.command.limits(), done, w.overflow)
	if ctx.Err() != nil {
		w.end(exit)
		return nil, ctx.Err()
	}
	if !exit.HitLimit() {
		if err == nil {
			w.countCPU(processCPUTime(w.process.pid()))
			return reply, nil
		}
		exit.Overflowed = errors.Is(err, errLongFrame)
	}
	return nil, workerDeath(w.command.name, w.end(exit))
}

var (
	// The Go runtime catches a fault in a library, prints this, and exits with status 2.
	runtimeSignal = regexp.MustCompile(`(?m)^(SIG[A-Z]+): .*\nPC=|^fatal error: unexpected signal.*\n\[signal (SIG[A-Z]+)`)
	runtimePanic  = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
)

func workerDeath(kind string, exit Exit) error {
	if at := runtimeSignal.FindSubmatchIndex(exit.Stderr); at != nil && !exit.HitLimit() {
		exit.Signal = string(runtimeSignal.Expand(nil, []byte("$1$2"), exit.Stderr, at))
		exit.Stderr = exit.Stderr[:at[0]]
	} else if line := runtimePanic.Find(exit.Stderr); line != nil && exit.Code == 2 {
		return fmt.Errorf("a bug in the %s worker: %s", kind, exit.Stderr[max(0, len(exit.Stderr)-4<<10):])
	}
	err := exit.Err(kind)
	if err == nil {
		return &Failure{Tool: kind, Kind: Crashed, Message: "exited without a reply"}
	}
	if f, ok := errors.AsType[*Failure](err); ok && f.Kind == Rejected {
		f.Kind, f.Status = Crashed, exit.Code
	}
	return err
}

// CrashStack returns the stack of a traced worker at its first fault, even one that a library caught.
func (w *Worker) CrashStack() []unwind.Frame { return w.process.crashStack() }

// Pid returns the worker's process id.
func (w *Worker) Pid() int { return w.process.pid() }

// Resident returns the bytes of memory that the worker holds.
func (w *Worker) Resident() int64 { return processUsage(w.process.pid()).resident }

// Close ends the worker, after any call in progress. Closing twice is harmless.
func (w *Worker) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.end(Exit{})
}

func (w *Worker) end(exit Exit) Exit {
	if w.ended {
		return exit
	}
	w.ended = true
	status, cpu := w.process.finish()
	w.countCPU(cpu)
	w.requests.Close()
	w.replies.Close()
	exit.Stderr = w.output.bytes()
	exit.setStatus(status)
	return exit
}

func (w *Worker) countCPU(total time.Duration) {
	if total > w.counted {
		addCPUTime(w.command.name, total-w.counted)
		w.counted = total
	}
}

var errLongFrame = errors.New("message too long")

func writeFrame(w io.Writer, data []byte) error {
	_, err := w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(data))), data...))
	return err
}

func readFrame(r io.Reader, limit int64) ([]byte, error) {
	var size uint64
	if err := binary.Read(r, binary.LittleEndian, &size); err != nil {
		return nil, err
	}
	if size > uint64(limit) {
		return nil, errLongFrame
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r, data)
	return data, err
}
