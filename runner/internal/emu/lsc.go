package emu

// Messages to the load/store cache, which GPUs have from Xe-HPG on. IGC decodes them in
// visa/iga/IGALibrary/Backend/Messages/MessageDecoderLSC.cpp.

// Operations, in bits 5:0 of the descriptor.
const (
	lscLoad        = 0x00
	lscLoadMasked  = 0x02
	lscStore       = 0x04
	lscStoreMasked = 0x06
	lscFence       = 0x1f
)

// Address spaces, in bits 30:29.
const (
	lscFlat = iota
	lscBindless
	lscSurface
	lscBound
)

var (
	lscCounts = [8]int{1, 2, 3, 4, 8, 16, 32, 64}

	// lscElements gives the bytes of an element in memory and in a register.
	lscElements = [8]struct{ size, slot int }{2: {4, 4}, 3: {8, 8}, 4: {1, 4}, 5: {2, 4}}
)

func (m *message) isFence() bool { return field(m.descriptor, 5, 0) == lscFence }

func (t *thread) typedMessage(m *message) {
	if !m.isFence() {
		t.stop(unsupported("images"))
	}
}

func (t *thread) localMessage(m *message) {
	if !m.isFence() {
		t.lscMessage(m, space{&t.local, localAddresses})
	}
}

func (t *thread) globalMessage(m *message) {
	if m.isFence() {
		return
	}
	s, ok := space{mask: addresses64}, true
	switch field(m.descriptor, 30, 29) {
	case lscBindless, lscSurface:
		s, ok = t.handleSpace(m.extended)
	case lscBound:
		s, ok = t.boundSpace(field(m.extended, 31, 24), 0)
	}
	if ok {
		t.lscMessage(m, s)
	}
}

// lscOffset returns the signed offset that Xe2 adds to each address. Before Xe2 its bits are zero.
func (m *message) lscOffset() uint64 {
	v := int32(m.immediate)
	switch {
	case m.inRegister:
		v = v>>19<<4 | v>>12&15
	case field(m.descriptor, 30, 29) == lscBound:
		v = v << 8 >> 20
	default:
		v >>= 12
	}
	return uint64(v)
}

func (t *thread) lscMessage(m *message, in space) {
	op, element := field(m.descriptor, 5, 0), lscElements[field(m.descriptor, 11, 9)]
	s := scatter{
		space: in, write: op == lscStore || op == lscStoreMasked, offset: m.lscOffset(),
		addressSize: 1 << field(m.descriptor, 8, 7), size: element.size, slot: element.slot,
	}
	count := lscCounts[field(m.descriptor, 14, 12)]
	transposed := field(m.descriptor, 15, 15) == 1
	switch {
	case op == lscLoad || op == lscStore:
		s.components = 1<<count - 1
	case op == lscLoadMasked || op == lscStoreMasked:
		s.components, transposed = uint64(field(m.descriptor, 15, 12)), false
	case lscAtomics[op] != nil && count == 1 && !transposed:
		s.atomic = lscAtomics[op]
	default:
		t.stop(unsupported("load/store operation %#x", op))
		return
	}
	if s.size == 0 || s.addressSize < 4 || m.firstLength < s.addressSize || transposed && s.size != s.slot {
		t.stop(unsupported("this size of element or address"))
		return
	}
	if s.addressSize == 4 {
		s.mask &= addresses32
	}
	if m.gathered {
		m.firstLength = min(alignUp(m.lanes*s.addressSize, t.target.registerSize), m.firstLength)
	}
	s.addresses, s.data = m.payload[:m.firstLength], m.payload[m.firstLength:]
	if transposed {
		t.block(m, s.space, load(s.addresses, s.addressSize)+s.offset, count*s.size, s.write)
	} else {
		t.scatter(m, &s)
	}
}
