package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"runtime/pprof"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
)

// A timedCampaign is one campaign, set up as igcfuzz fuzz would. Each runs in a new process, which has its own
// peak memory and starts with no warm tools.
type timedCampaign struct {
	Target, Toolchain string
	Seed              uint64
	Profile, Features string
	Kernels           int
	Known             []string
	BuiltinKnown      bool
	Jobs, BatchSize   int
	Turns             turns

	Leak       int    // bytes to hold on to for each kernel, which the memory check must catch
	CPUProfile string // a file for the harness's
	KeepIn     string // if set, the campaign pauses after each chunk, with its kernels in this directory; only with one job
}

// A measurement is what a campaign did and what it cost.
type measurement struct {
	finding.Counts
	IGC                  string
	Known, Findings, New int
	Compiles             int

	CPU        map[string]time.Duration // by program
	Wall       time.Duration
	PeakMemory int64
	Blocks     int // of IGC, first reached after the first tenth of the kernels

	// With KeepIn, the CPU time and the modules' kernels are also told apart by phase.
	StartUp, Testing, Triage phase
	Early, Late              liveHeap // within the first tenth of the kernels, and at the end

	Error string
}

// A reply comes at each pause of a campaign, and at its end. Any further request makes it go on.
type reply struct {
	Kept  int // kernels in KeepIn
	Final *measurement
}

const campaignKind = "bench"

// measure runs the campaign. In each pause it calls meanwhile with the kernels tested since the last.
func (t timedCampaign) measure(ctx context.Context, meanwhile func([]pair) error) (*measurement, error) {
	request, err := json.Marshal(t)
	if err != nil {
		return nil, err
	}
	worker, err := process.StartWorker(campaignKind, process.WorkerOptions{})
	if err != nil {
		return nil, err
	}
	defer worker.Close()
	for {
		var r reply
		data, err := worker.Call(ctx, request, 24*time.Hour)
		if err == nil {
			err = json.Unmarshal(data, &r)
		}
		switch {
		case err != nil:
			return nil, err
		case r.Final != nil && r.Final.Error != "":
			return nil, errors.New(r.Final.Error)
		case r.Final != nil:
			return r.Final, nil
		}
		pairs, err := readKept(t.KeepIn, r.Kept)
		if err == nil {
			err = meanwhile(pairs)
		}
		if err != nil {
			return nil, err
		}
	}
}

// A campaignServer runs one campaign, as far as its next pause for each request.
type campaignServer struct {
	replies chan reply
	resume  chan struct{}
}

func (s *campaignServer) serve(request []byte) []byte {
	if s.replies == nil {
		s.replies, s.resume = make(chan reply), make(chan struct{})
		go s.run(request)
	} else {
		s.resume <- struct{}{}
	}
	data, _ := json.Marshal(<-s.replies) // it holds only numbers and strings
	return data
}

func (s *campaignServer) run(request []byte) {
	var t timedCampaign
	var m measurement
	err := json.Unmarshal(request, &t)
	if err == nil {
		err = profiled(t.CPUProfile, func() error { return t.run(context.Background(), &m, s.pause) })
	}
	if err != nil {
		m.Error = err.Error()
	}
	s.replies <- reply{Final: &m}
}

func (s *campaignServer) pause(kept int) {
	s.replies <- reply{Kept: kept}
	<-s.resume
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

func (t timedCampaign) run(ctx context.Context, m *measurement, pause func(kept int)) (err error) {
	started := time.Now()
	config := campaign.Config{
		Seed: &t.Seed, Profile: t.Profile, Features: t.Features, Count: t.Kernels, Jobs: t.Jobs,
		Coverage: campaign.IfLong, Feedback: campaign.IfLong,
	}
	if config.Out, err = process.TempDir("campaign"); err != nil {
		return err
	}
	if config.Known, err = campaign.KnownBugs(t.Known, t.BuiltinKnown, config.Out, log.Printf); err != nil {
		return err
	}
	if config.Tester, err = difftest.Open(ctx, difftest.Options{Device: "emu:" + t.Target, Toolchain: t.Toolchain}); err != nil {
		return err
	}
	defer config.Tester.Close()
	device := &turnTaker{Device: config.Tester.Device, turns: t.Turns}
	config.Tester.Device, config.Tester.BatchSize = device, t.BatchSize
	publisher := &bundle.Publisher{Tester: config.Tester, Out: config.Out}
	defer publisher.Close()
	config.Publish = publisher.Publish

	r := &recorder{m: m, tester: config.Tester, dir: t.KeepIn, pause: pause, leak: t.Leak, current: &m.StartUp}
	if t.KeepIn != "" {
		config.Drawn, config.Progress = r.drawn, r.progress
	}
	result, err := campaign.Run(ctx, config)
	if err = errors.Join(err, r.err); err != nil {
		return err
	}
	r.endTask()
	m.CPU, m.Wall = cpuByProgram(), time.Since(started)-r.pausedWall-time.Duration(device.waited.Load()/int64(t.Jobs))
	m.Compiles, _ = config.Tester.Compiles()
	m.CPU[harness] -= r.pausedCPU
	m.Counts, m.IGC = result.Counts, config.Tester.Device.Info().IGC.Version
	m.Known, m.Findings, m.New = len(config.Known), len(result.Findings), result.NewFindings()
	m.Blocks = lateBlocks(result.Runs[0].Coverage, t.Kernels/10)
	m.PeakMemory, err = peakMemory()
	return err
}

// lateBlocks leaves out the blocks that the first kernels reach, which any fuzzer would.
func lateBlocks(coverage *finding.Coverage, first int) int {
	if coverage == nil {
		return 0
	}
	for _, point := range coverage.Points {
		if point.Kernels >= first {
			return coverage.Blocks - point.Blocks
		}
	}
	return 0
}
