package mutate

import "github.com/igcfuzz/igcfuzz/ir"

func scalarInteger(t *ir.Type) bool { return t.Kind == ir.KindInt && plain(t) }

// splittable reports whether v's block can end before v. SPIR-V wants every alloca in the first block.
func splittable(v *ir.Value) bool {
	for i := len(v.Block.Values) - 1; v.Block.Values[i] != v; i-- {
		if v.Block.Values[i].Op == ir.OpAlloca {
			return false
		}
	}
	return true
}

// guard has a branch choose between an operand and another value.
func (m mutator) guard(v *ir.Value) bool {
	i, ok := m.operand(v)
	if !ok || !splittable(v) {
		return false
	}
	x, head := v.Args[i], v.Block
	on, y := m.available(v, scalarInteger), m.available(v, x.Type.Equal)
	if on == nil || y == nil {
		return false
	}
	join := head.SplitBefore(v, "join")
	side := head.NewBlockAfter("side")
	b := ir.AtEnd(head)
	b.CondBr(b.Compare(pick(m, intPreds), on, m.edge(on.Type)), side, join)
	if plain(x.Type) {
		y = m.step(ir.AtEnd(side), x, y)
	}
	ir.AtEnd(side).Br(join)
	phi := join.Insert(0, &ir.Value{Op: ir.OpPhi, Type: x.Type})
	phi.AddIncoming(x, head)
	phi.AddIncoming(y, side)
	v.Args[i] = phi
	return true
}

// repeat sends an operand round a short loop, whose count is constant or comes from the data.
func (m mutator) repeat(v *ir.Value) bool {
	i, ok := m.operand(v)
	if !ok || !plain(v.Args[i].Type) || !splittable(v) {
		return false
	}
	x, head := v.Args[i], v.Block
	y, last := m.valueOf(x.Type, v), ir.ConstInt(ir.I32, uint64(1+m.IntN(8)))
	if from := m.available(v, scalarInteger); from != nil && m.IntN(2) == 0 {
		last = ir.Before(v).Binary(ir.OpAnd, m.resize(ir.Before(v), from, ir.I32), ir.ConstInt(ir.I32, 7))
	}
	exit := head.SplitBefore(v, "exit")
	loop := head.NewBlockAfter("loop")
	ir.AtEnd(head).Br(loop)
	b := ir.AtEnd(loop)
	count, carried := b.Phi(ir.I32), b.Phi(x.Type)
	next := m.step(b, carried, y)
	if scalarInteger(x.Type) {
		next = m.step(b, next, m.resize(b, count, x.Type))
	}
	count.AddIncoming(ir.Zero(ir.I32), head)
	count.AddIncoming(b.Binary(ir.OpAdd, count, ir.ConstInt(ir.I32, 1)), loop)
	carried.AddIncoming(x, head)
	carried.AddIncoming(next, loop)
	b.CondBr(b.Compare(ir.ULT, count, last), loop, exit)
	v.Args[i] = next
	return true
}
