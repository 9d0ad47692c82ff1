// Package realmath evaluates OpenCL's math functions far more precisely than a device must: with Go's
// math package for halves and floats, and in 192 bits for doubles.
package realmath

import (
	"math"
	"math/big"
)

// The relative errors of a Func's two forms stay below these.
const (
	QuickError   = 0x1p-36
	PreciseError = 0x1p-70
)

// A Func is a function of x, or of x and y.
type Func struct {
	// Quick is for operands that fit a float. Its NaNs and edge cases are right for doubles too.
	Quick func(x, y float64) float64
	// Precise is for finite operands other than zero, unless the result is a NaN or Prescribed.
	Precise func(x, y float64) *big.Float

	Binary bool
	// Rounded says that Quick is correctly rounded, so it never takes a power of two for its neighbour.
	Rounded bool
	// Period is that of a sine or a tangent, and Slope has the sign of a sine's derivative.
	Period float64
	Slope  func(x float64) float64
	// Steady reports whether the function is monotonic in each operand over these ranges, once they
	// are cut at -1, 0 and 1. Nil means always.
	Steady func(x, y [2]float64) bool

	fixedAt func(x, y float64) bool // edge cases other than zeros and infinities
	noEdges bool                    // the specification prescribes none of its finite results
}

// IsEdge reports whether an operand is a zero, an infinity or a NaN. Quick is then correctly rounded.
func (f *Func) IsEdge(x, y float64) bool {
	edge := func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }
	return edge(x) || f.Binary && edge(y)
}

// Prescribed reports whether the specification, or C99's annex F, allows only result, which Quick gave.
func (f *Func) Prescribed(x, y, result float64) bool {
	if f.IsEdge(x, y) && (math.IsInf(result, 0) || !f.noEdges && (result == 0 || math.Abs(result) == 1)) {
		return true
	}
	return math.IsNaN(result) || f.fixedAt != nil && f.fixedAt(x, y)
}

func unary(quick func(float64) float64, precise func(number) number) *Func {
	return &Func{
		Quick:   func(x, _ float64) float64 { return quick(x) },
		Precise: func(x, _ float64) number { return precise(num(x)) },
	}
}

func (f *Func) fixed(at func(x, y float64) bool) *Func {
	f.fixedAt = at
	return f
}

func (f *Func) periodic(period float64, slope func(float64) float64) *Func {
	f.Period, f.Slope = period, slope
	return f
}

// overPi returns f divided by pi.
func (f *Func) overPi() *Func {
	return &Func{
		Quick:   func(x, y float64) float64 { return f.Quick(x, y) / math.Pi },
		Precise: func(x, y float64) number { return quo(f.Precise(x, y), pi()) },
		Binary:  f.Binary, fixedAt: f.fixedAt,
	}
}

// nearIdentity guards a formula that cancels for an x so small that the result is as good as x.
func nearIdentity(f func(number) number) func(number) number {
	return func(x number) number {
		if x.MantExp(nil) < -80 {
			return x
		}
		return f(x)
	}
}

// trigonometric leaves results near a zero or a pole to precise: Go reduces the angle to only 53 bits.
func trigonometric(quick func(float64) float64, precise func(number) number) *Func {
	return unary(func(x float64) float64 {
		y := quick(x)
		if size := math.Abs(y); math.Abs(x) > 1 && (size < 0x1p-12 || size > 0x1p12) {
			return nearest(precise(num(x)))
		}
		return y
	}, precise)
}

func ofHalfTurns(quick func(float64) float64, precise func(number) number) *Func {
	return unary(quick, func(x number) number { return precise(halfTurns(nearest(x))) })
}

func exponential(ln float64, precise func() number) *Func {
	return unary(func(x float64) float64 { return math.Exp(x * ln) }, func(x number) number { return exp(mul(x, precise())) })
}

func logarithm(ln float64, precise func() number) *Func {
	return unary(func(x float64) float64 { return math.Log(x) / ln }, func(x number) number { return quo(log(x), precise()) }).fixed(atOne)
}

