package emu_test

import (
	"regexp"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// plantedKernel starts each kernel: it has an input %x, and a place %to for its result.
const plantedKernel = `target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4sqrtf(float)
declare spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1), i32)
declare spir_func i32 @_Z17sub_group_shuffleij(i32, i32)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %x = load i32, ptr addrspace(1) %from
`

func TestFaultsPlantedInAListingAreReported(t *testing.T) {
	// The roots are whole numbers, so that the distance is exact. A float's root may be 3 ULP out.
	const root = `%byte = and i32 %x, 255
		%odd = or i32 %byte, 257
		%square = mul i32 %odd, %odd
		%f = uitofp i32 %square to float
		%r = call spir_func float @_Z4sqrtf(float %f)
		store float %r, ptr addrspace(1) %to`
	const store, nudge = `(?m)^.*send\.(?:ugm|dc1) (\(\S+\)) +null +r\d+ +(r\d+).*$`, "add $1 $2.0<1>:d $2.0<1;1,0>:d "
	for _, test := range []struct {
		name, body, pattern, replacement string
		want                             finding.Outcome
	}{
		{"a result at its bound", root, store, nudge + "3:w\n$0", finding.OK},
		{"a result 2 ULP above its bound", root, store, nudge + "5:w\n$0", finding.Mismatch},
		{"a result 2 ULP below its bound", root, store, nudge + "-5:w\n$0", finding.Mismatch},
		{"a dropped atomic", "%r = call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) %out, i32 %x)", `.*send.*//.*atomic.*`, "nop", finding.Mismatch},
		{"a shuffle from the wrong lane", `%lane = and i32 %x, 3
			%r = call spir_func i32 @_Z17sub_group_shuffleij(i32 %x, i32 %lane)
			store i32 %r, ptr addrspace(1) %to`, `r\[a0\.0\]`, "r[a0.0,4]", finding.Mismatch},
	} {
		for _, target := range []string{"bmg", "tgllp"} {
			t.Run(test.name+" on "+target, func(t *testing.T) {
				c, _ := prepare(t, []byte(plantedKernel+test.body+"\nret void\n}"), oracle.Plan{Global: []int{32}, Local: []int{32}})
				output, launches := compile(t, igc.Job{Target: target}, c)
				k := load(t, target, output, launches)[0]
				want, err := oracle.Run(c, oracle.Options{SubGroupSize: k.SIMD()})
				must.Do(t, err)
				if side := judge(t, k, c, want); side.Outcome != finding.OK {
					t.Fatalf("as it stands: %+v", side)
				}
				whole := k.Listings[0]
				if k.Listings[0] = regexp.MustCompile(test.pattern).ReplaceAllString(whole, test.replacement); k.Listings[0] == whole {
					t.Fatalf("nothing matches %s in\n%s", test.pattern, whole)
				}
				if side := judge(t, k, c, want); side.Outcome != test.want {
					t.Errorf("got %+v, want %s", side, test.want)
				}
			})
		}
	}
}
