package oracle

import (
	"math"
	"math/bits"

	"github.com/igcfuzz/igcfuzz/ir"
)

// exactOperands returns the values of floats that are known, finite and no rounded products.
// Otherwise it says why they leave a result open.
func (m *machine) exactOperands(flags ir.Flags, width int, operands []cell) (values []float64, open taint) {
	for _, c := range operands {
		value, why := m.floatOperands(flags, width, c)
		if open |= why; c.taint&taintProduct != 0 || math.IsNaN(value[0]) || math.IsInf(value[0], 0) {
			open |= taintFloat
		}
		values = append(values, value[0])
	}
	return values, open
}

// oddPart returns the odd integer and the power of two whose product is a number's magnitude, which is not zero.
func oddPart(x float64) (odd uint64, exponent int) {
	fraction, exponent := math.Frexp(math.Abs(x))
	whole := uint64(math.Ldexp(fraction, 53))
	zeros := bits.TrailingZeros64(whole)
	return whole >> zeros, exponent - 53 + zeros
}

// precisionOf returns the bits in a float's significand.
func precisionOf(width int) int { return map[int]int{16: 11, 32: 24, 64: 53}[width] }

// isNormal reports whether every number from least to most in magnitude is a normal float.
func isNormal(least, most float64, width int) bool {
	return least >= leastNormal(width) && most < 2/leastNormal(width)
}

// sumInAnyOrder adds floats that a device may add in any order and grouping. No partial sum is
// rounded if all are multiples of one power of two, and their magnitudes' sum fits the significand.
func (m *machine) sumInAnyOrder(flags ir.Flags, width int, operands []cell) cell {
	values, open := m.exactOperands(flags, width, operands)
	if open != 0 {
		return m.boundedSum(flags, width, operands)
	}
	sum, magnitude, unit, negativeZero := 0.0, 0.0, math.MaxFloat64, false
	for _, x := range values {
		if x == 0 {
			negativeZero = negativeZero || math.Signbit(x)
			continue
		}
		_, exponent := oddPart(x)
		sum, magnitude, unit = sum+x, magnitude+math.Abs(x), min(unit, math.Ldexp(1, exponent))
	}
	if !isNormal(unit, magnitude, width) || magnitude >= math.Ldexp(unit, precisionOf(width)) || sum == 0 && negativeZero {
		return m.boundedSum(flags, width, operands)
	}
	return m.floatResult(flags, width, sum)
}

// boundedSum bounds a sum of n floats however it is grouped. Each passes through fewer than n
// roundings, and each addition may flush its operands and its result. A whole epsilon for each
// rounding, in place of a half, also covers the rounding of the bounds themselves.
func (m *machine) boundedSum(flags ir.Flags, width int, operands []cell) cell {
	c := m.calculate(flags, width)
	var lo, hi, magnitude float64
	for _, x := range operands {
		r := c.unrounded(x, c.take(x))
		if !r.isFinite() {
			return c.result(c.giveUp("it adds a NaN or an infinity in an order that is not fixed"))
		}
		lo, hi, magnitude = lo+r.lo, hi+r.hi, magnitude+r.magnitude().hi
	}
	c.associates()
	n := float64(len(operands))
	slack := magnitude*n*c.epsilon()/(1-n*c.epsilon()) + 3*n*leastNormal(width)
	if n*c.epsilon() > 0.5 || magnitude+slack >= c.greatest() {
		return c.result(c.giveUp("some order of its additions may overflow or lose every digit"))
	}
	return c.result(interval{lo: c.round(lo-slack, towardNegative), hi: c.round(hi+slack, towardPositive)}.withBothZeros())
}

// productInAnyOrder is known if no partial product is rounded, overflows or underflows.
func (m *machine) productInAnyOrder(flags ir.Flags, width int, operands []cell) cell {
	values, open := m.exactOperands(flags, width, operands)
	if open != 0 {
		return unknownCell(width, open)
	}
	product, significand, least, most := 1.0, 1.0, 1.0, 1.0
	for _, x := range values {
		if product *= x; x != 0 {
			odd, _ := oddPart(x)
			significand, least, most = significand*float64(odd), least*min(math.Abs(x), 1), most*max(math.Abs(x), 1)
		}
	}
	if !isNormal(least, most, width) || significand >= math.Ldexp(1, precisionOf(width)) {
		return unknownCell(width, taintOrder|taintFloat)
	}
	return m.floatResult(flags, width, product)
}
