package oracle

import (
	"math"
	"sort"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A boundedFloat is a float in a buffer that is known only to lie in an interval. Its bytes count as Unspecified.
type boundedFloat struct {
	offset, size int
	bounds       expect.Bounds
}

// JudgedBytes returns how many bytes the kernel wrote that a device can get wrong: the defined ones,
// those of floats that must lie within bounds, those that hold one of a set, and printed ones.
func (r *Result) JudgedBytes() int {
	n := r.DefinedBytes() + r.Printed.DefinedBytes()
	for i := range r.Buffers {
		for _, f := range r.Buffers[i].floats {
			n += f.size
		}
		for _, c := range r.Buffers[i].choices {
			n += c.t.StoreSize()
		}
	}
	return n
}

// floatAt returns the bounded float that starts at the first of the bytes, if one does.
func (m *machine) floatAt(bytes []memByte) (r interval, size int) {
	switch first := bytes[0]; first.mark {
	case markOf(tagInterval, 0):
		size = int(m.intervals[first.ref].width) / 8
	case markOf(tagNaN, 0):
		size = int(first.ref) / 8
	}
	if size > 0 && size <= len(bytes) {
		if r, whole := m.intervalOf(decodeCell(bytes[:size]), 8*size); whole {
			return r, size
		}
	}
	return anything, 0
}

// noteFloats finds the bounded floats of o, and gives each a value in b.Data that is right.
func (m *machine) noteFloats(b *Buffer, o *object) {
	for at := range o.bytes {
		if b.State[at] != Unspecified {
			continue
		}
		if r, size := m.floatAt(o.bytes[at:]); size > 0 {
			b.floats = append(b.floats, boundedFloat{at, size, expect.Bounds{Lo: r.lo, Hi: r.hi, NaN: r.nan}})
			for i, pattern := 0, floatBits(r.middle(), 8*size); i < size; i, pattern = i+1, pattern>>8 {
				b.Data[at+i] = byte(pattern)
			}
		}
	}
}

func (r interval) middle() float64 {
	if !r.hasNumbers() {
		return math.NaN()
	}
	return min(max(r.lo/2+r.hi/2, r.lo), r.hi)
}

var floatsBySize = map[int]*ir.Type{2: ir.Half, 4: ir.Float, 8: ir.Double}

// boundedField returns the bounded float that a byte belongs to.
func (b *Buffer) boundedField(offset int) (expect.Field, bool) {
	i := sort.Search(len(b.floats), func(i int) bool { return b.floats[i].offset+b.floats[i].size > offset })
	if i == len(b.floats) || b.floats[i].offset > offset {
		return expect.Field{}, false
	}
	f := b.floats[i]
	field := expect.Field{Kind: expect.Interval, Offset: f.offset, Type: floatsBySize[f.size], Want: b.Data[f.offset:][:f.size], Bounds: f.bounds}
	if stored, ok := b.FieldAt(f.offset); ok && stored.Offset == f.offset && stored.Type.StoreSize() == f.size {
		field.Path = stored.Path
	}
	return field, true
}

// fillFloats makes each bounded float that is written before it is read start out of bounds, if it can.
func fillFloats(start []byte, buffer *object, result *Buffer) {
	for _, f := range result.floats {
		value, top := start[f.offset:][:f.size], f.offset+f.size-1
		if buffer.uses[top].input || !f.bounds.Contains(expect.Float(value)) {
			continue
		}
		for _, signAndExponent := range []byte{0xf5, 0x75, 0x25, 0xa5} {
			if start[top] = signAndExponent; !f.bounds.Contains(expect.Float(value)) {
				break
			}
		}
	}
}
