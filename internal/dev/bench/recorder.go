package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/passes"
)

// A phase is the cost of one kind of work.
type phase struct {
	CPU                  time.Duration
	Compiles, Recompiles int // as Tester.Compiles counts them
}

// A recorder hands on the kernels of a campaign that has one job, and books each of its tasks to a
// phase: one that draws kernels is testing, and any other is triage.
type recorder struct {
	m      *measurement
	tester *difftest.Tester
	dir    string
	pause  func(kept int)
	leak   int

	leaked  [][]byte
	current *phase
	booked  phase
	kept    int // kernels of the current task
	err     error

	pausedCPU, pausedWall time.Duration
}

func (r *recorder) drawn(c *kernel.Case) {
	if r.current == &r.m.StartUp {
		r.endTask()
	}
	r.current = &r.m.Testing
	r.offTheClock(func() { // holding them until the task ends would add to its memory
		r.err = cmp.Or(r.err, os.WriteFile(kernelFile(r.dir, r.kept), c.Marshal(), 0o600))
	})
	if r.kept++; r.leak > 0 {
		r.leaked = append(r.leaked, make([]byte, r.leak))
	}
}

// A liveHeap is what a campaign holds on to after some kernels.
type liveHeap struct {
	Kernels int
	Bytes   uint64
}

// progress ends a task. The last reading for a number of kernels stands, since their failures are explained by then.
func (r *recorder) progress(p campaign.Progress) {
	r.endTask()
	early := p.Kernels <= p.Total/10 || r.m.Early.Kernels == 0
	if !early && p.Kernels < p.Total {
		return
	}
	r.offTheClock(func() {
		runtime.GC()
		runtime.GC() // the second empties the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if r.m.Late = (liveHeap{p.Kernels, stats.HeapAlloc}); early {
			r.m.Early = r.m.Late
		}
	})
}

func (r *recorder) endTask() {
	if r.kept > 0 && r.err == nil {
		r.offTheClock(func() { r.pause(r.kept) })
	}
	r.kept = 0
	now := phase{CPU: total(cpuByProgram()) - r.pausedCPU}
	now.Compiles, now.Recompiles = r.tester.Compiles()
	r.current.CPU += now.CPU - r.booked.CPU
	r.current.Compiles += now.Compiles - r.booked.Compiles
	r.current.Recompiles += now.Recompiles - r.booked.Recompiles
	r.booked, r.current = now, &r.m.Triage
}

func (r *recorder) offTheClock(work func()) {
	cpu, started := ownCPU(), time.Now()
	work()
	r.pausedCPU += ownCPU() - cpu
	r.pausedWall += time.Since(started)
}

func kernelFile(dir string, n int) string { return filepath.Join(dir, strconv.Itoa(n)+".ll") }

// A pair is a kernel with flatten off and on. They are one case if flatten changes nothing.
type pair struct {
	off, on      *kernel.Case
	number, size int
}

// readKept reads the kernels that a recorder handed on.
func readKept(dir string, count int) ([]pair, error) {
	pairs := make([]pair, count)
	for n := range pairs {
		source, err := os.ReadFile(kernelFile(dir, n))
		if err != nil {
			return nil, err
		}
		off, err := kernel.Parse(fmt.Sprint("kernel ", n), source)
		if err != nil {
			return nil, err
		}
		pairs[n] = pair{off, difftest.Apply(off, passes.Pass{Run: passes.Flatten}), n, minimize.Measure(off).Instructions}
	}
	return pairs, nil
}
