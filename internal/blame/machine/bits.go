package machine

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// width returns the bits in one lane of a scalar or vector.
func width(t *ir.Type) int {
	if t = t.Scalar(); t.Kind == ir.KindPointer {
		return 64
	}
	return t.Bits
}

func lanes(t *ir.Type) int {
	if t.Kind == ir.KindVector {
		return t.Len
	}
	return 1
}

func mask(bits int) uint64 { return 1<<bits - 1 }

func signed(x uint64, bits int) int64 { return int64(x<<(64-bits)) >> (64 - bits) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// getLane returns a lane of the t in data, or its low 64 bits. Lanes are packed, even those of one bit.
func getLane(data []byte, t *ir.Type, lane int) uint64 {
	bits := width(t)
	switch bits {
	case 64:
		return binary.LittleEndian.Uint64(data[8*lane:])
	case 32:
		return uint64(binary.LittleEndian.Uint32(data[4*lane:]))
	case 16:
		return uint64(binary.LittleEndian.Uint16(data[2*lane:]))
	case 8:
		return uint64(data[lane])
	}
	var x uint64
	for i := range min(bits, 64) {
		at := lane*bits + i
		x |= uint64(data[at/8]>>(at%8)&1) << i
	}
	return x
}

func setLane(data []byte, t *ir.Type, lane int, x uint64) {
	switch bits := width(t); bits {
	case 64:
		binary.LittleEndian.PutUint64(data[8*lane:], x)
	case 32:
		binary.LittleEndian.PutUint32(data[4*lane:], uint32(x))
	case 16:
		binary.LittleEndian.PutUint16(data[2*lane:], uint16(x))
	case 8:
		data[lane] = byte(x)
	default:
		for i := range bits {
			at := lane*bits + i
			data[at/8] = data[at/8]&^(1<<(at%8)) | byte(x>>i&1)<<(at%8)
		}
	}
}

func power(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(bits)) }

func getWide(data []byte, bits int, isSigned bool) *big.Int {
	data = slices.Clone(data)
	slices.Reverse(data)
	x := new(big.Int).SetBytes(data)
	if x.Mod(x, power(bits)); isSigned && x.Bit(bits-1) == 1 {
		x.Sub(x, power(bits))
	}
	return x
}

func setWide(data []byte, bits int, x *big.Int) {
	new(big.Int).Mod(x, power(bits)).FillBytes(data)
	slices.Reverse(data)
}

// computeWide is for integers of more than 64 bits, which LLVM's passes make of vectors and structs.
func (it *item) computeWide(v *ir.Value, out []byte) {
	from := v.Args[0].Type
	if from.Kind != ir.KindInt || v.Type.Kind != ir.KindInt {
		it.unsupported("%s of %s", v.Op, from)
		return
	}
	isSigned := v.Op == ir.OpSExt || v.Op == ir.OpAShr || v.Op == ir.OpICmp && v.Pred[0] == 's'
	x := getWide(it.value(v.Args[0]), from.Bits, isSigned)
	y := getWide(it.value(v.Args[len(v.Args)-1]), from.Bits, isSigned)
	count := uint(y.Uint64() % uint64(from.Bits))
	switch v.Op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
	case ir.OpAdd:
		x.Add(x, y)
	case ir.OpSub:
		x.Sub(x, y)
	case ir.OpMul:
		x.Mul(x, y)
	case ir.OpAnd:
		x.And(x, y)
	case ir.OpOr:
		x.Or(x, y)
	case ir.OpXor:
		x.Xor(x, y)
	case ir.OpShl:
		x.Lsh(x, count)
	case ir.OpLShr, ir.OpAShr:
		x.Rsh(x, count)
	case ir.OpICmp:
		x.SetUint64(bit(ordered(v.Pred, x.Cmp(y))))
	default:
		it.unsupported("%s of %s", v.Op, from)
	}
	setWide(out, v.Type.Bits, x)
}
