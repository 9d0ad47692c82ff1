package minimize

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/ir"
)

// maxDataScalars bounds the values that are written out scalar by scalar.
const maxDataScalars = 1024

// isData reports whether a value of t is plain bytes: no pointers, and nothing odd or huge.
func isData(t *ir.Type) bool {
	switch t.Kind {
	case ir.KindInt, ir.KindFloat:
		return t.Bits <= 64
	case ir.KindVector:
		return isData(t.Elem) && t.Elem.Bits%8 == 0
	case ir.KindArray:
		return t.NumScalars() <= maxDataScalars && t.Len > 0 && isData(t.Elem)
	case ir.KindStruct:
		return t.NumScalars() > 0 && !slices.ContainsFunc(t.Fields, func(f *ir.Type) bool { return f.NumScalars() > 0 && !isData(f) })
	default:
		return false
	}
}

// isArgumentType reports whether OpenCL can pass a t to a kernel by value.
func isArgumentType(t *ir.Type) bool {
	return isData(t) && !t.IsAggregate() && slices.Contains([]int{8, 16, 32, 64}, t.Scalar().Bits)
}

// buildConstant makes a constant of a data type from the bits of each scalar, given its type and offset.
func buildConstant(t *ir.Type, offset int, bits func(t *ir.Type, offset int) uint64) *ir.Value {
	switch {
	case t.NumScalars() == 0:
		return ir.Zero(t)
	case t.Kind == ir.KindInt:
		return ir.ConstInt(t, bits(t, offset))
	case t.Kind == ir.KindFloat:
		return ir.ConstFloat(t, bits(t, offset))
	}
	members := make([]*ir.Value, t.NumMembers())
	for i := range members {
		members[i] = buildConstant(t.Member(i), offset+t.Offset(i), bits)
	}
	return ir.ConstAggregate(t, members...)
}

func decode(t *ir.Type, data []byte) *ir.Value {
	return buildConstant(t, 0, func(t *ir.Type, offset int) uint64 {
		var word [8]byte
		copy(word[:], data[offset:offset+t.StoreSize()])
		return binary.LittleEndian.Uint64(word[:])
	})
}

// encode returns the bytes of a constant that buildConstant made.
func encode(v *ir.Value) []byte {
	data := make([]byte, v.Type.Size())
	if v.Op != ir.OpConstAggregate {
		copy(data, binary.LittleEndian.AppendUint64(nil, v.Bits))
	}
	for i, member := range v.Args {
		copy(data[v.Type.Offset(i):], encode(member))
	}
	return data
}

// counting returns the constant of a data type whose scalars are first, first+1 and so on.
func counting(t *ir.Type, first int) *ir.Value {
	next := first - 1
	return buildConstant(t, 0, func(t *ir.Type, _ int) uint64 {
		next++
		switch {
		case t.Kind == ir.KindInt:
			return uint64(next)
		case t.Bits == 16:
			return uint64(float16.Fromfloat32(float32(next)).Bits())
		case t.Bits == 32:
			return uint64(math.Float32bits(float32(next)))
		}
		return math.Float64bits(float64(next))
	})
}

// distinctive returns the bytes of a small value of a data type, which differs from those for v's neighbours.
func distinctive(t *ir.Type, v *ir.Value) []byte { return encode(counting(t, 1+v.ID%61)) }

func isCounting(v *ir.Value) bool { return isData(v.Type) && sameConstant(v, counting(v.Type, 1)) }

func sameConstant(a, b *ir.Value) bool {
	return a.Op == b.Op && a.Bits == b.Bits && slices.EqualFunc(a.Args, b.Args, sameConstant)
}
