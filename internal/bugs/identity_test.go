package bugs

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

func TestWhatMakesTwoWitnessesOneBug(t *testing.T) {
	type change = func(*finding.Finding)
	witness := func(element string, changes ...change) *finding.Finding {
		f := &finding.Finding{
			Case: testers.Parse(t, vectorsByValue(element)), Switches: []string{},
			Blame: finding.Blame{Stage: finding.StagePass}, Cures: []string{"split-phis", "inline-calls"},
			Signature: finding.Signature{Symptom: finding.WrongCode, Pass: "P", Shape: []string{element}},
		}
		for _, change := range changes {
			change(f)
		}
		f.Signature.Cure = keyCure(f.Cures)
		return f
	}
	all := func(changes ...change) change {
		return func(f *finding.Finding) {
			for _, change := range changes {
				change(f)
			}
		}
	}
	shaped := func(shape ...string) change { return func(f *finding.Finding) { f.Signature.Shape = shape } }
	cures := func(names ...string) change { return func(f *finding.Finding) { f.Cures = names } }
	in := func(pass string) change { return func(f *finding.Finding) { f.Signature.Pass = pass } }
	detail := func(text string) change { return func(f *finding.Finding) { f.Signature.Detail = text } }
	crash := func(build string, frames ...string) change {
		return func(f *finding.Finding) {
			f.Signature.Symptom, f.Blame.Stack = string(finding.CompilerCrash), &finding.Stack{BuildID: build, Frames: frames}
		}
	}
	late := func(f *finding.Finding) { f.Blame.Stage = finding.StageEmission }
	fromO := func(f *finding.Finding) { f.Signature.Origin = "O" }
	nothing, mostly := all(), shaped("a", "b", "c")
	for name, test := range map[string]struct {
		both, other change
		want        bool
	}{
		"one pass, other constructs":     {nothing, nothing, true},
		"a store in place of a phi":      {nothing, cures("split-stores", "inline-calls"), true},
		"one more cure":                  {nothing, cures("split-selects", "split-phis", "inline-calls"), true},
		"no cure in common":              {nothing, cures("split-selects", "inline-calls"), false},
		"only one needs a call":          {nothing, cures("split-phis"), false},
		"another pass":                   {nothing, in("Q"), false},
		"another built-in":               {shaped("clz()"), shaped("ctz()"), false},
		"one built-in, other types":      {all(in(libraryImport), shaped("double", "fract()")), shaped("fract()", "half"), true},
		"one built-in, as an intrinsic":  {all(in(libraryImport), shaped("double", "floor()")), shaped("double", "llvm.floor"), true},
		"another intrinsic":              {all(in(libraryImport), shaped("double", "floor()")), shaped("double", "llvm.ceil"), false},
		"the library":                    {in(libraryImport), nothing, false},
		"a hang with other cures":        {func(f *finding.Finding) { f.Signature.Symptom = string(finding.Timeout) }, cures("flatten"), true},
		"invalid IR, another victim":     {fromO, in("Q"), true},
		"invalid IR for one alone":       {nothing, fromO, false},
		"no site":                        {late, nothing, false},
		"no site, most constructs":       {all(late, mostly), shaped("b", "c", "d"), true},
		"no site, half the constructs":   {all(late, shaped("a")), shaped("a", "b"), false},
		"no site, beside neighbours":     {all(late, shaped("a")), all(mostly, func(f *finding.Finding) { f.Signature.Neighbours = true }), true},
		"one broken rule":                {all(late, detail("x")), cures("flatten"), true},
		"alike, in other vISA passes":    {all(late, mostly, detail("x")), detail("y"), false},
		"alike, one stored with no site": {all(late, mostly, detail("x")), detail(""), true},
		"one stack":                      {crash("1", "a", "b", "c", "d"), all(crash("1", "a", "b", "c", "e"), cures("flatten")), true},
		"alike, with another stack":      {all(mostly, crash("1", "a")), all(shaped("a", "b"), crash("1", "b")), false},
		"alike, in another build":        {all(mostly, crash("1", "a")), all(shaped("a", "b"), crash("2", "b")), true},
		"one offset in another build":    {crash("1", "a"), crash("2", "a"), false},
		"one reproducer":                 {func(f *finding.Finding) { f.Case = testers.Parse(t, vectorsByValue("i8")) }, in("Q"), true},
	} {
		bug, other := witness("i16", test.both), witness("i32", test.both, test.other)
		if got := Owner([]*finding.Finding{bug}, other) == bug; got != test.want || got != (Owner([]*finding.Finding{other}, bug) == other) {
			t.Errorf("%s: one bug is not %t both ways", name, test.want)
		}
	}
}

