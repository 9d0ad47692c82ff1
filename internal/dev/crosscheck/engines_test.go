package crosscheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/machine"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// The rows that each engine refuses.
var (
	blameRefusesInstructions = strings.Fields("atomicrmw") // SPIR-V has made it a call

	oracleRefuses = strings.Fields("invariant.start invariant.end canonicalize")
	blameRefuses  = strings.Fields("donothing trap shl_sat")
)

// rowCase returns a kernel of some code, which stores its %r if it has one.
func rowCase(t *testing.T, declaration, code string) *kernel.Case {
	t.Helper()
	c, err := kernel.Parse("row.ll", fmt.Appendf(nil, `%s
		define spir_kernel void @k(ptr addrspace(1) %%out) {
		%%p0 = alloca [64 x i8], align 16
		%%p1 = alloca [64 x i8], align 16
		%s
		ret void
		}`, declaration, code))
	if err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	f := c.Module.Func("k")
	for _, v := range slices.Collect(f.Instructions()) {
		if v.Name == "r" {
			ir.Before(v.Block.Terminator()).Store(v, f.Params[0], 1)
		}
	}
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1},
		Args: []kernel.Arg{{}}, Buffers: []kernel.Buffer{{Name: "out", Data: make([]byte, 64)}},
	}
	return c
}

// runOnBoth runs code whose result, if it has one, is %r. Each engine must run it, or else refuse it
// by the given name if it is meant to. Where both run it, they must agree.
func runOnBoth(t *testing.T, declaration, code, name string, oracleRuns, blameRuns bool) {
	t.Helper()
	c := rowCase(t, declaration, code)
	want, oracleErr := oracle.Run(c, oracle.Options{})
	got, blameErr := machine.Run(c.Module, &dump.Kernel{}, &c.Launch, machine.Options{MaxSteps: 100})
	if refusal, refused := errors.AsType[*oracle.UnsupportedError](oracleErr); refused == oracleRuns || refused && !strings.Contains(refusal.Construct, name) {
		t.Errorf("%s: the oracle gives %v", code, oracleErr)
	}
	if refusal, refused := errors.AsType[*machine.UnsupportedError](blameErr); refused == blameRuns || refused && !strings.Contains(refusal.What, name) {
		t.Errorf("%s: blame's interpreter gives %v", code, blameErr)
	}
	if oracleErr == nil && blameErr == nil {
		for at := range want.Buffers[0].Expected().WrongBytes(expect.Output{Data: got.Buffers[0]}) {
			t.Errorf("%s: byte %d is %#x in the oracle and %#x in blame's interpreter", code, at, want.Buffers[0].Data[at], got.Buffers[0][at])
		}
	}
}

// operands follow the keywords of the instructions that have these Types, or else these keywords.
var operands = map[string]string{
	"III": "i32 -70, 3", "FFF": "double 2.5, -1.25", "FF": "double 2.5",

	"trunc": "i32 -70 to i8", "zext": "i8 -70 to i32", "sext": "i8 -70 to i32",
	"fptrunc": "double 2.5 to float", "fpext": "float 2.5 to double", "bitcast": "float 2.5 to i32",
	"fptoui": "float 2.5 to i32", "fptosi": "float -2.5 to i32", "uitofp": "i8 -70 to float", "sitofp": "i8 -70 to float",
	"ptrtoint": "ptr %p0 to i64", "inttoptr": "i64 0 to ptr", "addrspacecast": "ptr %p0 to ptr addrspace(4)",
	"icmp": "slt i32 -70, 3", "fcmp": "olt float 2.5, 1.0", "select": "i1 false, i32 1, i32 2", "freeze": "i32 3",
	"extractvalue": "{i8, i8} {i8 1, i8 2}, 1", "insertvalue": "{i8, i8} zeroinitializer, i8 2, 1",
	"extractelement": "<2 x i8> <i8 1, i8 2>, i32 1", "insertelement": "<2 x i8> zeroinitializer, i8 2, i32 1",
	"shufflevector": "<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> <i32 3, i32 0>",
	"alloca":        "i32", "load": "i32, ptr addrspace(1) %out", "getelementptr": "i8, ptr %p0, i32 1",
}

// statements are for the instructions that need more than a line, or have no result.
var statements = map[string]string{
	"phi":          "br label %a\na:\nbr label %b\nb:\n%r = phi i32 [7, %a]",
	"call":         "%r = call i32 @llvm.ctpop.i32(i32 7)",
	"store":        "store i32 7, ptr addrspace(1) %out",
	"br":           "br i1 true, label %b, label %a\na:\nunreachable\nb:",
	"store-atomic": "store atomic i32 7, ptr addrspace(1) %out release, align 4",
	"load-atomic":  "%r = load atomic i32, ptr addrspace(1) %out acquire, align 4",
	"cmpxchg":      "%pair = cmpxchg ptr addrspace(1) %out, i32 0, i32 7 seq_cst seq_cst",
	"atomicrmw":    "%old = atomicrmw nand ptr addrspace(1) %out, i32 7 seq_cst",
	"fence":        "fence seq_cst",
	"ret":          "", "unreachable": "unreachable\na:",
	"switch": "switch i8 1, label %a [i8 1, label %b]\na:\nunreachable\nb:",
}

