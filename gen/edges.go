package gen

import (
	"encoding/binary"

	"github.com/igcfuzz/igcfuzz/ir"
)

// datum returns the bits of a constant or an input. A float is tame.
func (g *generator) datum(d dice, t *ir.Type) uint64 {
	if isInteger(t) && g.on(fEdgeValues) && d.percent(60) {
		g.note(fEdgeValues)
		return d.edgeInteger(t)
	}
	return d.number(t)
}

// edgeInteger returns a small number, or a power of two, its neighbour or the negation of either.
// The extremes of every width are among those.
func (d dice) edgeInteger(t *ir.Type) uint64 {
	power := pick(d, d.IntN(t.Bits), d.IntN(t.Bits), t.Bits-1, t.Bits-1, 0, 1, 7, 8, 15, 16, 23, 24, 31, 32) % t.Bits
	n := uint64(1)<<power + pick(d, 0, 0, 1, ^uint64(0), ^uint64(0))
	if d.percent(30) {
		return -n
	}
	return n
}

// edgeFloat returns a float that is not tame. Only a denormal leaves a comparison of it open.
func (d dice) edgeFloat(t *ir.Type, denormals bool) uint64 {
	leastNormal := uint64(1) << mantissaBits(t)
	infinity := (uint64(1)<<(t.Bits-1) - 1) &^ (leastNormal - 1)
	var m menu[uint64]
	m.add(true, 3, 0)
	m.add(true, 2, infinity)
	m.add(true, 2, infinity|leastNormal>>1)
	m.add(true, 1, infinity-1)
	m.add(true, 1, leastNormal)
	m.add(denormals, 2, pick(d, 1, leastNormal-1, leastNormal>>1))
	// Around the ends of the integer types, and where floats stop having fractions.
	power := pick(d, -1, 0, 0, 1, 7, 8, 15, 16, 31, 32, 63, 64, mantissaBits(t), mantissaBits(t)+1)
	m.add(true, 8, min(powerOfTwo(t, power), infinity-leastNormal)+pick(d, 0, 0, 1, ^uint64(0)))
	m.add(true, 3, powerOfTwo(t, d.between(0, 2))|uint64(d.IntN(8))<<(mantissaBits(t)-3)) // ties
	m.add(true, 3, leastNormal+d.Uint64()%(infinity-leastNormal))
	m.add(true, 3, d.number(t)&^(1<<(t.Bits-1)))
	return m.choose(d) | uint64(d.IntN(2))<<(t.Bits-1)
}

// lanesOf returns a scalar or vector constant whose lanes have the bits that next gives.
func lanesOf(t *ir.Type, next func() uint64) *ir.Value {
	switch {
	case isVector(t):
		lanes := make([]*ir.Value, t.Len)
		for i := range lanes {
			lanes[i] = lanesOf(t.Elem, next)
		}
		return ir.ConstAggregate(t, lanes...)
	case isFloat(t):
		return ir.ConstFloat(t, next())
	default:
		return ir.ConstInt(t, next())
	}
}

func splat(t *ir.Type, bits uint64) *ir.Value { return lanesOf(t, func() uint64 { return bits }) }

// like returns a type with t's lanes and another element.
func like(t, elem *ir.Type) *ir.Type {
	if isVector(t) {
		return ir.Vector(t.Len, elem)
	}
	return elem
}

// edgeFloats returns a constant, uniform or divergent operand whose floats are not tame.
func (b *body) edgeFloats(t *ir.Type, denormals bool) *ir.Value {
	b.note(fEdgeValues)
	d := dice{seeded(b.Uint64())}
	next := func() uint64 { return d.edgeFloat(t.Scalar(), denormals) }
	if !b.isKernel() || b.percent(20) {
		return lanesOf(t, next)
	}
	shared, count := b.percent(25), b.launch.WorkItems()
	if shared {
		count = 1
	}
	o := b.slot(inputs, t, shared)
	data := b.launch.Buffers[b.pools[inputs].buffer].Data
	size := t.Scalar().Size()
	for at := len(data) - count*t.Size(); at < len(data); at += size {
		copy(data[at:], binary.LittleEndian.AppendUint64(nil, next())[:size])
	}
	return b.load(o.place())
}

// argument returns an operand for an operation: a constant, one that all work-items share, one of
// their own, another operation's result, or any value of the kernel.
func (b *body) argument(t *ir.Type, effort int) *ir.Value {
	var m menu[func() *ir.Value]
	m.add(true, 3+20*effort, func() *ir.Value { return b.operand(t, effort) })
	m.add(true, 2, func() *ir.Value {
		if b.percent(50) {
			return splat(t, b.datum(b.dice, t.Scalar()))
		}
		return b.literal(t)
	})
	m.add(b.canParam(t), 2, func() *ir.Value { return b.offer(b.param(all(t))).Value })
	m.add(b.isKernel(), 4, func() *ir.Value { return b.offer(b.read(b.slot(inputs, t, b.percent(25)).place())).Value })
	m.add(b.chained < maxChain && b.hasOperationsFor(t), 4, func() *ir.Value { return b.offer(whole(b.operation(t, effort))).Value })
	known := b.bindingsThat(all(t).metBy)
	m.add(len(known) > 0, 3, func() *ir.Value { return b.take(known).Value })
	return m.choose(b.dice)()
}

// variableArgument is argument, but that it tries again for one that is no constant.
func (b *body) variableArgument(t *ir.Type, effort int) *ir.Value {
	if x := b.argument(t, effort); !x.IsConst() {
		return x
	}
	return b.argument(t, 0)
}
