package expect

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/x448/float16"
)

// Bounds are the floats from Lo to Hi, with -0 below +0, and perhaps every NaN.
type Bounds struct {
	Lo, Hi float64 // Lo > Hi if no number will do
	NaN    bool
}

// HasNumbers reports whether anything but a NaN will do.
func (b Bounds) HasNumbers() bool { return b.Lo <= b.Hi }

// Contains reports whether x is one of the floats.
func (b Bounds) Contains(x float64) bool {
	if math.IsNaN(x) {
		return b.NaN
	}
	return inOrder(b.Lo, x) && inOrder(x, b.Hi)
}

func inOrder(x, y float64) bool { return x < y || x == y && (math.Signbit(x) || !math.Signbit(y)) }

func (b Bounds) covers(inner Bounds) bool {
	return (b.NaN || !inner.NaN) && (!inner.HasNumbers() || b.Contains(inner.Lo) && b.Contains(inner.Hi))
}

// Format describes bounds on floats of a width.
func (b Bounds) Format(width int) string {
	if !b.HasNumbers() {
		return "a NaN"
	}
	text := fmt.Sprintf("from %s to %s", FormatFloat(b.Lo, width), FormatFloat(b.Hi, width))
	if b.NaN {
		text += ", or a NaN"
	}
	return text
}

// FormatFloat prints as many digits as tell floats of a width apart.
func FormatFloat(x float64, width int) string { return strconv.FormatFloat(x, 'g', -1, max(width, 32)) }

// Float reads a half, a float or a double from its bytes.
func Float(data []byte) float64 {
	switch len(data) {
	case 2:
		return float64(float16.Frombits(binary.LittleEndian.Uint16(data)).Float32())
	case 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	default:
		return math.Float64frombits(binary.LittleEndian.Uint64(data))
	}
}

// inBounds reports whether every value that got may hold in a field of kind Interval is allowed.
func (f Field) inBounds(got Output) bool {
	for at := f.Offset; at < f.End() && got.Open != nil; at++ {
		if got.Open(at) {
			held := got.FieldAt(at)
			return held.Kind == Interval && held.Offset == f.Offset && held.End() == f.End() && f.Bounds.covers(held.Bounds)
		}
	}
	return f.Bounds.Contains(Float(got.Data[f.Offset:f.End()]))
}
