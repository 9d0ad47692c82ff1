package ieee

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestRoundingModes(t *testing.T) {
	tiny := math.Ldexp(1, -30)
	for _, test := range []struct {
		format  Format
		a, b, c float64
		want    uint64
	}{
		{Format{32, big.ToNearestEven}, 1, 1, -tiny, 0x3f800000},
		{Format{32, big.ToZero}, 1, 1, -tiny, 0x3f7fffff},
		{Format{32, big.ToPositiveInf}, 1, 1, tiny, 0x3f800001},
		{Format{32, big.ToNegativeInf}, -1, 1, -tiny, 0xbf800001},
		{Format{32, big.ToZero}, math.MaxFloat32, 2, 0, 0x7f7fffff},
		// Just above a tie, by less than a double can hold.
		{Format{32, big.ToNearestEven}, 1 + math.Ldexp(1, -24), 1, math.Ldexp(1, -90), 0x3f800001},
		{Format{16, big.ToNearestEven}, 65520, 1, 0, 0x7c00},
		{Format{16, big.ToNearestEven}, math.Ldexp(3, -25), 1, 0, 2},
		{Format{16, big.ToZero}, math.Ldexp(-3, -25), 1, 0, 0x8001},
	} {
		if got := test.format.MultiplyAdd(test.a, test.b, test.c); got != test.want {
			t.Errorf("%+v: got %#x", test, got)
		}
	}
}

func TestExactRoundingAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		x := math.Ldexp(random.NormFloat64(), random.IntN(300)-160)
		if got, want := (Format{Bits: 32}).round(exact(x)), math.Float32bits(float32(x)); got != uint64(want) {
			t.Fatalf("%g: got %#x, want %#x", x, got, want)
		}
	}
}

func TestToIntegerSaturates(t *testing.T) {
	got := [...]uint64{ToInteger(-1.9, 8, true), ToInteger(-1e9, 8, true), ToInteger(200, 8, true), ToInteger(-3, 8, false), ToInteger(1e30, 64, false)}
	if want := [...]uint64{math.MaxUint64, math.MaxUint64 - 127, 127, 0, math.MaxUint64}; got != want {
		t.Errorf("got %#x", got)
	}
}
