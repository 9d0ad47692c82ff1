package realmath

import (
	"math"
	"math/big"
	"sync"
)

// This file evaluates elementary functions in 192 bits. No formula here loses more than 100 of them.

const (
	precision = 192
	// piPrecision lets the greatest double be reduced by a multiple of pi.
	piPrecision = 1024 + 2*precision
)

type number = *big.Float

func fresh() number { return new(big.Float).SetPrec(precision) }

func num(x float64) number         { return fresh().SetFloat64(x) }
func add(x, y number) number       { return fresh().Add(x, y) }
func sub(x, y number) number       { return fresh().Sub(x, y) }
func mul(x, y number) number       { return fresh().Mul(x, y) }
func quo(x, y number) number       { return fresh().Quo(x, y) }
func neg(x number) number          { return fresh().Neg(x) }
func sqrt(x number) number         { return fresh().Sqrt(x) }
func scale(x number, n int) number { return fresh().SetMantExp(x, n) }

func nearest(x number) float64 {
	f, _ := x.Float64()
	return f
}

func withSign(x number, sign float64) number {
	if math.Signbit(sign) {
		return neg(x)
	}
	return x
}

var one = num(1)

// series sums terms until they stop counting. Each is the last one times x, over divisor(1), divisor(2)...
func series(first, x number, divisor func(n int) int) number {
	sum, term, by := new(big.Float).Copy(first), new(big.Float).Copy(first), new(big.Float)
	product := new(big.Float).SetPrec(first.Prec()) // math/big allocates if a result is also an operand
	for n := 1; term.Sign() != 0 && sum.MantExp(nil)-term.MantExp(nil) < int(sum.Prec()); n++ {
		term.Quo(product.Mul(term, x), by.SetInt64(int64(divisor(n))))
		sum, product = product.Add(sum, term), sum
	}
	return sum
}

// inverseTangent returns atan(1/n) if sign is -1, and atanh(1/n) if it is 1.
func inverseTangent(n, sign float64) number {
	wide := func(x float64) number { return new(big.Float).SetPrec(piPrecision).SetFloat64(x) }
	sum, power := wide(0), wide(0).Quo(one, num(n))
	for k := 1.0; power.MantExp(nil) > -piPrecision; k += 2 {
		sum.Add(sum, wide(0).Quo(power, num(k)))
		power.Quo(power, num(sign*n*n))
	}
	return sum
}

var (
	pi = sync.OnceValue(func() number { // Machin's formula
		a, b := inverseTangent(5, -1), inverseTangent(239, -1)
		return a.Sub(a.SetMantExp(a, 4), b.SetMantExp(b, 2))
	})
	ln2  = sync.OnceValue(func() number { return mul(inverseTangent(3, 1), num(2)) })
	ln10 = sync.OnceValue(func() number { return log(num(10)) })
)

// exp stops growing and shrinking far outside the range of a double.
func exp(x number) number {
	const limit, halvings = 4000, 8
	rough := nearest(x)
	if math.Abs(rough) > limit {
		return scale(one, int(math.Copysign(limit, rough)))
	}
	k := math.Round(rough / math.Ln2)
	y := series(one, scale(sub(x, mul(num(k), ln2())), -halvings), func(n int) int { return n })
	for range halvings {
		y = mul(y, y)
	}
	return scale(y, int(k))
}

// log corrects a double's logarithm by two terms of the series for log(1+d).
func log(x number) number {
	twos := x.MantExp(nil)
	if twos == 1 {
		twos = 0 // or the result for an x just above 1 would cancel
	}
	x = scale(x, -twos)
	guess := num(math.Log(nearest(x)))
	d := sub(mul(x, exp(neg(guess))), one)
	return add(add(guess, sub(d, scale(mul(d, d), -1))), mul(num(float64(twos)), ln2()))
}

