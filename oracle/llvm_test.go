package oracle_test

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var numExpressions = flag.Int("expressions", 4000, "how many random expressions to compare with LLVM's constant folder")

// A sheet is a kernel that computes expressions, and stores each in a slot of its own.
type sheet struct {
	*rand.Rand
	body, declarations strings.Builder
	declared           map[string]bool
	expressions        []string
}

const slotSize = 32

func newSheet() *sheet { return &sheet{Rand: rand.New(rand.NewPCG(1, 2)), declared: map[string]bool{}} }

func (s *sheet) pick(words string) string {
	list := strings.Fields(words)
	return list[s.IntN(len(list))]
}

func (s *sheet) add(t *ir.Type, expression string) {
	n := len(s.expressions)
	s.expressions = append(s.expressions, expression)
	fmt.Fprintf(&s.body, "%%v%d = %s\n", n, expression)
	value := fmt.Sprintf("%%v%d", n)
	if t.Kind == ir.KindInt && t.Bits%8 != 0 {
		fmt.Fprintf(&s.body, "%%w%d = zext %s %s to i%d\n", n, t, value, t.Bits/8*8+8)
		t, value = ir.Int(t.Bits/8*8+8), fmt.Sprintf("%%w%d", n)
	}
	fmt.Fprintf(&s.body, "%%p%d = getelementptr i8, ptr addrspace(1) %%out, i64 %d\nstore %s %s, ptr addrspace(1) %%p%[1]d\n", n, n*slotSize, t, value)
}

// call returns a call with random arguments, and declares its callee.
func (s *sheet) call(result *ir.Type, convention, name string, arg func(*ir.Type) string, params ...*ir.Type) string {
	var types, args []string
	for _, t := range params {
		types, args = append(types, t.String()), append(args, t.String()+" "+arg(t))
	}
	if !s.declared[name] {
		s.declared[name] = true
		fmt.Fprintf(&s.declarations, "declare %s %s @%s(%s)\n", convention, result, name, strings.Join(types, ", "))
	}
	return fmt.Sprintf("call %s %s @%s(%s)", convention, result, name, strings.Join(args, ", "))
}

// constant favours the values at which arithmetic changes its behaviour.
func (s *sheet) constant(t *ir.Type) string {
	switch t.Kind {
	case ir.KindVector:
		lanes := make([]string, t.Len)
		for i := range lanes {
			lanes[i] = t.Elem.String() + " " + s.constant(t.Elem)
		}
		return "<" + strings.Join(lanes, ", ") + ">"
	case ir.KindFloat:
		if t.Bits == 16 {
			return fmt.Sprintf("0xH%04X", s.IntN(1<<16))
		}
		special := []float64{0, 1, 0.5, 2.5, math.Inf(1), 0x1p31, 0x1p63, math.MaxFloat32, math.NaN()}
		x := math.Ldexp(s.Float64(), s.IntN(40)-8)
		if s.IntN(4) == 0 {
			x = special[s.IntN(len(special))]
		}
		if x = math.Copysign(x, s.Float64()-0.4); t.Bits == 32 {
			x = float64(float32(x))
		}
		return fmt.Sprintf("0x%016X", math.Float64bits(x))
	}
	n := new(big.Int).SetUint64(s.Uint64())
	switch s.IntN(4) {
	case 0:
		n.SetInt64(int64(s.IntN(t.Bits + 1)))
	case 1:
		n.Lsh(big.NewInt(1), uint(t.Bits-s.IntN(2))).Add(n, big.NewInt(int64(s.IntN(5)-2)))
	case 2:
		n.Rsh(n, uint(s.IntN(64)))
	default:
		n.Mul(n, n)
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))).String()
}

func (s *sheet) source() string {
	return fmt.Sprintf("target datalayout = %q\ntarget triple = %q\n%sdefine spir_kernel void @k(ptr addrspace(1) %%out) {\n%sret void\n}\n",
		ir.DataLayout, ir.Triple, &s.declarations, &s.body)
}

func (s *sheet) launch(t *testing.T, source string) *kernel.Case {
	c := parse(t, source)
	c.Launch = kernel.Launch{Kernel: "k", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1},
		Args: []kernel.Arg{{}}, Buffers: []kernel.Buffer{{Name: "out", Data: make([]byte, slotSize*len(s.expressions))}}}
	return c
}

// compare reports the expressions whose defined bytes are not in got, and checks that most have some.
func (s *sheet) compare(t *testing.T, want, got oracle.Buffer) {
	defined := 0
	for i, expression := range s.expressions {
		slot := func(b oracle.Buffer) oracle.Buffer {
			return oracle.Buffer{Data: b.Data[i*slotSize:][:slotSize], State: b.State[i*slotSize:][:slotSize]}
		}
		w, g := slot(want), slot(got)
		if oracle.Refines(&oracle.Result{Buffers: []oracle.Buffer{w}}, &oracle.Result{Buffers: []oracle.Buffer{g}}) != nil {
			t.Errorf("%s: the oracle says %s, but got %s", expression, show(w), show(g))
		}
		if w.State[0] == oracle.Defined {
			defined++
		}
	}
	t.Logf("%d of %d expressions are defined", defined, len(s.expressions))
	if defined < len(s.expressions)*2/3 {
		t.Error("too few to compare")
	}
}

