package driver

import (
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
)

// A Device is what a driver says about one of its devices.
type Device struct {
	Index int // in the loader's list of all drivers' devices

	Platform, PlatformVersion, PlatformVendor string
	Name, Driver                              string
	CPU, GPU                                  bool
	VendorID                                  uint32
	PCIAddress                                string // such as 0000:03:00.0, if the driver tells
	DeviceID, IPVersion                       uint32 // of an Intel GPU

	MaxSPIRVVersion               string // empty if the device takes no SPIR-V
	Half, Double, GenericPointers bool
	KnownAddresses                bool // the host can learn a buffer's address, and so put it in an argument
	SubGroupSizes                 []int
	MaxGroupSize                  int
	LocalMemory, ParameterBytes   int
	BufferAlign                   int // in bytes
}

// IsIntelGPU reports whether the device is Intel graphics hardware, under any driver.
func (d *Device) IsIntelGPU() bool { return d.GPU && d.VendorID == gpu.IntelVendorID }

// UsesIGC reports whether the device is an Intel GPU under Intel's driver, and not, say, Mesa's.
func (d *Device) UsesIGC() bool { return d.IsIntelGPU() && strings.Contains(d.PlatformVendor, "Intel") }

func (d *Device) String() string { return fmt.Sprintf("%s (%s)", d.Name, d.Platform) }

// PCIAddress formats a domain, bus, device and function as sysfs does.
func PCIAddress(at [4]uint32) string {
	return fmt.Sprintf("%04x:%02x:%02x.%x", at[0], at[1], at[2], at[3])
}
