package gen

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// confine brings the operands of f into its domain, and changes as few of their values as it can.
func (b *body) confine(f form, args []*ir.Value, signed bool) {
	t := args[0].Type
	width := uint64(t.Scalar().Bits)
	switch f.Domain {
	case ops.Total:
	case ops.Divisor:
		args[1] = b.divisor(args[0], args[1], signed)
	case ops.ShiftCount:
		args[1] = b.masked(args[1], width-1)
	case ops.Bounds:
		less := ir.ULT // fcmp has it too
		if signed && isInteger(t.Scalar()) {
			less = ir.SLT
		}
		ordered := b.Compare(less, args[1], args[2])
		args[1], args[2] = b.Select(ordered, args[1], args[2]), b.Select(ordered, args[2], args[1])
	case ops.Factors24:
		args[0], args[1] = b.lowBits(args[0], 24, signed), b.lowBits(args[1], 24, signed)
	case ops.BitField:
		args[1], args[2] = b.masked(args[1], width/2-1), b.Binary(ir.OpAdd, b.masked(args[2], width/2-1), i32(b.IntN(2)))
	case ops.Exponent:
		if b.percent(85) {
			args[1] = b.lowBits(args[1], b.between(2, 9), true)
		}
	}
	switch {
	case f.spelling == "llvm.abs": // SPIR-V's has no result for the least integer
		args[0] = b.Binary(ir.OpOr, args[0], splat(t, 1))
	case strings.HasPrefix(f.Name, "shuffle") && b.percent(75): // mostly without the high bits that it must ignore
		last := len(args) - 1
		args[last] = b.masked(args[last], uint64(last*t.Len-1))
	case f.Name == "fshl" || f.Name == "fshr": // the translator's expansion shifts by the whole width for a count of zero
		args[2] = b.Binary(ir.OpOr, args[2], splat(t, 1<<b.IntN(3)))
	}
}

// masked returns x and a mask, as a constant if x is one.
func (b *body) masked(x *ir.Value, mask uint64) *ir.Value {
	if x.IsConst() {
		return eachLane(x, func(bits uint64) uint64 { return bits & mask })
	}
	return b.Binary(ir.OpAnd, x, splat(x.Type, mask))
}

// eachLane maps the lanes of an integer constant.
func eachLane(x *ir.Value, f func(uint64) uint64) *ir.Value {
	lane := -1
	return lanesOf(x.Type, func() uint64 {
		if lane++; isVector(x.Type) {
			return f(x.ConstMember(lane).Bits)
		}
		return f(x.Bits)
	})
}

// lowBits extends the low n bits of x to its whole width.
func (b *body) lowBits(x *ir.Value, n int, signed bool) *ir.Value {
	if !signed {
		return b.masked(x, 1<<n-1)
	}
	by := splat(x.Type, uint64(x.Type.Scalar().Bits-n))
	return b.Binary(ir.OpAShr, b.Binary(ir.OpShl, x, by), by)
}

// divisor returns y, with another number wherever x cannot be divided by it.
func (b *body) divisor(x, y *ir.Value, signed bool) *ir.Value {
	t := y.Type
	least := uint64(1) << (t.Scalar().Bits - 1)
	minusOne, other := 2*least-1, uint64(b.between(1, 127))
	if y.IsConst() {
		return eachLane(y, func(bits uint64) uint64 {
			if bits == 0 || signed && bits == minusOne {
				return other
			}
			return bits
		})
	}
	traps := b.Compare(ir.EQ, y, splat(t, 0))
	if signed {
		traps = b.Binary(ir.OpOr, traps, b.Binary(ir.OpAnd, b.Compare(ir.EQ, x, splat(t, least)), b.Compare(ir.EQ, y, splat(t, minusOne))))
	}
	return b.Select(traps, splat(t, other), y)
}

// fitting returns the floats of x that the integers of t can hold however they are rounded, and 1 for the others.
func (b *body) fitting(x *ir.Value, t *ir.Type, signed bool) *ir.Value {
	from, power := x.Type.Scalar(), t.Scalar().Bits
	if signed {
		power--
	}
	if from.Bits == 16 {
		power = min(power, 16)
	}
	// The greatest whole number below that power of two.
	high := powerOfTwo(from, power) - 1<<max(0, mantissaBits(from)-power+1)
	low := uint64(0)
	if signed {
		low = high | 1<<(from.Bits-1)
	}
	within := b.Binary(ir.OpAnd, b.Compare(ir.OGE, x, splat(x.Type, low)), b.Compare(ir.OLE, x, splat(x.Type, high)))
	return b.Select(within, x, splat(x.Type, powerOfTwo(from, 0)))
}

