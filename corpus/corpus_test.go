package corpus_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/passes"
)

var update = flag.String("update", "", "record anew what the installed compilers make of the entries whose names start with this; * is all")

var evidenceOnly = flag.Bool("evidence-only", false, "with -update, keep the results on record for other compilers")

var legacy = difftest.Options{Device: "emu:tgllp", Toolchain: "legacy", Translator: "khronos"}

// setups are those that the corpus keeps observations for.
var setups = []difftest.Options{
	{Device: "emu:bmg", Toolchain: "current", Translator: "khronos"},
	{Device: "emu:tgllp", Toolchain: "current", Translator: "khronos"},
	{Device: "emu:tgllp", Toolchain: "bookworm", Translator: "khronos"},
	{Device: "emu:bmg", Toolchain: "current", Translator: "llvm"},
	legacy,
}

func updating(name string) bool {
	return *update == "*" || *update != "" && strings.HasPrefix(name, *update)
}

// A bench keeps one tester open for each setup that a test asks for.
type bench map[difftest.Options]*difftest.Tester

func (b bench) tester(t *testing.T, options difftest.Options) *difftest.Tester {
	t.Helper()
	if b[options] == nil {
		b[options] = testers.Open(t, options)
	}
	return b[options]
}

// observe tests a case. Debian sid moves, so a result that differs from the record is a failure
// only with the very IGC version on record.
func observe(t *testing.T, tester *difftest.Tester, entry corpus.Entry) finding.Observations {
	t.Helper()
	setup := tester.Environment(t.Context()).Setup()
	result := must.Get(tester.CheckAll(t.Context(), []*kernel.Case{entry.Case}))(t)[0]
	recorded, ok := entry.Observations.In(setup)
	if ok && (recorded.Off != result.Off.Outcome || recorded.On != result.On.Outcome) {
		// A crash that depends on the state of IGC's heap can vanish in a process that has built other kernels.
		result = must.Get(tester.Check(t.Context(), entry.Case))(t)
	}
	switch {
	case updating(entry.Name):
	case !ok:
		t.Logf("%s: %s with %+v, which is not on record", entry.Name, result.Brief(), setup)
	case recorded.Off != result.Off.Outcome || recorded.On != result.On.Outcome:
		t.Errorf("%s: got %s, want %+v", entry.Name, result.Brief(), recorded)
	}
	return entry.Observations.With(setup, result)
}

func TestCases(t *testing.T) {
	b, observed := bench{}, map[string]finding.Observations{}
	for _, entry := range must.Get(corpus.Cases())(t) {
		for _, options := range slices.Concat(setups, drivers) {
			entry.Observations = observe(t, b.tester(t, options), entry)
		}
		observed[entry.Name] = entry.Observations
		// Each that flatten changes is a shape of the dropped-store bug, which Debian 12's IGC will always have.
		off := finding.OK
		if passes.Flatten(entry.Case.Module.Clone()) {
			off = finding.Mismatch
		}
		frozen, _ := entry.Observations.In(b.tester(t, setups[2]).Environment(t.Context()).Setup())
		if frozen.Off != off || frozen.On != finding.OK {
			t.Errorf("%s: got %+v, want %s off and ok on", entry.Name, frozen, off)
		}
	}
	if *update != "" {
		data := must.Get(json.MarshalIndent(observed, "", "  "))(t)
		must.Do(t, os.WriteFile("cases/observations.json", append(data, '\n'), 0o666))
	}
}

func homeOf(bug *finding.Finding) difftest.Options {
	e := bug.Environment
	return difftest.Options{Device: e.Device.Spec, Toolchain: e.Device.IGC.Toolchain, Driver: e.Device.API, Translator: e.Translator}
}

// elusive reports whether a failed build changes when IGC dumps between passes. How such a bug fails
// can vary from run to run as well, so only its verdict is held to the record.
func elusive(bug *finding.Finding) bool {
	return !bug.FailingSide().Built && bug.Blame.Stage == finding.StageRange
}

func TestBugs(t *testing.T) {
	b, known := bench{}, must.Get(corpus.Bugs())(t)
	for _, bug := range known {
		if updating(bug.ID) {
			refresh(t, b, bug)
		}
		if *update != "" {
			continue
		}
		if home := b.tester(t, homeOf(bug)); !elusive(bug) {
			observe(t, home, corpus.Entry{Name: bug.ID, Case: bug.Case, Observations: bug.Observations})
		} else if got := must.Get(home.Check(t.Context(), bug.Case))(t); got.Verdict != bug.Verdict && home.Environment(t.Context()).Setup() == bug.Environment.Setup() {
			t.Errorf("%s: got %s, want %s", bug.ID, got.Brief(), bug.Verdict)
		}
		if seen, _ := bug.Observations.In(bug.Environment.Setup()); !seen.Verdict().Fails() {
			t.Errorf("%s: no failure is on record for the setup that it was found in", bug.ID)
		}
		for _, route := range bugs.Witnesses(bug)[1:] {
			if firstToShow(t, b, route) == nil && b.tester(t, homeOf(bug)).Environment(t.Context()).Setup() == bug.Environment.Setup() {
				t.Errorf("%s: no compiler shows its route %+v", bug.ID, route.Signature)
			}
		}
	}
}

