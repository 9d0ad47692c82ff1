package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A place is an address with the type stored there. If the address is computed at run time, the
// place has several targets.
type place struct {
	address *ir.Value
	t       *ir.Type
	align   int
	targets []target
}

// A target is a member of an object, known by the number of its first leaf.
type target struct {
	object *object
	first  int
}

func (o *object) place() place {
	return place{address: o.address, t: o.t, align: o.t.Align(), targets: []target{{o, 0}}}
}

// defined returns the leaves that are defined wherever p points.
func (p place) defined() leafSet {
	s := allLeaves(p.t)
	for _, at := range p.targets {
		s = s.and(at.object.defined[at.first:])
	}
	return s
}

// kept returns the leaves that a store to p must define, since they may be relied on.
func (p place) kept() leafSet {
	s := noLeaves(p.t)
	for _, at := range p.targets {
		s = s.or(at.object.defined[at.first:])
	}
	return s
}

// stored records that the given leaves were written.
func (p place) stored(leaves leafSet) {
	for _, at := range p.targets {
		o := at.object
		o.unobserved = o.unobserved || o.byval || o.inModule || o.address.Op == ir.OpAlloca
		if len(p.targets) == 1 {
			o.defined = o.defined.with(at.first, leaves.or(o.defined[at.first:]))
		}
	}
}

func (p place) touches(q place) bool {
	return slices.ContainsFunc(p.targets, func(a target) bool {
		return slices.ContainsFunc(q.targets, func(b target) bool { return a.object == b.object })
	})
}

// alignAt returns the alignment that is left at an offset from an aligned address.
func alignAt(align, offset int) int { return (align | offset) & -(align | offset) }

// inside returns the member of p at path, without an address.
func (p place) inside(path []int) place {
	member := place{t: p.t.Member(path...), align: alignAt(p.align, p.t.Offset(path...))}
	first := firstLeaf(p.t, path)
	for _, at := range p.targets {
		member.targets = append(member.targets, target{at.object, at.first + first})
	}
	return member
}

// member returns the member of p at path.
func (b *body) member(p place, path []int) place {
	member := p.inside(path)
	switch {
	case len(path) == 0:
		return p
	case b.maybe(fByteOffset, 60):
		member.address = b.offsetBy(p.address, p.t.Offset(path...))
	case len(path) > 1 && b.percent(25):
		return b.member(b.member(p, path[:1]), path[1:])
	default:
		member.address = b.MemberAddr(p.t, p.address, path...)
	}
	return member
}

// offsetBy steps in bytes, the form to which recent versions of LLVM reduce member addresses.
func (b *body) offsetBy(address *ir.Value, offset int) *ir.Value {
	if offset == 0 {
		return address
	}
	return b.GEP(ir.I8, address, i64(offset))
}

// anyMember returns the member of p at path, or one that differs from it by array indices that are
// computed at run time. Either way the needed leaves are defined.
func (b *body) anyMember(p place, path []int, need leafSet) place {
	for i := range path {
		array := p.inside(path[:i])
		if array.t.Kind != ir.KindArray || array.t.Len == 1 || !b.maybe(fDynamicIndex, 70) {
			continue
		}
		element := place{t: array.t.Elem, align: alignAt(array.align, array.t.Elem.Size())}
		for index := range array.t.Len {
			element.targets = append(element.targets, array.inside([]int{index}).targets...)
		}
		if element.inside(path[i+1:]).defined().covers(need) {
			element.address = b.anyElement(array.t, b.member(p, path[:i]).address)
			return b.anyMember(element, path[i+1:], need)
		}
	}
	return b.member(p, path)
}

// anyElement returns the address of an element, chosen at run time, of the array at base.
func (b *body) anyElement(array *ir.Type, base *ir.Value) *ir.Value {
	index := b.resize(b.below(b.indexWord(), array.Len), pick(b.dice, ir.I32, ir.I64))
	if !b.maybe(fPointerStep, 70) {
		return b.GEP(array, base, i32(0), index)
	}
	start := b.IntN(2) * b.IntN(array.Len)
	if start > 0 {
		index = b.Binary(ir.OpSub, index, ir.ConstInt(index.Type, uint64(start)))
	}
	return b.step(b.MemberAddr(array, base, start), array.Elem, index)
}

// step moves address by count values of type t.
func (b *body) step(address *ir.Value, t *ir.Type, count *ir.Value) *ir.Value {
	if b.maybe(fByteOffset, 50) {
		return b.GEP(ir.I8, address, b.Binary(ir.OpMul, count, ir.ConstInt(count.Type, uint64(t.Size()))))
	}
	return b.GEP(t, address, count)
}

// indexWord returns an i32 for choosing an address.
func (b *body) indexWord() *ir.Value {
	known := b.bindingsThat(func(v value) bool { return isInteger(v.Type) })
	if len(known) == 0 {
		return b.resize(b.someID(), ir.I32)
	}
	return b.resize(b.take(known).Value, ir.I32)
}

