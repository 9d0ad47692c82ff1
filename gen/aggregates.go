package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// baseFeatures returns what it takes to insert into a value with the given opcode.
func baseFeatures(op ir.Op) Features {
	switch op {
	case ir.OpZero, ir.OpConstAggregate:
		return setOf(fIntoConstant)
	case ir.OpLoad:
		return setOf(fIntoLoad)
	case ir.OpParam:
		return setOf(fIntoParam)
	case ir.OpPhi:
		return setOf(fIntoPhi)
	case ir.OpCall:
		return setOf(fIntoCall)
	case ir.OpSelect:
		return setOf(fIntoSelect)
	case ir.OpExtractValue:
		return setOf(fIntoExtract)
	default:
		return Features{}
	}
}

// pathFeatures returns what it takes to insert at path of a t.
func pathFeatures(t *ir.Type, path []int) Features {
	var s Features
	s.addIf(len(path) > 1, fMultiInsert)
	s.addIf(len(path) > shallowestLeaf(t), fUnevenInsert)
	s.addIf(t.Member(path...).IsAggregate(), fSubInsert)
	return s
}

// insertFeatures returns what it takes to insert at path of base.
func insertFeatures(base *ir.Value, path []int) Features {
	s := baseFeatures(base.Op).union(pathFeatures(base.Type, path))
	for ; base.Op == ir.OpInsertValue; base = base.Args[0] {
		common := min(len(path), len(base.Indices))
		s.addIf(slices.Equal(path[:common], base.Indices[:common]), fOverwrite)
	}
	return s
}

func (b *body) canInsertInto(op ir.Op) bool {
	return b.features.covers(baseFeatures(op)) && (op != ir.OpInsertValue || b.on(fOverwrite))
}

func (b *body) insert(base, member value, path []int) value {
	defined := base.defined.with(firstLeaf(base.Type, path), member.defined)
	return value{b.InsertValue(base.Value, member.Value, path...), defined}
}

// partition returns paths that cover each leaf of t once, and at which the kernel may insert.
func (b *body) partition(t *ir.Type) [][]int {
	reach := 1
	if b.on(fUnevenInsert) {
		reach = t.Depth()
	} else if b.on(fMultiInsert) {
		reach = shallowestLeaf(t)
	}
	var paths [][]int
	var visit func(path []int, member *ir.Type)
	visit = func(path []int, member *ir.Type) {
		if len(path) == reach || !member.IsAggregate() || len(path) > 0 && b.maybe(fSubInsert, 25) {
			paths = append(paths, path)
			return
		}
		for i := range member.NumMembers() {
			visit(extend(path, i), member.Member(i))
		}
	}
	visit(nil, t)
	switch b.IntN(4) {
	case 0, 1:
	case 2:
		shuffle(b.dice, paths)
	default:
		slices.Reverse(paths)
	}
	return paths
}

// update meets r by inserting into some other value.
func (b *body) update(r request, effort int) value {
	baseEffort := b.IntN(effort + 1)
	bases := b.recipesFor(b.someRequest(r.t), baseEffort, b.canInsertInto)
	if bases.empty() || baseEffort == 0 && b.percent(25) {
		return b.insertChain(b.undefined(r.t), r, effort)
	}
	base := b.offer(bases.choose(b.dice).make())
	if !base.IsConst() && b.percent(25) {
		b.owe(base) // it must survive the inserts, so they cannot work in place
	}
	if !b.canInsertInto(base.Op) {
		return b.insertChain(b.undefined(r.t), r, 0)
	}
	return b.insertChain(base, r, effort-baseEffort)
}

