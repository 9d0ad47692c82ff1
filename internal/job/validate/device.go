package validate

import (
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
}

// An Effect is one case's outcome with no pass, with the base pass and with the pass under test.
type Effect struct {
	Case    string          `json:"case"`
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
		base, err := outcomesAfter(ctx, tester, v.pass(v.BasePass), cases)
		details := make([]string, len(base))
		for i := range base {
			if with[i] == outcome && base[i] == finding.OK {
				details[i] = detail
			}
		}
		return details, err
	})
}

// effects runs each subject three ways, and repeats alone what looks like a regression.
func (v *validation) effects(ctx context.Context, tester *difftest.Tester) ([]Effect, error) {
	based, err := v.pass(v.BasePass)(ctx, casesOf(v.subjects, original))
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
		effects[i] = Effect{s.Name, sides[3*i].Outcome, sides[3*i+1].Outcome, sides[3*i+2].Outcome}
		if !effects[i].Regressed() {
			continue
		}
		for j, outcome := range []*finding.Outcome{&effects[i].Base, &effects[i].With} {
			side, err := tester.Confirm(ctx, forms[3*i+1+j])
			if err != nil {
				return nil, err
			}
			*outcome = side.Outcome
		}
	}
	return effects, nil
}

func sortEffects(effects []Effect) *DeviceReport {
	report := &DeviceReport{Cured: []Effect{}, Left: []Effect{}, Caused: []Effect{}}
	for _, e := range effects {
		switch finding.Judge(finding.Side{Outcome: e.Without}, finding.Side{Outcome: e.With}).Verdict {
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
