package opencl

import (
	"fmt"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A handle is any OpenCL object, or an address in device memory.
type handle = uintptr

// An infoFunc is a clGet*Info function with its objects bound.
type infoFunc func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status

// api holds the loader's entry points.
type api struct {
	getPlatformIDs   func(count uint32, platforms []handle, countOut *uint32) status
	getPlatformInfo  func(platform handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status
	getExtension     func(platform handle, function string) uintptr
	getDeviceIDs     func(platform handle, kinds uint64, count uint32, devices []handle, countOut *uint32) status
	getDeviceInfo    func(device handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status
	createContext    func(properties uintptr, count uint32, device *handle, notify, user uintptr, out *status) handle
	createQueue      func(context, device handle, properties uint64, out *status) handle
	createProgram    func(context handle, il []byte, size uintptr, out *status) handle
	buildProgram     func(program handle, count uint32, device *handle, options string, notify, user uintptr) status
	getBuildInfo     func(program, device handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status
	getProgramInfo   func(program handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status
	releaseProgram   func(program handle) status
	createKernel     func(program handle, name string, out *status) handle
	setArg           func(kernel handle, index uint32, size uintptr, value unsafe.Pointer) status
	setExecInfo      func(kernel handle, name uint32, size uintptr, value unsafe.Pointer) status
	getWorkGroupInfo func(kernel, device handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status
	getSubGroupInfo  func(kernel, device handle, name uint32, localSize uintptr, local *[3]uintptr, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status
	releaseKernel    func(kernel handle) status
	createBuffer     func(context handle, flags uint64, size uintptr, data []byte, out *status) handle
	createSubBuffer  func(buffer handle, flags uint64, kind uint32, region *[2]uintptr, out *status) handle
	readBuffer       func(queue, buffer handle, block uint32, offset, size uintptr, data []byte, waits uint32, waitList, event *handle) status
	releaseBuffer    func(buffer handle) status
	enqueueKernel    func(queue, kernel handle, dims uint32, offset, global, local *[3]uintptr, waits uint32, waitList, event *handle) status
	finish           func(queue handle) status
	getEventInfo     func(event handle, name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status
	releaseEvent     func(event handle) status

	library driver.Library
}

func loadAPI(name string) (*api, error) {
	library, err := driver.OpenLoader(name)
	if err != nil {
		return nil, err
	}
	cl := &api{library: library}
	err = driver.Bind(library.Symbol, map[string]any{
		"clGetPlatformIDs":                         &cl.getPlatformIDs,
		"clGetPlatformInfo":                        &cl.getPlatformInfo,
		"clGetExtensionFunctionAddressForPlatform": &cl.getExtension,
		"clGetDeviceIDs":                           &cl.getDeviceIDs,
		"clGetDeviceInfo":                          &cl.getDeviceInfo,
		"clCreateContext":                          &cl.createContext,
		"clCreateCommandQueue":                     &cl.createQueue,
		"clCreateProgramWithIL":                    &cl.createProgram,
		"clBuildProgram":                           &cl.buildProgram,
		"clGetProgramBuildInfo":                    &cl.getBuildInfo,
		"clGetProgramInfo":                         &cl.getProgramInfo,
		"clReleaseProgram":                         &cl.releaseProgram,
		"clCreateKernel":                           &cl.createKernel,
		"clSetKernelArg":                           &cl.setArg,
		"clSetKernelExecInfo":                      &cl.setExecInfo,
		"clGetKernelWorkGroupInfo":                 &cl.getWorkGroupInfo,
		"clGetKernelSubGroupInfo":                  &cl.getSubGroupInfo,
		"clReleaseKernel":                          &cl.releaseKernel,
		"clCreateBuffer":                           &cl.createBuffer,
		"clCreateSubBuffer":                        &cl.createSubBuffer,
		"clEnqueueReadBuffer":                      &cl.readBuffer,
		"clReleaseMemObject":                       &cl.releaseBuffer,
		"clEnqueueNDRangeKernel":                   &cl.enqueueKernel,
		"clFinish":                                 &cl.finish,
		"clGetEventInfo":                           &cl.getEventInfo,
		"clReleaseEvent":                           &cl.releaseEvent,
	})
	if err != nil {
		return nil, &driver.LoaderError{Message: fmt.Sprintf("%s is older than OpenCL 2.1: %v", name, err)}
	}
	return cl, nil
}

// infoList returns an array property, or nil if the driver does not know the property.
func infoList[T any](get infoFunc, name uint32) []T {
	var size uintptr
	var element T
	if get(name, 0, nil, &size) != success || size < unsafe.Sizeof(element) {
		return nil
	}
	list := make([]T, size/unsafe.Sizeof(element)+1) // one spare, should the size be no multiple
	if get(name, size, unsafe.Pointer(&list[0]), nil) != success {
		return nil
	}
	return list[:len(list)-1]
}

// infoValue returns a scalar property, or zero if the driver does not know the property.
func infoValue[T any](get infoFunc, name uint32) T {
	var value, zero T
	if get(name, unsafe.Sizeof(value), unsafe.Pointer(&value), nil) != success {
		return zero
	}
	return value
}

// Constants of CL/cl.h and CL/cl_ext.h.
const (
	clTrue = 1

	platformVersion = 0x0901
	platformName    = 0x0902
	platformVendor  = 0x0903

	deviceTypeCPU = 1 << 1
	deviceTypeGPU = 1 << 2
	deviceTypeAll = 0xffffffff

	deviceType                = 0x1000
	deviceVendorID            = 0x1001
	deviceMaxWorkGroupSize    = 0x1004
	deviceMaxParameterSize    = 0x1017
	deviceMemBaseAddrAlign    = 0x1019
	deviceLocalMemSize        = 0x1023
	deviceName                = 0x102b
	driverVersion             = 0x102d
	deviceVersion             = 0x102f
	deviceExtensions          = 0x1030
	deviceSVMCapabilities     = 0x1053
	deviceILVersion           = 0x105b
	deviceGenericAddressSpace = 0x1069
	deviceSubGroupSizesIntel  = 0x4108
	devicePCIBusInfo          = 0x410f
	deviceUSMCapabilities     = 0x4191
	deviceIPVersionIntel      = 0x4250
	deviceIDIntel             = 0x4251

	memReadWrite     = 1 << 0
	memCopyHostPtr   = 1 << 5
	bufferTypeRegion = 0x1220

	programBinarySizes = 0x1165
	programBinaries    = 0x1166
	programBuildLog    = 0x1183

	kernelWorkGroupSize   = 0x11b0
	kernelLocalMemSize    = 0x11b2
	kernelMaxSubGroupSize = 0x2033
	execInfoSVMPointers   = 0x11b6
	execInfoUSMIndirect   = 0x4201
	eventExecutionStatus  = 0x11d3
)
