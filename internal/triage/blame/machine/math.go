package machine

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/igcfuzz/igcfuzz/internal/triage/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// operands are one lane of a call's first arguments, and the width of the first.
type operands struct {
	x, y, z, w uint64
	bits       int
}

// lanewise defines a builtin that treats each lane alike.
func lanewise(args int, f func(o operands, resultBits int) uint64, names ...string) {
	define(args, func(it *item, call *ir.Value, out []byte) {
		if width(call.Args[0].Type) > 64 || call.Type.IsAggregate() {
			it.unsupported("a call to %s", call.Callee.Name)
			return
		}
		for lane := range lanes(call.Type) {
			var v [4]uint64
			for i := range args {
				v[i] = it.lane(call.Args[i], lane)
			}
			setLane(out, call.Type, lane, f(operands{v[0], v[1], v[2], v[3], width(call.Args[0].Type)}, width(call.Type)))
		}
	}, names...)
}

func integer(args int, f func(o operands) uint64, names ...string) {
	lanewise(args, func(o operands, _ int) uint64 { return f(o) }, names...)
}

func defineIntegers() {
	integer(1, func(o operands) uint64 { return o.x }, "cl:u_abs")
	integer(2, func(o operands) uint64 { return min(o.x, o.y) }, "umin", "cl:u_min")
	integer(2, func(o operands) uint64 { return max(o.x, o.y) }, "umax", "cl:u_max")
	integer(2, func(o operands) uint64 { return uint64(min(signed(o.x, o.bits), signed(o.y, o.bits))) }, "smin", "cl:s_min")
	integer(2, func(o operands) uint64 { return uint64(max(signed(o.x, o.bits), signed(o.y, o.bits))) }, "smax", "cl:s_max")
	integer(1, func(o operands) uint64 { return uint64(max(signed(o.x, o.bits), -signed(o.x, o.bits))) }, "abs", "cl:s_abs")
	integer(1, func(o operands) uint64 { return uint64(bits.OnesCount64(o.x)) }, "ctpop", "cl:popcount", "cl:__spirv_BitCount", "popcount")
	integer(1, func(o operands) uint64 { return uint64(o.bits - bits.Len64(o.x)) }, "ctlz", "cl:clz")
	integer(1, func(o operands) uint64 { return uint64(min(bits.TrailingZeros64(o.x), o.bits)) }, "cttz", "cl:ctz")
	integer(1, func(o operands) uint64 { return bits.ReverseBytes64(o.x) >> (64 - o.bits) }, "bswap")
	integer(1, func(o operands) uint64 { return bits.Reverse64(o.x) >> (64 - o.bits) }, "bitreverse", "bfrev", "cl:bit_reverse", "cl:__spirv_BitReverse")
	integer(3, func(o operands) uint64 { return funnel(o.x, o.y, o.z%uint64(o.bits), o.bits) }, "fshl")
	integer(3, func(o operands) uint64 { return funnel(o.x, o.y, uint64(o.bits)-o.z%uint64(o.bits), o.bits) }, "fshr")
	integer(2, func(o operands) uint64 { return funnel(o.x, o.x, o.y%uint64(o.bits), o.bits) }, "cl:rotate")
	integer(3, func(o operands) uint64 { return o.x + o.y + o.z }, "add3")
	integer(4, truthTable, "bfn")
	for sign, isSigned := range map[string]bool{"u": false, "s": true} {
		integer(2, func(o operands) uint64 {
			product := exactly(ir.OpMul, o.x, o.y, o.bits, isSigned)
			return low(product.Rsh(product, uint(o.bits)))
		}, map[bool]string{false: "umulH", true: "imulH"}[isSigned], "cl:"+sign+"_mul_hi")
		for _, op := range []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul} {
			define(2, withOverflow(op, isSigned), sign+op.String()+".with.overflow")
			integer(2, saturating(op, isSigned), sign+op.String()+".sat", "cl:"+sign+"_"+op.String()+"_sat")
		}
	}
	for _, op := range []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul} {
		define(4, func(it *item, call *ir.Value, out []byte) {
			copy(out, qword(integerBinary(op, it.pair(call, 0), it.pair(call, 2), 64)))
		}, op.String()+".pair")
	}
	define(2, withOverflow(ir.OpAdd, false), "uaddc")
	define(2, withOverflow(ir.OpSub, false), "usubb")
}

func low(x *big.Int) uint64 { return new(big.Int).Mod(x, power(64)).Uint64() }

// funnel shifts x left and fills it from the top of y.
func funnel(x, y, count uint64, bits int) uint64 { return x<<count | y>>(uint64(bits)-count) }

