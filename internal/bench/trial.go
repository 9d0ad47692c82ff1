package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle"
	"github.com/igcfuzz/igcfuzz/internal/campaign"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/heap"
	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// A trial is one campaign. Each runs in a new process, which has its own peak memory and starts
// with no warm tools.
type trial struct {
	Target, Toolchain string
	Seed              uint64
	Features          string
	Kernels           int
	Known             []string
	BuiltinKnown      bool
	Jobs, BatchSize   int

	Profile string // a file for the harness's CPU profile
	KeepIn  string // a directory for the kernels as they were tested; only with one job
}

// A measurement is what a trial did and what it cost.
type measurement struct {
	finding.Counts
	IGC                  string
	Known, Findings, New int

	CPU        map[string]time.Duration // by program
	Wall       time.Duration
	PeakMemory int64
	MeanLive   int64 // bytes of heap in use, over the second half of the tasks

	// With KeepIn, the CPU time and the modules' kernels are also told apart by phase.
	StartUp, Testing, Triage phase

	Error string
}

const trialKind = "bench"

func (t trial) measure(ctx context.Context) (*measurement, error) {
	request, err := json.Marshal(t)
	if err != nil {
		return nil, err
	}
	worker, err := toolchain.StartWorker(trialKind, toolchain.WorkerOptions{})
	if err != nil {
		return nil, err
	}
	defer worker.Close()
	reply, err := worker.Call(ctx, request, 24*time.Hour)
	if err != nil {
		return nil, err
	}
	m := new(measurement)
	if err = json.Unmarshal(reply, m); err == nil && m.Error != "" {
		err = errors.New(m.Error)
	}
	return m, err
}

func serveTrial(request []byte) []byte {
	var t trial
	var m measurement
	err := json.Unmarshal(request, &t)
	if err == nil {
		err = profiled(t.Profile, func() error { return t.run(context.Background(), &m) })
	}
	if err != nil {
		m.Error = err.Error()
	}
	reply, _ := json.Marshal(m) // it holds only numbers and strings
	return reply
}

func profiled(path string, work func() error) error {
	if path == "" {
		return work()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}

func (t trial) run(ctx context.Context, m *measurement) (err error) {
	started := time.Now()
	config := campaign.Config{Seed: &t.Seed, Features: t.Features, Count: t.Kernels, Jobs: t.Jobs}
	if config.Out, err = toolchain.TempDir("campaign"); err != nil {
		return err
	}
	if config.Known, err = campaign.KnownBugs(t.Known, t.BuiltinKnown); err != nil {
		return err
	}
	if config.Tester, err = difftest.Open(ctx, difftest.Options{Device: "emu:" + t.Target, Toolchain: t.Toolchain}); err != nil {
		return err
	}
	defer config.Tester.Close()
	config.Tester.BatchSize = t.BatchSize
	publisher := &bundle.Publisher{Tester: config.Tester, Out: config.Out}
	defer publisher.Close()
	config.Publish = publisher.Publish

	r := &recorder{m: m, tester: config.Tester, dir: t.KeepIn, current: &m.StartUp}
	if t.KeepIn != "" {
		config.Drawn = r.drawn
	}
	var live []int64
	config.Progress = func(campaign.Progress) {
		if live = append(live, heap.Live()); t.KeepIn != "" {
			r.endTask()
		}
	}
	result, err := campaign.Run(ctx, config)
	if err = errors.Join(err, r.err); err != nil {
		return err
	}
	r.endTask()
	m.CPU, m.Wall = cpuByProgram(), time.Since(started)
	m.Counts, m.IGC = result.Counts, config.Tester.Device.Info().IGC.Version
	m.Known, m.Findings, m.New = len(config.Known), len(result.Findings), result.NewFindings()
	live = live[len(live)/2:]
	for _, bytes := range live {
		m.MeanLive += bytes / int64(len(live))
	}
	m.PeakMemory, err = peakMemory()
	return err
}

// A phase is the cost of one kind of work.
type phase struct {
	CPU                  time.Duration
	Compiles, Recompiles int // as Tester.Compiles counts them
}

// A recorder keeps the kernels of a campaign that has one job, and books each of its tasks to a
// phase: one that draws kernels is testing, and any other is triage.
type recorder struct {
	m      *measurement
	tester *difftest.Tester
	dir    string

	current *phase
	booked  phase
	kernels int
	err     error
}

func (r *recorder) drawn(c *kernel.Case) {
	if r.current == &r.m.StartUp {
		r.endTask()
	}
	r.current = &r.m.Testing
	if r.err == nil {
		r.err = os.WriteFile(kernelFile(r.dir, r.kernels), c.Marshal(), 0o600)
	}
	r.kernels++
}

func (r *recorder) endTask() {
	now := phase{CPU: total(cpuByProgram())}
	now.Compiles, now.Recompiles = r.tester.Compiles()
	r.current.CPU += now.CPU - r.booked.CPU
	r.current.Compiles += now.Compiles - r.booked.Compiles
	r.current.Recompiles += now.Recompiles - r.booked.Recompiles
	r.booked, r.current = now, &r.m.Triage
}

func kernelFile(dir string, n int) string { return filepath.Join(dir, strconv.Itoa(n)+".ll") }

// A pair is a kernel with flatten off and on. They are one case if flatten changes nothing.
type pair struct {
	off, on      *kernel.Case
	number, size int
}

// kept reads the kernels that the trial tested.
func (t trial) kept(ctx context.Context) ([]pair, error) {
	pairs := make([]pair, t.Kernels)
	for n := range pairs {
		source, err := os.ReadFile(kernelFile(t.KeepIn, n))
		if err != nil {
			return nil, err
		}
		off, err := kernel.Parse(fmt.Sprint("kernel ", n), source)
		if err != nil {
			return nil, err
		}
		on, err := difftest.Flatten(ctx, []*kernel.Case{off})
		if err != nil {
			return nil, err
		}
		pairs[n] = pair{off, on[0].Case, n, minimize.Measure(off).Instructions}
	}
	return pairs, nil
}
