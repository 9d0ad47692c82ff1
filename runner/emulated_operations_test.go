package runner_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// Generated kernels mostly move data. These compute: each applies many operations of one type to
// operands at the edges of its range, and stores every result.
//
// They keep clear of what IGC is known to get wrong: signed and unsigned division or conversion of
// the same operands, a funnel shift by zero, and the sign of a zero that comes of rounding.

// A scalar is an LLVM type with its spellings in intrinsics' and OpenCL functions' names.
type scalar struct {
	name, suffix, mangled string
	bits                  int
}

var (
	integers = []scalar{{"i8", "i8", "c", 8}, {"i16", "i16", "s", 16}, {"i32", "i32", "i", 32}, {"i64", "i64", "l", 64}}
	floats   = []scalar{{"half", "f16", "Dh", 16}, {"float", "f32", "f", 32}, {"double", "f64", "d", 64}}
)

// An operationKernel loads %a, %b and %c of one type, and stores each result in eight bytes of %out.
type operationKernel struct {
	scalar
	body, declarations strings.Builder
	results            int
}

const operationItems = 96

// result adds an instruction that gives a value of type to. In its text T is the operands' type.
func (k *operationKernel) result(to, format string, args ...any) {
	fmt.Fprintf(&k.body, "%%r%d = %s\n", k.results, strings.ReplaceAll(fmt.Sprintf(format, args...), "T ", k.name+" "))
	fmt.Fprintf(&k.body, "%%p%d = getelementptr i64, ptr addrspace(1) %%row, i64 %[1]d\n", k.results*operationItems)
	fmt.Fprintf(&k.body, "store %s %%r%d, ptr addrspace(1) %%p%d\n", to, k.results, k.results*operationItems)
	k.results++
}

func (k *operationKernel) define(text string) {
	k.body.WriteString(strings.ReplaceAll(text, "T ", k.name+" ") + "\n")
}

func (k *operationKernel) call(to, function string, args ...string) {
	var types []string
	for _, arg := range args {
		kind, _, _ := strings.Cut(strings.ReplaceAll(arg, "T ", k.name+" "), " ")
		types = append(types, kind)
	}
	convention := "spir_func"
	if strings.HasPrefix(function, "llvm.") {
		convention = ""
	}
	fmt.Fprintf(&k.declarations, "declare %s %s @%s(%s)\n", convention, to, function, strings.Join(types, ", "))
	k.result(to, "call %s %s @%s(%s)", convention, to, function, strings.Join(args, ", "))
}

func (k *operationKernel) intrinsics(names string, args ...string) {
	for name := range strings.FieldsSeq(names) {
		k.call(k.name, "llvm."+name+"."+k.suffix, args...)
	}
}

func (k *operationKernel) builtin(to, name string, args ...string) {
	k.call(to, ops.Mangle(name, strings.Repeat(k.mangled, len(args))), args...)
}

func (k *operationKernel) comparisons(instruction, predicates string) {
	for predicate := range strings.FieldsSeq(predicates) {
		k.define(fmt.Sprintf("%%%s = %s %[1]s T %%a, %%b", predicate, instruction))
		k.result(k.name, "select i1 %%%s, T %%b, T %%c", predicate)
	}
}

func (k *operationKernel) integerOperations() {
	k.define(fmt.Sprintf("%%count = and T %%b, %d", k.bits-1))
	k.define("%above = add T %b, 1\n%bad = icmp ult T %above, 2\n%divisor = select i1 %bad, T 3, T %b")
	for operand, names := range [...]string{"add sub mul and or xor", "shl lshr ashr", "udiv urem", "sdiv srem"} {
		for op := range strings.FieldsSeq(names) {
			k.result(k.name, "%s T %s", op, [...]string{"%a, %b", "%a, %count", "%a, %divisor", "%c, %divisor"}[operand])
			k.result(k.name, "%s T %%a, 7", op)
		}
	}
	k.comparisons("icmp", "eq ult uge slt sle")
	k.intrinsics("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", "T %a", "T %b")
	k.intrinsics("ctlz cttz abs", "T %a", "i1 false")
	k.intrinsics("ctpop bitreverse", "T %a")
	k.define("%odd = or T %c, 1")
	k.intrinsics("fshl", "T %a", "T %b", "T %odd")
	for name := range strings.FieldsSeq("mul_hi rotate hadd rhadd") {
		k.builtin(k.name, name, "T %a", "T %b")
	}
	k.define(fmt.Sprintf("%%word = load i32, ptr addrspace(1) %%at.c\n%%offset = and i32 %%word, %d", k.bits-1))
	k.define(fmt.Sprintf("%%room = sub i32 %d, %%offset\n%%high = lshr i32 %%word, 6\n%%length = and i32 %%high, %%room", k.bits))
	k.call(k.name, ops.Mangle("bitfield_extract_unsigned", k.mangled+"jj"), "T %a", "i32 %offset", "i32 %length")
	k.result("float", "sitofp T %%a to float")
	k.result("float", "uitofp T %%a to float")
	k.result("half", "sitofp T %%a to half")
	for mode := range strings.FieldsSeq("rtz rtp rtn") {
		k.builtin("float", "convert_float_"+mode, "T %a")
	}
	k.builtin("i8", "convert_uchar_sat", "T %a")
	k.builtin("i16", "convert_short_sat", "T %a")
}

