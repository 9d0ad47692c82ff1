package campaign

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// quiet returns a campaign whose kernels are too plain to meet a bug.
func quiet(t *testing.T, count int) Config {
	t.Helper()
	return Config{Tester: testers.Open(t, difftest.Options{}), Out: t.TempDir(), Seed: new(uint64(5)), Count: count, Features: "none"}
}

func mustRun(t *testing.T, config Config) *Result {
	t.Helper()
	return must.Get(Run(t.Context(), config))(t)
}

func TestShardsPartitionTheSeeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := &finding.Run{Seed: rapid.Uint64().Draw(t, "seed"), Count: rapid.IntRange(0, 100).Draw(t, "count"), Shard: 1, Shards: 1}
		seeds := func(run *finding.Run) (list []uint64) {
			for n := range share(run) {
				list = append(list, kernelSeed(run, n))
			}
			return list
		}
		var got []uint64
		shards := rapid.IntRange(1, 9).Draw(t, "shards")
		for i := range shards {
			got = append(got, seeds(&finding.Run{Seed: whole.Seed, Count: whole.Count, Shard: i + 1, Shards: shards})...)
		}
		want := seeds(whole)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) || len(slices.Compact(want)) != whole.Count {
			t.Fatalf("shards hold %v, the campaign %v", got, want)
		}
	})
}

func TestGapsFillEachNumberOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const limit = 60
		var list []finding.Range
		for _, from := range rapid.SliceOfN(rapid.IntRange(0, limit-5), 0, 6).Draw(t, "done") {
			list = withRange(list, finding.Range{From: from, To: from + 5})
		}
		filled := total(list)
		for gap, ok := firstGap(list, 7, limit); ok; gap, ok = firstGap(list, 7, limit) {
			list, filled = withRange(list, gap), filled+gap.To-gap.From
		}
		if filled != limit || !slices.Equal(list, []finding.Range{{To: limit}}) {
			t.Fatalf("filled %d numbers, ending with %v", filled, list)
		}
	})
}

// opened returns a campaign that is ready for tasks.
func opened(t *testing.T, config Config) *campaign {
	t.Helper()
	dir := must.Get(openDirectory(config.Out, false))(t)
	t.Cleanup(dir.close)
	return must.Get(newCampaign(t.Context(), config, dir))(t)
}

func TestChunkIsTestedWhileItIsDrawn(t *testing.T) {
	const size = drawStep + 5
	config := quiet(t, size)
	var compiledBefore []int // each kernel was drawn
	config.Drawn = func(*kernel.Case) {
		all, _ := config.Tester.Compiles()
		compiledBefore = append(compiledBefore, all)
	}
	c := opened(t, config)
	must.Do(t, (&chunk{Range: finding.Range{To: size}}).run(t.Context(), c))
	if len(compiledBefore) != size || compiledBefore[size-1] < difftest.DefaultBatchSize {
		t.Errorf("compiles before each of %d kernels was drawn: %v", size, compiledBefore)
	}
	// The first kernel is one of those that run again alone.
	if all, _ := config.Tester.Compiles(); c.run.Kernels != size || c.run.Verdicts[finding.Pass] != size || all != size+1 {
		t.Errorf("got %d kernels, %v and %d compiles", c.run.Kernels, c.run.Verdicts, all)
	}
}

func TestOneBugsDirectoryDoesNotHoldUpAnothers(t *testing.T) {
	known := must.Get(KnownBugs(nil, true, "", t.Errorf))(t)
	config := quiet(t, 1)
	meet := make(chan struct{})
	config.Publish = func(context.Context, *finding.Finding) error {
		select {
		case meet <- struct{}{}:
		case <-meet:
		case <-time.After(time.Minute):
			return errors.New("the other finding was not published meanwhile")
		}
		return nil
	}
	c := opened(t, config)
	var group errgroup.Group
	for _, f := range known[:2] {
		group.Go(func() error {
			c.mu.Lock()
			return c.saveAndUnlock(t.Context(), &bug{}, c.listed(f))
		})
	}
	if err := group.Wait(); err != nil {
		t.Error(err)
	}
}

func TestResumeGoesOnAndNothingIsOverwritten(t *testing.T) {
	config := quiet(t, 10)
	mustRun(t, config)
	_, err := Run(t.Context(), config)
	processtest.WantPlainError(t, err, "--resume")

	config.Resume, config.Seed = true, new(uint64(6))
	_, err = Run(t.Context(), config)
	processtest.WantPlainError(t, err, `its seed is "5"`)

	config.Seed, config.Features, config.Count = nil, "", 25
	result := mustRun(t, config)
	if run := result.Runs[0]; run.Seed != 5 || result.Verdicts[finding.Pass] != 25 || !slices.Equal(run.Done, []finding.Range{{To: 25}}) {
		t.Errorf("got %+v", run)
	}
}