// sine returns the sine of x plus some quarter turns.
func sine(x number, quarters int) number {
	wide := func() number { return new(big.Float).SetPrec(uint(max(x.MantExp(nil), 0) + 2*precision)) }
	quarter := wide().Quo(pi(), num(2))
	turns := wide().Quo(x, quarter)
	whole, _ := turns.Add(turns, num(math.Copysign(0.5, float64(x.Sign())))).Int(nil)
	r := sub(x, wide().Mul(wide().SetInt(whole), quarter))
	quarters += int(whole.And(whole, big.NewInt(3)).Int64())
	first, odd := r, 1
	if quarters%2 == 1 {
		first, odd = one, -1
	}
	y := series(first, neg(mul(r, r)), func(n int) int { return 2 * n * (2*n + odd) })
	if quarters%4 >= 2 {
		return neg(y)
	}
	return y
}

func sin(x number) number { return sine(x, 0) }
func cos(x number) number { return sine(x, 1) }
func tan(x number) number { return quo(sin(x), cos(x)) }

// halfTurns returns pi times x, less whole turns.
func halfTurns(x float64) number { return mul(pi(), num(math.Remainder(x, 2))) }

// atan2 corrects a double's angle by the tangent of its error.
func atan2(y, x number) number {
	guess := num(angle(nearest(y), nearest(x)))
	s, c := sin(guess), cos(guess)
	return add(guess, quo(sub(mul(y, c), mul(x, s)), add(mul(x, c), mul(y, s))))
}

func otherSide(x number) number { return sqrt(sub(one, mul(x, x))) }

func asin(x number) number  { return atan2(x, otherSide(x)) }
func acos(x number) number  { return atan2(otherSide(x), x) }
func atan(x number) number  { return atan2(x, one) }
func expm1(x number) number { return sub(exp(x), one) }
func log1p(x number) number { return log(add(x, one)) }
func sinh(x number) number  { return scale(sub(exp(x), exp(neg(x))), -1) }
func cosh(x number) number  { return scale(add(exp(x), exp(neg(x))), -1) }
func tanh(x number) number  { return quo(sinh(x), cosh(x)) }
func acosh(x number) number { return log(add(x, sqrt(sub(mul(x, x), one)))) }
func atanh(x number) number { return scale(log(quo(add(one, x), sub(one, x))), -1) }

func asinh(x number) number {
	return withSign(log(add(fresh().Abs(x), sqrt(add(mul(x, x), one)))), float64(x.Sign()))
}

// power returns |x| to the y.
func power(x float64, y number) number { return exp(mul(y, log(num(math.Abs(x))))) }

// erfTail is where the continued fraction for erfc takes over from the series for erf.
const erfTail = 5

func gaussian(x number) number { return quo(exp(neg(mul(x, x))), sqrt(pi())) }

func erf(x number) number {
	if math.Abs(nearest(x)) >= erfTail {
		return sub(one, erfc(x))
	}
	return mul(gaussian(x), series(scale(x, 1), scale(mul(x, x), 1), func(n int) int { return 2*n + 1 }))
}

func erfc(x number) number {
	switch rough := nearest(x); {
	case rough <= -erfTail:
		return sub(num(2), erfc(neg(x)))
	case rough < erfTail:
		return sub(one, erf(x))
	}
	fraction := x
	for n := 60.0; n > 0; n-- {
		fraction = add(x, quo(num(n/2), fraction))
	}
	return quo(gaussian(x), fraction)
}

// stirling holds the coefficients of Stirling's series, as fractions. From 32 on, the next term is below 2^-87.
var stirling = [][2]float64{{1, 12}, {-1, 360}, {1, 1260}, {-1, 1680}, {1, 1188}, {-691, 360360}, {1, 156}, {-3617, 122400}}

func gamma(x number) number {
	if x.Sign() < 0 {
		return quo(pi(), mul(sin(halfTurns(nearest(x))), gamma(sub(one, x))))
	}
	skipped := one
	for ; nearest(x) < 32; x = add(x, one) {
		skipped = mul(skipped, x)
	}
	sum, odd := sub(mul(sub(x, num(0.5)), log(x)), x), x
	for _, c := range stirling {
		sum, odd = add(sum, quo(num(c[0]), mul(num(c[1]), odd))), mul(odd, mul(x, x))
	}
	return quo(mul(exp(sum), sqrt(mul(pi(), num(2)))), skipped)
}
