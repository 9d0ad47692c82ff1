package oracle

import (
	"math"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/oracle/internal/realmath"
)

// preciseSteps is what a function of doubles costs on top of its call: it is evaluated in software.
const preciseSteps = 32

// inexactBuiltin returns a function whose result the specification only bounds, or does not even do that.
func inexactBuiltin(call *ir.Value, row *ops.Row) builtin {
	if row.Name == "sqrt" {
		inexact := inexactFunc(row)
		return lanewise(func(m *machine, in *inst, x [3]cell) cell {
			if !m.dividesExactly(in.flags, in.width) || m.floats.fastMath&ir.Reassoc != 0 {
				return inexact(m, in, x)
			}
			return squareRoot(m, in, x[0])
		})
	}
	if math.IsInf(row.Bound(widthOf(call.Type), 1), 1) {
		return unboundedBuiltin(row.Name)
	}
	if run := geometricBuiltin(call, row); run != nil {
		return run
	}
	switch row.Name {
	case "mix":
		return lanewise(blend(row, mix))
	case "smoothstep":
		return lanewise(blend(row, smoothStep))
	default:
		return lanewise(inexactFunc(row))
	}
}

// unboundedBuiltin stands for a function of which all that is known is that it returns something.
func unboundedBuiltin(name string) builtin {
	why := "OpenCL sets no bound for " + name
	return func(m *machine, in *inst, result []cell) {
		open := m.leaveOpen(why)
		for i := range in.operands {
			for _, c := range m.arg(in, i) {
				open |= c.taint
			}
		}
		fillUnknown(result, in.v.Type, open)
	}
}

// inexactFunc returns one lane of a function that realmath has, or of its half_ form.
func inexactFunc(row *ops.Row) func(*machine, *inst, [3]cell) cell {
	name, coarse := strings.CutPrefix(row.Name, "half_")
	fn := realmath.Funcs[name]
	return func(m *machine, in *inst, operands [3]cell) cell {
		c := m.calculate(in.flags, in.width)
		x, y := c.take(operands[0]), interval{}
		if fn.Binary {
			y = c.takeNumber(operands[1], in.v.Args[1].Type)
		}
		c.obeyFastMath()
		c.product, c.regroups = taintProduct, c.relaxed()
		if in.width == 64 {
			m.charge(preciseSteps)
		}
		t := tolerance{ulps: row.Bound(in.width, 1)}
		switch {
		case c.open != 0:
			return c.result(anything)
		case coarse && fn.Period != 0 && !x.within(-0x1p16, 0x1p16):
			return c.result(c.giveUp("OpenCL bounds " + row.Name + " only up to 65536"))
		case c.relaxed() && in.width != 32:
			return c.result(c.giveUp("under unsafe math, OpenCL bounds " + row.Name + " only for floats"))
		case c.relaxed() && (x.classes(32)|y.classes(32))&(classNaN|classInf|classSubnormal) != 0:
			return c.result(c.giveUp("unsafe math need not handle a NaN, an infinity or a denormal"))
		case c.relaxed() && coarse:
			return c.result(c.apply(fn, t, false, x, y).hull(relaxedMath{c.format}.call(name, x, y)))
		case c.relaxed():
			return c.result(relaxedMath{c.format}.call(name, x, y))
		}
		r := c.apply(fn, t, !coarse, x, y)
		if r.isPoint() { // a prescribed result
			c.product = 0
		}
		return c.result(r)
	}
}

// takeNumber returns an operand that is a float or an integer, as its type says.
func (c *calculation) takeNumber(x cell, t *ir.Type) interval {
	if isFloat(t) {
		return c.take(x)
	}
	if x.unknown != 0 {
		c.open |= x.taint
	}
	return point(float64(signExtend(x.bits, widthOf(t))))
}

// squareRoot is the correctly rounded one.
func squareRoot(m *machine, in *inst, x cell) cell {
	if values, open := m.floatOperands(in.flags, in.width, x); open == 0 {
		if result := m.roundedResult(in.flags, in.width, math.Sqrt(values[0])); result.isSettled() {
			return result
		}
	}
	return m.boundedExact(unary(math.Sqrt), in.flags, in.width, x)
}

// blend returns one lane of mix or smoothstep, which have an absolute bound.
func blend(row *ops.Row, f func(format, tolerance, [3]interval) interval) func(*machine, *inst, [3]cell) cell {
	return func(m *machine, in *inst, operands [3]cell) cell {
		c := m.calculate(in.flags, in.width)
		x := [3]interval{c.take(operands[0]), c.take(operands[1]), c.take(operands[2])}
		c.associates()
		c.product = taintProduct
		const limit = 0x1p126 // beyond it, a difference may overflow
		if !x[0].hull(x[1]).hull(x[2]).within(-limit, limit) {
			return c.result(anything)
		}
		return c.result(f(c.format, tolerance{absolute: row.Absolute}, x))
	}
}

// mix also allows what its two usual formulas give: no float is within the bound of a large result.
func mix(f format, t tolerance, operands [3]interval) interval {
	x, y, a := operands[0], operands[1], operands[2]
	if !a.within(0, 1) {
		return anything
	}
	rest := f.sub(point(1), a)
	return overCorners(func(v [3]float64) interval {
		return f.around(v[0]*(1-v[2])+v[1]*v[2], realmath.QuickError, t)
	}, x, y, a).hull(f.mad(f.sub(y, x), a, x)).hull(f.mad(x, rest, f.mul(y, a))).hull(f.mad(y, a, f.mul(x, rest)))
}

func smoothStep(f format, t tolerance, x [3]interval) interval {
	const leastGap = 0x1p-100 // below it, a flushed difference counts
	if x[1].lo-x[0].hi < leastGap {
		return anything
	}
	return overCorners(func(v [3]float64) interval {
		part := min(max((v[2]-v[0])/(v[1]-v[0]), 0), 1)
		return f.around(part*part*(3-2*part), realmath.QuickError, t)
	}, x[:]...)
}
