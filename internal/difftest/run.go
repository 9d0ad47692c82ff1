package difftest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/params"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

// run gives every side its outcome.
func (t *Tester) run(ctx context.Context, runs []*sideRun, batchSize int) error {
	queue := batch.Queue[*sideRun]{Size: batchSize}
	for _, run := range runs {
		if err := t.runBatch(ctx, queue.Add(run, run.c)); err != nil {
			return err
		}
	}
	for rest := queue.Next(); rest != nil; rest = queue.Next() {
		if err := t.runBatch(ctx, rest); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tester) runBatch(ctx context.Context, runs []*sideRun) error {
	if err := t.build(ctx, runs); err != nil {
		return err
	}
	for _, run := range runs {
		if err := t.repeatIfDoubtful(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

// stepLimit cuts an endless kernel short, far beyond what the oracle needed. A verdict gets the device's own limit.
func stepLimit(runs []*sideRun) int {
	limit := 0
	for _, run := range runs {
		if !run.fresh && run.unjudgeable == nil && !run.buildOnly {
			limit = max(limit, StepLimit(run.want))
		}
	}
	return limit
}

// StepLimit returns how many instructions the emulator gives a kernel in a search.
func StepLimit(want *oracle.Result) int {
	const base, perOracleStep = 1 << 19, 500
	return base + perOracleStep*want.Steps
}

// attempt builds the sides as one module and runs them. If the build fails, all get that outcome.
func (t *Tester) attempt(ctx context.Context, runs []*sideRun) (built bool, err error) {
	t.compiled.Add(int64(len(runs)))
	module, launches := link(runs)
	var runnable []kernel.Launch
	for i, run := range runs {
		if run.unjudgeable == nil && !run.buildOnly && !t.Device.Info().Emulated {
			run.unjudgeable = run.definedAtEverySize()
		}
		if run.unjudgeable == nil && !run.buildOnly {
			runnable = append(runnable, params.WithAlignedLocals(launches[i]))
		}
	}
	var results []runner.Result
	program, err := t.programOf(ctx, module, runs[0])
	if err == nil {
		program.Fresh, program.BuildTimeout = runs[0].fresh, t.buildTimeout(program, module, runs[0].patience)
		program.Divisible, program.MaxSteps = len(runs) > 1 && !runs[0].sharesModule, stepLimit(runs)
		program.Trace = t.beginTrace(runs[0])
		defer t.endTrace(program.Trace, runs)
		results, err = t.Device.Run(ctx, program, runnable)
	}
	if ctx.Err() != nil {
		return false, ctx.Err() // whatever the tools made of being interrupted is no outcome
	}
	if err != nil {
		side, ok := t.buildFailure(err, program)
		if !ok {
			return false, err
		}
		markFailed(runs, side)
		if i, ok := Accused(err, len(runs)); ok {
			runs[i].accused = true
		}
		return false, nil
	}
	for _, run := range runs {
		run.compiles, run.batch = true, runs
		switch {
		case run.unjudgeable != nil:
			run.side = unsupported(run.unjudgeable)
			run.side.Built = true
		case run.buildOnly:
			run.side = finding.Side{Built: true}
		default:
			run.side, results = run.compare(results[0]), results[1:]
		}
	}
	return true, nil
}

func link(runs []*sideRun) (*ir.Module, []kernel.Launch) {
	if !runs[0].sharesModule {
		return batch.Link(casesOf(runs))
	}
	launches := make([]kernel.Launch, len(runs))
	for i, run := range runs {
		launches[i] = run.c.Launch
	}
	return runs[0].c.Module, launches
}

func markFailed(runs []*sideRun, side finding.Side) {
	judgeable := slices.IndexFunc(runs, func(run *sideRun) bool { return run.unjudgeable == nil })
	for _, run := range runs {
		run.side, run.compiles, run.batch = side, false, runs
		if len(runs) > 1 && side.Outcome.Fails() && judgeable >= 0 {
			run.brokenBatch = &failedBatch{runs, runs[judgeable], side}
		}
	}
}

func (t *Tester) programOf(ctx context.Context, module *ir.Module, first *sideRun) (runner.Program, error) {
	build := first.c.Build
	if first.spirv != nil {
		return ProgramFor(first.spirv, build), spirv.Validate(ctx, first.spirv)
	}
	return t.translate(ctx, module, build, t.TrustIR && !first.fresh)
}

func (t *Tester) translate(ctx context.Context, module *ir.Module, build kernel.Build, trusted bool) (runner.Program, error) {
	translate := t.Translator.Translate
	if trusted {
		translate = t.Translator.TranslateTrusted
	}
	translated, err := translate(ctx, []byte(module.String()), build)
	return ProgramFor(translated, build), err
}

// ProgramFor returns a module with the settings that a device builds it by.
func ProgramFor(module []byte, build kernel.Build) runner.Program {
	return runner.Program{SPIRV: module, Options: build.Options, SIMD: build.SIMD, FP64Emulation: build.FP64Emulation}
}

var translatorOutcomes = map[process.FailureKind]finding.Outcome{
	process.Crashed:     finding.TranslatorCrash,
	process.Rejected:    finding.TranslatorError,
	process.TimedOut:    finding.TranslatorCrash, // a plain timeout would read as the device's
	process.Unsupported: finding.Unsupported,
}

// BuildFailure returns the outcome that an error from translating or building stands for.
// It reports false for an error that says nothing about the case.
func BuildFailure(err error) (finding.Side, bool) {
	// Our verifier may be less strict than LLVM's, and one rewritten case must not end a night's run.
	if errors.Is(err, spirv.ErrInvalidIR) {
		return unsupported(err), true
	}
	if failure, ok := errors.AsType[*runner.Failure](err); ok {
		return sideOf(failure), true
	}
	if invalid, ok := errors.AsType[*spirv.InvalidError](err); ok {
		return finding.Side{Outcome: finding.InvalidSPIRV, Message: invalid.Message}, true
	}
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		side := finding.Side{Outcome: translatorOutcomes[failure.Kind], Signal: failure.Signal, Message: failure.Message}
		if failure.Kind == process.TimedOut {
			side.Message = translatorHang
		}
		return side, true
	}
	return finding.Side{}, false
}

const translatorHang = "the translator did not finish in time"

func sideOf(failure *runner.Failure) finding.Side {
	return finding.Side{Outcome: finding.Outcome(failure.Kind), Signal: failure.Signal, Message: failure.Message}
}

// repeatIfDoubtful runs a side again if its failure may be chance: a timeout, or anything that
// went wrong on a real device. One that comes out differently is flaky.
func (t *Tester) repeatIfDoubtful(ctx context.Context, run *sideRun) error {
	first := run.side
	if first.Outcome == finding.Timeout && !first.Built && run.patience < run.maxPatience {
		run.patience = run.maxPatience
		t.recompiled.Add(1)
		if _, err := t.attempt(ctx, []*sideRun{run}); err != nil {
			return err
		}
		first = run.side // a build that ends after all was only slow
	}
	if !t.doubtful(first) {
		return nil
	}
	t.recompiled.Add(1)
	if _, err := t.attempt(ctx, []*sideRun{run}); err != nil {
		return err
	}
	run.side = steady(first, run.side)
	return nil
}

func (t *Tester) doubtful(side finding.Side) bool {
	return side.Message == translatorHang || side.WrongCode() && !t.Device.Info().Emulated
}

// steady returns the second of two runs if they agree.
func steady(first, second finding.Side) finding.Side {
	// The wrong values may vary, as those of unwritten registers do; which fields are wrong may not.
	sameField := func(a, b finding.Diff) bool { return a.Buffer == b.Buffer && a.Offset == b.Offset }
	switch {
	case second.Outcome != first.Outcome:
		return flaky(fmt.Sprintf("%s on the first run, %s on the second", first.Outcome, second.Outcome))
	case !slices.EqualFunc(first.Diffs, second.Diffs, sameField):
		return flaky("two runs got different fields wrong")
	}
	return second
}

func flaky(how string) finding.Side {
	return finding.Side{Outcome: finding.Flaky, Message: "flaky: " + how}
}
