package passes

import "github.com/igcfuzz/igcfuzz/ir"

func laneIndex(i int) *ir.Value { return ir.ConstInt(ir.I32, uint64(i)) }

// lane returns lane i of a vector, and a scalar itself.
func lane(b ir.Builder, v *ir.Value, i int) *ir.Value {
	if v.Type.Kind != ir.KindVector {
		return v
	}
	if constant := v.ConstMember(i); constant != nil {
		return constant
	}
	return b.ExtractElement(v, laneIndex(i))
}

func assembleVector(b ir.Builder, t *ir.Type, lane func(i int) *ir.Value) *ir.Value {
	whole := ir.Undef(t)
	for i := range t.Len {
		whole = b.InsertElement(whole, lane(i), laneIndex(i))
	}
	return whole
}

func splitVectorAccess(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpLoad && v.Op != ir.OpStore {
		return nil
	}
	a := accessOf(v)
	// Lanes such as i1 are packed into bits, and have no addresses.
	if t := a.t; t.Kind != ir.KindVector || t.Elem.Kind == ir.KindInt && t.Elem.Bits != 8*t.Elem.Size() {
		return nil
	}
	part := func(i int) ir.Leaf { return ir.Leaf{Path: []int{i}, Offset: a.t.Offset(i), Type: a.t.Elem} }
	if v.Op == ir.OpLoad {
		return assembleVector(b, a.t, func(i int) *ir.Value { return a.loadPart(b, part(i)) })
	}
	for i := range a.t.Len {
		a.storePart(b, part(i), lane(b, v.Args[0], i))
	}
	return erased
}

func splitVectorOperation(b ir.Builder, v *ir.Value) *ir.Value {
	byLane := v.Op.IsBinary() || v.Op.IsCast() && v.Op != ir.OpBitcast ||
		v.Op == ir.OpFNeg || v.Op == ir.OpICmp || v.Op == ir.OpFCmp || v.Op == ir.OpSelect
	if !byLane || v.Type.Kind != ir.KindVector {
		return nil
	}
	return assembleVector(b, v.Type, func(i int) *ir.Value {
		scalar := &ir.Value{Op: v.Op, Flags: v.Flags, Pred: v.Pred, Type: v.Type.Elem}
		for _, arg := range v.Args {
			scalar.Args = append(scalar.Args, lane(b, arg, i))
		}
		return b.Add(scalar)
	})
}
