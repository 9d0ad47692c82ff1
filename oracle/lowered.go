package oracle

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// Lowered asks for the semantics of a compiler's internal IR, and describes what the compiler adds
// to LLVM. Any of its functions may be nil.
//
// Pointers are then plain addresses, which may be cut up and put together again; local and private
// ones fit in 32 bits. Freeze picks a value, a load out of bounds gives undef, floats follow IEEE 754,
// and any address space goes. Races, alignment, attributes and inbounds are not checked.
type Lowered struct {
	// Noise, unless it is 0, makes the run like a machine's. What would be undef or poison is noise
	// drawn from this seed, and so is a division by zero; flags are ignored and shift counts wrap.
	Noise uint64

	// Call runs a declared function and returns its result, or false to leave it to the oracle.
	Call func(w *WorkItem, call *ir.Value, args [][]Scalar) ([]Scalar, bool)

	// Param returns the value of the kernel's parameter with the given index, or false to take it
	// from the launch. The kernel may have more parameters than the launch has arguments.
	Param func(w *WorkItem, index int) ([]Scalar, bool)

	// Space returns the address that an address space counts from. It is asked about the
	// addresses that lie in no object.
	Space func(w *WorkItem, space int) (base uint64, ok bool)
}

// A Scalar is an integer of at most 64 bits, a float's bit pattern or an address. A value is the
// list of its scalars, in memory order.
type Scalar struct {
	Bits  uint64
	Undef uint64 // a mask of the bits that are undef or poison
}

// A WorkItem is the one on whose behalf a function of Lowered is called. It is valid only during
// that call. A method that meets undefined behaviour ends the run and does not return.
type WorkItem struct {
	GlobalID, LocalID, GroupID [3]int

	m *machine
}

// Load returns the t at an address.
func (w *WorkItem) Load(t *ir.Type, space int, address uint64) []Scalar {
	value := make([]cell, t.NumScalars())
	w.m.load(value, t, cell{bits: address}, space, 1)
	return exportScalars(value, t)
}

// Store writes a t at an address.
func (w *WorkItem) Store(t *ir.Type, space int, address uint64, scalars []Scalar) {
	value := make([]cell, t.NumScalars())
	w.m.importScalars(value, t, scalars)
	w.m.store(value, w.m.storedTypeIndex(t), cell{bits: address}, space, 1)
}

// Barrier makes the work-item wait for its group once the call has returned.
func (w *WorkItem) Barrier() { w.m.waitAtBarrier(fenceLocal | fenceGlobal) }

// Buffer returns the address of one of the launch's buffers.
func (w *WorkItem) Buffer(index int) uint64 { return w.m.buffers[index].address }

// Global returns the address of the global variable with the given name.
func (w *WorkItem) Global(name string) (uint64, bool) {
	for _, g := range w.m.c.Module.Globals {
		if g.Name == name {
			return w.m.global(g).address, true
		}
	}
	return 0, false
}

// Arg returns the bytes of one of the launch's arguments, with all addresses filled in.
func (w *WorkItem) Arg(index int) []byte {
	arg := w.m.args[index]
	if arg.target != nil {
		return binary.LittleEndian.AppendUint64(nil, arg.target.address)
	}
	data := make([]byte, len(arg.bytes))
	for i, b := range arg.bytes {
		data[i] = b.data
	}
	return data
}

// Alloc returns the address of new private memory, full of undef. It lasts until the running
// function returns; from Param, that is the kernel.
func (w *WorkItem) Alloc(size int) uint64 { return w.m.newPrivate("", size, objectGap).address }

func exportScalars(value []cell, t *ir.Type) []Scalar {
	scalars := make([]Scalar, 0, len(value))
	eachScalar(value, t, func(c *cell, scalar *ir.Type) {
		if scalar.Bits > 64 {
			*c = unknownCell(64, taintUndef)
		}
		scalars = append(scalars, Scalar{Bits: c.bits &^ c.unknown, Undef: c.unknown})
	})
	return scalars
}

