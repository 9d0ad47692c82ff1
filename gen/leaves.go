package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A leafSet has one flag for each leaf of a type, in the order of Type.Leaves. Sets are shared,
// so none is changed once it is built.
type leafSet []bool

func countLeaves(t *ir.Type) int {
	switch t.Kind {
	case ir.KindArray:
		return t.Len * countLeaves(t.Elem)
	case ir.KindStruct:
		n := 0
		for _, field := range t.Fields {
			n += countLeaves(field)
		}
		return n
	default:
		return 1
	}
}

// firstLeaf returns how many of t's leaves come before the member at path.
func firstLeaf(t *ir.Type, path []int) int {
	n := 0
	for _, i := range path {
		if t.Kind == ir.KindArray {
			n += i * countLeaves(t.Elem)
		} else {
			for _, field := range t.Fields[:i] {
				n += countLeaves(field)
			}
		}
		t = t.Member(i)
	}
	return n
}

func noLeaves(t *ir.Type) leafSet { return make(leafSet, countLeaves(t)) }

func allLeaves(t *ir.Type) leafSet { return slices.Repeat(leafSet{true}, countLeaves(t)) }

// member returns the flags of the member at path of t.
func (s leafSet) member(t *ir.Type, path []int) leafSet {
	first := firstLeaf(t, path)
	return s[first : first+countLeaves(t.Member(path...))]
}

// with returns s with part in place of the flags from first on.
func (s leafSet) with(first int, part leafSet) leafSet {
	s = slices.Clone(s)
	copy(s[first:], part)
	return s
}

func (s leafSet) any() bool { return slices.Contains(s, true) }

func (s leafSet) full() bool { return !slices.Contains(s, false) }

func (s leafSet) covers(t leafSet) bool {
	for i, wanted := range t {
		if wanted && !s[i] {
			return false
		}
	}
	return true
}

func (s leafSet) combine(t leafSet, op func(a, b bool) bool) leafSet {
	result := make(leafSet, len(s))
	for i := range s {
		result[i] = op(s[i], t[i])
	}
	return result
}

func (s leafSet) and(t leafSet) leafSet { return s.combine(t, func(a, b bool) bool { return a && b }) }
func (s leafSet) or(t leafSet) leafSet  { return s.combine(t, func(a, b bool) bool { return a || b }) }

func (s leafSet) without(t leafSet) leafSet {
	return s.combine(t, func(a, b bool) bool { return a && !b })
}

// leavesIn returns those of t's leaves that are in s.
func (s leafSet) leavesIn(t *ir.Type) []ir.Leaf {
	leaves := t.Leaves()
	kept := leaves[:0]
	for i, leaf := range leaves {
		if s[i] {
			kept = append(kept, leaf)
		}
	}
	return kept
}

// holds reports whether t or anything inside it passes the test.
func holds(t *ir.Type, test func(*ir.Type) bool) bool {
	if test(t) || t.Elem != nil && holds(t.Elem, test) {
		return true
	}
	return slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return holds(field, test) })
}

func isBool(t *ir.Type) bool    { return t.Kind == ir.KindInt && t.Bits == 1 }
func isInteger(t *ir.Type) bool { return t.Kind == ir.KindInt && t.Bits > 1 }
func isFloat(t *ir.Type) bool   { return t.Kind == ir.KindFloat }
func isPointer(t *ir.Type) bool { return t.Kind == ir.KindPointer }
func isVector(t *ir.Type) bool  { return t.Kind == ir.KindVector }

// isPlain reports whether t's bytes mean the same to the host as to the device.
func isPlain(t *ir.Type) bool { return !holds(t, isBool) && !holds(t, isPointer) }

// pathsTo returns the paths of the members of t, at any depth, whose type is wanted.
func pathsTo(t, wanted *ir.Type) [][]int {
	if !t.IsAggregate() || t.Depth() <= wanted.Depth() {
		return nil
	}
	var paths [][]int
	for i := range t.NumMembers() {
		if t.Member(i).Equal(wanted) {
			paths = append(paths, []int{i})
		}
		for _, rest := range pathsTo(t.Member(i), wanted) {
			paths = append(paths, append([]int{i}, rest...))
		}
	}
	return paths
}

// shallowestLeaf returns the length of the shortest path to a leaf of t.
func shallowestLeaf(t *ir.Type) int {
	if t.Kind == ir.KindArray {
		return 1 + shallowestLeaf(t.Elem)
	}
	depth := t.Depth()
	for _, field := range t.Fields {
		depth = min(depth, 1+shallowestLeaf(field))
	}
	return depth
}

func extend(path []int, more ...int) []int { return slices.Concat(path, more) }
