package oracle

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

var roundingSuffixes = map[string]rounding{"rte": toNearestEven, "rtz": towardZero, "rtp": towardPositive, "rtn": towardNegative}

// convertBuiltin returns convert_TARGET, where target is like "uchar4_sat_rte".
func convertBuiltin(target string, fromSigned bool, call *ir.Value) builtin {
	fromFloat, toFloat, to := isFloat(call.Args[0].Type), isFloat(call.Type), widthOf(call.Type)
	how := conversion{signed: !strings.HasPrefix(target, "u"), rounding: towardZero}
	if toFloat {
		how = conversion{signed: fromSigned}
	}
	for _, suffix := range strings.Split(target, "_")[1:] {
		if mode, ok := roundingSuffixes[suffix]; ok {
			how.rounding = mode
		} else if how.saturate = suffix == "sat"; !how.saturate {
			return nil
		}
	}
	return lanewise(func(m *machine, in *inst, x [3]cell) cell {
		switch {
		case fromFloat && toFloat:
			return m.floatToFloat(in.flags, how.rounding, in.width, to, x[0])
		case fromFloat:
			return m.floatToInt(how, in.width, to, x[0])
		case toFloat:
			return m.intToFloat(how, in.width, to, x[0])
		case how.saturate:
			return saturateInt(x[0], fromSigned, in.width, how.signed, to)
		case fromSigned:
			return m.resizeInt(ir.OpSExt, 0, in.width, to, x[0])
		default:
			return m.resizeInt(ir.OpZExt, 0, in.width, to, x[0])
		}
	})
}

var classTests = map[string]floatClass{
	"isnan": classNaN, "isinf": classInf, "isnormal": classNormal, "isfinite": classAny &^ (classNaN | classInf),
	"signbit": classNegInf | classNegNormal | classNegSubnormal | classNegZero | classQuiet, // either answer for a NaN
}

var comparisonTests = map[string]ir.Pred{
	"isequal": ir.OEQ, "isnotequal": ir.UNE, "isgreater": ir.OGT, "isgreaterequal": ir.OGE, "isless": ir.OLT,
	"islessequal": ir.OLE, "islessgreater": ir.ONE, "isordered": ir.ORD, "isunordered": ir.UNO,
}

// floatTest returns a relational function. Its true is 1 for a scalar and -1 in a vector.
func floatTest(name string, call *ir.Value) builtin {
	classes, isClass := classTests[name]
	pred, isComparison := comparisonTests[name]
	if !isClass && !isComparison {
		return nil
	}
	extend := ir.OpZExt
	if call.Type.Kind == ir.KindVector {
		extend = ir.OpSExt
	}
	return lanewise(func(m *machine, in *inst, x [3]cell) cell {
		if isClass {
			return m.resizeInt(extend, 0, 1, widthOf(call.Type), m.inClass(x[0], in.flags, in.width, classes))
		}
		return m.resizeInt(extend, 0, 1, widthOf(call.Type), m.floatCompare(pred, in.flags, in.width, x[0], x[1]))
	})
}

func topBit(c cell, width int) cell {
	return partlyKnown(c.bits>>(width-1), c.unknown>>(width-1), 1, c.taint&^taintProduct)
}

func selectBuiltin(m *machine, in *inst, x [3]cell) cell {
	width := widthOf(in.v.Args[2].Type)
	cond := topBit(x[2], width)
	if in.v.Type.Kind != ir.KindVector {
		cond = m.intCompare(ir.NE, 0, width, x[2], cell{})
	}
	// A library may do this with masks, which poison in either operand spoils.
	if why := x[0].taint | x[1].taint; why&taintPoison != 0 {
		return poisonCell(in.width, why)
	}
	if cond.taint&^taintProduct == taintFloat && isFloat(in.v.Type) {
		return m.boundedSelect(cond, x[1], x[0], in.width)
	}
	return selectCell(cond, x[1], x[0], in.width)
}

func bitSelect(m *machine, in *inst, x [3]cell) cell {
	inverse := m.intBinary(ir.OpXor, 0, in.width, x[2], cell{bits: mask(in.width)})
	return m.intBinary(ir.OpOr, 0, in.width,
		m.intBinary(ir.OpAnd, 0, in.width, x[0], inverse), m.intBinary(ir.OpAnd, 0, in.width, x[1], x[2]))
}

func (m *machine) anyOrAll(in *inst, all bool) cell {
	op, total := ir.OpOr, boolCell(all)
	if all {
		op = ir.OpAnd
	}
	for _, lane := range m.arg(in, 0) {
		total = m.intBinary(op, 0, 1, total, topBit(lane, in.width))
	}
	return m.resizeInt(ir.OpZExt, 0, 1, widthOf(in.v.Type), total)
}

// shuffleBuiltin returns shuffle or shuffle2, whose last argument picks lanes by its low bits.
func shuffleBuiltin(call *ir.Value) builtin {
	sources := len(call.Args) - 1
	from, picks := call.Args[0].Type, call.Args[sources].Type
	if from.Kind != ir.KindVector || from.Len&(from.Len-1) != 0 || !from.Elem.Equal(call.Type.Scalar()) {
		return nil
	}
	return func(m *machine, in *inst, result []cell) {
		for i, pick := range m.arg(in, sources) {
			pick = m.intBinary(ir.OpAnd, 0, widthOf(picks), pick, cell{bits: uint64(sources*from.Len-1) & mask(widthOf(picks))})
			lane := int(m.known(pick, "the lane index"))
			result[i] = m.arg(in, lane/from.Len)[lane%from.Len]
		}
	}
}
