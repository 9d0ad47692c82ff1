package blame

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/visa"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// blameEmission is for wrong code whose last IR dump is right.
func (in *inquiry) blameEmission(ctx context.Context, set *dump.Set) (finding.Blame, error) {
	blame := finding.Blame{
		Component: finding.IGC, Stage: finding.StageEmission, Pass: Emission,
		Evidence: "the last IR dump is right", Before: in.text(set.Attempts[len(set.Attempts)-1].Final),
	}
	if err := in.addVISAEvidence(ctx, &blame, set); err != nil || blame.Confirmed {
		return blame, err
	}
	// Neither interpreter minds where an access starts, but the hardware's messages do.
	last := len(set.Attempts) - 1
	if !in.judge.strictly().file(set.Attempts[last].Final).misaligned {
		return blame, nil
	}
	earlier, culprit, err := in.searchStrictly(ctx, set.Attempts[last], last)
	if culprit == nil || !culprit.misaligned {
		return blame, err
	}
	earlier.Confirmed = false // the false claim is plain to see, but not that it causes this failure
	earlier.Invalid = blame.Invalid
	earlier.Evidence += "; but for that, " + blame.Evidence
	return earlier, nil
}

// addVISAEvidence runs the vISA, and confirms the blame if that goes wrong just as the device did.
func (in *inquiry) addVISAEvidence(ctx context.Context, blame *finding.Blame, set *dump.Set) error {
	set, err := in.withZebin(ctx, set)
	if err != nil {
		return err
	}
	if n := len(set.Attempts); n > 0 {
		final := in.text(set.Attempts[n-1].Final)
		noteViolation(blame, cmp.Or(illegalInteger(final), nestedIndex(final)))
	}
	runs := runVISA(set, &in.c.Launch)
	var device runner.Result
	if in.side.Outcome == finding.Mismatch {
		if device, err = in.runDevice(ctx); err != nil {
			return err
		}
	}
	var v verdict
	var worst visaRun
	for _, run := range runs {
		if next := in.judgeVISA(run, device); next.state >= v.state {
			v, worst = next, run
		}
	}
	if blame.After == "" {
		blame.After = worst.text
	}
	noteViolation(blame, worst.violation)
	switch v.state {
	case wrong:
		blame.Confirmed, blame.Unwritten = true, v.unwritten
		blame.Evidence += "; the vISA is wrong: " + v.reason
	case unrunnable:
		blame.Evidence += "; the vISA does not settle it: " + v.reason
	case right:
		below := "the emulator"
		if !in.tester.Device.Info().Emulated {
			below = "the driver or the hardware"
		}
		blame.Evidence += "; the vISA is right, which leaves IGC's vISA finalizer, or " + below
	}
	return nil
}

// runDevice runs the case again. The result is empty if the build fails this time.
func (in *inquiry) runDevice(ctx context.Context) (runner.Result, error) {
	results, err := in.tester.Device.Run(ctx, in.program, []kernel.Launch{in.c.Launch})
	if _, failed := errors.AsType[*runner.Failure](err); failed {
		return runner.Result{}, nil
	} else if err != nil {
		return runner.Result{}, err
	}
	return results[0], nil
}

// withZebin returns dumps whose program is a zebin, which says how to launch the vISA. Drivers before
// 2023, such as those that many Gen9 GPUs still have, ask IGC for patch tokens.
func (in *inquiry) withZebin(ctx context.Context, set *dump.Set) (*dump.Set, error) {
	if program, _ := os.ReadFile(set.Binary); bytes.HasPrefix(program, []byte(elf.ELFMAG)) { // runVISA tells of a missing one
		return set, nil
	}
	again, _, err := in.build(ctx, false, "EnableZEBinary=1")
	return again, err
}

// A visaRun is what came of running one version of the kernel's vISA.
type visaRun struct {
	*visa.Result
	text      string
	violation *visa.Violation
	err       error
}

func (run visaRun) values() [][]byte {
	buffers := make([][]byte, len(run.Buffers))
	for i, buffer := range run.Buffers {
		for _, b := range buffer {
			buffers[i] = append(buffers[i], b.Value)
		}
	}
	return buffers
}

// runVISA runs each attempt's vISA of the SIMD width that IGC chose. There is at least one result.
func runVISA(set *dump.Set, launch *kernel.Launch) []visaRun {
	program, err := os.ReadFile(set.Binary)
	if err != nil {
		return []visaRun{{err: errors.New("IGC did not dump its program")}}
	}
	binary, err := visa.ReadBinary(program, launch.Kernel)
	if err != nil {
		return []visaRun{{err: err}}
	}
	var runs []visaRun
	for _, attempt := range set.Attempts {
		paths := slices.DeleteFunc(slices.Clone(attempt.VISA), func(path string) bool {
			return !strings.Contains(path, fmt.Sprintf("_simd%d_", binary.SIMD()))
		})
		if run, ok := runUnits(paths, binary, launch); ok {
			runs = append(runs, run)
		}
	}
	if runs == nil {
		return []visaRun{{err: errors.New("IGC did not dump the kernel's vISA")}}
	}
	return runs
}

