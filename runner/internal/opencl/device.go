package opencl

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/igcfuzz/igcfuzz/internal/gpuhost"
)

// A Device is what a driver says about one of its devices.
type Device struct {
	Index int // in the loader's list of all platforms' devices

	Platform, PlatformVersion, PlatformVendor string
	Name, Driver                              string
	CPU, GPU                                  bool
	VendorID                                  uint32
	PCIAddress                                string // such as 0000:03:00.0, if the driver tells
	DeviceID, IPVersion                       uint32 // of an Intel GPU

	MaxSPIRVVersion               string // empty if the device takes no SPIR-V
	Half, Double, GenericPointers bool
	USM, SVM                      bool // the kinds of memory whose addresses the host knows
	SubGroupSizes                 []int
	MaxGroupSize                  int
	LocalMemory, ParameterBytes   int
	BufferAlign                   int // in bytes
}

// IsIntelGPU reports whether the device is Intel graphics hardware, under any driver.
func (d *Device) IsIntelGPU() bool { return d.GPU && d.VendorID == gpuhost.IntelVendorID }

// UsesIGC reports whether the device is an Intel GPU under Intel's driver, and not, say, Mesa's.
func (d *Device) UsesIGC() bool { return d.IsIntelGPU() && strings.Contains(d.PlatformVendor, "Intel") }

func (d *Device) String() string { return fmt.Sprintf("%s (%s)", d.Name, d.Platform) }

// A foundDevice is a device with the handles that only its worker process can use.
type foundDevice struct {
	Device
	platform, id handle
}

// findDevices lists the devices of all platforms. A platform that fails has none.
func (cl *api) findDevices() []foundDevice {
	var found []foundDevice
	for _, platform := range listHandles(cl.getPlatformIDs) {
		for _, id := range listHandles(func(count uint32, devices []handle, countOut *uint32) Status {
			return cl.getDeviceIDs(platform, deviceTypeAll, count, devices, countOut)
		}) {
			device := describe(objectInfo(cl.getPlatformInfo, platform), objectInfo(cl.getDeviceInfo, id))
			device.Index = len(found)
			found = append(found, foundDevice{device, platform, id})
		}
	}
	return found
}

func listHandles(get func(count uint32, handles []handle, countOut *uint32) Status) []handle {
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

func objectInfo(get func(handle, uint32, uintptr, unsafe.Pointer, *uintptr) Status, object handle) infoFunc {
	return func(name uint32, size uintptr, value unsafe.Pointer, sizeOut *uintptr) Status {
		return get(object, name, size, value, sizeOut)
	}
}

func infoText(get infoFunc, name uint32) string {
	return strings.Trim(string(infoList[byte](get, name)), "\x00 \n")
}

func describe(platform, device infoFunc) Device {
	kind := infoValue[uint64](device, deviceType)
	extensions := strings.Fields(infoText(device, deviceExtensions))
	has := func(extension string) bool { return slices.Contains(extensions, extension) }
	d := Device{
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
		USM:            has("cl_intel_unified_shared_memory") && infoValue[uint64](device, deviceUSMCapabilities) != 0,
		SVM:            infoValue[uint64](device, deviceSVMCapabilities) != 0,
		MaxGroupSize:   infoValue[int](device, deviceMaxWorkGroupSize),
		LocalMemory:    infoValue[int](device, deviceLocalMemSize),
		ParameterBytes: infoValue[int](device, deviceMaxParameterSize),
		BufferAlign:    int(infoValue[uint32](device, deviceMemBaseAddrAlign) / 8),
	}
	if has("cl_khr_pci_bus_info") {
		pci := infoValue[[4]uint32](device, devicePCIBusInfo)
		d.PCIAddress = fmt.Sprintf("%04x:%02x:%02x.%x", pci[0], pci[1], pci[2], pci[3])
	}
	if d.UsesIGC() {
		d.DeviceID = infoValue[uint32](device, deviceIDIntel)
		d.IPVersion = infoValue[uint32](device, deviceIPVersionIntel)
		d.SubGroupSizes = infoList[int](device, deviceSubGroupSizesIntel)
	}
	return d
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
