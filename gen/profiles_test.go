package gen

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Findings store a seed and a mask. The digests are those that the first release, 5e9931a, gives.
func TestReleasedMasksGiveTheReleasedKernels(t *testing.T) {
	for spec, want := range map[string]string{
		"":                                     "c5db9a4a9fa0b705",
		"default,-calls":                       "6b3629a671d9be35",
		"all":                                  "5f9ebe12e93f74dd",
		"all,-bool-memory,-simd8":              "7bc1bcf2b6851fee",
		"all,-types,+i8,+struct":               "b75b139f87315084",
		"none,arithmetic,types,launch,control": "a00dde16b5aeab73",
		"-memory,+private":                     "576feb56ca0b2716",
	} {
		mask, digest := must.Get(ParseFeatures(spec, DefaultFeatures()))(t), sha256.New()
		fmt.Fprintln(digest, mask)
		for seed := range uint64(120) {
			k := mustGenerate(t, seed<<29|seed, mask)
			digest.Write(k.Case.Marshal())
			fmt.Fprintln(digest, k.Used)
		}
		if got := fmt.Sprintf("%x", digest.Sum(nil)[:8]); got != want {
			t.Errorf("the kernels of %q have the digest %s, and had %s", spec, got, want)
		}
		if again := must.Get(ParseFeatures(mask.String(), BroadFeatures()))(t); again != mask {
			t.Errorf("%s depends on the profile that it adjusts", mask)
		}
	}
}

func TestBroadDistribution(t *testing.T) {
	const n = 1000
	counts, builds := map[string]int{}, map[kernel.Build]int{}
	count := func(what string, holds bool) {
		if holds {
			counts[what]++
		}
	}
	for _, k := range sample(n, BroadFeatures().Without("fp64-emulation")) {
		deep := slices.ContainsFunc(slices.Collect(k.Case.Module.Instructions()), func(v *ir.Value) bool {
			return v.Op == ir.OpInsertValue && len(v.Indices) > 1
		})
		count("nested", k.Used.has(fNested))
		count("deep insert", deep)
		count("deep insert, written by field", deep && !k.Used.hasAny(anyOf{fAggregateStore, fAggregatePhi}))
		count("operations", k.Used.Has("operations"))
		count("operations and nested", k.Used.Has("operations") && k.Used.has(fNested))
		builds[k.Case.Build]++
	}
	t.Log(counts)
	for what, percent := range map[string]int{
		"nested": 34, "deep insert": 25, "deep insert, written by field": 20, "operations": 50, "operations and nested": 25,
	} {
		if counts[what] < percent*n/100 {
			t.Errorf("%s: %d of %d kernels, which is under %d%%", what, counts[what], n, percent)
		}
	}
	if builds[kernel.Build{}] < n*3/5 {
		t.Errorf("build settings would split batches: %v", builds)
	}
}
