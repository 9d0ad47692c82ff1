package gen

import (
	"github.com/igcfuzz/igcfuzz/ir"
)

// A recipe is one way to meet a request. Its result has the opcode op, if that is known.
type recipe struct {
	op   ir.Op
	make func() value
}

type recipes struct {
	menu[recipe]
	accepts func(ir.Op) bool
}

func (m *recipes) offer(applies bool, weight int, op ir.Op, emit func() value) {
	m.add(applies && m.accepts(op), weight, recipe{op, emit})
}

// value emits code that meets r. Effort is how many constructs it may spend: each recipe that
// asks for further values costs one, and shares the rest out among them.
func (b *body) value(r request, effort int) value {
	m := b.recipesFor(r, effort, func(ir.Op) bool { return true })
	return b.offer(m.choose(b.dice).make())
}

// operand returns a wholly defined value.
func (b *body) operand(t *ir.Type, effort int) *ir.Value { return b.value(all(t), effort).Value }

// recipesFor lists the ways to meet r whose result has an acceptable opcode.
func (b *body) recipesFor(r request, effort int, accepts func(ir.Op) bool) *recipes {
	if !b.on(fPartial) || !r.t.IsAggregate() {
		r = all(r.t)
	}
	m := &recipes{accepts: accepts}
	if effort > 0 && !b.isFull() {
		b.addConstructs(m, r, effort-1)
	}
	if m.empty() {
		b.addSources(m, r)
	}
	return m
}

// addSources lists the ways to meet r that cost no effort.
func (b *body) addSources(m *recipes, r request) {
	t, aggregate := r.t, r.t.IsAggregate()
	known := b.bindingsThat(func(v value) bool { return r.metBy(v) && m.accepts(v.Op) })
	weight := 1 // scalars mostly get a value of their own, so that fields which trade places show
	if aggregate {
		weight = 8
	}
	m.add(len(known) > 0, weight, recipe{make: func() value { return b.take(known) }})
	m.offer(!aggregate, 8, ir.OpInvalid, func() value { return whole(b.leaf(t)) })
	m.offer(aggregate, max(1, 12/countLeaves(t)), ir.OpInsertValue, func() value { return b.insertChain(b.undefined(t), r, 0) })
	m.offer(b.canParam(t), 1+weight, ir.OpParam, func() value { return b.param(r) })
	m.offer(true, b.inputWeight(t), b.readOp(t), func() value { return b.read(b.input(t).place()) })
	b.addReads(m, r, 3)
	b.addExtracts(m, r, 4)
	m.offer(!aggregate && !isPointer(t), 1, ir.OpInvalid, func() value { return b.constant(t, r.need) })
	if aggregate && (b.on(fZero) || b.on(fConstant)) && zero(t).defined.covers(r.need) {
		m.offer(b.on(fZero), 3+countLeaves(t)/4, ir.OpZero, func() value { return zero(t) })
		m.offer(b.on(fConstant), 3, ir.OpConstAggregate, func() value { return b.constant(t, r.need) })
	}
	m.offer(aggregate && !r.need.any(), 3, ir.OpInvalid, func() value { return b.undefined(t) })
}

// addConstructs lists the ways to meet r that take one unit of effort, and pass on the rest.
func (b *body) addConstructs(m *recipes, r request, effort int) {
	t, aggregate := r.t, r.t.IsAggregate()
	m.offer(aggregate, 8, ir.OpInsertValue, func() value { return b.update(r, effort) })
	m.offer(!aggregate, 4, ir.OpInvalid, func() value { return whole(b.compute(t, effort)) })
	m.offer(b.canSelect(t), selectWeight(t), ir.OpSelect, func() value { return b.choice(r, effort) })
	m.offer(b.canPhi(t) && b.canBranch(), 7, ir.OpPhi, func() value { return b.branch(r, effort) })
	m.offer(b.canPhi(t) && b.canSwitch(), 7, ir.OpPhi, func() value { return b.multiway(r, effort) })
	m.offer(b.canPhi(t) && b.canLoop(), 8+16*b.loops, ir.OpPhi, func() value { return b.loop(r, effort) })
	m.offer(b.canCall(t), 14, ir.OpCall, func() value { return b.call(r, effort) })
	m.offer(b.canVariable(t), 8, b.readOp(t), func() value { return b.viaVariable(r, effort) })
	m.offer(b.canShare(t), 12, b.readOp(t), func() value { return b.share(t, effort) })
	m.offer(b.on(fOverflow) && isOverflowPair(t), 12, ir.OpCall, func() value { return whole(b.overflow(t.Fields[0], effort)) })
	if outers := b.typesAround(t); len(outers) > 0 {
		m.offer(true, 3, ir.OpExtractValue, func() value { return b.viaOuter(pick(b.dice, outers...), r, effort) })
	}
}

func selectWeight(t *ir.Type) int {
	if t.IsAggregate() || isVector(t) {
		return 8
	}
	return 1
}

// someRequest asks for a value of type t, with at least one leaf defined.
func (b *body) someRequest(t *ir.Type) request {
	r := all(t)
	if b.maybe(fPartial, 70) {
		kept := b.IntN(len(r.need))
		for i := range r.need {
			r.need[i] = i == kept || b.percent(60)
		}
	}
	return r
}

func (b *body) canSelect(t *ir.Type) bool {
	return b.features.covers(selectFeatures(t))
}

// selectFeatures returns what it takes to choose between two values of type t on one condition.
func selectFeatures(t *ir.Type) Features {
	var s Features
	s.addIf(t.IsAggregate(), fAggregateSelect)
	s.addIf(isVector(t), fVectorSelect)
	s.addIf(isPointer(t), fPointerChoice)
	return s
}

func (b *body) choice(r request, effort int) value {
	shares := b.split(effort, 2)
	yes, no := b.value(r, shares[0]), b.value(r, shares[1])
	return value{b.Select(b.condition(), yes.Value, no.Value), yes.defined.and(no.defined)}
}
