package difftest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

// maxDiffs is how many wrong fields a side spells out. It counts the rest.
const maxDiffs = 16

// shortRun is a number of the oracle's steps that no device could honestly time out on.
const shortRun = 100_000

// ErrPoisonedCall says why wrong output is no finding.
var ErrPoisonedCall = errors.New("the output is wrong, but a library function gets undef or poison")

// Compare returns the outcome of one launch, given what the oracle wants of it.
func Compare(launch *kernel.Launch, want *oracle.Result, got runner.Result) finding.Side {
	side := compareOutput(launch, want, got)
	if side.Outcome.Fails() && want.PoisonedCall != "" {
		side = unsupported(fmt.Errorf("%w, at %s", ErrPoisonedCall, want.PoisonedCall))
		side.Built = true
	}
	return side
}

func compareOutput(launch *kernel.Launch, want *oracle.Result, got runner.Result) finding.Side {
	if got.Failure != nil {
		side := sideOf(got.Failure)
		side.Built = true
		if side.Outcome == finding.Timeout && want.Steps > shortRun {
			side = unsupported(fmt.Errorf("the kernel is too long to tell a timeout from a hang: %d steps", want.Steps))
		}
		return side
	}
	side := finding.Side{Outcome: finding.OK, Built: true, SubGroupSize: want.SubGroupSize}
	note := func(describe func() finding.Diff) {
		side.Outcome, side.EqualRace = finding.Mismatch, want.EqualRace
		if side.WrongFields++; len(side.Diffs) < maxDiffs {
			side.Diffs = append(side.Diffs, describe())
		}
	}
	for i, buffer := range launch.Buffers {
		end := 0 // of the last wrong field
		for at, field := range want.Buffers[i].Expected().WrongBytes(expect.Output{Data: got.Buffers[i]}) {
			if at >= end {
				note(func() finding.Diff { return describeField(buffer, field, got.Buffers[i][field.Offset:field.End()]) })
				end = field.End()
			}
		}
	}
	for _, write := range got.GuardWrites {
		note(func() finding.Diff {
			return finding.Diff{
				Buffer: launch.Buffers[write.Buffer].Name, Offset: write.Offset, Type: ir.I8.String(),
				Expected: "no write outside the buffer", Got: fmt.Sprintf("0x%02x", write.Got), Stray: true,
			}
		})
	}
	for _, text := range want.Printed.Wrong(got.Printed) {
		note(func() finding.Diff {
			return finding.Diff{Buffer: "printf", Type: "text", Expected: fmt.Sprintf("%.200q", text.Expected), Got: fmt.Sprintf("%.200q", text.Got), Printed: true}
		})
	}
	return side
}

func describeField(start kernel.Buffer, field expect.Field, got []byte) finding.Diff {
	diff := finding.Diff{
		Buffer: start.Name, Offset: field.Offset, Path: field.Path, Type: field.Type.String(),
		Expected:     formatScalar(field.Type, field.Want, field.Open),
		Got:          formatScalar(field.Type, got, nil),
		NeverWritten: bytes.Equal(got, start.Data[field.Offset:field.End()]),
		Stray:        field.Kind == expect.Untouched,
	}
	if bounds, width := field.Bounds, field.Type.Bits; field.Kind == expect.Interval {
		diff.Expected, diff.MayBeNaN = bounds.Format(width), bounds.NaN
		if bounds.HasNumbers() {
			diff.Least, diff.Greatest = expect.FormatFloat(bounds.Lo, width), expect.FormatFloat(bounds.Hi, width)
		}
	}
	if field.Kind == expect.OneOf {
		diff.Expected, diff.OneOf = field.FormatChoices(), strings.Join(field.ChoiceTexts(), " ")
	}
	return diff
}

// formatScalar prints little-endian bytes as a hexadecimal number, with "??" for unspecified
// ones, and a float's value beside it.
func formatScalar(t *ir.Type, data []byte, open []bool) string {
	text := "0x"
	for i, b := range slices.Backward(data) {
		if open != nil && open[i] {
			text += "??"
		} else {
			text += fmt.Sprintf("%02x", b)
		}
	}
	if t.Kind != ir.KindFloat || open != nil {
		return text
	}
	return text + " (" + expect.FormatFloat(expect.Float(data), t.Bits) + ")"
}