func TestPlainArithmeticTellsFindingsApart(t *testing.T) {
	computing := func(op string, constant int, stage finding.Stage) *finding.Finding {
		c := testers.Parse(t, fmt.Sprintf(`define spir_kernel void @k(ptr addrspace(1) %%out, i32 %%x) {
  %%r = %s i32 %%x, %d
  store i32 %%r, ptr addrspace(1) %%out
  ret void
}`, op, constant))
		return &finding.Finding{Case: c, Blame: finding.Blame{Stage: stage}, Signature: finding.Signature{Symptom: finding.WrongCode, Shape: Shape(c)}}
	}
	for _, stage := range []finding.Stage{finding.StagePass, finding.StageEmission} {
		known := []*finding.Finding{computing("shl", 1, stage)}
		if Owner(known, computing("shl", 2, stage)) == nil || Owner(known, computing("mul", 2, stage)) != nil {
			t.Errorf("stage %s: a shift does not own just the shifts", stage)
		}
	}
}

func TestBuiltinsTellFindingsApart(t *testing.T) {
	calling := func(symbol string) *finding.Finding {
		c := testers.Parse(t, `declare spir_func i32 @`+symbol+`(i32)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %r = call spir_func i32 @`+symbol+`(i32 %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}`)
		return &finding.Finding{Case: c, Signature: finding.Signature{Symptom: finding.WrongCode, Pass: libraryImport, Shape: Shape(c)}}
	}
	clz, ctz := calling("_Z3clzj"), calling("_Z3ctzj")
	if clz.Signature.ID() == ctz.Signature.ID() || Owner([]*finding.Finding{clz}, ctz) != nil {
		t.Errorf("%v and %v are one bug", clz.Signature, ctz.Signature)
	}
	if other := calling("_Z15__spirv_ocl_clzi"); other.Signature.ID() != clz.Signature.ID() {
		t.Errorf("another spelling has the shape %v", other.Signature.Shape)
	}
	stored := *clz
	stored.Signature.Shape = []string{} // as it was before shapes named built-ins
	if bugs := []*finding.Finding{&stored}; Owner(bugs, clz) != &stored || Owner(bugs, ctz) != nil {
		t.Error("a stored finding does not own just the failures of its own built-in")
	}
}

// IGC 1.0.12504 and 2.40.14 both read a by-value argument's array of 3-element vectors at the wrong offsets.
func vectorsByValue(element string) string {
	return `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out, ptr byval({ [2 x <3 x ` + element + `>] }) %in) {
  %second = getelementptr { [2 x <3 x ` + element + `>] }, ptr %in, i32 0, i32 0, i32 1
  %v = load <3 x ` + element + `>, ptr %second
  store <3 x ` + element + `> %v, ptr addrspace(1) %out
  ret void
}`
}

func TestAnotherRouteJoinsTheFindingAndIsKept(t *testing.T) {
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: "bookworm"})
	identify := func(element string) *finding.Finding {
		return must.Get(Identify(t.Context(), tester, testers.Parse(t, vectorsByValue(element))))(t)
	}
	bytes, halves := identify("i8"), identify("half")
	failure := failureOf(t, tester, halves.Case)
	if bytes.Signature.Same(halves.Signature) || recognize(t, tester, []Failure{failure}, bytes)[0].Rest == nil {
		t.Fatalf("%v and %v are one route", bytes.Signature, halves.Signature)
	}
	if Owner([]*finding.Finding{bytes}, halves) != bytes {
		t.Fatalf("%v and %v are two bugs", bytes.Signature, halves.Signature)
	}

	out := t.TempDir()
	must.Do(t, Absorb(Absorb(bytes, halves), halves).Save(out))
	bug := must.Get(finding.Load(os.DirFS(bytes.Dir(out))))(t)
	if len(bug.Routes) != 1 || !slices.Equal(bug.Routes[0].Case.Marshal(), halves.Case.Marshal()) ||
		!slices.Equal(bug.Case.Marshal(), bytes.Case.Marshal()) || !slices.Equal(bug.Trigger, bytes.Trigger) {
		t.Errorf("routes %v, trigger %v", bug.Routes, bug.Trigger)
	}
	if got := recognize(t, tester, []Failure{failure}, bug)[0]; got.Rest != nil || got.Bugs[0].ID != bytes.ID {
		t.Errorf("a repeat of the route is explained as %+v", got)
	}
	if routes := Absorb(halves, bug).Routes; len(routes) != 1 || !routes[0].Signature.Same(bytes.Signature) {
		t.Errorf("merged the other way round, the routes are %v", routes)
	}
}

