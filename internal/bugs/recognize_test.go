package bugs

import (
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func TestCrashWithNoMarkIsRecognisedByItsStack(t *testing.T) {
	tester := testers.Buggy(t)
	c := testers.Case(t, "select_nested_insert_v14")
	crash := must.Get(identify(t.Context(), tester, c, identityOnly))(t)
	failure := Failure{Case: c, Side: crash.Off, blamed: &crash.Blame}
	stack := *crash.Blame.Stack
	for name, row := range map[string]struct {
		change func(*finding.Finding)
		want   bool
	}{
		"the same stack":    {func(*finding.Finding) {}, true},
		"another caller":    {func(f *finding.Finding) { f.Blame.Stack.Frames[stackDepth-1] = "0x1" }, false},
		"another build":     {func(f *finding.Finding) { f.Blame.Stack.BuildID = "other" }, false},
		"on invalid IR":     {func(f *finding.Finding) { f.Blame.Origin = "GVN" }, false},
		"a route to be had": {func(f *finding.Finding) { f.Trigger = []string{"clz()"} }, false},
	} {
		bug := *crash
		bug.Signature.Cure, bug.Trigger = "", nil
		bug.Blame.Stack = &finding.Stack{BuildID: stack.BuildID, Frames: slices.Clone(stack.Frames)}
		row.change(&bug)
		if got := recognize(t, tester, []Failure{failure}, &bug)[0]; (got.Rest == nil) != row.want {
			t.Errorf("%s: recognised is %t", name, !row.want)
		}
	}
}

func TestWrongCodeWithNoMarkIsRecognisedByItsSwitches(t *testing.T) {
	tester, known := testers.Open(t, difftest.Options{}), testers.Bug(t, "merged-byte-stores")
	if tester.Environment(t.Context()).Setup() != known.Environment.Setup() {
		t.Skip("the evidence on record is another IGC's")
	}
	failure := failureOf(t, tester, known.Case)
	for name, row := range map[string]struct {
		change func(*finding.Finding)
		want   bool
	}{
		"the same evidence":          {func(*finding.Finding) {}, true},
		"a switch that is no help":   {func(f *finding.Finding) { f.Switches = append(slices.Clone(f.Switches), "EnableBfn=0") }, false},
		"only a broad switch":        {func(f *finding.Finding) { f.Switches = []string{"DisableOCLScalarizer=1"} }, false},
		"bytes that something wrote": {func(f *finding.Finding) { f.Blame.Unwritten = false }, false},
	} {
		bug := *known
		bug.Routes = nil
		row.change(&bug)
		if got := recognize(t, tester, []Failure{failure}, &bug)[0]; (got.Rest == nil) != row.want {
			t.Errorf("%s: recognised is %t", name, !row.want)
		}
	}
}

func TestUnwrittenBytesThatTheSameSwitchesMendAreOneBug(t *testing.T) {
	known := testers.Bug(t, "merged-byte-stores")
	known.Routes = nil
	for _, row := range []struct {
		shape, switches []string
		want            bool
	}{
		{[]string{"array"}, known.Switches, true},
		{[]string{"array"}, []string{"EnablePromoteI8=0"}, false},
		{[]string{"aggregate select"}, known.Switches, false},
	} {
		w := *known
		w.Case, w.Signature.Shape, w.Switches = testers.Case(t, "control_deep_first"), row.shape, row.switches
		if got := Owner([]*finding.Finding{known}, &w) != nil; got != row.want {
			t.Errorf("%v, mended by %v: one bug is %t", row.shape, row.switches, got)
		}
	}
}

func TestPackedFailureComesBackWhole(t *testing.T) {
	off, on := testers.Case(t, "nested_insert_store"), testers.Bug(t, "neighbour-local-vec3").Case
	want := Failure{Case: on, Unflattened: off, Side: finding.Side{Outcome: finding.Mismatch}, Rewrites: []string{FlattenName}, launches: []kernel.Launch{off.Launch}}
	got := must.Get(want.Pack().Unpack())(t)
	if CaseKey(got.Case) != CaseKey(on) || CaseKey(got.Unflattened) != CaseKey(off) || got.Side.Outcome != finding.Mismatch || len(got.Rewrites) != 1 || len(got.launches) != 1 {
		t.Errorf("got %+v", got)
	}
}
