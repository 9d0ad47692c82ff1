package emu

import (
	"math"
	"math/big"
	"math/bits"
)

// The IEEE division and square root macros. math.invm or math.rsqtm gives a first guess, or for
// special operands the result and a flag that skips the rest. A row of madm refines the guess. So that
// nothing overflows on the way, an operand marked .mmeN keeps its exponent in that register.

const macroRegisters = 8

// macroSource returns one lane of a source, which sources has read.
func (t *thread) macroSource(in *instruction, n, lane int) (x float64, exponent int) {
	o := &in.src[n]
	if o.macro != 0 {
		exponent = int(t.exponents[o.macro-1][in.Channel+lane])
	}
	return t.number(o.float, t.operands[n][lane]), exponent
}

// macroResult rounds x for the destination.
func (t *thread) macroResult(in *instruction, lane int, x *big.Float, mode rounding) uint64 {
	if in.dst.macro == 0 {
		return t.flushed(in.dst.float, in.dst.float.roundWide(x, mode))
	}
	exponent := x.MantExp(nil)
	t.exponents[in.dst.macro-1][in.Channel+lane] = int16(exponent)
	negative, mantissa, _ := sticky(x)
	return in.dst.float.pack(negative, mantissa, -64, mode)
}

func (t *thread) startMacro(in *instruction, mask uint32) {
	results, _, _ := t.sources(in, mask)
	var finished uint32
	for rest := mask; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest)
		a, _ := t.macroSource(in, 0, lane)
		b, _ := t.macroSource(in, len(in.src)-1, lane)
		special, divisor := a/b, b
		if len(in.src) == 1 {
			special = math.Sqrt(a)
			divisor = special
		}
		if a == 0 || b == 0 || !isFinite(a) || !isFinite(divisor) || len(in.src) == 1 && in.dst.float.rootIsNearlyTied(a) {
			results[lane], finished = in.dst.float.round(special, toNearestEven), finished|1<<lane
			continue
		}
		guess := new(big.Float).SetPrec(64).SetMode(big.ToZero)
		results[lane] = t.macroResult(in, lane, guess.Quo(big.NewFloat(1), big.NewFloat(divisor)), toNearestEven)
	}
	t.write(&in.dst, mask, results)
	t.setFlags(in, mask, finished)
}

// rootIsNearlyTied reports whether the square root of a lies so near the middle between two numbers that
// the macro's last bit depends on the hardware's own guess. The model then gives the result at once.
func (f *format) rootIsNearlyTied(a float64) bool {
	a = math.Ldexp(a, -(math.Ilogb(a) &^ 1)) // from 1 to 4
	root := f.value(f.round(math.Sqrt(a), toNearestEven))
	ulps := math.Ldexp(math.FMA(-root, root, a)/(2*root), f.fraction)
	return math.Abs(math.Abs(ulps)-0.5) < math.Ldexp(1, 8-f.fraction)
}

// refine executes madm.
func (t *thread) refine(in *instruction, mask uint32) {
	results, _, _ := t.sources(in, mask)
	for rest := mask; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest)
		var x [3]big.Float
		for n := range x {
			number, exponent := t.macroSource(in, n, lane)
			if !isFinite(number) {
				t.stop(unsupported("madm of an infinity or a NaN"))
				return
			}
			x[n].SetMantExp(big.NewFloat(number), exponent)
		}
		results[lane] = t.macroResult(in, lane, wideFMA(&x[1], &x[2], &x[0]), t.rounding())
	}
	t.write(&in.dst, mask, results)
}
