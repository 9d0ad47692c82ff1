package machine

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// operands are one lane of a call's first arguments, and the width of the first.
type operands struct {
	x, y, z, w uint64
	bits       int
	signed     bool
}

// lanewise defines a builtin that treats each lane alike.
func lanewise(args int, f func(o operands, resultBits int) uint64, names ...string) {
	define(args, func(it *item, call *ir.Value, out []byte) {
		if width(call.Args[0].Type) > 64 || call.Type.IsAggregate() {
			it.unsupported("a call to %s", call.Callee.Name)
			return
		}
		isSigned := it.bindingOf(call.Callee).signed
		for lane := range lanes(call.Type) {
			var v [4]uint64
			for i := range args {
				v[i] = it.lane(call.Args[i], lane)
			}
			setLane(out, call.Type, lane, f(operands{v[0], v[1], v[2], v[3], width(call.Args[0].Type), isSigned}, width(call.Type)))
		}
	}, names...)
}

func integer(args int, f func(o operands) uint64, names ...string) {
	lanewise(args, func(o operands, _ int) uint64 { return f(o) }, names...)
}

// least returns the lesser of x and y.
func (o operands) least(x, y uint64) uint64 {
	if o.signed {
		return uint64(min(signed(x, o.bits), signed(y, o.bits)))
	}
	return min(x, y)
}

func defineIntegers() {
	integer(2, func(o operands) uint64 { return o.least(o.x, o.y) }, "min")
	integer(2, func(o operands) uint64 { return o.x + o.y - o.least(o.x, o.y) }, "max")
	integer(1, func(o operands) uint64 { return o.x - 2*o.least(o.x, 0) }, "abs")
	integer(1, func(o operands) uint64 { return uint64(bits.OnesCount64(o.x)) }, "popcount", own+"popcount")
	integer(1, func(o operands) uint64 { return uint64(o.bits - bits.Len64(o.x)) }, "clz")
	integer(1, func(o operands) uint64 { return uint64(min(bits.TrailingZeros64(o.x), o.bits)) }, "ctz")
	integer(1, func(o operands) uint64 { return bits.ReverseBytes64(o.x) >> (64 - o.bits) }, "bswap")
	integer(1, func(o operands) uint64 { return bits.Reverse64(o.x) >> (64 - o.bits) }, "bitreverse", own+"bfrev")
	integer(3, func(o operands) uint64 { return funnel(o.x, o.y, o.z%uint64(o.bits), o.bits) }, "fshl")
	integer(3, func(o operands) uint64 { return funnel(o.x, o.y, uint64(o.bits)-o.z%uint64(o.bits), o.bits) }, "fshr")
	integer(2, func(o operands) uint64 { return funnel(o.x, o.x, o.y%uint64(o.bits), o.bits) }, "rotate")
	integer(3, func(o operands) uint64 { return o.x << (64 - o.y - o.z) >> (64 - o.z) }, "bitfield_extract_unsigned")
	integer(3, func(o operands) uint64 { return o.x + o.y + o.z }, own+"add3")
	integer(4, truthTable, own+"bfn")
	integer(2, func(o operands) uint64 {
		product := exactly(ir.OpMul, o.x, o.y, o.bits, o.signed)
		return low(product.Rsh(product, uint(o.bits)))
	}, "mul_hi", own+"umulH", own+"imulH")
	integer(2, saturating(ir.OpAdd), "add_sat")
	integer(2, saturating(ir.OpSub), "sub_sat")
	define(2, withOverflow(ir.OpAdd), "add.with.overflow", own+"uaddc")
	define(2, withOverflow(ir.OpSub), "sub.with.overflow", own+"usubb")
	define(2, withOverflow(ir.OpMul), "mul.with.overflow")
	for _, op := range []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul} {
		define(4, func(it *item, call *ir.Value, out []byte) {
			copy(out, qword(integerOps[op](it.pair(call, 0), it.pair(call, 2), 64)))
		}, own+op.String()+".pair")
	}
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
func withOverflow(op ir.Op) builtin {
	return func(it *item, call *ir.Value, out []byte) {
		t, isSigned := call.Args[0].Type, it.bindingOf(call.Callee).signed
		if width(t) > 64 || call.Type.NumMembers() != 2 {
			it.unsupported("a call to %s", call.Callee.Name)
			return
		}
		for lane := range lanes(t) {
			x, y := it.lane(call.Args[0], lane), it.lane(call.Args[1], lane)
			setLane(out, t, lane, integerOps[op](x, y, width(t)))
			setLane(out[call.Type.Offset(1):], call.Type.Member(1), lane, bit(overflows(op, x, y, width(t), isSigned)))
		}
	}
}

func saturating(op ir.Op) func(operands) uint64 {
	return func(o operands) uint64 {
		result := exactly(op, o.x, o.y, o.bits, o.signed)
		switch negative := result.Sign() < 0; {
		case !overflows(op, o.x, o.y, o.bits, o.signed):
			return low(result)
		case o.signed:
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
	for name, f := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc,
		"rint": math.RoundToEven, own + "ROUNDNE": math.RoundToEven, "round": math.Round,
		"canonicalize": func(x float64) float64 { return x },
	} {
		unary(f, name)
	}
	binaryFunction(preferNumber(math.Min), "fmin")
	binaryFunction(preferNumber(math.Max), "fmax")
	unary(func(x float64) float64 { return min(preferNumber(math.Max)(x, 0), 1) }, own+"fsat")
	integer(1, func(o operands) uint64 { return o.x & mask(o.bits-1) }, "fabs")
	integer(2, func(o operands) uint64 { return o.x&mask(o.bits-1) | o.y&^mask(o.bits-1) }, "copysign")
	defineRounded(".rte", big.ToNearestEven, "fma", "mad", own+"fmah")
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
	rounded(3, ieee.Format.MultiplyAdd, append(otherFMAs, own+"fma"+suffix, own+"fma_"+suffix[1:])...)
	rounded(2, func(f ieee.Format, x, y, _ float64) uint64 { return f.MultiplyAdd(x, 1, y) }, own+"add"+suffix, own+"add_"+suffix[1:])
	rounded(2, func(f ieee.Format, x, y, _ float64) uint64 { return f.Multiply(x, y) }, own+"mul"+suffix, own+"mul_"+suffix[1:])
	rounded(1, func(f ieee.Format, x, _, _ float64) uint64 { return f.FromFloat(x) }, own+"ftof"+suffix)
	lanewise(1, func(o operands, resultBits int) uint64 {
		return ieee.Format{Bits: resultBits, Rounding: mode}.FromInteger(o.x, false)
	}, own+"uitof"+suffix)
	lanewise(1, func(o operands, resultBits int) uint64 {
		return ieee.Format{Bits: resultBits, Rounding: mode}.FromInteger(uint64(signed(o.x, o.bits)), true)
	}, own+"itof"+suffix)
}
