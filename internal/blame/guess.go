package blame

import (
	"context"
	"errors"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/machine"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// noteGuess runs the machine code again with each of the emulator's guesses about the hardware reversed.
// If the failure then goes away, the vISA interpreter's agreement is worth nothing, since it guesses alike.
func (in *inquiry) noteGuess(ctx context.Context, blame *finding.Blame) error {
	for _, doubt := range runner.Doubts(in.tester.Device) {
		if passes, err := in.passesOn(ctx, doubt); err != nil {
			return err
		} else if !passes {
			continue
		}
		// A failure that does not repeat would go away under any reading.
		anyway, err := in.passesOn(ctx, in.tester.Device)
		if err == nil && !anyway {
			blame.Guess, blame.Confirmed = doubt.Guess, false
			blame.Evidence += "; the kernel fails only if " + doubt.Guess + ", which is a guess"
		}
		return err
	}
	return nil
}

// passesOn reports whether a device gets right what the case's own device got wrong.
func (in *inquiry) passesOn(ctx context.Context, device runner.Device) (bool, error) {
	program := in.program
	program.MaxSteps = difftest.StepLimit(in.judge.want)
	results, err := device.Run(ctx, program, []kernel.Launch{in.c.Launch})
	if _, failed := errors.AsType[*runner.Failure](err); failed {
		return false, nil
	} else if err != nil {
		return false, err
	}
	got := results[0]
	output := machine.Result{Buffers: got.Buffers, Printed: dump.Printed{Text: got.Printed}}
	return got.Failure == nil && len(got.GuardWrites) == 0 && in.judge.compare(output, nil).state == right, nil
}
