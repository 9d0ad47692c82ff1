package validate

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/input/outsidepass"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// This file asks the questions that need no GPU compiler.

// runPass asks whether the pass finishes and writes valid IR.
func (v *validation) runPass(ctx context.Context) error {
	v.Log("running the pass on %d cases", v.Cases)
	modules := [][]*subject{nil}
	for _, s := range v.subjects {
		if s.source != User || batch.Linkable(s.Case) { // linking would drop its metadata and its neighbours
			modules[0] = append(modules[0], s)
		} else {
			modules = append(modules, []*subject{s})
		}
	}
	var culprit *subject
	var fault *outsidepass.Fault
	for i := 0; i < len(modules) && fault == nil; i++ {
		var err error
		if culprit, fault, err = v.rewrite(ctx, modules[i]); err != nil {
			return err
		}
	}
	if fault == nil {
		v.answer(Finishes).Answer, v.answer(ValidIR).Answer = Yes, Yes
		v.drop(func(s *subject) bool { return s.passed == nil })
		return nil
	}
	question := Finishes
	if fault.Kind == outsidepass.Invalid {
		question, v.answer(Finishes).Answer = ValidIR, Yes
	}
	v.subjects = nil
	return v.reject(ctx, question, culprit, fault.Error(), each(v.pass(v.Pass), func(_ *kernel.Case, r difftest.Rewritten) string {
		if again, ok := errors.AsType[*outsidepass.Fault](r.Err); ok && again.Kind == fault.Kind {
			return again.Error()
		}
		return ""
	}))
}

// rewrite runs the pass on the subjects, and stops at the first, so the smallest, that it lets down.
func (v *validation) rewrite(ctx context.Context, subjects []*subject) (*subject, *outsidepass.Fault, error) {
	run := difftest.Flatten
	if v.Pass != "" {
		run = outsidepass.Command{Line: v.Pass, Timeout: v.PassTimeout}.Run
	}
	rewritten, err := run(ctx, casesOf(subjects, original))
	fault, failed := errors.AsType[*outsidepass.Fault](err)
	switch {
	case !failed:
		for i, r := range rewritten {
			subjects[i].passed = r.Case
		}
		return nil, nil, err
	case len(subjects) == 1 && fault.Kind == outsidepass.Unreadable:
		return nil, nil, nil
	case len(subjects) == 1:
		return subjects[0], fault, nil
	}
	// Each try of a pass that hangs takes the whole timeout, and the smallest case will most likely do.
	split := len(subjects) / 2
	if fault.Kind == outsidepass.Hung && len(subjects) == v.Cases {
		split = 1
	}
	for _, part := range [][]*subject{subjects[:split], subjects[split:]} {
		if culprit, fault, err := v.rewrite(ctx, part); fault != nil || err != nil {
			return culprit, fault, err
		}
	}
	return nil, nil, nil
}

// drop leaves out subjects that cannot be judged any further.
func (v *validation) drop(unjudgeable func(*subject) bool) {
	before := len(v.subjects)
	v.subjects = slices.DeleteFunc(v.subjects, unjudgeable)
	v.Unjudged += before - len(v.subjects)
}

// each returns the test that runs a pass and looks at each result.
func each(pass difftest.Pass, wrong func(*kernel.Case, difftest.Rewritten) string) test {
	return func(ctx context.Context, cases []*kernel.Case) ([]string, error) {
		rewritten, err := pass(ctx, cases)
		details := make([]string, len(rewritten))
		for i, r := range rewritten {
			details[i] = wrong(cases[i], r)
		}
		return details, err
	}
}

