package levelzero

import (
	"bytes"
	"math"
	"runtime"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A block is one buffer between its guards, in device memory, with a copy that the host can reach.
type block struct {
	device handle
	host   []byte
}

func (b block) hostAddress() handle { return uintptr(unsafe.Pointer(unsafe.SliceData(b.host))) }

// A launch is a kernel object and its memory.
type launch struct {
	*session
	*kernel.Launch
	kernel       handle
	blocks       []block
	subGroupSize int
}

func (m *module) Launch(what *kernel.Launch) (output driver.Output, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	l := &launch{session: m.session, Launch: what}
	desc := kernelDesc{header: header{kind: kindKernelDesc}, name: pinned(&pins, l.Kernel)}
	if err := check("zeKernelCreate", l.createKernel(m.handle, &desc, &l.kernel)); err != nil {
		return output, err
	}
	defer func() {
		if !driver.MayBlock(err) {
			l.release()
		}
	}()
	for _, step := range []func() error{l.upload, l.setArgs, l.appendKernel} {
		if err := step(); err != nil {
			return output, err
		}
	}
	if err = l.submit(); err == nil {
		err = l.copyAll(func(b block) (to, from handle) { return b.hostAddress(), b.device })
	}
	if err != nil {
		return output, driver.AfterSubmission(err)
	}
	for _, b := range l.blocks {
		output.Add(bytes.Clone(b.host), l.GuardSize())
	}
	output.SubGroupSize = l.subGroupSize
	return output, nil
}

func (l *launch) release() {
	l.resetList(l.list) // it may hold the commands of a launch that was refused
	l.destroyKernel(l.kernel)
	for _, b := range l.blocks {
		for _, address := range []handle{b.device, b.hostAddress()} {
			if address != 0 {
				l.free(l.context, address)
			}
		}
	}
}

func (l *launch) upload() error {
	l.blocks = make([]block, len(l.Buffers))
	for i, buffer := range l.Buffers {
		data := driver.WithGuards(buffer.Data, l.GuardSize())
		size, b := uintptr(len(data)), &l.blocks[i]
		var host *byte
		if code := l.allocateHost(l.context, &flagsDesc{header: header{kind: kindHostMemoryDesc}}, size, kernel.BufferAlign, &host); code != success {
			return check("zeMemAllocHost", code)
		}
		b.host = unsafe.Slice(host, size)
		copy(b.host, data)
		desc := deviceMemoryDesc{header: header{kind: kindDeviceMemoryDesc}}
		if code := l.allocateDevice(l.context, &desc, size, kernel.BufferAlign, l.id, &b.device); code != success {
			return check("zeMemAllocDevice", code)
		}
	}
	return l.copyAll(func(b block) (to, from handle) { return b.device, b.hostAddress() })
}

// copyAll copies every block in the direction that ends gives, and waits.
func (l *launch) copyAll(ends func(block) (to, from handle)) error {
	for _, b := range l.blocks {
		to, from := ends(b)
		if code := l.appendCopy(l.list, to, from, uintptr(len(b.host)), 0, 0, nil); code != success {
			return check("zeCommandListAppendMemoryCopy", code)
		}
	}
	return l.submit()
}

// start returns the device address of a buffer's first byte.
func (l *launch) start(buffer int) handle { return l.blocks[buffer].device + uintptr(l.GuardSize()) }

func (l *launch) setArgs() error {
	for i, arg := range l.Args {
		var size uintptr
		var value unsafe.Pointer
		switch arg.Kind {
		case kernel.ArgBuffer:
			address := l.start(arg.Buffer)
			size, value = unsafe.Sizeof(address), unsafe.Pointer(&address)
		case kernel.ArgNull:
			size = unsafe.Sizeof(l.kernel)
		case kernel.ArgLocal:
			size = uintptr(max(arg.Size, 1))
		case kernel.ArgValue:
			driver.FillPointers(arg, l.start)
			size, value = uintptr(len(arg.Bytes)), unsafe.Pointer(unsafe.SliceData(arg.Bytes))
		}
		if code := l.setArg(l.kernel, uint32(i), size, value); code != success {
			return check("zeKernelSetArgumentValue", code)
		}
	}
	if driver.IsIndirect(l.Launch) {
		return check("zeKernelSetIndirectAccess", l.setIndirectAccess(l.kernel, accessDeviceMemory))
	}
	return nil
}

func (l *launch) appendKernel() error {
	compiled := kernelProperties{header: header{kind: kindKernelProperties}}
	if code := l.getKernelProperties(l.kernel, &compiled); code != success {
		return check("zeKernelGetProperties", code)
	}
	l.subGroupSize = int(compiled.subGroupSize)
	// Older drivers leave the arguments out of a kernel's local memory.
	localArguments := 0
	for _, arg := range l.Args {
		localArguments += arg.Size
	}
	err := l.CheckLimits(l.Launch, int(compiled.subGroupSize*compiled.maxSubGroups), max(int(compiled.localMemory), localArguments))
	if err != nil {
		return err
	}
	var size, groups [3]uint32
	for i := range size {
		size[i], groups[i] = uint32(l.Local[i]), uint32(l.Global[i]/l.Local[i])
	}
	if code := l.setGroupSize(l.kernel, size[0], size[1], size[2]); code != success {
		return check("zeKernelSetGroupSize", code)
	}
	if l.Offset != [3]int{} {
		if code := l.setGlobalOffset(l.kernel, uint32(l.Offset[0]), uint32(l.Offset[1]), uint32(l.Offset[2])); code != success {
			return check("zeKernelSetGlobalOffsetExp", code)
		}
	}
	return check("zeCommandListAppendLaunchKernel", l.appendLaunch(l.list, l.kernel, &groups, 0, 0, nil))
}

// submit runs the command list, waits, and empties it. The supervisor limits the wait.
func (s *session) submit() error {
	if code := s.closeList(s.list); code != success {
		return check("zeCommandListClose", code)
	}
	list := s.list
	if code := s.execute(s.queue, 1, &list, 0); code != success {
		return check("zeCommandQueueExecuteCommandLists", code)
	}
	if code := s.synchronize(s.queue, math.MaxUint64); code != success {
		return check("zeCommandQueueSynchronize", code)
	}
	return check("zeCommandListReset", s.resetList(s.list))
}
