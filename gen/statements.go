package gen

import "github.com/igcfuzz/igcfuzz/ir"

// kernelBody emits code that ends in an output and a return, so every work-item writes something.
func (b *body) kernelBody(effort int) {
	s := b.openScope()
	b.exercise()
	for effort > 4 {
		share := b.between(1, min(effort-1, 8))
		b.spend(share)
		effort -= share
	}
	effort -= b.statements(effort)
	b.output(b.value(b.someRequest(b.someType()), effort))
	if b.percent(20) {
		b.output(b.value(b.someRequest(b.someType()), 0)) // a constant or an input, just as it is
	}
	b.closeScope(s, nil)
	b.Ret()
}

// statements may spend some of the effort on statements, and returns how much.
func (b *body) statements(effort int) int {
	if effort == 0 || !b.percent(b.statementPercent()) {
		return 0
	}
	effort = b.between(1, effort)
	b.spend(effort)
	return effort
}

func (b *body) statementPercent() int {
	if len(b.writable()) > 0 || b.on(fEarlyReturn) || b.on(fCalleeLocals) && !b.isKernel() {
		return 55
	}
	return 20
}

// spend emits statements that use up the effort.
func (b *body) spend(effort int) {
	for effort > 0 && !b.isFull() {
		share := b.between(1, effort)
		b.statement(share - 1)
		effort -= share
	}
}

func (b *body) statement(effort int) {
	t := b.someType()
	var m menu[func()]
	m.add(true, 3, func() { b.owe(b.value(b.someRequest(t), effort+1)) })
	m.add(b.isKernel(), 2, func() { b.output(b.value(b.someRequest(t), effort+1)) })
	m.add(b.canVariable(t), 6, func() { b.variable(b.someRequest(t), effort) })
	m.add(len(b.writable()) > 0, 12, func() { b.mutate(effort) })
	m.add(b.isKernel() && b.canBranch(), 2, func() { b.ifElse(nil, effort) })
	m.add(b.on(fEarlyReturn) && b.canBranch() && b.holdReturns == 0, 8, func() { b.returnEarly(min(effort, 2)) })
	m.add(b.on(fRepeatedCall) && len(b.callees) > 0, 6, func() { b.owe(b.invoke(pick(b.dice, b.callees...), effort)) })
	b.addExercises(&m, effort)
	m.choose(b.dice)()
}

// addExercises offers the statements that are there for an operation's sake.
func (b *body) addExercises(m *menu[func()], effort int) {
	m.add(b.hasOperationsFor(ir.I32) || b.hasOperationsFor(ir.Float), 6, func() {
		t := b.dataType()
		if b.hasOperationsFor(t) {
			b.owe(whole(b.operation(t, effort)))
		} else {
			b.owe(b.value(all(t), effort))
		}
	})
	m.add(b.canOutputLoose(), 8, func() { b.outputLoose(effort) })
	m.add(b.isKernel() && b.on(fAtomics), 4, func() { b.countAtomically(effort) })
	m.add(b.isKernel() && b.on(fFloatAtomics), 6, func() { b.sumAtomically(effort) })
	m.add(b.on(fHalfAccess) && b.hasBufferToSpare(), 10, func() { b.outputHalves(effort) })
	m.add(b.on(fUnreachable), 3, b.ruleOut)
	m.add(b.isKernel() && (b.relaxed != nil || b.on(fFloatFlags)), 30, func() {
		for range b.between(1, 3) {
			b.outputFormula()
		}
	})
	m.add(b.on(fFences), 6, b.fence)
	m.add(b.isKernel() && b.on(fFences), 1, b.prefetch)
	m.add(b.canMoveBlock(ir.I32), 6, func() {
		t := b.dataType()
		if !b.canMoveBlock(t) {
			t = ir.I32
		}
		b.writeBlock(t, effort)
	})
	m.add(b.features.hasAny(anyOf{fFloatAtomics, fGroupData}), 8, func() {
		t := pick(b.dice, b.floatTypes()...)
		b.owe(whole(b.operation(t, effort)))
	})
	m.add(b.canPrint(), 8, func() { b.print(effort) })
	m.add(b.canPress(), 12, func() { b.owe(whole(b.press(effort))) })
	m.add(b.features.hasAny(anyOf{fWrappingLoop, fRowLoop, fSteppedLoop}) && b.canLoop(), 6, func() { b.owe(b.loop(all(b.integerType()), effort+1)) })
	m.add(b.isKernel() && b.on(fSubGroups) && b.canBranch(), 4, func() { b.owe(b.branch(all(b.integerType()), effort+2)) })
}

// exercise starts a kernel with a few such statements, since its effort seldom stretches to any.
func (b *body) exercise() {
	for i := 0; i < 3 && b.nesting == 0; i++ {
		var m menu[func()]
		if b.addExercises(&m, i%2); m.empty() || i > 0 && b.percent(40) {
			return
		}
		m.choose(b.dice)()
	}
}

// closeScope ends s and observes what it left unobserved: through outputs where that is possible
// and shows every trip of a loop, and otherwise through the first of the scope's results.
func (b *body) closeScope(s scope, results []value) []value {
	direct := b.isKernel() && (len(results) == 0 || b.loops == 0 && b.percent(60))
	var sum *ir.Value
	for _, o := range b.objects[s.objects:] {
		switch {
		case !o.unobserved || !o.defined.any():
		case direct:
			b.outputObject(o)
		default:
			sum = b.checksumOf(sum, o.place())
		}
		if o.marked {
			b.markLifetime("end", o)
		}
	}
	for _, known := range b.bindings[s.bindings:] {
		switch {
		case !known.unobserved || !known.defined.any():
		case direct:
			b.output(known.value)
		default:
			sum = b.checksum(sum, known.value)
		}
	}
	if sum != nil {
		results[0] = b.absorb(results[0], sum)
	}
	b.bindings, b.objects = b.bindings[:s.bindings], b.objects[:s.objects]
	return results
}
