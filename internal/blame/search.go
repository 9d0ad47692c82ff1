package blame

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
)

// blameWrongCode is for a kernel that builds and then misbehaves. A cheap build gives the IR as
// each phase leaves it; only if the last of that is not right are single passes looked at.
func (in *inquiry) blameWrongCode(ctx context.Context) (finding.Blame, error) {
	var err error
	if in.judge, err = in.newJudge(ctx); err != nil {
		return finding.Blame{}, err
	}
	if blame, found := in.blameUndefined(ctx); found {
		return blame, nil
	}
	set, _, err := in.build(ctx, false, "")
	if err != nil {
		return finding.Blame{}, err
	}
	if len(set.Attempts) == 0 {
		if blame, v := in.blameReadBack(ctx); v.state == wrong {
			return blame, nil
		}
		return unknown(noDumps + ", and the SPIR-V does not show the fault"), nil
	}
	if last := len(set.Attempts) - 1; last > 0 && errors.Is(in.judge.load(set.Attempts[last].Final).err, dump.ErrNoKernel) {
		set.Attempts = set.Attempts[:last] // it was a neighbour that spilled
	}
	suspect, final := 0, verdict{state: right}
	for i, attempt := range set.Attempts {
		if v := in.judge.file(attempt.Final); v.state >= final.state {
			suspect, final = i, v
		}
	}
	if final.state == right {
		return in.blameEmission(ctx, set)
	}
	if v := in.judge.file(set.Attempts[suspect].Read); v.state == wrong && final.state == wrong {
		return in.blameFirstDump(ctx, set.Attempts[suspect].Read, v), nil
	}
	blame, err := in.searchPasses(ctx, set.Attempts[suspect], suspect)
	switch {
	case err != nil:
	case !blame.Confirmed:
		err = in.addVISAEvidence(ctx, &blame, set)
	case blame.Stage == finding.StagePass && dump.FromLLVM(blame.Pass):
		return in.blameBrokenPromise(ctx, blame, set.Attempts[suspect], suspect)
	}
	return blame, err
}

// blameBrokenPromise looks behind one of LLVM's passes, which may only have taken an earlier pass
// at its word: a false nsw, say, changes no value until something relies on it. IGC's own passes
// are given no such excuse, since its IR is full of stale flags that do no harm.
func (in *inquiry) blameBrokenPromise(ctx context.Context, exposed finding.Blame, stages dump.Attempt, attempt int) (finding.Blame, error) {
	blame, culprit, err := in.searchStrictly(ctx, stages, attempt)
	if culprit == nil || blame.Pass == exposed.Pass {
		return exposed, err
	}
	blame.Evidence += "; that counts a broken flag or alignment as undefined, and " + exposed.Pass + " then relies on it"
	return blame, nil
}

// searchStrictly looks for one pass from which the dumps stay wrong or break their promises, and
// returns the verdict on the dump after it, or nil.
func (in *inquiry) searchStrictly(ctx context.Context, stages dump.Attempt, attempt int) (finding.Blame, *verdict, error) {
	strict := *in
	strict.judge = in.judge.strictly()
	if strict.judge.file(stages.Read).state != right {
		return finding.Blame{}, nil, nil
	}
	blame, err := strict.searchPasses(ctx, stages, attempt)
	if err != nil || blame.Stage != finding.StagePass {
		return blame, nil, err
	}
	return blame, &strict.culprit, nil
}

func (in *inquiry) blameFirstDump(ctx context.Context, path string, first verdict) finding.Blame {
	blame, v := in.blameReadBack(ctx)
	if v.state == wrong {
		return blame
	}
	evidence := "the SPIR-V, read back by llvm-spirv, is right"
	if v.state == unrunnable {
		evidence = "the SPIR-V cannot be checked apart from IGC (" + v.reason + ")"
	}
	return finding.Blame{
		Component: finding.IGC, Stage: finding.StageReader, Pass: Reader, Confirmed: v.state == right,
		Evidence: evidence + ", and IGC's first dump is wrong: " + first.reason, Before: in.c.Module.String(), After: in.text(path),
	}
}

// stride is how far apart the dumps of a first look are. Printing takes most of a build's time,
// so two builds that print a few dumps each cost half as much as one that prints them all.
const stride = 10

// searchPasses finds the pass from which the dumps stay wrong. It works back from the end, since
// IGC's IR is now and then wrong for a while on purpose, between a pass and the one that completes it.
func (in *inquiry) searchPasses(ctx context.Context, stages dump.Attempt, attempt int) (finding.Blame, error) {
	steps, complete, err := in.steps(ctx, stages, attempt, `_[0-9]+0_[A-Za-z]+_after_`)
	if err != nil {
		return finding.Blame{}, err
	}
	good, bad := in.boundary(steps)
	if !complete {
		from, to := 0, steps[len(steps)-1].Number+stride
		if good > 0 {
			from = steps[good].Number
		} else if attempt > 0 && len(steps) > 1 {
			from = max(steps[1].Number-stride, 0)
		}
		if bad < len(steps) {
			to = steps[bad].Number
		}
		if steps, _, err = in.steps(ctx, stages, attempt, decades(from, to)); err != nil {
			return finding.Blame{}, err
		}
		steps = slices.DeleteFunc(steps, func(s dump.Step) bool { return s.Number > to })
		good, bad = in.boundary(steps)
	}
	if good == len(steps)-1 && in.judge.file(stages.Final).state == wrong {
		return in.blamePhase(stages), nil
	}
	return in.blameSteps(ctx, steps, good, bad), nil
}

