package oracle

import (
	"math"
	"math/bits"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/oracle/internal/realmath"
)

// This file runs the instructions whose results exact arithmetic leaves open.

func (m *machine) boundedBinary(op ir.Op, flags ir.Flags, width int, x, y cell) cell {
	c := m.calculate(flags, width)
	a, b := c.take(x), c.take(y)
	c.associates()
	switch op {
	case ir.OpFAdd:
		return c.result(c.sum(x, y, a, b, 1))
	case ir.OpFSub:
		return c.result(c.sum(x, y, a, b.negated(), -1))
	case ir.OpFMul:
		c.product = taintProduct
		return c.result(c.mul(a, b))
	case ir.OpFDiv:
		c.product = taintProduct
		return c.result(c.quotient(a, b))
	case ir.OpFRem:
		return c.result(c.giveUp("OpenCL sets no bound for frem"))
	}
	panic(refusal(op))
}

// sum returns a+b, where a is x and b is sign*y. Either may be a product that is fused with the sum.
func (c *calculation) sum(x, y cell, a, b interval, sign float64) interval {
	r := c.add(a, b)
	fuse := func(term cell, value interval, sign float64, other interval) {
		if term.tag == tagProduct && c.m.products[term.ref].width == c.width {
			p := c.m.products[term.ref]
			r = r.hull(c.fma(point(sign*p.x), point(p.y), other))
		} else if term.taint&taintProduct != 0 {
			r = r.hull(c.add(c.unrounded(term, value), other))
		}
	}
	fuse(x, a, 1, b)
	fuse(y, b, sign, a)
	if a == (interval{}) || b == (interval{}) { // a compiler may drop the addition of a zero
		c.product = (x.taint | y.taint) & taintProduct
	}
	return r
}

var divisionRow = ops.Instruction("fdiv")

func (c *calculation) quotient(x, y interval) interval {
	divide := func(x, y interval) interval {
		if c.m.dividesExactly(0, c.width) {
			return c.rounded(func(x [3]float64) float64 { return x[0] / x[1] }, x, y)
		}
		return c.apply(realmath.Funcs["divide"], tolerance{ulps: divisionRow.Bound(c.width, 1)}, true, x, y)
	}
	switch {
	case c.relaxed() && c.width == 32:
		return relaxedMath{c.format}.divide(x, y)
	case c.relaxed():
		return c.giveUp("OpenCL bounds unsafe division only for floats")
	case c.flags&ir.AllowReciprocal != 0:
		return divide(x, y).hull(c.mul(x, divide(point(1), y)))
	default:
		return divide(x, y)
	}
}

func (m *machine) boundedMultiplyAdd(flags ir.Flags, width int, fused bool, x, y, z cell) cell {
	c := m.calculate(flags, width)
	a, b, addend := c.take(x), c.take(y), c.take(z)
	c.associates()
	r := c.fma(a, b, addend)
	// See multiplyAdd for how a compiler may split an fma.
	if a.magnitude() == point(1) {
		b, fused = c.unrounded(y, b), false
	} else if b.magnitude() == point(1) {
		a, fused = c.unrounded(x, a), false
	}
	if !fused || z.taint&taintProduct != 0 {
		r = r.hull(c.sum(cell{}, z, c.mul(a, b), addend, 1))
	}
	if addend.meets(0, 0) {
		c.product = taintProduct
	}
	return c.result(r)
}

// boundedExact applies a function that needs no rounding to operands that are not exact.
func (m *machine) boundedExact(f floatFunc, flags ir.Flags, width int, operands ...cell) cell {
	c := m.calculate(flags, width)
	var x [3]interval
	for i, operand := range operands {
		if x[i] = c.take(operand); f.passes {
			x[i] = c.passed(operand, x[i])
		}
	}
	c.obeyFastMath()
	points := x[0].isPoint() && x[1].isPoint() && x[2].isPoint()
	if !points && f.steady != nil && !f.steady(x) {
		return c.result(c.giveUp(undecided))
	}
	r := overCorners(func(x [3]float64) interval {
		if f.open != nil && f.open(x) {
			return anything
		}
		return point(c.nearest(f.compute(x)))
	}, x[:len(operands)]...)
	if f.picks && r.meets(0, 0) {
		r = r.hull(bothZeros)
		// A device may compare a denormal as a zero, and yet return it as it was.
		least := c.below(leastNormal(width))
		for _, operand := range x[:len(operands)] {
			if c.flushes && operand.meets(-least, least) {
				r = r.hull(interval{lo: max(operand.lo, -least), hi: min(operand.hi, least)})
			}
		}
	}
	return c.result(c.operand(r))
}

