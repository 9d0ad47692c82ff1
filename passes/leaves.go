package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// The cures take aggregates apart and put them together one index at a time, so that they never
// add the multi-index inserts that IGC mishandles.

// takeApart returns v's scalars and vectors, in the order of Type.Leaves.
func takeApart(b ir.Builder, v *ir.Value) []*ir.Value {
	if !v.Type.IsAggregate() {
		return []*ir.Value{v}
	}
	var leaves []*ir.Value
	for i := range v.Type.NumMembers() {
		if v.Type.Member(i).NumScalars() > 0 {
			leaves = append(leaves, takeApart(b, extract(b, v, i))...)
		}
	}
	return leaves
}

// assemble builds a t from the innermost level outwards. It calls leaf for each of Type.Leaves in turn.
func assemble(b ir.Builder, t *ir.Type, leaf func(n int, leaf ir.Leaf) *ir.Value) *ir.Value {
	leaves, n := t.Leaves(), 0
	var build func(t *ir.Type) *ir.Value
	build = func(t *ir.Type) *ir.Value {
		if !t.IsAggregate() {
			n++
			return leaf(n-1, leaves[n-1])
		}
		whole := ir.Undef(t)
		for i := range t.NumMembers() {
			if member := build(t.Member(i)); !isUndefined(member) {
				whole = b.InsertValue(whole, member, i)
			}
		}
		return whole
	}
	return build(t)
}

func assembleFrom(b ir.Builder, t *ir.Type, leaves []*ir.Value) *ir.Value {
	return assemble(b, t, func(n int, _ ir.Leaf) *ir.Value { return leaves[n] })
}

// rebuild returns a copy of v that is made by inserting its leaves into undef.
func rebuild(b ir.Builder, v *ir.Value) *ir.Value { return assembleFrom(b, v.Type, takeApart(b, v)) }

func isUndefined(v *ir.Value) bool { return v.Op == ir.OpUndef || v.Op == ir.OpPoison }

// An access is a load or a store of a whole value, which can be done in parts instead.
type access struct {
	t        *ir.Type
	address  *ir.Value
	align    int
	volatile ir.Flags
}

func accessOf(v *ir.Value) access {
	a := access{t: v.Type, address: v.Args[len(v.Args)-1], align: v.Align, volatile: v.Flags & ir.Volatile}
	if v.Op == ir.OpStore {
		a.t = v.Args[0].Type
	}
	if a.align == 0 {
		a.align = a.t.Align()
	}
	return a
}

// alignOf returns the alignment that a part is sure to have.
func (a access) alignOf(part ir.Leaf) int {
	known := a.align | part.Offset | part.Type.Align()
	return known & -known
}

func (a access) addressOf(b ir.Builder, part ir.Leaf) *ir.Value {
	if a.t.Kind == ir.KindVector { // LLVM discourages indexing into a vector
		return b.GEP(part.Type, a.address, laneIndex(part.Path[0]))
	}
	return b.MemberAddr(a.t, a.address, part.Path...)
}

func (a access) loadPart(b ir.Builder, part ir.Leaf) *ir.Value {
	load := b.Load(part.Type, a.addressOf(b, part), a.alignOf(part))
	load.Flags = a.volatile
	return load
}

func (a access) storePart(b ir.Builder, part ir.Leaf, value *ir.Value) {
	b.Store(value, a.addressOf(b, part), a.alignOf(part)).Flags = a.volatile
}

func (a access) loadLeaves(b ir.Builder) *ir.Value {
	return assemble(b, a.t, func(_ int, leaf ir.Leaf) *ir.Value { return a.loadPart(b, leaf) })
}

func (a access) storeLeaves(b ir.Builder, value *ir.Value) {
	values := takeApart(b, value)
	for n, leaf := range a.t.Leaves() {
		a.storePart(b, leaf, values[n])
	}
}

// perEdge calls compute, at the end of the predecessor, once for each block that a phi has edges from.
// It returns the results by edge.
func perEdge[T any](phi *ir.Value, compute func(b ir.Builder, incoming *ir.Value) T) []T {
	results := make([]T, len(phi.Args))
	for i, from := range phi.Blocks {
		if first := slices.Index(phi.Blocks, from); first < i {
			results[i] = results[first]
		} else {
			results[i] = compute(ir.Before(from.Terminator()), phi.Args[i])
		}
	}
	return results
}
