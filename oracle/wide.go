package oracle

import (
	"math/big"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A wideInt is an integer of any width, as two immutable, unsigned numbers.
//
// The cell of an integer of more than 64 bits holds one more than its index in machine.wides, and
// is either wholly known or wholly unknown. Index 0 means zero, or that nothing is known.
type wideInt struct{ bits, unknown *big.Int }

const maxWideInts = 1 << 20

var bigZero, bigOne = big.NewInt(0), big.NewInt(1)

func bigMask(width int) *big.Int {
	n := new(big.Int).Lsh(bigOne, uint(width))
	return n.Sub(n, bigOne)
}

func bigSigned(x *big.Int, width int) *big.Int {
	if x.Bit(width-1) == 0 {
		return x
	}
	return new(big.Int).Sub(x, new(big.Int).Lsh(bigOne, uint(width)))
}

func fitsUnsigned(x *big.Int, width int) bool { return x.Sign() >= 0 && x.BitLen() <= width }

func fitsSigned(x *big.Int, width int) bool {
	return x.Sign() >= 0 && x.BitLen() < width || x.Sign() < 0 && new(big.Int).Not(x).BitLen() < width
}

func (m *machine) widen(c cell, width int) wideInt {
	switch {
	case width <= 64:
		return wideInt{new(big.Int).SetUint64(c.bits &^ c.unknown), new(big.Int).SetUint64(c.unknown)}
	case c.bits != 0:
		return m.wides[c.bits-1]
	case c.unknown != 0:
		return wideInt{bigZero, bigMask(width)}
	default:
		return wideInt{bigZero, bigZero}
	}
}

// narrow returns the cell for the low bits of w, whose numbers may be negative.
func (m *machine) narrow(w wideInt, width int, why taint) cell {
	all := bigMask(width)
	unknown := new(big.Int).And(w.unknown, all)
	value := new(big.Int).And(w.bits, all.AndNot(all, unknown))
	if width <= 64 || why&taintPoison != 0 {
		return partlyKnown(value.Uint64(), unknown.Uint64(), width, why)
	}
	if len(m.wides) == maxWideInts {
		m.undefined(MemoryLimit, "more than %d integers of over 64 bits", maxWideInts)
	}
	m.wides = append(m.wides, wideInt{value, unknown})
	if unknown.Sign() == 0 {
		return cell{bits: uint64(len(m.wides)), taint: why & taintProduct}
	}
	return cell{bits: uint64(len(m.wides)), unknown: allBits, taint: why}
}

func (m *machine) wideBinary(op ir.Op, flags ir.Flags, width int, xc, yc cell) cell {
	x, y, why := m.widen(xc, width), m.widen(yc, width), xc.taint|yc.taint
	if isDivision(op) {
		m.checkWideDivision(op, width, xc, yc)
	}
	if isShift(op) && (yc.unknown != 0 || y.bits.Cmp(big.NewInt(int64(width))) >= 0) {
		return poisonCell(width, why)
	}
	most := func(w wideInt) *big.Int { return new(big.Int).Or(w.bits, w.unknown) }
	unknown := new(big.Int).Or(x.unknown, y.unknown)
	onlyMoreBitsBreak := op == ir.OpOr || isShift(op) && (flags&ir.NSW == 0 || most(x).Bit(width-1) == 0)
	if flags&poisonFlags != 0 && (unknown.Sign() != 0 && !onlyMoreBitsBreak || breaksWideFlags(op, flags, width, most(x), most(y))) {
		return poisonCell(width, why)
	}
	signed := op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpAShr
	switch {
	case unknown.Sign() == 0 || op == ir.OpXor:
	case op == ir.OpAnd:
		unknown.And(unknown, most(x)).And(unknown, most(y))
	case op == ir.OpOr:
		unknown.AndNot(unknown, x.bits).AndNot(unknown, y.bits)
	case isShift(op):
		unknown = computeWide(op, signed, width, x.unknown, y.bits)
	default:
		unknown = bigMask(width)
	}
	return m.narrow(wideInt{computeWide(op, signed, width, x.bits, y.bits), unknown}, width, why)
}

func (m *machine) checkWideDivision(op ir.Op, width int, x, y cell) {
	m.known(y, "the divisor")
	divisor := m.widen(y, width).bits
	if divisor.Sign() == 0 {
		m.undefined(BadDivision, "division by zero")
	}
	if (op == ir.OpSDiv || op == ir.OpSRem) && divisor.Cmp(bigMask(width)) == 0 {
		m.known(x, "the dividend of a division by -1")
		if m.widen(x, width).bits.Cmp(new(big.Int).Lsh(bigOne, uint(width-1))) == 0 {
			m.undefined(BadDivision, "the least integer divided by -1")
		}
	}
}

// computeWide returns the result before it wraps.
func computeWide(op ir.Op, signed bool, width int, x, y *big.Int) *big.Int {
	if signed {
		x, y = bigSigned(x, width), bigSigned(y, width)
	}
	result := new(big.Int)
	switch op {
	case ir.OpAdd:
		return result.Add(x, y)
	case ir.OpSub:
		return result.Sub(x, y)
	case ir.OpMul:
		return result.Mul(x, y)
	case ir.OpUDiv, ir.OpSDiv:
		return result.Quo(x, y)
	case ir.OpURem, ir.OpSRem:
		return result.Rem(x, y)
	case ir.OpShl:
		return result.Lsh(x, uint(y.Uint64()))
	case ir.OpLShr, ir.OpAShr:
		return result.Rsh(x, uint(y.Uint64()))
	case ir.OpAnd:
		return result.And(x, y)
	case ir.OpOr:
		return result.Or(x, y)
	case ir.OpXor:
		return result.Xor(x, y)
	}
	panic(refusal(op))
}

func breaksWideFlags(op ir.Op, flags ir.Flags, width int, x, y *big.Int) bool {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return flags&ir.NUW != 0 && !fitsUnsigned(computeWide(op, false, width, x, y), width) ||
			flags&ir.NSW != 0 && !fitsSigned(computeWide(op, true, width, x, y), width)
	case ir.OpUDiv, ir.OpSDiv:
		return flags&ir.Exact != 0 && computeWide(ir.OpSRem, op == ir.OpSDiv, width, x, y).Sign() != 0
	case ir.OpLShr, ir.OpAShr:
		return flags&ir.Exact != 0 && x.Sign() != 0 && uint64(x.TrailingZeroBits()) < y.Uint64()
	case ir.OpOr:
		return flags&ir.Disjoint != 0 && new(big.Int).And(x, y).Sign() != 0
	}
	panic(refusal(op))
}

