package describe

import (
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/device"
)

func TestRegression(t *testing.T) {
	for trials, want := range map[string]string{
		"1.0.9 bmg ok, 1.0.10 bmg ok":                   "on bmg the reproducer works with IGC 1.0.10 and fails with 2.10.",
		"1.0 bmg ok, 2.9 bmg mismatch":                  "works with IGC 1.0 and fails with 2.9.",
		"1.0 tgllp ok, 2.10 tgllp mismatch":             "on tgllp the reproducer works with IGC 1.0 and fails with 2.10.",
		"1.0 tgllp ok":                                  "", // the target may be what differs
		"1.0 tgllp ok, 2.10 tgllp ok":                   "",
		"1.0 tgllp ok, 2.10 tgllp compiler-crash":       "",
		"1.0 bmg ok opencl":                             "", // and here the driver
		"2.11 bmg ok, 2.10 bmg ok, 1.0 bmg unsupported": "",
	} {
		f := &finding.Finding{
			Result: finding.Result{Off: finding.Side{Outcome: finding.Mismatch}}, Component: finding.IGC,
			Environment: finding.Environment{Device: device.Info{Emulated: true, Target: "bmg", IGC: &device.Compiler{Version: "2.10"}}},
		}
		fresh, recorded := new(manifest.Manifest), *f
		for trial := range strings.SplitSeq(trials, ", ") {
			words := append(strings.Fields(trial), "")
			setup, outcome := finding.Setup{IGC: words[0], Target: words[1], Driver: words[3]}, finding.Outcome(words[2])
			fresh.Trials = append(fresh.Trials, manifest.Trial{Setup: &setup, Outcome: outcome})
			recorded.Observations = append(recorded.Observations, finding.Observation{Setup: setup, Off: outcome})
		}
		for _, got := range []string{Regression(f, fresh), Regression(&recorded, nil)} {
			if !strings.HasSuffix(got, want) || (got == "") != (want == "") {
				t.Errorf("%s: got %q, want %q", trials, got, want)
			}
		}
	}
}

const (
	someVISA = `.version 4.2
.decl V1 v_type=G type=d num_elts=8
.decl V2 v_type=G type=ub num_elts=32 alias=<V1, 0>
.decl V3 v_type=G type=uq num_elts=8
    mov (M1, 8) V1(0,0)<1> 0x1:d      /// $1
loop:
    mov (M1, 8) V2(0,3)<4> V2(0,0)<4;1,0>   /// $2
    mov (M1, 8) V3(0,0)<1> 0x0:uq
    lsc_store.ugm (M1, 8)  flat[V3]:a64  V1:d32   /// $4
`
	someEvidence = "the vISA is wrong: `lsc_store.ugm (M1, 8) flat[V3]:a64 V1:d32` stores it"
)

func TestFaultyVISA(t *testing.T) {
	const want = `.decl V1 v_type=G type=d num_elts=8
.decl V2 v_type=G type=ub num_elts=32 alias=<V1, 0>
.decl V3 v_type=G type=uq num_elts=8
    mov (M1, 8) V1(0,0)<1> 0x1:d
loop:
    mov (M1, 8) V2(0,3)<4> V2(0,0)<4;1,0>
    ...
    lsc_store.ugm (M1, 8) flat[V3]:a64 V1:d32    // <--`
	if got := FaultyVISA(finding.Blame{After: someVISA, Evidence: someEvidence}); got != want {
		t.Errorf("got:\n%s", got)
	}
	const alias = ".decl V2 v_type=G type=ub num_elts=32 alias=<V1, 0>"
	if got := FaultyVISA(finding.Blame{After: someVISA, Evidence: "`" + alias + "`"}); strings.Count(got, alias) != 1 || !strings.Contains(got, alias+mark) {
		t.Errorf("where a declaration is named, got:\n%s", got)
	}
	if got := FaultyVISA(finding.Blame{After: someVISA, Evidence: "the vISA is right"}); got != "" {
		t.Errorf("where none is named, got:\n%s", got)
	}
}

func FuzzFaultyVISA(f *testing.F) {
	f.Add(someVISA, someEvidence)
	f.Fuzz(func(t *testing.T, listing, evidence string) {
		if got := FaultyVISA(finding.Blame{After: listing, Evidence: evidence}); got != "" && !strings.Contains(got, "// <--") {
			t.Errorf("nothing is marked in:\n%s", got)
		}
	})
}
