// Package levelzero calls a Level Zero driver through its loader, in a worker of package driver.
package levelzero

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// API describes Level Zero.
var API = &driver.API{
	Name: "level-zero", Title: "Level Zero", Loader: "libze_loader.so.1", LoaderVariable: "IGCFUZZ_LEVEL_ZERO_LOADER",
	LoaderPackage: "libze1", DriverPackage: "libze-intel-gpu1",
	Only: func(library string) []string {
		return []string{"ZE_ENABLE_ALT_DRIVERS=" + library, "ZE_ENABLE_VALIDATION_LAYER=1", "ZE_ENABLE_PARAMETER_VALIDATION=1"}
	},
}

func init() { API.ServeIfWorker(new(session)) }

// A foundDevice is a device with the handles that only its worker process can use.
type foundDevice struct {
	driver.Device
	owner, id handle
}

// A session is a device, its queue, and the one command list that every submission reuses.
type session struct {
	*api
	found []foundDevice
	foundDevice
	context, queue, list handle
}

func (s *session) List(loader string) (devices []driver.Device, err error) {
	if s.api, err = loadAPI(loader); err != nil {
		return nil, err
	}
	if s.init(initGPUsOnly) != success { // no driver has a device
		return nil, nil
	}
	for _, owner := range sized(0, s.getDrivers) {
		for _, id := range sized(0, func(count *uint32, ids []handle) result { return s.getDevices(owner, count, ids) }) {
			device, err := s.describe(owner, id)
			if err != nil {
				return nil, err
			}
			device.Index = len(devices)
			devices, s.found = append(devices, device), append(s.found, foundDevice{device, owner, id})
		}
	}
	return devices, nil
}

func (s *session) describe(owner, id handle) (driver.Device, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	ip := &ipVersion{header: header{kind: kindIPVersion}}
	pins.Pin(ip)
	var apiVersion version
	about := driverProperties{header: header{kind: kindDriverProperties}}
	device := deviceProperties{header: header{kindDeviceProperties, unsafe.Pointer(ip)}}
	compute := computeProperties{header: header{kind: kindComputeProperties}}
	module := moduleProperties{header: header{kind: kindModuleProperties}}
	err := errors.Join(
		check("zeDriverGetApiVersion", s.getAPIVersion(owner, &apiVersion)),
		check("zeDriverGetProperties", s.getDriverProperties(owner, &about)),
		check("zeDeviceGetProperties", s.getDeviceProperties(id, &device)),
		check("zeDeviceGetComputeProperties", s.getComputeProperties(id, &compute)),
		check("zeDeviceGetModuleProperties", s.getModuleProperties(id, &module)))
	d := driver.Device{
		Platform: API.Title, PlatformVendor: "Intel", // nobody else has a Level Zero driver for Intel's GPUs
		Name:     unix.ByteSliceToString(device.name[:]),
		Driver:   fmt.Sprintf("%s.%d", apiVersion, about.version-intelDriverVersions),
		GPU:      device.deviceType == deviceTypeGPU,
		VendorID: device.vendorID, DeviceID: device.deviceID, IPVersion: ip.version,
		Half: module.flags&moduleHalf != 0, Double: module.flags&moduleDouble != 0,
		GenericPointers: true, KnownAddresses: true, // Level Zero requires both
		MaxGroupSize: int(compute.maxGroupSize), LocalMemory: int(compute.localMemory), ParameterBytes: int(module.parameterBytes),
	}
	if module.spirvVersion != 0 {
		d.MaxSPIRVVersion = module.spirvVersion.String()
	}
	for _, size := range compute.subGroupSizes[:compute.numSubGroupSizes] {
		d.SubGroupSizes = append(d.SubGroupSizes, int(size))
	}
	if pci := (pciProperties{header: header{kind: kindPCIProperties}}); s.getPCIProperties(id, &pci) == success {
		d.PCIAddress = driver.PCIAddress(pci.address)
	}
	return d, err
}

func (s *session) Open(index int) error {
	s.foundDevice = s.found[index]
	groups := sized(queueGroup{header: header{kind: kindQueueGroup}}, func(count *uint32, groups []queueGroup) result {
		return s.getQueueGroups(s.id, count, groups)
	})
	group := slices.IndexFunc(groups, func(g queueGroup) bool { return g.flags&groupComputes != 0 })
	if group < 0 {
		return errors.New("the device has no queue for kernels")
	}
	if code := s.createContext(s.owner, &flagsDesc{header: header{kind: kindContextDesc}}, &s.context); code != success {
		return check("zeContextCreate", code)
	}
	return errors.Join(
		check("zeCommandQueueCreate", s.createQueue(s.context, s.id, &queueDesc{header: header{kind: kindQueueDesc}, group: uint32(group)}, &s.queue)),
		check("zeCommandListCreate", s.createList(s.context, s.id, &listDesc{header: header{kind: kindListDesc}, group: uint32(group)}, &s.list)))
}

type module struct {
	*session
	handle handle
}

// Build passes OpenCL's build options as they are: the driver hands IGC those that it does not know.
func (s *session) Build(spirv []byte, options string) (driver.Program, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	desc := moduleDesc{
		header: header{kind: kindModuleDesc}, size: uintptr(len(spirv)),
		input: pinned(&pins, string(spirv)), options: pinned(&pins, options),
	}
	m := &module{session: s}
	var log handle
	code := s.createModule(s.context, s.id, &desc, &m.handle, &log)
	var text []byte
	if log != 0 {
		text = sized(0, func(size *uintptr, text []byte) result { return s.getLog(log, size, text) })
		s.destroyLog(log)
	}
	if code == success {
		return m, nil
	}
	err := failure("zeModuleCreate", code)
	err.Log = unix.ByteSliceToString(text)
	return nil, err
}

// pinned returns a C string that a structure may point to.
func pinned(pins *runtime.Pinner, text string) *byte {
	p := &append([]byte(text), 0)[0]
	pins.Pin(p)
	return p
}

func (m *module) Binary() ([]byte, error) {
	binary := sized(0, func(size *uintptr, binary []byte) result { return m.getBinary(m.handle, size, binary) })
	if binary == nil {
		return nil, errors.New("zeModuleGetNativeBinary gives no binary")
	}
	return binary, nil
}

func (m *module) Release() { m.destroyModule(m.handle) }