// decades returns a filter for the dumps numbered from one multiple of stride up to another.
func decades(from, to int) string {
	numbers := []string{fmt.Sprintf("%04d", to)}
	for n := from / stride; n*stride < to; n++ {
		numbers = append(numbers, fmt.Sprintf("%03d[0-9]", n))
	}
	return "_(" + strings.Join(numbers, "|") + ")_[A-Za-z]+_after_"
}

// steps returns the dumps after the passes that match a filter, behind the dump of the IR as it was
// read. An IGC that knows no filter writes them all, and then complete is set.
func (in *inquiry) steps(ctx context.Context, stages dump.Attempt, attempt int, filter string) (steps []dump.Step, complete bool, err error) {
	set, _, err := in.build(ctx, true, "ShaderDumpRegexFilter="+filter)
	if err != nil {
		return nil, false, err
	}
	attempts := dump.SplitAttempts(set.After)
	attempt = min(attempt, len(attempts)-1) // the filter may have left nothing of the earlier ones
	return append([]dump.Step{{Number: -1, Pass: Reader, Path: stages.Read}}, attempts[attempt]...), len(set.Attempts) > 0, nil
}

// boundary returns the last dump that is right, or -1, and the first after it that is wrong, or len(steps).
func (in *inquiry) boundary(steps []dump.Step) (good, bad int) {
	bad = len(steps)
	for good = len(steps) - 1; good >= 0; good-- {
		switch in.judge.file(steps[good].Path).state {
		case right:
			return good, bad
		case wrong:
			bad = good
		}
	}
	return good, bad
}

// blameSteps blames the passes after steps[good], up to and including steps[bad].
func (in *inquiry) blameSteps(ctx context.Context, steps []dump.Step, good, bad int) finding.Blame {
	if good < 0 {
		return unknown("no dump can be shown to be right: " + in.judge.file(steps[0].Path).reason)
	}
	blame := finding.Blame{Component: finding.IGC, Stage: finding.StagePass, Before: in.text(steps[good].Path), Confirmed: bad < len(steps)}
	suspects := in.changers(steps[good:min(bad+1, len(steps))])
	if len(suspects) == 0 {
		return unknown("the last IR dump cannot be run, though those after each pass are right")
	}
	first, last := suspects[0], suspects[len(suspects)-1]
	blame.Pass, blame.After = first.Pass, in.text(first.Path)
	v := in.judge.file(first.Path)
	// The library that BIImport links in cannot run until the next pass has given its flags their values.
	if len(suspects) == 2 && first.Pass == "BIImport" && last.Pass == "BIFFlagCtrlResolution" && v.state == unrunnable {
		if resolved := in.judge.file(last.Path); resolved.state == wrong {
			v, blame.After = resolved, in.text(last.Path)
			v.reason += " (with the flags that " + last.Pass + " sets)"
		}
	}
	if in.culprit = v; v.state == wrong {
		blame.Evidence = fmt.Sprintf("the dump before pass %d, %s, is right, and the one after it is wrong: %s", first.Number, first.Pass, v.reason)
		return blame
	}
	if complaint := rejection(ctx, blame.After); complaint != "" {
		blame.Confirmed = true
		blame.Evidence = fmt.Sprintf("the dump before pass %d, %s, is right; the one after it is invalid (%s), and the kernel does not recover", first.Number, first.Pass, complaint)
		return blame
	}
	blame.Stage, blame.After = finding.StageRange, in.text(last.Path)
	for _, s := range suspects {
		blame.Passes = append(blame.Passes, s.Pass)
	}
	blame.Evidence = fmt.Sprintf("the dump before %s is right, and the one after it cannot be run (%s); ", first.Pass, v.reason)
	if bad == len(steps) {
		blame.Pass = first.Pass + " or later"
		blame.Evidence += "nor can any later one"
		return blame
	}
	blame.Pass = first.Pass + " to " + last.Pass
	blame.Evidence += fmt.Sprintf("the one after %s is wrong: %s", last.Pass, in.judge.file(steps[bad].Path).reason)
	return blame
}

// changers returns the steps after the first whose pass may have changed the kernel.
func (in *inquiry) changers(steps []dump.Step) []dump.Step {
	var changers []dump.Step
	previous := in.judge.key(steps[0].Path)
	for _, step := range steps[1:] {
		key := in.judge.key(step.Path)
		if (key == "" || key != previous) && !dump.Observes(step.Pass) {
			changers = append(changers, step)
		}
		previous = key
	}
	return changers
}

// blamePhase is for a fault that goes away when the IR is printed after every pass.
func (in *inquiry) blamePhase(stages dump.Attempt) finding.Blame {
	steps := []dump.Step{{Path: stages.Read}, {Phase: "Unify", Path: stages.Unified}, {Phase: "OPT", Path: stages.Optimized}, {Phase: "CG", Path: stages.Final}}
	steps = slices.DeleteFunc(steps, func(s dump.Step) bool { return s.Path == "" })
	good, bad := in.boundary(steps)
	if good < 0 || bad != good+1 || bad == len(steps) {
		return unknown("the last IR dump is wrong, but not when IGC dumps the IR after every pass")
	}
	return finding.Blame{
		Component: finding.IGC, Stage: finding.StageRange, Pass: phaseName(steps[bad].Phase), Confirmed: true,
		Evidence: "the IR is wrong after that phase, but not when IGC dumps it after every pass: " + in.judge.file(steps[bad].Path).reason,
		Before:   in.text(steps[good].Path), After: in.text(steps[bad].Path),
	}
}
