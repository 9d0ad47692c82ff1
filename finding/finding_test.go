package finding

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

func TestJudge(t *testing.T) {
	for _, test := range []struct {
		off, on Outcome
		want    Verdict
	}{
		{OK, OK, Pass},
		{Mismatch, OK, FixedByFlatten},
		{OK, TranslatorCrash, CausedByFlatten},
		{InvalidSPIRV, Timeout, SurvivesFlatten},
		{Mismatch, Unsupported, Inconclusive},
		{Flaky, OK, Inconclusive},
		{"", OK, Inconclusive},
	} {
		if got := Judge(Side{Outcome: test.off}, Side{Outcome: test.on}).Verdict; got != test.want {
			t.Errorf("%q off, %q on: got %s, want %s", test.off, test.on, got, test.want)
		}
	}
}

func TestSignatureSame(t *testing.T) {
	bug := Signature{Symptom: WrongCode, Component: IGC, Pass: "P", Cure: "flatten", Shape: []string{"a", "b"}}
	for name, test := range map[string]struct {
		change func(*Signature)
		want   bool
	}{
		"less reduced":  {func(s *Signature) { s.Shape = []string{"a", "b", "c"} }, true},
		"another shape": {func(s *Signature) { s.Shape = []string{"a", "c"} }, false},
		"half of it":    {func(s *Signature) { s.Shape = []string{"a"} }, false},
		"no constructs": {func(s *Signature) { s.Shape = nil }, false},
		"another cure":  {func(s *Signature) { s.Cure = "inline-calls" }, false},
		"another pass":  {func(s *Signature) { s.Pass = "Q" }, false},
		"a crash":       {func(s *Signature) { s.Symptom = string(CompilerCrash) }, false},
	} {
		other := bug
		test.change(&other)
		if bug.Same(other) != test.want || other.Same(bug) != test.want || other.ID() == bug.ID() {
			t.Errorf("%s: Same is not %t both ways, or the IDs are equal", name, test.want)
		}
	}
}

func TestVerifiersWordOutweighsTheShape(t *testing.T) {
	invalidIR := Signature{Symptom: string(CompilerCrash), Pass: "P", Origin: "O", Shape: []string{"a"}}
	invalidSPIRV := Signature{Symptom: string(InvalidSPIRV), Message: "M", Shape: []string{"a"}}
	for _, bug := range []Signature{invalidIR, invalidSPIRV} {
		otherRoute, otherWords := bug, bug
		otherRoute.Shape = []string{"b"}
		otherWords.Origin, otherWords.Message = bug.Origin+bug.Origin, bug.Message+bug.Message
		if !bug.Same(otherRoute) || bug.Same(otherWords) {
			t.Errorf("%+v", bug)
		}
	}
}

func TestIDIsAFileName(t *testing.T) {
	id := Signature{Symptom: WrongCode, Pass: "../<x> $(y) " + strings.Repeat("z", 300)}.ID()
	if !validID.MatchString(id) || len(id) > 80 {
		t.Errorf("got %q", id)
	}
}

// The directory under testdata is what format 1 looks like. It must open in every later release.
const formatOne = "testdata/format1"

func TestFormatOneOpensWhole(t *testing.T) {
	summary := must.Get(LoadSummary(formatOne))(t)
	findings, err := LoadAll(os.DirFS(formatOne))
	if err != nil || len(findings) == 0 {
		t.Fatalf("%d findings, error %v", len(findings), err)
	}
	out := t.TempDir()
	must.Do(t, summary.Save(out))
	files := []string{SummaryFile}
	for _, f := range findings {
		must.Do(t, f.Save(out))
		files = append(files, filepath.Join(f.Dir(""), FindingFile), filepath.Join(f.Dir(""), ReproFile))
		for i := range f.Routes {
			files = append(files, filepath.Join(f.Dir(""), fmt.Sprintf("route-%d.ll", i+1)))
		}
	}
	for _, name := range files {
		if diff := cmp.Diff(must.Read(t, formatOne, name), must.Read(t, out, name)); diff != "" {
			t.Errorf("%s changed on its way through:\n%s", name, diff)
		}
	}
	again, err := LoadAll(os.DirFS(out))
	if diff := cmp.Diff(findings, again, cmpopts.IgnoreFields(Finding{}, "Case"), cmpopts.IgnoreFields(Route{}, "Case")); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	for want, text := range map[string]string{
		"upgrade":           `{"format": 2, "id": ["changed type"]}`,
		"no format version": `{"id": "x"}`,
		"damaged":           `{"format": 1, "id": `,
		"directory name":    `{"format": 1, "id": "../x"}`,
		ReproFile:           `{"format": 1, "id": "x"}`,
	} {
		_, err := LoadAll(fstest.MapFS{"findings/x/" + FindingFile: {Data: []byte(text)}})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "findings/x") {
			t.Errorf("got %v, want an error that names findings/x and says %q", err, want)
		}
	}
}

func TestUnfinishedFindingIsSkipped(t *testing.T) {
	findings, err := LoadAll(fstest.MapFS{"findings/.x/" + FindingFile: {Data: []byte("{")}})
	if len(findings) != 0 || err != nil {
		t.Errorf("got %d findings and %v", len(findings), err)
	}
}
