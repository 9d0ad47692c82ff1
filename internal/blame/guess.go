package blame

import (
	"context"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/machine"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/runner"
)

// noteGuess runs the machine code again with each of the emulator's guesses about the hardware reversed.
// If the failure then goes away, the vISA interpreter's agreement is worth nothing, since it guesses alike.
func (in *inquiry) noteGuess(ctx context.Context, blame *finding.Blame) error {
	program := in.program
	program.MaxSteps = difftest.StepLimit(in.judge.want)
	usual, doubts, err := runner.Doubts(ctx, in.tester.Device, program, in.c.Launch)
	if _, failed := errors.AsType[*runner.Failure](err); failed {
		return nil
	}
	i := slices.IndexFunc(doubts, func(doubt runner.Doubt) bool { return in.passes(doubt.Result) })
	if i >= 0 && !in.passes(usual) { // a failure that does not repeat would go away under any reading
		blame.Guess, blame.Confirmed = doubts[i].Guess, false
		blame.Evidence += "; the kernel fails only if " + blame.Guess + ", which is a guess"
	}
	return err
}

// passes reports whether a run gets right what the case's own device got wrong.
func (in *inquiry) passes(got runner.Result) bool {
	output := machine.Result{Buffers: got.Buffers, Printed: dump.Printed{Text: got.Printed}}
	return got.Failure == nil && len(got.GuardWrites) == 0 && in.judge.compare(output, nil).state == right
}
