package machine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/printbuf"
	"github.com/igcfuzz/igcfuzz/ir"
)

// Private addresses fit in 32 bits, as they must once IGC has moved private memory to scratch space.
const (
	allocaAddress  = 0x1000_0000
	stackAddress   = 0x8000_0000 // of the frames of stack calls
	stackSpacing   = 0x0100_0000
	privateAddress = 0x6000_0000

	// Variables that IGC has not placed yet lie beyond those that it has.
	unplacedConstants = 1 << 32
	unplacedLocals    = 1 << 20
	localPool         = 1 << 19       // what the work-group functions share
	localLock         = localPool - 4 // guards 64-bit atomics where local memory has none
	localSpacing      = 1 << 16       // room for the array that stands for the first local argument

	// A generic pointer has its address space in its top three bits.
	tagShift   = 61
	privateTag = 1
	localTag   = 2

	payloadSpace = 5 // offsets from the start of the thread's payload

	// An address space above those of SPIR may name an entry of the binding table.
	tableSpace = 0x20000
	tableMask  = 0x1fff

	pageSize     = 256
	maxCopyBytes = 1 << 20
)

// pages is memory that holds noise until it is written.
type pages map[uint64]*[pageSize]byte

// exchange copies between data and the memory at an address.
func (m *machine) exchange(mem pages, address uint64, data []byte, store bool) {
	for len(data) > 0 {
		page := mem[address/pageSize]
		if page == nil {
			page = new([pageSize]byte)
			m.fillNoise(page[:], address/pageSize*pageSize)
			mem[address/pageSize] = page
		}
		from, to := page[address%pageSize:], data
		if store {
			from, to = to, from
		}
		n := copy(to, from)
		address, data = address+uint64(n), data[n:]
	}
}

func (m *machine) placeGlobals() {
	constants, variables := uint64(dump.ConstantAddress+unplacedConstants), uint64(dump.GlobalAddress+unplacedConstants)
	locals := uint64(dump.LocalMark + unplacedLocals)
	for _, g := range m.module.Globals {
		next, base, placed, spacing := &constants, uint64(dump.ConstantAddress), m.info.Constants, pageSize
		switch g.Space {
		case ir.SpaceLocal:
			next, base, placed, spacing = &locals, 0, m.info.Locals, localSpacing
		case ir.SpaceGlobal:
			next, base = &variables, dump.GlobalAddress
		case ir.SpacePrivate: // it can be written until IGC places it, which is among the constants
			next = &variables
		}
		if i := slices.IndexFunc(placed, func(p dump.Placed) bool { return p.Name == g.Name }); i >= 0 && !m.amongStrings(g) {
			m.addresses[g] = base + uint64(placed[i].Offset)
		} else {
			m.addresses[g] = *next
			*next += uint64((g.Type.Size()/spacing + 1) * spacing)
		}
	}
	host := &item{machine: m}
	for _, g := range m.module.Globals {
		if g.Init != nil && g.Space != ir.SpaceLocal {
			m.exchange(m.constants, m.addresses[g], host.value(g.Init), true)
		}
	}
	m.exchange(m.constants, dump.ImplicitAddress, dump.ImplicitArgs(m.launch, m.simd()), true)
	m.exchange(m.constants, dump.PrintAddress, printbuf.Empty(), true)
}

// amongStrings reports whether a global's offset may count from another buffer than the constants'.
// IGC 1.x keeps arrays of bytes apart, as strings, and then has no constBase to reach any constant by.
func (m *machine) amongStrings(g *ir.Global) bool {
	if g.Space == ir.SpaceLocal || g.Space == ir.SpaceGlobal || g.Type.Kind != ir.KindArray || g.Type.Elem != ir.I8 {
		return false
	}
	return !slices.ContainsFunc(m.module.Func(m.launch.Kernel).Params, func(p *ir.Value) bool { return strings.HasPrefix(p.Name, "constBase") })
}

func (m *machine) addressOf(g *ir.Global) uint64 {
	if g.Space != ir.SpaceLocal && g.Init == nil {
		m.unsupported("the variable %s", g.Name)
	}
	return m.addresses[g]
}

func (it *item) allocate(size uint64) uint64 {
	address := it.stackTop
	if it.stackTop += (size/pageSize + 1) * pageSize; size > maxFrameBytes || it.stackTop > dump.ScratchAddress {
		it.unsupported("so much private memory")
		return address
	}
	for page := address / pageSize; page < it.stackTop/pageSize; page++ {
		delete(it.private, page)
	}
	return address
}

func (it *item) copyToStack(data []byte) uint64 {
	address := it.allocate(uint64(len(data)))
	it.exchange(it.private, address, data, true)
	return address
}

var pointerSpec = regexp.MustCompile(`-p(\d*):(\d+)`)

func pointerWidths(dataLayout string) map[int]int {
	widths := map[int]int{}
	for _, spec := range pointerSpec.FindAllStringSubmatch(dataLayout, -1) {
		space, _ := strconv.Atoi(spec[1]) // empty for space 0
		if widths[space], _ = strconv.Atoi(spec[2]); widths[space] >= 64 {
			delete(widths, space)
		}
	}
	return widths
}

