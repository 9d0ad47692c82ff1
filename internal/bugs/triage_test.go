package bugs

import (
	"flag"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var (
	kernels = flag.Int("kernels", 12, "how many kernels that hit the dropped-store bug must give one finding")
	reduced = flag.Int("reduced", 2, "how many of those are reduced in full as well")
	buried  = flag.Bool("all-buried", false, "bury every failing kernel of package testcases, not only one of each kind")
)

func failureOf(t *testing.T, tester *difftest.Tester, c *kernel.Case) Failure {
	t.Helper()
	result := testers.Check(t, tester, c)
	return Failure{Case: c, Side: result.Off, FixedByFlatten: result.Verdict == finding.FixedByFlatten}
}

func investigate(t *testing.T, tester *difftest.Tester, failure Failure, avoid ...*finding.Finding) *finding.Finding {
	t.Helper()
	return must.Get(Reducer{Tester: tester, Avoid: avoid}.Investigate(t.Context(), failure))(t)
}

func recognize(t *testing.T, tester *difftest.Tester, failures []Failure, bugs ...*finding.Finding) []Explanation {
	t.Helper()
	return must.Get(Recognize(t.Context(), tester, failures, bugs))(t)
}

func TestStoreAndPhiAreOneBugAndACrashInTheSamePassIsAnother(t *testing.T) {
	tester := testers.Buggy(t)
	find := func(name string) *finding.Finding {
		return investigate(t, tester, failureOf(t, tester, testers.Case(t, name)))
	}
	store, phi, crash := find("nested_insert_store"), find("nested_insert_phi"), find("select_nested_insert_v14")
	for _, f := range []*finding.Finding{store, phi, crash} {
		if f.Blame.Pass != "TypesLegalizationPass" || f.Signature.Cure != "flatten" {
			t.Errorf("got signature %+v", f.Signature)
		}
	}
	if !store.Signature.Same(phi.Signature) || store.Signature.Same(crash.Signature) {
		t.Errorf("store %+v\nphi %+v\ncrash %+v", store.Signature, phi.Signature, crash.Signature)
	}
	if size := minimize.Measure(store.Case); size.Instructions > 3 || size.Fields > 2 {
		t.Errorf("the dropped store ends as\n%s", store.Case.Marshal())
	}
}

// droppedStores returns generated kernels that go wrong by the dropped store, through stores and phis.
func droppedStores(t *testing.T, tester *difftest.Tester, n int) (failures []Failure) {
	t.Helper()
	mask, err := gen.ParseFeatures("-calls,-aggregate-select,-pipeline,-shared-case,-double,-bool", gen.DefaultFeatures())
	must.Do(t, err)
	for seed := uint64(0); len(failures) < n; {
		var cases []*kernel.Case
		for ; len(cases) < difftest.DefaultBatchSize; seed++ {
			generated := must.Get(gen.Generate(seed, mask))(t)
			if generated.Used.Has("uneven-insert") && minimize.Measure(generated.Case).Instructions < 100 {
				cases = append(cases, generated.Case)
			}
		}
		results := must.Get(tester.CheckAll(t.Context(), cases))(t)
		for i, result := range results {
			if result.Verdict == finding.FixedByFlatten && result.Off.WrongCode() {
				failures = append(failures, Failures(cases[i], nil, result)...)
			}
		}
	}
	return failures[:n]
}

func TestManyKernelsWithOneBugGiveOneFinding(t *testing.T) {
	tester := testers.Buggy(t)
	failures := droppedStores(t, tester, *kernels)
	bug := investigate(t, tester, failures[0])
	before, _ := tester.Compiles()
	for i, explanation := range recognize(t, tester, failures, bug) {
		if explanation.Rest != nil || len(explanation.Bugs) != 1 {
			t.Errorf("not recognised:\n%s", failures[i].Case.Marshal())
		}
	}
	if after, _ := tester.Compiles(); after != before {
		t.Errorf("recognition took %d compiles, where the side with flatten on already tells", after-before)
	}
	for _, failure := range failures[1:min(*reduced+1, len(failures))] {
		if f := investigate(t, tester, failure); !f.Signature.Same(bug.Signature) {
			t.Errorf("got %+v, want %+v, for\n%s", f.Signature, bug.Signature, f.Case.Marshal())
		}
	}
}

// join returns one kernel that runs a's code and then b's, each on its own arguments, in a's launch.
func join(t *testing.T, a, b *kernel.Case) *kernel.Case {
	t.Helper()
	c, b := a.Clone(), b.Clone()
	parts := []*ir.Func{c.Func(), b.Func()}
	for _, f := range b.Module.Funcs {
		if f.IsDeclaration() && c.Module.Func(f.Name) != nil {
			for v := range b.Module.Instructions() {
				if v.Callee == f {
					v.Callee = c.Module.Func(f.Name)
				}
			}
			continue
		}
		if !f.IsDeclaration() {
			f.Name += "_second"
		}
		c.Module.Funcs = append(c.Module.Funcs, f)
	}
	joined := c.Module.NewFunc("joined", ir.SPIRKernel, ir.Void)
	builder := ir.AtEnd(joined.NewBlock("entry"))
	var calls []*ir.Value
	for _, part := range parts {
		var args []*ir.Value
		for _, param := range part.Params {
			args = append(args, joined.NewParam("", param.Type))
		}
		part.CallConv, part.Linkage = ir.SPIRFunc, "internal"
		calls = append(calls, builder.Call(part, args...))
	}
	builder.Ret()
	for _, call := range calls {
		ir.Inline(call)
	}
	c.Kernel = joined.Name
	c.Module.RemoveUnusedSymbols(c.Kernel)
	for _, arg := range b.Args {
		arg.Buffer += len(a.Buffers)
		c.Args = append(c.Args, arg)
	}
	for _, buffer := range b.Buffers {
		buffer.Name += "_second"
		c.Buffers = append(c.Buffers, buffer)
	}
	must.Get(oracle.Fill(c))(t)
	must.Do(t, c.Validate())
	return c
}

// withCallBugs opens the IGC that has the bugs in calls, and reports whether this version still does.
func withCallBugs(t *testing.T) (*difftest.Tester, bool) {
	t.Helper()
	tester := testers.Open(t, difftest.Options{})
	if testcases.OnRecord(tester.Device.Info().IGC.Version) {
		return tester, true
	}
	return tester, testers.Check(t, tester, testers.Case(t, "ret_struct_decoy")).Verdict.Fails()
}

func TestKnownBugHidesNoNewOne(t *testing.T) {
	tester, buggy := withCallBugs(t)
	store := testers.Case(t, "nested_insert_store")
	known := investigate(t, tester, failureOf(t, tester, store))
	both := join(t, store, testers.Case(t, "ret_struct_decoy"))
	explanation := recognize(t, tester, []Failure{failureOf(t, tester, both)}, known)[0]
	if len(explanation.Bugs) != 1 || (explanation.Rest != nil) != buggy {
		t.Fatalf("got %+v", explanation)
	}
	if buggy {
		if f := investigate(t, tester, *explanation.Rest, known); f.Blame.Pass != "LegalizeFunctionSignatures" {
			t.Errorf("the rest is %+v", f.Signature)
		}
	}

	cured, rewrites := Sidestep(both, []*finding.Finding{known})
	if !slices.Equal(rewrites, []string{"flatten"}) || Triggers(Shape(cured), known) {
		t.Errorf("sidestepping applied %v and left %v", rewrites, Shape(cured))
	}
}

// ballast returns a passing one-work-item kernel of at least 100 instructions.
func ballast(t *testing.T, tester *difftest.Tester, seed uint64) *kernel.Case {
	t.Helper()
	mask, err := gen.ParseFeatures("none,struct,array,nested,i8,i16,i64,branch,loop,private,aggregate-load,aggregate-store,scalar-args", gen.Features{})
	must.Do(t, err)
	for ; ; seed++ {
		generated := must.Get(gen.Generate(seed, mask))(t)
		c := generated.Case
		c.Dims, c.Global, c.Local = 1, [3]int{1, 1, 1}, [3]int{1, 1, 1}
		if n := minimize.Measure(c).Instructions; n >= 100 && n < 130 && testers.Check(t, tester, c).Verdict == finding.Pass {
			return c
		}
	}
}

func TestBuriedKernelShrinksBackToItsOwnBug(t *testing.T) {
	tester := testers.Open(t, difftest.Options{})
	names := []string{"nested_insert_phi", "ret_nested_struct", "switch_dup_phi"}
	if *buried {
		names = testcases.Names()
	}
	for i, name := range names {
		own := testers.Case(t, name)
		if !testers.Check(t, tester, own).Verdict.Fails() {
			t.Logf("%s passes with this IGC", name)
			continue
		}
		want := shrink(t, tester, own)
		got := shrink(t, tester, join(t, ballast(t, tester, uint64(1000*i)), own))
		before, after := minimize.Measure(own), minimize.Measure(got.Case)
		t.Logf("%s: %+v, from its own %+v; %+v", name, after, before, got.Signature)
		if !got.Signature.Same(want.Signature) || after.Instructions > before.Instructions || after.Fields > before.Fields {
			t.Errorf("%s: want %+v, got\n%s", name, want.Signature, got.Case.Marshal())
		}
	}
}

// shrink does what the minimize command does, and identifies the result.
func shrink(t *testing.T, tester *difftest.Tester, c *kernel.Case) *finding.Finding {
	t.Helper()
	small, err := Reducer{Tester: tester}.Minimize(t.Context(), c, testers.Check(t, tester, c))
	must.Do(t, err)
	return must.Get(Identify(t.Context(), tester, small))(t)
}

func TestSteadyMessage(t *testing.T) {
	for message, want := range map[string]string{
		"OpPhi's number of incoming blocks (3) does not match\n  %12 = OpPhi": "OpPhi's number of incoming blocks (_) does not match",
		"ID '17[%case3_k]' at 0x7f00 in @\"a b\" is no i32":                   "ID _ at _ in _ is no i32",
	} {
		if got := steadyMessage(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
