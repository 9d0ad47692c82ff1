package runner

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// maxBuilds is how many programs a worker builds before it is replaced, since compilers leak.
const maxBuilds = 200

// A process keeps its settings: IGC reads its variables once, and options leave their mark on them.
type settings struct {
	simd          int
	options       string
	fp64Emulation bool
}

func settingsOf(program Program) settings {
	return settings{program.SIMD, program.Options, program.FP64Emulation}
}

// job passes any -igc_opts as variables too. IGC reads that option only on its first call, which a
// driver may make for itself while it opens the device.
func (s settings) job() igc.Job {
	job := igc.Job{SIMD: s.simd, FP64Emulation: s.fp64Emulation}
	_, list, _ := strings.Cut(s.options, "-igc_opts '")
	list, _, _ = strings.Cut(list, "'")
	for setting := range strings.SplitSeq(list, ",") {
		if strings.Contains(setting, "=") {
			job.Env = append(job.Env, "IGC_"+strings.TrimSpace(setting))
		}
	}
	return job
}

// A pooledWorker is a worker process that is kept for many programs.
type pooledWorker struct {
	*driver.Worker
	settings settings
	builds   int
}

// A workerPool holds the workers that are idle.
type workerPool struct {
	mu      sync.Mutex
	idle    []*pooledWorker // the longest idle first
	stopped error           // why the device takes no more work
}

var errDeviceClosed = errors.New("the device is closed")

// take returns an idle worker that suits a program, or nil if there is none.
func (p *workerPool) take(program Program) *pooledWorker {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, w := range slices.Backward(p.idle) {
		if w.settings == settingsOf(program) && !program.Fresh {
			p.idle = slices.Delete(p.idle, i, i+1)
			return w
		}
	}
	return nil
}

// put keeps a healthy worker for later, or ends it.
func (p *workerPool) put(w *pooledWorker) {
	const spare = 6 // for the settings that a campaign goes through
	p.mu.Lock()
	if p.stopped == nil && w.builds < maxBuilds {
		p.idle, w = append(p.idle, w), nil
		if len(p.idle) >= runtime.GOMAXPROCS(0)+spare {
			w, p.idle = p.idle[0], p.idle[1:]
		}
	}
	p.mu.Unlock()
	if w != nil {
		w.Close()
	}
}

// stop ends the idle workers, and the others as they come back.
func (p *workerPool) stop(why error) {
	p.mu.Lock()
	idle := p.idle
	p.idle, p.stopped = nil, why
	p.mu.Unlock()
	for _, w := range idle {
		w.Close()
	}
}

// err returns what stop was given, or nil.
func (p *workerPool) err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stopped
}
