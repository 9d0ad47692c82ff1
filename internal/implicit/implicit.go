// Package implicit describes the arguments that IGC adds to a kernel to tell it about its launch.
// Those that are addresses are left to whoever lays out the memory.
package implicit

import (
	"encoding/binary"
	"slices"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// An argument has one name as a parameter in IGC's IR, and one as a field in a zebin's .ze_info.
type argument struct {
	param, field string
	value        func(*kernel.Launch) []byte
}

func zero(*kernel.Launch) []byte { return nil }

func localSize(l *kernel.Launch) []byte { return dwords(l.Local) }

func globalOffset(l *kernel.Launch) []byte { return dwords(l.Offset) }

var arguments = []argument{
	{"globalOffset", "global_id_offset", globalOffset},
	{"bufferOffset", "buffer_offset", zero},
	{"workDim", "work_dimensions", func(l *kernel.Launch) []byte { return []byte{byte(l.Dims)} }},
	{"numWorkGroups", "group_count", func(l *kernel.Launch) []byte { return dwords(GroupCounts(l)) }},
	{"globalSize", "global_size", func(l *kernel.Launch) []byte { return dwords(l.Global) }},
	{"localSize", "local_size", localSize},
	{"enqueuedLocalSize", "enqueued_local_size", localSize},
	// A zebin has this one as two: the global offset and the local size.
	{"payloadHeader", "", func(l *kernel.Launch) []byte { return slices.Concat(globalOffset(l), localSize(l)) }},
}

// Value returns the first bytes of the argument that has either name. The rest are zero.
func Value(name string, l *kernel.Launch) (data []byte, ok bool) {
	i := slices.IndexFunc(arguments, func(a argument) bool { return a.param == name || a.field == name })
	if i < 0 || name == "" {
		return nil, false
	}
	return arguments[i].value(l), true
}

// The sizes of a Block. The long one also has the enqueued local size.
const (
	ShortBlock = 128
	LongBlock  = 192
)

// Block returns the memory from which functions on the stack read the launch's sizes, given the
// addresses of the table of local ids and of the printf buffer. Its layout is IGC's implicit_args_struct.h.
func Block(size int, l *kernel.Launch, simd int, localIDs, printBuffer uint64) []byte {
	const localSizeAt, globalSizeAt, printBufferAt, offsetAt, localIDsAt, groupCountAt, enqueuedSizeAt = 4, 16, 40, 48, 72, 80, 128
	block := make([]byte, size)
	block[0], block[2], block[3] = byte(size), byte(l.Dims), byte(simd)
	copy(block[localSizeAt:], localSize(l))
	for dim, items := range l.Global {
		binary.LittleEndian.PutUint64(block[globalSizeAt+8*dim:], uint64(items))
		binary.LittleEndian.PutUint64(block[offsetAt+8*dim:], uint64(l.Offset[dim]))
	}
	binary.LittleEndian.PutUint64(block[printBufferAt:], printBuffer)
	binary.LittleEndian.PutUint64(block[localIDsAt:], localIDs)
	copy(block[groupCountAt:], dwords(GroupCounts(l)))
	copy(block[enqueuedSizeAt:], localSize(l))
	return block
}

// GroupCounts returns the number of work-groups in each dimension.
func GroupCounts(l *kernel.Launch) [3]int {
	return [3]int{l.Global[0] / l.Local[0], l.Global[1] / l.Local[1], l.Global[2] / l.Local[2]}
}

func dwords(sizes [3]int) (data []byte) {
	for _, size := range sizes {
		data = binary.LittleEndian.AppendUint32(data, uint32(size))
	}
	return data
}
