package gen

import "github.com/igcfuzz/igcfuzz/ir"

// floatFrom returns a tame float that depends on the integer x.
func (b *body) floatFrom(t *ir.Type, x *ir.Value) *ir.Value {
	if b.maybe(fFloatMath, 50) {
		return b.smallFloat(t, x)
	}
	pattern := b.fromInteger(ir.Int(t.Bits), x)
	pattern = b.Binary(ir.OpAnd, pattern, ir.ConstInt(pattern.Type, signAndMantissa(t)))
	pattern = b.Binary(ir.OpOr, pattern, ir.ConstInt(pattern.Type, powerOfTwo(t, b.between(-4, 8))))
	return b.Op(ir.OpBitcast, t, pattern)
}

// smallFloat returns a whole number from 0 to 15. Adding one cannot overflow, not even a half:
// near the top of the range it is lost in rounding.
func (b *body) smallFloat(t *ir.Type, x *ir.Value) *ir.Value {
	return b.Op(pick(b.dice, ir.OpSIToFP, ir.OpUIToFP), t, b.Binary(ir.OpAnd, x, ir.ConstInt(x.Type, 15)))
}

func (b *body) computeFloat(t *ir.Type, effort int) *ir.Value {
	other := pick(b.dice, b.floatTypes()...)
	var m menu[func() *ir.Value]
	m.add(true, 4, func() *ir.Value {
		return b.flagTame(b.Binary(pick(b.dice, ir.OpFAdd, ir.OpFSub), b.operand(t, effort), b.smallFloat(t, b.someInteger())))
	})
	m.add(true, 1, func() *ir.Value { return b.Op(ir.OpFNeg, t, b.operand(t, effort)) })
	// The product is exact, so it makes no difference whether a later sum is fused with it.
	m.add(true, 1, func() *ir.Value {
		return b.flagTame(b.Binary(ir.OpFMul, b.smallFloat(t, b.operand(ir.I32, effort)), b.smallFloat(t, b.someInteger())))
	})
	m.add(other.Bits < t.Bits, 3, func() *ir.Value { return b.Op(ir.OpFPExt, t, b.operand(other, effort)) })
	m.add(other.Bits > t.Bits, 3, func() *ir.Value {
		// A float fresh from an integer is within the range of every type.
		return b.Op(ir.OpFPTrunc, t, b.floatFrom(other, b.operand(ir.I32, effort)))
	})
	return m.choose(b.dice)()
}

func (b *body) compareFloats() *ir.Value {
	t := pick(b.dice, b.floatTypes()...)
	pred := pick(b.dice, ir.OLT, ir.OGT, ir.OLE, ir.OGE, ir.ULT, ir.UGT, ir.ULE, ir.UGE, ir.OEQ, ir.UNE)
	return b.flagTame(b.Compare(pred, b.operand(t, 0), b.leaf(t)))
}

// roundFloat converts a float to the integer type t, after clamping it to what an i8 holds.
func (b *body) roundFloat(t *ir.Type, effort int) *ir.Value {
	from := pick(b.dice, b.floatTypes()...)
	x := b.operand(from, effort)
	high := ir.ConstFloat(from, powerOfTwo(from, 6))
	low := ir.ConstFloat(from, high.Bits|1<<(from.Bits-1))
	x = b.Select(b.Compare(ir.OLT, x, high), x, high)
	x = b.Select(b.Compare(ir.OGT, x, low), x, low)
	return b.Op(ir.OpFPToSI, t, x)
}
