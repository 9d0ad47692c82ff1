package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pault.ag/go/debian/version"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
)

// A result is what the failing side did in one setup.
type result struct {
	finding.Setup
	outcome finding.Outcome
}

func results(f *finding.Finding, m *manifest.Manifest) []result {
	list := []result{{f.Environment.Setup(), f.FailingSide().Outcome}}
	for _, trial := range Trials(f, m) {
		if trial.Setup != nil && trial.Setup.IGC != "" {
			list = append(list, result{*trial.Setup, trial.Outcome})
		}
	}
	return list
}

// CompareVersions orders versions of IGC, oldest first.
func CompareVersions(a, b string) int {
	x, _ := version.Parse(a) // what is no version comes first
	y, _ := version.Parse(b)
	return version.Compare(x, y)
}

// Regression says between which versions a bug came in, or is empty. It takes a pass with an older IGC than
// the finding's, and the finding's own outcome with a newer one, where nothing but IGC differs.
func Regression(f *finding.Finding, m *manifest.Manifest) string {
	if !InIGC(f) {
		return ""
	}
	list := results(f, m)
	own, alike := list[0], func(a, b result) bool { a.IGC = b.IGC; return a.Setup == b.Setup }
	slices.SortStableFunc(list, func(a, b result) int { return CompareVersions(a.IGC, b.IGC) })
	var good, bad result
	for i, old := range list {
		next := slices.IndexFunc(list[i:], func(r result) bool { return alike(r, old) && r.IGC != old.IGC && r.outcome.Conclusive() })
		if old.outcome != finding.OK || old.Target == "" || next < 0 || list[i+next].outcome != own.outcome || CompareVersions(list[i+next].IGC, own.IGC) > 0 {
			continue
		}
		// The newest that passes says most; among equals, the finding's own setup.
		if order := CompareVersions(old.IGC, good.IGC); order > 0 || order == 0 && alike(old, own) {
			good, bad = old, list[i+next]
		}
	}
	if good.IGC == "" {
		return ""
	}
	return fmt.Sprintf("This is a regression: on %s the reproducer works with IGC %s and fails with %s.",
		good.Target, good.IGC, bad.IGC)
}

// FlattenMatters reports whether flatten, or the pass that stands in for it, changes a finding's outcome.
func FlattenMatters(f *finding.Finding) bool {
	return f.Off.Outcome != f.On.Outcome && f.Off.Outcome.Conclusive() && f.On.Outcome.Conclusive()
}

// Witnesses lists a finding's other reproducers, each with what sets it apart from the first.
func Witnesses(f *finding.Finding) []Fact {
	lacking := func(in, of []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(of), func(word string) bool { return slices.Contains(in, word) }), ", ")
	}
	var facts []Fact
	for i, route := range f.Routes {
		own, other := f.Signature, route.Signature
		var differences []string
		note := func(differs bool, words, what string) {
			if differs && what != "" {
				differences = append(differences, words+what)
			}
		}
		note(true, "has ", lacking(own.Shape, other.Shape))
		note(true, "does without ", lacking(other.Shape, own.Shape))
		note(other.Neighbours && !own.Neighbours, "needs ", "the other kernels in its module")
		note(other.Symptom != own.Symptom, "shows as ", other.Symptom)
		note(other.Pass != own.Pass, "is blamed on ", other.Pass)
		note(other.Origin != own.Origin, "has invalid IR from ", other.Origin)
		note(other.Message != own.Message, "fails with the message ", other.Message)
		note(other.Cure != own.Cure, "passes after the rewrite ", strings.ReplaceAll(other.Cure, ",", " with "))
		facts = append(facts, Fact{finding.RouteFile(i), cmp.Or(strings.Join(differences, "; "), "has the same constructs, arranged differently")})
	}
	return facts
}