var record = flag.Bool("record-legacy", false, "record anew what legacy's IGC makes of each bug, and leave the rest of its entry alone")

// TestBugs runs legacy's IGC only on the few bugs that were found with it. A hang takes long to prove, and TestBugs has some.
func TestLegacy(t *testing.T) {
	tester := testers.Open(t, legacy)
	setup := tester.Environment(t.Context()).Setup()
	var wrongCode []*finding.Finding
	var cases []*kernel.Case
	for _, bug := range must.Get(corpus.Bugs())(t) {
		seen, ok := bug.Observations.In(setup)
		switch {
		case *record:
			bug.Observations = bug.Observations.With(setup, must.Get(tester.Check(t.Context(), bug.Case))(t))
			store(t, bug)
		case !ok && slices.ContainsFunc(bug.Observations, func(o finding.Observation) bool { return o.IGC == legacyOnRecord }):
			t.Logf("%s: not on record for %+v", bug.ID, setup)
		case !ok:
			t.Errorf("%s has no result on record for toolchain legacy", bug.ID)
		case bug.Component != finding.IGC, seen.Off == finding.Timeout, seen.On == finding.Timeout, elusive(bug):
		case batchable(seen.Off) && batchable(seen.On):
			wrongCode, cases = append(wrongCode, bug), append(cases, bug.Case)
		default:
			observe(t, tester, corpus.Entry{Name: bug.ID, Case: bug.Case, Observations: bug.Observations})
		}
	}
	for i, got := range must.Get(tester.CheckAll(t.Context(), cases))(t) {
		bug := wrongCode[i]
		if seen, _ := bug.Observations.In(setup); seen.Off != got.Off.Outcome || seen.On != got.On.Outcome {
			observe(t, tester, corpus.Entry{Name: bug.ID, Case: bug.Case, Observations: bug.Observations})
		}
	}
}

const legacyOnRecord = "1.0.17791"

func batchable(o finding.Outcome) bool {
	return o == finding.OK || o == finding.Mismatch || o == finding.DeviceFault
}

// firstToShow returns a tester on which a route fails as its signature says, or nil.
func firstToShow(t *testing.T, b bench, route *finding.Finding) *difftest.Tester {
	t.Helper()
	flattened := must.Get(difftest.Flatten(t.Context(), []*kernel.Case{route.Case}))(t)[0].Case
	for _, options := range append([]difftest.Options{homeOf(route)}, setups...) {
		for _, c := range slices.Compact([]*kernel.Case{route.Case, flattened}) {
			tester := b.tester(t, options)
			if bugs.Shows(must.Get(tester.RunAlone(t.Context(), c))(t)[0], route) || bugs.Shows(must.Get(tester.Confirm(t.Context(), c))(t), route) {
				return tester
			}
		}
	}
	return nil
}

// refresh identifies a bug again, keeps what was written about it, and stores the result.
func refresh(t *testing.T, b bench, bug *finding.Finding) {
	t.Helper()
	fresh, err := bugs.Identify(t.Context(), b.tester(t, homeOf(bug)), bug.Case)
	if err != nil {
		t.Fatalf("%s: %v", bug.ID, err)
	}
	bug.Known = true
	fresh = bugs.WithIdentity(fresh, bug)
	if bug.Trigger != nil {
		fresh.Trigger = slices.DeleteFunc(slices.Clone(fresh.Trigger), func(c string) bool { return !slices.Contains(bug.Trigger, c) })
	}
	fresh.Origin, fresh.Blame.Before, fresh.Blame.After = bug.Origin, "", ""
	fresh.Observations = bug.Observations.With(fresh.Environment.Setup(), fresh.Result)
	for _, options := range setups {
		// The two translators have other names for some extensions.
		if options != homeOf(bug) && !*evidenceOnly && (bug.Case.Build.SPIRVExtensions == "" || options.Translator == bug.Environment.Translator) {
			fresh.Observations = observe(t, b.tester(t, options), corpus.Entry{Name: bug.ID, Case: bug.Case, Observations: fresh.Observations})
		}
	}
	for i, route := range bugs.Witnesses(bug)[1:] {
		tester := firstToShow(t, b, route)
		if tester == nil {
			t.Fatalf("%s: no compiler shows route %d", bug.ID, i+1)
		}
		w := must.Get(bugs.Identify(t.Context(), tester, route.Case))(t)
		w.Trigger = slices.DeleteFunc(slices.Clone(w.Trigger), func(c string) bool { return !slices.Contains(route.Trigger, c) })
		fresh.Routes[i] = bugs.AsRoute(w)
	}
	store(t, fresh)
}

func store(t *testing.T, bug *finding.Finding) {
	t.Helper()
	out := t.TempDir()
	must.Do(t, bug.Save(out))
	for _, name := range []string{finding.FindingFile, finding.ReproFile} {
		data := must.Get(os.ReadFile(filepath.Join(bug.Dir(out), name)))(t)
		must.Do(t, os.WriteFile(filepath.Join("bugs", bug.ID, name), data, 0o666))
	}
}
