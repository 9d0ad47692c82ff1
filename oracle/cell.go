package oracle

import "github.com/igcfuzz/igcfuzz/ir"

// A cell is one integer, float or pointer. A value is the cells of its scalars in order.
type cell struct {
	bits    uint64 // zero-extended; for an integer of more than 64 bits, see wide.go
	unknown uint64 // the bits that a device need not agree on
	ref     uint32 // its meaning depends on tag
	taint   taint
	tag     tag
}

// A taint says why a cell's unknown bits are unknown. A result has the taints of its operands.
type taint uint8

const (
	taintUndef   taint = 1 << iota
	taintPoison        // all bits are unknown, and no operation makes any known again
	taintAddress       // depends on where an object lies
	taintFloat         // depends on a floating-point result that OpenCL leaves open
	taintOrder         // depends on the order of work-items, or on a lane that takes no part

	// taintProduct stays on known cells too. The bits may be those of a rounded product, which a
	// compiler that sees through the operations in between may fuse into an addition.
	taintProduct
)

// A tag says more about a cell than its bits do. It survives copying and nothing else.
type tag uint8

const (
	tagNone     tag = iota
	tagProduct      // a rounded product; ref indexes machine.products
	tagNaN          // some NaN; ref is its width
	tagInterval     // a float within bounds; ref indexes machine.intervals
	tagPacked       // parts of such floats, read as another type; ref indexes machine.packed
	tagOddInt       // in memory only: the last byte of an integer whose width, ref, is not whole bytes
	tagTerm         // depends on the order of work-items; ref indexes ordering.terms
	tagHost         // a buffer address in a by-value argument; ref indexes machine.origins
	tagPointer      // plus the address space: a pointer, or its 64-bit integer; ref as for tagHost, 0 for no object
)

const allBits = ^uint64(0)

func pointerTag(space int) tag { return tagPointer + tag(min(space, ir.SpaceGeneric+1)) }

func (c cell) isAddress() bool { return c.tag >= tagHost }

func (c cell) isPoison() bool { return c.taint&taintPoison != 0 }

func mask(width int) uint64 {
	if width >= 64 {
		return allBits
	}
	return 1<<uint(width) - 1
}

func signBit(width int) uint64 { return 1 << uint(width-1) }

func signExtend(x uint64, width int) int64 {
	shift := uint(64 - width)
	return int64(x<<shift) >> shift
}

// widthOf returns the number of bits in a scalar of t, or in one of its lanes.
func widthOf(t *ir.Type) int {
	if t = t.Scalar(); t.Kind == ir.KindPointer {
		return 64
	}
	return t.Bits
}

func unknownCell(width int, why taint) cell { return cell{unknown: mask(width), taint: why} }

func poisonCell(width int, why taint) cell { return unknownCell(width, why|taintPoison) }

func boolCell(b bool) cell {
	if b {
		return cell{bits: 1}
	}
	return cell{}
}

// partlyKnown returns a cell that is known outside the bits of unknown, unless it is poison.
func partlyKnown(bits, unknown uint64, width int, why taint) cell {
	if why&taintPoison != 0 {
		return poisonCell(width, why)
	}
	if unknown &= mask(width); unknown == 0 {
		why &= taintProduct
	}
	return cell{bits: bits & mask(width) &^ unknown, unknown: unknown, taint: why}
}

// fillUnknown makes every scalar of a value of type t unknown.
func fillUnknown(value []cell, t *ir.Type, why taint) {
	eachScalar(value, t, func(c *cell, scalar *ir.Type) { *c = unknownCell(widthOf(scalar), why) })
}

// eachScalar visits the cells of a value of type t.
func eachScalar(value []cell, t *ir.Type, visit func(*cell, *ir.Type)) {
	if !t.IsAggregate() {
		for i := range t.NumScalars() {
			visit(&value[i], t.Scalar())
		}
		return
	}
	for i := 0; len(value) > 0 && i < t.NumMembers(); i++ {
		member := t.Member(i)
		eachScalar(value[:member.NumScalars()], member, visit)
		value = value[member.NumScalars():]
	}
}

// firstScalar returns the index of the first cell of the member at path.
func firstScalar(t *ir.Type, path []int) int {
	first := 0
	for _, i := range path {
		if t.Kind == ir.KindStruct {
			for _, field := range t.Fields[:i] {
				first += field.NumScalars()
			}
		} else {
			first += i * t.Elem.NumScalars()
		}
		t = t.Member(i)
	}
	return first
}

// memberOffset is t.Offset(i), except that it packs lanes as LLVM does.
func memberOffset(t *ir.Type, i int) int {
	if t.Kind == ir.KindVector {
		return i * t.Elem.StoreSize()
	}
	return t.Offset(i)
}