func atOne(x, _ float64) bool { return x == 1 }

func isWhole(x float64) bool { return x == math.Trunc(x) }

func isOdd(x float64) bool { return math.Abs(math.Mod(x, 2)) == 1 }

func sinPi(x float64) float64 {
	r := math.Remainder(x, 2)
	if isWhole(r) {
		return math.Copysign(0, x)
	}
	return math.Copysign(math.Sin(math.Pi*min(math.Abs(r), 1-math.Abs(r))), r)
}

func cosPi(x float64) float64 { return math.Sin(math.Pi * (0.5 - math.Abs(math.Remainder(x, 2)))) }

// angle is math.Atan2, which has the wrong sign if y/x underflows.
func angle(y, x float64) float64 { return math.Copysign(math.Atan2(math.Abs(y), x), y) }

// signOfPower has the sign of x to the n, or of its n-th root.
func signOfPower(x, n float64) float64 {
	if isOdd(n) {
		return x
	}
	return 1
}

// pow keeps only math.Pow's edge cases: its repeated squaring loses a bit for each bit of y.
func pow(x, y float64) float64 {
	if z := math.Pow(x, y); math.IsNaN(z) || x == 0 || y == 0 || x == 1 || math.IsInf(x, 0) || math.IsInf(y, 0) {
		return z
	}
	return math.Copysign(math.Exp(y*math.Log(math.Abs(x))), signOfPower(x, y))
}

func powr(x, y float64) float64 {
	if x < 0 || math.IsNaN(x) || math.IsNaN(y) || y == 0 && (x == 0 || math.IsInf(x, 0)) || x == 1 && math.IsInf(y, 0) {
		return math.NaN()
	}
	return pow(math.Abs(x), y)
}

func rootn(x, n float64) float64 {
	if n == 0 || x < 0 && !isOdd(n) {
		return math.NaN()
	}
	return math.Copysign(pow(math.Abs(x), 1/n), signOfPower(x, n))
}

func precisePow(x, y float64) number { return withSign(power(x, num(y)), signOfPower(x, y)) }

func preciseRoot(x, n float64) number { return withSign(power(x, quo(one, num(n))), signOfPower(x, n)) }

func steadyPow(x, y [2]float64) bool { return !math.Signbit(x[0]) || y[0] == y[1] }

func times(quick float64, precise func() number) *Func {
	f := unary(func(x float64) float64 { return x * quick }, func(x number) number { return mul(x, precise()) })
	f.noEdges = true
	return f
}

// Norm returns the length of a vector, precisely.
func Norm(p []float64) *big.Float { return Distance(p, make([]float64, len(p))) }

// Distance returns the distance between two points, precisely.
func Distance(p, q []float64) *big.Float {
	sum := num(0)
	for i := range p {
		d := sub(num(p[i]), num(q[i]))
		sum = add(sum, mul(d, d))
	}
	return sqrt(sum)
}

