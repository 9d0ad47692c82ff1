package igc

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// EmptyKernel returns a SPIR-V module whose one kernel, "k", does nothing. If like is a module, the result
// declares the same version, capabilities and extensions.
func EmptyKernel(like []byte) []byte {
	const magic, headerSize, opExtension, opCapability = 0x07230203, 20, 10, 17
	order := binary.LittleEndian
	version, end := uint32(0x10000), headerSize
	var declarations []byte
	if len(like) >= headerSize && order.Uint32(like) == magic {
		for end+4 <= len(like) {
			op, size := order.Uint16(like[end:]), 4*int(order.Uint16(like[end+2:]))
			if op != opCapability && op != opExtension || size == 0 || end+size > len(like) {
				break
			}
			end += size
		}
		version, declarations = order.Uint32(like[4:]), like[headerSize:end]
	}
	module, _ := binary.Append(nil, order, []uint32{
		magic, version, 0, 5, 0, // then generator, bound and schema
		2<<16 | opCapability, 4, // Addresses
		2<<16 | opCapability, 6, // Kernel
	})
	module, _ = binary.Append(append(module, declarations...), order, []uint32{
		3<<16 | 14, 2, 2, // OpMemoryModel Physical64 OpenCL
		4<<16 | 15, 6, 3, 'k', // OpEntryPoint Kernel %3 "k"
		2<<16 | 19, 1, // %1 = OpTypeVoid
		3<<16 | 33, 2, 1, // %2 = OpTypeFunction %1
		5<<16 | 54, 1, 3, 0, 2, // %3 = OpFunction %1 None %2
		2<<16 | 248, 4, // %4 = OpLabel
		1<<16 | 253, // OpReturn
		1<<16 | 56,  // OpFunctionEnd
	})
	return module
}

// explainRejection makes a rejection Unsupported if a kernel that does nothing is rejected in the
// same words. Old releases exit without a word on a SPIR-V version that they do not know.
func (c *Compiler) explainRejection(ctx context.Context, job Job, rejection *process.Failure) error {
	job.SPIRV, job.DumpDir = EmptyKernel(job.SPIRV), ""
	_, err := c.compileByCommand(ctx, job)
	f, ok := errors.AsType[*process.Failure](err)
	if err != nil && !ok {
		return err
	}
	if ok && f.Kind == process.Rejected && f.Message == rejection.Message {
		rejection.Kind, rejection.Message = process.Unsupported, LacksDeclarations(job.SPIRV, f.Message)
	}
	return rejection
}

// LacksDeclarations words the rejection of an EmptyKernel.
func LacksDeclarations(module []byte, message string) string {
	return fmt.Sprintf("SPIR-V %d.%d with these capabilities, extensions and options (%s)", module[6], module[5], message)
}
