package oracle

import (
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// The oracle keeps 28 bytes about each byte of a buffer. For a large buffer they lie in anonymous pages, which take
// memory only once they are written. So code that goes through a whole buffer must store only what changes.
const largeBuffer = 1 << 18

// mapped returns an empty slice with room for maxMemory zeros, which lasts until m is released. T holds no pointers.
func mapped[T memByte | byteUse](m *machine) []T {
	var element T
	pages, err := mmap.MapRegion(nil, maxMemory*int(unsafe.Sizeof(element)), mmap.COPY, mmap.ANON, 0)
	if err != nil {
		m.undefined(MemoryLimit, "the host has no room for a large buffer: %v", err)
	}
	m.mappings = append(m.mappings, pages)
	return unsafe.Slice((*T)(unsafe.Pointer(&pages[0])), maxMemory)[:0]
}

// extend adds zeros to an object that work-items share.
func (m *machine) extend(o *object, extra int) {
	m.claimBytes(extra)
	size := len(o.bytes) + extra
	if size < largeBuffer {
		o.bytes, o.uses = append(o.bytes, make([]memByte, extra)...), append(o.uses, make([]byteUse, extra)...)
		return
	}
	if len(o.bytes) < largeBuffer {
		o.bytes, o.uses = append(mapped[memByte](m), o.bytes...), append(mapped[byteUse](m), o.uses...)
	}
	o.bytes, o.uses = o.bytes[:size], o.uses[:size]
}
