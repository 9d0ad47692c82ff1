package oracle

import (
	"math"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A floatFunc is a floating-point function whose result needs no rounding.
type floatFunc struct {
	operands int
	compute  func([3]float64) float64
	// open, if set, says whether the result may vary for these operands.
	open func([3]float64) bool
	// steady, if set, says whether it is monotonic over these operands, once they are cut at zero.
	steady   func([3]interval) bool
	passes   bool // it may give an operand, or that negated
	picks    bool // and has the choice between zeros of either sign
	skipsNaN bool // it gives the other operand for a quiet NaN
	loops    bool // a library computes it in a loop, which need not end for what a build option rules out
}

func unary(f func(float64) float64) floatFunc {
	return floatFunc{operands: 1, compute: func(x [3]float64) float64 { return f(x[0]) }}
}

func binaryFunc(f func(x, y float64) float64, open func([3]float64) bool) floatFunc {
	return floatFunc{operands: 2, compute: func(x [3]float64) float64 { return f(x[0], x[1]) }, open: open}
}

func (f floatFunc) passing() floatFunc {
	f.passes = true
	return f
}

func (f floatFunc) picking() floatFunc {
	f.passes, f.picks = true, true
	return f
}

func (f floatFunc) skippingNaN() floatFunc {
	f.skipsNaN = true
	return f
}

func (f floatFunc) steadyIf(steady func([3]interval) bool) floatFunc {
	f.steady = steady
	return f
}

func isQuietNaN(c cell, width int) bool {
	quiet := floatBits(leastNormal(width), width) >> 1
	return classesOf(c, width) == classNaN && c.bits&quiet != 0 // a computed one may be a signalling one passed on
}

func hasNaN(x [3]float64) bool { return math.IsNaN(x[0]) || math.IsNaN(x[1]) || math.IsNaN(x[2]) }

func notFinite(x [3]float64) bool { return hasNaN(x) || math.IsInf(x[0], 0) || math.IsInf(x[1], 0) }

var (
	floatMin = binaryFunc(math.Min, hasNaN).picking()
	floatMax = binaryFunc(math.Max, hasNaN).picking()
)

// byMagnitude returns maxmag or minmag, given math.Max or math.Min.
func byMagnitude(pick func(x, y float64) float64) floatFunc {
	return binaryFunc(func(x, y float64) float64 {
		switch size := pick(math.Abs(x), math.Abs(y)); {
		case size != math.Abs(y):
			return x
		case size != math.Abs(x):
			return y
		default:
			return pick(x, y)
		}
	}, hasNaN).picking().skippingNaN().steadyIf(func(x [3]interval) bool {
		return !x[0].magnitude().meets(x[1].magnitude().lo, x[1].magnitude().hi)
	})
}

// remainderFunc returns fmod or remainder, which rise with x until they drop by y.
func remainderFunc(rest func(x, y float64) float64) floatFunc {
	f := binaryFunc(rest, nil)
	f.loops = true
	return f.passing().steadyIf(func(v [3]interval) bool {
		x, y := v[0], v[1].lo
		from, to := rest(x.lo, y), rest(x.hi, y)
		return v[1].isPoint() && x.hi-x.lo < math.Abs(y)/4 && from <= to && (from != 0 && to != 0 || x.meets(0, 0))
	})
}

func positiveDifference(x, y float64) float64 {
	if x <= y {
		return 0
	}
	return x - y
}

func sign(x [3]float64) float64 {
	if x[0] == 0 {
		return x[0]
	}
	return math.Copysign(1, x[0])
}

func step(edge, x float64) float64 {
	if x < edge {
		return 0
	}
	return 1
}

// floatFuncs go by the names of their rows.
var floatFuncs = map[string]floatFunc{
	"floor": unary(math.Floor), "ceil": unary(math.Ceil), "trunc": unary(math.Trunc),
	"round": unary(math.Round), "rint": unary(math.RoundToEven), "logb": unary(math.Logb),
	"fabs":     unary(math.Abs).passing(),
	"copysign": binaryFunc(math.Copysign, func(x [3]float64) bool { return math.IsNaN(x[1]) }).passing(),
	"sign":     {operands: 1, compute: sign, open: hasNaN},
	"step":     binaryFunc(step, nil),
	"fmod":     remainderFunc(math.Mod), "remainder": remainderFunc(math.Remainder),
	"fmin": floatMin.skippingNaN(), "minimum": floatMin, "float_min": binaryFunc(math.Min, notFinite).picking(),
	"fmax": floatMax.skippingNaN(), "maximum": floatMax, "float_max": binaryFunc(math.Max, notFinite).picking(),
	"minmag": byMagnitude(math.Min), "maxmag": byMagnitude(math.Max),
	"float_clamp": floatFunc{
		operands: 3, compute: func(x [3]float64) float64 { return min(max(x[0], x[1]), x[2]) },
		open: func(x [3]float64) bool { return x[1] > x[2] || hasNaN(x) },
	}.picking(),
}

func multiplyAddBuiltin(fused bool) builtin {
	return lanewise(func(m *machine, in *inst, x [3]cell) cell {
		return m.multiplyAdd(in.flags, in.width, fused, x[0], x[1], x[2])
	})
}

func (f floatFunc) apply(m *machine, in *inst, x [3]cell) cell {
	for i := 0; f.skipsNaN && in.flags&ir.NoNaNs == 0 && i < 2; i++ {
		if isQuietNaN(x[i], in.width) {
			x[i] = x[1-i]
		}
	}
	operands := x[:f.operands]
	if f.loops && (m.possibleClasses(x[0], in.width)|m.possibleClasses(x[1], in.width))&promisedAway(m.floats.fastMath) != 0 {
		m.undefined(BrokenPromise, "an operand may be a NaN or an infinity, which the build options rule out")
	}
	result := m.exactFloat(in.flags, in.width, f.compute, operands...)
	values, _ := m.floatOperands(0, in.width, operands...)
	signMatters := in.flags&ir.NoSignedZeros != 0 && len(operands) > 1 && values[1] == 0
	if f.picks && result.bits&^signBit(in.width) == 0 {
		signMatters = signMatters || slices.ContainsFunc(operands, func(c cell) bool { return c.bits == result.bits^signBit(in.width) })
	}
	if !result.isSettled() || f.open != nil && f.open(values) || signMatters || in.flags&looseFlags != 0 {
		return m.boundedExact(f, in.flags, in.width, operands...)
	}
	return result
}

// difference is fdim, whose subtraction may fuse with a product.
func difference(m *machine, in *inst, x [3]cell) cell {
	c := m.calculate(in.flags, in.width)
	a, b := c.unrounded(x[0], c.take(x[0])), c.unrounded(x[1], c.take(x[1]))
	c.associates()
	return c.result(c.operand(overCorners(func(x [3]float64) interval {
		return point(c.nearest(positiveDifference(x[0], x[1])))
	}, a, b)))
}

func scale(m *machine, in *inst, x [3]cell) cell {
	const beyondAnyRange = 4096
	if x[1].unknown != 0 {
		return unknownCell(in.width, x[0].taint|x[1].taint)
	}
	exponent := int(min(max(signExtend(x[1].bits, widthOf(in.v.Args[1].Type)), -beyondAnyRange), beyondAnyRange))
	values, open := m.floatOperands(in.flags, in.width, x[0])
	scaled := math.Ldexp(values[0], exponent)
	// A compiler may make this a product, which is inexact only if it overflows or underflows.
	result := m.roundedResult(in.flags, in.width, scaled)
	if open != 0 || !result.isSettled() || values[0] != 0 && math.Abs(scaled) < leastNormal(in.width) {
		c := m.calculate(in.flags, in.width)
		r := c.passed(x[0], c.take(x[0]))
		c.associates()
		c.product = taintProduct
		return c.result(c.rounded(func(x [3]float64) float64 { return math.Ldexp(x[0], exponent) }, r))
	}
	if classesOf(result, in.width)&classInf != 0 {
		result.taint |= taintProduct
	}
	return inheritProduct(result, in.width, x[0])
}

func testClass(m *machine, in *inst, x [3]cell) cell {
	return m.inClass(x[0], 0, in.width, floatClass(x[1].bits))
}

// inClass reports whether x is in one of the classes.
func (m *machine) inClass(x cell, flags ir.Flags, width int, classes floatClass) cell {
	_, open := m.floatOperands(flags, width, x)
	possible := classesOf(x, width)
	if open != 0 || possible&classes != 0 && possible&^classes != 0 {
		return m.boundedClass(x, flags, width, classes)
	}
	return boolCell(possible&classes != 0)
}
