package ir

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// LLVM writes a half or a float as the double of equal value. NaNs are moved between widths bit by
// bit here, because a conversion would make a signalling one quiet.

const (
	doubleFraction = 52
	doubleInfinity = 0x7ff << doubleFraction
)

var decimalFloat = regexp.MustCompile(`^[-+]?\d+\.\d*([eE][-+]?\d+)?$`)

// floatShape returns the width of a half's or a float's fraction, and the pattern of its infinity.
func floatShape(t *Type) (fraction int, infinity uint64) {
	if t.Bits == 16 {
		return 10, 0x7c00
	}
	return 23, 0x7f800000
}

// widen returns the pattern of the double that equals a pattern of type t.
func widen(t *Type, pattern uint64) uint64 {
	fraction, infinity := floatShape(t)
	switch {
	case t.Bits == 64:
		return pattern
	case pattern&infinity == infinity:
		return pattern>>(t.Bits-1)<<63 | doubleInfinity | pattern&(1<<fraction-1)<<(doubleFraction-fraction)
	case t.Bits == 16:
		return math.Float64bits(float64(float16.Frombits(uint16(pattern)).Float32()))
	}
	return math.Float64bits(float64(math.Float32frombits(uint32(pattern))))
}

// narrow undoes widen, where that is possible.
func narrow(t *Type, double uint64) uint64 {
	fraction, infinity := floatShape(t)
	switch {
	case t.Bits == 64:
		return double
	case double&doubleInfinity == doubleInfinity:
		return double>>63<<(t.Bits-1) | infinity | double&(1<<doubleFraction-1)>>(doubleFraction-fraction)
	case t.Bits == 16:
		return uint64(float16.Fromfloat32(float32(math.Float64frombits(double))).Bits())
	}
	return uint64(math.Float32bits(float32(math.Float64frombits(double))))
}

// parseFloat returns nil unless text spells a number that t holds exactly.
func parseFloat(t *Type, text string) *Value {
	var double uint64
	var err error
	switch {
	case strings.HasPrefix(text, "0xH") && t.Bits == 16:
		double, err = strconv.ParseUint(text[3:], 16, 16)
		double = widen(t, double)
	case strings.HasPrefix(text, "0x"):
		double, err = strconv.ParseUint(text[2:], 16, 64)
	case decimalFloat.MatchString(text):
		x, _ := strconv.ParseFloat(text, 64) // out of range it gives infinity, as LLVM does
		double = math.Float64bits(x)
	default:
		return nil
	}
	if err != nil || widen(t, narrow(t, double)) != double {
		return nil
	}
	return ConstFloat(t, narrow(t, double))
}

// appendFloat writes a short decimal if one is exact, and otherwise the bits.
func appendFloat(out []byte, v *Value) []byte {
	const longestDecimal = 12
	double := widen(v.Type, v.Bits)
	if x := math.Float64frombits(double); x == 0 || math.Abs(x) > 1e-9 && math.Abs(x) < 1e12 {
		text := strconv.FormatFloat(x, 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		if len(text) <= longestDecimal {
			return append(out, text...)
		}
	}
	if v.Type.Bits == 16 {
		return fmt.Appendf(out, "0xH%04X", v.Bits)
	}
	return fmt.Appendf(out, "0x%016X", double)
}
