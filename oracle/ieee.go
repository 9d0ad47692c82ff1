package oracle

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// This file is IEEE 754 arithmetic for half, float and double, all held in a float64.

type rounding uint8

const (
	toNearestEven rounding = iota
	towardZero
	towardPositive
	towardNegative
)

func floatValue(pattern uint64, width int) float64 {
	switch width {
	case 16:
		return float64(float16.Frombits(uint16(pattern)).Float32())
	case 32:
		return float64(math.Float32frombits(uint32(pattern)))
	default:
		return math.Float64frombits(pattern)
	}
}

// floatBits rounds x to the nearest float of the given width.
func floatBits(x float64, width int) uint64 {
	switch width {
	case 16:
		// Rounding to odd first keeps the second rounding from being a double one.
		single := float32(x)
		pattern := math.Float32bits(single)
		if float64(single) != x && !math.IsNaN(x) {
			if math.Abs(float64(single)) > math.Abs(x) {
				pattern--
			}
			pattern |= 1
		}
		return uint64(float16.Fromfloat32(math.Float32frombits(pattern)).Bits())
	case 32:
		return uint64(math.Float32bits(float32(x)))
	default:
		return math.Float64bits(x)
	}
}

// redirect turns a result that was rounded to nearest into one rounded by mode. excess is the sign
// of its magnitude less the exact one.
func redirect(nearest uint64, width int, mode rounding, excess int) uint64 {
	negative := nearest&signBit(width) != 0
	away := mode == towardPositive && !negative || mode == towardNegative && negative
	switch {
	case mode == toNearestEven:
	case away && excess < 0:
		return nearest + 1
	case !away && excess > 0:
		return nearest - 1
	}
	return nearest
}

func leastNormal(width int) float64 {
	switch width {
	case 16:
		return 0x1p-14
	case 32:
		return 0x1p-126
	default:
		return 0x1p-1022
	}
}

// fusedMultiplyAdd returns x*y+z, precisely enough that floatBits rounds it correctly.
func fusedMultiplyAdd(x, y, z float64, width int) float64 {
	sum := math.FMA(x, y, z)
	if width == 64 || math.IsInf(sum, 0) || math.IsNaN(sum) {
		return sum
	}
	// The product is exact, so this is the error of the sum, which is then rounded to odd.
	exact := float64(x * y)
	part := sum - exact
	if lost := (exact - (sum - part)) + (z - part); lost != 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

// magnitudeToFloat returns n, precisely enough that floatBits rounds it correctly.
func magnitudeToFloat(n uint64, width int) float64 {
	if extra := bits.Len64(n) - 53; extra > 0 && width < 64 && n&mask(extra) != 0 {
		n = n&^mask(extra) | 1<<extra
	}
	return float64(n)
}

// A floatClass is a set of the classes of llvm.is.fpclass and nofpclass, in their bit order.
type floatClass uint16

const (
	classSignalling floatClass = 1 << iota
	classQuiet
	classNegInf
	classNegNormal
	classNegSubnormal
	classNegZero
	classPosZero
	classPosSubnormal
	classPosNormal
	classPosInf

	classNaN       = classSignalling | classQuiet
	classInf       = classNegInf | classPosInf
	classNormal    = classNegNormal | classPosNormal
	classSubnormal = classNegSubnormal | classPosSubnormal
	classZero      = classNegZero | classPosZero
	classAny       = classNaN | classInf | classNormal | classSubnormal | classZero
)

var floatClassNames = map[string]floatClass{
	"all": classAny, "nan": classNaN, "snan": classSignalling, "qnan": classQuiet,
	"inf": classInf, "ninf": classNegInf, "pinf": classPosInf,
	"norm": classNormal, "nnorm": classNegNormal, "pnorm": classPosNormal,
	"sub": classSubnormal, "nsub": classNegSubnormal, "psub": classPosSubnormal,
	"zero": classZero, "nzero": classNegZero, "pzero": classPosZero,
}

func parseFloatClasses(text string) floatClass {
	var classes floatClass
	for word := range strings.FieldsSeq(text) {
		number, _ := strconv.ParseUint(word, 10, 16)
		classes |= floatClassNames[word] | floatClass(number)
	}
	return classes
}

// classesOf returns the classes that c may be in. It does not tell the two kinds of NaN apart.
func classesOf(c cell, width int) floatClass {
	if c.tag == tagNaN && c.ref == uint32(width) {
		return classNaN
	}
	if c.unknown != 0 {
		return classAny
	}
	sign := classPosZero | classPosSubnormal | classPosNormal | classPosInf
	if c.bits&signBit(width) != 0 {
		sign = ^sign
	}
	switch size := math.Abs(floatValue(c.bits, width)); {
	case math.IsNaN(size):
		return classNaN
	case math.IsInf(size, 0):
		return classInf & sign
	case size == 0:
		return classZero & sign
	case size < leastNormal(width):
		return classSubnormal & sign
	default:
		return classNormal & sign
	}
}
