package ir

import "math/bits"

// The spir64 target. SPIR-V carries no data layout, so every consumer assumes this one.
const (
	Triple     = "spir64-unknown-unknown"
	DataLayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
)

// sizeCeiling caps sizes and counts, so that an absurd type is huge and never wraps round to small.
const sizeCeiling = 1 << 48

type layout struct {
	storeSize, size, align int
	scalars, depth         int
	members                int   // at all depths, counting each array element
	valid                  bool  // LLVM has values of the type, and Parse accepts it
	offsets                []int // of a struct's fields
}

func layOut(t *Type) layout {
	l := layout{align: 1}
	switch t.Kind {
	case KindVoid:
	case KindInt, KindFloat:
		l.storeSize, l.scalars = (t.Bits+7)/8, 1
		l.align = min(powerOfTwoAbove(l.storeSize), 8)
		l.valid = t.Bits > 0 && t.Bits <= maxIntBits
	case KindPointer:
		l.storeSize, l.align, l.scalars = 8, 8, 1
		l.valid = t.Space >= 0 && t.Space <= maxAddressSpace
	case KindVector:
		laneBits := t.Elem.Bits
		if t.Elem.Kind == KindPointer {
			laneBits = 64
		}
		l.storeSize, l.scalars = (cappedProduct(t.Len, laneBits)+7)/8, t.Len
		l.align, l.members = powerOfTwoAbove(l.storeSize), t.Len
		l.valid = t.Len > 0 && t.Len <= maxVectorLen && t.Elem.layout.valid && t.Elem.Kind < KindVector
	case KindArray:
		l.storeSize, l.align = cappedProduct(t.Len, t.Elem.Size()), t.Elem.Align()
		l.scalars, l.depth = cappedProduct(t.Len, t.Elem.NumScalars()), t.Elem.Depth()+1
		// An empty array still names its element type, and walks over types descend into that.
		l.members, l.valid = cappedProduct(max(t.Len, 1), t.Elem.layout.members+1), t.Len >= 0 && t.Elem.layout.valid
	case KindStruct:
		l = layOutStruct(t)
	}
	l.size = roundUp(l.storeSize, l.align)
	return l
}

func layOutStruct(t *Type) layout {
	l := layout{align: 1, depth: 1, valid: true, offsets: make([]int, len(t.Fields))}
	end := 0
	for i, field := range t.Fields {
		if !t.Packed {
			end = roundUp(end, field.Align())
			l.align = max(l.align, field.Align())
		}
		l.offsets[i] = end
		end = min(end+field.Size(), sizeCeiling)
		l.scalars = min(l.scalars+field.NumScalars(), sizeCeiling)
		l.depth = max(l.depth, field.Depth()+1)
		l.members = min(l.members+field.layout.members+1, sizeCeiling)
		l.valid = l.valid && field.layout.valid
	}
	l.storeSize = roundUp(end, l.align)
	return l
}

func powerOfTwoAbove(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

func roundUp(n, align int) int { return (n + align - 1) / align * align }

func cappedProduct(a, b int) int {
	if b != 0 && a > sizeCeiling/b {
		return sizeCeiling
	}
	return a * b
}

// Size returns the distance in bytes between neighbours in an array of t.
func (t *Type) Size() int { return t.layout.size }

// StoreSize returns how many bytes LLVM's store of t may write: 12 for <3 x i32>, whose Size is 16.
func (t *Type) StoreSize() int { return t.layout.storeSize }

// Align returns t's natural alignment in bytes.
func (t *Type) Align() int { return t.layout.align }

// NumScalars returns how many integers, floats and pointers a value of t holds.
func (t *Type) NumScalars() int { return t.layout.scalars }

// Depth returns how deeply aggregates nest in t: 0 for a scalar or vector, 1 for a flat struct.
func (t *Type) Depth() int { return t.layout.depth }

// Offset returns where the member at path starts, in bytes.
func (t *Type) Offset(path ...int) int {
	offset := 0
	for _, i := range path {
		if t.Kind == KindStruct {
			offset += t.layout.offsets[i]
			t = t.Fields[i]
		} else {
			t = t.Elem
			offset += i * t.Size()
		}
	}
	return offset
}

// A Leaf is a scalar or a vector inside a type.
type Leaf struct {
	Path   []int // as for extractvalue; empty if the type is no aggregate
	Offset int
	Type   *Type
}

// Leaves returns t's scalars and vectors in memory order.
func (t *Type) Leaves() []Leaf { return appendLeaves(nil, t, nil, 0) }

func appendLeaves(leaves []Leaf, t *Type, path []int, offset int) []Leaf {
	if t.NumScalars() == 0 {
		return leaves
	}
	if !t.IsAggregate() {
		return append(leaves, Leaf{Path: append([]int(nil), path...), Offset: offset, Type: t})
	}
	for i := range t.NumMembers() {
		leaves = appendLeaves(leaves, t.Member(i), append(path, i), offset+t.Offset(i))
	}
	return leaves
}
