package gen

import (
	"slices"
	"strconv"

	"github.com/igcfuzz/igcfuzz/ir"
)

// An object is memory that only this work-item writes. No store takes a leaf from defined to
// undefined, so what is known before a loop or a call still holds inside it and after it.
type object struct {
	address    *ir.Value
	t          *ir.Type
	space      int // where it lies, even if its address is generic
	defined    leafSet
	writable   bool
	unobserved bool // its contents reach no output unless its scope reads them before it ends
	byval      bool
	inModule   bool // it is in global memory, but in no buffer
	marked     bool // its lifetime has a start, and so wants an end
}

func (b *body) newObject(address *ir.Value, t *ir.Type, defined leafSet) *object {
	o := &object{address: address, t: t, space: address.Type.Space, defined: defined}
	o.byval = address.Attrs.Has("byval")
	if o.space != ir.SpaceConstant && b.maybe(fGeneric, 50) {
		o.address = b.inSpace(address, ir.SpaceGeneric)
	}
	return o
}

func (b *body) inSpace(address *ir.Value, space int) *ir.Value {
	if address.Type.Space == space {
		return address
	}
	return b.Op(ir.OpAddrSpaceCast, ir.Pointer(space), address)
}

// declare brings o into scope.
func (b *body) declare(o *object) *object {
	b.objects = append(b.objects, o)
	return o
}

func (b *body) objectsThat(test func(*object) bool) []*object {
	return slices.DeleteFunc(slices.Clone(b.objects), func(o *object) bool { return !test(o) })
}

func (b *body) writable() []*object { return b.objectsThat(func(o *object) bool { return o.writable }) }

// inputSources lists the kinds of object that arrive with contents, for a t.
func (b *body) inputSources(t *ir.Type) *menu[func() *object] {
	var m menu[func() *object]
	buffer := b.isKernel() && isPlain(t)
	m.add(buffer, 3, func() *object { return b.slot(inputs, t, b.percent(b.uniformPercent)) })
	m.add(buffer && b.on(fConstantArgs) && t.Size() <= 128, 6, func() *object { return b.slot(constants, t, b.percent(b.uniformPercent)) })
	m.add(b.canStructArgument(t), 12, func() *object { return b.maybeWritable(b.structArgument(t)) })
	m.add(b.canByvalParam(t), 8, func() *object { return b.maybeWritable(b.byvalParam(t)) })
	m.add(b.canPointerParam(t), 6, func() *object { return b.pointerParam(t) })
	m.add(b.canConstantGlobal(t), 8, func() *object { return b.constantGlobal(t) })
	m.add(b.canModuleVariable(t), 4, func() *object { return b.moduleVariable(t, false) })
	return &m
}

func (b *body) maybeWritable(o *object) *object {
	o.writable = b.on(fByvalWrite)
	return o
}

func (b *body) canInput(t *ir.Type) bool { return !b.inputSources(t).empty() }

// inputWeight favours the kinds of input that only some kernels have.
func (b *body) inputWeight(t *ir.Type) int {
	total := b.inputSources(t).total
	if t.IsAggregate() {
		return total * 3 / 2
	}
	return total / 2
}

// input returns a wholly defined object whose contents come from outside the function.
func (b *body) input(t *ir.Type) *object {
	o := b.inputSources(t).choose(b.dice)()
	if t.IsAggregate() || o.writable {
		b.declare(o)
	}
	return o
}

func (b *body) canConstantGlobal(t *ir.Type) bool {
	return b.on(fConstantGlobal) && isPlain(t) && (t.IsAggregate() || b.on(fDynamicIndex) || !b.features.hasAny(anyAggregate))
}

// constantGlobal returns a constant variable, or an element of a constant table that is picked at run time.
func (b *body) constantGlobal(t *ir.Type) *object {
	stored := t
	if table := ir.Array(b.between(2, 4), t); b.on(fDynamicIndex) && b.permits(table) && table.Depth() <= maxDepth {
		stored = table
	}
	global := b.newGlobal("table", ir.SpaceConstant, stored, b.constant(stored, allLeaves(stored)).Value)
	global.Constant = true
	address := global.Addr()
	if stored != t {
		address = b.GEP(stored, address, i32(0), b.below(b.resize(b.someID(), ir.I32), stored.Len))
	}
	return b.newObject(address, t, allLeaves(t))
}

func (g *generator) newGlobal(name string, space int, t *ir.Type, initial *ir.Value) *ir.Global {
	global := &ir.Global{
		Name: name + strconv.Itoa(len(g.module.Globals)), Linkage: "internal",
		Space: space, Type: t, Init: initial, Align: t.Align(),
	}
	g.module.Globals = append(g.module.Globals, global)
	return global
}

// canHold reports whether the function can have a variable of type t in an address space.
func (b *body) canHold(t *ir.Type, space int) bool {
	switch space {
	case ir.SpacePrivate:
		return b.on(fPrivate) && (b.isKernel() || b.on(fCalleeLocals)) && (b.on(fBoolMemory) || !holds(t, isBool))
	case ir.SpaceLocal:
		return b.isKernel() && b.on(fLocal) && isPlain(t) && b.localBytes+t.Size()*b.launch.GroupSize() <= maxLocalBytes
	default:
		return b.isKernel() && isPlain(t)
	}
}

