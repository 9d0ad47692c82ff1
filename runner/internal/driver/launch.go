package driver

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// An Output is what a launch left in memory.
type Output struct {
	Buffers      [][]byte
	GuardWrites  []GuardWrite
	Printed      string
	SubGroupSize int // 0 if the driver does not tell
}

// A GuardWrite is a changed byte just outside a buffer.
type GuardWrite struct {
	Buffer int
	Offset int // from the buffer's start: negative, or at least its length
	Got    byte
}

// GuardSize returns the number of bytes on each side of a buffer. It keeps the buffer aligned.
func (d *Device) GuardSize() int { return max(2*kernel.BufferAlign, d.BufferAlign) }

// guardByte returns what a guard holds at an offset from the buffer's start. It is never 0 or
// 0xff, and differs from its neighbours, so that a stray copy shows as well as a stray constant.
func guardByte(offset int) byte { return 0x40 + byte(offset*37)&0x7f }

// WithGuards returns a buffer's bytes between its two guards.
func WithGuards(data []byte, guard int) []byte {
	all := make([]byte, len(data)+2*guard)
	for i := range all {
		all[i] = guardByte(i - guard)
	}
	copy(all[guard:], data)
	return all
}

// Add appends a buffer, given with its guards.
func (o *Output) Add(all []byte, guard int) {
	size := len(all) - 2*guard
	for i, got := range all {
		if offset := i - guard; (offset < 0 || offset >= size) && got != guardByte(offset) {
			o.GuardWrites = append(o.GuardWrites, GuardWrite{len(o.Buffers), offset, got})
		}
	}
	o.Buffers = append(o.Buffers, all[guard:guard+size])
}

// IsIndirect reports whether a by-value argument holds the address of a buffer.
func IsIndirect(l *kernel.Launch) bool {
	return slices.ContainsFunc(l.Args, func(arg kernel.Arg) bool { return len(arg.Pointers) > 0 })
}

// FillPointers writes into a by-value argument the addresses that it holds.
func FillPointers(arg kernel.Arg, start func(buffer int) uintptr) {
	for _, p := range arg.Pointers {
		binary.LittleEndian.PutUint64(arg.Bytes[p.At:], uint64(start(p.Buffer)+uintptr(p.Offset)))
	}
}

// CheckLimits refuses what the device cannot hold, given the compiled kernel's largest group and its
// use of local memory. A driver would answer with its word for a hang, or not check at all.
func (d *Device) CheckLimits(l *kernel.Launch, maxGroupSize, localMemory int) error {
	const pointerSize = 8
	parameterBytes := 0
	for _, arg := range l.Args {
		if arg.Kind == kernel.ArgValue {
			parameterBytes += len(arg.Bytes)
		} else {
			parameterBytes += pointerSize
		}
	}
	for _, limit := range []struct {
		what       string
		need, have int
	}{
		{"work-items in a group", l.GroupSize(), maxGroupSize},
		{"bytes of local memory", localMemory, d.LocalMemory},
		{"bytes of arguments", parameterBytes, d.ParameterBytes},
	} {
		if limit.need > limit.have {
			return &LimitError{fmt.Sprintf("the kernel needs %d %s, and the device allows %d", limit.need, limit.what, limit.have)}
		}
	}
	return nil
}

// AfterSubmission marks a call's error as one that the kernel may have caused.
func AfterSubmission(err error) error {
	if call, ok := errors.AsType[*CallError](err); ok {
		call.Ran = true
	}
	return err
}

// MayBlock reports whether releasing a launch's objects could block, as it can after a fault. The
// process is about to be ended then.
func MayBlock(err error) bool {
	call, ok := errors.AsType[*CallError](err)
	return ok && call.Ran
}
