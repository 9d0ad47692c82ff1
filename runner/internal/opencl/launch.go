package opencl

import (
	"unsafe"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

func (p *program) Launch(l *kernel.Launch) (_ driver.Output, err error) {
	s := p.session
	var code status
	k := s.createKernel(p.handle, l.Kernel, &code)
	if code != success {
		return driver.Output{}, check("clCreateKernel", code)
	}
	var blocks []block
	defer func() {
		if driver.MayBlock(err) {
			return
		}
		s.releaseKernel(k)
		for _, b := range blocks {
			b.free()
		}
	}()
	if blocks, err = s.allocate(k, l); err != nil {
		return driver.Output{}, err
	}
	if err := s.setArgs(k, l, blocks); err != nil {
		return driver.Output{}, err
	}
	if err := s.checkLimits(k, l); err != nil {
		return driver.Output{}, err
	}
	var event handle
	global, local := sizes(l.Global), sizes(l.Local)
	if code := s.enqueueKernel(s.queue, k, uint32(l.Dims), sizes(l.Offset), global, local, 0, nil, &event); code != success {
		return driver.Output{}, check("clEnqueueNDRangeKernel", code)
	}
	output, err := s.await(event, l, blocks)
	if err == nil {
		output.SubGroupSize = s.subGroupSize(k, l)
	}
	return output, driver.AfterSubmission(err)
}

// subGroupSize returns 0 if the device has no sub-groups.
func (s *session) subGroupSize(k handle, l *kernel.Launch) int {
	return infoValue[int](func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status {
		return s.getSubGroupInfo(k, s.id, name, uintptr(l.Dims)*unsafe.Sizeof(size), sizes(l.Local), size, value, sizeOut)
	}, kernelMaxSubGroupSize)
}

func sizes(n [3]int) *[3]uintptr { return &[3]uintptr{uintptr(n[0]), uintptr(n[1]), uintptr(n[2])} }

// allocate returns a block for each buffer. The caller frees them, even after an error.
func (s *session) allocate(k handle, l *kernel.Launch) ([]block, error) {
	newBlock := s.newBufferObject
	if driver.IsIndirect(l) {
		if s.shared == nil {
			return nil, &driver.LimitError{Message: "pointers inside an argument need USM or SVM, and the device has neither"}
		}
		newBlock = s.newSharedBlock
	}
	var blocks []block
	var addresses []handle
	for _, buffer := range l.Buffers {
		b, err := newBlock(driver.WithGuards(buffer.Data, s.GuardSize()))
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
		case kernel.ArgNull:
			err = check("clSetKernelArg", s.setArg(k, index, unsafe.Sizeof(k), nil))
		case kernel.ArgLocal:
			err = check("clSetKernelArg", s.setArg(k, index, uintptr(max(arg.Size, 1)), nil))
		case kernel.ArgValue:
			driver.FillPointers(arg, func(buffer int) uintptr { return blocks[buffer].(*sharedBlock).start() })
			value := unsafe.Pointer(unsafe.SliceData(arg.Bytes))
			err = check("clSetKernelArg", s.setArg(k, index, uintptr(len(arg.Bytes)), value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) checkLimits(k handle, l *kernel.Launch) error {
	info := func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status {
		return s.getWorkGroupInfo(k, s.id, name, size, value, sizeOut)
	}
	return s.CheckLimits(l, infoValue[int](info, kernelWorkGroupSize), infoValue[int](info, kernelLocalMemSize))
}

// await waits for a kernel and reads back its buffers.
func (s *session) await(event handle, l *kernel.Launch, blocks []block) (driver.Output, error) {
	if err := check("clFinish", s.finish(s.queue)); err != nil {
		return driver.Output{}, err
	}
	if code := infoValue[status](objectInfo(s.getEventInfo, event), eventExecutionStatus); code < 0 {
		return driver.Output{}, check("the kernel's event", code)
	}
	s.releaseEvent(event)
	var output driver.Output
	for i, b := range blocks {
		all := make([]byte, len(l.Buffers[i].Data)+2*s.GuardSize())
		if err := b.read(all); err != nil {
			return driver.Output{}, err
		}
		output.Add(all, s.GuardSize())
	}
	return output, nil
}
