package emu

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// isRounded reports whether the bits v are what exact becomes in a format. It works from the
// definition of each mode, with the numbers on either side of v.
func isRounded(f *format, v uint64, exact *big.Rat, mode rounding) bool {
	negative := exact.Sign() < 0
	if negative != (v&f.signBit() != 0) {
		return false
	}
	v &^= f.signBit()
	exact = new(big.Rat).Abs(exact)
	// at compares exact with the number halfway between those whose bits are a and b.
	at := func(a, b uint64) int {
		sum := new(big.Rat)
		for _, bits := range []uint64{a, b} {
			if bits == f.infinity() {
				sum.Add(sum, new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(f.bias()+1))))
			} else {
				sum.Add(sum, new(big.Rat).SetFloat64(f.value(bits)))
			}
		}
		return exact.Cmp(sum.Quo(sum, big.NewRat(2, 1)))
	}
	switch odd := int(v & 1); {
	case mode == toNearestEven:
		return (v == 0 || at(v-1, v) >= odd) && (v == f.infinity() || at(v, v+1) <= -odd)
	case mode == toZero || negative == (mode == toPositive):
		return v < f.infinity() && at(v, v) >= 0 && (v+1 == f.infinity() || at(v+1, v+1) < 0)
	}
	return v > 0 && at(v-1, v-1) > 0 && (v == f.infinity() || at(v, v) <= 0)
}

func TestFloatsAreRoundedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		f, mode := []*format{half, single, double}[random.IntN(3)], rounding(random.IntN(4))
		draw := func() float64 {
			// Short fractions make ties.
			v := random.Uint64N(f.infinity()) &^ (1<<random.IntN(f.fraction) - 1)
			return f.value(v | random.Uint64()&f.signBit())
		}
		a, b, c := draw(), draw(), draw()
		if near := f.value(f.round(-a*b, toZero)); random.IntN(3) == 0 && isFinite(near) {
			c = near
		}
		exact := new(big.Rat).SetFloat64(a)
		exact.Mul(exact, new(big.Rat).SetFloat64(b)).Add(exact, new(big.Rat).SetFloat64(c))
		if got := f.fma(a, b, c, mode); exact.Sign() != 0 && !isRounded(f, got, exact, mode) {
			t.Fatalf("%x×%x + %x in mode %d with %d fraction bits: got %#x", a, b, c, mode, f.fraction, got)
		}
		n := random.Uint64()>>random.IntN(64) | 1
		if got := f.pack(false, n, 0, mode); !isRounded(f, got, new(big.Rat).SetUint64(n), mode) {
			t.Fatalf("%d in mode %d with %d fraction bits: got %#x", n, mode, f.fraction, got)
		}
	}
}

func TestCancellationIsNegativeOnlyWhenRoundingDown(t *testing.T) {
	for _, f := range []*format{half, single, double} {
		for mode := range rounding(4) {
			if got := f.value(f.fma(2, 3, -6, mode)); got != 0 || math.Signbit(got) != (mode == toNegative) {
				t.Errorf("2×3 - 6 in mode %d with %d fraction bits: got %v", mode, f.fraction, got)
			}
		}
	}
}
