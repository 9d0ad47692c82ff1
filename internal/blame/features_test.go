package blame

import (
	"fmt"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// besideFeature passes %x through the nested inserts of which IGC drops the first, and gives it to a feature as %back.
const besideFeature = `target triple = "spir64-unknown-unknown"
%%S = type { i32, { i32, i32 } }
@format = internal addrspace(2) constant [4 x i8] c"%%d\0A\00"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z3sinf(float)
declare spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)
declare spir_func i32 @_Z21sub_group_shuffle_xorij(i32, i32)
declare spir_func i32 @_Z20sub_group_reduce_addi(i32)
declare spir_func i32 @printf(ptr addrspace(2), ...)
define spir_kernel void @k(ptr addrspace(1) %%out, ptr addrspace(1) %%in) {
  %%id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %%from = getelementptr i32, ptr addrspace(1) %%in, i64 %%id
  %%to = getelementptr i32, ptr addrspace(1) %%out, i64 %%id
  %%x = load i32, ptr addrspace(1) %%from
  %%slot = alloca %%S
  %%s0 = insertvalue %%S undef, i32 %%x, 0
  %%s1 = insertvalue %%S %%s0, i32 1, 1, 0
  %%s2 = insertvalue %%S %%s1, i32 2, 1, 1
  store %%S %%s2, ptr %%slot
  %%back = load volatile i32, ptr %%slot
  %s
  ret void
}`

// What IGC loses reaches the output only through the feature, so each dump is judged by running that.
func TestDroppedStoreIsBlamedThroughEveryFeature(t *testing.T) {
	const store = "\nstore i32 %r, ptr addrspace(1) %to"
	for _, options := range []difftest.Options{{Device: "emu:bmg"}, {Device: "emu:tgllp", Toolchain: "bookworm"}} {
		tester := testers.Open(t, options)
		for name, body := range map[string]string{
			"math": `%f = sitofp i32 %back to float
				%sine = call spir_func float @_Z3sinf(float %f)
				store float %sine, ptr addrspace(1) %to`,
			"atomic": "%r = call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %out, i32 %back)",
			"sub-group": `%other = call spir_func i32 @_Z21sub_group_shuffle_xorij(i32 %back, i32 1)
				%r = call spir_func i32 @_Z20sub_group_reduce_addi(i32 %other)` + store,
			"printf": "%r = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %back)",
		} {
			t.Run(name+" on "+options.Device, func(t *testing.T) {
				c, err := kernel.Parse("beside.ll", fmt.Appendf(nil, besideFeature, body))
				if err == nil {
					err = oracle.Complete(c, oracle.Plan{Global: []int{32}, Local: []int{32}})
				}
				if err != nil {
					t.Fatal(err)
				}
				side := runAlone(t, tester, c)
				if side.Outcome == finding.OK && options.Toolchain == "" {
					t.Log("this version of IGC does not have the bug")
					return
				}
				if got := mustFind(t, tester, c, side); got.Pass != "TypesLegalizationPass" || !got.Confirmed {
					t.Errorf("blamed %q, confirmed %v", got.Pass, got.Confirmed)
				}
			})
		}
	}
}

// IGC's frexp gives +0 for -0. Its library has flags that are set only after it is linked in.
func TestAFaultInTheMathLibraryIsBlamedOnItsImport(t *testing.T) {
	tester, c := testers.Open(t, difftest.Options{}), testers.Parse(t, `target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func double @_Z5frexpdPi(double, ptr)
define spir_kernel void @k(ptr addrspace(1) %out) {
  %exponent = alloca i32
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %bits = xor i64 %id, -9223372036854775808
  %x = bitcast i64 %bits to double
  %fraction = call spir_func double @_Z5frexpdPi(double %x, ptr %exponent)
  store double %fraction, ptr addrspace(1) %out
  ret void
}`)
	side := runAlone(t, tester, c)
	if side.Outcome == finding.OK && tester.Device.Info().IGC.Version != "2.40.14" {
		t.Log("this version of IGC does not have the bug")
	} else if got := mustFind(t, tester, c, side); got.Pass != "BIImport" || !got.Confirmed {
		t.Errorf("blamed %q, confirmed %v", got.Pass, got.Confirmed)
	}
}
