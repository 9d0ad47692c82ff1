package mathcheck

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var (
	numInputs = flag.Int("inputs", 0, "random inputs for each function and type; any number also turns on vectors and every device")
	only      = flag.String("functions", "", "a regular expression for the functions to test")
)

// A function is an entry of the specification's table, which is copied here apart from the product's.
type function struct {
	name string
	// The result's letter and then the parameters': F for floats, n for ints, e for one float, and
	// P or N for a pointer to floats or ints.
	types string
	ulps  [3]float64 // for half, float and double; see the constants
	lane  [3]float64 // more of them for each lane
}

const (
	absent   = -1 // the function does not take the type
	noBound  = -2
	absolute = -3 // its bound is not in ULP
)

var functions = func() (all []function) {
	add := func(names, types string, half, float, double float64, lane ...float64) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, function{name, types, [3]float64{half, float, double}, [3]float64(append(lane, 0, 0, 0))})
		}
	}
	add("divide", "FFF", 1, 2.5, 0)
	add("sqrt", "FF", 1.5, 3, 0)
	add("rsqrt", "FF", 1, 2, 2)
	add("cbrt degrees radians log1p", "FF", 2, 2, 2)
	add("exp exp2 exp10 expm1 log log2 log10", "FF", 2, 3, 3)
	add("acos acosh asin asinh cos cosh cospi sin sinh sinpi", "FF", 2, 4, 4)
	add("sincos", "FFP", 2, 4, 4)
	add("hypot", "FFF", 2, 4, 4)
	add("acospi asinpi atan atanh atanpi tanh", "FF", 2, 5, 5)
	add("tan", "FF", 2.5, 5, 5)
	add("tanpi", "FF", 2, 6, 6)
	add("atan2 atan2pi", "FFF", 2, 6, 6)
	add("erf erfc tgamma", "FF", 4, 16, 16)
	add("pow powr", "FFF", 4, 16, 16)
	add("pown rootn", "FFn", 4, 16, 16)
	add("half_cos half_sin half_tan half_recip half_rsqrt half_sqrt half_exp half_exp2 half_exp10 half_log half_log2 half_log10", "FF", absent, 8192, absent)
	add("half_divide half_powr", "FFF", absent, 8192, absent)
	add("mix smoothstep", "FFFF", noBound, absolute, noBound)
	add("dot", "eFF", absolute, absolute, absolute)
	add("cross", "FFF", absolute, absolute, absolute)
	add("length", "eF", 0.25, 2.75, 5.5, 0.5, 0.5, 1)
	add("distance", "eFF", 0, 2.5, 5.5, 2, 2, 2)
	add("normalize", "FF", 1, 2, 4.5, 1, 1, 1)
	add("fast_length", "eF", absent, 8191.5, absent, 0, 1)
	add("fast_distance", "eFF", absent, 8191.5, absent, 0, 2)
	add("fast_normalize", "FF", absent, 8192, absent, 0, 1)
	add("fabs floor ceil trunc round rint sign logb", "FF", 0, 0, 0)
	add("copysign fmin fmax fmod remainder fdim maxmag minmag nextafter step", "FFF", 0, 0, 0)
	add("fma mad clamp", "FFFF", 0, 0, 0)
	add("ldexp", "FFn", 0, 0, 0)
	add("ilogb", "nF", 0, 0, 0)
	add("fract modf", "FFP", 0, 0, 0)
	add("frexp", "FFN", 0, 0, 0)
	add("remquo", "FFFN", 0, 0, 0)
	add("lgamma_r", "FFN", noBound, noBound, noBound)
	return all
}()

func (f function) isGeometric() bool {
	return f.lane != [3]float64{} || f.name == "dot" || f.name == "cross"
}

// A subject is a function at one type, with its inputs.
type subject struct {
	function
	width, lanes int
	operands     [][]float64 // for each parameter that is no pointer, the lanes of every call
}

func (s subject) String() string { return fmt.Sprintf("%s_f%dx%d", s.name, s.width, s.lanes) }

func (s subject) calls() int { return len(s.operands[0]) / s.lanes }

func (s subject) bound() float64 { return s.ulps[s.width/32] + s.lane[s.width/32]*float64(s.lanes) }

// subjects returns every function at a width, with its edge inputs and some random ones.
func subjects(width, random int) (all []subject) {
	wanted := regexp.MustCompile(*only)
	for _, f := range functions {
		lanes := []int{1}
		switch {
		case f.ulps[width/32] == absent || !wanted.MatchString(f.name):
			continue
		case f.name == "cross":
			lanes = []int{4}
		case f.isGeometric():
			lanes = []int{2, 4}
		case *numInputs > 0:
			lanes = []int{1, 4}
		}
		for _, n := range lanes {
			s := subject{function: f, width: width, lanes: n}
			s.draw(max(random, *numInputs))
			all = append(all, s)
		}
	}
	return all
}

