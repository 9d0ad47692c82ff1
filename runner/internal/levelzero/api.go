package levelzero

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A handle is any Level Zero object, or an address in device memory.
type handle = uintptr

// api holds the loader's entry points.
type api struct {
	init                 func(flags uint32) result
	getDrivers           func(count *uint32, drivers []handle) result
	getAPIVersion        func(driver handle, version *version) result
	getDriverProperties  func(driver handle, properties *driverProperties) result
	getDevices           func(driver handle, count *uint32, devices []handle) result
	getDeviceProperties  func(device handle, properties *deviceProperties) result
	getComputeProperties func(device handle, properties *computeProperties) result
	getModuleProperties  func(device handle, properties *moduleProperties) result
	getPCIProperties     func(device handle, properties *pciProperties) result
	getQueueGroups       func(device handle, count *uint32, groups []queueGroup) result
	createContext        func(driver handle, desc *flagsDesc, context *handle) result
	createQueue          func(context, device handle, desc *queueDesc, queue *handle) result
	createList           func(context, device handle, desc *listDesc, list *handle) result
	createModule         func(context, device handle, desc *moduleDesc, module, log *handle) result
	getLog               func(log handle, size *uintptr, text []byte) result
	destroyLog           func(log handle) result
	getBinary            func(module handle, size *uintptr, binary []byte) result
	destroyModule        func(module handle) result
	createKernel         func(module handle, desc *kernelDesc, kernel *handle) result
	getKernelProperties  func(kernel handle, properties *kernelProperties) result
	setGroupSize         func(kernel handle, x, y, z uint32) result
	setGlobalOffset      func(kernel handle, x, y, z uint32) result
	setArg               func(kernel handle, index uint32, size uintptr, value unsafe.Pointer) result
	setIndirectAccess    func(kernel handle, flags uint32) result
	destroyKernel        func(kernel handle) result
	allocateDevice       func(context handle, desc *deviceMemoryDesc, size, align uintptr, device handle, address *handle) result
	allocateHost         func(context handle, desc *flagsDesc, size, align uintptr, address **byte) result
	free                 func(context, address handle) result
	appendCopy           func(list, to, from handle, size uintptr, signal handle, waits uint32, waitList *handle) result
	appendLaunch         func(list, kernel handle, groups *[3]uint32, signal handle, waits uint32, waitList *handle) result
	closeList            func(list handle) result
	resetList            func(list handle) result
	execute              func(queue handle, count uint32, lists *handle, fence handle) result
	synchronize          func(queue handle, nanoseconds uint64) result
}

func loadAPI(name string) (*api, error) {
	library, err := driver.OpenLoader(name)
	if err != nil {
		return nil, err
	}
	ze := new(api)
	err = driver.Bind(library.Symbol, map[string]any{
		"zeInit":                                 &ze.init,
		"zeDriverGet":                            &ze.getDrivers,
		"zeDriverGetApiVersion":                  &ze.getAPIVersion,
		"zeDriverGetProperties":                  &ze.getDriverProperties,
		"zeDeviceGet":                            &ze.getDevices,
		"zeDeviceGetProperties":                  &ze.getDeviceProperties,
		"zeDeviceGetComputeProperties":           &ze.getComputeProperties,
		"zeDeviceGetModuleProperties":            &ze.getModuleProperties,
		"zeDevicePciGetPropertiesExt":            &ze.getPCIProperties,
		"zeDeviceGetCommandQueueGroupProperties": &ze.getQueueGroups,
		"zeContextCreate":                        &ze.createContext,
		"zeCommandQueueCreate":                   &ze.createQueue,
		"zeCommandListCreate":                    &ze.createList,
		"zeModuleCreate":                         &ze.createModule,
		"zeModuleBuildLogGetString":              &ze.getLog,
		"zeModuleBuildLogDestroy":                &ze.destroyLog,
		"zeModuleGetNativeBinary":                &ze.getBinary,
		"zeModuleDestroy":                        &ze.destroyModule,
		"zeKernelCreate":                         &ze.createKernel,
		"zeKernelGetProperties":                  &ze.getKernelProperties,
		"zeKernelSetGroupSize":                   &ze.setGroupSize,
		"zeKernelSetGlobalOffsetExp":             &ze.setGlobalOffset,
		"zeKernelSetArgumentValue":               &ze.setArg,
		"zeKernelSetIndirectAccess":              &ze.setIndirectAccess,
		"zeKernelDestroy":                        &ze.destroyKernel,
		"zeMemAllocDevice":                       &ze.allocateDevice,
		"zeMemAllocHost":                         &ze.allocateHost,
		"zeMemFree":                              &ze.free,
		"zeCommandListAppendMemoryCopy":          &ze.appendCopy,
		"zeCommandListAppendLaunchKernel":        &ze.appendLaunch,
		"zeCommandListClose":                     &ze.closeList,
		"zeCommandListReset":                     &ze.resetList,
		"zeCommandQueueExecuteCommandLists":      &ze.execute,
		"zeCommandQueueSynchronize":              &ze.synchronize,
	})
	if err != nil {
		return nil, &driver.LoaderError{Message: fmt.Sprintf("%s is older than Level Zero 1.3: %v", name, err)}
	}
	return ze, nil
}

