package machine

import (
	"math"
	"math/big"
	"sync"
)

// The functions of package math that miss OpenCL's bounds for a double somewhere, mended. A dump
// that calls the library must be judged right, so that the fault is looked for where it is.

const (
	workingBits = 160
	piBits      = 1280 // enough to reduce the largest double
)

func wide(x float64) *big.Float { return new(big.Float).SetPrec(workingBits).SetFloat64(x) }

func narrow(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

func finite(x float64) bool { return x-x == 0 }

// halfPi comes of Gauss and Legendre's iteration, which doubles the digits each time.
var halfPi = sync.OnceValue(func() *big.Float {
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(piBits).SetFloat64(x) }
	a, b, t := number(1), number(0).Sqrt(number(0.5)), number(0.25)
	for i := range 10 {
		mean := number(0).Add(a, b)
		mean.SetMantExp(mean, -1)
		b.Sqrt(b.Mul(a, b))
		a.Sub(a, mean)
		t.Sub(t, a.SetMantExp(a.Mul(a, a), i))
		a = mean
	}
	return a.Quo(a.Mul(a, a), t.Add(t, t))
})

// quarterTurns returns the sine of r + n×π/2.
func quarterTurns(r float64, n uint) float64 {
	return [4]float64{math.Sin(r), math.Cos(r), -math.Sin(r), -math.Cos(r)}[n%4]
}

// sine returns sin(x + turns×π/2).
func sine(x float64, turns uint) float64 {
	if !finite(x) || math.Abs(x) < 0.78 {
		return quarterTurns(x, turns)
	}
	r := new(big.Float).SetPrec(piBits).Quo(big.NewFloat(x), halfPi())
	n, _ := new(big.Float).Add(r, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	r.Mul(r.Sub(r, new(big.Float).SetInt(n)), halfPi())
	return quarterTurns(narrow(r), turns+uint(n.Mod(n, big.NewInt(4)).Uint64()))
}

// sinePi returns sin(πx + turns×π/2), and a zero of the sign that the specification gives it.
func sinePi(x float64, turns uint) float64 {
	r := math.Remainder(x, 0.5)
	if !finite(r) {
		return r
	}
	result := quarterTurns(math.Pi*r, turns+uint(4+2*math.Mod(x-r, 2)))
	switch {
	case result != 0:
		return result
	case turns == 0:
		return math.Copysign(0, x)
	}
	return 0
}

func wideExp(x *big.Float) *big.Float {
	const halvings = 20
	small, sum, term := new(big.Float).SetMantExp(x, -halvings), wide(1), wide(1)
	for n := 1.0; n < 14; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), wide(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

func logarithm(x float64) float64 {
	if x < 0x1p-1022 { // Go's is wrong for a denormal on some processors
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

// raise returns x to the power y/root, given math.Pow's idea of it.
func raise(x, y, root, rough float64) float64 {
	if !finite(x) || !finite(y) || !finite(rough) || x == 0 || rough == 0 {
		return rough
	}
	log := wide(logarithm(math.Abs(x)))
	excess := wide(0).Quo(wide(math.Abs(x)), wideExp(log)) // one step of Newton's method
	log.Add(log, excess.Sub(excess, wide(1)))
	return math.Copysign(narrow(wideExp(log.Quo(log.Mul(log, wide(y)), wide(root)))), rough)
}

func pow(x, y float64) float64 { return raise(x, y, 1, math.Pow(x, y)) }

func powr(x, y float64) float64 {
	if x < 0 || math.IsNaN(x) || math.IsNaN(y) || y == 0 && (x == 0 || !finite(x)) || x == 1 && !finite(y) {
		return math.NaN()
	}
	return pow(math.Abs(x), y)
}

func rootn(x, n float64) float64 {
	odd := math.Mod(n, 2) != 0
	if n == 0 || x < 0 && !odd {
		return math.NaN()
	}
	result := raise(math.Abs(x), 1, n, math.Pow(math.Abs(x), 1/n))
	if odd {
		return math.Copysign(result, x)
	}
	return result
}

// hyperbolic returns f(x), or half of e^|x| where f would overflow too soon.
func hyperbolic(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if finite(x) && math.Abs(x) > 700 && math.Abs(x) < 720 {
			return math.Copysign(narrow(wide(0).Quo(wideExp(wide(math.Abs(x))), wide(2))), f(x))
		}
		return f(x)
	}
}

func exponential(x float64) float64 {
	if x > 700 && x < 720 {
		return narrow(wideExp(wide(x)))
	}
	return math.Exp(x)
}

func log2(x float64) float64 {
	if fraction, exponent := math.Frexp(x); fraction == 0.5 {
		return float64(exponent - 1)
	}
	return logarithm(x) / math.Ln2
}

func arcSine(x float64) float64   { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }
func arcCosine(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }

// gamma uses Stirling's series far out, and the recurrence to get there.
func gamma(x float64) float64 {
	const far = 40
	rough := math.Gamma(x)
	if !finite(rough) || rough == 0 || math.Abs(x) > 200 {
		return rough
	}
	z, product := wide(x), wide(1)
	for ; narrow(z) < far; z.Add(z, wide(1)) {
		product.Mul(product, z)
	}
	y := narrow(z)
	log := wide(math.Log(y))
	excess := wide(0).Quo(z, wideExp(log))
	log.Add(log, excess.Sub(excess, wide(1)))
	log.Sub(log.Mul(log, wide(0).Sub(z, wide(0.5))), z)
	log.Add(log, wide((1.0/12-(1.0/360-(1.0/1260-1/(1680*y*y))/(y*y))/(y*y))/y))
	return narrow(log.Quo(log.Mul(wideExp(log), wide(math.Sqrt2*math.SqrtPi)), product))
}

// arcTangent takes its sign from y, which math.Atan2 loses where the quotient underflows.
func arcTangent(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }
