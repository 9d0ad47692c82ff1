package minimize_test

import (
	"context"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

func sameOutcomes(a, b finding.Result) bool {
	return a.Off.Outcome == b.Off.Outcome && a.On.Outcome == b.On.Outcome && a.Off.Signal == b.Off.Signal
}

// shrinkOnIGC keeps the outcomes that c has, and confirms them on the result compiled alone.
func shrinkOnIGC(t *testing.T, tester *difftest.Tester, c *kernel.Case, want finding.Result) *kernel.Case {
	t.Helper()
	var options minimize.Options
	if !want.Off.Built {
		options.BatchSize = 1
	}
	small, stats, err := minimize.Minimize(t.Context(), c, func(ctx context.Context, candidates []*kernel.Case) ([]bool, error) {
		results, err := tester.CheckAll(ctx, candidates)
		holds := make([]bool, len(results))
		for i, result := range results {
			holds[i] = sameOutcomes(result, want)
		}
		return holds, err
	}, options)
	must.Do(t, err)
	t.Logf("%s/%s: %+v to %+v: %+v\n%s", want.Off.Outcome, want.On.Outcome, minimize.Measure(c), minimize.Measure(small), stats, small.Module)
	if got := testers.Check(t, tester, small); !sameOutcomes(got, want) {
		t.Errorf("alone, the result gives %+v", got)
	}
	return small
}

func TestBuriedCasesShrinkBack(t *testing.T) {
	tester := testers.Open(t, difftest.Options{})
	names := []string{"nested_insert_phi", "insert_into_parameter"}
	if *kernels > 0 {
		names = append(names, "nested_insert_store", "ret_struct_decoy", "ret_nested_struct",
			"select_nested_insert", "select_nested_insert_v14", "switch_dup_phi")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			c := testers.Case(t, name)
			own, want := minimize.Measure(c), testers.Check(t, tester, c)
			if !want.Verdict.Fails() {
				t.Logf("this compiler has cured the bug: %s", want.Verdict)
				return
			}
			bury(t, c, 100, 1)
			if got := testers.Check(t, tester, c); !sameOutcomes(got, want) {
				t.Fatalf("buried, it gives %+v", got)
			}
			if got := minimize.Measure(shrinkOnIGC(t, tester, c, want)); got.Instructions > own.Instructions || got.Fields > own.Fields {
				t.Errorf("shrank to %+v, want at most %+v", got, own)
			}
		})
	}
}

// The bookworm toolchain never changes, so it keeps the bug. It shows it even for a constant.
func TestDroppedStoreConverges(t *testing.T) {
	want := strings.NewReplacer(", i32 %a0)", ")", "%a0", "0").Replace(canonicalNestedInsert)
	tester := testers.Frozen(t)
	for seed, left := uint64(1), sweepSize(1); left > 0; seed++ {
		c := generate(t, seed, "-double")
		if !storesNestedInsert(c) {
			continue
		}
		if result := testers.Check(t, tester, c); result.Off.Outcome == finding.Mismatch && result.On.Outcome == finding.OK {
			left--
			if text := shrinkOnIGC(t, tester, c, result).Module.String(); !strings.Contains(text, want) {
				t.Errorf("seed %d ends as:\n%s", seed, text)
			}
		}
	}
}
