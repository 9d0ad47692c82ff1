package machine

import (
	"math"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A combiner is what an atomic, a reduction or a scan does with two values.
type combiner struct {
	apply    integerOp
	identity func(bits int) uint64
}

func onFloats(f func(format ieee.Format, x, y float64) uint64, identity float64) combiner {
	return combiner{
		func(x, y uint64, bits int) uint64 {
			return f(ieee.Format{Bits: bits}, ieee.Value(x, bits), ieee.Value(y, bits))
		},
		func(bits int) uint64 { return ieee.Format{Bits: bits}.FromFloat(identity) },
	}
}

func extreme(choose func(x, y float64) float64, identity float64) combiner {
	return onFloats(func(f ieee.Format, x, y float64) uint64 { return f.FromFloat(preferNumber(choose)(x, y)) }, identity)
}

func zero(int) uint64 { return 0 }

// logical takes any number but zero for true.
func logical(op ir.Op, identity uint64) combiner {
	return combiner{func(x, y uint64, _ int) uint64 { return integerOps[op](bit(x != 0), bit(y != 0), 1) }, func(int) uint64 { return identity }}
}

// combiners go by SPIR-V's names.
var combiners = map[string]combiner{
	"IAdd": {integerOps[ir.OpAdd], zero}, "ISub": {integerOps[ir.OpSub], zero}, "IMul": {integerOps[ir.OpMul], func(int) uint64 { return 1 }},
	"And": {integerOps[ir.OpAnd], mask}, "Or": {integerOps[ir.OpOr], zero}, "Xor": {integerOps[ir.OpXor], zero},
	"UMin": {func(x, y uint64, _ int) uint64 { return min(x, y) }, mask},
	"UMax": {func(x, y uint64, _ int) uint64 { return max(x, y) }, zero},
	"SMin": {
		func(x, y uint64, bits int) uint64 { return uint64(min(signed(x, bits), signed(y, bits))) },
		func(bits int) uint64 { return mask(bits - 1) },
	},
	"SMax": {
		func(x, y uint64, bits int) uint64 { return uint64(max(signed(x, bits), signed(y, bits))) },
		func(bits int) uint64 { return 1 << (bits - 1) },
	},
	"FAdd": onFloats(floatOps[ir.OpFAdd], 0), "FSub": onFloats(floatOps[ir.OpFSub], 0), "FMul": onFloats(floatOps[ir.OpFMul], 1),
	"LogicalAnd": logical(ir.OpAnd, 1), "LogicalOr": logical(ir.OpOr, 0), "LogicalXor": logical(ir.OpXor, 0),
	"FMin": extreme(math.Min, math.Inf(1)), "FMax": extreme(math.Max, math.Inf(-1)),
}

// atomic applies the named operation to the value of type t at a place. The operands follow SPIR-V's
// operation, but that a comparison's comes first.
func (it *item) atomic(call *ir.Value, out []byte, op string, at place, t *ir.Type, operands ...*ir.Value) {
	data := make([]byte, t.Size())
	it.access(call, at, t, data, false)
	copy(out, data)
	old, bits := getLane(data, t, 0), width(t)
	updated := old
	switch op {
	case "Load":
	case "IIncrement":
		updated++
	case "IDecrement":
		updated--
	case "Exchange", "Store":
		updated = it.lane(operands[0], 0)
	case "CompareExchange":
		expected := it.lane(operands[0], 0)
		if t.Kind != ir.KindFloat && old == expected || t.Kind == ir.KindFloat && ieee.Value(old, bits) == ieee.Value(expected, bits) {
			updated = it.lane(operands[1], 0)
		}
	default:
		c, known := combiners[op]
		if !known {
			it.unsupported("the operation of `%s`", call)
			return
		}
		updated = c.apply(old, it.lane(operands[0], 0), bits)
	}
	if updated&mask(bits) == old {
		it.thread.yields = true
		return
	}
	setLane(data, t, 0, updated)
	it.access(call, at, t, data, true)
}

func (it *item) atomicInstruction(v *ir.Value, out []byte) {
	switch v.Op {
	case ir.OpAtomicLoad:
		it.atomic(v, out, "Load", it.pointer(v.Args[0]), v.Type)
	case ir.OpAtomicStore:
		it.atomic(v, nil, "Store", it.pointer(v.Args[1]), v.Args[0].Type, v.Args[0])
	case ir.OpCmpXchg:
		t := v.Args[1].Type
		it.atomic(v, out[:t.Size()], "CompareExchange", it.pointer(v.Args[0]), t, v.Args[1:]...)
		setLane(out[v.Type.Offset(1):], ir.I1, 0, bit(getLane(out, t, 0) == it.lane(v.Args[1], 0)))
	case ir.OpAtomicRMW:
		name, isUnsigned := strings.CutPrefix(strings.TrimPrefix(v.Atomic.Operation, "f"), "u")
		it.atomic(v, out, operator(name, v.Type, !isUnsigned), it.pointer(v.Args[0]), v.Type, v.Args[1])
	default: // a fence, and every access is seen at once
	}
}

// atomicCodes are the operations as IGC's AtomicOp numbers them.
var atomicCodes = strings.Fields(`IAdd ISub IIncrement IDecrement UMin UMax Exchange - And Or Xor SMin SMax UMax UMin -
	FMin FMax - FAdd FSub FAdd FSub Load Store
	IAdd ISub IIncrement IDecrement UMin UMax Exchange - And Or Xor SMin SMax UMax UMin`)

func defineAtomics() {
	for _, name := range strings.Fields("IAdd ISub And Or Xor SMin SMax UMin UMax FAddEXT FMinEXT FMaxEXT Exchange Load IIncrement IDecrement") {
		define(3, func(it *item, call *ir.Value, out []byte) {
			it.atomic(call, out, strings.TrimSuffix(name, "EXT"), it.pointer(call.Args[0]), call.Type, call.Args[3:]...)
		}, "__spirv_Atomic"+name)
	}
	define(4, func(it *item, call *ir.Value, _ []byte) {
		it.atomic(call, nil, "Store", it.pointer(call.Args[0]), call.Args[3].Type, call.Args[3])
	}, "__spirv_AtomicStore")
	define(6, func(it *item, call *ir.Value, out []byte) {
		it.atomic(call, out, "CompareExchange", it.pointer(call.Args[0]), call.Type, call.Args[5], call.Args[4])
	}, "__spirv_AtomicCompareExchange", "__spirv_AtomicCompareExchangeWeak")

	define(1, func(it *item, call *ir.Value, out []byte) {
		var old [4]byte
		it.atomic(call, old[:], "Exchange", it.pointer(call.Args[0]), ir.I32, ir.ConstInt(ir.I32, 1))
		setLane(out, call.Type, 0, bit(old != [4]byte{}))
	}, "__spirv_AtomicFlagTestAndSet")
	define(1, func(it *item, call *ir.Value, _ []byte) {
		it.atomic(call, nil, "Store", it.pointer(call.Args[0]), ir.I32, ir.ConstInt(ir.I32, 0))
	}, "__spirv_AtomicFlagClear")
	query(0, func(*item, *ir.Value) uint64 { return dump.LocalMark + localLock }, own+"get_local_lock")

	// IGC's library tells the operation for signed, unsigned and float operands apart by the end of the name.
	for name := range operators {
		defineOwn(1, func(it *item, call *ir.Value, out []byte) {
			kind := strings.IndexByte("iuf", call.Callee.Name[strings.LastIndexByte(call.Callee.Name, '_')+1])
			if kind < 0 {
				it.unsupported("a call to %s", call.Callee.Name)
				return
			}
			it.atomic(call, out, operator(name, call.Type, kind == 0), it.pointer(call.Args[0]), call.Type, call.Args[1:]...)
		}, "atomic_"+name)
	}
	defineOwn(4, func(it *item, call *ir.Value, out []byte) {
		op := "-"
		if code := it.lane(call.Args[3], 0); code < uint64(len(atomicCodes)) {
			op = atomicCodes[code]
		}
		it.atomic(call, out, op, it.rawPlace(call), call.Type, call.Args[2])
	}, "intatomicraw", "intatomicrawA64", "floatatomicraw", "floatatomicrawA64")
	defineOwn(4, func(it *item, call *ir.Value, out []byte) {
		it.atomic(call, out, "CompareExchange", it.rawPlace(call), call.Type, call.Args[2:]...)
	}, "icmpxchgatomicraw", "icmpxchgatomicrawA64", "fcmpxchgatomicraw", "fcmpxchgatomicrawA64")
}

// rawPlace returns the place that a call's first two arguments name: a kind of memory, and an address in it.
func (it *item) rawPlace(call *ir.Value) place {
	switch space := call.Args[0].Type.Space; {
	case call.Args[1].Type.Kind == ir.KindPointer:
		return it.pointer(call.Args[1])
	case space == ir.SpaceLocal:
		return place{it.lane(call.Args[1], 0) & dump.LocalMask, true}
	case space&^tableMask == tableSpace:
		return it.inTable(space, it.lane(call.Args[1], 0))
	}
	return it.bindless(call)
}
