package gen

import "github.com/igcfuzz/igcfuzz/ir"

// A vector is one leaf: once built, all its lanes are defined.

func (b *body) lane(t *ir.Type) *ir.Value {
	if b.maybe(fDynamicLane, 50) {
		return b.below(b.resize(b.someID(), ir.I32), t.Len)
	}
	return i32(b.IntN(t.Len))
}

// vectorFrom returns a vector that depends on the integer x.
func (b *body) vectorFrom(t *ir.Type, x *ir.Value) *ir.Value {
	if t.Len > 4 || b.percent(50) {
		return b.InsertElement(b.literal(t), b.fromInteger(t.Elem, x), b.lane(t))
	}
	v := b.undefined(t).Value
	for lane := range t.Len {
		if lane > 0 {
			x = b.Binary(ir.OpMul, x, ir.ConstInt(x.Type, b.Uint64()|1))
		}
		v = b.InsertElement(v, b.fromInteger(t.Elem, x), i32(lane))
	}
	return v
}

func (b *body) computeVector(t *ir.Type, effort int) *ir.Value {
	x := func() *ir.Value { return b.operand(t, effort) }
	var m menu[func() *ir.Value]
	m.add(true, 2, func() *ir.Value { return b.InsertElement(x(), b.operand(t.Elem, 0), b.lane(t)) })
	m.add(b.on(fDynamicLane), 6, func() *ir.Value {
		return b.InsertElement(x(), b.operand(t.Elem, 0), b.below(b.word(), t.Len))
	})
	m.add(b.on(fVectorMath) && isInteger(t.Elem), 6, func() *ir.Value {
		return b.Binary(pick(b.dice, wrappingOps...), x(), b.operand(t, 0))
	})
	m.add(b.on(fVectorMath) && (isInteger(t.Elem) || b.on(fFloatMath)), 3, func() *ir.Value {
		// ult means a comparison to both icmp and fcmp.
		first, second := x(), b.operand(t, 0)
		return b.Select(b.Compare(ir.ULT, first, second), first, b.operand(t, 0))
	})
	m.add(b.on(fShuffle), 8, func() *ir.Value { return b.shuffleLanes(t, effort) })
	m.add(len(b.reinterpretations(t)) > 0, 8, func() *ir.Value { return b.reinterpret(t, effort) })
	return m.choose(b.dice)()
}

func (b *body) shuffleLanes(t *ir.Type, effort int) *ir.Value {
	from := b.vectorOf(t.Elem)
	x, y, lanes := b.operand(from, effort), b.undefined(from).Value, from.Len
	if b.percent(60) {
		y, lanes = b.operand(from, 0), 2*from.Len
	}
	mask := make([]*ir.Value, t.Len)
	for i := range mask {
		mask[i] = i32(b.IntN(lanes))
	}
	return b.ShuffleVector(x, y, ir.ConstAggregate(ir.Vector(t.Len, ir.I32), mask...))
}

// reinterpretations returns the types with another number of lanes that can be bitcast to t.
func (b *body) reinterpretations(t *ir.Type) []*ir.Type {
	if !b.on(fVectorBitcast) || !isInteger(t.Scalar()) {
		return nil
	}
	var types []*ir.Type
	for _, elem := range []*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double} {
		for _, lanes := range []int{1, 2, 4, 8, 16} {
			if lanes == t.NumScalars() || lanes*elem.Bits != 8*t.StoreSize() {
				continue
			}
			from := elem
			if lanes > 1 {
				from = ir.Vector(lanes, elem)
			}
			if b.permits(from) {
				types = append(types, from)
			}
		}
	}
	return types
}

func (b *body) reinterpret(t *ir.Type, effort int) *ir.Value {
	return b.Op(ir.OpBitcast, t, b.operand(pick(b.dice, b.reinterpretations(t)...), effort))
}
