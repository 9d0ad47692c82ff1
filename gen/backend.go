package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// This file has what aims at loop passes, the register allocator and the calling convention.

// A secondCounter steps beside a loop's own counter.
type secondCounter struct {
	phi, start, step *ir.Value
	end              *ir.Value // what it holds after the last trip, if the loop tests that
	goesOn           ir.Pred   // how it compares with the end until then
	flags            ir.Flags  // of its step
}

const maxTrips = 33

// planWrapping gives a loop that is about to start a second counter, from near an end of its type, and at times many more trips.
func (b *body) planWrapping(l *loopShape) {
	b.note(fWrappingLoop)
	alone := b.isKernel() && b.loops == 0 && !b.noted.has(fManyThreads) && !b.features.hasAny(anyOf{fLongArray, fRepeatedCall})
	if alone && b.percent(50) {
		if b.inLongLoop = true; l.trips.IsConst() {
			l.trips = i32(pick(b.dice, 7, 8, 15, 16, 17, 31, maxTrips-1))
		} else {
			l.trips = b.below(b.steering(), maxTrips-1)
		}
	}
	t := b.integerType()
	step := pick(b.dice, 1, 1, ^uint64(0), 3, b.edgeInteger(t), b.Uint64())
	w := &secondCounter{step: ir.ConstInt(t, step), goesOn: ir.NE}
	w.start = ir.ConstInt(t, uint64(b.IntN(2))<<(t.Bits-1)-step*uint64(b.IntN(4)))
	if b.percent(30) {
		w.start = b.resize(b.steering(), t)
	}
	// With an odd step, it comes to its end no sooner than it should.
	if step%2 == 1 && b.percent(60) {
		w.end = b.Binary(ir.OpAdd, w.start, b.Binary(ir.OpMul, b.resize(l.trips, t), w.step))
	}
	l.second = w
}

// planSteps has a loop run on a counter as programs write them, which never wraps and may step past its end.
func (b *body) planSteps(l *loopShape) {
	const middle = 1 << 10 // from which no loop comes down to zero
	b.note(fSteppedLoop)
	t := b.atomicType()
	small := func(n int) *ir.Value {
		if b.percent(50) {
			return ir.ConstInt(t, uint64(b.IntN(n)))
		}
		return b.resize(b.below(b.steering(), n), t)
	}
	sum := func(op ir.Op, x, y *ir.Value) *ir.Value {
		if x.IsConst() && y.IsConst() {
			return ir.ConstInt(t, map[ir.Op]uint64{ir.OpAdd: x.Bits + y.Bits, ir.OpSub: x.Bits - y.Bits, ir.OpMul: x.Bits * y.Bits}[op])
		}
		v := b.Binary(op, x, y)
		v.Flags = ir.NSW
		return v
	}
	one, signed := ir.ConstInt(t, 1), b.percent(65)
	w := &secondCounter{start: small(64), step: one, flags: ir.NSW}
	if b.percent(60) {
		w.step = sum(ir.OpAdd, small(8), one)
	}
	// The end lies anywhere from just past the last trip's value to the next.
	length := sum(ir.OpMul, b.resize(l.trips, t), w.step)
	if !signed || b.percent(30) {
		w.start = sum(ir.OpAdd, w.start, ir.ConstInt(t, middle))
	}
	inclusive := b.percent(25)
	if inclusive {
		length = sum(ir.OpSub, length, one)
	} else if b.percent(40) {
		length = sum(ir.OpSub, length, sum(ir.OpSub, w.step, one))
	}
	tests := map[bool][2][2]ir.Pred{true: {{ir.SLT, ir.SLE}, {ir.SGT, ir.SGE}}, false: {{ir.ULT, ir.ULE}, {ir.UGT, ir.UGE}}}[signed]
	test, towards := tests[0], ir.OpAdd
	if b.percent(35) {
		test, towards, w.step = tests[1], ir.OpSub, sum(ir.OpSub, ir.ConstInt(t, 0), w.step)
	}
	if w.end, w.goesOn = sum(towards, w.start, length), test[0]; inclusive {
		w.goesOn = test[1]
	}
	l.second = w
}

// induce starts a loop's body with values that are linear in its counters, which compilers turn
// into counters of their own.
func (b *body) induce(l *loopShape) {
	x, t := l.second.phi, b.integerType()
	b.offer(whole(x))
	b.owe(whole(b.Binary(ir.OpAdd, b.Binary(ir.OpMul, b.resize(x, t), b.literal(t)), b.literal(t))))
	if !b.isKernel() || b.percent(30) {
		return
	}
	var index *ir.Value
	length := 256
	if x.Type.Bits == 8 && b.percent(60) {
		index = b.Op(ir.OpZExt, ir.I64, x)
	} else {
		stride := pick(b.dice, 1, 2, 3, 4, 16)
		counter := l.counter
		if b.percent(30) {
			counter = b.Binary(ir.OpSub, i32(maxTrips), counter)
		}
		length = (maxTrips+1)*stride + b.launch.WorkItems()
		index = b.resize(b.Binary(ir.OpAdd, b.Binary(ir.OpMul, counter, i32(stride)), b.resize(b.globalIndex(), ir.I32)), ir.I64)
	}
	if b.fitsArguments(ir.Array(4, ir.I64)) {
		base := b.bufferPointer(b.newBuffer("rows", b.randomBytes(t, length)), ir.SpaceGlobal)
		b.owe(whole(b.Load(t, b.GEP(t, base, index), t.Align())))
	}
}

func (b *body) canPress() bool {
	return b.on(fPressure) && !b.noted.has(fPressure) && !b.noted.has(fManyThreads) && b.isKernel() && b.loops == 0
}

// press makes a long row of values, each from the one before, and uses them in reverse after other
// code. So all are live at once, and none is cheap to compute again.
func (b *body) press(effort int) *ir.Value {
	b.note(fPressure)
	t := ir.I64
	if b.maybe(fVectorMath, 80) {
		t = b.vectorOf(t)
	}
	row := []*ir.Value{b.read(b.slot(inputs, t, false).place()).Value}
	for range b.between(66, 90) / t.NumScalars() {
		last := row[len(row)-1]
		row = append(row, b.Binary(ir.OpAdd, b.Binary(ir.OpXor, last, b.Binary(ir.OpLShr, last, splat(t, 29))), splat(t, b.Uint64())))
	}
	b.ballast += 3 * len(row)
	sum := b.operand(t, effort+2)
	for i, x := range slices.Backward(row) {
		sum = b.Binary([]ir.Op{ir.OpSub, ir.OpXor}[i%2], x, sum)
	}
	b.ballast += len(row)
	return sum
}

// variableAlign returns the alignment for a new variable.
func (g *generator) variableAlign(t *ir.Type) int {
	if g.maybe(fOverAligned, 70) {
		return max(t.Align(), 32<<g.IntN(5))
	}
	return t.Align()
}

func isOverAligned(t *ir.Type, align int) bool { return align >= 32 && align > t.Align() }

const requiredSize = "intel_reqd_sub_group_size"

var requiredSizes = map[uint64]feature{8: fRequired8, 16: fRequired16, 32: fRequired32}

func (g *generator) chooseSubGroupSize() {
	var m menu[int]
	for size := 8; size <= 32; size *= 2 {
		m.add(g.on(requiredSizes[uint64(size)]), 1, size)
	}
	if !m.empty() {
		g.subGroupSize = m.choose(g.dice)
	}
}
