package oracle

import (
	"math/big"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A memByte is one byte of memory: a slice of the cell that was stored over it.
type memByte struct {
	ref           uint32
	data, unknown uint8
	taint         taint
	mark          uint8 // the cell's tag, and which of its bytes this is
}

var undefByte = memByte{unknown: 0xff, taint: taintUndef}

func markOf(t tag, part int) uint8 { return uint8(t)<<3 | uint8(part) }

func setUndef(bytes []memByte) {
	for i := range bytes {
		bytes[i] = undefByte
	}
}

func setBytes(bytes []memByte, data []byte) {
	for i, b := range data {
		if held := (memByte{data: b}); bytes[i] != held { // see largeBuffer
			bytes[i] = held
		}
	}
}

// encode writes the scalars of a value of type t, and leaves its padding alone.
func (m *machine) encode(bytes []memByte, t *ir.Type, value []cell) {
	switch {
	case t.IsAggregate() || t.Kind == ir.KindVector:
		for i := range storedMembers(t) {
			member := t.Member(i)
			m.encode(bytes[memberOffset(t, i):], member, value)
			value = value[member.NumScalars():]
		}
	case t.Bits > 64:
		w := m.widen(value[0], t.Bits)
		data, unknown := w.bits.FillBytes(make([]byte, t.StoreSize())), w.unknown.FillBytes(make([]byte, t.StoreSize()))
		for i := range data {
			encodeCell(bytes[len(data)-1-i:][:1], partlyKnown(uint64(data[i]), uint64(unknown[i]), 8, value[0].taint))
		}
	case value[0].tag == tagPacked && len(m.packed[value[0].ref]) == t.StoreSize():
		copy(bytes, m.packed[value[0].ref])
	default:
		encodeCell(bytes[:t.StoreSize()], value[0])
	}
	if t.Bits%8 != 0 {
		hideOddByte(&bytes[t.Bits/8], t.Bits)
	}
}

// storedMembers returns how many members of an aggregate or vector take up memory.
func storedMembers(t *ir.Type) int {
	if t.Kind == ir.KindVector && widthOf(t)%8 != 0 {
		unsupported("%s in memory", t)
	}
	if t.NumScalars() == 0 {
		return 0
	}
	return t.NumMembers()
}

func encodeCell(bytes []memByte, c cell) {
	if c.unknown == 0 && c.taint == 0 && c.tag == tagNone {
		for i := range bytes {
			bytes[i] = memByte{data: uint8(c.bits)}
			c.bits >>= 8
		}
		return
	}
	if c.isPoison() {
		c.unknown = allBits
	}
	for i := range bytes {
		b := memByte{ref: c.ref, data: uint8(c.bits), unknown: uint8(c.unknown), taint: c.taint, mark: markOf(c.tag, i)}
		if b.unknown == 0 {
			b.taint &= taintProduct
		}
		bytes[i] = b
		c.bits, c.unknown = c.bits>>8, c.unknown>>8
	}
}

// hideOddByte makes the last byte of an i1 or the like mean something only to a load of that type.
// LLVM leaves its spare bits open, and SPIR-V gives a bool no bit pattern at all.
func hideOddByte(b *memByte, width int) {
	if b.unknown == 0 {
		b.ref, b.mark = uint32(width), markOf(tagOddInt, 0)
	}
	b.unknown, b.taint = 0xff, b.taint|taintUndef
}

// decode reads a value of type t.
func (m *machine) decode(value []cell, t *ir.Type, bytes []memByte) {
	switch {
	case t.IsAggregate() || t.Kind == ir.KindVector:
		for i := range storedMembers(t) {
			member := t.Member(i)
			m.decode(value, member, bytes[memberOffset(t, i):])
			value = value[member.NumScalars():]
		}
	case t.Kind == ir.KindPointer:
		value[0] = toPointer(decodeCell(bytes[:8]), t.Space)
	case t.Bits > 64 || t.Bits%8 != 0:
		value[0] = m.decodeOddInt(bytes[:t.StoreSize()], t.Bits)
	default:
		if value[0] = decodeCell(bytes[:t.StoreSize()]); value[0].taint&taintFloat != 0 {
			m.pack(&value[0], bytes[:t.StoreSize()])
		}
	}
}

func decodeCell(bytes []memByte) cell {
	var c cell
	for i := len(bytes) - 1; i >= 0; i-- {
		b := &bytes[i]
		c.bits, c.unknown, c.taint = c.bits<<8|uint64(b.data), c.unknown<<8|uint64(b.unknown), c.taint|b.taint
	}
	if c.isPoison() {
		return poisonCell(8*len(bytes), c.taint)
	}
	first := bytes[0]
	whole := tag(first.mark >> 3)
	if whole == tagNone || whole == tagOddInt || whole >= tagHost && len(bytes) != 8 {
		return c
	}
	for i, b := range bytes {
		if b.mark != markOf(whole, i) || b.ref != first.ref {
			return c
		}
	}
	c.tag, c.ref = whole, first.ref
	return c
}

// decodeOddInt reads an integer that is wider than a cell or not whole bytes. The last byte of the
// latter must come from a store of that type. A bool may also be a 0 or a 1: then it reads the
// same whether a compiler truncates it or compares it with zero.
func (m *machine) decodeOddInt(bytes []memByte, width int) cell {
	last := bytes[len(bytes)-1]
	switch spare := ^uint8(mask(width - 8*(len(bytes)-1))); {
	case spare == 0:
	case last.mark == markOf(tagOddInt, 0) && last.ref == uint32(width):
		last = memByte{data: last.data}
	case width > 1 || (last.data|last.unknown)&spare != 0:
		// A compiler may take the spare bits for zero, so not even a zext of this has known bits.
		return poisonCell(width, last.taint)
	}
	if len(bytes) == 1 {
		return partlyKnown(uint64(last.data), uint64(last.unknown), width, last.taint)
	}
	data, unknown, why := []byte{last.data}, []byte{last.unknown}, last.taint
	for i := len(bytes) - 2; i >= 0; i-- {
		data, unknown, why = append(data, bytes[i].data), append(unknown, bytes[i].unknown), why|bytes[i].taint
	}
	return m.narrow(wideInt{new(big.Int).SetBytes(data), new(big.Int).SetBytes(unknown)}, width, why)
}

// copyScalars copies the bytes of a t, except for its padding.
func copyScalars(dst, src []memByte, t *ir.Type) {
	if !t.IsAggregate() {
		copy(dst[:t.StoreSize()], src)
		return
	}
	for i := range storedMembers(t) {
		offset := t.Offset(i)
		copyScalars(dst[offset:], src[offset:], t.Member(i))
	}
}
