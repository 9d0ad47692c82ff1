package ir_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/ir"
)

func TestVerifyRejectsWhatLLVMRejects(t *testing.T) {
	const diamond = "br i1 %c, label %a, label %b\na:\n%y = add i32 %x, 1\nbr label %b\nb:\n"
	for text, want := range map[string]string{
		inFunction(diamond + "%z = add i32 %y, 1"):                                     "not defined on every path",
		inFunction(diamond + "%z = phi i32 [%y, %0], [%y, %a]"):                        "not defined on every path",
		inFunction(diamond + "%z = phi i32 [%y, %a]"):                                  "has 2 incoming edges, but the phi has 1",
		inFunction(diamond + "%z = phi i32 [%x, %a], [%x, %b]"):                        "not its block's predecessors",
		inFunction("%y = add i32 %y, 1"):                                               "not defined on every path",
		inFunction("%y = add i32 1, 1\n%z = phi i32 [0, %0]"):                          "not at the start",
		inFunction("br i1 %c, label %a, label %a\na: phi i8 [0,%0], [1,%0]"):           "two values for one predecessor",
		inFunction("e: br label %e"):                                                   "entry block",
		inFunction("switch i32 %x, label %a [i32 1, label %a i32 1, label %a]" + "a:"): "distinct",
		inFunction("fadd i32 %x, %x"):                                                  "types do not suit",
		inFunction("zext i32 %x to i8"):                                                "types do not suit",
		inFunction("bitcast ptr %p to i64"):                                            "types do not suit",
		inFunction("insertvalue {i8, {float}} %s, i8 0, 1, 0"):                         "types do not suit",
		inFunction("shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v"):           "types do not suit",
		inFunction("select fast i1 %c, i32 0, i32 1"):                                  "flags",
		inFunction("getelementptr {i8}, ptr %p, i32 0, i64 0"):                         "not an i32 constant",
		inFunction("load i8, ptr %p, !range !{i32 0, i32 2}"):                          "!range",
		inFunction("ret i32 0"):                                                        "types do not suit",
		inFunction("call i8 @llvm.umax.i8(i8 0, i32 0)"):                               "intrinsic cannot have",
		inFunction("call i32 @llvm.abs.i32(i32 0, i1 %c)"):                             "must be a number",
		inFunction("%y = atomicrmw fadd ptr null, i32 1 seq_cst"):                      "do not suit",
		inFunction("%y = load atomic i32, ptr null acquire"):                           "do not suit",
		"declare spir_kernel i8 @k()":                                                  "returns void",
		"declare void @f(i32 byval(i8))":                                               "does not suit type i32",
		"declare i8 @f(ptr sret(i8))":                                                  "sret",
		"declare void @f() noinline alwaysinline":                                      "exclude each other",
		"declare internal void @f()":                                                   "does not suit a declaration",
		"@g = addrspace(1) global ptr @g":                                              "cannot have type ptr",
	} {
		if err := ir.Verify(parse(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q for\n%s", err, want, text)
		}
		if assemble(t, text) == nil {
			t.Errorf("llvm-as accepts\n%s", text)
		}
	}
}

func TestVerifySurvivesSloppyRewrites(t *testing.T) {
	original := parseValid(t, samples(t)["syntax.ll"])
	foreign, random := slices.Collect(original.Instructions()), rand.New(rand.NewPCG(3, 4))
	rejected := 0
	for range 5000 {
		m := original.Clone()
		values := slices.Collect(m.Instructions())
		v, other := values[random.IntN(len(values))], values[random.IntN(len(values))]
		damages := []func(){
			func() { v.Op = ir.Op(random.IntN(int(ir.OpUnreachable) + 3)) },
			func() { v.Type = other.Elem },
			func() { v.Type = other.Type },
			func() { v.Elem, v.Callee, v.Indices = other.Elem, other.Callee, other.Indices },
			func() { v.Args = other.Args },
			func() { v.Args = append(v.Args, nil) },
			func() { v.Args = []*ir.Value{foreign[random.IntN(len(foreign))]} },
			func() { v.Args = []*ir.Value{ir.ConstAggregate(ir.Struct(ir.I8), nil), {}}[random.IntN(2):] },
			func() { v.Blocks = append(slices.Clone(other.Blocks), nil)[random.IntN(2):] },
			func() { v.Block.Remove(v) },
			func() { v.Block.Values = append(v.Block.Values, other) },
			func() { v.ID = random.IntN(200) - 50 },
			func() { f := v.Block.Func; f.Blocks = f.Blocks[1:] },
			func() { m.Funcs, m.Globals = m.Funcs[1:], m.Globals[1:] },
		}
		damages[random.IntN(len(damages))]()
		if ir.Verify(m) != nil {
			rejected++
		} else {
			parseValid(t, m.String())
		}
	}
	if rejected < 2500 {
		t.Errorf("only %d of 5000 damaged modules were rejected", rejected)
	}
}

// A block dominates another just if cutting it out leaves no path there.
func TestDominatorsMatchTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		f := (&ir.Module{}).NewFunc("f", "", ir.Void, ir.I1)
		for range 2 + random.IntN(10) {
			f.NewBlock("")
		}
		target := func() *ir.Block { return f.Blocks[1+random.IntN(len(f.Blocks)-1)] }
		for _, b := range f.Blocks {
			ir.AtEnd(b).CondBr(f.Params[0], target(), target())
		}
		dom := ir.Dominators(f)
		for _, cut := range f.Blocks {
			reached := map[*ir.Block]bool{}
			var walk func(b *ir.Block)
			walk = func(b *ir.Block) {
				if b != cut && !reached[b] {
					reached[b] = true
					walk(b.Successors()[0])
					walk(b.Successors()[1])
				}
			}
			walk(f.Blocks[0])
			for _, b := range f.Blocks {
				if dom.Dominates(cut, b) == reached[b] {
					t.Fatalf("Dominates(%d, %d) is wrong in\n%s", cut.ID, b.ID, &ir.Module{Funcs: []*ir.Func{f}})
				}
			}
		}
	}
}
