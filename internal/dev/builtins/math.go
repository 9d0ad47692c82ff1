package builtins

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A function is an expression in x and y, with its bound in ULP for half, float and double. A
// negative bound leaves it out. If domain is set, only the x and y in it are held to the bound.
type function struct {
	expression string
	bounds     [3]float64
	value      func(x, y float64) float64
	domain     func(x, y float64) bool
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

func sinPi(x float64) float64 {
	if x = math.Remainder(x, 2); math.Abs(x) > 0.5 {
		x = math.Copysign(1, x) - x
	}
	return math.Sin(math.Pi * x)
}

func cosPi(x float64) float64 { return sinPi(0.5 - math.Abs(math.Remainder(x, 2))) }

func log2(x float64) float64 { return math.Log(x) / math.Ln2 }

func moderate(x, y float64) bool {
	return 0.01 < math.Abs(x) && math.Abs(x) < 30 && 0.01 < math.Abs(y) && math.Abs(y) < 30
}

func positive(x, y float64) bool { return moderate(x, y) && x > 0 && y > 0 }

func exact(expression string, value func(x, y float64) float64) function {
	return function{expression: expression, value: value}
}

func within(half, single, double float64, expression string, value func(x, y float64) float64) function {
	return function{expression: expression, bounds: [3]float64{half, single, double}, value: value}
}

func (f function) on(domain func(x, y float64) bool) function {
	f.domain = domain
	return f
}

func functions() []function {
	divide := func(x, y float64) float64 { return x / y }
	rsqrt := func(x, _ float64) float64 { return 1 / math.Sqrt(x) }
	exp10 := func(x, _ float64) float64 { return math.Pow(10, x) }
	list := []function{
		within(1, 2.5, 0, "x / y", divide), within(1, 3, 0, "sqrt(x)", unary(math.Sqrt)), within(1, 2, 2, "rsqrt(x)", rsqrt),
		within(2, 2, 2, "cbrt(x)", unary(math.Cbrt)), within(2, 4, 4, "hypot(x, y)", math.Hypot),
		within(2, 4, 4, "sin(x)", unary(math.Sin)), within(2, 4, 4, "cos(x)", unary(math.Cos)), within(2, 5, 5, "tan(x)", unary(math.Tan)),
		within(2, 4, 4, "(sincos(x, &t), t)", unary(math.Cos)),
		within(2, 4, 4, "sinpi(x)", unary(sinPi)), within(2, 4, 4, "cospi(x)", unary(cosPi)),
		within(2, 6, 6, "tanpi(x)", func(x, _ float64) float64 { return sinPi(x) / cosPi(x) }).on(func(x, _ float64) bool { return cosPi(x) != 0 }),
		within(2, 4, 4, "asin(x)", unary(math.Asin)), within(2, 4, 4, "acos(x)", unary(math.Acos)), within(2, 5, 5, "atan(x)", unary(math.Atan)),
		within(2, 6, 6, "atan2(x, y)", math.Atan2),
		within(2, 5, 5, "asinpi(x)", func(x, _ float64) float64 { return math.Asin(x) / math.Pi }),
		within(2, 5, 5, "acospi(x)", func(x, _ float64) float64 { return math.Acos(x) / math.Pi }),
		within(2, 5, 5, "atanpi(x)", func(x, _ float64) float64 { return math.Atan(x) / math.Pi }),
		within(2, 6, 6, "atan2pi(x, y)", func(x, y float64) float64 { return math.Atan2(x, y) / math.Pi }),
		within(2, 4, 4, "sinh(x)", unary(math.Sinh)), within(2, 4, 4, "cosh(x)", unary(math.Cosh)), within(2, 5, 5, "tanh(x)", unary(math.Tanh)),
		within(2, 4, 4, "asinh(x)", unary(math.Asinh)), within(2, 4, 4, "acosh(x)", unary(math.Acosh)), within(2, 5, 5, "atanh(x)", unary(math.Atanh)),
		within(2, 3, 3, "exp(x)", unary(math.Exp)), within(2, 3, 3, "exp2(x)", unary(math.Exp2)), within(2, 3, 3, "exp10(x)", exp10),
		within(2, 3, 3, "expm1(x)", unary(math.Expm1)), within(2, 2, 2, "log1p(x)", unary(math.Log1p)),
		within(2, 3, 3, "log(x)", unary(math.Log)), within(2, 3, 3, "log2(x)", unary(log2)),
		within(2, 3, 3, "log10(x)", func(x, _ float64) float64 { return math.Log(x) / math.Ln10 }),
		within(4, 16, 16, "pow(x, y)", math.Pow), within(4, 16, 16, "powr(x, y)", math.Pow).on(positive),
		within(4, 16, 16, "pown(x, n)", func(x, _ float64) float64 { return x * x * x }),
		within(4, 16, 16, "rootn(x, n)", unary(math.Cbrt)),
		within(4, 16, 16, "erf(x)", unary(math.Erf)), within(4, 16, 16, "erfc(x)", unary(math.Erfc)),
		within(4, 16, 16, "tgamma(x)", unary(math.Gamma)).on(moderate),
		// The specification gives it no bound, and this one only shows that it runs.
		within(64, 64, 64, "lgamma(x)", func(x, _ float64) float64 { return math.Log(math.Gamma(x)) }).on(func(x, _ float64) bool { return 3 < x && x < 30 }),
		within(2, 2, 2, "degrees(x)", func(x, _ float64) float64 { return x * (180 / math.Pi) }),
		within(2, 2, 2, "radians(x)", func(x, _ float64) float64 { return x * (math.Pi / 180) }),
		within(4, 4, 6, "length((V)(x, y))", math.Hypot).on(moderate),
		within(4, 6, 10, "distance((V)(x, y), (V)(0))", math.Hypot).on(moderate),
		within(4, 4, 8, "normalize((V)(x, y)).x", func(x, y float64) float64 { return x / math.Hypot(x, y) }).on(moderate),
		within(2, 2, 2, "dot((V)(x, y), (V)(x, y))", func(x, y float64) float64 { return x*x + y*y }).on(moderate),
		within(-1, 8192, -1, "fast_length((V)(x, y))", math.Hypot).on(moderate),
		exact("fmod(x, y)", math.Mod), exact("remainder(x, y)", math.Remainder), exact("remquo(x, y, &e)", math.Remainder),
		exact("logb(x)", unary(math.Logb)), exact("round(x)", unary(math.Round)),
		exact("ldexp(x, n)", func(x, _ float64) float64 { return 8 * x }),
		exact("frexp(x, &e)", func(x, _ float64) float64 { f, _ := math.Frexp(x); return f }),
		exact("(T)ilogb(x)", unary(math.Logb)).on(moderate),
		exact("modf(x, &t)", func(x, _ float64) float64 { return x - math.Trunc(x) }).on(moderate),
		exact("fract(x, &t)", func(x, _ float64) float64 { return x - math.Floor(x) }).on(positive),
		exact("maxmag(x, y)", func(x, y float64) float64 { return max(x, y) }).on(positive),
		within(0.5, 0.5, 0, "fdim(x, y)", math.Dim).on(moderate),
		within(0.5, 0.5, 0, "fma(x, y, x)", func(x, y float64) float64 { return math.FMA(x, y, x) }),
	}
	for _, prefix := range []string{"half_", "native_"} { // the native ones have no bound, and are held to the others'
		for _, f := range []function{
			exact("divide(x, y)", divide), exact("recip(x)", func(x, _ float64) float64 { return 1 / x }), exact("powr(x, y)", math.Pow),
			exact("sqrt(x)", unary(math.Sqrt)), exact("rsqrt(x)", rsqrt), exact("sin(x)", unary(math.Sin)), exact("cos(x)", unary(math.Cos)),
			exact("tan(x)", unary(math.Tan)), exact("exp(x)", unary(math.Exp)), exact("exp2(x)", unary(math.Exp2)), exact("exp10(x)", exp10),
			exact("log(x)", unary(math.Log)), exact("log2(x)", unary(log2)), exact("log10(x)", unary(math.Log10)),
		} {
			list = append(list, within(-1, 8192, -1, prefix+f.expression, f.value).on(positive))
		}
	}
	return list
}

// ulp returns the spacing of the type's numbers at x.
func (s scalar) ulp(x float64) float64 {
	precision, lowest := map[int]int{2: 10, 4: 23, 8: 52}[s.size], map[int]int{2: -14, 4: -126, 8: -1022}[s.size]
	return math.Ldexp(1, max(math.Ilogb(x), lowest)-precision)
}

func mathKernel(s scalar, column int) Kernel {
	inputs := []float64{
		0, 1, -1, 0.5, -0.75, 0.1, 0.9, 1.25, 2, 3, -2.5, 3.140625, 5.7, -7.3, 10, 17.25, 29, 0.03, 1e-3, 3e-6, -1e-20,
		100.5, 1000, 30001, 1e9, -3e30, math.Inf(1), math.Inf(-1), math.NaN(), 0.3, 4.4, 1.01,
	}
	var xs, ys []uint64
	for i, x := range inputs {
		xs, ys = append(xs, s.from(x)), append(ys, s.from(inputs[(7*i+3)%len(inputs)]))
	}
	list := slices.DeleteFunc(functions(), func(f function) bool { return f.bounds[column] < 0 })
	var source strings.Builder
	fmt.Fprintf(&source, "#define T %s\n#define V %[1]s2\nkernel void math(global T *out, global T *xs, global T *ys) {\n", s.name)
	source.WriteString("int i = get_global_id(0), n = get_work_dim() + 2, e; T x = xs[i], y = ys[i], t;\n")
	for row, f := range list {
		fmt.Fprintf(&source, "out[%d + i] = %s;\n", row*len(xs), f.expression)
	}
	check := func(got Output) error {
		var c complaints
		for row, f := range list {
			bound := max(f.bounds[column], 0.5)
			if s == double && f.bounds[column] > 0 {
				bound += 32 // for Go's own error
			}
			for i := range xs {
				x, y, result := s.real(xs[i]), s.real(ys[i]), s.real(s.at(got.Buffers[0], row*len(xs)+i))
				want := f.value(x, y)
				rounded := s.real(s.from(want))
				right := result == rounded || math.IsNaN(result) && math.IsNaN(want) || !math.IsInf(want, 0) && math.Abs(result-want) <= bound*s.ulp(want)
				if !right && (f.domain == nil || f.domain(x, y)) {
					c.add(f.expression, "for %v and %v it is %v, want %v", x, y, result, want)
				}
			}
		}
		return c.err()
	}
	return Kernel{source.String() + "}\n", launch("math", len(xs), len(xs), s.blank(len(list)*len(xs)), s.bytes(xs), s.bytes(ys)), check}
}

// halfStores rounds floats to half in each mode, and loads them again.
func halfStores() Kernel {
	const source = `kernel void halves(global half *out, global float *back, global float *in) {
		int i = get_global_id(0);
		vstore_half_rte(in[i], i, out); vstore_half_rtz(in[i], 8 + i, out); vstore_half_rtp(in[i], 16 + i, out);
		vstorea_half2_rtn((float2)(in[i], -in[i]), 12 + i, out);
		back[i] = vloada_half2(12 + i, out).y;
	}
	`
	var in []uint64
	for _, x := range []float64{1, 1 + 0x1p-11, 1 + 0x3p-11, -1 - 0x1p-12, 65520, -1e9, 0x3p-25, -1e-20} {
		in = append(in, single.from(x))
	}
	want := []uint64{
		0x3c00, 0x3c00, 0x3c02, 0xbc00, 0x7c00, 0xfc00, 2, 0x8000,
		0x3c00, 0x3c00, 0x3c01, 0xbc00, 0x7bff, 0xfbff, 1, 0x8000,
		0x3c00, 0x3c01, 0x3c02, 0xbc00, 0x7c00, 0xfbff, 2, 0x8000,
		0x3c00, 0xbc00, 0x3c00, 0xbc01, 0x3c01, 0xbc02, 0xbc01, 0x3c00, 0x7bff, 0xfc00, 0xfc00, 0x7bff, 1, 0x8002, 0x8001, 0,
	}
	return Kernel{source, launch("halves", 8, 8, half.blank(len(want)), single.blank(8), single.bytes(in)), func(got Output) error {
		var c complaints
		for i, bits := range want {
			c.expect(fmt.Sprint("vstore_half, row ", i/8), i, half.at(got.Buffers[0], i), bits)
		}
		for i := range in {
			c.expect("vloada_half2", i, single.at(got.Buffers[1], i), single.from(half.real(want[25+2*i])))
		}
		return c.err()
	}}
}

func longDivision() Kernel {
	const n, source = 32, `kernel void divide(global ulong *out, global ulong *in) {
		int i = get_global_id(0); ulong x = in[i], y = in[32 + i] >> 2 * i | 1;
		out[i] = x / y; out[32 + i] = x % y; out[64 + i] = (long)~x / -(long)y; out[96 + i] = (long)~x % -(long)y;
	}
	`
	in := ulong.samples(2*n, 1)
	return Kernel{source, launch("divide", n, n, ulong.blank(4*n), ulong.bytes(in)), func(got Output) error {
		var c complaints
		for i, x := range in[:n] {
			y := in[n+i]>>(2*i) | 1
			for row, want := range []uint64{x / y, x % y, uint64(int64(^x) / -int64(y)), uint64(int64(^x) % -int64(y))} {
				c.expect(fmt.Sprint("row ", row), i, ulong.at(got.Buffers[0], row*n+i), want)
			}
		}
		return c.err()
	}}
}

// doubles is small enough to be emulated quickly on a GPU that has none.
func doubles() Kernel {
	const n, source = 8, `kernel void doubles(global double *out, global double *in) {
		int i = get_global_id(0);
		out[i] = fma(in[i], 0.1, (double)i) / 3;
	}
	`
	in := double.samples(n, 5)
	return Kernel{source, launch("doubles", n, n, double.blank(n), double.bytes(in)), func(got Output) error {
		var c complaints
		for i, x := range in {
			c.expect("the quotient", i, double.at(got.Buffers[0], i), double.from(math.FMA(double.real(x), 0.1, float64(i))/3))
		}
		return c.err()
	}}
}

// rounded divides and takes square roots of n operands with any exponent and, in every fourth, nearly all ones or zeros.
func rounded(s scalar, n int) Kernel {
	name := "rounded_" + s.name
	source := fmt.Sprintf(`kernel void %s(global %s *out, global %[2]s *in) {
		int i = get_global_id(0), n = get_global_size(0);
		out[i] = in[i] / in[n + i]; out[n + i] = sqrt(in[i]);
	}
	`, name, s.name)
	in := scalar{size: s.size}.samples(2*n, 6)
	fraction := s.from(2) - s.from(1) - 1
	for i, bits := range in {
		switch bits >> 3 % 16 {
		case 0, 1:
			in[i] |= fraction &^ 3
		case 2, 3:
			in[i] &^= fraction &^ 3
		case 4:
			in[i] &= fraction
		case 5:
			in[i] = s.from([]float64{0, 1, math.Inf(-1), math.NaN()}[bits%4])
		}
	}
	return Kernel{source, launch(name, n, 32, s.blank(2*n), s.bytes(in)), func(got Output) error {
		var c complaints
		for i, bits := range in[:n] {
			x, y := s.real(bits), s.real(in[n+i])
			for row, want := range []float64{x / y, math.Sqrt(x)} {
				if result := s.at(got.Buffers[0], row*n+i); result != s.from(want) && !(math.IsNaN(want) && math.IsNaN(s.real(result))) {
					c.add([]string{"x / y", "sqrt(x)"}[row], "for %x and %x it is %x, want %x", x, y, s.real(result), want)
				}
			}
		}
		return c.err()
	}}
}

func mathSuites() []Suite {
	return []Suite{
		{Name: "math-half", Kernels: []Kernel{mathKernel(half, 0)}},
		{Name: "math-float", Kernels: []Kernel{mathKernel(single, 1), halfStores(), longDivision()}},
		{Name: "rounded", Double: true, Options: "-cl-fp32-correctly-rounded-divide-sqrt", Kernels: []Kernel{rounded(single, 1<<11), rounded(double, 1<<11)}},
		{Name: "double", Double: true, Kernels: []Kernel{doubles()}},
		{Name: "math-double", Double: true, Kernels: []Kernel{mathKernel(double, 2)}},
	}
}
