package novelty

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func sketch(t *testing.T, operation string, bits int) Sketch {
	t.Helper()
	return SketchOf(must.Get(kernel.Parse("k.ll", fmt.Appendf(nil, `
define spir_kernel void @k(ptr addrspace(1) %%p, i%[2]d %%x) {
  %%y = %[1]s i%[2]d %%x, 3
  store i%[2]d %%y, ptr addrspace(1) %%p
  ret void
}`, operation, bits)))(t))
}

func TestWhatHasHadTurnsPromisesLess(t *testing.T) {
	m := New(State{})
	m.Take(sketch(t, "add", 32))
	same, wider, other := m.Promise(sketch(t, "add", 32)), m.Promise(sketch(t, "add", 64)), m.Promise(sketch(t, "mul", 64))
	if same >= wider || wider >= other {
		t.Errorf("the same kernel promises %g, another type %g, and another operation too %g", same, wider, other)
	}
}

func TestAnOperationThatPaysGetsMoreTurnsOnLaterNights(t *testing.T) {
	for paying, idle := range map[string]string{"mul": "add", "add": "mul"} {
		m := New(State{})
		for _, bits := range []int{8, 16, 32} {
			m.Take(sketch(t, idle, bits))
			m.Reward([]Stake{m.Take(sketch(t, paying, bits))}, 100)
		}
		var stored State
		must.Do(t, json.Unmarshal(must.Get(json.Marshal(m.Learned()))(t), &stored))
		m = New(stored)
		if more, less := m.Promise(sketch(t, paying, 64)), m.Promise(sketch(t, idle, 64)); more < 1.1*less {
			t.Errorf("%s paid and promises %g; %s did not and promises %g", paying, more, idle, less)
		}
		if m.Promise(sketch(t, paying, 32)) >= m.Promise(sketch(t, paying, 64)) {
			t.Error("the turns were forgotten")
		}
	}
}
