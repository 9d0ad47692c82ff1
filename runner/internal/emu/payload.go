package emu

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/implicit"
	"github.com/igcfuzz/igcfuzz/internal/zebin"
	"github.com/igcfuzz/igcfuzz/kernel"
)

const (
	maxPayload     = 8 << 10
	implicitArgsAt = tableAddress + regionSpacing
)

// buildPayload does the runtime's work: it lays out the arguments and binds the surfaces.
func (m *machine) buildPayload(threads int) *Error {
	if err := m.buildCrossThread(); err != nil {
		return err
	}
	size := 0
	for _, arg := range m.kernel.info.PerThread {
		if arg.Type != "local_id" || arg.Offset != 0 || arg.Size < 0 || arg.Size > 3*m.idRow(m.target.registerSize) {
			return unsupported("the per-thread argument %s", arg.Type)
		}
		size = arg.Size
	}
	var table []byte
	for i := range threads {
		m.perThread = append(m.perThread, m.localIDs(i, m.idRow(m.target.registerSize))[:size])
		table = append(table, m.localIDs(i, m.idRow(32))...)
	}
	block := implicit.Block(implicit.ShortBlock, m.launch, m.simd(), tableAddress, printAddress)
	payload := slices.Concat(block[:m.kernel.payloadPrefix], m.crossThread[m.kernel.info.Env.InlineData:], slices.Concat(m.perThread...))
	for base, data := range map[uint64][]byte{payloadAddress: payload, tableAddress: table, implicitArgsAt: block} {
		m.regions = append(m.regions, &region{name: "the kernel's arguments", base: base, data: data, slack: pageSize, readOnly: true})
	}
	return nil
}

// idRow returns the bytes that one dimension of a thread's local ids takes.
func (m *machine) idRow(alignment int) int { return alignUp(2*m.simd(), alignment) }

// localIDs returns a row of ids for each dimension.
func (m *machine) localIDs(thread, row int) []byte {
	order := []int{0, 1, 2}
	if walk := m.kernel.info.Env.WalkOrder; slices.Equal(slices.Sorted(slices.Values(walk)), order) {
		order = walk
	}
	ids := make([]byte, 3*row)
	for lane := range m.simd() {
		item := thread*m.simd() + lane
		for _, d := range order {
			le.PutUint16(ids[d*row+2*lane:], uint16(item%m.launch.Local[d]))
			item /= m.launch.Local[d]
		}
	}
	return ids
}

func quad(v uint64) []byte { return le.AppendUint64(nil, v) }

func (m *machine) buildCrossThread() *Error {
	info := m.kernel.info
	size := info.Env.InlineData
	for _, arg := range info.Payload {
		if uint(arg.Offset) > maxPayload || uint(arg.Size) > maxPayload {
			size = -1
			break
		}
		size = max(size, arg.Offset+arg.Size)
	}
	if uint(size) > maxPayload || info.Env.InlineData < 0 {
		return unsupported("over %d bytes of kernel arguments", maxPayload)
	}
	localOffsets, err := m.placeLocals()
	if err != nil {
		return err
	}
	m.crossThread = make([]byte, alignUp(size, 32))
	for _, arg := range info.Payload {
		value, err := m.argumentValue(&arg, localOffsets)
		if err != nil {
			return err
		}
		copy(m.crossThread[arg.Offset:][:arg.Size], value)
	}
	for _, binding := range info.Bindings {
		if m.bindings[binding.Slot], err = m.bufferArgument(binding.Index); err != nil {
			return err
		}
	}
	return nil
}