// somePlace returns o or a member of it.
func (b *body) somePlace(o *object) place {
	var path []int
	for t := o.t; t.IsAggregate() && b.percent(75); {
		path = append(path, b.IntN(t.NumMembers()))
		t = t.Member(path[len(path)-1])
	}
	return b.anyMember(o.place(), path, nil)
}

// placesLike lists objects, and members of them, that have p's type and the needed leaves.
func (b *body) placesLike(p place, need leafSet, test func(*object) bool) []func() place {
	var found []func() place
	for _, o := range b.objectsThat(test) {
		paths := pathsTo(o.t, p.t)
		if o.t.Equal(p.t) {
			paths = [][]int{nil}
		}
		for _, path := range paths {
			if o.defined.member(o.t, path).covers(need) {
				found = append(found, func() place { return b.member(o.place(), path) })
			}
		}
	}
	return found
}

// orAnother returns p, or a run-time choice between p and another place. A nil need means that the
// place is to be written.
func (b *body) orAnother(p place, need leafSet) place {
	if !b.maybe(fPointerChoice, 70) {
		return p
	}
	space, generic := p.address.Type.Space, b.on(fGeneric) && p.address.Type.Space != ir.SpaceConstant
	others := b.placesLike(p, need, func(o *object) bool {
		other := o.address.Type.Space
		return (need != nil || o.writable) && (other == space || generic && other != ir.SpaceConstant)
	})
	if len(others) == 0 {
		return p
	}
	q := pick(b.dice, others...)()
	if q.address.Type.Space != space {
		space = ir.SpaceGeneric
	}
	address := b.Select(b.bitOf(b.indexWord()), b.inSpace(p.address, space), b.inSpace(q.address, space))
	return place{address: address, t: p.t, align: min(p.align, q.align), targets: slices.Concat(p.targets, q.targets)}
}

// access gives a load or store of p its alignment and flags.
func (b *body) access(v *ir.Value, p place) *ir.Value {
	if v.Align = min(p.align, p.t.Align()); b.maybe(fUnderaligned, 20) {
		v.Align = max(1, v.Align>>b.between(1, 3))
	}
	if b.maybe(fVolatile, 40) {
		v.Flags |= ir.Volatile
	}
	return v
}

func (b *body) load(p place) *ir.Value {
	if b.transfers(p) {
		return b.vload("vload", p.t, p.t.Elem, i64(0), p.address)
	}
	return b.access(b.Load(p.t, p.address, 0), p)
}

// readOp returns the opcode that read mostly ends in.
func (b *body) readOp(t *ir.Type) ir.Op {
	if t.IsAggregate() && !b.on(fAggregateLoad) {
		return ir.OpInsertValue
	}
	return ir.OpLoad
}

// read returns the value at p, loaded whole or field by field.
func (b *body) read(p place) value {
	if b.readOp(p.t) == ir.OpLoad {
		return value{b.load(p), p.defined()}
	}
	return b.assemble(request{p.t, p.defined()}, func(path []int) *ir.Value { return b.load(b.member(p, path)) })
}

// write stores v at p, whole or piece by piece.
func (b *body) write(p place, v value) {
	switch {
	case b.transfers(p):
		b.vstore("vstore"+laneSuffix(p.t), v.Value, p.t.Elem, i64(0), p.address)
		p.stored(v.defined)
	case !p.t.IsAggregate() || b.on(fAggregateStore) && (len(v.defined) > 8 || b.percent(90)):
		b.access(b.Store(v.Value, p.address, 0), p)
		p.stored(v.defined)
	case b.on(fSubExtract):
		for i := range p.t.NumMembers() {
			if path := []int{i}; v.defined.member(p.t, path).any() {
				b.write(b.member(p, path), b.extract(v, path))
			}
		}
	default:
		for _, leaf := range v.defined.leavesIn(p.t) {
			b.write(b.member(p, leaf.Path), b.extract(v, leaf.Path))
		}
	}
}

// fill gives p new contents in which the needed leaves are defined.
func (b *body) fill(p place, need leafSet, effort int) {
	if !b.on(fPartial) {
		need = allLeaves(p.t)
	}
	var m menu[func()]
	m.add(true, 4, func() {
		v := b.value(request{p.t, need.or(p.kept())}, effort)
		// Making the value may have defined more of p.
		if !v.defined.covers(p.kept()) {
			b.owe(v)
			v = b.value(all(p.t), 0)
		}
		b.write(p, v)
	})
	m.add(p.t.IsAggregate() && p.t.NumMembers() <= maxShortArray, 2, func() {
		for i, share := range b.split(effort, p.t.NumMembers()) {
			if part := need.member(p.t, []int{i}); part.any() {
				b.fill(b.member(p, []int{i}), part, share)
			}
		}
	})
	m.add(b.on(fMemset) && isPlain(p.t), 6, func() { b.setMemory(p) })
	b.addCopies(&m, p, need)
	m.choose(b.dice)()
}