func TestFindingDoesNotTurnIntoAnotherBug(t *testing.T) {
	finds := func(shape ...string) *finding.Finding {
		return &finding.Finding{Case: testers.Parse(t, vectorsByValue("i32")), Signature: finding.Signature{Shape: shape}, Trigger: shape}
	}
	bug := finds("a", "b", "c")
	bug.Case = testers.Case(t, "nested_insert_phi")
	if both := finds("a", "b", "c", "d"); Absorb(bug, both).Case != bug.Case {
		t.Error("a smaller case with another construct became the reproducer")
	}
	if fewer := finds("a", "b"); Absorb(bug, fewer).Case != fewer.Case {
		t.Error("a smaller case with fewer constructs did not become the reproducer")
	}
}

func TestFallbackRecognisesWhatTheNarrowestCureMisses(t *testing.T) {
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: "bookworm"})
	c := testers.Parse(t, `target triple = "spir64-unknown-unknown"
define internal spir_func [2 x i32] @f(ptr addrspace(1) %in) noinline {
  %v = load [2 x i32], ptr addrspace(1) %in
  ret [2 x i32] %v
}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %v = call spir_func [2 x i32] @f(ptr addrspace(1) %in)
  %second = extractvalue [2 x i32] %v, 1
  store i32 %second, ptr addrspace(1) %out
  ret void
}`)
	bug := must.Get(Identify(t.Context(), tester, c))(t)
	wide, failures := bug.Signature.Cure, []Failure{failureOf(t, tester, c)}
	bug.Signature.Cure = "split-selects"
	if got := recognize(t, tester, failures, bug)[0]; got.Rest == nil {
		t.Fatal("a cure that changes nothing explains the failure")
	}
	bug.Fallbacks = []string{wide}
	if got := recognize(t, tester, failures, bug)[0]; got.Rest != nil {
		t.Errorf("the fallback %s leaves %+v", wide, got.Rest.Side)
	}
}

func TestBugWithNothingToGoByExplainsNoFailure(t *testing.T) {
	shape := []string{"array", "fptosi", "vector"}
	for _, test := range []struct {
		stage   finding.Stage
		cure    string
		trigger []string
		want    bool
	}{
		{finding.StageEmission, "", []string{"array", "vector"}, false},
		{finding.StageEmission, "", []string{"fptosi", "vector"}, true},
		{finding.StageEmission, "flatten", []string{"vector"}, true},
		{finding.StagePass, "", []string{"vector"}, true},
		{finding.StagePass, "", nil, false},
		{finding.StagePass, "flatten", []string{"half"}, false},
	} {
		bug := &finding.Finding{Blame: finding.Blame{Stage: test.stage}, Signature: finding.Signature{Cure: test.cure}, Trigger: test.trigger}
		if Triggers(shape, bug) != test.want {
			t.Errorf("%+v", test)
		}
	}
}

func TestReadingAnIDIsNoConstruct(t *testing.T) {
	c := testers.Parse(t, `@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
define spir_kernel void @k(ptr addrspace(1) %out) {
  %ids = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, align 32
  %id = extractelement <3 x i64> %ids, i32 0
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %id, ptr addrspace(1) %at
  ret void
}`)
	if shape := Shape(c); len(shape) > 0 {
		t.Errorf("got %v", shape)
	}
}
