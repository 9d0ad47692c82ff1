package difftest_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
)

// parallelKernel has a sum for each sub-group, a shuffle under divergence, a set and printed text.
const parallelKernel = `%S = type { i32, { i32 } }
@line = addrspace(2) constant [7 x i8] c"id %d\0A\00"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z20sub_group_reduce_addi(i32) convergent
declare spir_func i32 @_Z27intel_sub_group_shuffle_xorij(i32, i32) convergent
declare spir_func i32 @printf(ptr addrspace(2), ...)
define spir_func i32 @swap(i32 %x) convergent noinline {
  %other = call spir_func i32 @_Z27intel_sub_group_shuffle_xorij(i32 %x, i32 1)
  ret i32 %other
}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %last) {
entry:
  %g = call spir_func i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %g to i32
  %sum = call spir_func i32 @_Z20sub_group_reduce_addi(i32 %id)
  %old = atomicrmw xchg ptr addrspace(1) %last, i32 %id monotonic
  %low = and i32 %id, 7
  switch i32 %low, label %done [i32 2, label %pair  i32 3, label %pair]
pair:
  %swapped = call spir_func i32 @swap(i32 %id)
  %printed = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @line, i32 %id)
  br label %done
done:
  %second = phi i32 [0, %entry], [%swapped, %pair]
  %inner = insertvalue %S undef, i32 %second, 1, 0
  %both = insertvalue %S %inner, i32 %sum, 0
  %at = getelementptr %S, ptr addrspace(1) %out, i64 %g
  store %S %both, ptr addrspace(1) %at, align 4
  ret void
}`

func parallelCase(t *testing.T, source string) *kernel.Case {
	t.Helper()
	c, err := kernel.Parse("parallel.ll", []byte(source))
	if err == nil {
		c.Build.SPIRVExtensions = "+SPV_INTEL_subgroups"
		err = oracle.Complete(c, oracle.Plan{Global: []int{32}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestASideIsJudgedAtItsCompiledSubGroupSize(t *testing.T) {
	tester := testers.Open(t, difftest.Options{Device: "emu:dg2"})
	for _, size := range []int{8, 32} {
		c := parallelCase(t, parallelKernel)
		c.Build.SIMD = size
		result, err := tester.Check(t.Context(), c)
		if err != nil || result.Verdict != finding.Pass || result.FailingSide().SubGroupSize != size {
			t.Errorf("at SIMD%d: got %+v, %v", size, result, err)
		}
	}
}

func TestWrongSetsAndTextAreReported(t *testing.T) {
	tester, c := testers.Open(t, difftest.Options{}), parallelCase(t, parallelKernel)
	translator, err := spirv.NewTranslator(spirv.Khronos, "")
	if err != nil {
		t.Fatal(err)
	}
	wrong := parallelCase(t, strings.NewReplacer("%last, i32 %id", "%last, i32 32", "id %d", "ID %d").Replace(parallelKernel))
	module, err := translator.Translate(t.Context(), []byte(wrong.Module.String()), c.Build)
	if err != nil {
		t.Fatal(err)
	}
	result, err := tester.CheckSPIRV(t.Context(), c, module)
	diffs := result.FailingSide().Diffs
	if err != nil || len(diffs) != 9 || len(strings.Fields(diffs[0].OneOf)) != 32 || !diffs[1].Printed || diffs[1].Expected != `"id 2\n"` || !strings.HasPrefix(diffs[1].Got, `"ID `) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestCuresKeepAtomicsAndSubGroups(t *testing.T) {
	c, changed := parallelCase(t, parallelKernel), 0
	for _, cure := range passes.All() {
		after := difftest.Apply(c, cure)
		if err := difftest.SameMeaning(c, after); err != nil {
			t.Errorf("%s: %v", cure.Name, err)
		}
		if after != c {
			changed++
		}
	}
	if changed < 4 {
		t.Errorf("only %d cures apply", changed)
	}
	for from, to := range map[string]string{"%x, i32 1": "%x, i32 0", "%last, i32 %id": "%last, i32 32", "id %d": "ID %d"} {
		if difftest.SameMeaning(c, c.WithModule(parallelCase(t, strings.Replace(parallelKernel, from, to, 1)).Module)) == nil {
			t.Errorf("%q for %q keeps the meaning", to, from)
		}
	}
}

func TestAFailureBesideAnAtomicOrAShuffleReduces(t *testing.T) {
	for name, test := range map[string]struct {
		needed func(*ir.Value) bool
		most   int
	}{
		"neither": {func(v *ir.Value) bool { return len(v.Indices) > 1 }, 3},
		"atomic":  {func(v *ir.Value) bool { return v.Op == ir.OpAtomicRMW }, 1},
		"shuffle": {func(v *ir.Value) bool { return v.Op == ir.OpCall && strings.Contains(v.Callee.Name, "shuffle") }, 2},
		"printf":  {func(v *ir.Value) bool { return v.Op == ir.OpCall && v.Callee.Name == "printf" }, 1},
	} {
		small, _, err := minimize.Minimize(t.Context(), parallelCase(t, parallelKernel), func(_ context.Context, cases []*kernel.Case) (holds []bool, _ error) {
			for _, c := range cases {
				holds = append(holds, slices.ContainsFunc(slices.Collect(c.Module.Instructions()), test.needed))
			}
			return holds, nil
		}, minimize.Options{})
		if err != nil || minimize.Measure(small).Instructions > test.most {
			t.Errorf("%s: %v\n%s", name, err, small.Marshal())
		}
	}
}
