package oracle

import (
	"math"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A floatFunc is a floating-point function whose result needs no rounding.
type floatFunc struct {
	operands int
	compute  func([3]float64) float64
	// open, if set, says whether the result may vary for these operands.
	open func([3]float64) bool
}

func unary(f func(float64) float64) floatFunc {
	return floatFunc{operands: 1, compute: func(x [3]float64) float64 { return f(x[0]) }}
}

func binaryFunc(f func(x, y float64) float64, open func([3]float64) bool) floatFunc {
	return floatFunc{2, func(x [3]float64) float64 { return f(x[0], x[1]) }, open}
}

// ignoringNaN makes a minimum or maximum return its other operand when one is a NaN.
func ignoringNaN(f func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		default:
			return f(x, y)
		}
	}
}

// unordered reports whether a minimum or maximum has a choice: between zeros of either sign, or
// over a NaN, which it may treat otherwise if that is a signalling one.
func unordered(x [3]float64) bool {
	return math.IsNaN(x[0]) || math.IsNaN(x[1]) || x[0] == x[1] && math.Signbit(x[0]) != math.Signbit(x[1])
}

func unorderedOrInfinite(x [3]float64) bool {
	return unordered(x) || math.IsInf(x[0], 0) || math.IsInf(x[1], 0)
}

var (
	floatMin = binaryFunc(ignoringNaN(math.Min), unordered)
	floatMax = binaryFunc(ignoringNaN(math.Max), unordered)
)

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
	"fabs": unary(math.Abs), "floor": unary(math.Floor), "ceil": unary(math.Ceil), "trunc": unary(math.Trunc),
	"round": unary(math.Round), "rint": unary(math.RoundToEven),
	"copysign": binaryFunc(math.Copysign, func(x [3]float64) bool { return math.IsNaN(x[1]) }),
	"sign":     {1, sign, func(x [3]float64) bool { return math.IsNaN(x[0]) }},
	"step":     binaryFunc(step, nil),
	"fmod":     binaryFunc(math.Mod, nil),
	"fmin":     floatMin, "minimum": floatMin, "float_min": binaryFunc(math.Min, unorderedOrInfinite),
	"fmax": floatMax, "maximum": floatMax, "float_max": binaryFunc(math.Max, unorderedOrInfinite),
	"float_clamp": {3, func(x [3]float64) float64 { return min(max(x[0], x[1]), x[2]) }, func(x [3]float64) bool {
		return x[1] > x[2] || unordered(x) || unordered([3]float64{max(x[0], x[1]), x[2]})
	}},
}

func multiplyAddBuiltin(fused bool) builtin {
	return lanewise(func(m *machine, in *inst, x [3]cell) cell {
		return m.multiplyAdd(in.flags, in.width, fused, x[0], x[1], x[2])
	})
}

func (f floatFunc) apply(m *machine, in *inst, x [3]cell) cell {
	operands := x[:f.operands]
	result := m.exactFloat(in.flags, in.width, f.compute, operands...)
	values, _ := m.floatOperands(0, in.width, operands...)
	signMatters := in.flags&ir.NoSignedZeros != 0 && len(operands) > 1 && values[1] == 0
	if f.open != nil && f.open(values) || signMatters || in.flags&looseFlags != 0 {
		return unknownCell(in.width, result.taint|taintFloat)
	}
	return result
}

func squareRoot(m *machine, in *inst, x [3]cell) cell {
	values, open := m.floatOperands(in.flags, in.width, x[0])
	if open != 0 || !m.dividesExactly(in.flags, in.width) {
		return unknownCell(in.width, open|taintFloat)
	}
	return m.roundedResult(in.flags, in.width, math.Sqrt(values[0]))
}

func scale(m *machine, in *inst, x [3]cell) cell {
	const beyondAnyRange = 4096
	values, open := m.floatOperands(in.flags, in.width, x[0])
	if open != 0 || x[1].unknown != 0 {
		return unknownCell(in.width, open|x[1].taint)
	}
	exponent := min(max(signExtend(x[1].bits, widthOf(in.v.Args[1].Type)), -beyondAnyRange), beyondAnyRange)
	scaled := math.Ldexp(values[0], int(exponent))
	if values[0] != 0 && math.Abs(scaled) < leastNormal(in.width) {
		return unspecifiedFloat(in.width)
	}
	// A compiler may make this a product, which is inexact only if it overflows.
	result := m.roundedResult(in.flags, in.width, scaled)
	if classesOf(result, in.width)&classInf != 0 {
		result.taint |= taintProduct
	}
	return inheritProduct(result, in.width, x[0])
}

// approximate stands for a function that may be some ulps out: all that is modelled is that it returns something.
func approximate(m *machine, in *inst, result []cell) {
	why := taintFloat
	for i := range in.operands {
		for _, c := range m.arg(in, i) {
			why |= c.taint
		}
	}
	fillUnknown(result, in.v.Type, why)
}

func testClass(m *machine, in *inst, x [3]cell) cell {
	return m.inClass(x[0], 0, in.width, floatClass(x[1].bits))
}

// inClass reports whether x is in one of the classes.
func (m *machine) inClass(x cell, flags ir.Flags, width int, classes floatClass) cell {
	_, open := m.floatOperands(flags, width, x)
	possible := classesOf(x, width)
	if open != 0 || possible&classes != 0 && possible&^classes != 0 {
		return unknownCell(1, open|taintFloat)
	}
	return boolCell(possible&classes != 0)
}
