package bugs

import (
	"context"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// A Reducer shrinks failing cases and keeps each on its own bug.
type Reducer struct {
	Tester *difftest.Tester

	// Avoid lists bugs that a reduction must not slide into.
	Avoid []*finding.Finding
	// OnImprove, if set, sees each smaller case that still fails.
	OnImprove func(*kernel.Case)
}

// Minimize shrinks c while it keeps its verdict, each side's outcome, its narrowest cure and its
// guilty pass. With an error it returns the best case so far.
func (r Reducer) Minimize(ctx context.Context, c *kernel.Case, result finding.Result) (*kernel.Case, error) {
	failing, err := r.Tester.FailingCase(ctx, c, result)
	if err != nil {
		return c, err
	}
	failure := Failure{Case: failing, Side: result.FailingSide(), FixedByFlatten: result.Verdict == finding.FixedByFlatten}
	var more []condition
	switch result.Verdict {
	case finding.CausedByFlatten:
		failure.Unflattened = c
	case finding.SurvivesFlatten:
		more = append(more, condition{r.flatten, result.On})
	}
	reduction, err := r.start(ctx, failure, more...)
	if !result.Off.Outcome.Conclusive() || !result.On.Outcome.Conclusive() || !difftest.Judgeable(c) {
		// Only the failed build is known, so nothing else can be asked of a candidate.
		reduction.conditions, reduction.buildOnly = reduction.conditions[:1], true
	}
	if err == nil {
		err = reduction.shrink(ctx)
	}
	if err == nil {
		err = reduction.undoDrift(ctx)
	}
	return reduction.best(), err
}

// Investigate reduces a failure and identifies the result. If that is one of the bugs to avoid,
// it makes sure that the failure was that bug from the start.
func (r Reducer) Investigate(ctx context.Context, failure Failure) (*finding.Finding, error) {
	// A failed build has been alone already, but one that timed out may only be slow.
	if failure.Side.Built || failure.Side.Outcome == finding.Timeout {
		alone, err := r.Tester.Confirm(ctx, failure.Case)
		if err != nil {
			return nil, err
		}
		if failure.Side = alone; !alone.Outcome.Fails() {
			return nil, ErrNotReproduced
		}
	}
	reduction, err := r.start(ctx, failure)
	if err != nil {
		return nil, err
	}
	if reduction.budget, err = r.budgetFor(ctx, &failure); err != nil {
		return nil, err
	}
	if err := reduction.shrink(ctx); err != nil {
		return nil, err
	}
	f, err := Identify(ctx, r.Tester, reduction.best())
	if err == nil && Owner(r.Avoid, f) != nil {
		reduction.blamed[f.Case] = culprit{pass: f.Blame.Pass, stack: f.Blame.Stack}
		if failure.blamed != nil && failure.Unflattened == nil {
			reduction.blamed[failure.Case] = culpritOf(*failure.blamed)
		}
		if err = reduction.undoDrift(ctx); err == nil && reduction.best() != f.Case {
			f, err = Identify(ctx, r.Tester, reduction.best())
		}
	}
	if err != nil {
		return nil, err
	}
	if reduction.cutShort {
		f.CutShort, f.Remark = true, "The campaign cut this reduction short. `igcfuzz minimize` takes it further."
	}
	// A kernel with few of the result's constructs has more likely drifted than shown them needless,
	// and a trigger that small would take other bugs for this one.
	if common := commonTo(f.Trigger, Shape(failure.Case)); 2*len(common) > len(f.Trigger) {
		f.Trigger = common
	}
	// The bug's own cure did not get this kernel built, or it would have been recognised. For wrong
	// code a wider cure would explain too much.
	if !failure.Side.Built && reduction.cure != "" && reduction.cure != f.Signature.Cure && Owner(r.Avoid, f) != nil {
		f.Fallbacks = []string{reduction.cure}
	}
	return f, nil
}

// What one search may cost a campaign, so that no kernel holds up the others. A candidate is slow
// if it takes a timeout or a blame to judge. A search for a route starts from a bug that is known.
const (
	campaignCandidates = 600
	routeCandidates    = 200
	slowCandidates     = 100
)

func (r Reducer) budgetFor(ctx context.Context, failure *Failure) (int, error) {
	for _, w := range Witnesses(r.Avoid...) {
		if known, err := failure.crashesLike(ctx, r.Tester, w); known || err != nil {
			return routeCandidates, err
		}
	}
	return campaignCandidates, nil
}

// A reduction is one case on its way down.
type reduction struct {
	Reducer
	conditions []condition // the first is the failure itself
	cure       string      // the narrowest that the first case has
	history    []*kernel.Case
	blamed     map[*kernel.Case]culprit
	launches   []kernel.Launch // as in the failure

	buildOnly bool // candidates need not be defined
	budget    int  // of candidates for one search, or 0
	cutShort  bool // by that budget
	alone     bool // compile each candidate in its own module
	hasty     bool // take a build that is slow for one that hangs

	guilty  culprit // if it has a pass, what a candidate must be blamed on too
	byStack bool    // which a crash's stack may stand in for
}

func (r Reducer) start(ctx context.Context, failure Failure, more ...condition) (*reduction, error) {
	red := &reduction{Reducer: r, history: []*kernel.Case{failure.Case}, blamed: map[*kernel.Case]culprit{}, launches: failure.launches}
	passing := finding.Side{Outcome: finding.OK, Built: true}
	compiled := asIs
	if failure.Unflattened != nil {
		compiled, red.history[0] = r.flatten, failure.Unflattened
		more = append(more, condition{asIs, passing})
	}
	red.conditions = append([]condition{{compiled, failure.Side}}, more...)
	if failure.FixedByFlatten {
		red.conditions = append(red.conditions, condition{r.flatten, passing})
		return red, nil
	}
	cures, _, err := tryRewrites(ctx, r.Tester, failure.Case, failure.Side)
	if err != nil {
		return red, err
	}
	// Another bug seldom has the same narrowest cure. A case with no cure must go on failing with
	// the cures of the bugs to avoid.
	remedies := EachRemedy(r.Avoid...)
	guard := condition{then(compiled, func(c *kernel.Case) *kernel.Case {
		cured, _ := Sidestep(c, remedies)
		return cured
	}), failure.Side}
	if len(cures) > 0 {
		red.cure = keyCure(cures)
		guard = condition{then(compiled, func(c *kernel.Case) *kernel.Case {
			cured, _ := applyCure(c, red.cure)
			return cured
		}), passing}
	}
	holds, err := red.meets(ctx, guard, red.history[:1], map[*kernel.Case]finding.Side{failure.Case: failure.Side})
	if len(holds) > 0 {
		red.conditions = append(red.conditions, guard)
	}
	return red, err
}

func (red *reduction) best() *kernel.Case { return red.history[len(red.history)-1] }

// shrink minimizes in batches, or for a hang with a short limit. Should the result owe its failure to its
// neighbours or to that limit, it goes back to the last case that really fails and carries on without them.
func (red *reduction) shrink(ctx context.Context) error {
	failure := red.conditions[0].like
	red.alone, red.hasty = !failure.Built, !failure.Built && failure.Outcome == finding.Timeout
	if err := red.minimize(ctx); err != nil || red.alone && !red.hasty {
		return err
	}
	red.alone, red.hasty = true, false
	return red.backtrack(ctx, func(c *kernel.Case) (bool, error) {
		holds, err := red.holds(ctx, []*kernel.Case{c})
		return err == nil && holds[0], err
	})
}

// backtrack does nothing if the best case is good. Otherwise it bisects the history for the last
// good one and minimizes again from there.
func (red *reduction) backtrack(ctx context.Context, good func(*kernel.Case) (bool, error)) error {
	last, err := lastGood(red.history, good)
	if err != nil || last == len(red.history)-1 {
		return err
	}
	c := red.history[last]
	red.history = red.history[:last]
	red.improve(c)
	return red.minimize(ctx)
}

// lastGood takes the first case of a history on trust.
func lastGood(history []*kernel.Case, good func(*kernel.Case) (bool, error)) (int, error) {
	low, high := 0, len(history)
	for next := high - 1; high-low > 1; next = (low + high) / 2 {
		ok, err := good(history[next])
		if err != nil {
			return 0, err
		}
		if ok {
			low = next
		} else {
			high = next
		}
	}
	return low, nil
}

func (red *reduction) improve(c *kernel.Case) {
	red.history = append(thinned(red.history), c)
	if red.OnImprove != nil {
		red.OnImprove(c)
	}
}

// maxHistory bounds the instructions in a reduction's history, which are most of its memory.
const maxHistory = 50_000

// thinned drops every other case of a history that has grown too large, but never the first.
// Going back then only means going a little further.
func thinned(history []*kernel.Case) (kept []*kernel.Case) {
	instructions := 0
	for _, c := range history {
		instructions += minimize.Measure(c).Instructions
	}
	if instructions <= maxHistory {
		return history
	}
	for i := 0; i < len(history); i += 2 {
		kept = append(kept, history[i])
	}
	return kept
}

func (red *reduction) minimize(ctx context.Context) error {
	options := minimize.Options{OnImprove: red.improve, AllowUndefined: red.buildOnly, MaxCandidates: red.budget}
	if red.guilty.stack = nil; red.byStack {
		red.guilty.stack = red.blamed[red.best()].stack
	}
	if red.guilty.pass != "" && red.guilty.stack == nil || red.conditions[0].like.Outcome == finding.Timeout {
		options.MaxCandidates = min(red.budget, slowCandidates)
	}
	if red.alone {
		options.BatchSize = 1
	}
	if batch.HasNeighbours(red.best()) {
		if done, err := red.shrinkModule(ctx, options); done || err != nil {
			return err
		}
	}
	best, stats, err := minimize.Minimize(ctx, red.best(), red.holds, options)
	red.cutShort = stats.Exhausted
	if best != nil && best != red.best() {
		red.improve(best)
	}
	return err
}