// placeLocals allocates local memory, and returns the offset of each argument that points into it.
func (m *machine) placeLocals() (map[int]int, *Error) {
	info := m.kernel.info
	args := slices.DeleteFunc(slices.Clone(info.Payload), func(arg zebin.Argument) bool { return arg.Mode != "slm" })
	slices.SortFunc(args, func(a, b zebin.Argument) int { return a.Index - b.Index })
	// Unless the kernel says otherwise, its own code adds the size of its static variables.
	end, static := 0, info.Env.LocalMemory
	if info.Env.LocalMode == 1 {
		end, static = static, 0
	}
	offsets := map[int]int{}
	for _, arg := range args {
		given, err := m.argument(arg.Index, kernel.ArgLocal)
		if err != nil {
			return nil, err
		}
		offsets[arg.Index] = alignUp(end, max(arg.LocalAlign, 1))
		end = offsets[arg.Index] + given.Size
	}
	if uint(end+static) > uint(m.target.LocalMemory) {
		return nil, unsupported("over %d KiB of local memory on %s", m.target.LocalMemory>>10, m.target.Name)
	}
	m.local = region{name: "local memory", edge: checked}
	if end+static > 0 {
		m.local.data = make([]byte, allocationSize(end+static))
	}
	return offsets, nil
}

func (m *machine) argument(index int, kind kernel.ArgKind) (*kernel.Arg, *Error) {
	if uint(index) >= uint(len(m.launch.Args)) || m.launch.Args[index].Kind != kind {
		return nil, unsupported("a launch whose argument %d is not of the kind that the binary wants", index)
	}
	return &m.launch.Args[index], nil
}

func (m *machine) buffer(index int) (*region, *Error) {
	if uint(index) >= uint(len(m.launch.Buffers)) {
		return nil, unsupported("a launch that lacks its buffer %d", index)
	}
	return m.regions[index], nil
}

func (m *machine) bufferArgument(index int) (*region, *Error) {
	if _, err := m.argument(index, kernel.ArgNull); err == nil {
		return &region{edge: checked}, nil // the address 0, and a surface with nothing in it
	}
	arg, err := m.argument(index, kernel.ArgBuffer)
	if err != nil {
		return nil, err
	}
	return m.buffer(arg.Buffer)
}

// argumentValue returns the bytes of one field of the payload. Missing bytes are zero.
func (m *machine) argumentValue(arg *zebin.Argument, localOffsets map[int]int) ([]byte, *Error) {
	if data, ok := implicit.Value(arg.Type, m.launch); ok {
		return data, nil
	}
	switch arg.Type {
	case "printf_buffer":
		return m.pointTo(m.printBuffer, arg), nil
	case "assert_buffer", "sync_buffer":
		return quad(unmodelledAddress), nil
	case "private_base_stateless":
		return quad(privateAddress), nil
	case "implicit_arg_buffer":
		return quad(implicitArgsAt), nil
	case "const_base":
		return m.pointTo(m.regions[len(m.launch.Buffers)+constants], arg), nil
	case "global_base":
		return m.pointTo(m.regions[len(m.launch.Buffers)+globals], arg), nil
	case "arg_byvalue":
		return m.valueArgument(arg)
	case "arg_bypointer", "buffer_address", "buffer_size":
		if arg.Mode == "slm" {
			return quad(uint64(localOffsets[arg.Index])), nil
		}
		r, err := m.bufferArgument(arg.Index)
		if err != nil {
			return nil, err
		}
		return m.pointTo(r, arg), nil
	}
	return nil, unsupported("the payload argument %s", arg.Type)
}

// pointTo makes a region reachable in the way that a payload field asks for, and returns the field.
func (m *machine) pointTo(r *region, arg *zebin.Argument) []byte {
	if arg.Binding != nil {
		m.bindings[*arg.Binding] = r
	}
	switch {
	case arg.Type == "buffer_size":
		return quad(uint64(len(r.data)))
	case arg.Mode == "bindless":
		m.handles = append(m.handles, r)
		return quad(uint64(firstHandle+len(m.handles)-1) << handleShift)
	}
	return quad(r.base)
}

func (m *machine) valueArgument(field *zebin.Argument) ([]byte, *Error) {
	arg, err := m.argument(field.Index, kernel.ArgValue)
	if err != nil {
		return nil, err
	}
	value := slices.Clone(arg.Bytes)
	for _, pointer := range arg.Pointers {
		r, err := m.buffer(pointer.Buffer)
		if err != nil {
			return nil, err
		}
		if pointer.At < 0 || pointer.At > len(value)-8 {
			return nil, unsupported("a pointer outside its argument")
		}
		le.PutUint64(value[pointer.At:], r.base+uint64(pointer.Offset))
	}
	return value[min(max(field.SourceOffset, 0), len(value)):], nil
}