func encode(x float64, width int) []byte {
	switch width {
	case 16:
		return binary.LittleEndian.AppendUint16(nil, float16.Fromfloat32(float32(x)).Bits())
	case 32:
		return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(x)))
	default:
		return binary.LittleEndian.AppendUint64(nil, math.Float64bits(x))
	}
}

func fromBits(bits uint64, width int) float64 {
	return expect.Float(binary.LittleEndian.AppendUint64(nil, bits)[:width/8])
}

func toBits(x float64, width int) uint64 {
	return binary.LittleEndian.Uint64(append(encode(x, width), make([]byte, 8)...))
}

func nearest(x float64, width int) float64 { return expect.Float(encode(x, width)) }

// stepped returns the float that lies n floats above x, counting one zero.
func stepped(x float64, n int64, width int) float64 {
	rank, top := int64(toBits(math.Abs(x), width)), int64(toBits(math.Inf(1), width))
	if x < 0 {
		rank = -rank
	}
	if rank = min(max(rank+n, -top), top); rank < 0 {
		return -fromBits(uint64(-rank), width)
	}
	return fromBits(uint64(rank), width)
}

func leastNormal(width int) float64 { return [3]float64{0x1p-14, 0x1p-126, 0x1p-1022}[width/32] }

func epsilon(width int) float64 { return stepped(1, 1, width) - 1 }

// edges returns the floats at which functions change their behaviour; for pairs, just the chief ones.
func edges(width int, few bool) (all []float64) {
	greatest := stepped(math.Inf(1), -1, width)
	sizes := []float64{0, 1, 0.5, 2, 3, math.Inf(1), greatest, leastNormal(width), stepped(0, 1, width)}
	if !few {
		for _, x := range []float64{
			1, 0.5, 1.5, 2.5, 10, math.Pi / 4, math.Pi / 2, math.Pi, 1 / epsilon(width), epsilon(width), leastNormal(width),
			math.Log(greatest), math.Log(greatest) + math.Ln2, math.Log2(greatest), math.Log10(greatest), -math.Log(leastNormal(width)),
			5, 26.5, 35, 171.6, 0x1p-80, 0x1.4665d2p25, 0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849, // the last are close to multiples of pi/2
		} {
			sizes = append(sizes, stepped(x, -1, width), nearest(x, width), stepped(x, 1, width))
		}
	}
	for _, x := range sizes {
		all = append(all, x, -x)
	}
	return append(all, math.NaN())
}

func randomFloat(r *rand.Rand, width int) float64 {
	switch r.IntN(6) {
	case 0:
		return fromBits(r.Uint64(), width)
	case 1:
		return stepped(float64(r.IntN(17)-8)/2, r.Int64N(65)-32, width)
	case 2, 3:
		return nearest(2*r.Float64()-0.75, width)
	default:
		return nearest(math.Ldexp(2*r.Float64()-0.75, r.IntN(16)-7), width)
	}
}

func (s *subject) draw(random int) {
	seed := fnv.New64()
	seed.Write([]byte(s.String()))
	r := rand.New(rand.NewPCG(seed.Sum64(), 0))
	params := strings.TrimRight(s.types[1:], "PN")
	choices := func(i int) []float64 {
		if params[i] == 'n' {
			return []float64{0, 1, -1, 2, -2, 3, -3, 130, -130, math.MaxInt32, math.MinInt32}
		}
		return edges(s.width, len(params) > 1)
	}
	s.operands = make([][]float64, len(params))
	add := func(first ...float64) {
		for i, letter := range params {
			x := randomFloat(r, s.width)
			if i < len(first) {
				x = first[i]
			} else if letter == 'n' {
				x = float64(r.IntN(41) - 20)
			}
			s.operands[i] = append(s.operands[i], x)
		}
	}
	for _, x := range choices(0) {
		if len(params) == 1 {
			add(x)
			continue
		}
		for _, y := range choices(1) {
			add(x, y)
		}
	}
	const lanesInGroup = 64
	for total := len(s.operands[0]) + random; len(s.operands[0]) < total || len(s.operands[0])%lanesInGroup != 0; {
		add()
	}
}

// typeOf returns the LLVM type that a letter stands for, or points to.
func (s subject) typeOf(letter rune) (name, code string, size int) {
	name, code, size = []string{"half", "float", "double"}[s.width/32], []string{"Dh", "f", "d"}[s.width/32], s.width/8
	if letter == 'n' || letter == 'N' {
		name, code, size = "i32", "i", 4
	}
	if s.lanes == 1 || letter == 'e' {
		return name, code, size
	}
	return fmt.Sprintf("<%d x %s>", s.lanes, name), fmt.Sprintf("Dv%d_%s", s.lanes, code), size * s.lanes
}

