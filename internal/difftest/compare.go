package difftest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/finding"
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
		view := bufferView{buffer, &want.Buffers[i], got.Buffers[i]}
		if bytes.Equal(view.want.Data, view.got) {
			continue
		}
		for at := 0; at < len(view.got); at++ {
			if view.want.State[at] == oracle.Unspecified || view.got[at] == view.want.Data[at] {
				continue
			}
			field := view.fieldAt(at)
			note(func() finding.Diff { return view.describe(field) })
			at = field.Offset + field.Type.StoreSize() - 1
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

// A bufferView is one buffer as it started, as it should end, and as it did.
type bufferView struct {
	start kernel.Buffer
	want  *oracle.Buffer
	got   []byte
}

// fieldAt returns the scalar that a byte belongs to; a byte that nothing stores stands alone.
func (v bufferView) fieldAt(at int) oracle.Field {
	field, ok := v.want.FieldAt(at)
	if !ok || v.want.State[at] == oracle.Untouched || field.Offset+field.Type.StoreSize() > len(v.got) {
		return oracle.Field{Offset: at, Type: ir.I8}
	}
	return field
}

func (v bufferView) describe(field oracle.Field) finding.Diff {
	from, to := field.Offset, field.Offset+field.Type.StoreSize()
	stray := v.want.State[from] == oracle.Untouched
	return finding.Diff{
		Buffer: v.start.Name, Offset: from, Path: field.Path, Type: field.Type.String(),
		Expected:     formatScalar(field.Type, v.want.Data[from:to], v.want.State[from:to]),
		Got:          formatScalar(field.Type, v.got[from:to], nil),
		NeverWritten: bytes.Equal(v.got[from:to], v.start.Data[from:to]),
		Stray:        stray,
	}
}

// formatScalar prints little-endian bytes as a hexadecimal number, with "??" for unspecified
// ones, and a float's value beside it.
func formatScalar(t *ir.Type, data []byte, states []oracle.ByteState) string {
	text, pattern := "0x", uint64(0)
	for i, b := range slices.Backward(data) {
		pattern = pattern<<8 | uint64(b)
		if states != nil && states[i] == oracle.Unspecified {
			text += "??"
		} else {
			text += fmt.Sprintf("%02x", b)
		}
	}
	if t.Kind != ir.KindFloat || slices.Contains(states, oracle.Unspecified) {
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
