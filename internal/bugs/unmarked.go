package bugs

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

// matchUnmarked is for the bugs that nothing in a kernel tells, and so goes by what the compiler does.
// An unrecognised hit of any other bug is worth reducing, to learn one more route to steer round.
func (q *inquiry) matchUnmarked(ctx context.Context, tester *difftest.Tester, bugs []*finding.Finding) error {
	for _, bug := range bugs {
		if q.Rest == nil || hasMark(bug) || !q.Rest.shows(bug) {
			continue
		}
		same, err := q.Rest.crashesLike(ctx, tester, bug)
		if !same && err == nil {
			same, err = q.Rest.answersLike(ctx, tester, bug)
		}
		if err != nil {
			return err
		}
		if same {
			q.Bugs, q.Rest = append(q.Bugs, bug), nil
		}
	}
	return nil
}

// crashesLike reports whether a failure has a witness's stack for its site, which settles what bug it is.
func (f *Failure) crashesLike(ctx context.Context, tester *difftest.Tester, w *finding.Finding) (bool, error) {
	placed := func(b finding.Blame) bool { return b.Stack != nil && b.Origin == "" && singledOut(b) != "" }
	if !placed(w.Blame) || !Shows(f.Side, w) {
		return false, nil
	}
	found, err := f.blame(ctx, tester)
	return err == nil && placed(found) && sameStack(found.Stack, w.Blame.Stack), err
}

// answersLike reports whether wrong code has a witness's blame, and goes away with each of its narrow switches.
func (f *Failure) answersLike(ctx context.Context, tester *difftest.Tester, w *finding.Finding) (bool, error) {
	cures := narrowSwitches(w)
	if !f.Side.WrongCode() || len(cures) == 0 {
		return false, nil
	}
	found, err := f.blame(ctx, tester)
	if err != nil || found.Pass != w.Blame.Pass || found.Unwritten != w.Blame.Unwritten || found.Invalid != w.Blame.Invalid {
		return false, err
	}
	sweep := switchSweep{tester: tester, c: f.Case}
	for i := range cures {
		if side, err := sweep.run(ctx, cures[i:i+1]); err != nil || side.Outcome != finding.OK {
			return false, err
		}
	}
	return true, nil
}

// narrowSwitches returns those of a witness's switches that say something of the cause.
func narrowSwitches(w *finding.Finding) []Switch {
	return slices.DeleteFunc(slices.Clone(switches), func(s Switch) bool { return s.Broad || !slices.Contains(w.Switches, s.Setting) })
}
