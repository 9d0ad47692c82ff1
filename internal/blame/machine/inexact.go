package machine

import (
	"math"
	"math/big"

	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// floatFunction defines a builtin of floats whose result is rounded to nearest.
func floatFunction(args int, f func(x, y, z float64) float64, names ...string) {
	integer(args, func(o operands) uint64 { return ieee.Format{Bits: o.bits}.FromFloat(f(o.floats())) }, names...)
}

func unary(f func(float64) float64, names ...string) {
	floatFunction(1, func(x, _, _ float64) float64 { return f(x) }, names...)
}

func binaryFunction(f func(x, y float64) float64, names ...string) {
	floatFunction(2, func(x, y, _ float64) float64 { return f(x, y) }, names...)
}

// relaxed returns a function's name with those of its less exact forms, for which its result will do too.
func relaxed(name string) []string {
	return []string{name, "half_" + name, "native_" + name, own + "native_" + name + "f", own + "native_" + name + "h", own + "native_" + name + "d"}
}

func defineInexact() {
	for name, f := range map[string]func(float64) float64{
		"sin": func(x float64) float64 { return sine(x, 0) }, "cos": func(x float64) float64 { return sine(x, 1) },
		"tan": func(x float64) float64 { return sine(x, 0) / sine(x, 1) },
		"exp": exponential, "exp2": math.Exp2, "exp10": func(x float64) float64 { return pow(10, x) },
		"log": logarithm, "log2": log2, "log10": func(x float64) float64 { return logarithm(x) / math.Ln10 },
		"sqrt": math.Sqrt, "rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) }, "recip": func(x float64) float64 { return 1 / x },
	} {
		unary(f, relaxed(name)...)
	}
	for name, f := range map[string]func(float64) float64{
		"sinpi": func(x float64) float64 { return sinePi(x, 0) }, "cospi": func(x float64) float64 { return sinePi(x, 1) },
		"tanpi": func(x float64) float64 { return sinePi(x, 0) / sinePi(x, 1) },
		"asin":  arcSine, "acos": arcCosine, "atan": math.Atan, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
		"sinh": hyperbolic(math.Sinh), "cosh": hyperbolic(math.Cosh), "tanh": math.Tanh, "expm1": math.Expm1, "log1p": math.Log1p,
		"cbrt": math.Cbrt, "erf": math.Erf, "erfc": math.Erfc, "tgamma": gamma, "logb": math.Logb,
		"lgamma":  func(x float64) float64 { y, _ := math.Lgamma(x); return y },
		"degrees": func(x float64) float64 { return x * (180 / math.Pi) }, "radians": func(x float64) float64 { return x * (math.Pi / 180) },
		own + "rsq": func(x float64) float64 { return 1 / math.Sqrt(x) }, own + "IEEE.Sqrt": math.Sqrt, own + "ieee_sqrt": math.Sqrt,
		own + "frnd_ne": math.RoundToEven, own + "frnd_ni": math.Floor, own + "frnd_pi": math.Ceil, own + "frnd_zi": math.Trunc,
	} {
		unary(f, name)
	}
	for name, f := range map[string]func(float64) float64{"asinpi": arcSine, "acospi": arcCosine, "atanpi": math.Atan} {
		unary(func(x float64) float64 { return f(x) / math.Pi }, name)
	}
	binaryFunction(func(x, y float64) float64 { return x / y }, append(relaxed("divide"), own+"IEEE.Divide", own+"ieee_divide")...)
	binaryFunction(powr, relaxed("powr")...)
	binaryFunction(pow, "pow")
	binaryFunction(arcTangent, "atan2")
	binaryFunction(func(x, y float64) float64 { return arcTangent(x, y) / math.Pi }, "atan2pi")
	binaryFunction(math.Hypot, "hypot")
	for name, f := range map[string]func(x, n float64) float64{
		"pown": pow, "rootn": rootn, "ldexp": func(x, n float64) float64 { return math.Ldexp(x, int(n)) },
	} {
		integer(2, func(o operands) uint64 {
			return ieee.Format{Bits: o.bits}.FromFloat(f(ieee.Value(o.x, o.bits), float64(int32(o.y))))
		}, name)
	}
	floatFunction(3, func(x, y, a float64) float64 { return x + (y-x)*a }, "mix")
	floatFunction(3, func(low, high, x float64) float64 {
		t := min(max((x-low)/(high-low), 0), 1)
		return t * t * (3 - 2*t)
	}, "smoothstep")
	defineTwoResults()
	defineGeometry()
}

// defineTwoResults defines the functions that store a second result through their last argument.
func defineTwoResults() {
	two := func(args int, isInteger bool, f func(x, y float64, bits int) (first, second float64), name string) {
		define(args, func(it *item, call *ir.Value, out []byte) {
			format, at := ieee.Format{Bits: width(call.Type)}, it.pointer(call.Args[args-1])
			for lane := range lanes(call.Type) {
				first, second := f(it.real(call.Args[0], lane), it.real(call.Args[args-2], lane), format.Bits)
				setLane(out, call.Type, lane, format.FromFloat(first))
				data := qword(format.FromFloat(second))[:format.Bits/8]
				if isInteger {
					data = qword(uint64(int64(second)))[:4]
				}
				it.move(call, at.plus(uint64(lane*len(data))), data, true)
			}
		}, name)
	}
	two(2, false, func(x, _ float64, _ int) (float64, float64) { return sine(x, 0), sine(x, 1) }, "sincos")
	two(2, false, func(x, _ float64, _ int) (float64, float64) {
		if math.IsInf(x, 0) {
			return math.Copysign(0, x), x
		}
		return math.Copysign(x-math.Trunc(x), x), math.Trunc(x)
	}, "modf")
	two(2, false, func(x, _ float64, bits int) (float64, float64) {
		if x == 0 || math.IsInf(x, 0) {
			return math.Copysign(0, x), x
		}
		return min(x-math.Floor(x), ieee.Value(ieee.Format{Bits: bits}.FromFloat(1)-1, bits)), math.Floor(x)
	}, "fract")
	two(2, true, func(x, _ float64, _ int) (float64, float64) {
		fraction, exponent := math.Frexp(x)
		return fraction, float64(exponent)
	}, "frexp")
	two(2, true, func(x, _ float64, _ int) (float64, float64) {
		y, sign := math.Lgamma(x)
		return y, float64(sign)
	}, "lgamma_r")
	two(3, true, func(x, y float64, _ int) (float64, float64) {
		r := math.Remainder(x, y)
		if !finite(r) || !finite(y) {
			return r, 0
		}
		n := new(big.Rat).Sub(new(big.Rat).SetFloat64(x), new(big.Rat).SetFloat64(r))
		quotient := n.Quo(n, new(big.Rat).SetFloat64(y)).Num()
		return r, float64(quotient.Rem(quotient, big.NewInt(128)).Int64())
	}, "remquo")
}

func (it *item) real(v *ir.Value, lane int) float64 {
	return ieee.Value(it.lane(v, lane), width(v.Type))
}

func defineGeometry() {
	vectors := func(args int, f func(p, q []float64, lane int) float64, names ...string) {
		define(args, func(it *item, call *ir.Value, out []byte) {
			var p, q []float64
			for lane := range lanes(call.Args[0].Type) {
				p, q = append(p, it.real(call.Args[0], lane)), append(q, it.real(call.Args[args-1], lane))
			}
			for lane := range lanes(call.Type) {
				setLane(out, call.Type, lane, ieee.Format{Bits: width(call.Type)}.FromFloat(f(p, q, lane)))
			}
		}, names...)
	}
	length := func(p, _ []float64, _ int) (sum float64) {
		for _, x := range p {
			sum = math.Hypot(sum, x)
		}
		return sum
	}
	vectors(1, length, "length", "fast_length")
	vectors(2, func(p, q []float64, _ int) (sum float64) {
		for i := range p {
			sum = math.Hypot(sum, p[i]-q[i])
		}
		return sum
	}, "distance", "fast_distance")
	vectors(1, func(p, _ []float64, lane int) float64 {
		if p[lane] == 0 && !math.IsNaN(length(p, nil, 0)) {
			return p[lane]
		}
		return p[lane] / length(p, nil, 0)
	}, "normalize", "fast_normalize")
	vectors(2, func(p, q []float64, _ int) float64 {
		sum := p[0] * q[0]
		for i := 1; i < len(p); i++ {
			sum += p[i] * q[i]
		}
		return sum
	}, "dot", "__spirv_Dot")
	vectors(2, func(p, q []float64, lane int) float64 {
		if i, j := (lane+1)%3, (lane+2)%3; lane < 3 {
			return p[i]*q[j] - p[j]*q[i]
		}
		return 0
	}, "cross")
}
