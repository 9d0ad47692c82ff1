package bugs

import (
	"fmt"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
)

func TestGroupFunctionIsOneUnderEachName(t *testing.T) {
	witness := func(call [3]string) *finding.Finding {
		c := testers.Parse(t, fmt.Sprintf(`declare spir_func i32 @%[1]s(%[2]s)
define spir_kernel void @k(ptr addrspace(1) %%out) {
  %%x = call spir_func i32 @%[1]s(%[3]s)
  store i32 %%x, ptr addrspace(1) %%out
  ret void
}`, call[0], call[1], call[2]))
		return &finding.Finding{
			Case: c, Switches: []string{}, Blame: finding.Blame{Stage: finding.StageEmission},
			Signature: finding.Signature{Symptom: finding.WrongCode, Shape: Shape(c)},
		}
	}
	// Each row is one function.
	var witnesses []*finding.Finding
	var rows []int
	for row, calls := range [][][3]string{
		{
			{"_Z30sub_group_clustered_reduce_maxij", "i32, i32", "i32 1, i32 2"},
			{"_Z30sub_group_clustered_reduce_andij", "i32, i32", "i32 1, i32 2"},
			{"_Z27__spirv_GroupNonUniformSMaxiiij", "i32, i32, i32, i32", "i32 3, i32 3, i32 1, i32 2"},
		},
		{{"_Z27__spirv_GroupNonUniformSMaxiii", "i32, i32, i32", "i32 3, i32 0, i32 1"}},
		{{"_Z21work_group_reduce_maxi", "i32", "i32 1"}},
		{
			{"_Z21sub_group_shuffle_xorij", "i32, i32", "i32 1, i32 0"},
			{"_Z33__spirv_GroupNonUniformShuffleXoriij", "i32, i32, i32", "i32 3, i32 1, i32 0"},
		},
	} {
		for _, call := range calls {
			witnesses, rows = append(witnesses, witness(call)), append(rows, row)
		}
	}
	groups := Group(witnesses, nil)
	for i := range witnesses {
		for j := range i {
			if got := groups.Of(i) == groups.Of(j); got != (rows[i] == rows[j]) {
				t.Errorf("%v and %v are one bug: %t", witnesses[i].Signature.Shape, witnesses[j].Signature.Shape, got)
			}
		}
	}
}
