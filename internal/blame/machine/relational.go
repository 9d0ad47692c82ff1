package machine

import (
	"cmp"
	"math"

	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// relation defines a test of floats, whose true is 1 in a scalar and all ones in a vector.
func relation(args int, holds func(x, y uint64, bits int) bool, names ...string) {
	define(args, func(it *item, call *ir.Value, out []byte) {
		truth := uint64(1)
		if call.Type.Kind == ir.KindVector {
			truth = mask(width(call.Type))
		}
		for lane := range lanes(call.Type) {
			x, y := it.lane(call.Args[0], lane), it.lane(call.Args[args-1], lane)
			setLane(out, call.Type, lane, truth*bit(holds(x, y, width(call.Args[0].Type))))
		}
	}, names...)
}

// classOf returns the bit that llvm.is.fpclass has for a float.
func classOf(pattern uint64, bits int) uint64 {
	fraction := map[int]int{16: 10, 32: 23, 64: 52}[bits]
	size, fromZero := pattern&mask(bits-1), 2
	switch x := ieee.Value(pattern, bits); {
	case math.IsNaN(x):
		return 1 << (pattern >> (fraction - 1) & 1)
	case math.IsInf(x, 0):
		fromZero = 3
	case size>>fraction == 0:
		fromZero = int(bit(size != 0))
	}
	if size != pattern {
		return 1 << (5 - fromZero)
	}
	return 1 << (6 + fromZero)
}

func defineRelational() {
	for _, test := range []struct {
		openCL, spirv string
		classes       uint64
	}{{"isnan", "IsNan", 0x003}, {"isinf", "IsInf", 0x204}, {"isfinite", "IsFinite", 0x1f8}, {"isnormal", "IsNormal", 0x108}} {
		relation(1, func(x, _ uint64, bits int) bool { return classOf(x, bits)&test.classes != 0 }, test.openCL)
		integer(1, func(o operands) uint64 { return bit(classOf(o.x, o.bits)&test.classes != 0) }, "__spirv_"+test.spirv)
	}
	relation(1, func(x, _ uint64, bits int) bool { return x>>(bits-1) != 0 }, "signbit")
	integer(1, func(o operands) uint64 { return o.x >> (o.bits - 1) }, "__spirv_SignBitSet")
	relation(2, func(x, classes uint64, bits int) bool { return classOf(x, bits)&classes != 0 }, "is.fpclass")
	for name, pred := range map[string]ir.Pred{
		"isequal": ir.OEQ, "isnotequal": ir.UNE, "isgreater": ir.OGT, "isgreaterequal": ir.OGE, "isless": ir.OLT,
		"islessequal": ir.OLE, "islessgreater": ir.ONE, "isordered": ir.ORD, "isunordered": ir.UNO,
	} {
		relation(2, func(x, y uint64, bits int) bool { return compareFloats(pred, ieee.Value(x, bits), ieee.Value(y, bits)) }, name)
	}
	integer(2, func(o operands) uint64 {
		if o.signed {
			return uint64(cmp.Compare(signed(o.x, o.bits), signed(o.y, o.bits)))
		}
		return uint64(cmp.Compare(o.x, o.y))
	}, "cmp")
	lanewise(1, func(_ operands, bits int) uint64 { return mask(bits - 1) }, "nan")
	binaryFunction(math.Min, "minimum")
	binaryFunction(math.Max, "maximum")
}

// foldLanes defines a builtin that combines the lanes of its last argument, after any argument before that.
func foldLanes(name string, combine func(o operands) uint64, finish func(total uint64, bits int) uint64) {
	define(1, func(it *item, call *ir.Value, out []byte) {
		vector := call.Args[len(call.Args)-1]
		o := operands{x: it.lane(call.Args[0], 0), bits: width(vector.Type), signed: it.bindingOf(call.Callee).signed}
		for lane := int(bit(len(call.Args) == 1)); lane < lanes(vector.Type); lane++ {
			o.y = it.lane(vector, lane)
			o.x = combine(o) & mask(o.bits)
		}
		setLane(out, call.Type, 0, finish(o.x, o.bits))
	}, name)
}

func defineReductions() {
	whole := func(total uint64, _ int) uint64 { return total }
	topBit := func(total uint64, bits int) uint64 { return total >> (bits - 1) }
	foldLanes("any", func(o operands) uint64 { return o.x | o.y }, topBit)
	foldLanes("all", func(o operands) uint64 { return o.x & o.y }, topBit)
	foldLanes("reduce.min", func(o operands) uint64 { return o.least(o.x, o.y) }, whole)
	foldLanes("reduce.max", func(o operands) uint64 { return o.x + o.y - o.least(o.x, o.y) }, whole)
	for _, op := range []ir.Op{ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor} {
		foldLanes("reduce."+op.String(), func(o operands) uint64 { return integerOps[op](o.x, o.y, o.bits) }, whole)
	}
	for name, f := range map[string]func(f ieee.Format, x, y float64) uint64{
		"fadd": floatOps[ir.OpFAdd], "fmul": floatOps[ir.OpFMul],
		"fmin": func(f ieee.Format, x, y float64) uint64 { return f.FromFloat(preferNumber(math.Min)(x, y)) },
		"fmax": func(f ieee.Format, x, y float64) uint64 { return f.FromFloat(preferNumber(math.Max)(x, y)) },
	} {
		foldLanes("reduce."+name, func(o operands) uint64 {
			x, y, _ := o.floats()
			return f(ieee.Format{Bits: o.bits}, x, y)
		}, whole)
	}
}
