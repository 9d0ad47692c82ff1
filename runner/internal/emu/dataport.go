package emu

// Messages to the two data ports, which Xe-LP uses for all memory and Xe-HPG for some. IGC decodes
// them in visa/iga/IGALibrary/Backend/Messages/MessageDecoderHDC.cpp.

// Message types of port 0, in bits 18:14 of the descriptor.
const (
	blockRead          = 0x00
	unalignedBlockRead = 0x01
	byteGather         = 0x04
	memoryFence        = 0x07
	blockWrite         = 0x08
	byteScatter        = 0x0c
	firstScratchBlock  = 0x10
)

// Message types of port 1.
const (
	untypedRead    = 0x01
	untypedWrite   = 0x09
	gather64       = 0x10
	untypedRead64  = 0x11
	blockRead64    = 0x14
	blockWrite64   = 0x15
	untypedWrite64 = 0x19
	scatter64      = 0x1a
)

// An atomicMessage is a type of message of port 1 that updates memory.
type atomicMessage struct {
	addressSize, size int
	float             bool
}

var atomicMessages = map[int]atomicMessage{
	0x02: {4, 4, false}, 0x03: {4, 2, false}, 0x1b: {4, 4, true}, 0x1c: {4, 2, true},
	0x12: {8, 4, false}, 0x13: {8, 2, false}, 0x1d: {8, 4, true}, 0x1e: {8, 2, true},
}

const (
	oword      = 16
	headerSize = 32
)

// blockSizes gives the bytes that bits 10:8 of a block message stand for; 0 where it is not modelled.
var blockSizes = [8]int{0: oword, 2: 2 * oword, 3: 4 * oword, 4: 8 * oword, 5: 16 * oword}

func (m *message) hasHeader() bool { return field(m.descriptor, 19, 19) == 1 }

func (t *thread) dataPort0(m *message) {
	switch kind := field(m.descriptor, 18, 14); {
	case kind == memoryFence:
	case kind >= firstScratchBlock:
		t.scratchBlock(m)
	case kind == blockRead || kind == unalignedBlockRead || kind == blockWrite:
		t.owordBlock(m, kind)
	case (kind == byteGather || kind == byteScatter) && field(m.descriptor, 11, 10) < 3:
		t.portScatter(m, 8<<field(m.descriptor, 8, 8), scatter{
			write: kind == byteScatter, addressSize: 4, size: 1 << field(m.descriptor, 11, 10), slot: 4, components: 1,
		})
	default:
		t.stop(unsupported("message %#x of data port 0", kind))
	}
}

func (t *thread) dataPort1(m *message) {
	switch kind := field(m.descriptor, 18, 14); kind {
	case untypedRead, untypedWrite, untypedRead64, untypedWrite64:
		s := scatter{
			write: kind == untypedWrite || kind == untypedWrite64, addressSize: 4, size: 4, slot: 4, alignment: 4,
			components: uint64(field(^m.descriptor, 11, 8)),
		}
		if kind >= untypedRead64 {
			s.addressSize = 8
		}
		t.portScatter(m, [4]int{1: 16, 2: 8}[field(m.descriptor, 13, 12)], s)
	case gather64, scatter64:
		t.scatter64(m, kind == scatter64)
	case blockRead64, blockWrite64:
		size := blockSizes[field(m.descriptor, 10, 8)]
		if field(m.descriptor, 12, 11) > 1 || size == 0 {
			t.stop(unsupported("this size of block message"))
		} else if t.splitHeader(m) {
			t.block(m, space{mask: addresses64}, le.Uint64(m.payload), size, kind == blockWrite64)
		}
	default:
		if a, ok := atomicMessages[kind]; ok {
			t.portAtomic(m, a)
		} else {
			t.stop(unsupported("message %#x of data port 1", kind))
		}
	}
}

