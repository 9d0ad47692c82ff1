package oracle

import (
	"cmp"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// pointerTo returns the address of o's first byte. Of a real address, only the low bits that
// alignment fixes are known.
func pointerTo(o *object, space int) cell {
	p := cell{bits: objectBase, unknown: allBits, ref: o.id, taint: taintAddress, tag: pointerTag(space)}
	if !o.hidesAlign {
		p.unknown = ^uint64(min(o.align, kernel.BufferAlign) - 1)
	}
	return p
}

// toPointer reads a 64-bit integer, or eight bytes of memory, as a pointer.
func toPointer(c cell, space int) cell {
	want := pointerTag(space)
	switch {
	case c.tag == want:
		return c
	case c.tag == tagHost && space != ir.SpacePrivate && space != ir.SpaceLocal:
		c.tag = want
		return c
	case c.unknown == 0:
		return cell{bits: c.bits, unknown: allBits, taint: taintAddress, tag: want}
	default:
		// Address spaces need not share a representation.
		return unknownCell(64, c.taint)
	}
}

func pointerToInt(p cell) cell {
	// A small offset from null, as in a size written with getelementptr, fits every address space.
	if p.isAddress() && p.ref == 0 && (p.bits < 1<<31 || p.tag == pointerTag(ir.SpaceGlobal)) {
		return cell{bits: p.bits}
	}
	return p
}

func (m *machine) castSpace(p cell, from, to int) cell {
	o := m.objectOf(p)
	switch {
	case !p.isAddress():
		return unknownCell(64, p.taint)
	case p.ref == 0 && p.bits == 0:
	case o == nil:
		return unknownCell(64, taintAddress)
	case from != ir.SpaceGeneric && to != ir.SpaceGeneric, !o.liesIn(to):
		return poisonCell(64, 0)
	}
	p.tag = pointerTag(to)
	return p
}

// castIfIn returns to_global or one of its kin, which give null for a pointer into another space.
func castIfIn(space int) builtin {
	return func(m *machine, in *inst, result []cell) {
		p := m.arg(in, 0)[0]
		if o := m.objectOf(p); o != nil && o.space != space {
			p = toPointer(cell{}, space)
		}
		result[0] = m.castSpace(p, ir.SpaceGeneric, space)
	}
}

// inBounds reports whether p points into its object or just past it.
func (m *machine) inBounds(p cell) bool {
	o := m.objectOf(p)
	if o == nil {
		return false
	}
	offset := p.bits - objectBase
	return offset <= uint64(len(o.bytes)) || m.stretch(o, offset, 0)
}

func (m *machine) elementAddress(in *inst) cell {
	v, p := in.v, m.regs[in.a]
	if v.Type.Kind == ir.KindVector {
		unsupported("getelementptr on vectors of pointers")
	}
	checked := in.flags&(ir.InBounds|ir.NUSW|ir.NUW) != 0
	t := v.Elem
	for i, operand := range in.operands[1:] {
		width := v.Args[i+1].Type.Bits
		index := asIndex(m.regs[operand.src], width)
		if index.unknown != 0 || !p.isAddress() && p.unknown != 0 {
			return unknownAddress(p, index, checked)
		}
		count, stride := signExtend(index.bits, width), 1
		switch {
		case i == 0:
			stride = t.Size()
		case t.Kind == ir.KindStruct:
			count, t = int64(t.Offset(int(index.bits))), t.Fields[index.bits]
		default:
			t = t.Elem
			stride = t.Size()
		}
		if count == 0 || stride == 0 {
			continue
		}
		before := p
		p.bits += uint64(count) * uint64(stride)
		if checked && !m.keepsPromises(in.flags, before, p, count, stride) {
			return poisonCell(64, 0)
		}
	}
	return p
}

func unknownAddress(base, index cell, checked bool) cell {
	why := index.taint
	if !base.isAddress() {
		why |= base.taint
	}
	if checked {
		why |= taintPoison
	}
	return unknownCell(64, why)
}

// keepsPromises checks one step of a getelementptr that has flags. Without inbounds, whether an
// address wraps depends on where the object lies; none lies within maxMemory of the top.
func (m *machine) keepsPromises(flags ir.Flags, before, after cell, count int64, stride int) bool {
	switch {
	case overflows(ir.OpMul, true, 64, uint64(count), uint64(stride)), flags&ir.NUW != 0 && count < 0:
		return false
	case flags&ir.InBounds != 0:
		return m.inBounds(before) && m.inBounds(after)
	default:
		return m.inBounds(after) || after.bits-before.bits <= maxMemory
	}
}

// addressArithmetic adds to an address that was cast to an integer, or subtracts two in one object.
func (m *machine) addressArithmetic(op ir.Op, flags ir.Flags, x, y cell) (cell, bool) {
	if op == ir.OpAdd && y.isAddress() {
		x, y = y, x
	}
	if op != ir.OpAdd && op != ir.OpSub || !m.inBounds(x) {
		return cell{}, false
	}
	result := computeInt(op, 64, x.bits, y.bits)
	if flags&ir.NUW != 0 && overflows(op, false, 64, x.bits, y.bits) {
		return cell{}, false
	}
	if y.unknown == 0 {
		x.bits = result
		return x, flags&poisonFlags == 0 || m.inBounds(x)
	}
	return cell{bits: result}, op == ir.OpSub && x.tag == y.tag && m.objectOf(x) == m.objectOf(y) && m.inBounds(y)
}

// compareAddresses compares two pointers into one address space.
func (m *machine) compareAddresses(pred ir.Pred, x, y cell) cell {
	equality := pred == ir.EQ || pred == ir.NE
	a, b := m.objectOf(x), m.objectOf(y)
	switch {
	case x.ref == 0 && y.ref == 0 && x.bits == y.bits:
		return boolCell(holds(pred, 0))
	case a != nil && a == b && !isSigned(pred) && m.inBounds(x) && m.inBounds(y):
		return boolCell(holds(pred, cmp.Compare(x.bits, y.bits)))
	case equality && a != b && m.isDistinct(x) && m.isDistinct(y) && (a == nil || b == nil || !a.constant || !b.constant):
		// Two constants are left out, since a compiler may merge them.
		return boolCell(pred == ir.NE)
	default:
		return unknownCell(1, taintAddress)
	}
}

// isDistinct reports whether p is null or points at a byte that no other live object shares.
func (m *machine) isDistinct(p cell) bool {
	o := m.objectOf(p)
	if o == nil {
		return p.ref == 0 && p.bits == 0
	}
	p.bits++
	return !o.dormant && p.bits != objectBase && m.inBounds(p)
}
