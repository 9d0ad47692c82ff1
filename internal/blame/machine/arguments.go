package machine

import (
	"encoding/binary"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/implicit"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// handleShift keeps a bindless handle, which is a parameter's position plus one, aligned as real ones are.
const handleShift = 6

func qword(x uint64) []byte { return binary.LittleEndian.AppendUint64(nil, x) }

// start enters the kernel with its own arguments and those that IGC has added.
func (it *item) start(f *ir.Func) {
	fr := it.newFrame(f)
	if fr == nil {
		return
	}
	it.push(fr)
	it.kernelFrame = fr
	for i, param := range f.Params {
		if i < len(it.launch.Args) {
			copy(fr.slot(param), it.explicit(i, param))
		} else {
			copy(fr.slot(param), it.added(i-len(it.launch.Args), param))
		}
	}
}

func (it *item) explicit(index int, param *ir.Value) []byte {
	switch arg := it.launch.Args[index]; {
	case arg.Kind == kernel.ArgBuffer:
		return qword(dump.BufferAddress(arg.Buffer))
	case arg.Kind == kernel.ArgNull:
		return nil
	case arg.Kind == kernel.ArgLocal:
		return qword(uint64(dump.LocalMark + dump.LocalOffset(it.launch, index)))
	case param.Type.Kind == ir.KindPointer:
		return qword(it.copyToStack(dump.ValueBytes(arg)))
	default:
		return dump.ValueBytes(arg)
	}
}

// added returns the value of an added parameter. Its name says what it is, since the numbers in
// the metadata change from version to version; the metadata says which argument it is about.
func (it *item) added(index int, param *ir.Value) []byte {
	name := strings.TrimRight(param.Name, "0123456789.")
	if data, ok := it.implicit(name); ok {
		return data
	}
	about := dump.Implicit{Of: -1}
	if len(it.info.Implicit) == len(it.kernelFrame.f.Params)-len(it.launch.Args) {
		about = it.info.Implicit[index]
	}
	switch {
	case name == "bindlessOffset":
		return qword(uint64(about.Of+1) << handleShift)
	case strings.HasPrefix(name, "const_reg_") && about.Of >= 0 && about.Of < len(it.launch.Args):
		data := dump.ValueBytes(it.launch.Args[about.Of])
		return data[min(max(about.Offset, 0), len(data)):]
	}
	it.unsupported("the implicit argument %s", name)
	return nil
}

// implicit returns an implicit argument that says nothing about the kernel's own. The bytes that
// it leaves out are zero.
func (it *item) implicit(name string) ([]byte, bool) {
	switch name {
	case "r":
		return dump.ThreadHeader(it.group, it.thread.index), true
	case "indirectDataPointer", "scratchPointer":
		return nil, true
	case "localIdX", "localIdY", "localIdZ":
		return qword(uint64(it.id[name[len(name)-1]-'X'])), true
	case "constBase":
		return qword(dump.ConstantAddress), true
	case "globalBase":
		return qword(dump.GlobalAddress), true
	case "privateBase":
		return qword(privateAddress), true
	case "printfBuffer":
		return qword(dump.PrintAddress), true
	case "implicitArgBuffer":
		return qword(dump.ImplicitAddress), true
	}
	return implicit.Value(name, it.launch)
}

// workItem answers an OpenCL work-item function, named without "get_", for one dimension.
func (it *item) workItem(query string, dim int) int {
	size, count := it.launch.Local[dim], implicit.GroupCounts(it.launch)[dim]
	switch query {
	case "global_offset":
		return it.launch.Offset[dim]
	case "global_id":
		return it.launch.Offset[dim] + it.workItem("global_index", dim)
	case "global_index":
		return it.group[dim]*size + it.id[dim]
	case "local_id":
		return it.id[dim]
	case "group_id":
		return it.group[dim]
	case "local_size", "enqueued_local_size":
		return size
	case "num_groups":
		return count
	case "global_size":
		return size * count
	}
	it.unsupported("get_%s", query)
	return 0
}

func workItemFunction(query string) builtin {
	return func(it *item, call *ir.Value, out []byte) {
		if len(call.Args) == 0 { // old versions ask for all dimensions at once
			for dim := range lanes(call.Type) {
				setLane(out, call.Type, dim, uint64(it.workItem(query, dim)))
			}
		} else if dim := it.lane(call.Args[0], 0); dim < 3 {
			setLane(out, call.Type, 0, uint64(it.workItem(query, int(dim))))
		} else {
			setLane(out, call.Type, 0, bit(strings.HasSuffix(query, "size") || query == "num_groups"))
		}
	}
}

// linearID numbers the work-items that have the given query for an id and the given one for a size.
func linearID(id, size string) builtin {
	return func(it *item, call *ir.Value, out []byte) {
		linear := 0
		for dim := 2; dim >= 0; dim-- {
			linear = linear*it.workItem(size, dim) + it.workItem(id, dim)
		}
		setLane(out, call.Type, 0, uint64(linear))
	}
}

// implicitFunction returns an implicit argument to a function that is not passed it.
func implicitFunction(name string) builtin {
	return func(it *item, _ *ir.Value, out []byte) {
		data, _ := it.implicit(name) // the table of built-ins names only those it knows
		clear(out)
		copy(out, data)
	}
}

// readLocalID reads the runtime's table of local ids. The first dimension comes first; where the
// others lie depends on a SIMD width that the IR does not always show.
func (it *item) readLocalID(offset uint64, data []byte) {
	clear(data)
	switch {
	case it.SubGroupSize > 0:
		it.unsupported("the table of local ids beside sub-groups")
	case offset == 0:
		copy(data, qword(uint64(it.id[0])))
	case it.launch.GroupSize() != it.launch.Local[0]:
		it.unsupported("the table of local ids in more than one dimension")
	}
}
