package crosscheck

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var (
	kernels   = flag.Int("kernels", 16, "how many generated kernels to run on the CPU runtimes")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first of them")
	features  = flag.String("features", "", "their features, as for igcfuzz fuzz")
)

// A route is one way from a case to its output.
type route struct {
	name        string
	tools       difftest.Options
	unoptimized bool
	vectorized  bool
	rewrite     func(*ir.Module) (changed bool)
}

var (
	intel = difftest.Options{Device: "opencl:Intel(R) OpenCL"}
	pocl  = difftest.Options{Device: "opencl:pocl"}
)

// routes are tried in turn until one gives the oracle's output. Each differs from an earlier one
// in a single part, so the first that agrees says which part was at fault.
var routes = []route{
	{name: "Intel's runtime", tools: intel},
	{name: "PoCL", tools: pocl},
	{name: "Intel's runtime with its vectorizer", tools: intel, vectorized: true}, // which sub-groups need, to diverge
	{name: "Intel's runtime with its vectorizer and no calls", tools: intel, vectorized: true, rewrite: inlineCalls},
	{name: "Intel's runtime with -cl-opt-disable", tools: intel, unoptimized: true},
	{name: "PoCL with -cl-opt-disable", tools: pocl, unoptimized: true},
	{name: "Intel's runtime with memmove as two copies", tools: intel, rewrite: splitMemmoves},
	{name: "Intel's runtime with by-value arguments copied", tools: intel, rewrite: copyArguments},
	{name: "Intel's runtime with LLVM's translator", tools: difftest.Options{Device: intel.Device, Translator: "llvm"}},
	{name: "PoCL with LLVM's translator", tools: difftest.Options{Device: pocl.Device, Translator: "llvm"}},
	// Both runtimes get to_global and its kin wrong, and the vectorizer often crashes.
	{name: "IGC on the emulator", tools: difftest.Options{Device: "emu:bmg"}},
}

// prepare returns the case as the route runs it, or nil if the route has nothing to rewrite.
func (r route) prepare(t *testing.T, original *kernel.Case) *kernel.Case {
	c := original.Clone()
	c.Func().Metadata = nil              // a required sub-group size rules out all but the vectorizer
	if c.Build.SIMD = 0; r.unoptimized { // without widths, more cases share a batch
		c.Build.Options = "-cl-opt-disable"
	}
	if r.rewrite == nil {
		return c
	}
	if !r.rewrite(c.Module) {
		return nil
	}
	want, errBefore := oracle.Run(original, oracle.Options{SubGroupSize: oracle.AnySubGroupSize})
	got, errAfter := oracle.Run(c, oracle.Options{SubGroupSize: oracle.AnySubGroupSize})
	err := errors.Join(errBefore, errAfter)
	if err == nil {
		err = oracle.Refines(want, got)
	}
	if err != nil {
		t.Errorf("%s: the rewrite changes the oracle's result: %v", r.name, err)
	}
	return c
}

// A trace is what became of one case on each route, up to the first that agrees with the oracle.
type trace struct {
	name  string
	c     *kernel.Case
	steps []step
}

type step struct {
	route string
	finding.Side
}

func (tr *trace) agreed() bool {
	return len(tr.steps) > 0 && tr.steps[len(tr.steps)-1].Outcome == finding.OK
}

// A tracer sends cases down the routes, opening each when it is first needed.
type tracer struct {
	t       *testing.T
	routes  []route
	testers map[string]*difftest.Tester
}

func newTracer(t *testing.T) *tracer {
	tooltest.UseOpenCL(t)
	return &tracer{t, routes, map[string]*difftest.Tester{}}
}

