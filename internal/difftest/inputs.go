package difftest

import (
	"context"
	"regexp"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

// An Input is one launch of a module that is built once for many.
type Input struct {
	Case *kernel.Case
	// Unjudgeable, if set, says why no defined launch was found. The module is still built.
	Unjudgeable error
}

// A Checked is the verdict on one input.
type Checked struct {
	finding.Result
	Want *oracle.Result // with its coverage; nil if the oracle gave none
	Why  error          // why it gave none
}

// CheckInputs is CheckSPIRV for launches that share a module, each side of which is built once.
func (t *Tester) CheckInputs(ctx context.Context, inputs []Input, module []byte) ([]Checked, error) {
	first := inputs[0].Case
	flattened, err := t.Flattened(ctx, first)
	if err != nil {
		return nil, err
	}
	pairs := make([]pair, len(inputs))
	var offs, ons []*sideRun
	for i, input := range inputs {
		off := &sideRun{c: input.Case, unjudgeable: input.Unjudgeable}
		if off.unjudgeable == nil {
			off = newSideRunWith(input.Case, oracle.Options{Coverage: true})
		}
		off.spirv, off.fresh, off.maxPatience = module, true, verdictPatience
		rewritten := Rewritten{Case: off.c, Err: flattened[0].Err}
		if rewritten.Err == nil && flattened[0].Case != first {
			rewritten.Case = off.c.WithModule(flattened[0].Case.Module)
		}
		pairs[i] = pair{off, t.onSide(off, rewritten)}
		if offs = append(offs, off); pairs[i].on != off && pairs[i].on.c != nil {
			ons = append(ons, pairs[i].on)
		}
	}
	for _, runs := range [][]*sideRun{offs, ons} {
		if err := t.runShared(ctx, runs); err != nil {
			return nil, err
		}
	}
	checked := make([]Checked, len(pairs))
	for i, p := range pairs {
		checked[i] = Checked{p.result(), p.off.want, p.off.unjudgeable}
	}
	return checked, nil
}

// runShared gives their outcomes to sides that have one module. If any is in doubt, all run again.
func (t *Tester) runShared(ctx context.Context, runs []*sideRun) error {
	if len(runs) == 0 {
		return nil
	}
	for _, run := range runs {
		run.sharesModule, run.patience = true, run.maxPatience
	}
	if _, err := t.attempt(ctx, runs); err != nil || !slices.ContainsFunc(runs, func(run *sideRun) bool { return t.doubtful(run.side) }) {
		return err
	}
	first := make([]finding.Side, len(runs))
	for i, run := range runs {
		first[i] = run.side
	}
	_, err := t.attempt(ctx, runs)
	for i, run := range runs {
		run.side = steady(first[i], run.side)
	}
	return err
}

// An Opaque is a module that package ir cannot hold, so that it can only be built.
type Opaque struct {
	Text  []byte // its LLVM IR, if that could be had
	SPIRV []byte // if nil, Text is translated
	Build kernel.Build
	Why   error
}

// Program translates the module if need be. A failure of the translator is its error.
func (o *Opaque) Program(ctx context.Context, t *Tester) (program runner.Program, err error) {
	module := o.SPIRV
	if module == nil {
		module, err = t.Translator.Translate(ctx, o.Text, o.Build)
	} else {
		err = spirv.Validate(ctx, module)
	}
	program = ProgramFor(module, o.Build)
	program.Fresh, program.BuildTimeout = true, t.buildTimeout(program, nil, verdictPatience)
	return program, err
}

var nestedInsert = regexp.MustCompile(`(?m)= insertvalue .*, \d+, \d+\s*(,|;|$)`)

// CheckBuild gives a failing verdict if the module does not build, and else an inconclusive one.
func (t *Tester) CheckBuild(ctx context.Context, o *Opaque) (finding.Result, error) {
	off := unsupported(o.Why)
	program, err := o.Program(ctx, t)
	if err == nil {
		_, err = t.Device.Run(ctx, program, nil)
	}
	if ctx.Err() != nil {
		return finding.Result{}, ctx.Err()
	}
	if side, failed := t.buildFailure(err, program); failed {
		off = side
	} else if off.Built = true; err != nil {
		return finding.Result{}, err
	}
	on := off
	if t.Pass != nil || o.Text == nil || nestedInsert.Match(o.Text) {
		on = finding.Side{Outcome: finding.Unsupported, Message: "the module could not be rewritten: " + o.Why.Error()}
	}
	return judgeBuilds(finding.Judge(off, on)), nil
}

// FailsToBuild reports whether a side shows a bug before any code has run.
func FailsToBuild(side finding.Side) bool { return side.Outcome.Fails() && !side.Built }

// judgeBuilds gives a failed build its verdict even if the other side has none, since that takes no oracle.
func judgeBuilds(r finding.Result) finding.Result {
	switch off, on := FailsToBuild(r.Off), FailsToBuild(r.On); {
	case r.Verdict != finding.Inconclusive || !off && !on:
		return r
	case off && r.On.Built:
		r.Verdict = finding.FixedByFlatten
	case on && r.Off.Built:
		r.Verdict = finding.CausedByFlatten
	default:
		r.Verdict = finding.SurvivesFlatten
	}
	r.Reason = ""
	return r
}
