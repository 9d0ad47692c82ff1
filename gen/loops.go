package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

func (b *body) canLoop() bool {
	loops := 0
	for f := b; f != nil; f = f.caller {
		loops += f.loops
	}
	if b.inLongLoop || b.noted.has(fManyThreads) && (loops > 0 || !b.isKernel()) {
		return false // the oracle would run out of steps
	}
	return b.on(fLoop) && b.nesting < maxNesting && loops < maxLoops && (b.loops == 0 || b.on(fNestedLoop))
}

// A loopShape is a counted loop under construction.
type loopShape struct {
	header, exit *ir.Block
	counter      *ir.Value
	trips        *ir.Value
	second       *secondCounter // or nil
	testsFirst   bool
	carried      []request
	phis         []value
	exits        []edge
}

// loop meets r with a value that a loop carries.
func (b *body) loop(r request, effort int) value {
	carried := b.withCompanions(r)
	swap := b.maybe(fPhiSwap, 70)
	if swap {
		carried = []request{r, r}
	}
	if effort == 0 && b.loops == 0 && b.nesting == 0 && b.on(fNestedLoop) {
		effort = 1
	}
	startEffort := b.IntN(effort/2 + 1)
	var rows []row
	if b.canWalkRows() {
		rows = b.newRows()
	}
	l := b.openLoop(carried, b.values(carried, startEffort))

	s := b.openScope()
	b.offer(whole(l.counter))
	for _, phi := range l.phis {
		b.owe(phi)
	}
	if l.second != nil {
		b.induce(l)
	}
	if rows != nil {
		b.walk(l, rows)
	}
	shares := b.split(effort-startEffort, 2)
	if b.maybe(fBreak, 70) {
		b.breakOut(l, shares[1])
	} else {
		shares[0] += shares[1]
	}
	shares[0] -= b.statements(shares[0])
	next := b.nextValues(l, swap, shares[0])
	return b.firstOf(b.closeLoop(l, b.closeScope(s, next)))
}

func (b *body) openLoop(carried []request, start []value) *loopShape {
	l := &loopShape{carried: carried, testsFirst: b.percent(35)}
	if b.maybe(fFixedLoop, 70) {
		l.trips = i32(b.between(2, 5))
	} else {
		l.trips = b.below(b.steering(), pick(b.dice, 4, 4, 8)>>min(b.loops, 1))
	}
	if b.maybe(fWrappingLoop, 80) {
		b.planWrapping(l)
	}
	if b.on(fSteppedLoop) && (l.second == nil || b.percent(50)) {
		b.planSteps(l)
	}
	before := b.Block()
	l.header, l.exit = b.fn.NewBlock("loop"), b.fn.NewBlock("done")
	b.Br(l.header)
	b.enter(l.header)
	b.nesting++
	b.loops++

	l.counter = b.Phi(ir.I32)
	l.counter.AddIncoming(i32(0), before)
	b.bounds[l.counter] = maxTrips
	if w := l.second; w != nil {
		w.phi = b.Phi(w.start.Type)
		w.phi.AddIncoming(w.start, before)
	}
	for i, v := range start {
		// Only what every trip is asked to define is sure to be defined.
		if !b.on(fPartial) {
			l.carried[i] = all(v.Type)
		}
		phi := value{b.Phi(v.Type), l.carried[i].need}
		phi.AddIncoming(v.Value, before)
		l.phis = append(l.phis, phi)
	}
	if l.testsFirst {
		l.leaveUnless(b, l.goesOn(b), l.phis)
	}
	return l
}

func (l *loopShape) goesOn(b *body) *ir.Value {
	if w := l.second; w != nil && w.end != nil {
		return b.Compare(w.goesOn, w.phi, w.end)
	}
	return b.Compare(ir.ULT, l.counter, l.trips)
}

func (l *loopShape) leaveUnless(b *body, cond *ir.Value, values []value) {
	stay := b.fn.NewBlock("body")
	b.CondBr(cond, stay, l.exit)
	l.exits = append(l.exits, b.edge(values))
	b.enter(stay)
}

func (b *body) breakOut(l *loopShape, effort int) {
	values := b.values(l.carried, effort)
	l.leaveUnless(b, b.guard(), values)
}

// nextValues returns what the phis hold on the next trip.
func (b *body) nextValues(l *loopShape, swap bool, effort int) []value {
	if swap && b.percent(40) {
		b.spend(effort)
		b.markObserved(l.phis...)
		return []value{l.phis[1], l.phis[0]}
	}
	next := make([]value, len(l.phis))
	for i, share := range b.split(effort, len(next)) {
		phi := l.phis[i]
		switch {
		case swap && i == 1:
			b.spend(share)
			b.markObserved(l.phis[0])
			next[i] = l.phis[0]
			continue
		case phi.Type.IsAggregate() && b.on(fIntoPhi) && b.percent(70):
			next[i] = b.insertChain(phi, l.carried[i], share)
			b.markObserved(phi)
		default:
			next[i] = b.value(l.carried[i], share)
		}
		if next[i].Op == ir.OpPhi && next[i].Block == l.header {
			next[i] = b.absorb(next[i], l.counter)
		}
	}
	return next
}

func (b *body) markObserved(values ...value) {
	for _, known := range b.bindings {
		if slices.ContainsFunc(values, func(v value) bool { return v.Value == known.Value }) {
			known.unobserved = false
		}
	}
}

// closeLoop adds the back edge, and returns the carried values as they leave the loop.
func (b *body) closeLoop(l *loopShape, next []value) []value {
	latch := b.Block()
	step := b.Binary(ir.OpAdd, l.counter, i32(1))
	l.counter.AddIncoming(step, latch)
	if w := l.second; w != nil {
		next := b.Binary(ir.OpAdd, w.phi, w.step)
		next.Flags = w.flags
		w.phi.AddIncoming(next, latch)
	}
	b.inLongLoop = false // no loop is inside a long one
	for i, phi := range l.phis {
		phi.AddIncoming(next[i].Value, latch)
	}
	if l.testsFirst {
		b.Br(l.header)
	} else {
		b.CondBr(l.goesOn(b), l.header, l.exit)
		if b.percent(20) {
			next = l.phis // the last trip's starting values must outlive the copies for the back edge
		}
		l.exits = append(l.exits, b.edge(next))
	}
	if l.header.Terminator().Op != ir.OpSwitch && b.maybe(fLoopHints, 80) { // SPIR-V has no place for a hint before a switch
		b.hintLoop(latch.Terminator())
	}
	b.nesting--
	b.loops--
	if len(l.exits) > 1 || b.percent(25) {
		return b.join(l.exit, l.exits)
	}
	b.enter(l.exit)
	b.rewind(l.exits[0])
	return l.exits[0].values
}
