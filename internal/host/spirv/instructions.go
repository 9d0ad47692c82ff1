package spirv

import (
	"bytes"
	"iter"
)

const (
	opName        = 5
	opExtension   = 10
	opEntryPoint  = 15
	opFunction    = 54
	opFunctionEnd = 56
	opDecorate    = 71
)

// instructions yields each opcode with its operands, as far as the module can be read.
func instructions(module []byte) iter.Seq2[uint32, []byte] {
	return func(yield func(uint32, []byte) bool) {
		if Version(module) == "" {
			return
		}
		order := byteOrder(module)
		for rest := module[headerSize:]; len(rest) >= 4; {
			word := order.Uint32(rest)
			size := int(word>>16) * 4
			if size == 0 || size > len(rest) || !yield(word&0xffff, rest[4:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

func literalString(operands []byte) string {
	text, _, _ := bytes.Cut(operands, []byte{0})
	return string(text)
}

// extensions returns the names that a module declares with OpExtension.
func extensions(module []byte) (names []string) {
	for op, operands := range instructions(module) {
		if op == opExtension {
			names = append(names, literalString(operands))
		}
	}
	return names
}

// functionAt returns the name of the function that holds an instruction, counted from 1 as
// spirv-val does. It is empty for an instruction outside any.
func functionAt(module []byte, number int) (name string) {
	names := map[[4]byte][]byte{}
	for op, operands := range instructions(module) {
		switch {
		case op == opName && len(operands) >= 4:
			names[[4]byte(operands)] = operands[4:]
		case op == opEntryPoint && len(operands) >= 8:
			names[[4]byte(operands[4:])] = operands[8:]
		case op == opFunction && len(operands) >= 8:
			name = literalString(names[[4]byte(operands[4:])])
		}
		if number--; number == 0 {
			return name
		}
		if op == opFunctionEnd {
			name = ""
		}
	}
	return ""
}
