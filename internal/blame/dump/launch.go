package dump

import (
	"encoding/binary"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/implicit"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// What follows is the part that a runtime plays for the code in a dump.

// Where things lie in memory. Every thread has the addresses below 2^32 to itself, so all of them
// can be thread 0 of the hardware.
const (
	PayloadAddress  = 0x5000_0000
	LocalIDAddress  = PayloadAddress + 0x1000
	ScratchAddress  = 0x4000_0000
	BufferSpacing   = 1 << 33
	PrintAddress    = 0x4000_0000_0000
	GlobalAddress   = 0x4800_0000_0000 // of the module's variables
	ImplicitAddress = 0x5000_0000_0000
	ConstantAddress = 0x6000_0000_0000

	// IGC marks a local address as not null in a bit that the hardware ignores.
	LocalMark = 0x1000_0000
	LocalMask = 1<<24 - 1
)

// BufferAddress returns where one of a launch's buffers starts.
func BufferAddress(buffer int) uint64 { return uint64(buffer+1) * BufferSpacing }

// Coordinates returns the position of the item with the given linear index in a grid.
func Coordinates(linear int, size [3]int) [3]int {
	return [3]int{linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]}
}

// LocalOffset returns where an argument's block of local memory starts among those of the others.
// IGC's code adds the room that the kernel's own variables take.
func LocalOffset(l *kernel.Launch, arg int) int {
	offset := 0
	for _, earlier := range l.Args[:arg] {
		if earlier.Kind == kernel.ArgLocal {
			offset += (earlier.Size + kernel.BufferAlign - 1) &^ (kernel.BufferAlign - 1)
		}
	}
	return offset
}

// ValueBytes returns a by-value argument with the addresses in it filled in.
func ValueBytes(arg kernel.Arg) []byte {
	data := slices.Clone(arg.Bytes)
	for _, p := range arg.Pointers {
		binary.LittleEndian.PutUint64(data[p.At:], BufferAddress(p.Buffer)+uint64(p.Offset))
	}
	return data
}

// ThreadHeader returns register r0 for one thread of a work-group.
func ThreadHeader(group [3]int, thread int) []byte {
	var data []byte
	for _, dword := range [8]int{PayloadAddress, group[0], thread, 0, 0, ScratchAddress, group[1], group[2]} {
		data = binary.LittleEndian.AppendUint32(data, uint32(dword))
	}
	return data
}

// Noise returns what an unwritten byte holds. Zeros would hide many faults.
func Noise(place uint64) byte { return byte((place + 1) * 0x9e3779b97f4a7c15 >> 56) }

// ImplicitArgs returns the block from which functions called through the stack read the launch's sizes.
func ImplicitArgs(l *kernel.Launch, simd int) []byte {
	return implicit.Block(implicit.LongBlock, l, simd, LocalIDAddress, PrintAddress)
}
