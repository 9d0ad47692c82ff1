package oracle

import "math"

// An interval is the floats from lo to hi, with -0 below +0, and perhaps every NaN.
type interval struct {
	lo, hi float64 // lo > hi if it holds no number
	nan    bool
}

var (
	negativeZero = math.Copysign(0, -1)

	nothing   = interval{lo: math.Inf(1), hi: math.Inf(-1)}
	anything  = interval{math.Inf(-1), math.Inf(1), true}
	bothZeros = interval{lo: negativeZero}
)

func point(x float64) interval {
	if math.IsNaN(x) {
		return interval{nothing.lo, nothing.hi, true}
	}
	return interval{lo: x, hi: x}
}

func (r interval) hull(s interval) interval {
	return interval{min(r.lo, s.lo), max(r.hi, s.hi), r.nan || s.nan}
}

func (r interval) hasNumbers() bool { return r.lo <= r.hi }

// isPoint reports whether r holds just one number, or just the NaNs.
func (r interval) isPoint() bool {
	return !r.hasNumbers() || !r.nan && math.Float64bits(r.lo) == math.Float64bits(r.hi)
}

// isUnbounded reports whether r says nothing of a number.
func (r interval) isUnbounded() bool { return math.IsInf(r.lo, -1) && math.IsInf(r.hi, 1) }

func (r interval) isFinite() bool { return !r.nan && !math.IsInf(r.lo, 0) && !math.IsInf(r.hi, 0) }

func (r interval) meets(lo, hi float64) bool { return r.hasNumbers() && r.lo <= hi && r.hi >= lo }

func (r interval) within(lo, hi float64) bool { return !r.nan && r.lo >= lo && r.hi <= hi }

func (r interval) negated() interval { return interval{-r.hi, -r.lo, r.nan} }

// magnitude returns the absolute values of r.
func (r interval) magnitude() interval {
	if !r.hasNumbers() {
		return r
	}
	return interval{max(r.lo, -r.hi, 0), max(-r.lo, r.hi, 0), r.nan}
}

// withBothZeros returns r, with either zero if it has one.
func (r interval) withBothZeros() interval {
	if r.meets(0, 0) {
		return r.hull(bothZeros)
	}
	return r
}

func (r interval) classes(width int) (classes floatClass) {
	if r.nan {
		classes = classNaN
	}
	if r.hasNumbers() {
		// The classes of numbers are in order.
		least, greatest := classesOf(cell{bits: floatBits(r.lo, width)}, width), classesOf(cell{bits: floatBits(r.hi, width)}, width)
		classes |= greatest | (greatest - least)
	}
	return classes
}

// corners appends the members of r at which a function that is monotonic between -1, 0 and 1 has its extremes.
func (r interval) corners(to []float64) []float64 {
	if r.nan {
		to = append(to, math.NaN())
	}
	if !r.hasNumbers() {
		return to
	}
	if to = append(to, r.lo); math.Float64bits(r.lo) == math.Float64bits(r.hi) {
		return to
	}
	if math.Signbit(r.lo) != math.Signbit(r.hi) {
		to = append(to, negativeZero, 0)
	}
	for _, cut := range [...]float64{-1, 1} {
		if r.lo < cut && cut < r.hi {
			to = append(to, cut)
		}
	}
	return append(to, r.hi)
}

// overCorners returns the hull of what f gives at each corner of up to three intervals.
func overCorners(f func([3]float64) interval, operands ...interval) interval {
	var room [3][7]float64
	corners := [3][]float64{room[0][:1], room[1][:1], room[2][:1]}
	points := true
	for i, r := range operands {
		if r.isUnbounded() {
			return anything
		}
		corners[i], points = r.corners(room[i][:0]), points && r.isPoint()
	}
	all := nothing
	for _, x := range corners[0] {
		for _, y := range corners[1] {
			for _, z := range corners[2] {
				r := f([3]float64{x, y, z})
				if r.nan && !points && len(operands) > 1 && !math.IsNaN(x) && !math.IsNaN(y) && !math.IsNaN(z) {
					return anything // beside a corner such as 0/0 lies every number
				}
				all = all.hull(r)
			}
		}
	}
	return all
}

// A format is half, float or double on a device that may or may not flush denormals.
type format struct {
	width   int
	flushes bool
}

// epsilon returns the distance from 1 to the next float.
func (f format) epsilon() float64 {
	switch f.width {
	case 16:
		return 0x1p-10
	case 32:
		return 0x1p-23
	default:
		return 0x1p-52
	}
}

func (f format) greatest() float64 { return floatValue(floatBits(math.Inf(1), f.width)-1, f.width) }

func (f format) nearest(x float64) float64 { return floatValue(floatBits(x, f.width), f.width) }

// above returns the next float after x, which is a float.
func (f format) above(x float64) float64 {
	switch {
	case math.IsInf(x, 1):
		return x
	case x < 0:
		return floatValue(floatBits(x, f.width)-1, f.width)
	default:
		return floatValue(floatBits(math.Abs(x), f.width)+1, f.width)
	}
}

func (f format) below(x float64) float64 { return -f.above(-x) }

// round rounds x as mode says.
func (f format) round(x float64, mode rounding) float64 {
	y := f.nearest(x)
	switch {
	case y < x && (mode == towardPositive || mode == towardZero && x < 0):
		return f.above(y)
	case y > x && (mode == towardNegative || mode == towardZero && x > 0):
		return f.below(y)
	default:
		return y
	}
}

// widened returns an interval that holds whatever rounds to a member of r.
func (f format) widened(r interval) interval {
	if r.hasNumbers() {
		r.lo, r.hi = f.below(r.lo), f.above(r.hi)
	}
	return r
}

// operand returns what an operation may take r for. A flushed denormal is a zero of either sign.
func (f format) operand(r interval) interval {
	if least := leastNormal(f.width); f.flushes && r.lo < least && r.hi > -least && (r.lo != 0 || r.hi != 0) {
		return r.hull(bothZeros)
	}
	return r
}

// flushed returns r with what a result may become that was a denormal before it was rounded.
func (f format) flushed(r interval) interval {
	if least := leastNormal(f.width); f.flushes && r.meets(-least, least) {
		return r.hull(bothZeros)
	}
	return r
}

// rounded applies a correctly rounded operation that is monotonic in each operand.
func (f format) rounded(compute func([3]float64) float64, operands ...interval) interval {
	return f.flushed(overCorners(func(x [3]float64) interval { return point(f.nearest(compute(x))) }, operands...))
}

func (f format) add(x, y interval) interval {
	return f.rounded(func(x [3]float64) float64 { return x[0] + x[1] }, x, y)
}

func (f format) sub(x, y interval) interval { return f.add(x, y.negated()) }

func (f format) mul(x, y interval) interval {
	return f.rounded(func(x [3]float64) float64 { return x[0] * x[1] }, x, y)
}

func (f format) fma(x, y, z interval) interval {
	return f.rounded(func(x [3]float64) float64 { return fusedMultiplyAdd(x[0], x[1], x[2], f.width) }, x, y, z)
}

// mad is x*y+z, fused or not.
func (f format) mad(x, y, z interval) interval { return f.fma(x, y, z).hull(f.add(f.mul(x, y), z)) }
