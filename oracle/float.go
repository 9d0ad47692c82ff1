package oracle

import (
	"cmp"
	"math"

	"github.com/igcfuzz/igcfuzz/ir"
)

const (
	// valueFlags are the fast-math flags that say something of a value, however it was made.
	valueFlags = ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros
	// looseFlags are those that free a compiler from rounding correctly.
	looseFlags = ir.Reassoc | ir.ApproxFunc
)

// A product is the factors of a multiplication whose result was rounded.
type product struct {
	x, y  float64
	width int
}

func unspecifiedFloat(width int) cell { return unknownCell(width, taintFloat) }

func (m *machine) mayFlush(width int) bool {
	return width < 64 || m.floats.flushDoubles
}

// promisedAway returns the classes that fast-math flags turn into poison.
func promisedAway(flags ir.Flags) floatClass {
	var classes floatClass
	if flags&ir.NoNaNs != 0 {
		classes |= classNaN
	}
	if flags&ir.NoInfs != 0 {
		classes |= classInf
	}
	return classes
}

// floatOperands returns the values of up to three operands. If they leave the result open, it
// returns why instead.
func (m *machine) floatOperands(flags ir.Flags, width int, operands ...cell) (values [3]float64, open taint) {
	for i, c := range operands {
		classes := classesOf(c, width)
		if classes&promisedAway(flags) != 0 {
			open |= taintPoison
		}
		switch {
		case classes == classNaN:
			values[i] = math.NaN()
		case c.unknown != 0:
			open |= c.taint
		case classes&classSubnormal != 0 && m.mayFlush(width):
			open |= taintFloat
		default:
			values[i] = floatValue(c.bits, width)
		}
	}
	return values, open
}

// floatResult rounds x, and leaves open whatever a device may do otherwise.
func (m *machine) floatResult(flags ir.Flags, width int, x float64) cell {
	c := cell{bits: floatBits(x, width)}
	switch classes := classesOf(c, width); {
	case classes&promisedAway(flags) != 0:
		return poisonCell(width, 0)
	case classes == classNaN:
		return nanCell(width)
	case classes&classZero != 0 && flags&ir.NoSignedZeros != 0,
		x != 0 && math.Abs(x) < leastNormal(width) && m.mayFlush(width):
		return unspecifiedFloat(width)
	default:
		return c
	}
}

// roundedResult is floatResult for an operation that fast-math flags may make less accurate.
func (m *machine) roundedResult(flags ir.Flags, width int, x float64) cell {
	c := m.floatResult(flags, width, x)
	// A double has been rounded already, perhaps from a value that a device would flush.
	if flags&looseFlags != 0 || width == 64 && m.mayFlush(width) && math.Abs(x) <= leastNormal(width) {
		return unknownCell(width, c.taint|taintFloat)
	}
	return c
}

// applyValueFlags applies the fast-math flags of a phi, a select or a call to its result.
func (m *machine) applyValueFlags(in *inst, value []cell) {
	if in.flags&valueFlags == 0 {
		return
	}
	eachScalar(value, in.v.Type, func(c *cell, t *ir.Type) {
		if t.Kind != ir.KindFloat {
			return
		}
		if classes := m.possibleClasses(*c, t.Bits); classes&promisedAway(in.flags) != 0 {
			*c = poisonCell(t.Bits, c.taint)
		} else if classes&classZero != 0 && in.flags&ir.NoSignedZeros != 0 {
			either := m.calculate(in.flags, t.Bits)
			*c = either.result(either.passed(*c, either.moved(*c)))
			c.taint |= taintFloat
		}
	})
}

// floatBinary tries exact arithmetic first, which is much quicker than arithmetic on intervals.
func (m *machine) floatBinary(op ir.Op, flags ir.Flags, width int, x, y cell) cell {
	values, open := m.floatOperands(flags, width, x, y)
	a, b := values[0], values[1]
	result := unspecifiedFloat(width)
	switch {
	case open != 0:
	case op == ir.OpFAdd:
		result = m.add(flags, width, x, y, a, b, 1)
	case op == ir.OpFSub:
		result = m.add(flags, width, x, y, a, b, -1)
	case op == ir.OpFMul:
		result = m.multiply(flags, width, a, b)
	case op == ir.OpFDiv && m.dividesExactly(flags, width):
		result = m.roundedResult(flags, width, a/b)
	}
	if !result.isSettled() {
		return m.boundedBinary(op, flags, width, x, y)
	}
	return inheritProduct(result, width, x, y)
}

// dividesExactly reports whether division and square root are correctly rounded. By default a
// float quotient may be 2.5 ulp out, even where the true one is representable.
func (m *machine) dividesExactly(flags ir.Flags, width int) bool {
	return flags&ir.AllowReciprocal == 0 && (width == 64 || width == 32 && m.floats.roundDivision)
}