func (m *machine) importScalars(value []cell, t *ir.Type, scalars []Scalar) {
	if len(scalars) != len(value) {
		unsupported("a %s made of %d scalars", t, len(scalars))
	}
	eachScalar(value, t, func(c *cell, scalar *ir.Type) {
		width := widthOf(scalar)
		*c = m.resizeInt(ir.OpZExt, 0, min(width, 64), width, partlyKnown(scalars[0].Bits, scalars[0].Undef, width, taintUndef))
		scalars = scalars[1:]
	})
}

// settle gives the undefined bits of a value arbitrary values.
func (m *machine) settle(value []cell, t *ir.Type) {
	if !slices.ContainsFunc(value, func(c cell) bool { return c.unknown != 0 }) {
		return
	}
	eachScalar(value, t, func(c *cell, scalar *ir.Type) {
		m.noise = m.noise*6364136223846793005 + 1442695040888963407
		noise := m.noise ^ m.noise>>32
		switch {
		case c.unknown == 0:
		case scalar.Bits > 64:
			w := m.widen(*c, scalar.Bits)
			bits := new(big.Int).Quo(bigMask(scalar.Bits+64), new(big.Int).SetUint64(noise|1))
			*c = m.narrow(wideInt{bits.And(bits, w.unknown).Or(bits, w.bits), bigZero}, scalar.Bits, 0)
		default:
			*c = cell{bits: c.bits&^c.unknown | noise&c.unknown}
		}
	})
}

func (m *machine) callHook(in *inst, result []cell) bool {
	if m.lowered.Call == nil {
		return false
	}
	args := make([][]Scalar, len(in.operands))
	for i := range args {
		args[i] = exportScalars(m.arg(in, i), in.v.Args[i].Type)
	}
	scalars, ok := m.lowered.Call(&m.thread.WorkItem, in.v, args)
	if ok {
		m.importScalars(result, in.v.Type, scalars)
	}
	return ok
}

// resolveLowered finds the object at or near an address, which it returns as it understood it.
func (m *machine) resolveLowered(p cell, space int) (*object, uint64) {
	if p.unknown != 0 {
		return nil, p.bits
	}
	if o := m.objectOf(p); o != nil {
		return o, p.bits
	}
	// Compilers note a generic pointer's real address space in its top bits.
	const tagBits = 3
	address := p.bits << tagBits >> tagBits
	if o := m.objectNear(address); o != nil || m.lowered.Space == nil {
		return o, address
	}
	base, ok := m.lowered.Space(&m.thread.WorkItem, space)
	if !ok {
		if space > ir.SpaceGeneric {
			unsupported("address space %d", space)
		}
		return nil, address
	}
	return m.objectNear(base + address), base + address
}

func (m *machine) objectNear(address uint64) *object {
	near := func(o *object) bool { return address-o.address+objectGap/2 < uint64(len(o.bytes)+objectGap) }
	for _, o := range m.shared {
		if near(o) {
			return o
		}
	}
	for _, id := range m.thread.owned {
		if o := m.origins[id].object; near(o) {
			return o
		}
	}
	return nil
}

// readLowered reads undef wherever there is no memory: compilers widen loads and hoist them.
func (m *machine) readLowered(p cell, space, size int) []memByte {
	m.charge(min(size, maxMemory) / cellsPerStep)
	o, address := m.resolveLowered(p, space)
	var held []memByte
	if o != nil {
		if o.query != nil {
			m.refresh(o)
		}
		held, address = o.bytes, address-o.address
	}
	if address <= uint64(len(held)) && size <= len(held)-int(address) {
		return held[address:][:size]
	}
	m.claimBytes(size)
	m.liveBytes -= size
	bytes := make([]memByte, size)
	for i := range bytes {
		bytes[i] = undefByte
		if at := address + uint64(i); at < uint64(len(held)) {
			bytes[i] = held[at]
		}
	}
	return bytes
}
