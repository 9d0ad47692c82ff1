package ir_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/ir"
)

var mutants = flag.Int("mutants", 40, "how many mutated modules that verify to give to llvm-as")

func assemble(t *testing.T, text string) error {
	_, err := tooltest.Tool(t, "llvm-as").Filter(t.Context(), []byte(text), "-o", "-")
	return err
}

// asLLVMPrints returns LLVM's own text for a module, after the given passes.
func asLLVMPrints(t *testing.T, text, passes string) string {
	t.Helper()
	out := must.Get(tooltest.Tool(t, "opt").Filter(t.Context(), []byte(text), "-S", "-passes="+passes))(t)
	return string(out)
}

func TestLLVMAcceptsWhatIsPrinted(t *testing.T) {
	for name, text := range samples(t) {
		if err := assemble(t, parseValid(t, text).String()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// LLVM's own print of a module is the judge of whether a trip through this package changed it.
func TestNothingThatLLVMSeesIsLost(t *testing.T) {
	unstable := regexp.MustCompile(`(?m)^(source_filename|\$pick|@llvm.used|declare.*@llvm\.|attributes|;).*\n| comdat| #\d+|notail |"|\s*;.*`)
	lines := func(text string) string {
		list := strings.Split(unstable.ReplaceAllString(asLLVMPrints(t, text, "verify"), ""), "\n")
		slices.Sort(list)
		return strings.TrimSpace(strings.Join(list, "\n"))
	}
	texts := samples(t)
	for _, name := range []string{"syntax.ll", "clang-O2.ll", "llvm-spirv-22.ll"} {
		expectText(t, lines(parseValid(t, texts[name]).String()), lines(texts[name]))
	}
}

func TestOptimisedOutputParses(t *testing.T) {
	m := parseValid(t, samples(t)["clang-O0-g.ll"])
	for _, f := range m.Funcs {
		f.Attrs = f.Attrs.Without("optnone", "noinline")
	}
	if optimised := parseValid(t, asLLVMPrints(t, m.String(), "default<O2>")); len(optimised.Kernels()) != 1 {
		t.Errorf("the kernel is gone:\n%s", optimised)
	}
}

func anyType(depth int) *rapid.Generator[*ir.Type] {
	return rapid.Custom(func(t *rapid.T) *ir.Type {
		scalar := rapid.SampledFrom([]*ir.Type{
			ir.I1, ir.I8, ir.I16, ir.Int(24), ir.I32, ir.Int(48), ir.I64, ir.Int(96), ir.Int(128), ir.Half, ir.Float, ir.Double, ir.Pointer(3),
		}).Draw(t, "scalar")
		switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
		case kind == 0:
			return ir.Vector(rapid.IntRange(1, 17).Draw(t, "lanes"), scalar)
		case kind == 1 || depth == 0:
			return scalar
		case kind == 2:
			return ir.Array(rapid.IntRange(0, 3).Draw(t, "length"), anyType(depth-1).Draw(t, "element"))
		default:
			return ir.NamedStruct("", kind == 3, rapid.SliceOfN(anyType(depth-1), 0, 4).Draw(t, "fields")...)
		}
	})
}

func TestLayoutAgreesWithLLVM(t *testing.T) {
	text := fmt.Sprintf("target datalayout = %q\n", ir.DataLayout)
	var want []int
	var questions []string
	ask := func(answer int, t *ir.Type, indices string) {
		questions = append(questions, fmt.Sprintf("getelementptr (%s, ptr null, %s)", t, indices))
		text += fmt.Sprintf("@g%d = global i64 ptrtoint (ptr %s to i64)\n", len(want), questions[len(want)])
		want = append(want, answer)
	}
	for seed := range 500 {
		typ := anyType(3).Example(seed)
		ask(typ.Size(), typ, "i32 1")
		ask(typ.Align(), ir.Struct(ir.I8, typ), "i32 0, i32 1")
		for i := range typ.Fields {
			ask(typ.Offset(i), typ, fmt.Sprintf("i32 0, i32 %d", i))
		}
	}
	folded := parse(t, asLLVMPrints(t, text, "globalopt")).Globals
	for i, answer := range want {
		if got := folded[i].Init; got.Op != ir.OpConstInt || got.Bits != uint64(answer) {
			t.Errorf("%s is %s in LLVM, but %d here", questions[i], got, answer)
		}
	}
}

// Mutants swap words of valid modules. Those that still verify probe the edge of what Verify accepts.
func TestLLVMAcceptsWhateverVerifies(t *testing.T) {
	word := regexp.MustCompile(`[%@!#]?[-\w.]+`)
	unchecked := regexp.MustCompile(`"[-\w]+"="[^"]*"|!tbaa !\d+`) // Verify looks inside neither these nor metadata
	texts, random := samples(t), rand.New(rand.NewPCG(1, 2))
	var sources []string
	var places [][][]int
	for _, name := range []string{"syntax.ll", "julia.ll", "clang-O2.ll"} {
		text := parseValid(t, texts[name]).String()
		_, text, _ = strings.Cut(text, "\n\n") // what the target lines say is package kernel's concern
		code, _, _ := strings.Cut(text, "\n!")
		code = unchecked.ReplaceAllStringFunc(code, func(s string) string { return strings.Repeat(" ", len(s)) })
		sources, places = append(sources, text), append(places, word.FindAllStringIndex(code, -1))
	}
	for tried := 0; tried < *mutants; {
		n := random.IntN(len(sources))
		text, at, from := sources[n], places[n][random.IntN(len(places[n]))], places[n][random.IntN(len(places[n]))]
		mutant := text[:at[0]] + text[from[0]:from[1]] + text[at[1]:]
		m, err := ir.Parse("mutant.ll", []byte(mutant))
		if err != nil || ir.Verify(m) != nil || mutant == text {
			continue
		}
		tried++
		if err := assemble(t, m.String()); err != nil {
			t.Errorf("with %s after %q: %.200v", text[from[0]:from[1]], text[max(0, at[0]-60):at[0]], err)
		}
	}
}
