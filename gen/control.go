package gen

import "github.com/igcfuzz/igcfuzz/ir"

const (
	maxNesting = 4
	maxLoops   = 3 // counting those of callers, which bounds the steps that a work-item takes
)

func (b *body) canPhi(t *ir.Type) bool {
	return (!t.IsAggregate() || b.on(fAggregatePhi)) && (!isPointer(t) || b.on(fPointerChoice))
}

func (b *body) canBranch() bool { return b.on(fBranch) && b.nesting < maxNesting }
func (b *body) canSwitch() bool { return b.on(fSwitch) && b.nesting < maxNesting }

// steering returns an i32 to branch on: a kernel argument, or one that differs between work-items.
func (b *body) steering() *ir.Value {
	if b.isKernel() && b.canParam(ir.I32) && b.maybe(fUniformBranch, 70) {
		return b.param(all(ir.I32)).Value
	}
	x := b.word()
	if b.dependence(x) != varying {
		x = b.Binary(ir.OpAdd, x, b.resize(b.globalIndex(), ir.I32))
	}
	return x
}

func (b *body) dependence(v *ir.Value) dependence { return dependenceOf(v, b.isKernel()) }

// guard returns an i1 to branch on.
func (b *body) guard() *ir.Value {
	if b.on(fUniformBranch) || b.percent(40) {
		return b.bitOf(b.steering())
	}
	cond := b.condition()
	if b.dependence(cond) != varying {
		cond = b.Binary(ir.OpXor, cond, b.bitOf(b.globalIndex()))
	}
	return cond
}

// An edge is one way into a join: where it comes from, and what is known along it.
type edge struct {
	from    *ir.Block
	values  []value
	objects []leafSet // what is defined in each variable
}

func (b *body) edge(values []value) edge {
	e := edge{from: b.Block(), values: values}
	for _, o := range b.objects {
		e.objects = append(e.objects, o.defined)
	}
	return e
}

// rewind forgets the stores that were made since e.
func (b *body) rewind(e edge) {
	for i, defined := range e.objects[:min(len(e.objects), len(b.objects))] {
		b.objects[i].defined = defined
	}
}

// join enters block and merges what its edges bring.
func (b *body) join(block *ir.Block, edges []edge) []value {
	b.enter(block)
	for i, o := range b.objects {
		o.defined = edges[0].objects[i]
		for _, e := range edges[1:] {
			o.defined = o.defined.and(e.objects[i])
		}
	}
	var phis []value
	for i, first := range edges[0].values {
		phi := value{b.Phi(first.Type), first.defined}
		for _, e := range edges {
			phi.AddIncoming(e.values[i].Value, e.from)
			phi.defined = phi.defined.and(e.values[i].defined)
		}
		phis = append(phis, phi)
	}
	return phis
}

// region emits statements and then values, and ends s.
func (b *body) region(s scope, requests []request, effort int) []value {
	if len(requests) == 0 {
		b.statement(max(effort-1, 0))
	} else {
		effort -= b.statements(effort)
	}
	return b.closeScope(s, b.values(requests, effort))
}

func (b *body) values(requests []request, effort int) []value {
	values := make([]value, len(requests))
	for i, share := range b.split(effort, len(requests)) {
		values[i] = b.value(requests[i], share)
	}
	return values
}

// arm fills block, which only some work-items reach, and leads it to join.
func (b *body) arm(block, join *ir.Block, requests []request, effort int) edge {
	before := b.edge(nil)
	b.enter(block)
	b.nesting++
	e := b.edge(b.region(b.openScope(), requests, effort))
	b.nesting--
	b.Br(join)
	b.rewind(before)
	return e
}

// withCompanions returns r and, at times, a request for another value to merge alongside it.
func (b *body) withCompanions(r request) []request {
	if b.percent(20) {
		return []request{r, b.someRequest(b.someTypeThat(b.canPhi))}
	}
	return []request{r}
}

// firstOf returns the first value and leaves the others to be observed.
func (b *body) firstOf(values []value) value {
	for _, v := range values[1:] {
		b.owe(v)
	}
	return values[0]
}

func (b *body) branch(r request, effort int) value {
	return b.firstOf(b.ifElse(b.withCompanions(r), effort))
}

func (b *body) ifElse(requests []request, effort int) []value {
	shares := b.split(effort, 2)
	then, join := b.fn.NewBlock("then"), b.fn.NewBlock("join")
	if b.percent(40) {
		skipped := b.values(requests, shares[1])
		b.condBr(b.guard(), then, join)
		direct := b.edge(skipped)
		return b.join(join, []edge{direct, b.arm(then, join, requests, shares[0])})
	}
	otherwise := b.fn.NewBlock("else")
	b.CondBr(b.guard(), then, otherwise)
	return b.join(join, []edge{b.arm(then, join, requests, shares[0]), b.arm(otherwise, join, requests, shares[1])})
}

// condBr branches to two blocks in either order.
func (b *body) condBr(cond *ir.Value, one, other *ir.Block) {
	if b.percent(50) {
		one, other = other, one
	}
	b.CondBr(cond, one, other)
}

// multiway meets r with a switch. One target may be the join itself, and arms may share a block.
func (b *body) multiway(r request, effort int) value {
	requests := b.withCompanions(r)
	labels := []uint64{0, 1, 2, 3, 4, 5, 6, 7}[:pick(b.dice, 4, 8)]
	shuffle(b.dice, labels)
	var skipped []value
	if b.on(fSharedCase) || b.percent(35) {
		skipped = b.values(requests, 0)
	}
	on := b.below(b.steering(), len(labels))
	if t := b.integerType(); t.Bits != 32 {
		on = b.resize(on, t)
	}

	join := b.fn.NewBlock("join")
	arms := make([]*ir.Block, b.between(2, 3))
	for i := range arms {
		arms[i] = b.fn.NewBlock("case")
	}
	targets := append([]*ir.Block{}, arms...)
	var edges []edge
	if skipped != nil {
		targets, edges = append(targets, join), append(edges, b.edge(skipped))
	}
	if b.on(fSharedCase) {
		targets, edges = append(targets, join), append(edges, edges[0])
	} else if b.percent(40) {
		targets = append(targets, pick(b.dice, arms...))
	}
	shuffle(b.dice, targets)
	dispatch := b.Switch(on, targets[0])
	for i, target := range targets[1:] {
		dispatch.AddCase(labels[i], target)
	}
	for i, share := range b.split(effort, len(arms)) {
		edges = append(edges, b.arm(arms[i], join, requests, share))
	}
	return b.firstOf(b.join(join, edges))
}

// returnEarly lets some work-items leave the function, with a result or output of their own.
func (b *body) returnEarly(effort int) {
	leave, stay := b.fn.NewBlock("leave"), b.fn.NewBlock("stay")
	b.CondBr(b.guard(), leave, stay)
	before := b.edge(nil)
	b.enter(leave)
	b.nesting++
	if b.isKernel() {
		b.returnedEarly = true
		b.returnedInLoop = b.returnedInLoop || b.loops > 0
		b.kernelBody(effort)
	} else {
		b.calleeBody(b.openScope(), effort)
	}
	b.nesting--
	b.rewind(before)
	b.enter(stay)
}
