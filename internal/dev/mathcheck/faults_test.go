package mathcheck

import (
	"math"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/expect"
)

// A fault is a known way in which a device breaks the specification. MPFR's test has the same inputs
// and holds the oracle to the true values, so a miss is the device's wherever MPFR has the function.
type fault struct {
	what      string
	functions string
	width     int // 0 for any
	applies   func(m miss, x []float64) bool
}

func (f fault) explains(m miss) bool {
	return slices.Contains(strings.Fields(f.functions), m.name) && (f.width == 0 || f.width == m.width) && f.applies(m, m.operandsOf(m.scalar))
}

func always(miss, []float64) bool { return true }

func zeroOfWrongSign(m miss, _ []float64) bool {
	return m.field.Kind == expect.Exact && expect.Float(m.got) == 0 && expect.Float(m.field.Want) == 0
}

func sizeWithin(least, greatest float64) func(miss, []float64) bool {
	return func(_ miss, x []float64) bool {
		return slices.ContainsFunc(x, func(x float64) bool { return math.Abs(x) >= least && math.Abs(x) <= greatest })
	}
}

func gotZero(m miss, _ []float64) bool {
	return !slices.ContainsFunc(m.got, func(b byte) bool { return b != 0 })
}

var intelFaults = []fault{
	{"a short half vector's length is infinite", "length distance", 16, func(m miss, _ []float64) bool {
		return math.IsInf(expect.Float(m.got), 1) && m.field.Bounds.Hi < 1
	}},
	{"normalize gives zeros for a short or very long half vector", "normalize", 16, func(m miss, _ []float64) bool { return expect.Float(m.got) == 0 }},
	{"normalize of a zero vector is a NaN", "normalize", 32, func(_ miss, x []float64) bool { return slices.Min(x) == 0 && slices.Max(x) == 0 }},
	{"half fract ignores its edge cases", "fract", 16, func(_ miss, x []float64) bool { return x[0] == 0 || math.IsInf(x[0], 0) || math.IsNaN(x[0]) }},
	{"pown(x, 0) is 1 ULP above 1", "pown", 32, func(_ miss, x []float64) bool { return x[1] == 0 }},
	{"step of a NaN is 0, though x < edge is false", "step", 0, func(_ miss, x []float64) bool { return slices.ContainsFunc(x, math.IsNaN) }},
}

var poclFaults = []fault{
	{"a prescribed zero has the wrong sign", "sinpi cospi tanpi atanpi fract", 0, zeroOfWrongSign},
	{"tanh of an infinity is 1 ULP short", "tanh", 32, sizeWithin(math.Inf(1), math.Inf(1))},
	{"tgamma is over 16 ULP out near -35", "tgamma", 32, sizeWithin(35, 35.001)},
	{"results just below the greatest double overflow", "exp sinh cosh", 64, sizeWithin(709.78, 710.48)},
	{"one large lane spoils a vector's small ones", "sin cos tan sincos half_sin half_cos half_tan", 32, func(m miss, _ []float64) bool {
		return slices.ContainsFunc(m.operands[0][m.scalar/m.lanes*m.lanes:][:m.lanes], func(x float64) bool { return !(math.Abs(x) < 0x1p23) }) && m.lanes > 1
	}},
}

// These show in the source of IGC's built-ins, under IGC/BiFModule/Implementation, or else blame confirms them.
var (
	igcFaults = []fault{
		{"-0 comes out as +0", "sin sincos fract frexp", 0, zeroOfWrongSign},
		{"a double -0 comes out as +0", "expm1 floor ceil nextafter", 64, zeroOfWrongSign},
		{"half normalize scales too little, and the squares still overflow", "normalize", 16, sizeWithin(32768, 65504)},
		{"lgamma_r takes its sign from tgamma, which is 0 or a NaN", "lgamma_r", 0, gotZero},
	}
	flushingIGCFaults = append([]fault{
		{"the square of a small half is flushed", "length distance normalize", 16, func(m miss, x []float64) bool {
			return m.name == "distance" && m.field.Bounds.Hi < 0.25 || sizeWithin(0, 0x1p-7)(m, x)
		}},
	}, igcFaults...)
	// The specification relaxes none of these functions but atanh, whose formula is for greater operands.
	relaxedIGCFaults = append([]fault{
		{"fmod is x - y*trunc(x/y)", "fmod", 0, always},
		{"CustomUnsafeOptPass spoils erfc", "erfc", 32, always},
		{"CustomUnsafeOptPass spoils tgamma", "tgamma", 32, always},
		{"CustomUnsafeOptPass spoils atanh of a tiny float", "atanh", 32, sizeWithin(0, 0x1p-10)},
	}, igcFaults...)
)
