package minimize_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"hash/fnv"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var kernels = flag.Int("kernels", 0, "how many generated kernels each sweep shrinks, in place of its small default")

func sweepSize(standard int) int {
	if *kernels > 0 {
		return *kernels
	}
	return standard
}

// setDefault sets a flag unless the command line did.
func setDefault(t *testing.T, name, value string) {
	t.Helper()
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	if !given {
		must.Do(t, flag.Set(name, value))
	}
}

func buried(t *testing.T) *kernel.Case {
	t.Helper()
	c := load(t, string(testcases.Source("nested_insert_store")), 1)
	bury(t, c, 40, 1)
	return c
}

// The predicate wants one opcode of the kernel, and refuses a share of the candidates at random so
// that the search reaches its later edits with much of the kernel left.
func TestCandidatesKeepTheirPromises(t *testing.T) {
	setDefault(t, "rapid.checks", "25")
	setDefault(t, "rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		c := generate(t, rapid.Uint64().Draw(t, "seed"), "")
		if rapid.Bool().Draw(t, "optimize") {
			c = optimized(t, c)
		}
		original := c.Marshal()
		all := slices.Collect(c.Module.Instructions())
		wanted := hasOp(all[rapid.IntRange(0, len(all)-1).Draw(t, "instruction")].Op)
		refusals := rapid.Uint32Range(0, 3).Draw(t, "refusals")
		best, seen := c, map[string]bool{}
		options := minimize.Options{
			BatchSize: rapid.SampledFrom([]int{1, 4, 16}).Draw(t, "batch"), MaxCandidates: 150,
			OnImprove: func(better *kernel.Case) { best = better },
		}
		holds := each(func(candidate *kernel.Case) bool {
			text := candidate.Marshal()
			if seen[string(text)] {
				t.Fatalf("offered twice:\n%s", text)
			}
			seen[string(text)] = true
			if minimize.Measure(candidate).Instructions > minimize.Measure(best).Instructions {
				t.Fatalf("larger than the best:\n%s", text)
			}
			requireSound(t, text)
			hash := fnv.New32()
			hash.Write(text)
			return hash.Sum32()>>8%4 >= refusals && wanted(candidate)
		})
		small, stats, err := minimize.Minimize(context.Background(), c, holds, options)
		if err != nil || small != best || !wanted(small) || stats.Candidates != len(seen) || stats.Candidates > 150 {
			t.Fatalf("error %v, %+v after %d candidates, result:\n%s", err, stats, len(seen), small.Marshal())
		}
		if !bytes.Equal(original, c.Marshal()) {
			t.Fatalf("the input changed")
		}
	})
}

// optimized returns c after opt -O2, which brings shapes, attributes and intrinsics that the generator lacks.
func optimized(t *rapid.T, c *kernel.Case) *kernel.Case {
	text := must.Get(spirv.Optimize(t.Context(), []byte(c.Module.String()), "default<O2>"))(t)
	m := must.Get(ir.Parse("optimized.ll", text))(t)
	if _, err := oracle.Run(c.WithModule(m), oracle.Options{}); err != nil {
		return c // what LLVM makes of a kernel need not be defined in SPIR-V
	}
	return c.WithModule(m)
}

func requireSound(t must.T, text []byte) {
	t.Helper()
	c, err := kernel.Parse("candidate.ll", text)
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	if result, err := oracle.Run(c, oracle.Options{}); err != nil || result.DefinedBytes() == 0 {
		t.Fatalf("no defined output (%v):\n%s", err, text)
	}
}

const canonicalNestedInsert = `define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = insertvalue { i32, { i32 } } zeroinitializer, i32 %a0, 1, 0
  store { i32, { i32 } } %v0, ptr addrspace(1) %p0, align 4
  ret void
}`

func TestKernelsConverge(t *testing.T) {
	texts := map[string][]uint64{}
	var total minimize.Stats
	n := sweepSize(20)
	for seed, done := uint64(1), 0; done < n; seed++ {
		c := generate(t, seed, "")
		if !storesNestedInsert(c) {
			continue
		}
		done++
		small, stats := shrink(t, c, storesNestedInsert, minimize.Options{BatchSize: []int{16, 1}[done%2]})
		text := string(small.Marshal())
		texts[text] = append(texts[text], seed)
		total.Calls, total.Candidates = total.Calls+stats.Calls, total.Candidates+stats.Candidates
	}
	t.Logf("per kernel: %d calls, %d candidates", total.Calls/n, total.Candidates/n)
	for text, seeds := range texts {
		if len(texts) > 1 || !strings.Contains(text, canonicalNestedInsert) {
			t.Errorf("seeds %v end as:\n%s", seeds, text)
		}
	}
}

