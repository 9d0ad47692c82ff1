package validate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A DeviceReport sorts cases by what the pass does to them on the device.
type DeviceReport struct {
	Device string `json:"device"`

	Cured  []Effect `json:"cured"`  // they fail without the pass, and pass with it
	Left   []Effect `json:"left"`   // they fail either way
	Caused []Effect `json:"caused"` // they pass without the pass, and fail with it

	Passing      int `json:"passing"`
	Inconclusive int `json:"inconclusive"`

	// Counts has the same cases by source, with the base pass beside the new one.
	Counts map[Source]*Counts `json:"counts"`
}

// Counts says what both passes do to the cases of one source.
type Counts struct {
	Base Tally `json:"base"`
	With Tally `json:"with"`
}

// A Tally sorts cases by what one pass does to them, against no pass.
type Tally struct {
	Passing      int `json:"passing"`
	Cured        int `json:"cured"`
	Left         int `json:"left"`
	Caused       int `json:"caused"`
	Inconclusive int `json:"inconclusive"`
}

func verdictOf(without, with finding.Outcome) finding.Verdict {
	return finding.Judge(finding.Side{Outcome: without}, finding.Side{Outcome: with}).Verdict
}

func (t *Tally) count(verdict finding.Verdict) {
	*map[finding.Verdict]*int{
		finding.Pass: &t.Passing, finding.FixedByFlatten: &t.Cured, finding.SurvivesFlatten: &t.Left,
		finding.CausedByFlatten: &t.Caused, finding.Inconclusive: &t.Inconclusive,
	}[verdict]++
}

// An Effect is one case's outcome with no pass, with the base pass and with the pass under test.
type Effect struct {
	Case    string          `json:"case"`
	Source  Source          `json:"source"`
	Without finding.Outcome `json:"without"`
	Base    finding.Outcome `json:"base"`
	With    finding.Outcome `json:"with"`
}

// Regressed reports whether the base pass does better.
func (e Effect) Regressed() bool { return e.Base == finding.OK && e.With.Fails() }

func (v *validation) checkDevice(ctx context.Context) error {
	if v.OpenTester == nil {
		return nil
	}
	tester, err := v.OpenTester()
	if err != nil {
		return fmt.Errorf("%w (--no-device asks only what needs no compiler)", err)
	}
	defer tester.Close()
	v.Log("running %d cases on the device with no pass, the base pass and this one", len(v.subjects))
	effects, err := v.effects(ctx, tester)
	if err != nil {
		return err
	}
	v.Device = sortEffects(effects)
	v.Device.Device = tester.Device.Info().Spec
	if v.Device.Inconclusive == len(effects) {
		return errors.New("the device could judge no case")
	}
	i := slices.IndexFunc(effects, Effect.Regressed)
	if i < 0 {
		v.answer(NoRegression).Answer = Yes
		return nil
	}
	outcome := effects[i].With
	detail := fmt.Sprintf("%s after this pass, ok after the base pass", outcome)
	return v.reject(ctx, NoRegression, v.subjects[i], detail, func(ctx context.Context, cases []*kernel.Case) ([]string, error) {
		with, err := outcomesAfter(ctx, tester, v.pipeline, cases)
		if err != nil {
			return nil, err
		}
		base, err := outcomesAfter(ctx, tester, v.base(), cases)
		details := make([]string, len(base))
		for i := range base {
			if with[i] == outcome && base[i] == finding.OK {
				details[i] = detail
			}
		}
		return details, err
	})
}

