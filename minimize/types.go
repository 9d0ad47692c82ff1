package minimize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A lineage lets edits name a type and its members while other edits change it. It maps the
// spelling of a type to what the type once was, and is never changed in place.
type lineage map[string]origin

type origin struct {
	name    string
	members []int // each member's first index; nil if none has moved
}

func (l lineage) of(t *ir.Type) origin {
	text := spell(t)
	if o, ok := l[text]; ok {
		return o
	}
	return origin{name: text}
}

func (o origin) member(i int) int {
	if i < len(o.members) {
		return o.members[i]
	}
	return i
}

// spell prints a type in full, with the bodies of named structs.
func spell(t *ir.Type) string {
	switch t.Kind {
	case ir.KindArray:
		return "[" + strconv.Itoa(t.Len) + spell(t.Elem) + "]"
	case ir.KindStruct:
		parts := []string{strconv.Quote(t.Name), strconv.FormatBool(t.Packed)}
		for _, field := range t.Fields {
			parts = append(parts, spell(field))
		}
		return "{" + strings.Join(parts, " ") + "}"
	default:
		return t.String()
	}
}

// typesOf returns the distinct types in m that wanted accepts, outer ones first.
func typesOf(m *ir.Module, wanted func(*ir.Type) bool) []*ir.Type {
	var all []*ir.Type
	var add func(t *ir.Type)
	add = func(t *ir.Type) {
		if t != nil && !slices.ContainsFunc(all, t.Equal) {
			all = append(all, t)
			add(t.Elem)
			for _, field := range t.Fields {
				add(field)
			}
		}
	}
	visitTypes(m, add)
	slices.SortStableFunc(all, func(a, b *ir.Type) int { return b.Depth() - a.Depth() })
	return slices.DeleteFunc(all, func(t *ir.Type) bool { return !wanted(t) })
}

func aggregatesOf(m *ir.Module) []*ir.Type { return typesOf(m, (*ir.Type).IsAggregate) }

// maxListed is the longest array whose elements are treated one by one, like a struct's fields.
const maxListed = 16

// wholeType stands for no member in particular.
const wholeType = -1

// typeEdit makes the nth edit of member i of t. plan gets the type and index that they have become.
func typeEdit(s *state, t *ir.Type, i, n int, plan func(d *workingCopy, t *ir.Type, i int) *reshape) edit {
	o := s.lineage.of(t)
	if i != wholeType {
		i = o.member(i)
	}
	return edit{key{at: ref{o.name, i}, n: n}, func(d *workingCopy) bool {
		for _, t := range aggregatesOf(d.Module) {
			now := d.lineage.of(t)
			if now.name != o.name {
				continue
			}
			at := i
			if i != wholeType && now.members != nil {
				at = slices.Index(now.members, i)
			}
			if i != wholeType && (at < 0 || at >= t.NumMembers()) {
				return false
			}
			r := plan(d, t, at)
			return r != nil && d.reshape(r)
		}
		return false
	}}
}

