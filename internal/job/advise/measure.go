package advise

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// measure fills in what each step of a chain does to the runs.
func (b *bench) measure(ctx context.Context, report *Report, chain []string, runs []*run) error {
	before, err := b.confirmed(ctx, runs, nil, nil)
	if err != nil {
		return err
	}
	report.Before = tally(before)
	shipped := before
	for n, cure := range chain {
		after, err := b.confirmed(ctx, runs, chain[:n+1], before)
		if err != nil {
			return err
		}
		removed, caused := compare(runs, before, after)
		step := Step{Cure: cure, Shipped: n < len(b.Start), Tally: tally(after), Bugs: map[string]int{}, Caused: caused}
		if step.Shipped {
			shipped = after
		}
		behind := make([][]string, len(removed))
		err = each(ctx, len(removed), func(ctx context.Context, j int) (err error) {
			behind[j], err = b.bugsBehind(ctx, runs[removed[j]], chain[:n], before[removed[j]])
			return err
		})
		if err != nil {
			return err
		}
		for _, ids := range behind {
			if len(ids) == 0 {
				step.Bugs[""]++
			}
			for _, id := range ids {
				step.Bugs[id]++
			}
		}
		if step.Cost, err = cost(ctx, runs, chain[:n+1], before, after); err != nil {
			return err
		}
		step.Removed, before = len(removed), after
		report.Steps = append(report.Steps, step)
	}
	removed, caused := compare(runs, shipped, before)
	report.Removed, report.Caused = len(removed), caused
	report.Uncured, err = b.uncured(ctx, runs, chain, before)
	return err
}

// compare returns the runs that no longer fail, and those that are worse off.
func compare(runs []*run, before, after []finding.Side) (removed []int, caused []Failure) {
	caused = []Failure{}
	for i, r := range runs {
		switch {
		case after[i].Outcome.Fails() && (!before[i].Outcome.Fails() || r.harm(after[i]) > r.harm(before[i])):
			caused = append(caused, Failure{Kernel: r.name, Setup: setupName(r.tester), Outcome: after[i].Outcome})
		case before[i].Outcome.Fails() && r.harm(after[i]) == 0:
			removed = append(removed, i)
		}
	}
	return removed, caused
}

// confirmed is try, with each failure that differs from the one before built again by itself. A batch
// can give a kernel its neighbour's fault, and takes a slow build for a hang.
func (b *bench) confirmed(ctx context.Context, runs []*run, chain []string, before []finding.Side) ([]finding.Side, error) {
	sides, err := b.try(ctx, runs, chain)
	if err != nil {
		return nil, err
	}
	keys := make([]*runKey, len(runs))
	err = each(ctx, len(runs), func(ctx context.Context, i int) (err error) {
		doubtful := sides[i].WrongCode() || sides[i].Outcome == finding.Timeout
		if doubtful && (before == nil || before[i].Outcome != sides[i].Outcome) {
			c := runs[i].after(chain)
			keys[i] = &runKey{runs[i].tester, bugs.CaseKey(c)}
			sides[i], err = runs[i].tester.Confirm(ctx, c)
		}
		return err
	})
	for i, key := range keys {
		if key != nil {
			b.sides[*key] = sides[i]
		}
	}
	return sides, err
}

func tally(sides []finding.Side) (t Tally) {
	for _, side := range sides {
		switch {
		case side.WrongCode():
			t.WrongCode++
		case side.Outcome.Fails():
			t.FailedBuilds++
		case side.Outcome == finding.OK:
			t.Passing++
		default:
			t.Inconclusive++
		}
	}
	return t
}

// bugsBehind recognises a failure as a campaign would, among the bugs that are not on record as absent here.
func (b *bench) bugsBehind(ctx context.Context, r *run, chain []string, side finding.Side) (ids []string, err error) {
	here := r.tester.Environment(ctx)
	known := slices.DeleteFunc(slices.Clone(b.Known), func(bug *finding.Finding) bool {
		seen, ok := bug.Observations.In(here.Setup())
		return bugs.InOtherTranslator(bug, here) || ok && seen.Verdict() == finding.Pass || !ok && bug.Status == "fixed"
	})
	explained, err := bugs.Recognize(ctx, r.tester, []bugs.Failure{{Case: r.after(chain), Side: side}}, known)
	if err != nil {
		return nil, err
	}
	for _, bug := range explained[0].Bugs {
		ids = append(ids, bug.ID)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids))), nil
}

func (b *bench) uncured(ctx context.Context, runs []*run, chain []string, sides []finding.Side) ([]Failure, error) {
	left := make([]Failure, len(runs))
	err := each(ctx, len(runs), func(ctx context.Context, i int) (err error) {
		r, side, f := runs[i], sides[i], &left[i]
		if !side.Outcome.Fails() {
			return nil
		}
		*f = Failure{Kernel: r.name, Setup: setupName(r.tester), Outcome: side.Outcome}
		if f.Bugs, err = b.bugsBehind(ctx, r, chain, side); err == nil {
			f.Switches, err = bugs.SweepSwitches(ctx, r.tester, r.after(chain), side)
		}
		return err
	})
	return slices.DeleteFunc(left, func(f Failure) bool { return f.Outcome == "" }), err
}
