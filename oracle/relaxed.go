package oracle

import (
	"math"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/oracle/internal/realmath"
)

// relaxedMath is the specification's table for floats under -cl-unsafe-math-optimizations. It bounds
// some functions only in part of their domain, and lets others be derived from those by a formula.
type relaxedMath struct{ format }

func (f relaxedMath) divide(x, y interval) interval {
	const limit, reciprocalLimit = 0x1p62, 0x1p126
	top, bottom := x.magnitude(), y.magnitude()
	if top == point(1) && bottom.within(1/reciprocalLimit, reciprocalLimit) ||
		top.within(1/limit, limit) && bottom.within(1/limit, limit) {
		return f.apply(realmath.Funcs["divide"], tolerance{ulps: divisionRow.ULP}, false, x, y)
	}
	return anything
}

func (f relaxedMath) of(name string, x interval) interval { return f.call(name, x, interval{}) }

func (f relaxedMath) times(x interval, constant float64) interval {
	return f.mul(x, point(f.nearest(constant)))
}

func (f relaxedMath) call(name string, x, y interval) interval {
	fn := realmath.Funcs[name]
	switch {
	case name == "divide":
		return f.divide(x, y)
	case name == "recip":
		return f.divide(point(1), x)
	case !x.isFinite() || !y.isFinite():
		return anything
	}
	row := ops.Named(name)
	within := func(t tolerance) interval { return f.apply(fn, t, false, x, y) }
	size := x.magnitude().hi
	switch name {
	case "sin", "cos", "sinpi", "cospi":
		if size > fn.Period/2 {
			return anything
		}
		return within(tolerance{absolute: row.RelaxedAbsolute})
	case "exp", "exp2":
		if size > 0x1p16 { // where the bound would span binades
			return anything
		}
		return within(tolerance{ulps: row.ULP + math.Floor(2*size)})
	case "log", "log2", "log10":
		if x.meets(0.5, 2) {
			return within(tolerance{absolute: row.RelaxedAbsolute}).hull(within(tolerance{ulps: row.ULP}))
		}
	}
	return within(tolerance{ulps: max(row.ULP, row.RelaxedULP)}).hull(f.derived(name, x, y))
}

// derived returns what the formula that the specification allows for a function may give.
func (f relaxedMath) derived(name string, x, y interval) interval {
	one, size := point(1), x.magnitude()
	switch name {
	case "acosh":
		return f.of("log", f.add(x, f.of("sqrt", f.mad(x, x, point(-1)))))
	case "asinh":
		return f.of("log", f.add(x, f.of("sqrt", f.mad(x, x, one))))
	case "atanh":
		return f.unlessTiny(x, f.times(f.of("log", f.divide(f.add(one, x), f.sub(one, x))), 0.5))
	case "acospi", "asinpi", "atanpi", "atan2pi":
		return f.times(f.call(name[:len(name)-len("pi")], x, y), 1/math.Pi)
	case "atan2":
		angle := f.of("atan", f.divide(x, y))
		if y.lo > 0 {
			return angle
		}
		return f.add(angle, point(math.Copysign(f.nearest(math.Pi), x.lo)))
	case "cbrt":
		return f.call("rootn", x, point(3))
	case "cosh", "sinh", "tanh":
		return f.hyperbolic(name, x)
	case "exp10":
		return f.of("exp2", f.times(x, math.Ln10/math.Ln2))
	case "expm1":
		return f.sub(f.of("exp", x), one)
	case "log1p":
		return f.of("log", f.add(x, one))
	case "pow", "pown", "powr":
		if x.lo < 0 && !y.within(-0x1p24, 0x1p24) {
			return anything
		}
		return signedLike(x, y, f.of("exp2", f.mul(y, f.of("log2", size))))
	case "rootn":
		return signedLike(x, y, f.of("exp2", f.divide(f.of("log2", size), y)))
	case "tan":
		return f.mul(f.of("sin", x), f.divide(one, f.of("cos", x)))
	case "tanpi":
		return f.of("tan", f.times(x, math.Pi))
	default:
		return nothing
	}
}

func (f relaxedMath) hyperbolic(name string, x interval) interval {
	if name != "tanh" && !x.within(-88, 88) {
		return anything
	}
	up, down := f.of("exp", x), f.of("exp", x.negated())
	switch name {
	case "cosh":
		return f.times(f.add(up, down), 0.5)
	case "sinh":
		return f.unlessTiny(x, f.times(f.sub(up, down), 0.5))
	default:
		return f.unlessTiny(x, f.divide(f.sub(up, down), f.add(up, down)))
	}
}

// unlessTiny returns x where a derived function may do so, and otherwise its formula's result.
func (f relaxedMath) unlessTiny(x, formula interval) interval {
	if x.within(-0x1p-10, 0x1p-10) {
		return x
	}
	return formula
}

// signedLike gives the n-th power or root of |x| the sign that it has for x.
func signedLike(x, n, r interval) interval {
	if x.lo < 0 && math.Abs(math.Mod(n.lo, 2)) == 1 {
		return r.negated()
	}
	return r
}