// A result is a ze_result_t.
type result uint32

const (
	success               result = 0
	deviceLost            result = 0x70000001
	outOfHostMemory       result = 0x70000002
	deviceRequiresReset   result = 0x70000006
	dependencyUnavailable result = 0x70020000
)

var resultNames = map[result]string{
	deviceLost: "DEVICE_LOST", outOfHostMemory: "OUT_OF_HOST_MEMORY", 0x70000003: "OUT_OF_DEVICE_MEMORY",
	0x70000004: "MODULE_BUILD_FAILURE", 0x70000005: "MODULE_LINK_FAILURE", deviceRequiresReset: "DEVICE_REQUIRES_RESET",
	0x70010000: "INSUFFICIENT_PERMISSIONS", 0x70010001: "NOT_AVAILABLE", dependencyUnavailable: "DEPENDENCY_UNAVAILABLE",
	0x78000001: "UNINITIALIZED", 0x78000002: "UNSUPPORTED_VERSION", 0x78000003: "UNSUPPORTED_FEATURE",
	0x78000004: "INVALID_ARGUMENT", 0x78000005: "INVALID_NULL_HANDLE", 0x78000007: "INVALID_NULL_POINTER",
	0x78000008: "INVALID_SIZE", 0x78000009: "UNSUPPORTED_SIZE", 0x7800000c: "INVALID_ENUMERATION",
	0x7800000f: "INVALID_NATIVE_BINARY", 0x78000011: "INVALID_KERNEL_NAME", 0x78000013: "INVALID_GROUP_SIZE_DIMENSION",
	0x78000015: "INVALID_KERNEL_ARGUMENT_INDEX", 0x78000016: "INVALID_KERNEL_ARGUMENT_SIZE",
	0x78000018: "INVALID_MODULE_UNLINKED", 0x7ffffffe: "UNKNOWN",
}

var causes = map[result]driver.Cause{
	outOfHostMemory:       driver.HostTrouble,
	dependencyUnavailable: driver.HostTrouble, // libigc does not load
	deviceLost:            driver.DeviceLost,
	deviceRequiresReset:   driver.DeviceLost,
}

// check turns the result of a call into an error.
func check(function string, code result) error {
	if code == success {
		return nil
	}
	return failure(function, code)
}

func failure(function string, code result) *driver.CallError {
	name := "ZE_RESULT_ERROR_" + cmp.Or(resultNames[code], fmt.Sprintf("%#x", uint32(code)))
	return &driver.CallError{Function: function, Status: name, Cause: causes[code]}
}

// sized calls a function twice, for the number of elements and then for the elements.
func sized[T any, N uint32 | uintptr](blank T, get func(count *N, elements []T) result) []T {
	var count N
	if get(&count, nil) != success || count == 0 {
		return nil
	}
	elements := slices.Repeat([]T{blank}, int(count))
	if get(&count, elements) != success {
		return nil
	}
	return elements[:count]
}
