package params

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// maxNumbers is how many of a buffer's numbers Format shows.
const maxNumbers = 12

// Format returns a line for a case's sizes and one for each argument and buffer, with the numbers that they
// start with. It leaves out the buffers for which omit is true.
func Format(c *kernel.Case, omit func(buffer int) bool) []string {
	lines := []string{fmt.Sprintf("global %s, local %s", joinInts(c.Global[:c.Dims]), joinInts(c.Local[:c.Dims]))}
	addBuffer := func(i int, element *ir.Type) {
		if !omit(i) {
			lines = append(lines, c.Buffers[i].Name+" = "+numbers(c.Buffers[i].Data, element))
		}
	}
	for i, arg := range c.Args {
		switch param := c.Func().Params[i]; arg.Kind {
		case kernel.ArgBuffer:
			addBuffer(arg.Buffer, ElementType(c.Func(), param))
		case kernel.ArgValue:
			lines = append(lines, Name(param, i)+" = "+numbers(arg.Bytes, ValueType(param)))
			for _, p := range arg.Pointers {
				addBuffer(p.Buffer, nil)
			}
		case kernel.ArgLocal:
			lines = append(lines, fmt.Sprintf("%s = %d bytes of local memory", Name(param, i), arg.Size))
		case kernel.ArgNull:
			lines = append(lines, Name(param, i)+" = null")
		}
	}
	return lines
}

func joinInts(sizes []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", ",")
}

// numbers reads data as elements of a type, or as words if that is nil or does not fit.
func numbers(data []byte, element *ir.Type) string {
	if element == nil || element.Size() == 0 || element.StoreSize() > len(data) {
		return fmt.Sprintf("bytes % x%s", data[:min(len(data), 2*maxNumbers)], map[bool]string{true: " ..."}[len(data) > 2*maxNumbers])
	}
	var texts []string
	for at := 0; at+element.StoreSize() <= len(data); at += element.Size() {
		for _, leaf := range element.Leaves() {
			scalar := leaf.Type.Scalar()
			for lane := 0; lane < leaf.Type.NumScalars() && (lane+1)*scalar.StoreSize() <= leaf.Type.StoreSize(); lane++ {
				if len(texts) == maxNumbers {
					return strings.Join(texts, ", ") + ", ..."
				}
				texts = append(texts, number(scalar, data[at+leaf.Offset+lane*scalar.StoreSize():][:scalar.StoreSize()]))
			}
		}
	}
	return strings.Join(texts, ", ")
}

// number returns the value of a scalar's little-endian bytes.
func number(t *ir.Type, data []byte) string {
	var word [8]byte
	copy(word[:], data)
	bits := binary.LittleEndian.Uint64(word[:])
	switch t.Kind {
	case ir.KindPointer:
		return "pointer"
	case ir.KindInt:
		return strconv.FormatInt(ir.ConstInt(ir.Int(min(max(t.Bits, 2), 64)), bits).SignedInt(), 10)
	}
	return expect.FormatFloat(expect.Float(data), t.Bits)
}
