package difftest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/x448/float16"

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

// Compare returns the outcome of one launch, given what the oracle wants of it.
func Compare(launch *kernel.Launch, want *oracle.Result, got runner.Result) finding.Side {
	if got.Failure != nil {
		side := sideOf(got.Failure)
		side.Built = true
		if side.Outcome == finding.Timeout && want.Steps > shortRun {
			side = unsupported(fmt.Errorf("the kernel is too long to tell a timeout from a hang: %d steps", want.Steps))
		}
		return side
	}
	side := finding.Side{Outcome: finding.OK, Built: true}
	note := func(describe func() finding.Diff) {
		side.Outcome = finding.Mismatch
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
	return side
}

func describeField(start kernel.Buffer, field expect.Field, got []byte) finding.Diff {
	return finding.Diff{
		Buffer: start.Name, Offset: field.Offset, Path: field.Path, Type: field.Type.String(),
		Expected:     formatScalar(field.Type, field.Want, field.Open),
		Got:          formatScalar(field.Type, got, nil),
		NeverWritten: bytes.Equal(got, start.Data[field.Offset:field.End()]),
		Stray:        field.Kind == expect.Untouched,
	}
}

// formatScalar prints little-endian bytes as a hexadecimal number, with "??" for unspecified
// ones, and a float's value beside it.
func formatScalar(t *ir.Type, data []byte, open []bool) string {
	text, pattern := "0x", uint64(0)
	for i, b := range slices.Backward(data) {
		pattern = pattern<<8 | uint64(b)
		if open != nil && open[i] {
			text += "??"
		} else {
			text += fmt.Sprintf("%02x", b)
		}
	}
	if t.Kind != ir.KindFloat || open != nil {
		return text
	}
	value := math.Float64frombits(pattern)
	switch t.Bits {
	case 16:
		value = float64(float16.Frombits(uint16(pattern)).Float32())
	case 32:
		value = float64(math.Float32frombits(uint32(pattern)))
	}
	return text + " (" + strconv.FormatFloat(value, 'g', -1, max(t.Bits, 32)) + ")"
}
