package visa

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/implicit"
	"github.com/igcfuzz/igcfuzz/internal/printbuf"
	"github.com/igcfuzz/igcfuzz/internal/zebin"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// ErrEndless is for a launch that is still running after maxSteps instructions.
var ErrEndless = errors.New("the vISA does not finish")

const (
	maxSteps        = 2_000_000
	maxPayloadBytes = 1 << 16
)

// A FaultError is a store outside every buffer or into another thread's memory, or an operand outside the registers.
type FaultError struct{ Reason string }

func (e *FaultError) Error() string { return e.Reason }

// A Byte is one byte of a buffer after the launch.
type Byte struct {
	Value byte
	Store string // the instruction that stored it last, if any did
	// Unwritten names a variable, or memory, whose unwritten bytes went into it.
	Unwritten string
}

// A Result is what came of a launch.
type Result struct {
	Buffers [][]Byte
	Printed dump.Printed
	// Unpredictable describes the first instruction whose effect depends on how the finalizer lays out
	// the registers, or on what they held before. A GPU's values may differ from there on.
	Unpredictable string
}

type machine struct {
	launch    *kernel.Launch
	binary    *Binary
	kernel    *Unit
	functions map[string]*Unit

	global  memory
	writers map[uint64]*instruction
	table   map[uint64]uint64 // the address behind each entry of the binding table
	handles []uint64          // and behind each bindless handle
	payload []byte            // what all threads are given

	blank         map[*Unit][]cell
	unwritten     []string // by origin
	steps         int
	unpredictable string
}

const (
	unwrittenMemory origin = 1 + iota
	unwrittenPadding
)

// Run launches a kernel. It is not safe to run a unit twice at once.
func Run(entry *Unit, functions []*Unit, b *Binary, launch *kernel.Launch) (*Result, error) {
	if entry.SIMD < 1 || entry.SIMD > maxLanes {
		return nil, unsupported("SIMD width %d", entry.SIMD)
	}
	m := &machine{
		launch: launch, binary: b, kernel: entry, functions: map[string]*Unit{},
		global: memory{}, writers: map[uint64]*instruction{}, table: map[uint64]uint64{},
		blank: map[*Unit][]cell{}, unwritten: slices.Clone(unnamedOrigins),
	}
	for _, f := range functions {
		m.functions[f.Name] = f
	}
	for i, buffer := range launch.Buffers {
		m.global.fill(dump.BufferAddress(i), buffer.Data)
	}
	m.global.fill(dump.PrintAddress, printbuf.Empty())
	m.global.fill(dump.ConstantAddress, b.constants)
	m.global.fill(dump.ImplicitAddress, dump.ImplicitArgs(launch, entry.SIMD))
	if err := m.buildPayload(); err != nil {
		return nil, err
	}
	groups := implicit.GroupCounts(launch)
	for i := range groups[0] * groups[1] * groups[2] {
		if err := m.runGroup(dump.Coordinates(i, groups)); err != nil {
			return nil, err
		}
	}
	printed := dump.ReadPrinted(func(address uint64) (byte, bool) {
		c, ok := m.global[address]
		return c.value, ok
	})
	return &Result{m.buffers(), printed, m.unpredictable}, nil
}

func (m *machine) buffers() [][]Byte {
	buffers := make([][]Byte, len(m.launch.Buffers))
	for i, buffer := range m.launch.Buffers {
		for offset := range buffer.Data {
			address := dump.BufferAddress(i) + uint64(offset)
			b := Byte{Value: m.global[address].value, Unwritten: m.unwritten[m.global[address].origin]}
			if writer := m.writers[address]; writer != nil {
				b.Store = writer.text
			}
			buffers[i] = append(buffers[i], b)
		}
	}
	return buffers
}

// fresh returns a unit's variables as they start: noise that remembers whose it is.
func (m *machine) fresh(u *Unit) []cell {
	if m.blank[u] == nil {
		cells := make([]cell, u.size)
		for at := range cells {
			cells[at] = cell{dump.Noise(uint64(at)), unwrittenPadding}
		}
		for _, v := range u.owned {
			m.unwritten = append(m.unwritten, v.name)
			for at := v.offset; at < v.offset+v.size; at++ {
				cells[at] = cell{dump.Noise(uint64(at)), origin(len(m.unwritten) - 1)}
			}
		}
		m.blank[u] = cells
	}
	return m.blank[u]
}

// runGroup runs each thread up to its next barrier in turn.
func (m *machine) runGroup(group [3]int) error {
	var threads []*thread
	local := memory{}
	for first := 0; first < m.launch.GroupSize(); first += m.kernel.SIMD {
		threads = append(threads, m.newThread(group, first, local))
	}
	for len(threads) > 0 {
		for _, t := range threads {
			if err := t.run(); err != nil {
				return err
			}
		}
		threads = slices.DeleteFunc(threads, func(t *thread) bool { return len(t.frames) == 0 })
		if !slices.ContainsFunc(threads, func(t *thread) bool { return !t.waits }) {
			for _, t := range threads {
				t.waits = false
			}
		}
	}
	return nil
}

