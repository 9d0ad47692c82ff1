package opencl

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A foundDevice is a device with the handles that only its worker process can use.
type foundDevice struct {
	driver.Device
	platform, id handle
	usm, svm     bool // the kinds of memory whose addresses the host knows
}

// findDevices lists the devices of all platforms. A platform that fails has none.
func (cl *api) findDevices() []foundDevice {
	var found []foundDevice
	for _, platform := range listHandles(cl.getPlatformIDs) {
		for _, id := range listHandles(func(count uint32, devices []handle, countOut *uint32) status {
			return cl.getDeviceIDs(platform, deviceTypeAll, count, devices, countOut)
		}) {
			device := describe(objectInfo(cl.getPlatformInfo, platform), objectInfo(cl.getDeviceInfo, id))
			device.Index, device.platform, device.id = len(found), platform, id
			found = append(found, device)
		}
	}
	return found
}

func listHandles(get func(count uint32, handles []handle, countOut *uint32) status) []handle {
	var count uint32
	if get(0, nil, &count) != success || count == 0 {
		return nil
	}
	handles := make([]handle, count)
	if get(count, handles, nil) != success {
		return nil
	}
	return handles
}

func objectInfo(get func(handle, uint32, uintptr, unsafe.Pointer, *uintptr) status, object handle) infoFunc {
	return func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) status {
		return get(object, name, size, value, sizeOut)
	}
}

func infoText(get infoFunc, name uint32) string {
	return strings.Trim(string(infoList[byte](get, name)), "\x00 \n")
}

func describe(platform, device infoFunc) foundDevice {
	kind := infoValue[uint64](device, deviceType)
	extensions := strings.Fields(infoText(device, deviceExtensions))
	has := func(extension string) bool { return slices.Contains(extensions, extension) }
	d := driver.Device{
		Platform:        infoText(platform, platformName),
		PlatformVersion: infoText(platform, platformVersion),
		PlatformVendor:  infoText(platform, platformVendor),
		Name:            infoText(device, deviceName),
		Driver:          infoText(device, driverVersion),
		CPU:             kind&deviceTypeCPU != 0,
		GPU:             kind&deviceTypeGPU != 0,
		VendorID:        infoValue[uint32](device, deviceVendorID),
		MaxSPIRVVersion: newestSPIRV(infoText(device, deviceILVersion)),
		Half:            has("cl_khr_fp16"),
		Double:          has("cl_khr_fp64"),
		// Generic pointers are required in OpenCL 2.x, and became a property when 3.0 made them optional.
		GenericPointers: infoValue[uint32](device, deviceGenericAddressSpace) != 0 ||
			strings.HasPrefix(infoText(device, deviceVersion), "OpenCL 2."),
		MaxGroupSize:   infoValue[int](device, deviceMaxWorkGroupSize),
		LocalMemory:    infoValue[int](device, deviceLocalMemSize),
		ParameterBytes: infoValue[int](device, deviceMaxParameterSize),
		BufferAlign:    int(infoValue[uint32](device, deviceMemBaseAddrAlign) / 8),
	}
	if has("cl_khr_pci_bus_info") {
		d.PCIAddress = driver.PCIAddress(infoValue[[4]uint32](device, devicePCIBusInfo))
	}
	if d.UsesIGC() {
		d.DeviceID = infoValue[uint32](device, deviceIDIntel)
		d.IPVersion = infoValue[uint32](device, deviceIPVersionIntel)
		d.SubGroupSizes = infoList[int](device, deviceSubGroupSizesIntel)
	}
	usm := has("cl_intel_unified_shared_memory") && infoValue[uint64](device, deviceUSMCapabilities) != 0
	svm := infoValue[uint64](device, deviceSVMCapabilities) != 0
	d.KnownAddresses = usm || svm
	return foundDevice{Device: d, usm: usm, svm: svm}
}

// newestSPIRV returns the highest version in a list such as "SPIR-V_1.0 SPIR-V_1.2".
func newestSPIRV(languages string) string {
	newest := ""
	for _, language := range strings.Fields(languages) {
		if version, ok := strings.CutPrefix(language, "SPIR-V_"); ok {
			newest = max(newest, version)
		}
	}
	return newest
}