func (r *tracer) follow(traces []*trace) {
	for _, route := range r.routes {
		var open []*trace
		var cases []*kernel.Case
		for _, tr := range traces {
			if tr.agreed() {
				continue
			}
			if c := route.prepare(r.t, tr.c); c != nil {
				open, cases = append(open, tr), append(cases, c)
			}
		}
		if len(open) == 0 {
			continue
		}
		// Intel's vectorizer is slow, and crashes on aggregates.
		r.t.Setenv("CL_CONFIG_USE_VECTORIZER", map[bool]string{true: "True", false: "False"}[route.vectorized])
		key := fmt.Sprint(route.tools, route.vectorized)
		if r.testers[key] == nil {
			r.testers[key] = testers.Open(r.t, route.tools)
			r.testers[key].BatchSize = 8 // a larger one would usually hold a kernel that does not translate
		}
		sides, err := r.testers[key].RunSide(r.t.Context(), cases)
		if err != nil {
			r.t.Fatal(err)
		}
		for i, tr := range open {
			tr.steps = append(tr.steps, step{route.name, sides[i]})
		}
	}
}

var particulars = regexp.MustCompile(`\d+|%\S+`)

// cause sums up a trace, in words that are the same for others like it.
func (tr *trace) cause() string {
	first, last := tr.steps[0], tr.steps[len(tr.steps)-1]
	if first.Outcome == finding.OK {
		return first.route + " agrees"
	}
	text := fmt.Sprintf("%s %.70s; ", first.Outcome, particulars.ReplaceAllString(first.Message, "N"))
	if tr.agreed() {
		return text + last.route + " agrees"
	}
	return text + "no route agrees"
}

// keep saves a case where `go test -artifacts` leaves it, and describes its trace.
func (tr *trace) keep(t *testing.T) string {
	must.Do(t, os.WriteFile(filepath.Join(t.ArtifactDir(), tr.name+".ll"), tr.c.Marshal(), 0o644))
	text := tr.name
	for _, side := range tr.steps {
		text += fmt.Sprintf("\n  %s: %s %s", side.route, side.Outcome, side.Message)
		if len(side.Diffs) > 0 {
			text += fmt.Sprintf("%+v", side.Diffs[0])
		}
	}
	return text
}

func generate(t *testing.T, seed uint64) *trace {
	mask := must.Get(recipe.Mask(gen.Broad, "-large-grf,-stack-call,-fp64-emulation,-large-buffers,"+*features))(t) // only IGC has those
	generated, err := gen.Generate(seed, mask)
	if err == nil && generated.Used.Has("opt") {
		generated.Case, err = recipe.Rewrite(t.Context(), generated.Case, []string{recipe.Optimizer})
	}
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return &trace{name: fmt.Sprint("seed-", seed), c: generated.Case}
}

func TestOracleAgreesWithCPURuntimes(t *testing.T) {
	const chunk = 100
	r := newTracer(t)
	causes, agreed := map[string]int{}, 0
	for done := 0; done < *kernels; done += chunk {
		traces := make([]*trace, min(chunk, *kernels-done))
		for i := range traces {
			traces[i] = generate(t, *firstSeed+uint64(done+i))
		}
		r.follow(traces)
		for _, tr := range traces {
			causes[tr.cause()]++
			switch {
			case tr.agreed():
				if agreed++; len(tr.steps) > 1 {
					t.Log(tr.keep(t))
				}
			case slices.ContainsFunc(tr.steps, step.WrongCode):
				t.Errorf("nothing bears out the oracle on %s", tr.keep(t))
			default:
				t.Logf("no route runs %s", tr.keep(t))
			}
		}
		t.Logf("%d of %d confirmed", agreed, done+len(traces))
	}
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		t.Logf("%5d  %s", causes[cause], cause)
	}
	if agreed < *kernels*9/10 {
		t.Errorf("only %d of %d kernels were confirmed", agreed, *kernels)
	}
}

// The routes that a small sweep does not reach each have a case that needs them.
func TestRewritesBearOutTheOracle(t *testing.T) {
	var traces []*trace
	for _, name := range []string{"written_argument", "memmove_from_local"} {
		source := must.Get(os.ReadFile("testdata/" + name + ".ll"))(t)
		traces = append(traces, &trace{name: name, c: testers.Parse(t, string(source))})
	}
	r := newTracer(t)
	r.routes = slices.DeleteFunc(slices.Clone(routes), func(r route) bool { return r.rewrite == nil || r.vectorized })
	r.follow(traces)
	for _, tr := range traces {
		if !tr.agreed() {
			t.Error(tr.keep(t))
		}
	}
}
