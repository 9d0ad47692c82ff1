package opencl

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// An Output is what a launch left in memory.
type Output struct {
	Buffers     [][]byte
	GuardWrites []GuardWrite
}

// A GuardWrite is a changed byte just outside a buffer.
type GuardWrite struct {
	Buffer int
	Offset int // from the buffer's start: negative, or at least its length
	Got    byte
}

const minGuardSize = 2 * kernel.BufferAlign

// guardSize returns the number of bytes on each side of a buffer. It keeps the buffer aligned.
func (s *session) guardSize() int { return max(minGuardSize, s.BufferAlign) }

// guardByte returns what a guard holds at an offset from the buffer's start. It is never 0 or
// 0xff, and differs from its neighbours, so that a stray copy shows as well as a stray constant.
func guardByte(offset int) byte { return 0x40 + byte(offset*37)&0x7f }

func withGuards(data []byte, guard int) []byte {
	all := make([]byte, len(data)+2*guard)
	for i := range all {
		all[i] = guardByte(i - guard)
	}
	copy(all[guard:], data)
	return all
}

// add appends a buffer, given with its guards.
func (o *Output) add(all []byte, guard int) {
	size := len(all) - 2*guard
	for i, got := range all {
		if offset := i - guard; (offset < 0 || offset >= size) && got != guardByte(offset) {
			o.GuardWrites = append(o.GuardWrites, GuardWrite{len(o.Buffers), offset, got})
		}
	}
	o.Buffers = append(o.Buffers, all[guard:guard+size])
}

// launch runs one kernel of a built program on fresh buffers.
func (s *session) launch(program handle, l *kernel.Launch) (_ Output, err error) {
	var status Status
	k := s.createKernel(program, l.Kernel, &status)
	if status != success {
		return Output{}, check("clCreateKernel", status)
	}
	var blocks []block
	defer func() {
		var call *CallError
		if errors.As(err, &call) && call.Ran {
			return // after a fault a release can block, and the process is about to be ended
		}
		s.releaseKernel(k)
		for _, b := range blocks {
			b.free()
		}
	}()
	if blocks, err = s.allocate(k, l); err != nil {
		return Output{}, err
	}
	if err := s.setArgs(k, l, blocks); err != nil {
		return Output{}, err
	}
	if err := s.checkLimits(k, l); err != nil {
		return Output{}, err
	}
	var event handle
	global, local := sizes(l.Global), sizes(l.Local)
	if status := s.enqueueKernel(s.queue, k, uint32(l.Dims), nil, global, local, 0, nil, &event); status != success {
		return Output{}, check("clEnqueueNDRangeKernel", status)
	}
	output, err := s.await(event, l, blocks)
	if call := (*CallError)(nil); errors.As(err, &call) {
		call.Ran = true
	}
	return output, err
}

func sizes(n [3]int) *[3]uintptr { return &[3]uintptr{uintptr(n[0]), uintptr(n[1]), uintptr(n[2])} }

// allocate returns a block for each buffer. The caller frees them, even after an error.
func (s *session) allocate(k handle, l *kernel.Launch) ([]block, error) {
	indirect := slices.ContainsFunc(l.Args, func(arg kernel.Arg) bool { return len(arg.Pointers) > 0 })
	newBlock := s.newBufferObject
	if indirect {
		if s.shared == nil {
			return nil, &LimitError{"pointers inside an argument need USM or SVM, and the device has neither"}
		}
		newBlock = s.newSharedBlock
	}
	var blocks []block
	var addresses []handle
	for _, buffer := range l.Buffers {
		b, err := newBlock(withGuards(buffer.Data, s.guardSize()))
		if err != nil {
			return blocks, err
		}
		blocks = append(blocks, b)
		if shared, ok := b.(*sharedBlock); ok {
			addresses = append(addresses, shared.base)
		}
	}
	if len(addresses) == 0 {
		return blocks, nil
	}
	return blocks, check("clSetKernelExecInfo", s.shared.allowUse(k, addresses))
}

func (s *session) setArgs(k handle, l *kernel.Launch, blocks []block) error {
	for i, arg := range l.Args {
		var err error
		switch index := uint32(i); arg.Kind {
		case kernel.ArgBuffer:
			err = blocks[arg.Buffer].setArg(k, index)
		case kernel.ArgLocal:
			err = check("clSetKernelArg", s.setArg(k, index, uintptr(max(arg.Size, 1)), nil))
		case kernel.ArgValue:
			for _, p := range arg.Pointers {
				address := blocks[p.Buffer].(*sharedBlock).start() + uintptr(p.Offset)
				binary.LittleEndian.PutUint64(arg.Bytes[p.At:], uint64(address))
			}
			value := unsafe.Pointer(unsafe.SliceData(arg.Bytes))
			err = check("clSetKernelArg", s.setArg(k, index, uintptr(len(arg.Bytes)), value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkLimits refuses what the device cannot hold. Drivers would answer CL_OUT_OF_RESOURCES,
// which is also their word for a hang, or not check at all.
func (s *session) checkLimits(k handle, l *kernel.Launch) error {
	info := func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) Status {
		return s.getWorkGroupInfo(k, s.id, name, size, value, sizeOut)
	}
	parameterBytes := 0
	for _, arg := range l.Args {
		if arg.Kind == kernel.ArgValue {
			parameterBytes += len(arg.Bytes)
		} else {
			parameterBytes += int(unsafe.Sizeof(k))
		}
	}
	for _, limit := range []struct {
		what       string
		need, have int
	}{
		{"work-items in a group", l.GroupSize(), infoValue[int](info, kernelWorkGroupSize)},
		{"bytes of local memory", infoValue[int](info, kernelLocalMemSize), s.LocalMemory},
		{"bytes of arguments", parameterBytes, s.ParameterBytes},
	} {
		if limit.need > limit.have {
			return &LimitError{fmt.Sprintf("the kernel needs %d %s, and the device allows %d", limit.need, limit.what, limit.have)}
		}
	}
	return nil
}

// await waits for a kernel and reads back its buffers.
func (s *session) await(event handle, l *kernel.Launch, blocks []block) (Output, error) {
	if err := check("clFinish", s.finish(s.queue)); err != nil {
		return Output{}, err
	}
	if status := infoValue[Status](objectInfo(s.getEventInfo, event), eventExecutionStatus); status < 0 {
		return Output{}, check("the kernel's event", status)
	}
	s.releaseEvent(event)
	var output Output
	for i, b := range blocks {
		all := make([]byte, len(l.Buffers[i].Data)+2*s.guardSize())
		if err := b.read(all); err != nil {
			return Output{}, err
		}
		output.add(all, s.guardSize())
	}
	return output, nil
}
