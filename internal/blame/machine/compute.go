package machine

import (
	"cmp"
	"math"
	"math/big"

	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// compute evaluates an instruction that has no effect but its result.
func (it *item) compute(v *ir.Value, out []byte) {
	switch v.Op {
	case ir.OpBitcast, ir.OpFreeze:
		copy(out, it.value(v.Args[0]))
	case ir.OpExtractValue:
		copy(out, it.value(v.Args[0])[v.Args[0].Type.Offset(v.Indices...):])
	case ir.OpInsertValue:
		copy(out, it.value(v.Args[0]))
		copy(out[v.Type.Offset(v.Indices...):], it.value(v.Args[1]))
	case ir.OpInsertElement:
		copy(out, it.value(v.Args[0]))
		if lane := it.lane(v.Args[2], 0); lane < uint64(v.Type.Len) {
			setLane(out, v.Type, int(lane), it.lane(v.Args[1], 0))
		}
	default:
		if v.Op == ir.OpSelect && v.Args[0].Type.Kind != ir.KindVector {
			copy(out, it.value(v.Args[2-it.lane(v.Args[0], 0)]))
			return
		}
		if len(v.Args) == 0 || v.Type.Kind == ir.KindVoid || v.Type.IsAggregate() {
			it.refuse(v)
			return
		}
		if width(v.Type) > 64 || width(v.Args[0].Type) > 64 {
			it.computeWide(v, out)
			return
		}
		for i := range lanes(v.Type) {
			setLane(out, v.Type, i, it.computeLane(v, i))
		}
	}
}

func (it *item) undefined() uint64 {
	var data [8]byte
	it.fillNoise(data[:], uint64(it.steps)<<3)
	return getLane(data[:], ir.I64, 0)
}

// element returns a lane of a vector, or noise if there is no such lane.
func (it *item) element(vector *ir.Value, lane uint64) uint64 {
	if lane >= uint64(vector.Type.Len) {
		return it.undefined()
	}
	return it.lane(vector, int(lane))
}

func (it *item) computeLane(v *ir.Value, i int) uint64 {
	switch v.Op {
	case ir.OpExtractElement:
		return it.element(v.Args[0], it.lane(v.Args[1], 0))
	case ir.OpShuffleVector:
		lane, n := it.lane(v.Args[2], i), uint64(v.Args[0].Type.Len)
		if lane < n {
			return it.element(v.Args[0], lane)
		}
		return it.element(v.Args[1], lane-n)
	case ir.OpSelect:
		return it.lane(v.Args[2-it.lane(v.Args[0], i)], i)
	case ir.OpGEP:
		return it.elementAddress(v, i)
	}
	if v.Op.IsCast() {
		return it.cast(v, it.lane(v.Args[0], i))
	}
	x, y, bits := it.lane(v.Args[0], i), it.lane(v.Args[len(v.Args)-1], i), width(v.Args[0].Type)
	switch onIntegers, onFloats := integerOps[v.Op], floatOps[v.Op]; {
	case v.Op == ir.OpFNeg:
		return x ^ 1<<(bits-1)
	case v.Op == ir.OpICmp && v.Pred[0] == 's':
		return bit(ordered(v.Pred, cmp.Compare(signed(x, bits), signed(y, bits))))
	case v.Op == ir.OpICmp:
		return bit(ordered(v.Pred, cmp.Compare(x, y)))
	case v.Op == ir.OpFCmp:
		return bit(compareFloats(v.Pred, ieee.Value(x, bits), ieee.Value(y, bits)))
	case onFloats != nil:
		return onFloats(ieee.Format{Bits: bits}, ieee.Value(x, bits), ieee.Value(y, bits))
	case onIntegers != nil && it.Strict && breaksPromise(v, x, y, bits):
		return it.undefined()
	case onIntegers != nil:
		return onIntegers(x, y, bits)
	}
	return it.refuse(v)
}

// refuse ends the run at an instruction that the machine has no arithmetic for.
func (it *item) refuse(v *ir.Value) uint64 {
	it.unsupported("the %s instruction", v.Op)
	return 0
}

// ordered applies the last two letters of a condition to the result of a comparison.
func ordered(pred ir.Pred, order int) bool {
	switch pred[len(pred)-2:] {
	case "eq":
		return order == 0
	case "ne":
		return order != 0
	case "lt":
		return order < 0
	case "le":
		return order <= 0
	case "gt":
		return order > 0
	case "ge":
		return order >= 0
	}
	panic("the condition " + pred) // which ir.Verify rejects
}

func compareFloats(pred ir.Pred, x, y float64) bool {
	switch {
	case pred == ir.Always || pred == ir.Never:
		return pred == ir.Always
	case math.IsNaN(x) || math.IsNaN(y):
		return pred[0] == 'u'
	case pred == ir.ORD || pred == ir.UNO:
		return pred == ir.ORD
	}
	return ordered(pred, cmp.Compare(x, y))
}

var floatOps = map[ir.Op]func(f ieee.Format, x, y float64) uint64{
	ir.OpFAdd: func(f ieee.Format, x, y float64) uint64 { return f.MultiplyAdd(x, 1, y) },
	ir.OpFSub: func(f ieee.Format, x, y float64) uint64 { return f.MultiplyAdd(y, -1, x) },
	ir.OpFMul: ieee.Format.Multiply,
	ir.OpFDiv: func(f ieee.Format, x, y float64) uint64 { return f.FromFloat(x / y) },
	ir.OpFRem: func(f ieee.Format, x, y float64) uint64 { return f.FromFloat(math.Mod(x, y)) },
}

type integerOp func(x, y uint64, bits int) uint64

// integerOps do what the hardware does where LLVM leaves the result open.
var integerOps = map[ir.Op]integerOp{
	ir.OpAdd:  func(x, y uint64, _ int) uint64 { return x + y },
	ir.OpSub:  func(x, y uint64, _ int) uint64 { return x - y },
	ir.OpMul:  func(x, y uint64, _ int) uint64 { return x * y },
	ir.OpAnd:  func(x, y uint64, _ int) uint64 { return x & y },
	ir.OpOr:   func(x, y uint64, _ int) uint64 { return x | y },
	ir.OpXor:  func(x, y uint64, _ int) uint64 { return x ^ y },
	ir.OpShl:  func(x, y uint64, bits int) uint64 { return x << shiftCount(y, bits) },
	ir.OpLShr: func(x, y uint64, bits int) uint64 { return x >> shiftCount(y, bits) },
	ir.OpAShr: func(x, y uint64, bits int) uint64 { return uint64(signed(x, bits) >> shiftCount(y, bits)) },
	ir.OpUDiv: division(func(x, y uint64, _ int) uint64 { return x / y }),
	ir.OpURem: division(func(x, y uint64, _ int) uint64 { return x % y }),
	ir.OpSDiv: division(func(x, y uint64, bits int) uint64 { return uint64(signed(x, bits) / signed(y, bits)) }),
	ir.OpSRem: division(func(x, y uint64, bits int) uint64 { return uint64(signed(x, bits) % signed(y, bits)) }),
}

func shiftCount(y uint64, bits int) uint64 {
	if bits > 32 {
		return y & 63
	}
	return y & 31
}

func division(divide integerOp) integerOp {
	return func(x, y uint64, bits int) uint64 {
		if y == 0 {
			return math.MaxUint64
		}
		return divide(x, y, bits)
	}
}

// exactly returns x op y without wrapping, for add, sub, mul and shl.
func exactly(op ir.Op, x, y uint64, bits int, isSigned bool) *big.Int {
	a, b := new(big.Int).SetUint64(x), new(big.Int).SetUint64(y)
	if isSigned {
		a.SetInt64(signed(x, bits))
		b.SetInt64(signed(y, bits))
	}
	switch op {
	case ir.OpAdd:
		return a.Add(a, b)
	case ir.OpSub:
		return a.Sub(a, b)
	case ir.OpMul:
		return a.Mul(a, b)
	case ir.OpShl:
		return a.Lsh(a, uint(y))
	}
	panic("nuw or nsw on " + op.String()) // which ir.Verify rejects
}

func overflows(op ir.Op, x, y uint64, bits int, isSigned bool) bool {
	wrapped := integerOps[op](x, y, bits) & mask(bits)
	return exactly(op, x, y, bits, isSigned).Cmp(exactly(ir.OpAdd, wrapped, 0, bits, isSigned)) != 0
}

// breaksPromise reports whether LLVM takes the result of an integer operation for poison.
func breaksPromise(v *ir.Value, x, y uint64, bits int) bool {
	shifts := v.Op == ir.OpShl || v.Op == ir.OpLShr || v.Op == ir.OpAShr
	switch {
	case shifts && y >= uint64(bits):
		return true
	case v.Flags&ir.Disjoint != 0:
		return x&y != 0
	case v.Flags&ir.Exact != 0 && shifts:
		return x&mask(int(y)) != 0
	case v.Flags&ir.Exact != 0:
		return (integerOps[v.Op](x, y, bits)*y)&mask(bits) != x
	}
	return v.Flags&ir.NUW != 0 && overflows(v.Op, x, y, bits, false) || v.Flags&ir.NSW != 0 && overflows(v.Op, x, y, bits, true)
}

func (it *item) cast(v *ir.Value, x uint64) uint64 {
	from, to := width(v.Args[0].Type), ieee.Format{Bits: width(v.Type)}
	if it.Strict && v.Flags&ir.NNeg != 0 && signed(x, from) < 0 {
		return it.undefined()
	}
	switch v.Op {
	case ir.OpTrunc, ir.OpZExt, ir.OpPtrToInt:
		return x
	case ir.OpSExt:
		return uint64(signed(x, from))
	case ir.OpFPTrunc, ir.OpFPExt:
		return to.FromFloat(ieee.Value(x, from))
	case ir.OpFPToUI, ir.OpFPToSI:
		return ieee.ToInteger(ieee.Value(x, from), to.Bits, v.Op == ir.OpFPToSI)
	case ir.OpUIToFP:
		return to.FromInteger(x, false)
	case ir.OpSIToFP:
		return to.FromInteger(uint64(signed(x, from)), true)
	case ir.OpIntToPtr:
		return it.wrap(x, v.Type)
	case ir.OpAddrSpaceCast:
		return it.wrap(changeSpace(x, v.Args[0], v.Type.Scalar().Space), v.Type)
	}
	return it.refuse(v)
}

func (it *item) elementAddress(v *ir.Value, lane int) uint64 {
	address, t := it.lane(v.Args[0], lane), v.Elem
	it.checkLayout(t)
	for i, arg := range v.Args[1:] {
		index := uint64(signed(it.lane(arg, lane), min(width(arg.Type), 64)))
		switch {
		case i == 0:
			address += index * uint64(t.Size())
		case t.Kind == ir.KindStruct:
			address, t = address+uint64(t.Offset(int(index))), t.Fields[index]
		default:
			address, t = address+index*uint64(t.Elem.Size()), t.Elem
		}
	}
	return it.wrap(address, v.Type)
}
