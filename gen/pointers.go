package gen

import (
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func (b *body) canCastPointers() bool {
	return b.on(fPointerCasts) && (len(b.objects) > 0 || b.canHold(ir.I32, ir.SpacePrivate) || b.canHold(ir.I32, ir.SpaceLocal))
}

// fromPointers returns an integer that comes from addresses in one variable, and is the same
// wherever that variable lies.
func (b *body) fromPointers(effort int) *ir.Value {
	b.note(fPointerCasts)
	if len(b.objects) == 0 || b.isKernel() && b.percent(30) {
		t := b.someTypeThat(isPlain)
		if spaces := b.spacesFor(t); !spaces.empty() {
			b.variableIn(spaces.choose(b.dice), all(t), effort)
		} else {
			return b.operand(ir.I32, effort)
		}
	}
	o := pickRecent(b.dice, b.objects)
	p := b.somePlace(o)
	number := func(address *ir.Value) *ir.Value { return b.Op(ir.OpPtrToInt, ir.I64, address) }
	var m menu[func() *ir.Value]
	m.add(true, 3, func() *ir.Value {
		return b.Compare(pick(b.dice, ir.EQ, ir.NE, ir.ULT, ir.ULE, ir.UGT, ir.UGE), p.address, b.somePlace(o).address)
	})
	m.add(true, 2, func() *ir.Value { return b.Binary(ir.OpSub, number(p.address), number(b.somePlace(o).address)) })
	m.add(ownAddress(o).Op == ir.OpAlloca && p.address.Type.Space == ir.SpacePrivate, 2, func() *ir.Value {
		return b.Binary(ir.OpAnd, number(p.address), i64(min(ownAddress(o).Align, kernel.BufferAlign)-1))
	})
	m.add(isPlain(p.t) && p.defined().full(), 4, func() *ir.Value {
		leaf := pick(b.dice, p.t.Leaves()...)
		member := p.inside(leaf.Path)
		member.address = b.Op(ir.OpIntToPtr, p.address.Type, b.Binary(ir.OpAdd, number(p.address), i64(leaf.Offset)))
		return b.mix(nil, b.load(member))
	})
	m.add(p.address.Type.Space == ir.SpaceGeneric, 4, func() *ir.Value {
		space := pick(b.dice, ir.SpacePrivate, ir.SpaceGlobal, ir.SpaceLocal)
		name := map[int]string{ir.SpacePrivate: "__to_private", ir.SpaceGlobal: "__to_global", ir.SpaceLocal: "__to_local"}[space]
		return b.Compare(ir.NE, b.callExternal(name, ir.SPIRFunc, ir.Pointer(space), p.address), ir.Zero(ir.Pointer(space)))
	})
	return m.choose(b.dice)()
}
