package oracle

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// cast converts one lane.
func (m *machine) cast(in *inst, x cell) cell {
	result := in.v.Type.Scalar()
	from, to := in.width, widthOf(result)
	switch in.op {
	case ir.OpFPTrunc, ir.OpFPExt:
		return m.floatToFloat(in.flags, toNearestEven, from, to, x)
	case ir.OpFPToUI, ir.OpFPToSI:
		return m.floatToInt(conversion{signed: in.op == ir.OpFPToSI, rounding: towardZero}, from, to, x)
	case ir.OpUIToFP, ir.OpSIToFP:
		if from > 64 {
			unsupported("%s of i%d", in.op, from)
		}
		if in.flags&ir.NNeg != 0 && (x.bits|x.unknown)&signBit(from) != 0 {
			return poisonCell(to, x.taint)
		}
		converted := m.intToFloat(conversion{signed: in.op == ir.OpSIToFP}, from, to, x)
		if converted.unknown|converted.bits == 0 && in.flags&ir.NoSignedZeros != 0 { // a trip through integers may become trunc
			either := m.calculate(in.flags, to)
			return either.result(bothZeros)
		}
		return converted
	case ir.OpPtrToInt:
		return m.resizeInt(ir.OpZExt, 0, from, to, pointerToInt(x))
	case ir.OpIntToPtr:
		return toPointer(m.resizeInt(ir.OpZExt, 0, from, to, x), result.Space)
	case ir.OpAddrSpaceCast:
		return m.castSpace(x, in.v.Args[0].Type.Scalar().Space, result.Space)
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return m.resizeInt(in.op, in.flags, from, to, x)
	}
	panic(refusal(in.op))
}

// resizeInt truncates x, or extends it as op says.
func (m *machine) resizeInt(op ir.Op, flags ir.Flags, from, to int, x cell) cell {
	switch {
	case from == to:
		return x
	case from > 64 || to > 64:
		return m.wideResize(op, flags, from, to, x)
	case flags&ir.NNeg != 0 && (x.bits|x.unknown)&signBit(from) != 0,
		flags&ir.NUW != 0 && (x.bits|x.unknown)&^mask(to) != 0,
		flags&ir.NSW != 0 && (x.unknown&^mask(to-1) != 0 || signExtend(x.bits, to) != signExtend(x.bits, from)):
		return poisonCell(to, x.taint)
	case op == ir.OpSExt:
		return partlyKnown(uint64(signExtend(x.bits, from)), uint64(signExtend(x.unknown, from)), to, x.taint)
	default:
		return partlyKnown(x.bits, x.unknown, to, x.taint)
	}
}

func (m *machine) bitcast(dst []cell, to *ir.Type, src []cell, from *ir.Type) {
	src = src[:from.NumScalars()]
	switch {
	case len(src) == len(dst):
		copy(dst, src)
	case widthOf(from)%8 == 0 && widthOf(to)%8 == 0:
		m.packing = slices.Grow(m.packing[:0], from.StoreSize())[:from.StoreSize()]
		m.encode(m.packing, from, src)
		m.decode(dst, to, m.packing)
	default:
		m.repack(dst, widthOf(to), src, widthOf(from))
	}
}
