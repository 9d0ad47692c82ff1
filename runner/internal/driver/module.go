package driver

import (
	"encoding/binary"
	"fmt"
)

const (
	spirvMagic   = 0x07230203
	opCapability = 17

	capabilityFloat16        = 9
	capabilityFloat64        = 10
	capabilityGenericPointer = 38
)

// Lacks names what a SPIR-V module declares and the device does not offer, or returns "". A
// driver may do anything with such a module, so nothing that it does with it would be a bug.
func (d *Device) Lacks(module []byte) string {
	const headerSize, capabilitySize = 20, 8
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(module[at:]) }
	if len(module) < headerSize || word(0) != spirvMagic {
		return "" // for the driver to refuse
	}
	if version := fmt.Sprintf("%d.%d", module[6], module[5]); version > d.MaxSPIRVVersion {
		return fmt.Sprintf("SPIR-V %s (it takes up to %s)", version, d.MaxSPIRVVersion)
	}
	// Capabilities come first in a module.
	for at := headerSize; at+capabilitySize <= len(module) && word(at) == 2<<16|opCapability; at += capabilitySize {
		switch capability := word(at + 4); {
		case capability == capabilityFloat16 && !d.Half:
			return "half (cl_khr_fp16)"
		case capability == capabilityFloat64 && !d.Double:
			return "double (cl_khr_fp64)"
		case capability == capabilityGenericPointer && !d.GenericPointers:
			return "generic pointers"
		}
	}
	return ""
}
