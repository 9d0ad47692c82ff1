package runner

import (
	"context"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/emu"
)

// A Doubt is an emulator that takes the other side on one of its guesses about the hardware.
type Doubt struct {
	Guess string // what the emulator usually takes to be so
	Device
}

// Doubts returns a device for each other reading of the hardware, or none if device is not the emulator.
// They last as long as device, and need no closing.
func Doubts(device Device) (doubts []Doubt) {
	if e, ok := unwrap(device).(*emulator); ok {
		for _, reading := range emu.OtherReadings() {
			doubts = append(doubts, Doubt{reading.Denies(), doubter{e, reading}})
		}
	}
	return doubts
}

type doubter struct {
	*emulator
	reading emu.Reading
}

func (d doubter) Run(ctx context.Context, program Program, launches []kernel.Launch) ([]Result, error) {
	return d.run(ctx, program, launches, d.reading)
}

func (doubter) Close() error { return nil }