func TestEnginesRunEveryInstruction(t *testing.T) {
	for _, row := range ops.Instructions {
		code, ok := statements[row.Name]
		if !ok {
			code = "%r = " + row.Name + " " + operands[row.Types] + operands[row.Name]
		}
		runOnBoth(t, "declare i32 @llvm.ctpop.i32(i32)", code, row.Name, true, !slices.Contains(blameRefusesInstructions, row.Name))
	}
	for op := ir.OpAdd; op.String() != ir.OpInvalid.String(); op++ {
		if ops.Instruction(op.String()).Name == "" {
			t.Errorf("%s has no row", op)
		}
	}
}

// symbols returns a symbol for each of a row's spellings and signs.
func symbols(row *ops.Row) (all []string) {
	codes := []string{"i", "j"}
	if strings.ContainsAny(row.Types, "Fx") {
		codes = []string{"f"}
	}
	for name := range strings.FieldsSeq(row.LLVM) {
		all = append(all, "llvm."+strings.ReplaceAll(name, "?", "s"), "llvm."+strings.ReplaceAll(name, "?", "u")+".i32")
	}
	for name := range strings.FieldsSeq(strings.NewReplacer("_*", "_int4", "*", "4").Replace(row.OpenCL)) {
		for _, code := range codes {
			all = append(all, ops.Mangle(name, code), ops.Mangle("__spirv_ocl_"+name, code))
		}
	}
	for name := range strings.FieldsSeq(row.SPIRV) {
		all = append(all, ops.Mangle("__spirv_"+strings.ReplaceAll(name, "*", "_Rint"), codes[0]))
	}
	return all
}

// call returns a call of a built-in at its first types, and the declaration for it.
func call(symbol string, builtin ops.Builtin) (declaration, code string) {
	letters := strings.Fields(builtin.Types)[0]
	if !builtin.Intrinsic {
		letters = strings.TrimSuffix(letters, "#")
	}
	var types, args []string
	for i, letter := range []byte(letters) {
		if letter == '=' {
			letter = letters[i-1]
		}
		t, value := "i32", []string{"0", "-70", "3", "5", "9"}[i]
		if letter == 'F' || letter == 'x' || letter == 'f' || letter == 'e' && strings.Contains(letters, "F") {
			t, value = "float", []string{"0", "2.5", "-1.25", "3.0"}[i]
		}
		if strings.IndexByte("IFTnxm*", letter) >= 0 && builtin.Effect != ops.Queries {
			t, value = "<4 x "+t+">", "splat ("+t+" "+value+")"
		}
		if fixed, ok := map[byte][2]string{
			'i': {"i32", "2"}, 'c': {"i8", "7"}, 'b': {"i1", "true"}, '#': {"i1", "false"},
			'v': {"void"}, 'o': {"{<4 x i32>, <4 x i1>}"}, 'p': {"ptr", fmt.Sprintf("%%p%d", i%2)},
		}[letter]; ok {
			t, value = fixed[0], fixed[1]
		}
		types, args = append(types, t), append(args, t+" "+value)
	}
	code = fmt.Sprintf("call %s @%s(%s)", types[0], symbol, strings.Join(args[1:], ", "))
	if letters[0] == 'o' {
		code = "%pair = " + code + "\n%r = extractvalue " + types[0] + " %pair, 0"
	} else if letters[0] != 'v' {
		code = "%r = " + code
	}
	return fmt.Sprintf("declare %s @%s(%s)", types[0], symbol, strings.Join(types[1:], ", ")), code
}

func TestEnginesRunOrRefuseEveryBuiltin(t *testing.T) {
	for _, row := range ops.Builtins {
		for _, symbol := range symbols(row) {
			builtin := ops.Find(symbol)
			if builtin.Row != row {
				t.Errorf("%s is found as %q, not as %q", symbol, builtin.Name, row.Name)
				continue
			}
			if isParallel(row) {
				runParallel(t, symbol, builtin)
				continue
			}
			declaration, code := call(symbol, builtin)
			blameRuns := !slices.Contains(blameRefuses, row.Name)
			runOnBoth(t, declaration, code, symbol, !slices.Contains(oracleRefuses, row.Name), blameRuns)
		}
	}
}

func TestWhatTheTableLacksIsRefusedAndHasAnEffect(t *testing.T) {
	for _, symbol := range []string{"abs", "_Z10read_pipePU3AS1Vi", "_Z99abs", "llvm.ctpop.twice.i32", "__builtin_IB_fabs_rtz_f32"} {
		runOnBoth(t, "declare i32 @"+symbol+"(i32)", "%r = call i32 @"+symbol+"(i32 1)", symbol, false, false)
		if !ops.Find(symbol).HasEffect() {
			t.Errorf("%s has no effect", symbol)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("_Z3minDv4_jS_")
	f.Add("llvm.memcpy.p0.p1.i64")
	f.Fuzz(func(t *testing.T, symbol string) {
		if builtin := ops.Find(symbol); builtin.Name != "" && !strings.Contains(symbol, builtin.Spelling) {
			t.Errorf("%q is taken for %s", symbol, builtin.Spelling)
		}
	})
}