func (s *sheet) intType(most int) *ir.Type {
	for {
		if bits := []int{1, 8, 13, 16, 24, 32, 48, 64, 96, 128}[s.IntN(10)]; bits <= most {
			return ir.Int(bits)
		}
	}
}

func (s *sheet) floatType() *ir.Type { return []*ir.Type{ir.Half, ir.Float, ir.Double}[s.IntN(3)] }

func (s *sheet) addInstruction() {
	t, u, f := s.intType(128), s.intType(128), s.floatType()
	binary := func(op string, t *ir.Type) string {
		return fmt.Sprintf("%s %s %s, %s", op, t, s.constant(t), s.constant(t))
	}
	cast := func(op string, from, to *ir.Type) {
		s.add(to, fmt.Sprintf("%s %s %s to %s", op, from, s.constant(from), to))
	}
	switch kind := s.IntN(10); {
	case kind == 0:
		s.add(t, binary(s.pick("add sub mul shl lshr ashr and or xor"), t))
	case kind == 1 && t.Bits > 1:
		s.add(t, fmt.Sprintf("%s %s %s, %d", s.pick("udiv sdiv urem srem"), t, s.constant(t), []int{-7, -2, 1, 3, 100}[s.IntN(5)]))
	case kind == 2:
		s.add(ir.I1, binary("icmp "+s.pick("eq ne ugt uge ult ule sgt sge slt sle"), t))
	case kind == 3:
		s.add(ir.I1, binary("fcmp "+s.pick("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"), f))
	case kind == 4:
		s.add(f, binary(s.pick("fadd fsub fmul fdiv"), f))
	case kind == 5 && t.Bits < u.Bits:
		cast(s.pick("zext sext"), t, u)
		cast("trunc", u, t)
	case kind == 6:
		cast(s.pick("fptosi fptoui"), f, t)
	case kind == 7:
		cast(s.pick("sitofp uitofp"), s.intType(64), f)
	case kind == 8 && f != ir.Double:
		cast("fptrunc", ir.Double, f)
		cast("fpext", f, ir.Double)
	case kind == 9 && t.Bits <= 32:
		cast("bitcast", ir.Vector(4, t), ir.Int(4*t.Bits))
	}
}

func (s *sheet) addIntrinsic() {
	t, f := s.intType(64), s.floatType()
	call := func(result *ir.Type, name string, params ...*ir.Type) {
		s.add(result, s.call(result, "", "llvm."+name, s.constant, params...))
	}
	ti, tf := "."+t.String(), fmt.Sprintf(".f%d", f.Bits)
	switch kind := s.IntN(11); {
	case kind == 0:
		call(t, s.pick("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat")+ti, t, t)
	case kind == 1:
		call(t, s.pick("abs ctlz cttz")+ti, t, ir.I1)
	case kind == 2:
		call(t, s.pick("ctpop bitreverse")+ti, t)
	case kind == 3 && t.Bits%16 == 0:
		call(t, "bswap"+ti, t)
	case kind == 4:
		call(t, s.pick("fshl fshr")+ti, t, t, t)
	case kind == 5:
		call(ir.I8, s.pick("scmp ucmp")+".i8"+ti, t, t)
	case kind == 6:
		call(t, "vector.reduce."+s.pick("add mul and or xor smin smax umin umax")+".v3"+t.String(), ir.Vector(3, t))
	case kind == 7:
		pair, n := ir.Struct(t, ir.I1), len(s.expressions)
		fmt.Fprintf(&s.body, "%%pair%d = %s\n", n, s.call(pair, "", "llvm."+s.pick("sadd uadd ssub usub smul umul")+".with.overflow"+ti, s.constant, t, t))
		s.add(t, fmt.Sprintf("extractvalue %s %%pair%d, 0", pair, n))
		s.add(ir.I1, fmt.Sprintf("extractvalue %s %%pair%d, 1", pair, n))
	case kind == 8:
		call(f, s.pick("fabs floor ceil trunc round rint")+tf, f)
		call(f, s.pick("minnum maxnum copysign")+tf, f, f)
	case kind == 9:
		call(f, s.pick("fma fmuladd")+tf, f, f, f)
	case kind == 10:
		call(t, s.pick("fptosi fptoui")+".sat"+ti+tf, f)
	}
}

func TestAgreesWithLLVMConstantFolder(t *testing.T) {
	s := newSheet()
	for len(s.expressions) < *numExpressions {
		s.addInstruction()
		s.addIntrinsic()
	}
	text := must.Get(tooltest.Tool(t, "opt").Filter(t.Context(), []byte(s.source()), "-S", "-passes=instsimplify", "-"))(t)
	folded := s.launch(t, string(text))
	unfolded := 0 // LLVM declines a few, such as the maximum of a signalling NaN
	for v := range folded.Module.Instructions() {
		if v.Op == ir.OpStore && !v.Args[0].IsConst() {
			unfolded++
		}
	}
	if unfolded > len(s.expressions)/100 {
		t.Errorf("LLVM left %d expressions for the oracle to compare with itself", unfolded)
	}
	s.compare(t, run(t, s.launch(t, s.source())).Buffers[0], run(t, folded).Buffers[0])
}
