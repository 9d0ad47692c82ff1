package bugs

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// An Explanation says which bugs a failure is made of.
type Explanation struct {
	Bugs []*finding.Finding

	// Rest is how the case fails with those bugs cured: a new bug. It is nil if nothing is left.
	Rest *Failure
}

// Triggers reports whether a kernel of the given shape may run into a bug. One that has no cure needs
// a construct to go by, and not a commonplace one if no pass is named either. Otherwise it would explain
// other bugs' failures, so it matches no kernel, and its repeats are reduced. Nor does one that needs neighbours.
func Triggers(shape []string, bug *finding.Finding) bool {
	return !bug.Signature.Neighbours && fits(shape, bug)
}

func fits(shape []string, bug *finding.Finding) bool {
	return hasMark(bug) && finding.Signature{Shape: bug.Trigger}.FitsIn(shape)
}

// hasMark reports whether there is anything in a kernel to tell a bug by.
func hasMark(bug *finding.Finding) bool {
	telling := func(construct string) bool {
		return bug.Blame.Stage != finding.StageEmission || !slices.Contains(commonplace, construct)
	}
	return bug.Signature.Cure != "" || slices.ContainsFunc(bug.Trigger, telling) ||
		bug.Signature.Neighbours && bug.Blame.Stage != finding.StageEmission
}

// Recognize explains failures by the given bugs, without reducing them. A failure is a repeat of a
// bug if it has the bug's symptom and constructs, and the bug's narrowest cure makes a difference.
// The cured case is then examined in turn, so that a known bug hides no new one.
func Recognize(ctx context.Context, tester *difftest.Tester, failures []Failure, bugs []*finding.Finding) ([]Explanation, error) {
	// The bug with the most constructs in common is the likeliest.
	bugs = EachRemedy(bugs...)
	slices.SortStableFunc(bugs, func(a, b *finding.Finding) int { return len(b.Trigger) - len(a.Trigger) })

	inquiries := make([]*inquiry, len(failures))
	for i, failure := range failures {
		inquiries[i] = &inquiry{Explanation: Explanation{Rest: &failure}}
	}
	for more := true; more; {
		var err error
		if more, err = tryCures(ctx, tester, inquiries, bugs); err != nil {
			return nil, err
		}
	}
	explanations := make([]Explanation, len(failures))
	for i, q := range inquiries {
		if err := q.matchIncurable(ctx, tester, bugs); err != nil {
			return nil, err
		}
		if err := q.matchUnmarked(ctx, tester, bugs); err != nil {
			return nil, err
		}
		explanations[i] = q.Explanation
	}
	return explanations, nil
}

// An inquiry is an explanation in the making.
type inquiry struct {
	Explanation
	tried []string // cures

	suspect *finding.Finding // whose cure is being run
	cured   *kernel.Case
	applied []string
}

// tryCures tries one more cure on every open inquiry, all in the same batches. It reports whether there was any.
func tryCures(ctx context.Context, tester *difftest.Tester, inquiries []*inquiry, bugs []*finding.Finding) (bool, error) {
	var open []*inquiry
	var cases []*kernel.Case
	for _, q := range inquiries {
		if q.nextSuspect(bugs) {
			open, cases = append(open, q), append(cases, q.cured)
		}
	}
	sides, err := tester.RunSide(ctx, cases)
	if err != nil {
		return false, err
	}
	for i, q := range open {
		q.weigh(sides[i])
	}
	return len(open) > 0, nil
}

// shows is Shows, for a bug that needs neighbours just if the failure does. A lone kernel's cure
// would otherwise explain any failure that its rewrite happens to disturb.
func (f *Failure) shows(bug *finding.Finding) bool {
	return Shows(f.Side, bug) && bug.Signature.Neighbours == batch.HasNeighbours(f.Case)
}

// suspects returns the bugs that what is left of the failure could be.
func (q *inquiry) suspects(bugs []*finding.Finding) []*finding.Finding {
	if q.Rest == nil {
		return nil
	}
	shape := Shape(q.Rest.Case)
	return slices.DeleteFunc(slices.Clone(bugs), func(bug *finding.Finding) bool {
		return !q.Rest.shows(bug) || !fits(shape, bug)
	})
}

// nextSuspect finds a cure that is still worth a compile, and reports whether there is one.
func (q *inquiry) nextSuspect(bugs []*finding.Finding) bool {
	suspects := q.suspects(bugs)
	for _, bug := range suspects {
		if q.Rest.FixedByFlatten && bug.Signature.Cure == FlattenName {
			q.Bugs, q.Rest = append(q.Bugs, bug), nil
			return false
		}
	}
	for _, bug := range suspects {
		cure := bug.Signature.Cure
		if slices.Contains(q.tried, cure) {
			continue
		}
		q.tried, q.suspect = append(q.tried, cure), bug
		if q.cured, q.applied = applyCure(q.Rest.Case, cure); len(q.applied) > 0 {
			return true
		}
	}
	return false
}

// weigh takes in how the case ran with the suspect's cure.
func (q *inquiry) weigh(side finding.Side) {
	if !side.Outcome.Conclusive() {
		return
	}
	if before := q.Rest.Side; !SameFailure(side, before) || side.WrongFields < before.WrongFields {
		q.Bugs = append(q.Bugs, q.suspect)
	}
	if side.Outcome == finding.OK {
		q.Rest = nil
		return
	}
	// The cure stays even if it made no difference: two bugs may spoil the same fields.
	q.Rest = &Failure{Case: q.cured, Side: side, Rewrites: slices.Concat(q.Rest.Rewrites, q.applied), launches: q.Rest.launches}
}

// matchIncurable goes by the validator's words, and for the bugs that no rewrite cures by the guilty pass.
// So it does for any hang: one in the same pass would only be reduced, at great cost, to another route.
func (q *inquiry) matchIncurable(ctx context.Context, tester *difftest.Tester, bugs []*finding.Finding) error {
	if q.Rest != nil && q.Rest.Side.Outcome == finding.InvalidSPIRV {
		if i := slices.IndexFunc(bugs, func(bug *finding.Finding) bool { return q.Rest.shows(bug) }); i >= 0 {
			q.Bugs, q.Rest = append(q.Bugs, bugs[i]), nil
		}
	}
	suspects := slices.DeleteFunc(q.suspects(bugs), func(bug *finding.Finding) bool { return bug.Signature.Cure != "" })
	hangs := q.Rest != nil && q.Rest.Side.Outcome == finding.Timeout && !q.Rest.Side.Built
	if hangs {
		suspects = slices.DeleteFunc(slices.Clone(bugs), func(bug *finding.Finding) bool {
			return !q.Rest.shows(bug) || bug.Blame.Stage != finding.StagePass && !slices.Contains(suspects, bug)
		})
	}
	if len(suspects) == 0 {
		return nil
	}
	found, err := q.Rest.blame(ctx, tester)
	if err != nil {
		return err
	}
	for _, bug := range suspects {
		if bug.Signature.Pass == found.Pass && (hangs || bug.Signature.Origin == found.Origin) {
			q.Bugs, q.Rest = append(q.Bugs, bug), nil
			break
		}
	}
	return nil
}