// insertChain inserts into base what r needs and base lacks, and one or more members besides.
func (b *body) insertChain(base value, r request, effort int) value {
	missing, extra := r.need.without(base.defined), pick(b.dice, 1, 1, 2, 3)
	paths := b.partition(r.t)
	chosen := b.IntN(len(paths))
	var plan [][]int
	for i, path := range paths {
		if missing.member(r.t, path).any() || i == chosen || b.IntN(2*len(paths)) < extra {
			plan = append(plan, path)
		}
	}
	if b.maybe(fOverwrite, 25) {
		plan = slices.Insert(plan, b.IntN(len(plan)+1), pick(b.dice, b.partition(r.t)...))
	}
	v := base
	for i, share := range b.split(effort, len(plan)) {
		wanted := r.member(plan[i])
		if !wanted.need.any() {
			if b.maybe(fUndefMember, 60) {
				v = b.insert(v, b.undefined(wanted.t), plan[i])
				continue
			}
			wanted = b.someRequest(wanted.t)
		}
		v = b.insert(v, b.value(wanted, share), plan[i])
		if i < len(plan)-1 && (b.on(fPartial) && v.defined.any() || v.defined.full()) && b.percent(10) {
			b.owe(v) // a chain that forks
		}
	}
	return v
}

// assemble builds a value from the needed leaves, which leafAt supplies.
func (b *body) assemble(r request, leafAt func(path []int) *ir.Value) value {
	if !r.t.IsAggregate() {
		return whole(leafAt(nil))
	}
	v := b.undefined(r.t)
	for _, path := range b.partition(r.t) {
		if wanted := r.member(path); wanted.need.any() {
			member := b.assemble(wanted, func(rest []int) *ir.Value { return leafAt(extend(path, rest...)) })
			v = b.insert(v, member, path)
		}
	}
	return v
}

// extract returns the member at path of v, in one step or several.
func (b *body) extract(v value, path []int) value {
	for len(path) > 0 {
		n := len(path)
		if !b.on(fMultiExtract) {
			n = 1
		} else if b.maybe(fSubExtract, 40) {
			n = b.between(1, n)
		}
		v = value{b.ExtractValue(v.Value, path[:n]...), v.defined.member(v.Type, path[:n])}
		path = path[n:]
	}
	return v
}

func (b *body) canExtract(t *ir.Type) bool { return !t.IsAggregate() || b.on(fSubExtract) }

// pathsMeeting returns the paths of the members of a t that meet r, given t's defined leaves.
func pathsMeeting(t *ir.Type, defined leafSet, r request) [][]int {
	return slices.DeleteFunc(pathsTo(t, r.t), func(path []int) bool { return !defined.member(t, path).covers(r.need) })
}

// hasMemberMeeting reports whether pathsMeeting would find any.
func hasMemberMeeting(t *ir.Type, defined leafSet, r request) bool {
	if t.Depth() <= r.t.Depth() {
		return false
	}
	for i := range t.NumMembers() {
		member := t.Member(i)
		n := countLeaves(member)
		if member.Equal(r.t) && defined[:n].covers(r.need) || hasMemberMeeting(member, defined[:n], r) {
			return true
		}
		defined = defined[n:]
	}
	return false
}

// addExtracts offers to meet r with a member of a value that is at hand.
func (b *body) addExtracts(m *recipes, r request, weight int) {
	if !b.canExtract(r.t) {
		return
	}
	known := b.bindingsThat(func(v value) bool { return hasMemberMeeting(v.Type, v.defined, r) })
	m.offer(len(known) > 0, weight, ir.OpExtractValue, func() value {
		v := b.take(known)
		return b.extract(v, pick(b.dice, pathsMeeting(v.Type, v.defined, r)...))
	})
}

// typesAround returns the kernel's aggregate types from which a t can be extracted.
func (b *body) typesAround(t *ir.Type) []*ir.Type {
	if !b.canExtract(t) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.palette), func(outer *ir.Type) bool {
		return len(pathsTo(outer, t)) == 0
	})
}

// viaOuter meets r with a member of a new value of type outer.
func (b *body) viaOuter(outer *ir.Type, r request, effort int) value {
	path := pick(b.dice, pathsTo(outer, r.t)...)
	wanted := b.someRequest(outer)
	wanted.need = wanted.need.with(firstLeaf(outer, path), allLeaves(r.t))
	v := b.value(wanted, effort)
	if !v.IsConst() && b.percent(75) {
		b.owe(v)
	}
	return b.extract(v, path)
}
