package bugs_test

import (
	"context"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// IGC gets this bug's kernel right alone, and wrong beside any other.
func TestRealBugThatNeedsANeighbour(t *testing.T) {
	known, err := corpus.Bugs()
	must.Do(t, err)
	bug := known[slices.IndexFunc(known, func(f *finding.Finding) bool { return f.ID == "neighbour-local-vec3" })]
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp"})
	if seen, _ := bug.Observations.In(tester.Environment(t.Context()).Setup()); !seen.Off.Fails() {
		tester = testers.Frozen(t)
	}
	parts := batch.Split(bug.Case)
	victim := parts.Kernels[parts.Launched]
	cases := []*kernel.Case{testers.Case(t, "control_deep_first"), testers.Case(t, "control_deep_first"), victim}

	var failures []difftest.ModuleFailure
	stream := tester.NewStream(func(_ *kernel.Case, result finding.Result) error {
		if result.Verdict != finding.Pass {
			t.Errorf("a kernel that passes alone is %s", result)
		}
		return nil
	})
	stream.OnModuleFailure = func(f difftest.ModuleFailure) error { failures = append(failures, f); return nil }
	must.Do(t, stream.Add(t.Context(), cases))
	must.Do(t, stream.Flush(t.Context()))
	if len(failures) != 1 || failures[0].Sources[failures[0].Launched] != victim {
		t.Fatalf("got %+v, want the one kernel's failure", failures)
	}

	needed, err := bugs.NeededKernels(t.Context(), tester, failures[0].Module, failures[0].Side)
	must.Do(t, err)
	pair, _ := failures[0].Only(needed)
	failure, err := bugs.ModuleFailure(pair, failures[0].Side)
	must.Do(t, err)
	explained, err := bugs.Recognize(t.Context(), tester, []bugs.Failure{failure}, known)
	must.Do(t, err)
	if len(needed) != 2 || len(explained[0].Bugs) != 1 || explained[0].Bugs[0].ID != bug.ID {
		t.Errorf("kernels %v are needed, and explained as %+v", needed, explained[0])
	}

	// As a file, the module has no launches for its neighbours.
	file, err := failures[0].Case()
	must.Do(t, err)
	result, err := tester.Check(t.Context(), file)
	must.Do(t, err)
	ctx, enough := context.WithCancel(t.Context())
	defer enough()
	minimal := func(c *kernel.Case) bool {
		return len(c.Module.Kernels()) == 2 && minimize.Measure(c).Instructions <= minimize.Measure(bug.Case).Instructions
	}
	small, err := bugs.Reducer{Tester: tester, OnImprove: func(c *kernel.Case) {
		if minimal(c) {
			enough()
		}
	}}.Minimize(ctx, file, result)
	if !minimal(small) {
		t.Errorf("minimize ends with %v, and leaves:\n%s", err, small.Marshal())
	}
}

func TestANeighbourCanExposeAKnownBug(t *testing.T) {
	known := must.Get(corpus.Bugs())(t)
	for _, bug := range known { // as before the first such finding
		bug.Routes = slices.DeleteFunc(bug.Routes, func(route finding.Route) bool { return route.Signature.Neighbours })
	}
	// A neighbour's memset moves a private array into memory, as -cl-opt-disable does.
	found := &finding.Finding{Case: testers.Case(t, "nested_insert_phi"), Cures: []string{"pad-allocas", "expand-memory-intrinsics"}, Signature: finding.Signature{
		Symptom: finding.WrongCode, Component: finding.IGC, Pass: "after the last IR dump", Cure: "pad-allocas", Neighbours: true,
		Shape: []string{"alloca", "alloca of an odd size", "array", "i8 field", "insertvalue", "llvm.memset"},
	}}
	if owner := bugs.Owner(known, found); owner == nil || owner.ID != "small-private-array" {
		t.Errorf("its owner is %+v", owner)
	}
	found.Signature.Shape = []string{"alloca", "array", "llvm.memset"}
	if owner := bugs.Owner(known, found); owner != nil {
		t.Errorf("without the trigger it is still %s", owner.ID)
	}
}

func TestNeighbourGoesOnceTheKernelFailsAloneInTheSamePass(t *testing.T) {
	tester, bug := testers.Open(t, difftest.Options{}), testers.Bug(t, "private-array-other-type")
	if tester.Environment(t.Context()).Setup() != bug.Environment.Setup() {
		t.Skip("this version of IGC may not have the bug")
	}
	module := bug.Routes[0].Case
	if parts := batch.Split(module); testers.Check(t, tester, parts.Kernels[parts.Launched]).Verdict != finding.Pass {
		t.Fatal("the route needs no neighbour to begin with")
	}
	small := must.Get(bugs.Reducer{Tester: tester}.Minimize(t.Context(), module, testers.Check(t, tester, module)))(t)
	if f := must.Get(bugs.Identify(t.Context(), tester, small))(t); batch.HasNeighbours(small) || f.Blame.Pass != bug.Blame.Pass {
		t.Errorf("got %s:\n%s", f.Title, small.Marshal())
	}
}