func TestSameInputSameSearch(t *testing.T) {
	var runs [2]bytes.Buffer
	for i := range runs {
		shrink(t, buried(t), func(c *kernel.Case) bool {
			runs[i].Write(c.Marshal())
			return minimize.Measure(c).Instructions >= 12
		}, minimize.Options{MaxCandidates: 100})
	}
	if !bytes.Equal(runs[0].Bytes(), runs[1].Bytes()) {
		t.Error("two searches offered different candidates")
	}
}

func TestResultIsAFixedPoint(t *testing.T) {
	small, _ := shrink(t, buried(t), storesNestedInsert, minimize.Options{})
	if _, stats := shrink(t, small, storesNestedInsert, minimize.Options{}); stats.Improvements > 0 {
		t.Errorf("a second search improved on:\n%s", small.Marshal())
	}
}

func TestInterruptionLeavesTheBest(t *testing.T) {
	broken := errors.New("the device is gone")
	for _, want := range []error{context.Canceled, broken} {
		ctx, cancel := context.WithCancel(t.Context())
		var best *kernel.Case
		holds := func(ctx context.Context, candidates []*kernel.Case) ([]bool, error) {
			if best != nil {
				return nil, broken
			}
			return each(storesNestedInsert)(ctx, candidates)
		}
		small, _, err := minimize.Minimize(ctx, buried(t), holds, minimize.Options{OnImprove: func(c *kernel.Case) {
			if best = c; errors.Is(want, context.Canceled) {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, want) || small != best {
			t.Fatalf("got %v, want %v and the best case", err, want)
		}
		requireSound(t, small.Marshal())
	}
}

func TestBudget(t *testing.T) {
	_, stats := shrink(t, buried(t), storesNestedInsert, minimize.Options{MaxCandidates: 7})
	if stats.Candidates != 7 || !stats.Exhausted {
		t.Errorf("got %+v, want 7 candidates and an exhausted budget", stats)
	}
}

func TestBadInput(t *testing.T) {
	always := each(func(*kernel.Case) bool { return true })
	mute := func(context.Context, []*kernel.Case) ([]bool, error) { return nil, nil }
	for _, test := range []struct {
		want    string
		spoil   func(*kernel.Case)
		holds   minimize.Predicate
		options minimize.Options
	}{
		{"invalid case", func(c *kernel.Case) { c.Args = nil }, always, minimize.Options{}},
		{"oracle cannot run", func(c *kernel.Case) { c.Buffers[0].Data = []byte{0} }, always, minimize.Options{}},
		{"0 answers", func(*kernel.Case) {}, mute, minimize.Options{}},
		{"negative", func(*kernel.Case) {}, always, minimize.Options{BatchSize: -1}},
	} {
		c := buried(t)
		test.spoil(c)
		got, _, err := minimize.Minimize(t.Context(), c, test.holds, test.options)
		if got != c || err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got error %v, want the input back and %q", err, test.want)
		}
	}
}

func TestNoOutput(t *testing.T) {
	for allow, want := range map[bool]int{false: 2, true: 1} {
		small, _ := shrink(t, buried(t), hasOp(ir.OpInsertValue), minimize.Options{AllowNoOutput: allow, BatchSize: 1})
		if got := minimize.Measure(small).Instructions; got != want {
			t.Errorf("AllowNoOutput %v: %d instructions, want %d:\n%s", allow, got, want, small.Marshal())
		}
	}
}

func TestMeasure(t *testing.T) {
	got := minimize.Measure(load(t, string(testcases.Source("ret_nested_struct")), 1))
	if want := (minimize.Size{Instructions: 12, Fields: 3, Blocks: 2, WorkItems: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func BenchmarkMinimize(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		if c := generate(b, seed, ""); storesNestedInsert(c) {
			shrink(b, c, storesNestedInsert, minimize.Options{})
		}
	}
}