// inheritProduct marks a result that is an operand but for its sign. A compiler may see as much,
// as for x*1 or x-0, and then fuse a product behind that operand with an addition ahead.
func inheritProduct(result cell, width int, operands ...cell) cell {
	for _, c := range operands {
		if c.taint&taintProduct != 0 && (c.bits^result.bits)&^signBit(width) == 0 {
			result.taint |= taintProduct
		}
	}
	return result
}

func (m *machine) multiply(flags ir.Flags, width int, a, b float64) cell {
	result := m.roundedResult(flags, width, a*b)
	if result.unknown != 0 || a == 0 || b == 0 || math.IsInf(a, 0) || math.IsInf(b, 0) {
		return result
	}
	// The error of a tiny double product underflows, so it cannot show that the product is exact.
	if rounded := floatValue(result.bits, width); math.Abs(rounded) < 0x1p-960 || math.FMA(a, b, -rounded) != 0 {
		result.taint |= taintProduct
		if len(m.products) < maxProducts {
			result.tag, result.ref = tagProduct, uint32(len(m.products))
			m.products = append(m.products, product{a, b, width})
		}
	}
	return result
}

// maxProducts bounds the products whose factors are remembered. Adding any later one is unspecified.
const maxProducts = 1 << 20

// add returns a + sign*b, where a and b are the values of x and y. No translator promises to switch
// contraction off, so the sum is exact only if fusing it with a rounded product changes nothing.
func (m *machine) add(flags ir.Flags, width int, x, y cell, a, b, sign float64) cell {
	result := m.roundedResult(flags, width, a+sign*b)
	agrees := func(c cell, sign, other float64) bool {
		if c.taint&taintProduct == 0 {
			return true
		}
		if c.tag != tagProduct || m.products[c.ref].width != width {
			return false
		}
		p := m.products[c.ref]
		return m.roundedResult(flags, width, fusedMultiplyAdd(sign*p.x, p.y, other, width)) == result
	}
	if !agrees(x, 1, sign*b) || !agrees(y, sign, a) {
		return unknownCell(width, result.taint|taintFloat)
	}
	return result
}

// multiplyAdd is fma or, if it need not be fused, llvm.fmuladd and mad.
func (m *machine) multiplyAdd(flags ir.Flags, width int, fused bool, x, y, z cell) cell {
	values, open := m.floatOperands(flags, width, x, y, z)
	result := m.roundedResult(flags, width, fusedMultiplyAdd(values[0], values[1], values[2], width))
	if open != 0 || !result.isSettled() {
		return m.boundedMultiplyAdd(flags, width, fused, x, y, z)
	}
	// A compiler may turn an fma by one into an addition, and one that adds zero into a product.
	// One whose factors it knows may become an addition too, and fuse with a product in z.
	splits := math.Abs(values[0]) == 1 || math.Abs(values[1]) == 1 || values[2] == 0 || z.taint&taintProduct != 0
	if fused && !splits {
		return result
	}
	apart := m.floatBinary(ir.OpFAdd, flags, width, m.floatBinary(ir.OpFMul, flags, width, x, y), z)
	if apart.bits != result.bits || apart.unknown != result.unknown || apart.tag != result.tag {
		return m.boundedMultiplyAdd(flags, width, fused, x, y, z)
	}
	return apart
}

var negation = floatFunc{operands: 1, compute: func(x [3]float64) float64 { return -x[0] }, passes: true}

func (m *machine) negate(flags ir.Flags, width int, x cell) cell {
	if result := m.exactFloat(flags, width, negation.compute, x); result.isSettled() {
		return result
	}
	return m.boundedExact(negation, flags&^looseFlags, width, x)
}

// exactFloat applies a function whose result needs no rounding. Even negation counts as arithmetic,
// which may flush a denormal or change a NaN: a GPU does it with an operand modifier.
func (m *machine) exactFloat(flags ir.Flags, width int, f func([3]float64) float64, operands ...cell) cell {
	values, open := m.floatOperands(flags, width, operands...)
	if open != 0 {
		return unknownCell(width, open)
	}
	return inheritProduct(m.floatResult(flags, width, f(values)), width, operands...)
}

func (m *machine) floatCompare(pred ir.Pred, flags ir.Flags, width int, x, y cell) cell {
	values, open := m.floatOperands(flags, width, x, y)
	if open != 0 {
		return m.boundedCompare(pred, flags, width, x, y)
	}
	return boolCell(compareFloats(pred, values[0], values[1]))
}

func compareFloats(pred ir.Pred, x, y float64) bool {
	unordered, order := math.IsNaN(x) || math.IsNaN(y), cmp.Compare(x, y)
	switch {
	case pred == ir.Always || pred == ir.Never:
		return pred == ir.Always
	case unordered:
		return pred[0] == 'u'
	case pred == ir.ORD || pred == ir.UNO:
		return pred == ir.ORD
	}
	switch pred[1:] {
	case "eq", "ne":
		return holds(pred[1:], order)
	default:
		return order == 0 && pred[2] == 'e' || order > 0 && pred[1] == 'g' || order < 0 && pred[1] == 'l'
	}
}