func (v *validation) checkMeaning(ctx context.Context) error {
	changed := func(before, after *kernel.Case) (detail string, judged bool) {
		err := difftest.SameMeaning(before, after)
		if _, unsupported := errors.AsType[*oracle.UnsupportedError](err); err == nil || unsupported {
			return "", !unsupported
		}
		return err.Error(), true
	}
	v.Log("comparing each case's meaning before and after the pass")
	unjudgeable := map[*subject]bool{}
	for _, s := range v.subjects {
		var detail string
		judged := difftest.Judgeable(s.Case)
		if judged {
			detail, judged = changed(s.Case, s.passed)
		}
		for i := 1; i < len(s.inputs) && judged && detail == "" && s.passed != s.Case; i++ {
			input := s.inputs[i].Case
			if detail, _ = changed(input, input.WithModule(s.passed.Module)); detail != "" {
				s.Case = input
			}
		}
		if unjudgeable[s] = !judged; detail == "" {
			continue
		}
		v.OpenTester = nil // a failure on the device would say nothing new
		return v.reject(ctx, KeepsMeaning, s, detail, each(v.pass(v.Pass), func(c *kernel.Case, r difftest.Rewritten) (detail string) {
			if r.Err == nil {
				detail, _ = changed(c, r.Case)
			}
			return detail
		}))
	}
	if v.drop(func(s *subject) bool { return unjudgeable[s] }); len(v.subjects) > 0 {
		v.answer(KeepsMeaning).Answer = Yes
	}
	return nil
}

func (v *validation) checkFlat(ctx context.Context) error {
	finals, err := v.then(ctx, casesOf(v.subjects, func(s *subject) *kernel.Case { return s.passed }))
	if err != nil {
		return err
	}
	for i, s := range v.subjects {
		s.final = finals[i]
	}
	v.drop(func(s *subject) bool { return s.final == nil })
	if v.Workaround {
		for _, s := range v.subjects {
			if s.passed != s.Case && code(s.passed) != code(s.Case) {
				v.Exercised++
			}
		}
		return nil
	}
	var smallest *subject
	for _, s := range slices.Backward(v.subjects) {
		if longestInsert(s.Case) > 1 && (v.Then == "" || longestInsert(s.final) > 0) {
			v.Exercised++
		}
		if longestInsert(s.final) > 1 {
			v.Leftovers, smallest = v.Leftovers+1, s
		}
	}
	if smallest == nil {
		v.answer(Flattens).Answer = Yes
		return nil
	}
	leftover := func(_ *kernel.Case, r difftest.Rewritten) string {
		if r.Err != nil || longestInsert(r.Case) < 2 {
			return ""
		}
		return fmt.Sprintf("an insertvalue with %d indices is left", longestInsert(r.Case))
	}
	return v.reject(ctx, Flattens, smallest, leftover(nil, difftest.Rewritten{Case: smallest.final}), each(v.pipeline, leftover))
}

var declarations = regexp.MustCompile(`(?m)^(declare .*)?\n`)

// code returns a case's text as it comes out of linking, which moves declarations and drops what its kernel does not use.
func code(c *kernel.Case) string {
	pair := []*kernel.Case{c, c}
	linked, _ := batch.Link(pair)
	parts, _ := batch.Unlink(linked, pair) // no kernel can be gone
	return declarations.ReplaceAllString(parts[0].Module.String(), "")
}

// then runs the pipeline that follows the pass. A case is nil where the oracle cannot vouch for the result.
func (v *validation) then(ctx context.Context, cases []*kernel.Case) ([]*kernel.Case, error) {
	if v.Then == "" {
		return cases, nil
	}
	return recipe.RunOpt(ctx, cases, v.Then)
}

var errUnjudgeable = errors.New("the oracle cannot vouch for the result")

// pipeline is the pass followed by Then.
func (v *validation) pipeline(ctx context.Context, cases []*kernel.Case) ([]difftest.Rewritten, error) {
	rewritten, err := v.pass(v.Pass)(ctx, cases)
	if err != nil {
		return nil, err
	}
	passed := slices.Clone(cases)
	for i, r := range rewritten {
		if r.Err == nil {
			passed[i] = r.Case
		}
	}
	finals, err := v.then(ctx, passed)
	for i, final := range finals {
		if rewritten[i].Case = final; final == nil {
			rewritten[i].Err = errUnjudgeable
		}
	}
	return rewritten, err
}
