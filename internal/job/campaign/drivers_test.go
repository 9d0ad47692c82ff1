package campaign

import (
	"context"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A first night in small: kernels with few constructs, and the built-in bugs that those can reach.
func TestNightThroughIntelsDrivers(t *testing.T) {
	const (
		kernels = 48
		stores  = "none,struct,nested,multi-index-insert,multi-index-extract,uneven-insert,aggregate-store"
		calls   = ",array,call,noinline,aggregate-result" // bookworm's IGC takes too long to reduce what these meet
	)
	within := finding.Signature{Shape: []string{
		"aggregate result", "aggregate store or phi", "array", "call", "insertvalue", "multi-index insertvalue", "nested aggregate", "noinline",
	}}
	known := must.Get(KnownBugs(nil, true, "", t.Errorf))(t)
	known = slices.DeleteFunc(known, func(bug *finding.Finding) bool { return !(finding.Signature{Shape: bug.Trigger}).FitsIn(within.Shape) })
	for _, options := range []difftest.Options{
		{Device: "emu:tgllp", Toolchain: "bookworm", Driver: "opencl"},
		{Device: "emu:dg2", Toolchain: "current", Driver: "opencl"},
		{Device: "emu:bmg", Toolchain: "current", Driver: "level-zero"},
	} {
		t.Run(options.Toolchain+"-"+options.Driver, func(t *testing.T) {
			config := Config{
				Tester: testers.Open(t, options), Out: t.TempDir(), Seed: new(uint64(1)), Count: kernels, Jobs: 1,
				Features: stores, Known: known, Log: t.Logf,
			}
			if options.Toolchain == "current" {
				config.Features += calls
			}
			result := mustRun(t, config)
			if n := result.Verdicts[finding.Inconclusive]; n > 0 || len(result.Runs[0].Cured) > 0 {
				t.Errorf("%d inconclusive: %v; cured: %v", n, result.Inconclusive, result.Runs[0].Cured)
			}
			// A newer IGC may have other bugs.
			if testcases.OnRecord(result.Runs[0].Environment.Setup().IGC) && (result.Hits["dropped-store"] == 0 || result.NewFindings() > 0) {
				t.Errorf("%d new findings, and the hits %v", result.NewFindings(), result.Hits)
			}

			options.Driver = ""
			config.Tester, config.Resume = testers.Open(t, options), true
			_, err := Run(t.Context(), config)
			processtest.WantPlainError(t, err, `and this run's is "ocloc"`)
		})
	}
}

// On a dividingDevice every build dies of SIGFPE, as that of local-memset-call-crash does at times on dg2.
type dividingDevice struct{ runner.Device }

func (dividingDevice) Run(context.Context, runner.Program, []kernel.Launch) ([]runner.Result, error) {
	return nil, &runner.Failure{Kind: runner.CompilerCrash, Signal: "SIGFPE"}
}

func TestUnsteadyCrashThatStrikesOtherwiseIsNotNew(t *testing.T) {
	builtIn := must.Get(KnownBugs(nil, true, "", t.Errorf))(t)
	named := func(id string) *finding.Finding {
		return builtIn[slices.IndexFunc(builtIn, func(f *finding.Finding) bool { return f.ID == id })]
	}
	tester := testers.Open(t, difftest.Options{})
	bug, steady := named("local-memset-call-crash"), named("array-result-crash")
	bug.Environment.Device.IGC, steady.Environment.Device.Spec = tester.Device.Info().IGC, "emu:dg2"
	c := opened(t, Config{Tester: tester.WithDevice(dividingDevice{tester.Device}), Out: t.TempDir(), Known: []*finding.Finding{bug, steady}})
	must.Do(t, c.loadKnown(t.Context()))
	hit, err := bugs.Identify(t.Context(), c.tester, bug.Case)
	if err != nil || len(c.bugs) != 1 || c.owner(hit) != c.byID(bug.ID) {
		t.Errorf("%d bugs explain failures, and the hit is %+v, %v", len(c.bugs), hit, err)
	}

	elsewhere := *bug
	elsewhere.Signature.Pass, elsewhere.Signature.Message, elsewhere.Case = "unknown", "another signal", testers.Case(t, "nested_insert_phi")
	if owner := bugs.Owner(builtIn, &elsewhere); owner == nil || owner.ID != bug.ID {
		t.Error("the same crash in another place is new")
	}
	if elsewhere.Signature.Cure = "flatten"; bugs.Owner(builtIn, &elsewhere) != nil {
		t.Error("a crash with another cure is known")
	}
}
