package driver

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// probeModule returns a kernel that every working device gets right. It is SPIR-V 1.minor for
//
//	kernel void ask(global uint *p) { *p += 0x01020304; }
//
// and is spelled out so that opening a device needs no translator.
func probeModule(minor uint32) []byte {
	const (
		uintType = iota + 1
		voidType
		pointerType
		functionType
		addend
		function
		pointer
		entry
		old
		sum
		idBound
	)
	const name = 'a' | 's'<<8 | 'k'<<16
	words := []uint32{spirvMagic, 1<<16 | minor<<8, 0, idBound, 0}
	for _, instruction := range [][]uint32{
		{opCapability, 4},                         // Addresses
		{opCapability, 6},                         // Kernel
		{14, 2, 2},                                // OpMemoryModel Physical64 OpenCL
		{15, 6, function, name},                   // OpEntryPoint Kernel
		{3, 3, 102000},                            // OpSource OpenCL_C 1.2
		{21, uintType, 32, 0},                     // OpTypeInt
		{19, voidType},                            // OpTypeVoid
		{32, pointerType, 5, uintType},            // OpTypePointer CrossWorkgroup
		{33, functionType, voidType, pointerType}, // OpTypeFunction
		{43, uintType, addend, 0x01020304},        // OpConstant
		{54, voidType, function, 0, functionType}, // OpFunction
		{55, pointerType, pointer},                // OpFunctionParameter
		{248, entry},                              // OpLabel
		{61, uintType, old, pointer},              // OpLoad
		{128, uintType, sum, old, addend},         // OpIAdd
		{62, pointer, sum},                        // OpStore
		{253},                                     // OpReturn
		{56},                                      // OpFunctionEnd
	} {
		instruction[0] |= uint32(len(instruction)) << 16
		words = append(words, instruction...)
	}
	module, _ := binary.Append(nil, binary.LittleEndian, words) // words have a fixed size
	return module
}

// Builds reports whether the driver builds a module of a version of SPIR-V, such as 1.4. If it does
// not, the worker may have ended.
func (w *Worker) Builds(ctx context.Context, version string) bool {
	return w.Build(ctx, probeModule(uint32(version[len("1.")]-'0')), "", startTimeout) == nil
}

// Probe returns an error unless the device runs a known-good kernel and gets it right. The error is
// a WrongOutput if all the calls succeed.
func (w *Worker) Probe(ctx context.Context, timeout time.Duration) error {
	if !w.hasProbe {
		if err := w.build(ctx, probeSlot, probeModule(0), "", startTimeout); err != nil {
			return err
		}
		w.hasProbe = true
	}
	one := [3]int{1, 1, 1}
	output, err := w.launch(ctx, probeSlot, &kernel.Launch{
		Kernel: "ask", Dims: 1, Global: one, Local: one,
		Args:    []kernel.Arg{{Kind: kernel.ArgBuffer}},
		Buffers: []kernel.Buffer{{Data: []byte{0x10, 0x20, 0x30, 0x40}}},
	}, timeout)
	if err == nil && !bytes.Equal(output.Buffers[0], probeOutput) {
		return WrongOutput(output.Buffers[0])
	}
	return err
}

var probeOutput = []byte{0x14, 0x23, 0x32, 0x41}

// A WrongOutput is what the known-good kernel left in its buffer.
type WrongOutput []byte

func (got WrongOutput) Error() string {
	return fmt.Sprintf("it wrote %x, not %x", []byte(got), probeOutput)
}