// wrap cuts an address to the width of a pointer.
func (m *machine) wrap(address uint64, pointer *ir.Type) uint64 {
	if bits, narrow := m.pointerBits[pointer.Scalar().Space]; narrow {
		return address & mask(bits)
	}
	return address
}

// checkLayout fails if a type is laid out otherwise than package ir has it, which takes every pointer for 64 bits.
func (m *machine) checkLayout(t *ir.Type) {
	if len(m.pointerBits) == 0 {
		return
	}
	if _, narrow := m.pointerBits[t.Space]; narrow && t.Kind == ir.KindPointer {
		m.unsupported("32-bit pointers inside objects")
	}
	if t.Elem != nil {
		m.checkLayout(t.Elem)
	}
	for _, field := range t.Fields {
		m.checkLayout(field)
	}
}

func changeSpace(address uint64, from *ir.Value, to int) uint64 {
	switch space := from.Type.Scalar().Space; {
	case to != ir.SpaceGeneric:
		return address & mask(tagShift)
	case space == ir.SpaceLocal && from.Op != ir.OpZero:
		return address&mask(32) | localTag<<tagShift
	case space == ir.SpacePrivate && address != 0:
		return address | privateTag<<tagShift
	}
	return address
}

// A place is an address in local memory, or in the flat space that holds everything else.
type place struct {
	address uint64
	local   bool
}

func (p place) plus(offset uint64) place { return place{p.address + offset, p.local} }

func (it *item) pointer(v *ir.Value) place {
	address := it.lane(v, 0)
	switch space := v.Type.Space; {
	case space == ir.SpaceLocal || space == ir.SpaceGeneric && address>>tagShift == localTag:
		return place{address & dump.LocalMask, true}
	case space == ir.SpacePrivate && address < allocaAddress:
		return place{address: dump.ScratchAddress + address} // where scratch space is a surface, it starts at null
	case space == ir.SpaceGeneric:
		return place{address: address & mask(tagShift)}
	case space&^tableMask == tableSpace:
		return it.inTable(space, address)
	case space == payloadSpace:
		return place{address: dump.PayloadAddress + address}
	case space > ir.SpaceGeneric:
		it.unsupported("address space %d", space)
	}
	return place{address: address}
}

// inTable returns a place in the entry of the binding table that an address space names.
func (it *item) inTable(space int, offset uint64) place {
	param, ok := it.info.Surfaces[space&tableMask]
	if !ok {
		param = -1
	}
	return it.inSurface(param, offset)
}

// inSurface returns the place at an offset from what a parameter of the kernel points to.
func (it *item) inSurface(param int, offset uint64) place {
	params := it.kernelFrame.f.Params
	if param < 0 || param >= len(params) || params[param].Type.Kind != ir.KindPointer {
		it.unsupported("a surface that the metadata does not explain")
		return place{}
	}
	return place{address: getLane(it.kernelFrame.slot(params[param]), ir.I64, 0) + offset&mask(32)}
}

// access loads or stores a value. A store leaves padding alone.
func (it *item) access(v *ir.Value, at place, t *ir.Type, data []byte, store bool) {
	if it.Strict && v.Align > 0 && at.address%uint64(v.Align) != 0 {
		it.fail(&FaultError{Reason: fmt.Sprintf("`%s` is not aligned as it claims", v), Misaligned: true})
	}
	if bits, narrow := it.pointerBits[t.Space]; narrow && t.Kind == ir.KindPointer {
		it.move(v, at, data[:bits/8], store)
		return
	}
	it.checkLayout(t)
	if !t.IsAggregate() || !store {
		it.move(v, at, data[:t.StoreSize()], store)
		return
	}
	for _, leaf := range t.Leaves() {
		it.move(v, at.plus(uint64(leaf.Offset)), data[leaf.Offset:][:leaf.Type.StoreSize()], true)
	}
}

// move copies bytes to or from memory on behalf of an instruction. IGC widens loads and hoists
// them, so one that finds nothing there is no fault.
func (it *item) move(v *ir.Value, at place, data []byte, store bool) {
	switch {
	case at.local:
		it.exchange(it.local, at.address, data, store)
		return
	case at.address/pageSize == dump.PayloadAddress/pageSize && !store:
		it.exchange(it.constants, at.address-dump.PayloadAddress+dump.ImplicitAddress, data, false)
		return
	case at.address/pageSize == dump.LocalIDAddress/pageSize && !store:
		it.readLocalID(at.address-dump.LocalIDAddress, data)
		return
	case at.address < 1<<32 && at.address >= allocaAddress:
		it.exchange(it.private, at.address, data, store)
		return
	case at.address >= dump.PrintAddress && (!store || at.address < dump.ImplicitAddress):
		it.exchange(it.constants, at.address, data, store)
		return
	}
	var inside []byte
	if i, offset := at.address/dump.BufferSpacing-1, at.address%dump.BufferSpacing; i < uint64(len(it.buffers)) {
		inside = it.buffers[i][min(offset, uint64(len(it.buffers[i]))):]
	} else if !store && len(data) > 1 {
		it.move(v, at, data[:1], false) // it may start just before a buffer
		it.move(v, place{address: at.address + 1}, data[1:], false)
		return
	}
	if !store {
		it.fillNoise(data[copy(data, inside):], at.address)
	} else if copy(inside, data) < len(data) {
		it.fault("`%s` stores outside every buffer", v)
	}
}