// effects runs each subject three ways, and repeats alone what looks like a regression or like wrong code,
// which a kernel may owe to its neighbours in a batch.
func (v *validation) effects(ctx context.Context, tester *difftest.Tester) ([]Effect, error) {
	for _, s := range v.subjects {
		if err := v.chooseInput(ctx, tester, s); err != nil {
			return nil, err
		}
	}
	based, err := v.base()(ctx, casesOf(v.subjects, original))
	if err != nil {
		return nil, err
	}
	var forms []*kernel.Case
	for i, s := range v.subjects {
		if based[i].Err != nil {
			based[i].Case = s.Case // a base pass that breaks has cured nothing
		}
		forms = append(forms, s.Case, based[i].Case, s.final)
	}
	sides, err := tester.RunDistinct(ctx, forms)
	if err != nil {
		return nil, err
	}
	effects := make([]Effect, len(v.subjects))
	for i, s := range v.subjects {
		e := &effects[i]
		*e = Effect{s.Name, s.source, sides[3*i].Outcome, sides[3*i+1].Outcome, sides[3*i+2].Outcome}
		regressed, confirmed := e.Regressed(), map[*kernel.Case]finding.Outcome{}
		for j, outcome := range []*finding.Outcome{&e.Without, &e.Base, &e.With} {
			form := forms[3*i+j]
			if confirmed[form] == "" && (regressed && j > 0 || sides[3*i+j].WrongCode()) {
				side, err := tester.Confirm(ctx, form)
				if err != nil {
					return nil, err
				}
				confirmed[form] = side.Outcome
			}
			*outcome = cmp.Or(confirmed[form], *outcome)
		}
	}
	return effects, nil
}

// chooseInput gives a user's kernel an input on which it goes wrong with the pass, or else without, if it has one.
func (v *validation) chooseInput(ctx context.Context, tester *difftest.Tester, s *subject) error {
	if len(s.inputs) < 2 {
		return nil
	}
	withPass := tester.WithDevice(tester.Device)
	withPass.Pass = func(_ context.Context, cases []*kernel.Case) (rewritten []difftest.Rewritten, _ error) {
		for _, c := range cases {
			rewritten = append(rewritten, difftest.Rewritten{Case: c.WithModule(s.final.Module)})
		}
		return rewritten, nil
	}
	checked, err := withPass.CheckInputs(ctx, s.inputs, nil)
	for _, verdict := range []finding.Verdict{finding.CausedByFlatten, finding.SurvivesFlatten, finding.FixedByFlatten} {
		if i := slices.IndexFunc(checked, func(c difftest.Checked) bool { return c.Verdict == verdict }); i >= 0 {
			s.Case = s.inputs[i].Case
			s.final = s.Case.WithModule(s.final.Module)
			break
		}
	}
	return err
}

func sortEffects(effects []Effect) *DeviceReport {
	report := &DeviceReport{Cured: []Effect{}, Left: []Effect{}, Caused: []Effect{}, Counts: map[Source]*Counts{}}
	for _, e := range effects {
		counts := cmp.Or(report.Counts[e.Source], new(Counts))
		counts.Base.count(verdictOf(e.Without, e.Base))
		counts.With.count(verdictOf(e.Without, e.With))
		report.Counts[e.Source] = counts
		switch verdictOf(e.Without, e.With) {
		case finding.Pass:
			report.Passing++
		case finding.FixedByFlatten:
			report.Cured = append(report.Cured, e)
		case finding.SurvivesFlatten:
			report.Left = append(report.Left, e)
		case finding.CausedByFlatten:
			report.Caused = append(report.Caused, e)
		default:
			report.Inconclusive++
		}
	}
	return report
}

// outcomesAfter runs what a pass makes of each case. Where the pass fails, the outcome is unsupported.
func outcomesAfter(ctx context.Context, tester *difftest.Tester, pass difftest.Pass, cases []*kernel.Case) ([]finding.Outcome, error) {
	rewritten, err := pass(ctx, cases)
	if err != nil {
		return nil, err
	}
	var runnable []*kernel.Case
	for _, r := range rewritten {
		if r.Err == nil {
			runnable = append(runnable, r.Case)
		}
	}
	sides, err := tester.RunSide(ctx, runnable)
	if err != nil {
		return nil, err
	}
	outcomes := make([]finding.Outcome, len(cases))
	for i, r := range rewritten {
		if outcomes[i] = finding.Unsupported; r.Err == nil {
			outcomes[i], sides = sides[0].Outcome, sides[1:]
		}
	}
	return outcomes, nil
}
