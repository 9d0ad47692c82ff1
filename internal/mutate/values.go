package mutate

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

var (
	totalOps = []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor}
	floatOps = []ir.Op{ir.OpFAdd, ir.OpFSub, ir.OpFMul}
	shifts   = []ir.Op{ir.OpShl, ir.OpLShr, ir.OpAShr}
	divides  = []ir.Op{ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem}

	// An operation of a family can stand for any other.
	families = [][]ir.Op{totalOps, floatOps, shifts, divides, {ir.OpZExt, ir.OpSExt}, {ir.OpUIToFP, ir.OpSIToFP}, {ir.OpFPToUI, ir.OpFPToSI}}

	intPreds   = []ir.Pred{ir.EQ, ir.NE, ir.SGT, ir.SGE, ir.SLT, ir.SLE, ir.UGT, ir.UGE, ir.ULT, ir.ULE}
	floatPreds = []ir.Pred{ir.OEQ, ir.ONE, ir.OGT, ir.OGE, ir.OLT, ir.OLE, ir.ORD, ir.UEQ, ir.UNE, ir.UNO, ir.UGT, ir.UGE, ir.ULT, ir.ULE}
)

func (m mutator) swapOperation(v *ir.Value) bool {
	family := slices.IndexFunc(families, func(ops []ir.Op) bool { return slices.Contains(ops, v.Op) })
	switch {
	case len(v.Args) == 0 || !plain(v.Args[0].Type):
		return false
	case v.Op == ir.OpICmp:
		v.Pred = pick(m, intPreds)
	case v.Op == ir.OpFCmp:
		v.Pred = pick(m, floatPreds)
	case family >= 0:
		v.Op = pick(m, families[family])
	default:
		return false
	}
	v.Flags = 0
	return true
}

func (m mutator) swapOperand(v *ir.Value) bool {
	i, ok := m.operand(v)
	if !ok {
		return false
	}
	other := m.available(v, v.Args[i].Type.Equal)
	if other != nil {
		v.Args[i] = other
	}
	return other != nil
}

func (m mutator) edgeOperand(v *ir.Value) bool {
	i, ok := m.operand(v)
	if ok = ok && plain(v.Args[i].Type); ok {
		v.Args[i] = m.edge(v.Args[i].Type)
	}
	return ok
}

// edge returns a constant of a plain type that a peephole rule may look for.
func (m mutator) edge(t *ir.Type) *ir.Value {
	s := t.Scalar()
	if s.Kind == ir.KindInt {
		x := uint64(1)<<m.IntN(s.Bits) + uint64(m.IntN(3)) - 1
		return splat(t, ir.ConstInt(s, pick(m, []uint64{x, x, -x, uint64(m.IntN(8))})))
	}
	fraction := map[int]int{16: 10, 32: 23, 64: 52}[s.Bits]
	one := uint64(1)<<(s.Bits-fraction-2) - 1 // its exponent
	exponent := pick(m, []uint64{0, one - 1, one, one, one + 1, one + 8})
	return splat(t, ir.ConstFloat(s, uint64(m.IntN(2))<<(s.Bits-1)|exponent<<fraction))
}

func splat(t *ir.Type, scalar *ir.Value) *ir.Value {
	if t.Kind != ir.KindVector {
		return scalar
	}
	return ir.ConstAggregate(t, slices.Repeat([]*ir.Value{scalar}, t.Len)...)
}

// withScalar returns a type with as many lanes as t.
func withScalar(t, scalar *ir.Type) *ir.Type {
	if t.Kind != ir.KindVector {
		return scalar
	}
	return ir.Vector(t.Len, scalar)
}

// detour sends an operand through a few more operations.
func (m mutator) detour(v *ir.Value) bool {
	i, ok := m.operand(v)
	if ok = ok && plain(v.Args[i].Type); ok {
		for range 1 + m.IntN(3) {
			v.Args[i] = m.step(ir.Before(v), v.Args[i], m.valueOf(v.Args[i].Type, v))
		}
	}
	return ok
}

// step combines two values of a plain type in a way that is defined for all.
func (m mutator) step(b ir.Builder, x, y *ir.Value) *ir.Value {
	t := x.Type
	s, kind := t.Scalar(), m.IntN(7)
	constant := func(n int) *ir.Value { return splat(t, ir.ConstInt(s, uint64(n))) }
	switch {
	case s.Kind == ir.KindFloat && kind < 2:
		return b.Select(b.Add(&ir.Value{Op: ir.OpFCmp, Type: withScalar(t, ir.I1), Pred: pick(m, floatPreds), Args: []*ir.Value{x, y}}), x, y)
	case s.Kind == ir.KindFloat && kind < 4:
		return b.Op(ir.OpFNeg, t, x)
	case s.Kind == ir.KindFloat:
		return b.Binary(pick(m, floatOps), x, y)
	case kind == 0:
		return b.Select(b.Compare(pick(m, intPreds), x, y), x, pick(m, []*ir.Value{y, m.edge(t)}))
	case kind == 1:
		return b.Binary(pick(m, shifts), x, constant(m.IntN(s.Bits)))
	case kind == 2:
		return b.Binary(pick(m, divides), x, constant(2+m.IntN(125)))
	case kind == 3:
		other := withScalar(t, ir.Int(8<<m.IntN(4)))
		return m.resize(b, b.Binary(pick(m, totalOps), m.resize(b, x, other), m.resize(b, y, other)), t)
	case kind == 4 && t == s && s.Bits > 8:
		parts := b.Op(ir.OpBitcast, ir.Vector(s.Bits/8, ir.I8), x)
		return b.Op(ir.OpBitcast, t, b.Binary(pick(m, totalOps), parts, b.Op(ir.OpBitcast, parts.Type, y)))
	}
	return b.Binary(pick(m, totalOps), x, y)
}

// resize converts between integer types with the same lanes.
func (m mutator) resize(b ir.Builder, x *ir.Value, t *ir.Type) *ir.Value {
	switch from, to := x.Type.Scalar().Bits, t.Scalar().Bits; {
	case from > to:
		return b.Op(ir.OpTrunc, t, x)
	case from < to:
		return b.Op(pick(m, []ir.Op{ir.OpZExt, ir.OpSExt}), t, x)
	}
	return x
}

// loosenAccess makes a load or store volatile, or promises less of its alignment.
func (m mutator) loosenAccess(v *ir.Value) bool {
	if v.Op != ir.OpLoad && v.Op != ir.OpStore {
		return false
	}
	if v.Align > 1 && m.IntN(2) == 0 {
		v.Align /= 2
	} else {
		v.Flags |= ir.Volatile
	}
	return true
}