// Funcs go by the names of their rows in the table of operations.
var Funcs = func() map[string]*Func {
	const leastGammaFrom, leastGammaTo = 1.4616, 1.4617
	unit := func() number { return one }
	funcs := map[string]*Func{
		"divide": {
			Quick: func(x, y float64) float64 { return x / y }, Precise: func(x, y float64) number { return quo(num(x), num(y)) },
			Binary: true, Rounded: true, noEdges: true,
		},
		"recip": {
			Quick: func(x, _ float64) float64 { return 1 / x }, Precise: func(x, _ float64) number { return quo(one, num(x)) },
			Rounded: true, noEdges: true,
		},
		"sqrt": {
			Quick: func(x, _ float64) float64 { return math.Sqrt(x) }, Precise: func(x, _ float64) number { return sqrt(num(x)) },
			Rounded: true,
		},
		"rsqrt": {
			Quick:   func(x, _ float64) float64 { return 1 / math.Sqrt(x) },
			Precise: func(x, _ float64) number { return quo(one, sqrt(num(x))) }, noEdges: true,
		},
		"cbrt":    unary(math.Cbrt, func(x number) number { return preciseRoot(nearest(x), 3) }),
		"hypot":   {Quick: math.Hypot, Precise: func(x, y float64) number { return Norm([]float64{x, y}) }, Binary: true},
		"degrees": times(180/math.Pi, func() number { return quo(num(180), pi()) }),
		"radians": times(math.Pi/180, func() number { return quo(pi(), num(180)) }),

		"exp": exponential(1, unit), "exp2": exponential(math.Ln2, ln2), "exp10": exponential(math.Ln10, ln10),
		"log": logarithm(1, unit), "log2": logarithm(math.Ln2, ln2), "log10": logarithm(math.Ln10, ln10),
		"expm1": unary(math.Expm1, nearIdentity(expm1)),
		"log1p": unary(math.Log1p, nearIdentity(log1p)).fixed(func(x, _ float64) bool { return x == -1 }),
		"pow":   {Quick: pow, Precise: precisePow, Binary: true, Steady: steadyPow, fixedAt: atOne},
		"powr":  {Quick: powr, Precise: precisePow, Binary: true, Steady: steadyPow, fixedAt: atOne},
		"pown":  {Quick: pow, Precise: precisePow, Binary: true},
		"rootn": {Quick: rootn, Precise: preciseRoot, Binary: true},

		"sin":   trigonometric(math.Sin, sin).periodic(2*math.Pi, math.Cos),
		"cos":   trigonometric(math.Cos, cos).periodic(2*math.Pi, func(x float64) float64 { return -math.Sin(x) }),
		"tan":   trigonometric(math.Tan, tan).periodic(math.Pi, nil),
		"sinpi": ofHalfTurns(sinPi, sin).periodic(2, cosPi).fixed(func(x, _ float64) bool { return isWhole(x) }),
		"cospi": ofHalfTurns(cosPi, cos).periodic(2, func(x float64) float64 { return -sinPi(x) }).
			fixed(func(x, _ float64) bool { return isOdd(2 * x) }),
		"tanpi": ofHalfTurns(func(x float64) float64 { return sinPi(x) / cosPi(x) }, tan).periodic(1, nil).
			fixed(func(x, _ float64) bool { return isWhole(2 * x) }),
		"asin":  unary(math.Asin, asin),
		"acos":  unary(math.Acos, acos).fixed(atOne),
		"atan":  unary(math.Atan, atan),
		"atan2": {Quick: angle, Precise: func(y, x float64) number { return atan2(num(y), num(x)) }, Binary: true},

		"sinh":  unary(math.Sinh, nearIdentity(sinh)),
		"cosh":  unary(math.Cosh, cosh),
		"tanh":  unary(math.Tanh, nearIdentity(tanh)),
		"asinh": unary(math.Asinh, nearIdentity(asinh)),
		"acosh": unary(math.Acosh, acosh).fixed(atOne),
		"atanh": unary(math.Atanh, nearIdentity(atanh)).fixed(func(x, _ float64) bool { return math.Abs(x) == 1 }),

		"erf":    unary(math.Erf, erf),
		"erfc":   unary(math.Erfc, erfc).fixed(func(x, _ float64) bool { return math.IsInf(x, -1) }),
		"tgamma": unary(math.Gamma, gamma),
	}
	funcs["tgamma"].Steady = func(x, _ [2]float64) bool {
		return x[0] > leastGammaTo || x[0] > 0 && x[1] < leastGammaFrom
	}
	for _, name := range []string{"asin", "acos", "atan", "atan2"} {
		funcs[name+"pi"] = funcs[name].overPi()
	}
	funcs["atanpi"].fixedAt = func(x, _ float64) bool { return math.IsInf(x, 0) }
	funcs["atan2pi"].fixedAt = funcs["atan2pi"].IsEdge
	return funcs
}()