func (m *machine) newThread(group [3]int, firstItem int, local memory) *thread {
	lanes := uint32(1)<<min(m.kernel.SIMD, m.launch.GroupSize()-firstItem) - 1
	t := &thread{machine: m, storage: make([]cell, predefinedSize), private: memory{}, local: local}
	t.write(predefined["%sr0"].offset+8, value{bits: uint64(lanes), typ: dataTypes["ud"]}) // the dispatch mask
	for _, name := range []string{"%arg", "%retval"} {
		for v, i := predefined[name], 0; i < v.size; i++ {
			t.storage[v.offset+i] = cell{dump.Noise(uint64(i)), unwrittenMemory}
		}
	}
	t.enter(m.kernel, lanes)
	t.private.fill(dump.PayloadAddress, dump.ImplicitArgs(m.launch, m.kernel.SIMD))
	stride := 2 * max(m.kernel.SIMD, 16)
	t.private.fill(uint64(dump.LocalIDAddress+firstItem/m.kernel.SIMD*3*stride), m.localIDs(firstItem, stride))
	for i, b := range dump.ThreadHeader(group, firstItem/m.kernel.SIMD) {
		t.storage[predefined["%r0"].offset+i].value = b
	}
	registers := slices.Concat(make([]byte, m.kernel.registerSize), m.perThread(firstItem), m.payload)
	for _, in := range m.kernel.inputs {
		for i := 0; i < in.size && in.offset+i < len(registers); i++ {
			t.cells(t.start(in.variable)+i, 1)[0] = cell{value: registers[in.offset+i]}
		}
	}
	return t
}

// perThread returns the thread's own part of the payload. Some targets give it r1 even when it is empty.
func (m *machine) perThread(firstItem int) []byte {
	size, stride := m.kernel.registerSize, roundUp(2*m.kernel.SIMD, m.kernel.registerSize)
	if slices.ContainsFunc(m.kernel.inputs, func(in input) bool { return in.offset < 2*size }) || m.binary.info.Env.InlineData > 0 {
		size = 0
	}
	for _, arg := range m.binary.info.PerThread {
		size = max(size, min(arg.Size, 3*stride))
	}
	return m.localIDs(firstItem, stride)[:size]
}

// localIDs returns a thread's local ids, with the given number of bytes for each dimension.
func (m *machine) localIDs(firstItem, stride int) []byte {
	ids := make([]byte, 3*stride)
	for lane := range m.kernel.SIMD {
		for dim, id := range dump.Coordinates(firstItem+lane, m.launch.Local) {
			binary.LittleEndian.PutUint16(ids[dim*stride+2*lane:], uint16(id))
		}
	}
	return ids
}

func (m *machine) buildPayload() error {
	info := &m.binary.info
	for _, arg := range info.Payload {
		end := arg.Offset + arg.Size
		if arg.Offset < 0 || arg.Size < 0 || end > maxPayloadBytes {
			return unsupported("a payload of %d bytes", end)
		}
		data, err := m.payloadValue(arg)
		if err != nil {
			return err
		}
		m.payload = append(m.payload, make([]byte, max(end-len(m.payload), 0))...)
		copy(m.payload[arg.Offset:end], data)
	}
	// The first bytes may arrive with the thread, in a register that they need not fill.
	if inline := info.Env.InlineData; inline > 0 && inline < len(m.payload) {
		m.payload = slices.Insert(m.payload, inline, make([]byte, roundUp(inline, m.kernel.registerSize)-inline)...)
	}
	for _, entry := range info.Bindings {
		if entry.Index >= 0 && entry.Index < len(m.launch.Args) {
			m.explicit(zebin.Argument{Index: entry.Index, Binding: &entry.Slot})
		}
	}
	return nil
}

func (m *machine) payloadValue(arg zebin.Argument) ([]byte, error) {
	if data, ok := implicit.Value(arg.Type, m.launch); ok {
		return data, nil
	}
	switch arg.Type {
	case "indirect_data_pointer", "scratch_pointer":
		return nil, nil
	case "private_base_stateless":
		return m.pointer(arg, privateAddress), nil
	case "implicit_arg_buffer":
		return m.pointer(arg, dump.ImplicitAddress), nil
	case "printf_buffer":
		return m.pointer(arg, dump.PrintAddress), nil
	case "global_base":
		return m.pointer(arg, dump.ConstantAddress+m.binary.variables), nil
	case "const_base":
		return m.pointer(arg, dump.ConstantAddress), nil
	case "arg_bypointer", "buffer_address", "arg_byvalue":
		if arg.Index >= 0 && arg.Index < len(m.launch.Args) {
			return m.explicit(arg), nil
		}
	}
	return nil, unsupported("payload argument %s", arg.Type)
}

func (m *machine) explicit(arg zebin.Argument) []byte {
	given := m.launch.Args[arg.Index]
	switch given.Kind {
	case kernel.ArgBuffer:
		return m.pointer(arg, dump.BufferAddress(given.Buffer))
	case kernel.ArgNull:
		return m.pointer(arg, 0)
	case kernel.ArgLocal:
		return m.pointer(arg, uint64(dump.LocalOffset(m.launch, arg.Index)))
	}
	data := dump.ValueBytes(given)
	return data[min(max(arg.SourceOffset, 0), len(data)):]
}

// pointer returns an address in the form that the argument asks for.
func (m *machine) pointer(arg zebin.Argument, address uint64) []byte {
	if arg.Binding != nil {
		m.table[uint64(*arg.Binding)] = address
	}
	if arg.Mode == "bindless" {
		m.handles = append(m.handles, address)
		address = uint64(len(m.handles)) << handleShift
	}
	return binary.LittleEndian.AppendUint64(nil, address)
}

var unnamedOrigins = []string{"", "memory", "the space behind a variable"}

// FromUnwrittenVariable reports whether a byte derives from a declared variable that nothing wrote.
func (b Byte) FromUnwrittenVariable() bool { return !slices.Contains(unnamedOrigins, b.Unwritten) }
