package difftest_test

import (
	"fmt"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

func TestLostStoreAfterAPoisonedCallIsNoFinding(t *testing.T) {
	for _, row := range []struct {
		callee, scalar, lane, one string
		lost                      finding.Outcome
	}{
		{"_Z3sinDv2_f", "float", "1.0", "1.0", finding.Mismatch},
		{"_Z3sinDv2_f", "float", "undef", "1.0", finding.Unsupported},
		{"_Z3sinDv2_f", "float", "poison", "1.0", finding.Unsupported},
		{"_Z4rintDv2_f", "float", "poison", "1.0", finding.Unsupported},
		{"_Z3clzDv2_i", "i32", "undef", "1", finding.Unsupported},
		{"llvm.bitreverse.v2i32", "i32", "undef", "1", finding.Mismatch}, // LLVM defines its other lanes
	} {
		c := testers.Parse(t, fmt.Sprintf(`declare spir_func <2 x %[2]s> @%[1]s(<2 x %[2]s>)
define spir_kernel void @k(ptr addrspace(1) %%out) {
  %%x = call spir_func <2 x %[2]s> @%[1]s(<2 x %[2]s> <%[2]s %[3]s, %[2]s %[4]s>)
  store <2 x %[2]s> %%x, ptr addrspace(1) %%out
  ret void
}`, row.callee, row.scalar, row.lane, row.one))
		must.Do(t, oracle.Complete(c, oracle.Plan{Global: []int{1}}))
		want := must.Get(oracle.Run(c, oracle.Options{}))(t)
		for outcome, output := range map[finding.Outcome][]byte{finding.OK: want.Buffers[0].Data, row.lost: c.Buffers[0].Data} {
			if got := difftest.Compare(&c.Launch, want, runner.Result{Buffers: [][]byte{output}}); got.Outcome != outcome {
				t.Errorf("%s of %s: got %+v, want %s", row.callee, row.lane, got, outcome)
			}
		}
	}
}
