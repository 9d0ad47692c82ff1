package difftest

import (
	"context"
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A sideRun is one side of one case on its way to an outcome.
type sideRun struct {
	c     *kernel.Case
	spirv []byte // if set, what the device gets in place of c's translation
	fresh bool   // rule out that earlier compiles in the same process play a part
	want  *oracle.Result

	buildOnly    bool // a build that succeeds is not run, and has no outcome
	sharesModule bool // with the others of its build, of which it is only another launch
	accused      bool // of breaking its batch

	patience, maxPatience int // for the build: now, and on a second try

	// unjudgeable says why the oracle gave no result. Such a case is built, which may show a
	// crash, but never run: undefined behaviour could hang a GPU.
	unjudgeable error

	side     finding.Side
	compiles bool // its last build succeeded

	batch       []*sideRun   // all that were in its last build
	brokenBatch *failedBatch // the last build of several that it was in and that failed
}

// judged returns the side's outcome, which counts only if the build failed or the oracle could judge the case.
func (run *sideRun) judged() finding.Side {
	if run.unjudgeable != nil && !FailsToBuild(run.side) {
		return unsupported(run.unjudgeable)
	}
	return run.side
}

// ErrNoOutput says why a kernel that is defined cannot be judged.
var ErrNoOutput = errors.New("no defined output")

func newSideRun(c *kernel.Case) *sideRun { return newSideRunWith(c, oracle.Options{}) }

func newSideRunWith(c *kernel.Case, options oracle.Options) *sideRun {
	options.SubGroupSize = oracle.AnySubGroupSize
	want, err := expected(c, options)
	return &sideRun{c: c, want: want, unjudgeable: err}
}

// Judgeable reports whether the oracle gives a case an output to compare.
func Judgeable(c *kernel.Case) bool { return newSideRun(c).unjudgeable == nil }

func newSideRuns(cases []*kernel.Case) []*sideRun {
	runs := make([]*sideRun, len(cases))
	for i, c := range cases {
		runs[i] = newSideRun(c)
	}
	return runs
}

// newBatchRuns returns sides whose verdicts count, though they share a module.
func newBatchRuns(cases []*kernel.Case) []*sideRun {
	runs := newSideRuns(cases)
	for _, run := range runs {
		run.maxPatience = batchPatience
	}
	return runs
}

func casesOf(runs []*sideRun) []*kernel.Case {
	cases := make([]*kernel.Case, len(runs))
	for i, run := range runs {
		cases[i] = run.c
	}
	return cases
}

func unsupported(reason error) finding.Side {
	return finding.Side{Outcome: finding.Unsupported, Message: reason.Error()}
}

// A pair is the two sides of a case.
type pair struct{ off, on *sideRun }

func (t *Tester) pairUp(ctx context.Context, offs []*sideRun) ([]pair, error) {
	flattened, err := t.Flattened(ctx, casesOf(offs)...)
	if err != nil {
		return nil, err
	}
	pairs := make([]pair, len(offs))
	for i, off := range offs {
		pairs[i] = pair{off, t.onSide(off, flattened[i])}
	}
	return pairs, nil
}

// onSide returns the side with flatten on: off itself if flatten changed nothing,
// and one with no case if there is nothing fit to run.
func (t *Tester) onSide(off *sideRun, flattened Rewritten) *sideRun {
	if flattened.Err != nil {
		return &sideRun{side: unsupported(fmt.Errorf("the pass failed: %w", flattened.Err))}
	}
	if flattened.Case == off.c {
		return off
	}
	if t.Pass != nil && off.unjudgeable == nil {
		// An outside pass's own fault must not be laid at IGC's door.
		if err := SameMeaning(off.c, flattened.Case); err != nil {
			return &sideRun{side: unsupported(fmt.Errorf("the pass does not keep the meaning: %w", err))}
		}
	}
	return &sideRun{c: flattened.Case, fresh: off.fresh, maxPatience: off.maxPatience, want: off.want, unjudgeable: off.unjudgeable}
}

// toRun returns the sides that need a build.
func toRun(pairs []pair) []*sideRun {
	var offs, ons []*sideRun
	for _, p := range pairs {
		if offs = append(offs, p.off); p.on != p.off && p.on.c != nil {
			ons = append(ons, p.on)
		}
	}
	return append(offs, ons...)
}

func (p pair) finished() bool { return p.off.side.Outcome != "" && p.on.side.Outcome != "" }

func (p pair) result() finding.Result {
	result := finding.Judge(p.off.side, p.on.side)
	if p.off.unjudgeable != nil {
		result.Verdict, result.Reason = finding.Inconclusive, p.off.unjudgeable.Error()
	}
	if p.off.unjudgeable != nil || p.off.fresh {
		return judgeBuilds(result)
	}
	return result
}
