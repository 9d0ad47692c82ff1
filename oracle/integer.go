package oracle

import (
	"cmp"
	"math/bits"

	"github.com/igcfuzz/igcfuzz/ir"
)

const poisonFlags = ir.NUW | ir.NSW | ir.Exact | ir.Disjoint | ir.NNeg | ir.SameSign

func isDivision(op ir.Op) bool { return ir.OpUDiv <= op && op <= ir.OpSRem }

func isShift(op ir.Op) bool { return ir.OpShl <= op && op <= ir.OpAShr }

func (m *machine) intBinary(op ir.Op, flags ir.Flags, width int, x, y cell) cell {
	if width > 64 {
		return m.wideBinary(op, flags, width, x, y)
	}
	if isDivision(op) {
		m.checkDivision(op, width, x, y)
	}
	if x.unknown|y.unknown != 0 {
		return m.unknownBinary(op, flags, width, x, y)
	}
	if isShift(op) && y.bits >= uint64(width) {
		return poisonCell(width, 0)
	}
	result := computeInt(op, width, x.bits, y.bits) & mask(width)
	if flags&poisonFlags != 0 && breaksFlags(op, flags, width, x.bits, y.bits, result) {
		return poisonCell(width, 0)
	}
	return cell{bits: result, taint: x.taint | y.taint}
}

func (m *machine) checkDivision(op ir.Op, width int, x, y cell) {
	if m.known(y, "the divisor") == 0 {
		m.undefined(BadDivision, "division by zero")
	}
	if (op == ir.OpSDiv || op == ir.OpSRem) && y.bits == mask(width) &&
		m.known(x, "the dividend of a division by -1") == signBit(width) {
		m.undefined(BadDivision, "the least integer divided by -1")
	}
}

func computeInt(op ir.Op, width int, x, y uint64) uint64 {
	switch op {
	case ir.OpAdd:
		return x + y
	case ir.OpSub:
		return x - y
	case ir.OpMul:
		return x * y
	case ir.OpUDiv:
		return x / y
	case ir.OpSDiv:
		return uint64(signExtend(x, width) / signExtend(y, width))
	case ir.OpURem:
		return x % y
	case ir.OpSRem:
		return uint64(signExtend(x, width) % signExtend(y, width))
	case ir.OpShl:
		return x << y
	case ir.OpLShr:
		return x >> y
	case ir.OpAShr:
		return uint64(signExtend(x, width) >> y)
	case ir.OpAnd:
		return x & y
	case ir.OpOr:
		return x | y
	case ir.OpXor:
		return x ^ y
	}
	panic(refusal(op))
}

// refusal is what to panic with at an instruction that a switch has no case for.
func refusal(op ir.Op) halt {
	return halt{&UnsupportedError{Construct: "the " + op.String() + " instruction"}}
}

func breaksFlags(op ir.Op, flags ir.Flags, width int, x, y, result uint64) bool {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return flags&ir.NUW != 0 && overflows(op, false, width, x, y) ||
			flags&ir.NSW != 0 && overflows(op, true, width, x, y)
	case ir.OpUDiv, ir.OpSDiv:
		return flags&ir.Exact != 0 && result*y&mask(width) != x
	case ir.OpLShr, ir.OpAShr:
		return flags&ir.Exact != 0 && x&mask(int(y)) != 0
	case ir.OpOr:
		return flags&ir.Disjoint != 0 && x&y != 0
	}
	panic(refusal(op))
}

// overflows reports whether an add, sub, mul or shl wraps.
func overflows(op ir.Op, signed bool, width int, x, y uint64) bool {
	result := computeInt(op, width, x, y) & mask(width)
	switch {
	case op == ir.OpMul && signed:
		return multiplyHigh(true, width, x, y) != uint64(signExtend(result, width)>>63)&mask(width)
	case op == ir.OpMul:
		return multiplyHigh(false, width, x, y) != 0
	case op == ir.OpShl && signed:
		return signExtend(result, width)>>y != signExtend(x, width)
	case op == ir.OpShl:
		return result>>y != x
	case op == ir.OpAdd && signed:
		return (x^result)&(y^result)&signBit(width) != 0
	case op == ir.OpAdd:
		return result < x
	case op == ir.OpSub && signed:
		return (x^y)&(x^result)&signBit(width) != 0
	case op == ir.OpSub:
		return x < y
	}
	panic(refusal(op))
}