// source returns a kernel that makes one call in each work-item. It has a buffer for each letter of the types.
func (s subject) source() string {
	var params, types, args []string
	var body, codes string
	floats, _, _ := s.typeOf('F')
	for i, letter := range s.types {
		t, code, _ := s.typeOf(letter)
		params = append(params, fmt.Sprintf("ptr addrspace(1) %%b%d", i))
		body += fmt.Sprintf("%%p%d = getelementptr %s, ptr addrspace(1) %%b%[1]d, i64 %%g\n", i, t)
		if i > 1 && t == floats && s.lanes > 1 {
			code = "S_"
		}
		switch {
		case i == 0:
		case letter == 'P' || letter == 'N':
			types, args, codes = append(types, "ptr addrspace(1)"), append(args, fmt.Sprintf("ptr addrspace(1) %%p%d", i)), codes+"PU3AS1"+code
		default:
			body += fmt.Sprintf("%%x%d = load %s, ptr addrspace(1) %%p%[1]d\n", i, t)
			types, args, codes = append(types, t), append(args, fmt.Sprintf("%s %%x%d", t, i)), codes+code
		}
	}
	result, _, _ := s.typeOf(rune(s.types[0]))
	symbol := ops.Mangle(s.name, codes)
	declaration := fmt.Sprintf("declare spir_func %s @%s(%s)\n", result, symbol, strings.Join(types, ", "))
	call := fmt.Sprintf("call spir_func %s @%s(%s)", result, symbol, strings.Join(args, ", "))
	if s.name == "divide" {
		declaration, call = "", "fdiv "+floats+" %x1, %x2"
	}
	return fmt.Sprintf("%sdefine spir_kernel void @%s(%s) {\n%%g = call spir_func i64 @_Z13get_global_idj(i32 0)\n%s%%r = %s\nstore %s %%r, ptr addrspace(1) %%p0\nret void\n}\n",
		declaration, s, strings.Join(params, ", "), body, call, result)
}

func (s subject) launch() kernel.Launch {
	launch := kernel.Launch{Kernel: s.String(), Dims: 1, Global: [3]int{s.calls(), 1, 1}, Local: [3]int{16, 1, 1}}
	for i, letter := range s.types {
		_, _, size := s.typeOf(letter)
		data := slices.Repeat([]byte{0xf5}, size*s.calls())
		if i > 0 && i <= len(s.operands) {
			data = data[:0]
			for _, x := range s.operands[i-1] {
				if letter == 'n' {
					data = binary.LittleEndian.AppendUint32(data, uint32(int32(x)))
				} else {
					data = append(data, encode(x, s.width)...)
				}
			}
		}
		launch.Args = append(launch.Args, kernel.Arg{Buffer: i})
		launch.Buffers = append(launch.Buffers, kernel.Buffer{Name: fmt.Sprint("b", i), Data: data})
	}
	return launch
}

// operandsOf returns the operands behind the i-th scalar of a result.
func (s subject) operandsOf(i int) (operands []float64) {
	from, n := i, 1
	if s.isGeometric() {
		if from, n = i/s.lanes*s.lanes, s.lanes; s.types[0] == 'e' {
			from = i * s.lanes
		}
	}
	for _, values := range s.operands {
		operands = append(operands, values[from:from+n]...)
	}
	return operands
}

// module returns a case, without a launch, that has the kernels of the subjects.
func module(t *testing.T, build kernel.Build, all ...subject) *kernel.Case {
	t.Helper()
	var source string
	for _, s := range all {
		source += s.source()
	}
	return parse(t, source, build)
}

func parse(t *testing.T, source string, build kernel.Build) *kernel.Case {
	t.Helper()
	c, err := kernel.Parse("math.ll", []byte("declare spir_func i64 @_Z13get_global_idj(i32)\n"+source))
	if err != nil {
		t.Fatal(err)
	}
	c.Build = build
	return c
}

func runOracle(t *testing.T, c *kernel.Case, launch kernel.Launch) *oracle.Result {
	t.Helper()
	c.Launch = launch
	result, err := oracle.Run(c, oracle.Options{MaxSteps: 1 << 28})
	if err != nil {
		t.Fatalf("%s: %v", launch.Kernel, err)
	}
	return result
}

func (s subject) expected(t *testing.T, build kernel.Build) *oracle.Result {
	t.Helper()
	return runOracle(t, module(t, build, s), s.launch())
}

// boundsAt returns what the oracle allows in the i-th float of a buffer, unless that is anything.
func boundsAt(b *oracle.Buffer, i, width int) (expect.Bounds, bool) {
	field := b.Expected().FieldAt(i * width / 8)
	if field.Kind == expect.Exact && field.Open == nil {
		x := expect.Float(field.Want)
		return expect.Bounds{Lo: x, Hi: x}, true
	}
	return field.Bounds, field.Kind == expect.Interval
}

func TestEveryInexactRowIsTested(t *testing.T) {
	for _, row := range ops.Builtins {
		listed := slices.ContainsFunc(functions, func(f function) bool { return f.name == row.Name })
		if row.ULP > 0 && !math.IsInf(row.Bound(32, 1), 1) && !listed {
			t.Errorf("%s has a bound and no test", row.Name)
		}
	}
}
