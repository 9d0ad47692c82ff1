package oracle

import (
	"math/big"
	"math/bits"

	"github.com/igcfuzz/igcfuzz/ir"
)

// intArgs are one lane's operands of an integer function, all known.
type intArgs struct {
	x, y, z uint64
	width   int
	signed  bool
}

// An intFunc is an integer function that LLVM or OpenCL C has built in.
type intFunc struct {
	compute func(intArgs) uint64
	// defined, if set, says whether the operands are in the function's domain.
	defined func(intArgs) bool
}

func (f intFunc) builtin(call *ir.Value, signed bool) builtin {
	if len(call.Args) == 1 {
		f.defined = nil // only the flag that an intrinsic adds can narrow a unary function's domain
	}
	return lanewise(func(_ *machine, in *inst, x [3]cell) cell { return f.apply(in.width, widthOf(in.v.Type), signed, x) })
}

func (f intFunc) apply(from, to int, signed bool, x [3]cell) cell {
	args := intArgs{x[0].bits, x[1].bits, x[2].bits, from, signed}
	why, known := x[0].taint|x[1].taint|x[2].taint, x[0].unknown|x[1].unknown|x[2].unknown == 0
	switch {
	case f.defined != nil && (!known || !f.defined(args)):
		return poisonCell(to, why)
	case !known:
		return unknownCell(to, why)
	default:
		return cell{bits: f.compute(args) & mask(to), taint: why}
	}
}

func (a intArgs) compare(x, y uint64) int { return compareInts(a.signed, a.width, x, y) }

func (a intArgs) negative(x uint64) bool { return a.signed && x&signBit(a.width) != 0 }

func (a intArgs) min() uint64 {
	if a.compare(a.x, a.y) < 0 {
		return a.x
	}
	return a.y
}

func (a intArgs) max() uint64 { return a.x ^ a.y ^ a.min() }

func (a intArgs) clamp() uint64 {
	a.x, a.y = a.max(), a.z
	return a.min()
}

func (a intArgs) abs() uint64 {
	if a.negative(a.x) {
		return -a.x
	}
	return a.x
}

func (a intArgs) popCount() uint64 { return uint64(bits.OnesCount64(a.x)) }

func (a intArgs) leadingZeros() uint64 { return uint64(a.width - bits.Len64(a.x)) }

func (a intArgs) trailingZeros() uint64 { return uint64(min(bits.TrailingZeros64(a.x), a.width)) }

func (a intArgs) funnelLeft() uint64 {
	n := a.z % uint64(a.width)
	return a.x<<n | a.y>>(uint64(a.width)-n)
}

func (a intArgs) funnelRight() uint64 {
	n := a.z % uint64(a.width)
	return a.y>>n | a.x<<(uint64(a.width)-n)
}

func (a intArgs) multiplyHigh() uint64 { return multiplyHigh(a.signed, a.width, a.x, a.y) }

// halfSum returns (x+y+carry)/2, rounded down, without overflow.
func (a intArgs) halfSum(carry uint64) uint64 {
	shift := ir.OpLShr
	if a.signed {
		shift = ir.OpAShr
	}
	return computeInt(shift, a.width, a.x, 1) + computeInt(shift, a.width, a.y, 1) + (a.x&1+a.y&1+carry)>>1
}

func saturating(op ir.Op) func(intArgs) uint64 {
	return func(a intArgs) uint64 {
		if !overflows(op, a.signed, a.width, a.x, a.y) {
			return computeInt(op, a.width, a.x, a.y)
		}
		return extreme(a.signed, a.width, !a.negative(a.x) && (a.signed || op != ir.OpSub))
	}
}

func (a intArgs) multiplyAddSaturating() uint64 {
	value := func(x uint64) *big.Int {
		if a.signed {
			return big.NewInt(signExtend(x, a.width))
		}
		return new(big.Int).SetUint64(x)
	}
	sum := value(a.x)
	sum.Mul(sum, value(a.y)).Add(sum, value(a.z))
	if a.signed && fitsSigned(sum, a.width) || !a.signed && fitsUnsigned(sum, a.width) {
		return a.x*a.y + a.z
	}
	return extreme(a.signed, a.width, sum.Sign() > 0)
}

func (a intArgs) factorsFit24() bool {
	if a.signed {
		return signExtend(a.x, 24) == signExtend(a.x, a.width) && signExtend(a.y, 24) == signExtend(a.y, a.width)
	}
	return (a.x|a.y)>>24 == 0
}

func (a intArgs) nonZeroIfPromised() bool { return a.y == 0 || a.x != 0 }

// intFuncs go by the names of their rows.
var intFuncs = map[string]intFunc{
	"min":        {compute: intArgs.min},
	"max":        {compute: intArgs.max},
	"clamp":      {intArgs.clamp, func(a intArgs) bool { return a.compare(a.y, a.z) <= 0 }},
	"cmp":        {compute: func(a intArgs) uint64 { return uint64(a.compare(a.x, a.y)) }},
	"abs":        {intArgs.abs, func(a intArgs) bool { return a.y == 0 || a.x != signBit(a.width) }},
	"abs_diff":   {compute: func(a intArgs) uint64 { return a.max() - a.min() }},
	"add_sat":    {compute: saturating(ir.OpAdd)},
	"sub_sat":    {compute: saturating(ir.OpSub)},
	"shl_sat":    {saturating(ir.OpShl), func(a intArgs) bool { return a.y < uint64(a.width) }},
	"hadd":       {compute: func(a intArgs) uint64 { return a.halfSum(0) }},
	"rhadd":      {compute: func(a intArgs) uint64 { return a.halfSum(1) }},
	"clz":        {intArgs.leadingZeros, intArgs.nonZeroIfPromised},
	"ctz":        {intArgs.trailingZeros, intArgs.nonZeroIfPromised},
	"popcount":   {compute: intArgs.popCount},
	"bswap":      {compute: func(a intArgs) uint64 { return bits.ReverseBytes64(a.x) >> (64 - a.width) }},
	"bitreverse": {compute: func(a intArgs) uint64 { return bits.Reverse64(a.x) >> (64 - a.width) }},
	"fshl":       {compute: intArgs.funnelLeft},
	"fshr":       {compute: intArgs.funnelRight},
	"mul_hi":     {compute: intArgs.multiplyHigh},
	"mad_hi":     {compute: func(a intArgs) uint64 { return a.multiplyHigh() + a.z }},
	"mad_sat":    {compute: intArgs.multiplyAddSaturating},
	"mul24":      {func(a intArgs) uint64 { return a.x * a.y }, intArgs.factorsFit24},
	"mad24":      {func(a intArgs) uint64 { return a.x*a.y + a.z }, intArgs.factorsFit24},
	"upsample":   {compute: func(a intArgs) uint64 { return a.x<<a.width | a.y }},
	"rotate": {compute: func(a intArgs) uint64 {
		a.y, a.z = a.x, a.y
		return a.funnelLeft()
	}},
	"bitfield_extract_unsigned": {
		func(a intArgs) uint64 { return a.x >> a.y & mask(int(a.z)) },
		func(a intArgs) bool { return a.y <= uint64(a.width) && a.z <= uint64(a.width)-a.y },
	},
}
