package igc

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// A worker is replaced after this many compiles, or once it has grown to this size.
const (
	maxWorkerCompiles = 500
	maxWorkerResident = 400 << 20
)

// oclocWorkers compile without starting IGC anew. Only their successes count: whatever else happens
// in one, the ocloc command repeats the job and has the last word. A crash or an error that is
// reported is therefore always that of one module in a fresh process.
type oclocWorkers struct {
	libOcloc string // empty if the command cannot be bypassed
	idle     process.Pool[*oclocWorker]

	mu       sync.Mutex
	jobs     int
	failures float64 // the share of recent jobs that failed
	served   bool    // a worker has succeeded, so workers can run here
	misses   int     // jobs in a row that the command could do and a worker could not

	lastSettings string // the options of the last job with -igc_opts
}

type oclocWorker struct {
	*process.Worker
	dir      string
	Compiles int
}

func (w *oclocWorker) Close() {
	w.Worker.Close()
	os.RemoveAll(w.dir)
}

// newOclocWorkers takes the path of the command's libocloc, if that is known.
func newOclocWorkers(ocloc *process.Program, libOcloc string) *oclocWorkers {
	ws := &oclocWorkers{}
	// A wrapper script may do more than call the library.
	needed, _ := process.NeededLibraries(ocloc.Path)
	if i := slices.IndexFunc(needed, func(name string) bool { return strings.HasPrefix(name, "libocloc") }); i >= 0 {
		if ws.libOcloc = libOcloc; libOcloc == "" {
			ws.libOcloc = needed[i]
		}
	}
	return ws
}

// suit reports whether a worker should try the job.
func (ws *oclocWorkers) suit(job Job) bool {
	// IGC reads its settings once, and changes some of them as it goes.
	if ws.libOcloc == "" || job.Fresh || job.DumpDir != "" || len(job.Env) > 0 || job.FP64Emulation {
		return false
	}
	// A failure costs a worker and two compiles, so while a crash is being shrunk the command is cheaper.
	const maxFailures, maxMisses = 0.3, 3
	ws.mu.Lock()
	defer ws.mu.Unlock()
	// A sweep of switches builds once with each, and a worker for that would only add its start-up.
	if strings.Contains(job.Options, "igc_opts") && job.Trace == nil {
		again := job.Options == ws.lastSettings
		if ws.lastSettings = job.Options; !again {
			return false
		}
	}
	return (job.Trace != nil || ws.jobs > 0 && ws.failures < maxFailures) && ws.misses < maxMisses
}

func (ws *oclocWorkers) proven() bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.served
}

// record notes how a job ended, and whether a worker tried it and whether that worker succeeded.
func (ws *oclocWorkers) record(failed, tried, served bool) {
	const weight = 0.125
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.jobs++
	ws.failures *= 1 - weight
	switch {
	case failed:
		ws.failures += weight
	case served:
		ws.served, ws.misses = true, 0
	case tried:
		ws.misses++
	}
}

// compileInWorker returns no zebin unless all went well. Its only errors are those that are not
// worth repeating: a timeout, and the failure of a divisible job.
func (c *Compiler) compileInWorker(ctx context.Context, job Job) ([]byte, error) {
	ws := c.workers
	key := workerKey(job)
	w, ok := ws.idle.Take(key)
	if !ok {
		if w = c.startWorker(job); w == nil {
			return nil, nil
		}
	}
	zebin, err := w.Call(ctx, c.request(job), job.Timeout)
	if err != nil || !isWholeELF(zebin) {
		w.Close()
		if f, ok := errors.AsType[*process.Failure](err); ok && f.Kind == process.TimedOut {
			f.Tool = "ocloc"
			return nil, f
		}
		if job.Divisible && ws.proven() && ctx.Err() == nil {
			return nil, &process.Failure{Tool: "ocloc", Kind: process.Crashed, Message: "one of the module's kernels does not build"}
		}
		return nil, nil
	}
	if w.Compiles++; w.Compiles >= maxWorkerCompiles || w.Resident() > maxWorkerResident {
		w.Close()
	} else {
		ws.idle.Put(key, w)
	}
	return zebin, nil
}

// workerKey is the same for jobs that one worker can do. The target and the options leave their mark on
// IGC's global settings, and breakpoints stay.
func workerKey(job Job) string {
	key := fmt.Sprintf("%q %q %d", job.Target, job.Options, job.SIMD)
	if job.Trace != nil {
		key += " " + job.Trace.Map
	}
	return key
}

func (c *Compiler) request(job Job) []byte {
	request := oclocRequest{LibOcloc: c.workers.libOcloc, LibIGC: c.Library, Args: job.args(inputFile), SPIRV: job.SPIRV}
	if job.Trace != nil {
		request.Ticket = &job.Trace.Ticket
	}
	var message bytes.Buffer
	_ = gob.NewEncoder(&message).Encode(request) // strings and numbers always encode
	return message.Bytes()
}

func (c *Compiler) startWorker(job Job) *oclocWorker {
	dir, err := process.TempDir("ocloc")
	if err != nil {
		return nil
	}
	w, err := process.StartWorker(oclocKind, process.WorkerOptions{Env: job.Environ(), Dir: dir, Libraries: c.Ocloc.Libraries})
	if err != nil { // as when this program needs a newer glibc than the toolchain's
		os.RemoveAll(dir)
		return nil
	}
	return &oclocWorker{Worker: w, dir: dir}
}
