// Package ieee rounds floating-point results in any mode. IGC's division routines round toward zero.
package ieee

import (
	"math"
	"math/big"

	"github.com/x448/float16"
)

// A Format is a width of 16, 32 or 64 bits and a way to round to it. Its methods return bit patterns.
type Format struct {
	Bits     int
	Rounding big.RoundingMode
}

// Value returns the number that a bit pattern of the given width stands for.
func Value(pattern uint64, bits int) float64 {
	switch bits {
	case 16:
		return float64(float16.Frombits(uint16(pattern)).Float32())
	case 32:
		return float64(math.Float32frombits(uint32(pattern)))
	}
	return math.Float64frombits(pattern)
}

// ToInteger rounds x toward zero and saturates, as the hardware does.
func ToInteger(x float64, bits int, signed bool) uint64 {
	lowest, limit := 0.0, math.Ldexp(1, bits)
	if signed {
		bits--
		lowest, limit = -limit/2, limit/2
	}
	switch {
	case math.IsNaN(x):
		return 0
	case x >= limit:
		return 1<<bits - 1
	case x < 0:
		return uint64(int64(max(x, lowest)))
	}
	return uint64(x)
}

// exactBits is enough for the sum of a product of two doubles and a third.
const exactBits = 4400

func exact(x float64) *big.Float { return new(big.Float).SetPrec(exactBits).SetFloat64(x) }

func special(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

// FromFloat rounds x.
func (f Format) FromFloat(x float64) uint64 {
	if x == 0 || special(x) || f.Bits >= 32 && f.Rounding == big.ToNearestEven {
		return f.encode(x)
	}
	return f.round(exact(x))
}

// FromInteger rounds a 64-bit integer.
func (f Format) FromInteger(n uint64, signed bool) uint64 {
	if signed {
		return f.round(new(big.Float).SetInt64(int64(n)))
	}
	return f.round(new(big.Float).SetUint64(n))
}

// Multiply rounds a × b.
func (f Format) Multiply(a, b float64) uint64 {
	return f.MultiplyAdd(a, b, math.Copysign(0, -1))
}

// MultiplyAdd rounds a × b + c once.
func (f Format) MultiplyAdd(a, b, c float64) uint64 {
	if special(a) || special(b) || special(c) {
		return f.encode(math.FMA(a, b, c))
	}
	if f.Rounding == big.ToNearestEven {
		// The product of two narrower floats is exact in a double, and often the sum is too.
		if product, sum := a*b, math.FMA(a, b, c); f.Bits == 64 || math.FMA(a, b, -product) == 0 && sum-product == c && sum-c == product {
			return f.FromFloat(sum)
		}
	}
	x := exact(a)
	if x.Add(x.Mul(x, exact(b)), exact(c)).Sign() == 0 {
		return f.encode(math.FMA(a, b, c))
	}
	return f.round(x)
}

func (f Format) round(x *big.Float) uint64 {
	precision, minExponent, maxExponent := 53, -1021, 1024
	switch f.Bits {
	case 16:
		precision, minExponent, maxExponent = 11, -13, 16
	case 32:
		precision, minExponent, maxExponent = 24, -125, 128
	}
	sign := float64(x.Sign())
	// A denormal has the spacing of the smallest normal numbers, so it is rounded among them.
	bias := new(big.Float)
	if x.MantExp(nil) < minExponent {
		bias.SetMantExp(big.NewFloat(sign/2), minExponent)
	}
	rounded := new(big.Float).SetPrec(uint(precision)).SetMode(f.Rounding).Add(x, bias)
	if rounded.MantExp(nil) > maxExponent {
		if f.Rounding == big.ToZero || f.Rounding == big.ToNegativeInf && sign > 0 || f.Rounding == big.ToPositiveInf && sign < 0 {
			return f.encode(math.Inf(x.Sign())) - 1
		}
		return f.encode(math.Inf(x.Sign()))
	}
	result, _ := rounded.Sub(rounded, bias).Float64() // exact by now
	return f.encode(math.Copysign(result, sign))
}

// encode returns the pattern of a number that the format holds, or that Go rounds as wanted.
func (f Format) encode(x float64) uint64 {
	switch f.Bits {
	case 16:
		return uint64(float16.Fromfloat32(float32(x)).Bits())
	case 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}
