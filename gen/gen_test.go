package gen

import (
	"bytes"
	"flag"
	"testing"
)

var kernels = flag.Int("kernels", 1500, "how many kernels the sweeps generate")

func mustGenerate(t testing.TB, seed uint64, allowed Features) Kernel {
	t.Helper()
	k, err := Generate(seed, allowed)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestSameSeedSameKernel(t *testing.T) {
	texts := map[string]bool{}
	for seed := range uint64(100) {
		first, second := mustGenerate(t, seed, DefaultFeatures()), mustGenerate(t, seed, DefaultFeatures())
		if !bytes.Equal(first.Case.Marshal(), second.Case.Marshal()) || first.Used != second.Used {
			t.Fatalf("seed %d gives two kernels", seed)
		}
		texts[string(first.Case.Marshal())] = true
	}
	if len(texts) != 100 {
		t.Errorf("100 seeds give %d kernels", len(texts))
	}
}

// maskFor returns the default mask for half the seeds, and for the rest one with many features gone.
func maskFor(seed uint64) Features {
	if seed%2 == 0 {
		return DefaultFeatures()
	}
	d := dice{seeded(^seed)}
	kept := pick(d, 97, 90, 75, 50, 20)
	var mask Features
	for f := range numFeatures {
		mask.addIf(d.percent(kept), f)
	}
	return mask
}

func TestSweep(t *testing.T) {
	failures := 0
	for seed := range uint64(*kernels) {
		mask := maskFor(seed)
		k, err := Generate(seed, mask)
		if err == nil {
			err = check(k, dice{seeded(seed)}.swarm(mask))
		}
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			if failures++; failures == 40 {
				t.FailNow()
			}
		}
	}
}
