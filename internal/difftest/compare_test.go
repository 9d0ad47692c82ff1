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
	for lane, lost := range map[string]finding.Outcome{"1.0": finding.Mismatch, "undef": finding.Unsupported, "poison": finding.Unsupported} {
		c := testers.Parse(t, fmt.Sprintf(`declare spir_func <2 x float> @_Z3sinDv2_f(<2 x float>)
define spir_kernel void @k(ptr addrspace(1) %%out) {
  %%x = call spir_func <2 x float> @_Z3sinDv2_f(<2 x float> <float %s, float 1.0>)
  store <2 x float> %%x, ptr addrspace(1) %%out
  ret void
}`, lane))
		must.Do(t, oracle.Complete(c, oracle.Plan{Global: []int{1}}))
		want := must.Get(oracle.Run(c, oracle.Options{}))(t)
		for outcome, output := range map[finding.Outcome][]byte{finding.OK: want.Buffers[0].Data, lost: c.Buffers[0].Data} {
			if got := difftest.Compare(&c.Launch, want, runner.Result{Buffers: [][]byte{output}}); got.Outcome != outcome {
				t.Errorf("with %s: got %+v, want %s", lane, got, outcome)
			}
		}
	}
}