func (k *operationKernel) floatOperations() {
	k.result(k.name, "fadd T %%a, %%b")
	k.result(k.name, "fsub T %%a, %%c")
	k.result(k.name, "fmul T %%b, %%c")
	k.result(k.name, "fdiv T %%a, %%b")
	k.result(k.name, "fneg T %%a")
	k.comparisons("fcmp", "oeq one olt oge ult uge une uno")
	k.intrinsics("fabs sqrt", "T %a")
	k.define("%low = fcmp ogt T %a, -1.0\n%high = fcmp ole T %a, 0.0\n%near = and i1 %low, %high")
	k.define("%whole = select i1 %near, T -2.5, T %a")
	k.intrinsics("floor ceil trunc rint round", "T %whole")
	k.intrinsics("minnum maxnum copysign", "T %a", "T %b")
	k.intrinsics("fma", "T %a", "T %b", "T %c")
	for _, to := range integers {
		k.result(to.name, "fptosi T %%a to %s", to.name)
		k.result(to.name, "fptoui T %%b to %s", to.name)
	}
	k.builtin("i32", "convert_int_sat_rte", "T %a")
	for _, to := range floats {
		switch {
		case to.bits < k.bits:
			k.result(to.name, "fptrunc T %%a to %s", to.name)
			k.builtin(to.name, "convert_"+to.name+"_rtz", "T %a")
			k.builtin(to.name, "convert_"+to.name+"_rtp", "T %a")
		case to.bits == 32 && k.bits == 16:
			k.result(to.name, "fpext T %%a to %s", to.name)
		}
	}
}

func edgeInteger(random *rand.Rand, bits int) uint64 {
	switch random.IntN(4) {
	case 0:
		return 1<<random.IntN(bits) + random.Uint64N(3) - 1
	case 1:
		return -(1 << random.IntN(bits)) + random.Uint64N(3) - 1
	case 2:
		return random.Uint64() >> (64 - bits + random.IntN(bits))
	}
	return random.Uint64()
}

func edgeFloat(random *rand.Rand, bits int) uint64 {
	x := math.Ldexp(random.NormFloat64(), random.IntN(bits+bits/4)-bits/4)
	switch random.IntN(6) {
	case 0:
		x = []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 1}[random.IntN(6)]
	case 1:
		x = float64(random.IntN(40)-20) / 2
	}
	switch bits {
	case 16:
		return uint64(float16.Fromfloat32(float32(x)).Bits())
	case 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func operationCase(t *testing.T, s scalar, seed uint64) *kernel.Case {
	t.Helper()
	k, edge := &operationKernel{scalar: s}, edgeFloat
	for i, name := range "abc" {
		k.define(fmt.Sprintf("%%at.%c = getelementptr [3 x i64], ptr addrspace(1) %%in, i64 %%id, i64 %d", name, i))
		k.define(fmt.Sprintf("%%%c = load T , ptr addrspace(1) %%at.%[1]c", name))
	}
	if s.name == s.suffix {
		edge = edgeInteger
		k.integerOperations()
	} else {
		k.floatOperations()
	}
	c, err := kernel.Parse(s.name, fmt.Appendf(nil, `target triple = "spir64-unknown-unknown"
		declare spir_func i64 @_Z13get_global_idj(i32)
		%s
		define spir_kernel void @k(ptr addrspace(1) %%out, ptr addrspace(1) %%in) {
		%%id = call spir_func i64 @_Z13get_global_idj(i32 0)
		%%row = getelementptr i64, ptr addrspace(1) %%out, i64 %%id
		%s ret void
		}`, &k.declarations, &k.body))
	must.Do(t, err)
	var in []byte
	random := rand.New(rand.NewPCG(seed, 0))
	for range 3 * operationItems {
		in = binary.LittleEndian.AppendUint64(in, edge(random, s.bits))
	}
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{operationItems, 1, 1}, Local: [3]int{operationItems / 2, 1, 1},
		Args:    []kernel.Arg{{Buffer: 0}, {Buffer: 1}},
		Buffers: []kernel.Buffer{{Name: "out", Data: make([]byte, 8*k.results*operationItems)}, {Name: "in", Data: in}},
	}
	if _, err := oracle.Fill(c); err != nil {
		t.Fatalf("%s: %v", s.name, err)
	}
	return c
}

func TestEmulatedOperationsMatchTheOracle(t *testing.T) {
	forEachEmulator(t, *everyTarget, func(t *testing.T, e *emulatorUnderTest) {
		var cases []*kernel.Case
		var names []string
		for _, s := range append(integers[:len(integers):len(integers)], floats...) {
			if s.name != "double" || e.Capabilities.Double {
				cases, names = append(cases, operationCase(t, s, *firstSeed)), append(names, s.name)
			}
		}
		for i, side := range e.run(t, cases...) {
			if side.Outcome != finding.OK {
				t.Errorf("%s: %s%s", names[i], describe(side), save(t, names[i], cases[i]))
			}
		}
	})
}
