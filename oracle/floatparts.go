package oracle

import (
	"math"
	"math/big"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file has the functions that take a float apart, or step through its encodings.

type laneFunc = func(*machine, *inst, [3]cell) cell

// twoResults returns the two parts of a function with a second result, and whether that is an integer.
func twoResults(name string) (first, second laneFunc, integer bool) {
	switch name {
	case "fract":
		return fraction, floatFuncs["floor"].apply, false
	case "modf":
		return floatFunc{operands: 1, compute: signedFraction, steady: sameWhole(math.Trunc)}.apply, floatFuncs["trunc"].apply, false
	case "frexp":
		return floatFunc{operands: 1, compute: significand, steady: sameExponent}.apply, integerPart(frexpExponent), true
	case "remquo":
		return floatFuncs["remainder"].apply, quotientBits, true
	case "sincos":
		return inexactFunc(ops.Named("sin")), inexactFunc(ops.Named("cos")), false
	case "lgamma_r":
		return func(m *machine, in *inst, x [3]cell) cell {
			return unknownCell(in.width, x[0].taint|m.leaveOpen("OpenCL sets no bound for lgamma_r"))
		}, integerPart(gammaSign), true
	}
	panic("oracle: " + name + " has one result")
}

// twoResultBuiltin returns a function that stores its second result through its last argument or,
// as an intrinsic, returns a pair.
func twoResultBuiltin(call *ir.Value, name string) builtin {
	first, second, integer := twoResults(name)
	stored, lanes := call.Args[0].Type, call.Args[0].Type.NumScalars()
	if integer {
		if stored = ir.I32; call.Args[0].Type.Kind == ir.KindVector {
			stored = ir.Vector(lanes, ir.I32)
		}
	}
	if call.Type.IsAggregate() {
		if !call.Type.Member(1).Equal(stored) {
			return nil
		}
		return func(m *machine, in *inst, result []cell) {
			lanewise(first)(m, in, result[:lanes])
			lanewise(second)(m, in, result[lanes:])
		}
	}
	if !call.Type.Equal(call.Args[0].Type) {
		return nil
	}
	last := len(call.Args) - 1
	return func(m *machine, in *inst, result []cell) {
		seconds := make([]cell, lanes)
		lanewise(first)(m, in, result)
		lanewise(second)(m, in, seconds)
		m.store(seconds, m.storedTypeIndex(stored), m.arg(in, last)[0], call.Args[last].Type.Space, stored.Align())
	}
}

func sameWhole(whole func(float64) float64) func([3]interval) bool {
	return func(x [3]interval) bool { return whole(x[0].lo) == whole(x[0].hi) }
}

func sameExponent(x [3]interval) bool {
	return !x[0].meets(0, 0) && math.Logb(x[0].lo) == math.Logb(x[0].hi)
}

func fraction(m *machine, in *inst, x [3]cell) cell {
	belowOne := format{width: in.width}.below(1)
	return floatFunc{operands: 1, steady: sameWhole(math.Floor), compute: func(x [3]float64) float64 {
		if x[0] == 0 || math.IsInf(x[0], 0) {
			return math.Copysign(0, x[0])
		}
		return min(x[0]-math.Floor(x[0]), belowOne)
	}}.apply(m, in, x)
}

func signedFraction(x [3]float64) float64 {
	if math.IsInf(x[0], 0) {
		return math.Copysign(0, x[0])
	}
	return math.Copysign(x[0]-math.Trunc(x[0]), x[0])
}

func significand(x [3]float64) float64 {
	fraction, _ := math.Frexp(x[0])
	return fraction
}

// integerPart returns a lane of an i32 that a float decides. For a range of floats on one side of
// zero, f gives the same only if it does for all of them, or else it says that it cannot.
func integerPart(f func(in *inst, x interval) (n int, fixed bool)) laneFunc {
	return func(m *machine, in *inst, x [3]cell) cell {
		c := m.calculate(in.flags, in.width)
		r := c.take(x[0])
		c.obeyFastMath()
		n, fixed := f(in, r)
		if !fixed {
			c.giveUp("OpenCL does not fix its result for these operands")
		}
		if c.open != 0 {
			return unknownCell(32, c.open&^taintProduct)
		}
		return cell{bits: uint64(uint32(n))}
	}
}

func frexpExponent(in *inst, x interval) (int, bool) {
	if !x.isFinite() { // LLVM, unlike OpenCL, leaves this open
		return 0, x.isPoint() && !in.v.Type.IsAggregate()
	}
	_, n := math.Frexp(x.lo)
	return n, x == interval{} || sameExponent([3]interval{x})
}

// binaryExponent is ilogb. A device chooses between two results for a zero, and for a NaN.
func binaryExponent(_ *inst, x interval) (int, bool) {
	return math.Ilogb(x.lo), !x.nan && sameExponent([3]interval{x})
}

// gammaSign leaves the poles open: OpenCL asks for 0 there, C for 1 or -1, and the conformance tests for neither.
func gammaSign(_ *inst, x interval) (int, bool) {
	whole := math.Floor(x.lo)
	if x.lo > 0 || math.Mod(whole, 2) == 0 {
		return 1, x.isFinite() && (x.lo > 0 || x.lo > whole && x.hi < whole+1)
	}
	return -1, x.isFinite() && x.lo > whole && x.hi < whole+1
}

// quotientBits is remquo's second result. A device need keep only seven bits of the quotient.
func quotientBits(m *machine, in *inst, x [3]cell) cell {
	const kept = 7
	values, open := m.floatOperands(in.flags, in.width, x[0], x[1])
	if open != 0 || in.flags&looseFlags != 0 {
		return unknownCell(32, open&^taintProduct|taintFloat)
	}
	rest := math.Remainder(values[0], values[1])
	if math.IsNaN(rest) || math.IsInf(values[1], 0) {
		return cell{}
	}
	exact := func(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }
	quotient := exact(values[0])
	n := quotient.Sub(quotient, exact(rest)).Quo(quotient, exact(values[1])).Num()
	if n.BitLen() <= kept {
		return cell{bits: uint64(uint32(n.Int64()))}
	}
	low := new(big.Int).And(n, big.NewInt(1<<kept-1)).Uint64()
	return partlyKnown(low, ^mask(kept), 32, m.leaveOpen("OpenCL fixes only seven bits of the quotient"))
}

func nextAfter(m *machine, in *inst, x [3]cell) cell {
	f := format{in.width, m.mayFlush(in.width)}
	return floatFunc{
		operands: 2,
		compute: func(x [3]float64) float64 {
			switch {
			case x[0] < x[1]:
				return f.above(x[0])
			case x[0] > x[1]:
				return f.below(x[0])
			case x[0] == x[1]:
				return x[1]
			default:
				return math.NaN()
			}
		},
		// A device that flushes may step over the denormals.
		open:   func(x [3]float64) bool { return f.flushes && math.Abs(x[0]) < leastNormal(f.width) },
		steady: func(x [3]interval) bool { return !x[0].meets(x[1].lo, x[1].hi) },
	}.apply(m, in, x)
}

func makeNaN(m *machine, in *inst, x [3]cell) cell {
	if x[0].isPoison() {
		return poisonCell(widthOf(in.v.Type), x[0].taint)
	}
	return m.floatResult(in.flags, widthOf(in.v.Type), math.NaN())
}
