package levelzero

import (
	"fmt"
	"unsafe"
)

// The structures of ze_api.h. Blank fields are those that are not used here.

// A header starts each structure.
type header struct {
	kind uint32
	next unsafe.Pointer
}

// The kinds of structure.
const (
	kindDriverProperties  = 0x1
	kindDeviceProperties  = 0x3
	kindComputeProperties = 0x4
	kindModuleProperties  = 0x5
	kindQueueGroup        = 0x6
	kindContextDesc       = 0xd
	kindQueueDesc         = 0xe
	kindListDesc          = 0xf
	kindDeviceMemoryDesc  = 0x15
	kindHostMemoryDesc    = 0x16
	kindModuleDesc        = 0x1b
	kindKernelDesc        = 0x1d
	kindKernelProperties  = 0x1e
	kindPCIProperties     = 0x10008
	kindIPVersion         = 0x1000f
)

const (
	initGPUsOnly        = 1 << 0
	deviceTypeGPU       = 1
	moduleHalf          = 1 << 0
	moduleDouble        = 1 << 1
	groupComputes       = 1 << 0
	accessDeviceMemory  = 1 << 1
	intelDriverVersions = 0x01030000 // Intel's driver gives this plus its build number
)

type version uint32

func (v version) String() string { return fmt.Sprintf("%d.%d", v>>16, v&0xffff) }

type driverProperties struct {
	header
	_       [16]byte
	version uint32
}

type deviceProperties struct {
	header
	deviceType, vendorID, deviceID uint32
	_                              [3]uint32
	_                              uint64
	_                              [7]uint32
	_                              uint64
	_                              [2]uint32
	_                              [16]byte
	name                           [256]byte
}

type ipVersion struct {
	header
	version uint32
}

type computeProperties struct {
	header
	maxGroupSize     uint32
	_                [6]uint32
	localMemory      uint32
	numSubGroupSizes uint32
	subGroupSizes    [8]uint32
}

type moduleProperties struct {
	header
	spirvVersion   version
	flags          uint32
	_              [3]uint32
	parameterBytes uint32
	_              uint32
	_              [16]byte
}

type pciProperties struct {
	header
	address [4]uint32
	_       [2]uint64
}

type queueGroup struct {
	header
	flags uint32
	_     uintptr
	_     uint32
}

// A flagsDesc describes a context, or host memory.
type flagsDesc struct {
	header
	_ uint32
}

type queueDesc struct {
	header
	group uint32
	_     [4]uint32
}

type listDesc struct {
	header
	group uint32
	_     uint32
}

type deviceMemoryDesc struct {
	header
	_ [2]uint32
}

type moduleDesc struct {
	header
	_              uint32 // the format: 0 is SPIR-V
	size           uintptr
	input, options *byte
	_              uintptr
}

type kernelDesc struct {
	header
	_    uint32
	name *byte
}

type kernelProperties struct {
	header
	_                          [6]uint32
	subGroupSize, maxSubGroups uint32
	localMemory                uint32
	_                          [2]uint32
	_                          [32]byte
}
