package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/internal/mutate"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// DefaultCount is the budget of a campaign that is given none.
const DefaultCount = 1000

// Config describes a campaign. With Resume, what is left at its zero value comes from the directory.
type Config struct {
	Tester *difftest.Tester
	Out    string
	Resume bool

	Seed          *uint64 // nil picks one
	Shard, Shards int     // Shard counts from 1
	Profile       string  // of the generator; empty for the default, or for that of a campaign that is resumed
	Features      string  // adjusts it, as for gen.ParseFeatures

	Count    int // kernels in all shards together
	Duration time.Duration
	Jobs     int // 0 means one for each core
	MaxHangs int // hangs and faults of a real device to put up with

	Coverage When
	// Feedback picks kernels by what has reached new blocks, and needs coverage. IfLong leaves alone a short campaign,
	// and one with a Count, which is then a test of just its seeds.
	Feedback When
	Seeds    []*mutate.Parent // the user's kernels, to be mutated

	Known []*finding.Finding
	// Database, if set, has more known bugs, the built-in ones among them unless NoBuiltinKnown, and records the run.
	Database       *database.Database
	NoBuiltinKnown bool

	// Publish, if set, completes the directory of a finding that has just been saved. Calls for
	// different bugs may overlap.
	Publish func(context.Context, *finding.Finding) error
	// Drawn, if set, sees each kernel after steering, on the worker that is about to test it.
	Drawn func(*kernel.Case)
	// Log and Progress may be nil. They are never called at the same time.
	Log      func(format string, args ...any)
	Progress func(Progress)
}

// Progress is how far a campaign has come.
type Progress struct {
	Kernels, Total    int // Total is 0 where only time limits the run
	Failing           int
	Findings, New     int
	Elapsed, Duration time.Duration
}

// Fraction returns how much of the budget is spent, from 0 to 1.
func (p Progress) Fraction() float64 {
	spent := 0.0
	if p.Total > 0 {
		spent = float64(p.Kernels) / float64(p.Total)
	}
	if p.Duration > 0 {
		spent = max(spent, p.Elapsed.Seconds()/p.Duration.Seconds())
	}
	return min(spent, 1)
}

// A Result is what a campaign directory holds.
type Result struct {
	*finding.Summary
	Findings []*finding.Finding `json:"findings"`
}

// NewFindings returns how many findings are not known bugs.
func (r *Result) NewFindings() int {
	n := 0
	for _, f := range r.Findings {
		if !f.Known {
			n++
		}
	}
	return n
}

var errOutOfTime = errors.New("the campaign's time is up")

// Run runs a campaign until its budget is spent or ctx is cancelled. Once the directory is open it
// returns a result whatever the error, and the directory can be resumed.
func Run(ctx context.Context, config Config) (*Result, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	dir, err := openDirectory(config.Out, config.Resume)
	if err != nil {
		return nil, err
	}
	defer dir.close()
	c, err := newCampaign(ctx, config, dir)
	if err != nil {
		return nil, err
	}
	defer c.closeCoverage()
	if c.duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, c.started.Add(c.duration), errOutOfTime)
		defer cancel()
	}
	err = c.fuzz(ctx)
	stopped := ctx.Err() != nil
	if errors.Is(context.Cause(ctx), errOutOfTime) {
		err = nil
	}
	result, saveErr := c.finish(stopped)
	if err = errors.Join(err, saveErr); err == nil && result.Kernels == result.Verdicts[finding.Inconclusive] {
		err = judgedNothing(result.Summary)
	}
	return result, err
}

func judgedNothing(summary *finding.Summary) error {
	commonest := ""
	for reason, n := range summary.Inconclusive {
		if n > summary.Inconclusive[commonest] {
			commonest = reason
		}
	}
	if commonest == "" {
		return errors.New("the campaign ended before it tested a kernel: give it a larger --count or --duration")
	}
	return fmt.Errorf("none of %d kernels could be judged, mostly because: %s", summary.Kernels, commonest)
}

// A campaign is one invocation's work on a run.
type campaign struct {
	Config
	tester *difftest.Tester // a copy of Config's, with a watch on hangs
	mask   gen.Features
	real   bool // the device is not the emulator

	*ledger
}

func newCampaign(ctx context.Context, config Config, dir *directory) (*campaign, error) {
	config.Jobs = cmp.Or(config.Jobs, runtime.GOMAXPROCS(0))
	c := &campaign{Config: config, real: !config.Tester.Device.Info().Emulated}
	device := config.Tester.Device
	if c.real {
		device = &hangWatch{Device: device, budget: config.MaxHangs}
	}
	c.tester = config.Tester.WithDevice(device)
	c.tester.TrustIR = c.tester.Pass == nil
	c.tester.Patient = c.tester.Patient || len(config.Seeds) > 0
	run, err := plan(config, config.Tester.Environment(ctx), dir.run)
	if err != nil {
		return nil, err
	}
	if c.mask, err = gen.ParseFeatures(run.Mask, gen.Features{}); err != nil {
		return nil, err
	}
	c.ledger = newLedger(config, dir, run)
	if warning := recipe.MaskWarning(config.Features, c.mask); warning != "" {
		c.log("%s", warning)
	}
	if c.Database != nil {
		c.joinDatabase(ctx, dir.run != nil)
	}
	return c, nil
}

func (c *campaign) fuzz(ctx context.Context) error {
	if err := c.begin(); err != nil {
		return err
	}
	c.openCoverage(ctx) // only now, since a directory with files and no summary cannot be resumed
	c.openFeedback()
	if err := c.loadKnown(ctx); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	defer context.AfterFunc(ctx, c.wake)()
	for range c.Jobs {
		group.Go(func() error {
			for next := c.take(ctx); next != nil; next = c.take(ctx) {
				started := time.Now()
				if err := next.run(ctx, c); err != nil {
					return err
				}
				if err := c.release(time.Since(started)); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// A task is one worker's next step.
type task interface {
	run(context.Context, *campaign) error
}