func (m *machine) wideCompare(pred ir.Pred, flags ir.Flags, width int, xc, yc cell) cell {
	x, y, why := m.widen(xc, width).bits, m.widen(yc, width).bits, (xc.taint|yc.taint)&^taintProduct
	unknown := xc.unknown|yc.unknown != 0
	switch {
	case flags&ir.SameSign != 0 && (unknown || x.Bit(width-1) != y.Bit(width-1)):
		return poisonCell(1, why)
	case unknown:
		return unknownCell(1, why)
	case isSigned(pred):
		x, y = bigSigned(x, width), bigSigned(y, width)
	}
	return boolCell(holds(pred, x.Cmp(y)))
}

// wideResize is a trunc, zext or sext from or to more than 64 bits.
func (m *machine) wideResize(op ir.Op, flags ir.Flags, from, to int, c cell) cell {
	w := m.widen(c, from)
	most := new(big.Int).Or(w.bits, w.unknown)
	if flags&ir.NNeg != 0 && most.Bit(from-1) != 0 || flags&ir.NUW != 0 && !fitsUnsigned(most, to) ||
		flags&ir.NSW != 0 && (w.unknown.BitLen() >= to || !fitsSigned(bigSigned(w.bits, from), to)) {
		return poisonCell(to, c.taint)
	}
	if op == ir.OpSExt {
		w = wideInt{bigSigned(w.bits, from), bigSigned(w.unknown, from)}
	}
	return m.narrow(w, to, c.taint)
}

// repack is a bitcast of lanes of any width: it joins them into one number and cuts that up again.
func (m *machine) repack(dst []cell, to int, src []cell, from int) {
	m.charge(len(src) * len(dst) / cellsPerStep)
	whole := wideInt{new(big.Int), new(big.Int)}
	for i := len(src) - 1; i >= 0; i-- {
		lane := m.widen(src[i], from)
		whole.bits.Lsh(whole.bits, uint(from)).Or(whole.bits, lane.bits)
		whole.unknown.Lsh(whole.unknown, uint(from)).Or(whole.unknown, lane.unknown)
	}
	for i := range dst {
		var why taint
		for _, lane := range src[i*to/from : ((i+1)*to+from-1)/from] {
			why |= lane.taint
		}
		dst[i] = m.narrow(whole, to, why)
		whole.bits.Rsh(whole.bits, uint(to))
		whole.unknown.Rsh(whole.unknown, uint(to))
	}
}
