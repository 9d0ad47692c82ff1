package clsource

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/kernel"
)

var (
	kernels  = flag.Int("kernels", 4, "how many generated kernels to print, compile and interpret")
	features = flag.String("features", "", "their features, as for igcfuzz fuzz")
)

// keepsMeaning has Intel's front end compile the source, and the oracle compare the result with the case.
func keepsMeaning(t *testing.T, c *kernel.Case, source Source) {
	t.Helper()
	module, err := tooltest.IGC(t, "current").CompileSource(t.Context(), "test.cl", []byte(source.Text), "", source.Options, nil, nil)
	if err == nil {
		err = KeepsMeaning(t.Context(), c, module)
	}
	if errors.As(err, new(*process.Failure)) {
		t.Skipf("llvm-spirv cannot read what the front end wrote: %v", err)
	} else if err != nil {
		t.Errorf("%v\n%s", err, source.Text)
	}
}

func TestGeneratedKernelsKeepTheirMeaning(t *testing.T) {
	refusals, allowed := map[string]int{}, must.Get(gen.ParseFeatures(*features, gen.DefaultFeatures()))(t)
	for seed, printed := uint64(1), 0; printed < *kernels; seed++ {
		c := must.Get(gen.Generate(seed, allowed))(t).Case
		source, err := Print(c)
		if err != nil {
			if refusals[err.Error()]++; int(seed) > 20**kernels {
				t.Fatalf("nearly all are refused: %v", refusals)
			}
			continue
		}
		printed++
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { keepsMeaning(t, c, source) })
	}
	t.Log(refusals)
}

func TestBuiltins(t *testing.T) {
	c := testers.Parse(t, `declare i32 @llvm.smin.i32(i32, i32)
declare i16 @llvm.ctlz.i16(i16, i1)
declare spir_func <2 x i32> @_Z3maxDv2_jS_(<2 x i32>, <2 x i32>)
declare spir_func float @_Z5ldexpfi(float, i32)
declare spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)
declare spir_func void @_Z7vstore2Dv2_jmPU3AS1j(<2 x i32>, i64, ptr addrspace(1))
`+wrap(`
  %least = call i32 @llvm.smin.i32(i32 %a0, i32 -3)
  %zeros = call i16 @llvm.ctlz.i16(i16 %a1, i1 false)
  %small = zext i16 %zeros to i32
  %scaled = call spir_func float @_Z5ldexpfi(float 1.5, i32 %small)
  %bits = bitcast float %scaled to i32
  %pair = insertelement <2 x i32> <i32 7, i32 7>, i32 %least, i32 0
  %most = call spir_func <2 x i32> @_Z3maxDv2_jS_(<2 x i32> %pair, <2 x i32> <i32 9, i32 9>)
  call spir_func void @_Z7vstore2Dv2_jmPU3AS1j(<2 x i32> %most, i64 1, ptr addrspace(1) %out)
  %old = call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %out, i32 %bits)`))
	source := must.Get(Print(c))(t)
	must.Contain(t, source.Text, "min((int)a0, -3)", "clz(", "ldexp(1.5f, ", "vstore2(", "atomic_add((global int *)out, ")
	keepsMeaning(t, c, source)
}

func TestCorpusIsPrintedOrRefused(t *testing.T) {
	entries, printed := must.Get(corpus.All())(t), 0
	for _, entry := range entries {
		if _, err := Print(entry.Case); err == nil {
			printed++
		}
	}
	if t.Logf("%d of %d", printed, len(entries)); printed < len(entries)*3/4 {
		t.Error("too many are refused")
	}
}

func TestReadsAsWrittenByHand(t *testing.T) {
	const want = `kernel void k(global uint *p0, global uint *p1, uint a0, uint a1) {
  *p0 = a0 / a1; *p1 = (int)a0 / (int)a1;
}
`
	if got := must.Get(Print(testers.Bug(t, "udiv-then-sdiv").Case))(t); got.Text != want || got.Options != "" {
		t.Errorf("got %+v", got)
	}
}

func wrap(body string) string {
	return "define spir_kernel void @k(ptr addrspace(1) %out, i32 %a0, i16 %a1) {\nb0:\n" + body + "\nret void\n}"
}

// Most of this would pass the oracle if it were written naively, since the front end does not exploit it.
func TestAddsNoUndefinedBehaviour(t *testing.T) {
	c := testers.Parse(t, wrap(`
  %t = alloca { [2 x i32], i32 }
  store { [2 x i32], i32 } zeroinitializer, ptr %t
  %two = or i32 0, 2
  %stray = getelementptr [2 x i32], ptr %t, i32 0, i32 %two
  %square = mul i16 %a1, %a1
  store i16 %square, ptr %stray
  br label %loop
loop:
  %x = phi i32 [ %a0, %b0 ], [ %y, %loop ]
  %y = phi i32 [ undef, %b0 ], [ %x, %loop ]
  %i = phi i32 [ 0, %b0 ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, 2
  br i1 %more, label %loop, label %end
end:
  %old = load i32, ptr %stray
  store i32 0, ptr %stray
  %sum = add i32 %old, %x
  %odd = getelementptr i8, ptr addrspace(1) %out, i32 1
  store i32 %sum, ptr addrspace(1) %odd, align 1`))
	source := must.Get(Print(c))(t)
	must.Contain(t, source.Text, "(uint)a1 * a1", "typedef uint any_uint_align1 __attribute__((may_alias, aligned(1)));", "*(private any_ushort *)", "for (;;) {")
	if strings.Contains(source.Text, ".m0[") {
		t.Errorf("a subscript leaves its array:\n%s", source.Text)
	}
	keepsMeaning(t, c, source)
}

func TestRefusesByName(t *testing.T) {
	for construct, body := range map[string]string{
		"the type i24":              "%v = trunc i32 %a0 to i24\nstore i24 %v, ptr addrspace(1) %out",
		"the type <5 x i32>":        "store <5 x i32> zeroinitializer, ptr addrspace(1) %out",
		"the instruction atomicrmw": "%v = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic",
		"recursion":                 "call spir_kernel void @k(ptr addrspace(1) %out, i32 0, i16 0)",
		"a loop with two entries":   "br i1 true, label %x, label %y\nx:\nbr label %y\ny:\nbr i1 false, label %x, label %z\nz:",
	} {
		_, err := Print(must.Get(kernel.Parse("test.ll", []byte(wrap(body))))(t))
		if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Construct != construct {
			t.Errorf("%s: got %v", construct, err)
		}
	}
}