// spacesFor lists the address spaces in which the function can have a variable of type t.
func (b *body) spacesFor(t *ir.Type) *menu[int] {
	var m menu[int]
	m.add(b.canHold(t, ir.SpacePrivate), 6, ir.SpacePrivate)
	m.add(b.canHold(t, ir.SpaceLocal), 6, ir.SpaceLocal)
	m.add(b.canHold(t, ir.SpaceGlobal), 1, ir.SpaceGlobal)
	return &m
}

// allocate returns a new writable object. Only one in a buffer starts with contents.
func (b *body) allocate(t *ir.Type, space int) *object {
	var o *object
	switch space {
	case ir.SpacePrivate:
		alloca := &ir.Value{Op: ir.OpAlloca, Type: ir.Pointer(space), Elem: t, Align: b.variableAlign(t)}
		o = b.newObject(b.fn.Blocks[0].Insert(0, alloca), t, noLeaves(t))
	case ir.SpaceLocal:
		o = b.newObject(b.localArray(t)(b.localIndex()), t, noLeaves(t))
	default:
		if b.canModuleVariable(t) {
			o = b.moduleVariable(t, true)
		} else {
			o = b.slot(scratch, t, false)
		}
	}
	o.writable = true
	return o
}

func (b *body) canVariable(t *ir.Type) bool {
	return b.canHold(t, ir.SpacePrivate) || b.canHold(t, ir.SpaceLocal) || b.canModuleVariable(t) ||
		b.canInput(t) && b.features.hasAny(anyOf{fDynamicIndex, fByvalWrite, fPointerParam, fMemcpy, fMemmove, fGeneric})
}

// variable declares an object that meets r: a new one, or one that arrives with contents.
func (b *body) variable(r request, effort int) *object {
	spaces := b.spacesFor(r.t)
	if b.canInput(r.t) && (spaces.empty() || b.percent(25) || !b.isKernel() && b.percent(40)) {
		o := b.input(r.t)
		o.unobserved = !o.writable || o.byval
		if o.writable {
			b.overwrite(b.somePlace(o), effort)
		}
		return o
	}
	return b.variableIn(spaces.choose(b.dice), r, effort)
}

func (b *body) variableIn(space int, r request, effort int) *object {
	o := b.allocate(r.t, space)
	if o.marked = space == ir.SpacePrivate && b.maybe(fLifetime, 80); o.marked {
		b.markLifetime("start", o)
	}
	if !o.defined.covers(r.need) || effort > 0 {
		b.fill(o.place(), r.need, effort)
	}
	o.unobserved = space != ir.SpaceGlobal || o.inModule
	return b.declare(o)
}

func (b *body) markLifetime(event string, o *object) {
	address := ownAddress(o)
	b.intrinsic("lifetime."+event, []*ir.Type{address.Type}, ir.Void, i64(o.t.Size()), address)
}

// viaVariable meets r by reading a new variable, or a member of one, after other code has had
// the chance to change it.
func (b *body) viaVariable(r request, effort int) value {
	shares := b.split(effort, 2)
	wanted, path := r, []int(nil)
	// Few variables outlive optimisation but arrays with a run-time index.
	outers := b.palette
	if b.on(fDynamicIndex) {
		if array := ir.Array(b.between(2, 6), r.t); b.permits(array) && array.Depth() <= maxDepth && countLeaves(array) <= maxLongArray {
			outers = append(slices.Clip(outers), array)
		}
	}
	for _, outer := range outers {
		if paths := pathsTo(outer, r.t); len(paths) > 0 && b.canVariable(outer) && b.percent(60) {
			wanted, path = all(outer), pick(b.dice, paths...)
		}
	}
	o := b.variable(wanted, shares[0])
	if o.writable && b.percent(60) {
		b.overwrite(b.somePlace(o), 0)
	}
	b.spend(shares[1])
	v := b.read(b.anyMember(o.place(), path, r.need))
	o.unobserved = o.unobserved && len(path) > 0
	if o.writable && b.percent(20) {
		b.overwrite(b.somePlace(o), 0) // the value must not follow the memory that it came from
	}
	return v
}

// addReads offers to meet r from a variable in scope.
func (b *body) addReads(m *recipes, r request, weight int) {
	found := b.objectsThat(func(o *object) bool {
		return o.t.Equal(r.t) && o.defined.covers(r.need) || hasMemberMeeting(o.t, o.defined, r)
	})
	m.offer(len(found) > 0, 2*weight, b.readOp(r.t), func() value {
		o := pickRecent(b.dice, found)
		paths := [][]int{nil}
		if !o.t.Equal(r.t) {
			paths = pathsMeeting(o.t, o.defined, r)
		}
		return b.read(b.orAnother(b.anyMember(o.place(), pick(b.dice, paths...), r.need), r.need))
	})
	views := b.viewsFor(r.t)
	m.offer(len(views) > 0, 4*weight, b.readOp(r.t), func() value { return b.read(b.pun(pick(b.dice, views...), r.t)) })
}

// mutate changes part of some variable.
func (b *body) mutate(effort int) {
	o := pickRecent(b.dice, b.writable())
	if b.maybe(fPun, 60) && b.writeView(o, effort) {
		return
	}
	b.overwrite(b.somePlace(o), effort)
}

func (b *body) overwrite(p place, effort int) {
	b.fill(b.orAnother(p, nil), b.someRequest(p.t).need, effort)
}