// multiplyHigh returns the upper half of the double-width product.
func multiplyHigh(signed bool, width int, x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	high = high<<uint(64-width) | low>>uint(width)
	if signed && x&signBit(width) != 0 {
		high -= y
	}
	if signed && y&signBit(width) != 0 {
		high -= x
	}
	return high & mask(width)
}

// unknownBinary finds the bits of a result that hold whatever its operands' unknown bits are.
func (m *machine) unknownBinary(op ir.Op, flags ir.Flags, width int, x, y cell) cell {
	if result, ok := m.addressArithmetic(op, flags, x, y); ok {
		return result
	}
	why := x.taint | y.taint
	if op == ir.OpMul && why&taintPoison == 0 && why&taintOrder != 0 && (x.bits|x.unknown == 0 || y.bits|y.unknown == 0) {
		return cell{}
	}
	if isShift(op) && (y.unknown != 0 || y.bits >= uint64(width)) || mayBreakFlags(op, flags, width, x, y) {
		return poisonCell(width, why)
	}
	unknown := x.unknown | y.unknown
	switch op {
	case ir.OpAnd:
		unknown &= (x.bits | x.unknown) & (y.bits | y.unknown)
	case ir.OpOr:
		unknown &^= x.bits&^x.unknown | y.bits&^y.unknown
	case ir.OpXor:
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		unknown = computeInt(op, width, x.unknown, y.bits)
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		unknown |= -unknown // carries spread upwards
	default:
		unknown = allBits
	}
	return partlyKnown(computeInt(op, width, x.bits, y.bits), unknown, width, why)
}

// mayBreakFlags is breaksFlags for some choice of the unknown bits. It is precise for the shifts
// and ors with which optimisers assemble an integer from parts.
func mayBreakFlags(op ir.Op, flags ir.Flags, width int, x, y cell) bool {
	most := x.bits | x.unknown
	switch {
	case flags&poisonFlags == 0:
		return false
	case op == ir.OpShl && flags&ir.NSW != 0:
		return most>>(uint64(width)-1-y.bits) != 0
	case op == ir.OpOr || isShift(op):
		return breaksFlags(op, flags, width, most, y.bits|y.unknown, 0)
	default:
		return true
	}
}

func isSigned(pred ir.Pred) bool { return pred[0] == 's' }

// holds reports whether an integer predicate is true of operands that compare as order does.
func holds(pred ir.Pred, order int) bool {
	switch pred {
	case ir.EQ:
		return order == 0
	case ir.NE:
		return order != 0
	case ir.SGT, ir.UGT:
		return order > 0
	case ir.SGE, ir.UGE:
		return order >= 0
	case ir.SLT, ir.ULT:
		return order < 0
	case ir.SLE, ir.ULE:
		return order <= 0
	}
	panic(halt{&UnsupportedError{Construct: "the condition " + string(pred)}})
}

func compareInts(signed bool, width int, x, y uint64) int {
	if signed {
		return cmp.Compare(signExtend(x, width), signExtend(y, width))
	}
	return cmp.Compare(x, y)
}

func (m *machine) intCompare(pred ir.Pred, flags ir.Flags, width int, x, y cell) cell {
	why, unknown := (x.taint|y.taint)&^taintProduct, x.unknown|y.unknown
	switch {
	case width > 64:
		return m.wideCompare(pred, flags, width, x, y)
	case why&taintPoison != 0 || flags&ir.SameSign != 0 && (unknown|(x.bits^y.bits))&signBit(width) != 0:
		return poisonCell(1, why)
	case unknown == 0:
		return boolCell(holds(pred, compareInts(isSigned(pred), width, x.bits, y.bits)))
	case x.isAddress() && x.tag == y.tag:
		return m.compareAddresses(pred, x, y)
	case x.isAddress() && y.bits|y.unknown == 0: // as llvm-spirv reads a test for null
		return m.compareAddresses(pred, x, cell{tag: x.tag})
	case y.isAddress() && x.bits|x.unknown == 0:
		return m.compareAddresses(pred, cell{tag: y.tag}, y)
	case (pred == ir.EQ || pred == ir.NE) && (x.bits^y.bits)&^unknown != 0:
		return boolCell(pred == ir.NE)
	default:
		return unknownCell(1, why)
	}
}
