package gen

import (
	"slices"
	"strconv"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

const (
	maxCallDepth = 3
	maxParams    = 6
)

// A callee is a function of the module. Its body is made first, and gains a parameter whenever it
// wants something from outside; each call then makes the arguments.
type callee struct {
	fn        *ir.Func
	result    request
	through   *object // where the result is stored, if it is not returned
	arguments []func(effort int) *ir.Value
	passed    []*object // by the call under construction
}

func (b *body) callDepth() int {
	if b.isKernel() {
		return 0
	}
	return 1 + b.caller.callDepth()
}

// Ways for a function to hand back its result.
const (
	byReturn = iota
	bySret
	byPointer
)

func (b *body) resultWays(t *ir.Type) *menu[int] {
	var m menu[int]
	private := b.canHold(t, ir.SpacePrivate)
	m.add(!t.IsAggregate() || b.on(fAggregateResult), 3, byReturn)
	m.add(t.IsAggregate() && b.on(fSret) && private, 5, bySret)
	m.add(b.on(fPointerParam) && private, 2, byPointer)
	return &m
}

func (b *body) canCall(t *ir.Type) bool {
	return b.on(fCall) && (b.isKernel() || b.on(fNestedCall) && b.callDepth() < maxCallDepth) && !b.resultWays(t).empty()
}

// call meets r with the result of a function.
func (b *body) call(r request, effort int) value {
	for _, c := range b.callees {
		if c.result.t.Equal(r.t) && c.result.need.covers(r.need) && b.maybe(fRepeatedCall, 60) {
			return b.invoke(c, effort)
		}
	}
	argumentEffort := b.IntN(effort/2 + 1)
	c := b.define(r, max(effort-argumentEffort, b.IntN(3)/(1+2*b.callDepth())))
	v := b.invoke(c, argumentEffort)
	b.callees = append(b.callees, c)
	if b.maybe(fRepeatedCall, 50) {
		b.offer(v)
		b.owe(b.invoke(c, 0))
	}
	return v
}

func (b *body) define(r request, effort int) *callee {
	c := &callee{result: r, fn: b.module.NewFunc("f"+strconv.Itoa(len(b.module.Funcs)), ir.SPIRFunc, r.t)}
	if !b.maybe(fExported, 60) {
		c.fn.Linkage = "internal"
	}
	if b.maybe(fNoinline, 85) {
		c.fn.Attrs = ir.Attrs{{Name: "noinline"}}
	} else if b.percent(25) {
		c.fn.Attrs = ir.Attrs{{Name: "alwaysinline"}}
	}
	inner := b.newBody(c.fn, b)
	inner.self = c
	if way := b.resultWays(r.t).choose(b.dice); way != byReturn {
		c.fn.Result = ir.Void
		param := c.fn.NewParam("result", ir.Pointer(ir.SpacePrivate))
		if way == bySret {
			param.Attrs = pointeeAttrs("sret", r.t)
		}
		c.through = inner.newObject(param, r.t, noLeaves(r.t))
	}
	inner.receiveVariables(r.t)
	inner.calleeBody(scope{}, effort)
	return c
}

// receiveVariables starts a function with variables of its caller's in scope, for all its code to
// read and write. Those that it only asks for on the way are mostly read once.
func (b *body) receiveVariables(t *ir.Type) {
	if !t.IsAggregate() || b.percent(30) {
		t = b.someType()
	}
	for range 2 {
		var m menu[func() *object]
		m.add(b.canByvalParam(t), 2, func() *object { return b.maybeWritable(b.byvalParam(t)) })
		m.add(b.canPointerParam(t), 2, func() *object { return b.pointerParam(t) })
		if m.empty() || b.percent(35) {
			return
		}
		o := b.declare(m.choose(b.dice)())
		if o.writable && b.percent(70) {
			b.overwrite(b.somePlace(o), 0)
		}
	}
}

// calleeBody emits code that ends s and hands back the function's result.
func (b *body) calleeBody(s scope, effort int) {
	v := b.region(s, []request{b.self.result}, effort)[0]
	if b.self.through == nil {
		b.Ret(v.Value)
		return
	}
	b.write(b.self.through.place(), v)
	b.Ret()
}

// invoke calls c with new arguments.
func (b *body) invoke(c *callee, effort int) value {
	// An argument may itself call c.
	outer := c.passed
	c.passed = nil
	var args []*ir.Value
	for i, share := range b.split(effort, len(c.arguments)) {
		args = append(args, c.arguments[i](share))
	}
	c.passed = outer
	if c.through == nil {
		return value{b.Call(c.fn, args...), c.result.need}
	}
	result := b.allocate(c.result.t, ir.SpacePrivate)
	b.Call(c.fn, slices.Insert(args, 0, ownAddress(result))...)
	result.defined = c.result.need
	return b.read(result.place())
}

// ownAddress returns o's address in the address space where it lies.
func ownAddress(o *object) *ir.Value {
	if o.address.Op == ir.OpAddrSpaceCast {
		return o.address.Args[0]
	}
	return o.address
}

func (b *body) newParam(t *ir.Type, argument func(effort int) *ir.Value) *ir.Value {
	b.self.arguments = append(b.self.arguments, argument)
	return b.fn.NewParam("", t)
}

func (b *body) hasParamToSpare() bool { return !b.isKernel() && len(b.fn.Params) < maxParams }

func (b *body) canParam(t *ir.Type) bool {
	if b.isKernel() {
		return b.on(fScalarArgs) && !t.IsAggregate() && isPlain(t) && b.fitsArguments(t)
	}
	return b.hasParamToSpare() && (!t.IsAggregate() || b.on(fAggregateParam))
}

// param meets r with a new parameter of the kernel or the function.
func (b *body) param(r request) value {
	if b.isKernel() {
		return whole(b.newArgument("a", r.t, kernel.Arg{Kind: kernel.ArgValue, Bytes: b.randomBytes(r.t, 1)}))
	}
	return value{b.newParam(r.t, func(effort int) *ir.Value { return b.caller.value(r, effort).Value }), r.need}
}

func (b *body) canByvalParam(t *ir.Type) bool {
	return b.hasParamToSpare() && b.on(fByval) && t.IsAggregate() && b.caller.canHold(t, ir.SpacePrivate)
}

func (b *body) byvalParam(t *ir.Type) *object {
	param := b.newParam(ir.Pointer(ir.SpacePrivate), func(effort int) *ir.Value {
		return ownAddress(b.caller.pass(b.self, t, ir.SpacePrivate, true, effort))
	})
	param.Attrs = pointeeAttrs("byval", t)
	return b.newObject(param, t, allLeaves(t))
}

func (b *body) canPointerParam(t *ir.Type) bool {
	return b.hasParamToSpare() && b.on(fPointerParam) && !b.caller.spacesFor(t).empty()
}

// pointerParam returns a variable of the caller's, which the function may change.
func (b *body) pointerParam(t *ir.Type) *object {
	space := b.caller.spacesFor(t).choose(b.dice)
	passedAs := space
	if b.maybe(fGeneric, 60) {
		passedAs = ir.SpaceGeneric
	}
	param := b.newParam(ir.Pointer(passedAs), func(effort int) *ir.Value {
		return b.caller.inSpace(ownAddress(b.caller.pass(b.self, t, space, false, effort)), passedAs)
	})
	o := b.newObject(param, t, allLeaves(t))
	o.writable = true
	return o
}

// pass returns a wholly defined variable to give to c. No two parameters get the same one, unless
// one gets a copy, since the callee takes them for distinct when it copies memory.
func (b *body) pass(c *callee, t *ir.Type, space int, copied bool, effort int) *object {
	found := b.objectsThat(func(o *object) bool {
		return o.writable && o.space == space && o.t.Equal(t) && o.defined.full() && !slices.Contains(c.passed, o)
	})
	var o *object
	if len(found) > 0 && (b.on(fAliasedArgs) || b.percent(60)) {
		o = pickRecent(b.dice, found)
	} else {
		o = b.variableIn(space, all(t), effort)
	}
	o.unobserved = o.unobserved || space != ir.SpaceGlobal || o.inModule
	if !copied || !b.on(fAliasedArgs) {
		c.passed = append(c.passed, o)
	}
	return o
}
