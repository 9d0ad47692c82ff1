package campaign

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/runner"
)

// storedOnGPU returns a crash as the first release's OpenCL device stored it: as new, under an ID
// made of the driver's words.
func storedOnGPU(bug *finding.Finding, symptom finding.Outcome, message string) *finding.Finding {
	f := *bug
	f.Known, f.KnownAs, f.Status, f.Aliases, f.Routes, f.Observations = false, "", "", nil, nil, nil
	f.Blame.Stack, f.Switches = nil, nil
	f.Environment.Device = runner.Info{Spec: "opencl", IntelGPU: true, Target: "bmg", Driver: "26.27", IGC: bug.Environment.Device.IGC}
	f.Off.Outcome, f.Off.Message = symptom, message
	f.Signature.Symptom, f.Signature.Message = string(symptom), message
	f.ID = f.Signature.ID()
	return &f
}

func store(t *testing.T, seed uint64, findings []*finding.Finding) string {
	t.Helper()
	out, run := t.TempDir(), &finding.Run{Seed: seed, Shard: 1, Shards: 1, Started: time.Unix(int64(seed), 0), Counts: finding.NewCounts()}
	for _, f := range findings {
		if run.Hits[f.ID]++; f.Save(out) != nil {
			t.Fatal("cannot save", f.ID)
		}
	}
	must.Do(t, finding.Summarize(run).Save(out))
	return out
}

func TestCrashesStoredWithTheDriversWordsMergeAndKeepTheirIDs(t *testing.T) {
	builtIn := slices.CompactFunc(must.Get(KnownBugs(nil, true, "", t.Errorf))(t), func(a, b *finding.Finding) bool { return a.ID == b.ID })
	builtIn = slices.DeleteFunc(builtIn, func(f *finding.Finding) bool { return f.Off.Built || f.Component != finding.IGC })
	// Like array-result-crash this returns an array, and in a driver a hang looks like a crash.
	builtIn = slices.DeleteFunc(builtIn, func(f *finding.Finding) bool { return f.ID == "array-result-hang" })
	var logged, died []*finding.Finding
	for _, bug := range builtIn {
		if bug.Off.Outcome != finding.CompilerCrash {
			stored := storedOnGPU(bug, finding.CompilerCrash, "exit status _")
			if bug.Off.Outcome == finding.Timeout {
				stored = storedOnGPU(bug, finding.Timeout, "the build did not finish")
			}
			logged, died = append(logged, stored), append(died, stored)
			continue
		}
		logged = append(logged, storedOnGPU(bug, finding.CompilerCrash, cmp.Or(bug.Off.Message, "IGC: Internal Compiler Error: Segmentation violation")))
		died = append(died, storedOnGPU(bug, finding.CompilerCrash, bug.Off.Signal))
	}
	large := slices.IndexFunc(builtIn, func(f *finding.Finding) bool { return f.ID == "array-result-crash" })
	hung := storedOnGPU(builtIn[large], finding.Timeout, "the build did not finish")

	out := filepath.Join(t.TempDir(), "merged")
	if _, err := Merge([]string{store(t, 1, builtIn), store(t, 2, logged), store(t, 3, died), store(t, 4, []*finding.Finding{hung})}, out, t.Errorf); err != nil {
		t.Fatal(err)
	}
	merged, err := finding.LoadAll(os.DirFS(out))
	if err != nil || len(merged) != len(builtIn) {
		t.Fatalf("%d findings for %d bugs, and %v", len(merged), len(builtIn), err)
	}
	for i, f := range merged {
		if f.ID != builtIn[i].ID || f.Hits < 3 || !bugs.HasName(f, logged[i].ID) || !bugs.HasName(f, died[i].ID) {
			t.Errorf("%s has %d hits and the aliases %v", f.ID, f.Hits, f.Aliases)
		}
	}
	if !bugs.HasName(merged[large], hung.ID) {
		t.Errorf("the hang in the driver is not among %v", merged[large].Aliases)
	}
	hung.Case, hung.Signature.Message = testers.Case(t, "nested_insert_phi"), ""
	if bugs.Owner(builtIn, hung) != builtIn[large] {
		t.Error("another kernel's hang in the driver is new")
	}
	if hung.Environment = builtIn[large].Environment; bugs.Owner(builtIn, hung) != nil {
		t.Error("a hang under ocloc passes for a crash")
	}
}