func (t *thread) portAtomic(m *message, a atomicMessage) {
	s := scatter{atomic: portAtomics[field(m.descriptor, 11, 8)], addressSize: a.addressSize, size: a.size}
	if a.float {
		s.atomic = portFloatAtomics[field(m.descriptor, 11, 8)]
	}
	// Bit 12 halves the lanes. With 64-bit addresses they always fill two registers, and it doubles a dword.
	width := 16 >> field(m.descriptor, 12, 12)
	if a.addressSize == 8 {
		if width = t.target.registerSize / 4; a.size == 4 && !a.float {
			s.size <<= field(m.descriptor, 12, 12)
		}
	}
	if s.slot = max(s.size, 4); s.atomic == nil {
		t.stop(unsupported("atomic operation %#x of data port 1", field(m.descriptor, 11, 8)))
		return
	}
	t.portScatter(m, width, s)
}

func (t *thread) scatter64(m *message, write bool) {
	s := scatter{write: write, addressSize: 8}
	switch count, element := 1<<field(m.descriptor, 11, 10), field(m.descriptor, 9, 8); {
	case element == 0 && count <= 4:
		s.size, s.slot, s.components = count, 4, 1
	case element == 1 || element == 2:
		s.size, s.slot, s.components, s.alignment = 4*element, 4*element, 1<<count-1, 4
	default:
		t.stop(unsupported("this size of element or address"))
		return
	}
	t.portScatter(m, 8<<field(m.descriptor, 12, 12), s)
}

// portScatter finishes a scatter whose payload is laid out for width lanes.
func (t *thread) portScatter(m *message, width int, s scatter) {
	split := alignUp(width*s.addressSize, t.target.registerSize)
	if m.hasHeader() || width < m.lanes || len(m.payload) < split {
		t.stop(unsupported("a scattered message with a header or an odd width"))
		return
	}
	s.addresses, s.data = m.payload[:split], m.payload[split:]
	s.space = space{mask: addresses64}
	if s.addressSize == 4 {
		var ok bool
		if s.space, ok = t.boundSpace(field(m.descriptor, 7, 0), m.extended); !ok {
			return
		}
	}
	t.scatter(m, &s)
}

// splitHeader makes the header the message's first part, and reports whether there is one.
func (t *thread) splitHeader(m *message) bool {
	if len(m.payload) < headerSize || !m.hasHeader() {
		t.stop(unsupported("a block message without a header"))
		return false
	}
	m.firstLength = min(t.target.registerSize, len(m.payload))
	return true
}

// headerBase returns the base address in a header, which is a copy of r0.5 for scratch memory.
func (m *message) headerBase() uint64 { return uint64(le.Uint32(m.payload[5*4:]) &^ 0x3ff) }

func (t *thread) owordBlock(m *message, kind int) {
	s, ok := t.boundSpace(field(m.descriptor, 7, 0), m.extended)
	if !ok || !t.splitHeader(m) {
		return
	}
	address := uint64(le.Uint32(m.payload[2*4:]))
	if kind != unalignedBlockRead {
		address *= oword
	}
	if s.surface == nil {
		address += m.headerBase()
	}
	size := blockSizes[field(m.descriptor, 10, 8)]
	if size == 0 {
		t.stop(unsupported("this size of block message"))
		return
	}
	t.block(m, s, address, size, kind == blockWrite)
}

// scratchBlock spills or fills whole registers. A spill writes only the dwords of enabled lanes.
func (t *thread) scratchBlock(m *message) {
	if !t.splitHeader(m) {
		return
	}
	const hword = 32
	s, address := space{&t.scratch[0], addresses32}, uint64(field(m.descriptor, 11, 0)*hword)
	if t.target.flatScratch {
		s, address = space{mask: addresses32}, address+m.headerBase()
	}
	size, write := hword<<field(m.descriptor, 13, 12), field(m.descriptor, 17, 17) == 1
	if !write || m.mask == lowLanes(m.lanes) {
		t.block(m, s, address, size, write)
		return
	}
	data := m.payload[m.firstLength:]
	for at := 0; at < min(size, len(data)); at += 4 {
		if m.mask>>(at/4%m.lanes)&1 != 0 {
			t.access(s, address+uint64(at), data[at:at+4], true)
		}
	}
}