// source returns what a conversion to t starts from. Unless that saturates, a float fits the integers.
func (b *body) source(t, from *ir.Type, effort int, loose, signed, saturates bool) *ir.Value {
	switch toInteger := isInteger(t.Scalar()); {
	case isInteger(from.Scalar()):
		return b.variableArgument(from, effort)
	case toInteger && !saturates:
		return b.fitting(b.floatArgument(from, effort, false, true), t, signed)
	default:
		return b.floatArgument(from, effort, loose, toInteger)
	}
}

// convert calls one of OpenCL C's convert_ functions.
func (b *body) convert(t, from *ir.Type, effort int, loose bool) *ir.Value {
	signed, saturates := b.percent(50), isInteger(t.Scalar()) && b.percent(65)
	name := []string{"convert", openCLName(t, signed)}
	if saturates {
		name = append(name, "sat")
	}
	if (isFloat(t.Scalar()) || isFloat(from.Scalar())) && b.percent(70) {
		name = append(name, pick(b.dice, "rte", "rtz", "rtp", "rtn"))
	}
	var m mangler
	m.add(from, b.percent(50))
	return b.callExternal(ops.Mangle(strings.Join(name, "_"), m.text), ir.SPIRFunc, t, b.source(t, from, effort, loose, signed, saturates))
}

// cast converts to t with an instruction.
func (b *body) cast(t *ir.Type, effort int, loose bool) *ir.Value {
	from, signed := like(t, b.numberType()), b.percent(50)
	if !b.canOperateOn(from) {
		from = like(t, b.integerType())
	}
	b.note(fConversions)
	x := b.source(t, from, effort, loose, signed, false)
	choose := func(first bool, one, other ir.Op) *ir.Value {
		if first {
			return b.Op(one, t, x)
		}
		return b.Op(other, t, x)
	}
	switch toFloat, fromFloat := isFloat(t.Scalar()), isFloat(from.Scalar()); {
	case from.Equal(t):
		return x
	case toFloat && fromFloat:
		return choose(from.Scalar().Bits < t.Scalar().Bits, ir.OpFPExt, ir.OpFPTrunc)
	case toFloat:
		return choose(signed, ir.OpSIToFP, ir.OpUIToFP)
	case fromFloat:
		return choose(signed, ir.OpFPToSI, ir.OpFPToUI)
	default:
		return b.widen(x, t)
	}
}

// widen is resize for vectors too.
func (b *body) widen(x *ir.Value, t *ir.Type) *ir.Value {
	switch from, to := x.Type.Scalar().Bits, t.Scalar().Bits; {
	case from > to:
		return b.Op(ir.OpTrunc, t, x)
	case from < to:
		return b.Op(pick(b.dice, ir.OpZExt, ir.OpSExt), t, x)
	default:
		return x
	}
}

func (b *body) somePredicate(t *ir.Type) ir.Pred {
	if isFloat(t.Scalar()) {
		return pick(b.dice, ir.OEQ, ir.ONE, ir.OGT, ir.OGE, ir.OLT, ir.OLE, ir.ORD, ir.UEQ, ir.UNE, ir.UGT, ir.UGE, ir.ULT, ir.ULE, ir.UNO)
	}
	if b.percent(25) {
		return pick(b.dice, ir.EQ, ir.NE)
	}
	return pick(b.dice, integerPredicates...)
}

// comparison returns the outcome of an icmp or fcmp as integers.
func (b *body) comparison(t *ir.Type, effort int) *ir.Value {
	b.note(fRelational)
	from := like(t, b.numberType())
	if isFloat(from.Scalar()) && b.canOperateOn(from) {
		return b.widen(b.Compare(b.somePredicate(from), b.floatArgument(from, effort, false, true), b.floatArgument(from, 0, false, true)), t)
	}
	from = like(t, b.integerType())
	return b.widen(b.Compare(b.somePredicate(from), b.variableArgument(from, effort), b.argument(from, 0)), t)
}
