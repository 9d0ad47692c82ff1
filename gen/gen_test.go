package gen

import (
	"bytes"
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var kernels = flag.Int("kernels", 1500, "how many kernels TestSweep generates")

func mustGenerate(t testing.TB, seed uint64, allowed Features) Kernel {
	t.Helper()
	return must.Get(Generate(seed, allowed))(t)
}

func TestSameSeedSameKernel(t *testing.T) {
	texts := map[string]bool{}
	for seed := range uint64(100) {
		first, second := mustGenerate(t, seed, BroadFeatures()), mustGenerate(t, seed, BroadFeatures())
		if !bytes.Equal(first.Case.Marshal(), second.Case.Marshal()) || first.Used != second.Used {
			t.Fatalf("seed %d gives two kernels", seed)
		}
		texts[string(first.Case.Marshal())] = true
	}
	if len(texts) != 100 {
		t.Errorf("100 seeds give %d kernels", len(texts))
	}
}

// maskFor returns the default profile for half the seeds, and for the rest a mask with many features gone.
func maskFor(seed uint64) Features {
	if seed%2 == 0 {
		return BroadFeatures()
	}
	d := dice{seeded(^seed)}
	kept := pick(d, 97, 90, 75, 50, 20)
	var mask Features
	for f := range numFeatures {
		mask.addIf(d.percent(kept), f)
	}
	return mask
}

// TestSweep holds each kernel to the features that it turned on, which are fewer than the mask's.
func TestSweep(t *testing.T) {
	failures := 0
	for seed := range uint64(*kernels) {
		mask := maskFor(seed)
		if seed > 0 && seed%10000 == 0 {
			t.Logf("%d kernels so far", seed)
		}
		on := dice{seeded(seed)}.swarm(mask)
		on.addIf(mask.has(fFP64Emulation), fFP64Emulation)
		if err := check(build(seeded(seed), mask), on); err != nil {
			t.Errorf("seed %d: %v", seed, err)
			if failures++; failures == 40 {
				t.FailNow()
			}
		}
	}
}

func TestSwarmStaysWithinTheMask(t *testing.T) {
	for seed := range uint64(2000) {
		mask := maskFor(seed)
		if on := (dice{seeded(seed)}).swarm(mask); !mask.covers(on) || usable(on) != on {
			t.Fatalf("seed %d turns on %s under %s", seed, on, mask)
		}
	}
}

func TestOutputsStartUnlikeTheirResults(t *testing.T) {
	for seed := range uint64(50) {
		c := mustGenerate(t, seed, DefaultFeatures()).Case
		text := c.Marshal()
		if _, err := oracle.Fill(c); err != nil || !bytes.Equal(text, c.Marshal()) {
			t.Fatalf("seed %d was not filled: %v", seed, err)
		}
	}
}

func TestEmptyMask(t *testing.T) {
	for seed := range uint64(100) {
		if err := check(mustGenerate(t, seed, Features{}), Features{}); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// withNeeds returns f and all that it might need.
func withNeeds(f feature) Features {
	s := setOf(f)
	for _, need := range catalog[f].needs {
		for _, needed := range need {
			s = s.union(withNeeds(needed))
		}
	}
	return s
}

func TestEveryFeatureOccurs(t *testing.T) {
	for _, profile := range []Features{DefaultFeatures(), BroadFeatures()} {
		var seen Features
		for seed := uint64(0); seed < 5000 && seen != profile; seed++ {
			seen = seen.union(build(seeded(seed), profile).Used)
		}
		if seen != profile {
			t.Errorf("the %s profile never gives %v", profile.Profile(), profile.minus(seen).Names())
		}
	}
	for f := range numFeatures {
		if BroadFeatures().has(f) {
			continue
		}
		mask := withNeeds(f).With("struct")
		if !slices.ContainsFunc(sample(300, mask), func(k Kernel) bool { return k.Used.has(f) }) {
			t.Errorf("the mask %s never gives %s", mask, catalog[f].name)
		}
	}
}

func sample(n int, mask Features) []Kernel {
	list := make([]Kernel, n)
	for seed := range list {
		list[seed] = build(seeded(uint64(seed)), mask)
	}
	return list
}

func countInstructions(m *ir.Module) int { return len(slices.Collect(m.Instructions())) }

func TestDistribution(t *testing.T) {
	const n = 1000
	var sizes []int
	builds := map[kernel.Build]int{}
	uneven, total, dead := 0, 0, 0
	for _, k := range sample(n, DefaultFeatures()) {
		size := countInstructions(k.Case.Module)
		for _, f := range k.Case.Module.Funcs {
			f.RemoveDeadCode()
		}
		sizes, total, dead = append(sizes, size), total+size, dead+size-countInstructions(k.Case.Module)
		builds[k.Case.Build]++
		if k.Used.has(fUnevenInsert) {
			uneven++
		}
	}
	slices.Sort(sizes)
	if sizes[n/2] > 80 || sizes[n-1] < 500 {
		t.Errorf("the median kernel has %d instructions and the largest %d", sizes[n/2], sizes[n-1])
	}
	if len(builds) > 6 || builds[kernel.Build{}] < n*2/3 {
		t.Errorf("build settings would split batches: %v", builds)
	}
	if uneven < n/10 || uneven > n/4 {
		t.Errorf("%d of %d kernels have an uneven insert", uneven, n)
	}
	if dead > total/100 {
		t.Errorf("%d of %d instructions are dead", dead, total)
	}
}

func TestCasesSurviveTheirFileFormat(t *testing.T) {
	for seed := range uint64(150) {
		k := mustGenerate(t, seed, BroadFeatures())
		parsed, err := kernel.Parse("k.ll", k.Case.Marshal())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got := FeaturesOf(parsed); got != FeaturesOf(k.Case) || !k.Used.covers(got) {
			t.Fatalf("seed %d has features %s, but its text has %s", seed, k.Used, got)
		}
	}
}

// rapidSource lets rapid make the generator's choices, and so shrink a kernel that fails.
type rapidSource struct{ t *rapid.T }

func (s rapidSource) IntN(n int) int { return rapid.IntRange(0, n-1).Draw(s.t, "n") }
func (s rapidSource) Uint64() uint64 { return rapid.Uint64().Draw(s.t, "bits") }

func TestAnyChoicesGiveADefinedKernel(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		must.Do(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		mask := maskFor(rapid.Uint64().Draw(t, "mask"))
		k, err := generate(rapidSource{t}, mask)
		if err == nil {
			err = check(k, mask)
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, k.Case.Module)
		}
	})
}

func BenchmarkGenerate(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		mustGenerate(b, seed, BroadFeatures())
	}
}

// BenchmarkBuild leaves out the oracle's run.
func BenchmarkBuild(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		build(seeded(seed), BroadFeatures())
	}
}

// A kernel may branch on the bits of a double zero, which the oracle leaves open under -cl-denorms-are-zero.
func TestDoublesAreNeverFlushed(t *testing.T) {
	mask := must.Get(ParseFeatures("none,double,float,float-math,inexact-math,math-options", Features{}))(t)
	flushed := 0
	for seed := range uint64(2000) {
		if k := build(seeded(seed), mask); k.Case.Build.Options == mathOptions {
			if flushed++; k.Used.has(fDouble) {
				t.Fatalf("seed %d has doubles", seed)
			}
		}
	}
	if flushed == 0 {
		t.Error("no kernel has the options")
	}
}
