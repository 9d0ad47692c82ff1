package gen

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

var update = flag.Bool("update", false, "rewrite the table of features in docs/features.md")

func TestParseFeatures(t *testing.T) {
	base := setOf(fHalf, fLoop)
	for spec, want := range map[string]Features{
		"":                   base,
		"+i8, i16":           setOf(fHalf, fLoop, fI8, fI16),
		"-half":              setOf(fLoop),
		"-control":           setOf(fHalf),
		"none,+switch":       setOf(fSwitch),
		"switch,none":        {},
		"none,pipeline,-opt": setOf(fOptDisable, fSIMD8, fSIMD16, fSIMD32),
		"all":                DefaultFeatures().With("bool-memory"),
		"aggregates":         DefaultFeatures(),
		"broad,-operations,-parallel,-backend,-hints": DefaultFeatures(),
		"default":             DefaultFeatures(),
		"all,-bool-memory":    DefaultFeatures(),
		"-all,+uneven-insert": setOf(fUnevenInsert),
	} {
		if got, err := ParseFeatures(spec, base); err != nil || got != want {
			t.Errorf("ParseFeatures(%q) = %s, %v; want %s", spec, got, err, want)
		}
	}
	for _, spec := range []string{"halve", "half,-", "+-half", "-none"} {
		if _, err := ParseFeatures(spec, base); err == nil || !strings.Contains(err.Error(), "no feature or family") {
			t.Errorf("ParseFeatures(%q) gives the error %v", spec, err)
		}
	}
}

func TestSetOperations(t *testing.T) {
	s := Features{}.With("simd32").With("i8").With("no such thing")
	if !s.Has("simd32") || !s.Has("types") || s.Has("calls") || s.Has("no such thing") {
		t.Errorf("Has is wrong for %s", s)
	}
	if got := s.Names(); !slices.Equal(got, []string{"i8", "simd32"}) {
		t.Errorf("Names() = %v", got)
	}
	if got := s.Without("pipeline").String(); got != "none,i8" {
		t.Errorf("String() = %s", got)
	}
	var decoded Features
	if data, err := json.Marshal(s); err != nil || json.Unmarshal(data, &decoded) != nil || decoded != s {
		t.Errorf("%s comes back from JSON as %s", s, decoded)
	}
}

func FuzzParseFeatures(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(maskFor(seed).String())
	}
	f.Add("calls, -half,,+default")
	f.Fuzz(func(t *testing.T, spec string) {
		s, err := ParseFeatures(spec, Features{})
		if err != nil {
			return
		}
		if again, err := ParseFeatures(s.String(), DefaultFeatures()); err != nil || again != s {
			t.Errorf("%s comes back as %s, %v", s, again, err)
		}
	})
}

func TestNamesAreDistinct(t *testing.T) {
	for f := range numFeatures {
		if entry := catalog[f]; entry.summary == "" || named(entry.name) != setOf(f) {
			t.Errorf("feature %d, %q, lacks a summary or a name of its own", f, entry.name)
		}
	}
}

func featureTable() string {
	var b strings.Builder
	b.WriteString("| Family | Feature | Construct | Needs |\n| --- | --- | --- | --- |\n")
	for f, info := range AllFeatures() {
		var needs []string
		for _, need := range catalog[f].needs {
			needs = append(needs, strings.Join(setOf(need...).Names(), " or "))
		}
		summary := strings.ReplaceAll(info.Summary, "*", `\*`)
		fmt.Fprintf(&b, "| %s | `%s` | %s | %s |\n", info.Family, info.Name, summary, strings.Join(needs, "; "))
	}
	return b.String()
}

func TestManualListsTheFeatures(t *testing.T) {
	const path, heading = "../docs/features.md", "# Generator features\n\n"
	page := must.Read(t, path)
	prose, table, _ := strings.Cut(page, heading)
	if *update {
		must.Do(t, os.WriteFile(path, []byte(prose+heading+featureTable()), 0o644))
	} else if table != featureTable() {
		t.Errorf("the table in %s is out of date: run go test ./gen -run Manual -update", path)
	}
}
