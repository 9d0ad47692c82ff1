package toolchain

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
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
	idle     pool[*oclocWorker]

	mu       sync.Mutex
	jobs     int
	failures float64 // the share of recent jobs that failed
	served   bool    // a worker has succeeded, so workers can run here
	misses   int     // jobs in a row that the command could do and a worker could not
}

type oclocWorker struct {
	*Worker
	compiles int
}

func (w *oclocWorker) Close() {
	w.Worker.Close()
	os.RemoveAll(w.command.Dir)
}

// newOclocWorkers takes the path of the command's libocloc, if that is known.
func newOclocWorkers(ocloc *Tool, libOcloc string) *oclocWorkers {
	ws := &oclocWorkers{}
	// A wrapper script may do more than call the library.
	needed, _ := neededLibraries(ocloc.Path)
	if i := slices.IndexFunc(needed, func(name string) bool { return strings.HasPrefix(name, "libocloc") }); i >= 0 {
		if ws.libOcloc = libOcloc; libOcloc == "" {
			ws.libOcloc = needed[i]
		}
	}
	return ws
}

func neededLibraries(program string) (names []string, isELF bool) {
	object, err := elf.Open(program)
	if err != nil {
		return nil, false
	}
	defer object.Close()
	names, _ = object.ImportedLibraries() // none, if they cannot be read
	return names, true
}

// suit reports whether a worker should try the job.
func (ws *oclocWorkers) suit(job Job) bool {
	// IGC reads its settings once, and changes some of them as it goes.
	if ws.libOcloc == "" || job.Fresh || job.DumpDir != "" || len(job.Env) > 0 || strings.Contains(job.Options, "igc_opts") {
		return false
	}
	// A failure costs a worker and two compiles, so while a crash is being shrunk the command is cheaper.
	const maxFailures, maxMisses = 0.3, 3
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.jobs > 0 && ws.failures < maxFailures && ws.misses < maxMisses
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
func (igc *IGC) compileInWorker(ctx context.Context, job Job) ([]byte, error) {
	ws := igc.workers
	var request bytes.Buffer
	if gob.NewEncoder(&request).Encode(oclocRequest{ws.libOcloc, igc.Library, job.args(inputFile), job.SPIRV}) != nil {
		return nil, nil //nolint:nilerr // the command does the job instead
	}
	// The target and the options leave their mark on IGC's global settings.
	key := fmt.Sprintf("%q %q %d", job.Target, job.Options, job.SIMD)
	w, ok := ws.idle.take(key)
	if !ok {
		if w = igc.startWorker(job); w == nil {
			return nil, nil
		}
	}
	zebin, err := w.Call(ctx, request.Bytes(), job.Timeout)
	if err != nil || !isWholeELF(zebin) {
		w.Close()
		if f, ok := errors.AsType[*Failure](err); ok && f.Kind == TimedOut {
			f.Tool = "ocloc"
			return nil, f
		}
		if job.Divisible && ws.proven() && ctx.Err() == nil {
			return nil, &Failure{Tool: "ocloc", Kind: Crashed, Message: "one of the module's kernels does not build"}
		}
		return nil, nil
	}
	if w.compiles++; w.compiles >= maxWorkerCompiles || processUsage(w.process.pid()).resident > maxWorkerResident {
		w.Close()
	} else {
		ws.idle.put(key, w)
	}
	return zebin, nil
}

func (igc *IGC) startWorker(job Job) *oclocWorker {
	dir, err := TempDir("ocloc")
	if err != nil {
		return nil
	}
	w, err := StartWorker(oclocKind, WorkerOptions{Env: job.Environ(), Dir: dir, runtime: igc.ocloc.libraries})
	if err != nil { // as when this program needs a newer glibc than the toolchain's
		os.RemoveAll(dir)
		return nil
	}
	return &oclocWorker{Worker: w}
}
