package gen

import (
	"slices"
	"strconv"

	"github.com/igcfuzz/igcfuzz/ir"
)

const (
	maxDepth      = 5
	maxShortArray = 8
	maxLongArray  = 64
)

// permits reports whether the kernel may contain values of type t.
func (g *generator) permits(t *ir.Type) bool { return g.features.covers(typeFeatures(t)) }

// someType returns a type for a value. A kernel keeps to a few aggregate types, so that values,
// parameters and variables often have the same one and can flow into each other.
func (g *generator) someType() *ir.Type {
	if !g.features.hasAny(anyAggregate) || g.percent(12) {
		return g.dataType()
	}
	if len(g.palette) == 0 || g.percent(30/len(g.palette)) {
		g.palette = append(g.palette, g.newAggregate())
	}
	t := pick(g.dice, g.palette...)
	for g.percent(15) {
		if member := t.Member(g.IntN(t.NumMembers())); member.IsAggregate() {
			t = member
		}
	}
	return t
}

// someTypeThat returns a type that passes a test which every scalar and vector of numbers passes.
func (g *generator) someTypeThat(test func(*ir.Type) bool) *ir.Type {
	if t := g.someType(); test(t) {
		return t
	}
	return g.dataType()
}

func (g *generator) integerType() *ir.Type {
	var m menu[*ir.Type]
	m.add(true, 1, ir.I32)
	m.add(g.on(fI8), 1, ir.I8)
	m.add(g.on(fI16), 1, ir.I16)
	m.add(g.on(fI64), 1, ir.I64)
	return m.choose(g.dice)
}

func (g *generator) floatTypes() []*ir.Type {
	return slices.DeleteFunc([]*ir.Type{ir.Float, ir.Half, ir.Double}, func(t *ir.Type) bool { return !g.permits(t) })
}

func (g *generator) numberType() *ir.Type {
	if floats := g.floatTypes(); len(floats) > 0 && g.percent(35) {
		return pick(g.dice, floats...)
	}
	return g.integerType()
}

func (g *generator) vectorOf(elem *ir.Type) *ir.Type {
	var m menu[int]
	m.add(g.on(fVector), 2, 2)
	m.add(g.on(fVector), 2, 4)
	m.add(g.on(fVec3), 4, 3)
	m.add(g.on(fWideVector), 2, 8)
	m.add(g.on(fWideVector), 1, 16)
	return ir.Vector(m.choose(g.dice), elem)
}

// dataType returns a number or a vector of numbers.
func (g *generator) dataType() *ir.Type {
	if g.features.hasAny(anyVector) && g.percent(60) {
		return g.vectorOf(g.numberType())
	}
	return g.numberType()
}

func (g *generator) memberLeafType() *ir.Type {
	switch {
	case g.maybe(fVectorMember, 35):
		return g.vectorOf(g.numberType())
	case g.maybe(fBool, 25):
		return ir.I1
	case g.maybe(fPointerMember, 25):
		if g.maybe(fGeneric, 50) {
			return ir.Pointer(ir.SpaceGeneric)
		}
		return ir.Pointer(ir.SpaceGlobal)
	default:
		return g.numberType()
	}
}

func (g *generator) newAggregate() *ir.Type {
	if g.maybe(fOverflow, 50) {
		if pair := ir.Struct(g.integerType(), ir.I1); g.permits(pair) {
			return pair
		}
	}
	depth := 1
	if g.maybe(fDeep, 80) {
		depth = min(g.between(3, maxDepth), g.between(3, maxDepth))
	} else if g.maybe(fNested, 80) {
		depth = 2
	}
	return g.aggregateType(depth, depth+pick(g.dice, 1, 1, 2, 2, 3, 4, 6, 10), g.on(fLongArray))
}

// aggregateType returns a type that nests at most depth deep and has roughly the given number of
// leaves. One of its arrays may be long, and take it well past that number.
func (g *generator) aggregateType(depth, leaves int, long bool) *ir.Type {
	if depth == 0 {
		return g.memberLeafType()
	}
	canArray := g.on(fArray) && (depth == 1 || g.on(fArrayOfAggregates))
	if !g.on(fStruct) || canArray && (g.percent(40) || (long || g.on(fDynamicIndex) || g.on(fMemmove)) && g.percent(60)) {
		return g.arrayType(depth, leaves, long)
	}
	return g.structType(depth, leaves, long)
}

