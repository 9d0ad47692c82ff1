package runner

import (
	"context"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/emu"
)

// A Doubt is how a launch ends if the emulator takes the other side on one of its guesses about the hardware.
type Doubt struct {
	Guess string // what the emulator usually takes to be so
	Result
}

// Doubts builds a program once. It returns how a launch usually ends, and how under each other reading of the
// hardware. There are no doubts if device is not the emulator.
func Doubts(ctx context.Context, device Device, program Program, launch kernel.Launch) (usual Result, doubts []Doubt, err error) {
	e, ok := unwrap(device).(*emulator)
	if !ok {
		return usual, nil, nil
	}
	kernels, _, err := e.load(ctx, program, []kernel.Launch{launch})
	if err != nil || kernels[0] == nil {
		return usual, nil, err
	}
	k := kernels[0]
	if usual, err = emulate(ctx, k, &launch, program.MaxSteps); err != nil {
		return usual, nil, err
	}
	for _, k.Reading = range emu.OtherReadings() {
		result, err := emulate(ctx, k, &launch, program.MaxSteps)
		if err != nil {
			return usual, nil, err
		}
		doubts = append(doubts, Doubt{k.Reading.Denies(), result})
	}
	return usual, doubts, nil
}
