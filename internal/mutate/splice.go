package mutate

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// spliceDepth is how many operations deep an expression is copied.
const spliceDepth = 5

// splice copies an expression from the donor, feeds it the kernel's own values, and mixes it into an operand.
func (m mutator) splice(v *ir.Value) bool {
	i, ok := m.operand(v)
	// The donor's code may need what its build turns on.
	own, theirs := m.c.Build, m.donor.Build
	own.Options, own.SIMD, own.LLCOptLevel = theirs.Options, theirs.SIMD, theirs.LLCOptLevel
	if !ok || !plain(v.Args[i].Type) || own != theirs {
		return false
	}
	x := v.Args[i]
	roots := slices.DeleteFunc(slices.Collect(m.donor.Module.Instructions()), func(root *ir.Value) bool {
		fits := root.Type.Equal(x.Type) || scalarInteger(x.Type) && plain(root.Type)
		return !fits || !m.portable(root)
	})
	if len(roots) == 0 {
		return false
	}
	b := ir.Before(v)
	y := m.transplant(pick(m, roots), v, spliceDepth, map[*ir.Value]*ir.Value{})
	if !y.Type.Equal(x.Type) {
		if y.Type.Kind == ir.KindVector {
			y = b.ExtractElement(y, ir.ConstInt(ir.I32, uint64(m.IntN(y.Type.Len))))
		}
		if y.Type.Kind == ir.KindFloat {
			y = b.Op(ir.OpBitcast, ir.Int(y.Type.Bits), y)
		}
		y = m.resize(b, y, x.Type)
	}
	v.Args[i] = m.step(b, x, y)
	return true
}

// portable reports whether an instruction of the donor's computes numbers from numbers and does nothing else.
func (m mutator) portable(v *ir.Value) bool {
	if v.Block == nil || holdsPointer(v.Type) || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return holdsPointer(arg.Type) }) {
		return false
	}
	if v.Op == ir.OpCall {
		row := ops.Find(v.Callee.Name).Row
		own := m.c.Module.Func(v.Callee.Name)
		return v.Callee.IsDeclaration() && row != nil && row.Effect == ops.Pure && !row.Convergent && (own == nil || own.IsDeclaration())
	}
	return v.Op.IsBinary() || v.Op.IsCast() || slices.Contains([]ir.Op{
		ir.OpFNeg, ir.OpICmp, ir.OpFCmp, ir.OpSelect, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector,
	}, v.Op) && !v.Type.IsAggregate()
}

// transplant returns a copy of the donor's value that stands before user.
func (m mutator) transplant(v, user *ir.Value, depth int, copies map[*ir.Value]*ir.Value) *ir.Value {
	switch {
	case copies[v] != nil:
	case literal(v):
		return v
	case depth > 0 && m.portable(v):
		copied := &ir.Value{Op: v.Op, Flags: v.Flags &^ (ir.NUW | ir.NSW | ir.Exact | ir.Disjoint), Type: v.Type, Pred: v.Pred}
		for _, arg := range v.Args {
			copied.Args = append(copied.Args, m.transplant(arg, user, depth-1, copies))
		}
		if callee := v.Callee; callee != nil {
			var params []*ir.Type
			for _, param := range callee.Params {
				params = append(params, param.Type)
			}
			copied.Callee = m.c.Module.Declare(callee.Name, callee.CallConv, callee.Result, params...)
		}
		copies[v] = ir.Before(user).Add(copied)
	default:
		copies[v] = m.standIn(v.Type, user)
	}
	return copies[v]
}

// literal reports whether v is a constant that means the same in any module.
func literal(v *ir.Value) bool {
	return v.IsConst() && v.Op != ir.OpGlobal && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !literal(arg) })
}

// standIn returns a value of type t that the compiler cannot fold, if the kernel has any to make it from.
func (m mutator) standIn(t *ir.Type, user *ir.Value) *ir.Value {
	if same := m.available(user, t.Equal); same != nil {
		return same
	}
	b := ir.Before(user)
	from := m.available(user, scalarInteger)
	switch {
	case from == nil || !plain(t):
		return ir.Zero(t)
	case t.Kind == ir.KindVector:
		return b.InsertElement(m.edge(t), m.standIn(t.Elem, user), ir.ConstInt(ir.I32, uint64(m.IntN(t.Len))))
	case t.Kind == ir.KindFloat:
		return b.Op(ir.OpSIToFP, t, m.resize(b, from, ir.I8))
	}
	return m.resize(b, from, t)
}