func (g *generator) memberCount(most int) int {
	if g.maybe(fOneMember, 35) {
		return 1
	}
	return g.between(2, max(2, most))
}

func (g *generator) arrayType(depth, leaves int, long bool) *ir.Type {
	if long && depth <= 2 && g.percent(80) {
		elem := g.aggregateType(depth-1, 2, false)
		n := pick(g.dice, g.between(maxShortArray+1, 17), 16, 32, g.between(maxShortArray+1, maxLongArray), maxLongArray)
		return ir.Array(max(maxShortArray+1, min(n, 2*maxLongArray/elem.NumScalars())), elem)
	}
	n := g.memberCount(min(maxShortArray, leaves/depth))
	return ir.Array(n, g.aggregateType(depth-1, leaves/n, false))
}

func (g *generator) structType(depth, leaves int, long bool) *ir.Type {
	fields := make([]*ir.Type, g.memberCount(min(6, leaves-depth+1)))
	deepest := g.IntN(len(fields))
	for i := range fields {
		switch {
		case i == deepest:
			fields[i] = g.aggregateType(depth-1, leaves-len(fields)+1, long)
		case depth > 1 && g.percent(25):
			fields[i] = g.aggregateType(1, 2, false)
		default:
			fields[i] = g.memberLeafType()
		}
	}
	packed := g.maybe(fPacked, 60)
	if !packed && !g.on(fPadding) {
		fields = withoutPadding(fields)
	}
	name := ""
	if g.maybe(fNamed, 80) {
		g.structs++
		name = "S" + strconv.Itoa(g.structs)
	}
	return ir.NamedStruct(name, packed, fields...)
}

// withoutPadding returns fields that leave no gaps, and no fewer than two unless it was given one.
func withoutPadding(fields []*ir.Type) []*ir.Type {
	whole := ir.Struct(fields...)
	if !hasPadding(whole) {
		return fields
	}
	kept := slices.DeleteFunc(fields, func(field *ir.Type) bool { return field.Size()%whole.Align() != 0 })
	if len(kept) == 1 {
		kept = append(kept, kept[0])
	}
	return kept
}

// hasPadding reports whether there are gaps between the fields of the struct t, or behind them.
func hasPadding(t *ir.Type) bool {
	size := 0
	for _, field := range t.Fields {
		size += field.Size()
	}
	return size != t.Size()
}

// typeFeatures returns the features that a value of type t uses.
func typeFeatures(t *ir.Type) Features {
	var s Features
	switch t.Kind {
	case ir.KindInt:
		s.addIf(t.Bits == 1, fBool)
		s.addIf(t.Bits == 8, fI8)
		s.addIf(t.Bits == 16, fI16)
		s.addIf(t.Bits == 64, fI64)
		s.addIf(isOdd(t), fOddWidth)
	case ir.KindFloat:
		s.addIf(t.Bits == 16, fHalf)
		s.addIf(t.Bits == 32, fFloat)
		s.addIf(t.Bits == 64, fDouble)
	case ir.KindPointer:
		s.addIf(t.Space == ir.SpaceGeneric, fGeneric)
	case ir.KindVector:
		s = typeFeatures(t.Elem)
		s.addIf(t.Len == 3, fVec3)
		s.addIf(t.Len != 3 && t.Len <= 4, fVector)
		s.addIf(t.Len > 4, fWideVector)
	case ir.KindArray:
		s = memberFeatures(t, t.Elem)
		s.add(fArray)
		s.addIf(t.Len > maxShortArray, fLongArray)
		s.addIf(t.Elem.IsAggregate(), fArrayOfAggregates)
	case ir.KindStruct:
		s = memberFeatures(t, t.Fields...)
		s.add(fStruct)
		s.addIf(t.Packed, fPacked)
		s.addIf(t.Name != "", fNamed)
		s.addIf(hasPadding(t), fPadding)
	default:
	}
	return s
}

func memberFeatures(t *ir.Type, members ...*ir.Type) Features {
	var s Features
	for _, member := range members {
		s = s.union(typeFeatures(member))
		s.addIf(isVector(member), fVectorMember)
		s.addIf(isPointer(member), fPointerMember)
	}
	s.addIf(t.NumMembers() == 1, fOneMember)
	s.addIf(t.Depth() >= 2, fNested)
	s.addIf(t.Depth() >= 3, fDeep)
	return s
}
