// Package spirv turns LLVM IR into validated SPIR-V and back, with the real tools.
package spirv

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// The header of a module is five words: magic, version, generator, bound and schema.
const (
	magic      = 0x07230203
	headerSize = 20
)

// byteOrder returns the order of a module's words, or nil if data is no module.
func byteOrder(data []byte) binary.ByteOrder {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 4 && order.Uint32(data) == magic {
			return order
		}
	}
	return nil
}

// IsSPIRV reports whether data starts as a SPIR-V module does.
func IsSPIRV(data []byte) bool { return byteOrder(data) != nil }

// IsBitcode reports whether data starts as LLVM bitcode does, bare or in its wrapper.
func IsBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte("BC\xc0\xde")) || bytes.HasPrefix(data, []byte("\xde\xc0\x17\x0b"))
}

// Version returns the version in a module's header, such as 1.4, or "" if it has no header.
func Version(module []byte) string {
	if !IsSPIRV(module) || len(module) < headerSize {
		return ""
	}
	word := byteOrder(module).Uint32(module[4:])
	return fmt.Sprintf("%d.%d", byte(word>>16), byte(word>>8))
}

// An InvalidError says that a module breaks the rules of SPIR-V.
type InvalidError struct {
	Message  string // the validator's first complaint
	Function string // the name of the function that it is about, if any
	SPIRV    []byte
}

func (e *InvalidError) Error() string { return "invalid SPIR-V: " + e.Message }

var (
	complaintPosition = regexp.MustCompile(`^error: (?:line )?(?:(\d+): )*`)
	// An extension that the validator does not know shows as numbers that it does not know.
	unknownNumber = regexp.MustCompile(`Invalid (opcode|extended instruction (import|number)|[\w -]+ operand)`)
)

// Validate runs spirv-val. It returns an *InvalidError if the module is invalid, and an Unsupported
// *process.Failure if the validator cannot tell.
func Validate(ctx context.Context, module []byte) error {
	if Version(module) == "" || len(module)%4 != 0 {
		return &InvalidError{Message: "not a SPIR-V module", SPIRV: module}
	}
	_, err := filter(ctx, "spirv-val", module, "-")
	if err == nil {
		return checkAlignments(module)
	}
	f, ok := errors.AsType[*process.Failure](err)
	if !ok {
		return err
	}
	if f.Kind != process.Rejected { // the validator's own trouble says nothing about the module
		return &process.Failure{Tool: f.Tool, Kind: process.Unsupported, Message: f.Error(), Output: f.Output}
	}
	function := ""
	if position := complaintPosition.FindStringSubmatch(f.Message); position != nil {
		number, _ := strconv.Atoi(position[1]) // 0 if there is none
		function, f.Message = functionAt(module, number), f.Message[len(position[0]):]
	}
	if used := extensions(module); len(used) > 0 && unknownNumber.MatchString(f.Message) {
		f.Kind, f.Message = process.Unsupported, fmt.Sprintf("one of the extensions %s (%s)", strings.Join(used, ", "), f.Message)
		return f
	}
	return &InvalidError{Message: f.Message, Function: function, SPIRV: module}
}

// Disassemble returns a module's text, whether it is valid or not.
func Disassemble(ctx context.Context, module []byte) (string, error) {
	text, err := convert(ctx, "spirv-dis", module, "--no-color", "-")
	return string(text), err
}

// checkAlignments refuses what spirv-val lets by, and what IGC would be blamed for: llc 22 writes an alignment of 128 as -128.
func checkAlignments(module []byte) error {
	const alignment = 44
	for op, operands := range instructions(module) {
		if op != opDecorate || len(operands) < 12 || byteOrder(module).Uint32(operands[4:]) != alignment {
			continue
		}
		if n := byteOrder(module).Uint32(operands[8:]); n&(n-1) != 0 {
			return &InvalidError{Message: fmt.Sprintf("the Alignment decoration %d is not a power of two", n), SPIRV: module}
		}
	}
	return nil
}
