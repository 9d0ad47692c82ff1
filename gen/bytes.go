package gen

import (
	"slices"
	"strconv"

	"github.com/igcfuzz/igcfuzz/ir"
)

// This file treats objects as bytes: block copies and fills, and views through other types.

func (b *body) canCopy() bool { return b.on(fMemcpy) || b.on(fMemmove) }

// addCopies offers to fill p from other memory.
func (b *body) addCopies(m *menu[func()], p place, need leafSet) {
	if !b.canCopy() || holds(p.t, isBool) {
		return
	}
	sources := b.placesLike(p, need.or(p.kept()), func(o *object) bool { return b.on(fMemmove) || !p.touches(o.place()) })
	m.add(len(sources) > 0, 6, func() { b.copyMemory(p, pick(b.dice, sources...)()) })
	m.add(b.canInput(p.t), 5, func() { b.copyMemory(p, b.input(p.t).place()) })
	m.add(b.on(fMemmove) && p.t.Kind == ir.KindArray && p.t.Len > 1 && p.defined().full(), 12, func() { b.slide(p) })
}

func (b *body) copyMemory(to, from place) {
	name := "memcpy"
	if !b.on(fMemcpy) || to.touches(from) || b.maybe(fMemmove, 50) {
		name = "memmove"
	}
	b.blockOperation(name, b.lengthFor(to), to, from)
	to.stored(from.defined())
}

// slide moves the elements of the array at p up or down, over each other.
func (b *body) slide(p place) {
	by := b.between(1, max(1, p.t.Len/2))
	to, from := b.member(p, []int{0}), b.member(p, []int{by})
	if b.percent(50) {
		to, from = from, to
	}
	b.blockOperation("memmove", b.length((p.t.Len-by)*p.t.Elem.Size()), to, from)
	p.stored(allLeaves(p.t))
}

func (b *body) blockOperation(name string, length *ir.Value, to, from place) {
	overloads := []*ir.Type{to.address.Type, from.address.Type, length.Type}
	call := b.intrinsic(name, overloads, ir.Void, to.address, from.address, length, ir.Zero(ir.I1))
	call.Site = &ir.CallSite{Args: []ir.Attrs{alignAttrs(to.align), alignAttrs(from.align)}}
}

func (b *body) length(size int) *ir.Value { return pick(b.dice, i64, i64, i32)(size) }

// lengthFor returns how many bytes to write at p: all, or, if p is an array that has contents
// already, those of one or more leading elements.
func (b *body) lengthFor(p place) *ir.Value {
	if p.t.Kind != ir.KindArray || !p.defined().full() || !b.maybe(fDynamicLength, 80) {
		return b.length(p.t.Size())
	}
	count := b.Binary(ir.OpAdd, b.below(b.indexWord(), p.t.Len), i32(1))
	return b.resize(b.Binary(ir.OpMul, count, i32(p.t.Elem.Size())), ir.I64)
}

func (b *body) setMemory(p place) {
	fill := ir.Zero(ir.I8)
	switch {
	case b.percent(35):
	case holds(p.t, isFloat):
		fill = ir.ConstInt(ir.I8, uint64(b.between(0x40, 0x47))) // these bytes make tame floats of any width
	case b.percent(30):
		fill = b.resize(b.indexWord(), ir.I8)
	default:
		fill = b.literal(ir.I8)
	}
	length := b.lengthFor(p)
	call := b.intrinsic("memset", []*ir.Type{p.address.Type, length.Type}, ir.Void, p.address, fill, length, ir.Zero(ir.I1))
	call.Site = &ir.CallSite{Args: []ir.Attrs{alignAttrs(p.align)}}
	p.stored(allLeaves(p.t))
}

// A view is a run of an object's bytes that are all defined.
type view struct {
	object     *object
	start, end int
}

// views returns the runs of o's defined leaves that have no gaps and are at least size bytes long.
func views(o *object, size int, test func(*ir.Type) bool) []view {
	var runs []view
	for _, leaf := range o.defined.leavesIn(o.t) {
		if !test(leaf.Type.Scalar()) {
			continue
		}
		if len(runs) == 0 || runs[len(runs)-1].end != leaf.Offset {
			runs = append(runs, view{o, leaf.Offset, leaf.Offset})
		}
		runs[len(runs)-1].end += leaf.Type.StoreSize()
	}
	return slices.DeleteFunc(runs, func(run view) bool { return run.end-run.start < size })
}

// anyBytesFit reports whether every bit pattern is a harmless value of type t.
func anyBytesFit(t *ir.Type) bool { return isPlain(t) && !holds(t, isFloat) }

// viewsFor returns the views from which a t can be read.
func (b *body) viewsFor(t *ir.Type) []view {
	if !b.on(fPun) || !anyBytesFit(t) {
		return nil
	}
	var found []view
	for _, o := range b.objects {
		if !holds(o.t, isBool) {
			found = append(found, views(o, t.Size(), isPlain)...)
		}
	}
	return found
}

// pun returns a place of type t somewhere in v. It has no targets, so it counts as wholly defined.
func (b *body) pun(v view, t *ir.Type) place {
	offset := b.between(v.start, v.end-t.Size())
	if aligned := offset &^ (t.Align() - 1); aligned >= v.start && b.percent(85) {
		offset = aligned
	}
	base := v.object.address
	if pointee, _ := pointeeOf(base); pointee == nil {
		base = b.MemberAddr(v.object.t, base) // says what type is being reinterpreted
	}
	p := place{address: b.offsetBy(base, offset), t: t, align: alignAt(v.object.t.Align(), offset)}
	if room := (v.end - offset) / t.Size(); room > 1 && b.maybe(fPointerStep, 80) {
		p.address, p.align = b.step(p.address, t, b.below(b.indexWord(), room)), alignAt(p.align, t.Size())
	}
	return p
}

// writeView stores a value of another type over some of o's integers, if it has enough in a row.
func (b *body) writeView(o *object, effort int) bool {
	// A store leaves the padding of its type undefined.
	t := b.someTypeThat(func(t *ir.Type) bool { return t.Size() < o.t.Size() && isDense(t) })
	runs := views(o, t.Size(), isInteger)
	if len(runs) == 0 || !isDense(t) || holds(o.t, isBool) {
		return false
	}
	b.write(b.pun(pick(b.dice, runs...), t), b.value(all(t), effort))
	o.place().stored(o.defined)
	return true
}

// isDense reports whether every byte of t belongs to a number.
func isDense(t *ir.Type) bool {
	return isPlain(t) && !holds(t, func(m *ir.Type) bool {
		return m.StoreSize() != m.Size() || m.Kind == ir.KindStruct && hasPadding(m)
	})
}

func alignAttrs(align int) ir.Attrs { return ir.Attrs{{Name: "align", Value: strconv.Itoa(align)}} }