// truthTable looks each bit of x, y and z up in the table w.
func truthTable(o operands) uint64 {
	var result uint64
	for i := range o.bits {
		result |= o.w >> (o.x>>i&1 | o.y>>i&1<<1 | o.z>>i&1<<2) & 1 << i
	}
	return result
}

// withOverflow returns the result and whether it wrapped, as a struct or as a vector of two.
func withOverflow(op ir.Op, isSigned bool) builtin {
	return func(it *item, call *ir.Value, out []byte) {
		t := call.Args[0].Type
		if width(t) > 64 || call.Type.NumMembers() != 2 {
			it.unsupported("a call to %s", call.Callee.Name)
			return
		}
		for lane := range lanes(t) {
			x, y := it.lane(call.Args[0], lane), it.lane(call.Args[1], lane)
			setLane(out, t, lane, integerBinary(op, x, y, width(t)))
			setLane(out[call.Type.Offset(1):], call.Type.Member(1), lane, bit(overflows(op, x, y, width(t), isSigned)))
		}
	}
}

func saturating(op ir.Op, isSigned bool) func(operands) uint64 {
	return func(o operands) uint64 {
		result := exactly(op, o.x, o.y, o.bits, isSigned)
		switch negative := result.Sign() < 0; {
		case !overflows(op, o.x, o.y, o.bits, isSigned):
			return low(result)
		case isSigned:
			return mask(o.bits-1) + bit(negative)
		default:
			return mask(o.bits) + bit(negative)
		}
	}
}

func (o operands) floats() (x, y, z float64) {
	return ieee.Value(o.x, o.bits), ieee.Value(o.y, o.bits), ieee.Value(o.z, o.bits)
}

// preferNumber makes min or max ignore a NaN, as minnum and maxnum do.
func preferNumber(choose func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		if math.IsNaN(x) {
			return y
		} else if math.IsNaN(y) {
			return x
		}
		return choose(x, y)
	}
}

func defineFloats() {
	float := func(args int, f func(x, y float64) float64, names ...string) {
		integer(args, func(o operands) uint64 {
			x, y, _ := o.floats()
			return ieee.Format{Bits: o.bits}.FromFloat(f(x, y))
		}, names...)
	}
	for name, f := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "sqrt": math.Sqrt,
		"rint": math.RoundToEven, "roundeven": math.RoundToEven, "ROUNDNE": math.RoundToEven, "round": math.Round,
		"canonicalize": func(x float64) float64 { return x },
	} {
		float(1, func(x, _ float64) float64 { return f(x) }, name, "cl:"+name)
	}
	float(2, preferNumber(math.Min), "minnum", "cl:fmin")
	float(2, preferNumber(math.Max), "maxnum", "cl:fmax")
	float(1, func(x, _ float64) float64 { return min(preferNumber(math.Max)(x, 0), 1) }, "fsat")
	integer(1, func(o operands) uint64 { return o.x & mask(o.bits-1) }, "fabs", "cl:fabs")
	integer(2, func(o operands) uint64 { return o.x&mask(o.bits-1) | o.y&^mask(o.bits-1) }, "copysign", "cl:copysign")
	defineRounded(".rte", big.ToNearestEven, "fma", "fmuladd", "cl:fma", "cl:mad")
	defineRounded(".rtz", big.ToZero)
	defineRounded(".rtp", big.ToPositiveInf)
	defineRounded(".rtn", big.ToNegativeInf)
}

// defineRounded defines the arithmetic that names its rounding mode.
func defineRounded(suffix string, mode big.RoundingMode, otherFMAs ...string) {
	rounded := func(args int, f func(format ieee.Format, x, y, z float64) uint64, names ...string) {
		lanewise(args, func(o operands, resultBits int) uint64 {
			x, y, z := o.floats()
			return f(ieee.Format{Bits: resultBits, Rounding: mode}, x, y, z)
		}, names...)
	}
	rounded(3, ieee.Format.MultiplyAdd, append(otherFMAs, "fma"+suffix)...)
	rounded(2, func(f ieee.Format, x, y, _ float64) uint64 { return f.MultiplyAdd(x, 1, y) }, "add"+suffix)
	rounded(2, func(f ieee.Format, x, y, _ float64) uint64 { return f.Multiply(x, y) }, "mul"+suffix)
	rounded(1, func(f ieee.Format, x, _, _ float64) uint64 { return f.FromFloat(x) }, "ftof"+suffix)
	lanewise(1, func(o operands, resultBits int) uint64 {
		return ieee.Format{Bits: resultBits, Rounding: mode}.FromInteger(o.x, false)
	}, "uitof"+suffix)
	lanewise(1, func(o operands, resultBits int) uint64 {
		return ieee.Format{Bits: resultBits, Rounding: mode}.FromInteger(uint64(signed(o.x, o.bits)), true)
	}, "itof"+suffix)
}
