package emu

import (
	"fmt"
	"math/rand/v2"
	"sync"
)

// Where things lie. Everything that a 64-bit pointer can reach is far above 4 GiB, so that a pointer
// which loses its upper half faults.
const (
	payloadAddress    = 0x0001_0000
	codeAddress       = 0x0100_0000
	codeSpacing       = 0x0100_0000
	scratchAddress    = 0x4000_0000
	printAddress      = 0x7800_8000_0000
	privateAddress    = 0x7a00_8000_0000
	tableAddress      = 0x7b00_8000_0000
	sectionAddress    = 0x7c00_8000_0000
	bufferAddress     = 0x7d00_8000_0000
	unmodelledAddress = 0x7900_8000_0000 // where the runtime's own buffers would be
	regionSpacing     = 1 << 32
	addressBits       = 48
	pageSize          = 4096
	maxThreadMemory   = 256 << 20 // for all the threads of a work-group
)

// An edge is what happens to an access just outside a region.
type edge uint8

const (
	guarded edge = iota // reads see noise; writes are recorded
	shared              // other threads' memory lies there: reads see noise, and writes fault
	checked             // the hardware checks the bounds: reads give zero, and writes are dropped
	unknown             // reads see noise; what a write does is not known
)

// A region is one allocation.
type region struct {
	name     string
	base     uint64
	data     []byte
	edge     edge
	slack    int64 // how far the edge reaches on each side
	readOnly bool

	strays map[int64]byte // what was written in a guarded edge, by offset
}

var noise = sync.OnceValue(func() []byte {
	bytes := make([]byte, 1<<16+1) // an odd length keeps aligned rows from repeating
	source := rand.NewPCG(1, 2)
	for i := range bytes {
		bytes[i] = byte(source.Uint64()%254) + 1 // neither 0 nor 0xff, which code often stores
	}
	return bytes
})

// fillNoise overwrites b with bytes that depend on nothing but salt.
func fillNoise(b []byte, salt int) {
	from := noise()
	n := copy(b, from[salt*4099%len(from):])
	for n < len(b) {
		n += copy(b[n:], from)
	}
}

func noiseAt(offset int64) byte { return noise()[uint16(offset)] }

// transfer copies between data and the region's bytes at offset, which may lie outside it.
func (m *machine) transfer(r *region, beyond edge, offset int64, data []byte, write bool) {
	switch {
	case write && r.readOnly:
		m.stop(&Error{Kind: Fault, Reason: "a write to " + r.name})
	case offset < 0 || offset+int64(len(data)) > int64(len(r.data)):
		for i := range data {
			m.transferByte(r, beyond, offset+int64(i), &data[i], write)
		}
	case write:
		copy(r.data[offset:], data)
	default:
		copy(data, r.data[offset:])
	}
}

func (m *machine) transferByte(r *region, beyond edge, offset int64, b *byte, write bool) {
	inside := 0 <= offset && offset < int64(len(r.data))
	// A surface covers whole dwords, so its last may hold bytes of the guard.
	if beyond == checked && r.edge == guarded && 0 <= offset && offset < int64(alignUp(len(r.data), 4)) {
		beyond = guarded
	}
	switch {
	case inside && write:
		r.data[offset] = *b
	case inside:
		*b = r.data[offset]
	case !write:
		*b = r.outside(beyond, offset)
	case beyond == guarded:
		if r.strays == nil {
			r.strays = map[int64]byte{}
		}
		r.strays[offset] = *b
	case beyond == shared:
		m.stop(&Error{Kind: Fault, Reason: "a write outside the thread's " + r.name})
	case beyond == unknown:
		m.stop(unsupported("a write outside the thread's %s", r.name))
	}
}

func (r *region) outside(beyond edge, offset int64) byte {
	if beyond == checked {
		return 0
	}
	if b, ok := r.strays[offset]; ok {
		return b
	}
	return noiseAt(offset)
}

func (r *region) reaches(address uint64) bool {
	offset := int64(address - r.base)
	return r.base != 0 && -r.slack <= offset && offset < int64(len(r.data))+r.slack
}

// regionAt returns the region that a stateless address falls in or near.
func (t *thread) regionAt(address uint64) *region {
	if t.private.reaches(address) {
		return &t.private
	}
	for _, r := range t.regions {
		if r.reaches(address) {
			return r
		}
	}
	if t.scratch[0].reaches(address) {
		return &t.scratch[0]
	}
	return nil
}

// A space is what a message's addresses count from: a surface, or all of memory if surface is nil.
type space struct {
	surface *region
	mask    uint64 // the bits of an address that count
}

const (
	addresses32 = 1<<32 - 1
	addresses64 = 1<<64 - 1

	// IGC sets bit 28 in pointers to local memory to tell them from null, and leaves it there.
	localAddresses = addresses32 &^ (1 << 28)
)

// access reads or writes the bytes at an address.
func (t *thread) access(s space, address uint64, data []byte, write bool) {
	address &= s.mask
	if r := s.surface; r != nil {
		beyond := r.edge
		if beyond == guarded {
			beyond = checked
		}
		t.transfer(r, beyond, int64(address), data, write)
		return
	}
	if r := t.regionAt(address); r != nil {
		t.transfer(r, r.edge, int64(address-r.base), data, write)
		return
	}
	if t.regionAt(address&(1<<addressBits-1)) != nil {
		t.stop(unsupported("an address with a tag in its upper bits"))
		return
	}
	if address-unmodelledAddress < regionSpacing {
		t.stop(unsupported("assertions and barriers across work-groups"))
		return
	}
	verb := "read"
	if write {
		verb = "write"
	}
	t.stop(&Error{Kind: Fault, Reason: fmt.Sprintf("a %s outside every allocation (address %#x)", verb, address)})
}

// The binding table's entries with a fixed meaning.
const (
	bindlessScratchSlot = 251
	bindlessSlot        = 252
	incoherentSlot      = 253
	localSlot           = 254
	statelessSlot       = 255
)

// A surface handle is an index shifted left by handleShift. The scratch slots come first.
const (
	handleShift  = 6
	firstScratch = 16
	firstHandle  = 32
)

// boundSpace returns the space of a binding table entry. handle matters to the bindless entries.
func (t *thread) boundSpace(slot int, handle uint32) (space, bool) {
	switch slot {
	case statelessSlot, incoherentSlot:
		return space{mask: addresses32}, true
	case localSlot:
		return space{&t.local, localAddresses}, true
	case bindlessSlot, bindlessScratchSlot:
		return t.handleSpace(handle)
	}
	r := t.bindings[slot]
	if r == nil {
		t.stop(unsupported("a binding table entry that holds no buffer"))
	}
	return space{r, addresses32}, r != nil
}

func (t *thread) handleSpace(handle uint32) (space, bool) {
	index := int(handle >> handleShift)
	if i := index - firstScratch; 0 <= i && i < len(t.scratch) {
		return space{&t.scratch[i], addresses32}, true
	}
	if i := index - firstHandle; 0 <= i && i < len(t.handles) {
		return space{t.handles[i], addresses32}, true
	}
	t.stop(unsupported("a surface handle that names no buffer"))
	return space{}, false
}