// runUnits reports false if the kernel is not among the files.
func runUnits(paths []string, binary *visa.Binary, launch *kernel.Launch) (run visaRun, found bool) {
	var entry *visa.Unit
	var functions []*visa.Unit
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return visaRun{err: err}, true
		}
		switch unit, err := visa.Parse(string(text)); {
		case err != nil:
			return visaRun{text: string(text), err: err}, true
		case !unit.Kernel:
			functions, run.text = append(functions, unit), run.text+string(text)
		case unit.Name == launch.Kernel:
			entry, run.text = unit, string(text)+run.text
		}
	}
	if entry != nil {
		for _, unit := range append([]*visa.Unit{entry}, functions...) {
			run.violation = cmp.Or(run.violation, unit.Violation())
		}
		run.Result, run.err = survive(func() (*visa.Result, error) { return visa.Run(entry, functions, binary, launch) })
	}
	return run, entry != nil
}

// judgeVISA calls a run wrong only if it fails as the device did: with the same value in every byte
// that is wrong, apart from those that derive from unwritten registers, which may hold anything.
// A slip in the interpreter and one in the emulator would have to agree to pass this.
// After an unpredictable instruction the values cannot agree, and it is enough that the same field is wrong.
func (in *inquiry) judgeVISA(run visaRun, device runner.Result) verdict {
	_, faulted := errors.AsType[*visa.FaultError](run.err)
	switch {
	case faulted && (in.side.Outcome == finding.DeviceFault || slices.ContainsFunc(in.side.Diffs, in.judge.outside)):
		return verdict{state: wrong, reason: run.err.Error()}
	case errors.Is(run.err, visa.ErrEndless) && in.side.Outcome == finding.Timeout:
		return verdict{state: wrong, reason: "it does not finish either"}
	case run.err != nil:
		return verdict{state: unrunnable, reason: run.err.Error()}
	}
	values := run.values()
	v := in.judge.printed(run.Printed)
	agrees := v.state != wrong || run.Printed.Err != nil || slices.Equal(slices.Sorted(strings.Lines(run.Printed.Text)), slices.Sorted(strings.Lines(device.Printed)))
	for i := range values {
		agrees = agrees && (device.Buffers != nil && in.judge.agree(i, run.Buffers[i], values[i], device.Buffers[i]) || v.state == wrong && run.Printed.Err != nil)
		for at, field := range in.judge.wrongBytes(i, expect.Output{Data: values[i]}) {
			if v.state != wrong {
				v = verdict{state: wrong, reason: describeByte(in.c.Buffers[i], field, at, values[i][at]) + provenance(run.Buffers[i][at])}
				v.unwritten = run.Buffers[i][at].FromUnwrittenVariable()
			}
		}
	}
	switch {
	case v.state == right && run.Unpredictable != "":
		return verdict{state: unrunnable, reason: "it gives the right output, but " + run.Unpredictable}
	case v.state == right && run.violation != nil:
		return verdict{state: unrunnable, reason: "it gives the right output here, but is invalid, so the finalizer may make anything of it"}
	case v.state != wrong || agrees:
		return v
	case run.Unpredictable != "":
		return verdict{state: wrong, reason: v.reason + "; before that, " + run.Unpredictable}
	}
	return verdict{state: unrunnable, reason: "it goes wrong, but not as the device does: " + v.reason}
}

// agree reports whether the vISA and the device left the same value in each byte that either got wrong.
// Right values may differ, where a result is inexact or depends on the order of work-items.
func (j *judge) agree(buffer int, run []visa.Byte, values, device []byte) bool {
	for _, data := range [][]byte{values, device} {
		for at := range j.want.Buffers[buffer].Expected().WrongBytes(expect.Output{Data: data}) {
			if run[at].Unwritten == "" && values[at] != device[at] {
				return false
			}
		}
	}
	return true
}

func provenance(b visa.Byte) string {
	switch {
	case b.Store == "":
		return "; nothing stores it"
	case b.Unwritten != "":
		return fmt.Sprintf("; `%s` stores it, from bytes of %s that nothing has written", b.Store, b.Unwritten)
	}
	return fmt.Sprintf("; `%s` stores it", b.Store)
}