// mentioned returns the members of t that a constant index names.
func mentioned(m *ir.Module, t *ir.Type) []int {
	var members []int
	for v := range m.Instructions() {
		outer, path := pathOf(v)
		for _, i := range path {
			if outer == nil {
				break
			}
			if outer.Equal(t) && i >= 0 && i < t.NumMembers() {
				members = append(members, i)
			}
			outer = outer.Member(max(i, 0))
		}
	}
	slices.Sort(members)
	return slices.Compact(members)
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// keeping returns the reshape that leaves t with the given members, in that order.
func keeping(t *ir.Type, members []int) *reshape {
	if len(members) == 0 {
		return nil
	}
	to := ir.Array(len(members), t.Member(0))
	if t.Kind == ir.KindStruct {
		to = ir.NamedStruct(t.Name, t.Packed, pick(t.Fields, members)...)
	}
	r := replacing(t, to)
	r.members = members
	return r
}

// listMembers drops the fields and elements that no instruction names.
func listMembers(s *state, _ int) []edit {
	var edits []edit
	for _, t := range aggregatesOf(s.Module) {
		if t.Kind == ir.KindArray && t.Len > maxListed {
			edits = append(edits, typeEdit(s, t, wholeType, 0, keepMentioned), typeEdit(s, t, wholeType, 1, halve))
			continue
		}
		named := mentioned(s.Module, t)
		for i := t.NumMembers() - 1; i >= 0 && t.NumMembers() > 1; i-- {
			if !slices.Contains(named, i) {
				edits = append(edits, typeEdit(s, t, i, 0, dropMember))
			}
		}
	}
	return edits
}

func dropMember(_ *workingCopy, t *ir.Type, i int) *reshape {
	return keeping(t, slices.Delete(upTo(t.NumMembers()), i, i+1))
}

func keepMentioned(d *workingCopy, t *ir.Type, _ int) *reshape {
	if members := mentioned(d.Module, t); len(members) > 0 {
		return keeping(t, members)
	}
	return keeping(t, []int{0})
}

func halve(_ *workingCopy, t *ir.Type, _ int) *reshape {
	return keeping(t, upTo(min(t.Len/2, maxDataScalars)))
}

func isWrapper(t *ir.Type) bool { return t.IsAggregate() && t.NumMembers() == 1 }

func withField(t *ir.Type, i int, field *ir.Type) *ir.Type {
	fields := slices.Clone(t.Fields)
	fields[i] = field
	return ir.NamedStruct(t.Name, t.Packed, fields...)
}

// listUnwraps replaces an aggregate of one member with that member, everywhere or in one field.
func listUnwraps(s *state, _ int) []edit {
	var edits []edit
	aggregates := aggregatesOf(s.Module)
	places := map[string]int{}
	for _, t := range aggregates {
		for _, field := range t.Fields {
			places[spell(field)]++
		}
	}
	for _, t := range aggregates {
		if isWrapper(t) {
			edits = append(edits, typeEdit(s, t, wholeType, 0, unwrap))
		}
		for i, field := range t.Fields {
			if isWrapper(field) && places[spell(field)] > 1 {
				edits = append(edits, typeEdit(s, t, i, 0, unwrapField))
			}
		}
	}
	return edits
}

func unwrap(_ *workingCopy, t *ir.Type, _ int) *reshape {
	if !isWrapper(t) {
		return nil
	}
	r := replacing(t, t.Member(0))
	r.unwraps = true
	return r
}

func unwrapField(_ *workingCopy, t *ir.Type, i int) *reshape {
	if t.Kind != ir.KindStruct || !isWrapper(t.Fields[i]) {
		return nil
	}
	r := replacing(t, withField(t, i, t.Fields[i].Member(0)))
	r.unwrapsField = i
	return r
}

// listLanes makes all vectors of one length scalars, or pairs.
func listLanes(s *state, _ int) []edit {
	var edits []edit
	seen := map[int]bool{}
	for _, t := range typesOf(s.Module, func(t *ir.Type) bool { return t.Kind == ir.KindVector }) {
		for lanes := 1; lanes <= min(2, max(1, t.Len-1)) && !seen[t.Len]; lanes++ {
			edits = append(edits, edit{key{at: ref{id: t.Len}, n: lanes}, func(d *workingCopy) bool { return d.reshape(narrowing(t.Len, lanes)) }})
		}
		seen[t.Len] = true
	}
	return edits
}

func narrowing(from, to int) *reshape {
	return &reshape{members: upTo(to), unwraps: to == 1, unwrapsField: wholeType, match: func(t *ir.Type) *ir.Type {
		switch {
		case t.Kind != ir.KindVector || t.Len != from:
			return nil
		case to == 1:
			return t.Elem
		}
		return ir.Vector(to, t.Elem)
	}}
}

func isOddScalar(t *ir.Type) bool {
	return (t.Kind == ir.KindInt || t.Kind == ir.KindFloat) && !t.Equal(ir.I32)
}

// listPlainTypes moves types towards unnamed, unpacked structs of i32, with shallow fields first.
func listPlainTypes(s *state, _ int) []edit {
	var edits []edit
	for _, t := range typesOf(s.Module, isOddScalar) {
		for n, to := range []*ir.Type{ir.I32, ir.Float} {
			if typeCost(to) < typeCost(t) && (n == 0 || t.Kind == ir.KindFloat) {
				edits = append(edits, edit{key{at: ref{fn: t.String()}, n: n}, func(d *workingCopy) bool { return d.reshape(replacing(t, to)) }})
			}
		}
	}
	for _, t := range aggregatesOf(s.Module) {
		if t.Kind == ir.KindArray && t.Len > maxListed {
			continue
		}
		for n, plan := range []func(*workingCopy, *ir.Type, int) *reshape{toStruct, unname, unpack, sortFields} {
			if plan(nil, t, wholeType) != nil {
				edits = append(edits, typeEdit(s, t, wholeType, n, plan))
			}
		}
		for i, field := range t.Fields {
			if isOddScalar(field) || field.Kind == ir.KindPointer {
				edits = append(edits, typeEdit(s, t, i, 0, plainField))
			}
		}
	}
	return edits
}

func toStruct(_ *workingCopy, t *ir.Type, _ int) *reshape {
	if t.Kind != ir.KindArray {
		return nil
	}
	return replacing(t, ir.Struct(slices.Repeat([]*ir.Type{t.Elem}, t.Len)...))
}

func unname(_ *workingCopy, t *ir.Type, _ int) *reshape {
	if t.Name == "" {
		return nil
	}
	return replacing(t, ir.NamedStruct("", t.Packed, t.Fields...))
}

func unpack(_ *workingCopy, t *ir.Type, _ int) *reshape {
	if !t.Packed {
		return nil
	}
	return replacing(t, ir.NamedStruct(t.Name, false, t.Fields...))
}

func sortFields(_ *workingCopy, t *ir.Type, _ int) *reshape {
	if slices.IsSortedFunc(t.Fields, compareFields) {
		return nil
	}
	order := upTo(len(t.Fields))
	slices.SortStableFunc(order, func(a, b int) int { return compareFields(t.Fields[a], t.Fields[b]) })
	return keeping(t, order)
}

func plainField(_ *workingCopy, t *ir.Type, i int) *reshape {
	if t.Kind != ir.KindStruct || t.Fields[i].NumMembers() > 0 || t.Fields[i].Equal(ir.I32) {
		return nil
	}
	return replacing(t, withField(t, i, ir.I32))
}
