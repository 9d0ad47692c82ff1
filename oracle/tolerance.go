package oracle

import (
	"math"
	"math/big"

	"github.com/igcfuzz/igcfuzz/oracle/internal/realmath"
)

// A tolerance is how far from the true value a result may lie: the sum of its two parts.
type tolerance struct {
	ulps, absolute float64
	// spread says that the value is one end of a range. One further in may have a greater ulp.
	spread bool
}

// around returns the floats within t of a value, which is known to a relative error of doubt.
// It is precise enough for halves and floats.
func (f format) around(value, doubt float64, t tolerance) interval {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return point(value)
	}
	size := math.Abs(value) * (1 + doubt)
	if t.spread {
		size *= 1 + 4*t.ulps*f.epsilon()
	}
	// A power of two has the ulp of the numbers below it.
	_, exponent := math.Frexp(max(math.Nextafter(size, 0), leastNormal(f.width)))
	reach := t.ulps*math.Ldexp(f.epsilon(), exponent-1) + t.absolute + math.Abs(value)*doubt
	// Infinity counts as the power of two after the greatest float.
	greatest := f.greatest()
	overflow := greatest + (greatest - f.below(greatest))
	r := interval{lo: f.round(value-reach, towardPositive), hi: f.round(value+reach, towardNegative)}
	if value+reach >= overflow {
		r.hi = math.Inf(1)
	}
	if value-reach <= -overflow {
		r.lo = math.Inf(-1)
	}
	return f.flushed(r.hull(point(f.nearest(value))).withBothZeros())
}

// aroundPrecise is around for doubles.
func (f format) aroundPrecise(value *big.Float, t tolerance) interval {
	if value.Signbit() {
		return f.aroundPrecise(new(big.Float).Neg(value), t).negated()
	}
	const leastExponent, overflowExponent, digits = -1021, 1025, 53
	growth := realmath.PreciseError
	if t.spread {
		growth += 4 * t.ulps * f.epsilon()
	}
	number := func() *big.Float { return new(big.Float).SetPrec(128) }
	exponent := leastExponent
	if value.Sign() != 0 {
		exponent = max(number().Add(value, number().Mul(value, big.NewFloat(growth))).MantExp(nil), leastExponent)
	}
	reach := number().SetMantExp(big.NewFloat(t.ulps+realmath.PreciseError*(1<<digits)), exponent-digits)
	least, greatest := number().Sub(value, reach), number().Add(value, reach)
	lo, loError := least.Float64()
	if loError == big.Below {
		lo = f.above(lo)
	}
	hi, hiError := greatest.Float64()
	if hiError == big.Above && greatest.MantExp(nil) < overflowExponent {
		hi = f.below(hi)
	}
	nearest, _ := value.Float64()
	return f.flushed(interval{lo: lo, hi: hi}.hull(point(nearest)).withBothZeros())
}

// at returns what a device may give for fn(x, y). With edges, it must keep to the prescribed edge cases.
func (f format) at(fn *realmath.Func, x, y float64, t tolerance, edges bool) interval {
	value := fn.Quick(x, y)
	switch prescribed := fn.Prescribed(x, y, value); {
	case prescribed && (edges || math.IsNaN(value) || math.IsInf(value, 0)):
		return point(value)
	case f.width < 64 && fn.Rounded:
		return f.around(value, 0, t)
	case f.width < 64:
		return f.around(value, realmath.QuickError, t)
	case prescribed || fn.IsEdge(x, y):
		t.ulps += 0.5
		return f.aroundPrecise(big.NewFloat(value), t)
	default:
		return f.aroundPrecise(fn.Precise(x, y), t)
	}
}

// apply returns what a device may give for fn of any members of x and y.
func (f format) apply(fn *realmath.Func, t tolerance, edges bool, x, y interval) interval {
	operands := []interval{x, y}
	if !fn.Binary {
		operands = operands[:1]
	}
	t.spread = !x.isPoint() || fn.Binary && !y.isPoint()
	if t.spread && fn.Steady != nil && !fn.Steady([2]float64{x.lo, x.hi}, [2]float64{y.lo, y.hi}) {
		return anything
	}
	r := overCorners(func(v [3]float64) interval { return f.at(fn, v[0], v[1], t, edges && !t.spread) }, operands...)
	if fn.Period == 0 || !t.spread {
		return r
	}
	short := x.hi-x.lo < fn.Period/4
	if fn.Slope == nil { // a tangent falls only at its poles, which are far from where it is small
		if from, to := fn.Quick(x.lo, 0), fn.Quick(x.hi, 0); !short || from > 0 && to < 0 || math.IsInf(from, 0) || math.IsInf(to, 0) {
			return anything
		}
		return r
	}
	// The slopes are known only roughly, and a function is flat where they are in doubt.
	const doubt = 0x1p-40
	before, after := fn.Slope(x.lo), fn.Slope(x.hi)
	if !short || before > -doubt && after < doubt {
		r = r.hull(f.aroundExact(1, t))
	}
	if !short || before < doubt && after > -doubt {
		r = r.hull(f.aroundExact(-1, t))
	}
	return r
}

func (f format) aroundExact(value float64, t tolerance) interval {
	if f.width == 64 {
		return f.aroundPrecise(big.NewFloat(value), t)
	}
	return f.around(value, 0, t)
}