func TestDirectoryMustBeOursAlone(t *testing.T) {
	config := quiet(t, 1)
	held := must.Get(openDirectory(config.Out, false))(t)
	_, err := Run(t.Context(), config)
	processtest.WantPlainError(t, err, "another igcfuzz")
	held.close()

	config.Out, config.Resume = t.TempDir(), true
	must.Do(t, os.WriteFile(filepath.Join(config.Out, "thesis.tex"), nil, 0o600))
	_, err = Run(t.Context(), config)
	processtest.WantPlainError(t, err, "not empty")
	if entries, _ := os.ReadDir(config.Out); len(entries) != 1 {
		t.Errorf("the directory now holds %v", entries)
	}
}

func TestDurationEndsAnEndlessCampaign(t *testing.T) {
	config := quiet(t, 0)
	config.Duration = time.Nanosecond
	_, err := Run(t.Context(), config)
	processtest.WantPlainError(t, err, "before it tested a kernel")
}

func TestInterruptionLeavesNoFindingAndResumes(t *testing.T) {
	config := quiet(t, 64)
	ctx, cancel := context.WithCancel(t.Context())
	config.Progress = func(Progress) { cancel() }
	result, err := Run(ctx, config)
	if !errors.Is(err, context.Canceled) || result.Kernels == 0 || result.Kernels == 64 || len(result.Findings) != 0 {
		t.Fatalf("got %v after %d kernels, with %d findings", err, result.Kernels, len(result.Findings))
	}
	config.Progress, config.Resume = nil, true
	if result = mustRun(t, config); result.Verdicts[finding.Pass] != 64 || result.Kernels != 64 {
		t.Errorf("got %+v", result.Counts)
	}
}

// A brokenDevice stands in for hardware on which the first launches fail.
type brokenDevice struct {
	runner.Device
	kind     runner.FailureKind
	failures atomic.Int64
}

func (d *brokenDevice) Info() runner.Info {
	info := d.Device.Info()
	info.Emulated = false
	return info
}

func (d *brokenDevice) Run(ctx context.Context, p runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	results, err := d.Device.Run(ctx, p, launches)
	for i := range results {
		if d.failures.Add(-1) >= 0 {
			results[i] = runner.Result{Failure: &runner.Failure{Kind: d.kind, Message: "broken on purpose"}}
		}
	}
	return results, err
}

func withBrokenDevice(config Config, kind runner.FailureKind, failures int64) Config {
	device := &brokenDevice{Device: config.Tester.Device, kind: kind}
	device.failures.Store(failures)
	config.Tester, config.Jobs = config.Tester.WithDevice(device), 1
	return config
}

func TestHangBudgetStopsTheRunAndResumeSkipsTheSuspects(t *testing.T) {
	config := withBrokenDevice(quiet(t, 40), runner.Timeout, 3)
	config.MaxHangs = 2
	_, err := Run(t.Context(), config)
	processtest.WantPlainError(t, err, "--max-hangs 2")

	config.Resume = true
	result := mustRun(t, config)
	if result.Skipped != smallestChunk || result.Kernels != 40-smallestChunk || len(result.Findings) != 0 {
		t.Errorf("got %+v and %d findings", result.Counts, len(result.Findings))
	}
}

func TestCampaignThatJudgesNothingFails(t *testing.T) {
	_, err := Run(t.Context(), withBrokenDevice(quiet(t, 5), runner.Unsupported, 100))
	processtest.WantPlainError(t, err, "none of 5 kernels could be judged, mostly because: broken on purpose")
}

func TestMergeCountsEachKernelOnce(t *testing.T) {
	shard := func(i, n int) string {
		config := quiet(t, 9)
		config.Shard, config.Shards = i, n
		mustRun(t, config)
		return config.Out
	}
	first, second, once := shard(1, 2), shard(2, 2), filepath.Join(t.TempDir(), "once")
	want, err := Merge([]string{first, second}, once, t.Errorf)
	if err != nil || want.Kernels != 9 {
		t.Fatalf("got %+v, %v", want, err)
	}
	got := must.Get(Merge([]string{second, once, first, first}, t.TempDir(), t.Errorf))(t)
	if diff := cmp.Diff(want.Counts, got.Counts); diff != "" {
		t.Error(diff)
	}
	_, err = Merge([]string{first, shard(3, 4)}, t.TempDir(), t.Errorf)
	processtest.WantPlainError(t, err, "count them twice")
	_, err = Merge([]string{first}, once, t.Errorf)
	processtest.WantPlainError(t, err, "holds a campaign already")
}