// boundedSelect is a select whose condition hangs on an inexact result.
func (m *machine) boundedSelect(cond, yes, no cell, width int) cell {
	c := m.calculate(0, width)
	r := c.passed(yes, c.moved(yes)).hull(c.passed(no, c.moved(no)))
	if c.open != 0 || r.nan || r.isUnbounded() { // a select keeps a NaN's bits
		return selectCell(cond, yes, no, width)
	}
	return c.result(r)
}

func (m *machine) boundedCompare(pred ir.Pred, flags ir.Flags, width int, x, y cell) cell {
	c := m.calculate(flags, width)
	a, b := c.take(x), c.take(y)
	if c.regroups {
		c.giveUp("unsafe math lets a compiler reassociate it with its operands, without a bound")
	}
	var can [2]bool
	outcome := func(possible bool, x, y float64) {
		if possible {
			can[boolCell(compareFloats(pred, x, y)).bits] = true
		}
	}
	numbers := a.hasNumbers() && b.hasNumbers()
	outcome(a.nan || b.nan, math.NaN(), 0)
	outcome(numbers && a.lo < b.hi, 0, 1)
	outcome(numbers && a.hi > b.lo, 1, 0)
	outcome(numbers && a.meets(b.lo, b.hi), 0, 0)
	if can[0] && can[1] {
		c.giveUp(undecided)
	}
	if c.open != 0 {
		return unknownCell(1, c.open&^taintProduct)
	}
	return boolCell(can[1])
}

func (m *machine) boundedConversion(flags ir.Flags, mode rounding, from, to int, x cell) cell {
	c := m.calculate(flags, from)
	r := c.take(x)
	if to > from { // compilers fuse across conversions too
		r = c.unrounded(x, r)
	} else {
		c.product = x.taint & taintProduct
	}
	if to < from && flags&looseFlags != 0 { // what is extended again need not have been rounded
		c.product, c.regroups = taintProduct, true
	}
	c.format = format{to, m.mayFlush(to)}
	if r.hasNumbers() && c.open == 0 {
		r.lo, r.hi = c.round(r.lo, mode), c.round(r.hi, mode)
	}
	return c.result(c.flushed(r))
}

// boundedToInt converts a float that is not exact. The result keeps the high bits that both ends agree on.
func (m *machine) boundedToInt(how conversion, from, to int, x cell) cell {
	c := m.calculate(0, from)
	r := c.take(x)
	if c.open == 0 && !r.nan && to <= 64 {
		lo, hi := m.valueToInt(how, to, r.lo), m.valueToInt(how, to, r.hi)
		if lo == hi {
			return lo
		}
		if c.giveUp(undecided); lo.unknown|hi.unknown == 0 {
			return partlyKnown(lo.bits, mask(bits.Len64(lo.bits^hi.bits)), to, c.open)
		}
	}
	if c.giveUp(undecided); how.saturate {
		return unknownCell(to, c.open)
	}
	return poisonCell(to, c.open)
}

// boundedClass reports whether x, which is not exact, is in one of the classes.
func (m *machine) boundedClass(x cell, flags ir.Flags, width int, classes floatClass) cell {
	c := m.calculate(flags, width)
	possible := c.take(x).classes(width)
	if possible&classes != 0 && possible&^classes != 0 {
		c.giveUp(undecided)
	}
	if c.open != 0 {
		return unknownCell(1, c.open&^taintProduct|taintFloat)
	}
	return boolCell(possible&classes != 0)
}
