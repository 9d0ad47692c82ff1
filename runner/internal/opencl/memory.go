package opencl

import (
	"runtime"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A block is one buffer in device memory, between its guards.
type block interface {
	setArg(k handle, index uint32) error // passes the address behind the front guard
	read(into []byte) error              // guards included
	free()
}

// A bufferObject is a cl_mem. The kernel gets a sub-buffer that leaves out the front guard.
type bufferObject struct {
	*session
	whole, view handle
}

func (s *session) newBufferObject(data []byte) (block, error) {
	var code status
	whole := s.createBuffer(s.context, memReadWrite|memCopyHostPtr, uintptr(len(data)), data, &code)
	if code != success {
		return nil, check("clCreateBuffer", code)
	}
	// The view keeps the rear guard: a GPU drops writes past the end of a surface.
	region := [2]uintptr{uintptr(s.GuardSize()), uintptr(len(data) - s.GuardSize())}
	view := s.createSubBuffer(whole, memReadWrite, bufferTypeRegion, &region, &code)
	if code != success {
		s.releaseBuffer(whole)
		return nil, check("clCreateSubBuffer", code)
	}
	return &bufferObject{s, whole, view}, nil
}

func (b *bufferObject) setArg(k handle, index uint32) error {
	view := b.view
	return check("clSetKernelArg", b.api.setArg(k, index, unsafe.Sizeof(view), unsafe.Pointer(&view)))
}

func (b *bufferObject) read(into []byte) error {
	return check("clEnqueueReadBuffer", b.readBuffer(b.queue, b.whole, clTrue, 0, uintptr(len(into)), into, 0, nil, nil))
}

func (b *bufferObject) free() {
	b.releaseBuffer(b.view)
	b.releaseBuffer(b.whole)
}

// sharedMemory allocates memory whose device address the host knows, so that an argument can
// hold the address. Intel's USM and OpenCL's SVM differ in little but their names.
type sharedMemory struct {
	name       string
	allocate   func(size uintptr) handle
	release    func(context, address handle)
	move       func(queue handle, block uint32, to, from, size uintptr, waits uint32, waitList, event *handle) status
	setPointer func(k handle, index uint32, address handle) status
	allowUse   func(k handle, addresses []handle) status // of memory that no pointer argument names
}

func (s *session) bindUSM() (*sharedMemory, error) {
	var allocate func(context, device, properties handle, size uintptr, align uint32, out *status) handle
	m := &sharedMemory{name: "USM"}
	m.allocate = func(size uintptr) handle { return allocate(s.context, s.id, 0, size, kernel.BufferAlign, nil) }
	m.allowUse = func(k handle, _ []handle) status {
		allow := uint32(clTrue)
		return s.setExecInfo(k, execInfoUSMIndirect, unsafe.Sizeof(allow), unsafe.Pointer(&allow))
	}
	return m, driver.Bind(func(name string) uintptr { return s.getExtension(s.platform, name) }, map[string]any{
		"clDeviceMemAllocINTEL":         &allocate,
		"clMemBlockingFreeINTEL":        &m.release,
		"clEnqueueMemcpyINTEL":          &m.move,
		"clSetKernelArgMemPointerINTEL": &m.setPointer,
	})
}

func (s *session) bindSVM() (*sharedMemory, error) {
	var allocate func(context handle, flags uint64, size uintptr, align uint32) handle
	m := &sharedMemory{name: "SVM"}
	m.allocate = func(size uintptr) handle { return allocate(s.context, memReadWrite, size, kernel.BufferAlign) }
	m.allowUse = func(k handle, addresses []handle) status {
		return s.setExecInfo(k, execInfoSVMPointers, uintptr(len(addresses))*unsafe.Sizeof(k), unsafe.Pointer(&addresses[0]))
	}
	return m, driver.Bind(s.library.Symbol, map[string]any{
		"clSVMAlloc":               &allocate,
		"clSVMFree":                &m.release,
		"clEnqueueSVMMemcpy":       &m.move,
		"clSetKernelArgSVMPointer": &m.setPointer,
	})
}

// A sharedBlock is an allocation of sharedMemory.
type sharedBlock struct {
	*session
	base handle
}

func (s *session) newSharedBlock(data []byte) (block, error) {
	b := &sharedBlock{s, s.shared.allocate(uintptr(len(data)))}
	if b.base == 0 {
		return nil, check(s.shared.name+" allocation", outOfResources)
	}
	if err := b.copy(data, func(host uintptr) (to, from uintptr) { return b.base, host }); err != nil {
		b.free()
		return nil, err
	}
	return b, nil
}

// copy moves bytes between data and the block, in the direction that ends gives.
func (b *sharedBlock) copy(data []byte, ends func(host uintptr) (to, from uintptr)) error {
	var pinner runtime.Pinner
	pinner.Pin(&data[0])
	defer pinner.Unpin()
	to, from := ends(uintptr(unsafe.Pointer(&data[0])))
	return check(b.shared.name+" copy", b.shared.move(b.queue, clTrue, to, from, uintptr(len(data)), 0, nil, nil))
}

// start returns the device address of the buffer's first byte.
func (b *sharedBlock) start() handle { return b.base + uintptr(b.GuardSize()) }

func (b *sharedBlock) setArg(k handle, index uint32) error {
	return check(b.shared.name+" argument", b.shared.setPointer(k, index, b.start()))
}

func (b *sharedBlock) read(into []byte) error {
	return b.copy(into, func(host uintptr) (to, from uintptr) { return host, b.base })
}

func (b *sharedBlock) free() { b.shared.release(b.context, b.base) }
