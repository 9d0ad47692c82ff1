package emu

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/x448/float16"
)

// A format is an IEEE 754 binary format.
type format struct {
	fraction, exponent int    // widths in bits
	keepsDenormals     uint32 // the bit of cr0.0 that stops them being flushed to zero
}

var (
	half   = &format{fraction: 10, exponent: 5, keepsDenormals: 1 << 10}
	single = &format{fraction: 23, exponent: 8, keepsDenormals: 1 << 7}
	double = &format{fraction: 52, exponent: 11, keepsDenormals: 1 << 6}
)

// A rounding is a rounding mode, numbered as in bits 5:4 of cr0.0.
type rounding uint8

const (
	toNearestEven rounding = iota
	toPositive
	toNegative
	toZero
)

func (f *format) signBit() uint64  { return 1 << (f.fraction + f.exponent) }
func (f *format) infinity() uint64 { return (1<<f.exponent - 1) << f.fraction }
func (f *format) bias() int        { return 1<<(f.exponent-1) - 1 }

// flush turns a denormal into a zero of the same sign.
func (f *format) flush(v uint64) uint64 {
	if v&f.infinity() == 0 {
		return v & f.signBit()
	}
	return v
}

// value returns the number that the bits v stand for.
func (f *format) value(v uint64) float64 {
	switch f {
	case half:
		return float64(float16.Frombits(uint16(v)).Float32())
	case single:
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(v)
}

// round returns the bits of x in this format.
func (f *format) round(x float64, mode rounding) uint64 {
	v := math.Float64bits(x)
	switch {
	case f == double:
		return v
	case f == single && mode == toNearestEven:
		return uint64(math.Float32bits(float32(x)))
	case x == 0 || !isFinite(x):
		sign := v >> 63 * f.signBit()
		if x == 0 {
			return sign
		}
		return sign | f.infinity() | v&(1<<double.fraction-1)>>(double.fraction-f.fraction)
	}
	fraction, exponent := math.Frexp(math.Abs(x))
	return f.pack(x < 0, uint64(fraction*(1<<53)), exponent-53, mode)
}

// pack rounds ±mantissa × 2^exponent to this format.
func (f *format) pack(negative bool, mantissa uint64, exponent int, mode rounding) uint64 {
	var sign uint64
	if negative {
		sign = f.signBit()
	}
	if mantissa == 0 {
		return sign
	}
	zeros := bits.LeadingZeros64(mantissa)
	mantissa <<= zeros
	biased := exponent - zeros + 63 + f.bias()
	dropped := 63 - f.fraction + max(1-biased, 0)

	kept, rest := uint64(0), uint64(1) // far below the smallest denormal
	if dropped <= 64 {
		kept, rest = mantissa>>dropped, mantissa<<(64-dropped)
	}
	away := mode == toPositive && !negative || mode == toNegative && negative
	const tie = 1 << 63
	if away && rest != 0 || mode == toNearestEven && (rest > tie || rest == tie && kept&1 == 1) {
		kept++
	}
	// The leading one of kept adds the last unit to the exponent field.
	v := uint64(min(max(biased, 1)-1, 2*f.bias()))<<f.fraction + kept
	switch {
	case v < f.infinity():
		return sign | v
	case away || mode == toNearestEven:
		return sign | f.infinity()
	}
	return sign | (f.infinity() - 1)
}

func isFinite(x float64) bool { return x-x == 0 }

// fma returns the bits of a×b + c, rounded once. The operands are numbers of this format.
func (f *format) fma(a, b, c float64, mode rounding) uint64 {
	sum := math.FMA(a, b, c)
	switch {
	case f == double && mode == toNearestEven, !isFinite(a), !isFinite(b), !isFinite(c):
		return f.round(sum, mode)
	case sum == 0 && (a == 0 || b == 0 || c != 0 && a*b == -c && f != double):
		return f.round(exactZero(a, b, c, mode), mode)
	case f == double:
		return directedFMA(a, b, c, mode)
	}
	// The product of two narrow numbers is exact. Rounding the sum to odd keeps enough of what was
	// lost for the second rounding to come out right.
	product := float64(a * b)
	part := sum - product
	if lost := (product - (sum - part)) + (c - part); lost != 0 && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return f.round(sum, mode)
}

// exactZero returns a×b + c, which is zero, with the sign that the rounding mode gives it.
func exactZero(a, b, c float64, mode rounding) float64 {
	if mode == toNegative {
		return -math.FMA(-a, b, -c)
	}
	return math.FMA(a, b, c)
}

// directedFMA is fma for finite doubles in the modes that Go's arithmetic lacks.
func directedFMA(a, b, c float64, mode rounding) uint64 {
	sum := wideFMA(big.NewFloat(a), big.NewFloat(b), big.NewFloat(c))
	if sum.Sign() == 0 {
		return math.Float64bits(exactZero(a, b, c, mode))
	}
	return double.roundWide(sum, mode)
}

// wideFMA returns a×b + c cut to 64 bits. Its accuracy says whether anything was lost.
func wideFMA(a, b, c *big.Float) *big.Float {
	return new(big.Float).SetPrec(64).SetMode(big.ToZero).Add(new(big.Float).SetPrec(2*53).Mul(a, b), c)
}

// sticky takes apart a number that was cut to 64 bits, with the lowest set if anything was lost.
func sticky(x *big.Float) (negative bool, mantissa uint64, exponent int) {
	exponent = x.MantExp(nil) - 64
	scaled := new(big.Float).SetMantExp(x, -exponent)
	if mantissa, _ = scaled.Abs(scaled).Uint64(); x.Acc() != big.Exact {
		mantissa |= 1
	}
	return x.Signbit(), mantissa, exponent
}

func (f *format) roundWide(x *big.Float, mode rounding) uint64 {
	negative, mantissa, exponent := sticky(x)
	return f.pack(negative, mantissa, exponent, mode)
}

// truncate converts x to an integer type as the hardware does: toward zero, saturating, NaN to 0.
func truncate(x float64, to dataType) uint64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= 1<<64:
		return to.clamp(math.MaxUint64, false)
	case x > -1:
		return to.clamp(uint64(max(x, 0)), false)
	}
	return to.clamp(uint64(int64(max(x, math.MinInt64))), true)
}
