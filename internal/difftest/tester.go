// Package difftest turns cases into verdicts: it runs each with flatten off and on, and compares
// both with the oracle.
package difftest

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A Tester tests cases on one device. It comes from Open or New, and its methods may be called from many goroutines.
type Tester struct {
	Device     runner.Device
	Translator *spirv.Translator

	// Pass stands in for flatten if it is set. PassCommand is what findings record of it.
	Pass        Pass
	PassCommand string

	// BatchSize is the most kernels in one module; 0 means DefaultBatchSize.
	BatchSize int

	// TrustIR says that the cases come from our generator and rewrites. LLVM's verifier then sees
	// only those that Check, Confirm and Program are given, which include every finding.
	TrustIR bool

	// BuildTimeout, if set, replaces the limit that follows from a module's size.
	BuildTimeout time.Duration

	// Patient gives a build a minute at least before it counts as a hang. People's kernels can hold far
	// more work than their size shows, as in a loop that is to be unrolled.
	Patient bool

	hasty                bool
	translatorCommand    string
	compiled, recompiled *atomic.Int64

	coverage *coverage.Map // see WithCoverage
	reached  func([]*kernel.Case, []int)
}

// DefaultBatchSize weighs a compiler's start-up against what one crash costs.
const DefaultBatchSize = 32

// Compiles returns how many kernels went to the translator, and how many of those did so again,
// because their batch failed or their result needed repeating.
func (t *Tester) Compiles() (all, again int) {
	return int(t.compiled.Load()), int(t.recompiled.Load())
}

// Flattened returns each case as its side with flatten on is compiled.
func (t *Tester) Flattened(ctx context.Context, cases ...*kernel.Case) ([]Rewritten, error) {
	if t.Pass != nil {
		return t.Pass(ctx, cases)
	}
	return Flatten(ctx, cases)
}

// FailingCase returns c as it was compiled for result.FailingSide.
func (t *Tester) FailingCase(ctx context.Context, c *kernel.Case, result finding.Result) (*kernel.Case, error) {
	if !result.FailsOnlyWithFlatten() {
		return c, nil
	}
	flattened, err := t.Flattened(ctx, c)
	if err != nil {
		return nil, err
	}
	return flattened[0].Case, flattened[0].Err
}

// Check tests one case, each side in a module of its own.
func (t *Tester) Check(ctx context.Context, c *kernel.Case) (finding.Result, error) {
	return t.CheckSPIRV(ctx, c, nil)
}

// CheckSPIRV is Check for a case that was read from SPIR-V: with flatten off, the device gets those bytes.
func (t *Tester) CheckSPIRV(ctx context.Context, c *kernel.Case, module []byte) (finding.Result, error) {
	off := newSideRun(c)
	off.spirv, off.fresh, off.maxPatience = module, true, verdictPatience
	results, err := t.check(ctx, []*sideRun{off}, 1)
	if err != nil {
		return finding.Result{}, err
	}
	return results[0], nil
}

// CheckAll tests many cases in batches. Neighbours in a module can change each other's code, so
// confirm a failure with Check before reporting it.
func (t *Tester) CheckAll(ctx context.Context, cases []*kernel.Case) ([]finding.Result, error) {
	return t.check(ctx, newBatchRuns(cases), t.batchSize())
}

// RunSide builds and runs the cases as they are, in batches. It gives up on a slow build early, so
// its timeouts guide a search and prove nothing.
func (t *Tester) RunSide(ctx context.Context, cases []*kernel.Case) ([]finding.Side, error) {
	return t.runSide(ctx, cases, t.batchSize())
}

// RunAlone is RunSide with a module for each case, which is quicker where most of them crash.
func (t *Tester) RunAlone(ctx context.Context, cases ...*kernel.Case) ([]finding.Side, error) {
	return t.runSide(ctx, cases, 1)
}

// BuildAlone is RunAlone for a search for a failed build. A case that builds has no outcome.
func (t *Tester) BuildAlone(ctx context.Context, cases ...*kernel.Case) ([]finding.Side, error) {
	sides := make([]finding.Side, len(cases))
	for i, c := range cases {
		run := &sideRun{c: c, buildOnly: true}
		if err := t.run(ctx, []*sideRun{run}, 1); err != nil {
			return nil, err
		}
		sides[i] = run.side
	}
	return sides, nil
}

// RunDistinct is RunSide on all cores, for a list in which many cases are the same. It runs each once.
func (t *Tester) RunDistinct(ctx context.Context, cases []*kernel.Case) ([]finding.Side, error) {
	var distinct []*kernel.Case
	index, where := map[string]int{}, make([]int, len(cases))
	for i, c := range cases {
		text := string(c.Marshal())
		if _, seen := index[text]; !seen {
			index[text], distinct = len(distinct), append(distinct, c)
		}
		where[i] = index[text]
	}
	results := make([]finding.Side, len(distinct))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for from, size := 0, 2*t.batchSize(); from < len(distinct); from += size {
		group.Go(func() error {
			sides, err := t.RunSide(ctx, distinct[from:min(from+size, len(distinct))])
			copy(results[from:], sides)
			return err
		})
	}
	err := group.Wait()
	sides := make([]finding.Side, len(cases))
	for i, at := range where {
		sides[i] = results[at]
	}
	return sides, err
}

// Confirm builds and runs one case as it is, with the care that Check takes.
func (t *Tester) Confirm(ctx context.Context, c *kernel.Case) (finding.Side, error) {
	run := newSideRun(c)
	run.fresh, run.maxPatience = true, verdictPatience
	err := t.run(ctx, []*sideRun{run}, 1)
	return run.judged(), err
}

// Program translates one case. A failure of the translator is its error.
func (t *Tester) Program(ctx context.Context, c *kernel.Case) (runner.Program, error) {
	program, err := t.translate(ctx, c.Module, c.Build, false)
	program.BuildTimeout = t.buildTimeout(program, c.Module, dumpPatience)
	return program, err
}

func (t *Tester) batchSize() int {
	if t.BatchSize > 0 {
		return t.BatchSize
	}
	return DefaultBatchSize
}

func (t *Tester) runSide(ctx context.Context, cases []*kernel.Case, batchSize int) ([]finding.Side, error) {
	runs := newSideRuns(cases)
	if err := t.run(ctx, runs, batchSize); err != nil {
		return nil, err
	}
	sides := make([]finding.Side, len(runs))
	for i, run := range runs {
		sides[i] = run.judged()
	}
	return sides, nil
}

func (t *Tester) check(ctx context.Context, offs []*sideRun, batchSize int) ([]finding.Result, error) {
	pairs, err := t.pairUp(ctx, offs)
	if err != nil {
		return nil, err
	}
	if err := t.run(ctx, toRun(pairs), batchSize); err != nil {
		return nil, err
	}
	results := make([]finding.Result, len(pairs))
	for i, p := range pairs {
		results[i] = p.result()
	}
	return results, nil
}
