package bugs

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// A witness is one reduced case with the evidence about it. A finding holds a bug's witnesses: its
// own reproducer, and the others as routes.

// Witnesses returns every bug once for each of its witnesses, its own first.
func Witnesses(bugs ...*finding.Finding) []*finding.Finding {
	var all []*finding.Finding
	for _, bug := range bugs {
		all = append(all, bug)
		for _, route := range bug.Routes {
			all = append(all, witnessOf(bug, route))
		}
	}
	return all
}

func witnessOf(bug *finding.Finding, route finding.Route) *finding.Finding {
	w := *bug
	w.Signature, w.Trigger, w.Case, w.Routes = route.Signature, route.Trigger, route.Case, nil
	e := route.Evidence
	if e == nil { // an early release stored it, and it had the bug's guilty pass
		blame := finding.Blame{Component: bug.Component, Stage: bug.Blame.Stage, Pass: route.Signature.Pass, Origin: route.Signature.Origin}
		cures := strings.FieldsFunc(route.Signature.Cure, func(r rune) bool { return r == ',' })
		e = &finding.Evidence{Result: bug.Result, Blame: blame, Cures: cures, Environment: bug.Environment}
	}
	w.Result, w.Blame, w.Component, w.Cures, w.Switches = e.Result, e.Blame, e.Blame.Component, e.Cures, e.Switches
	w.Environment, w.Origin, w.CutShort, w.ReducedFrom = e.Environment, e.Origin, e.CutShort, e.ReducedFrom
	w.Observations = finding.Observations{}.With(w.Environment.Setup(), w.Result)
	return &w
}

// AsRoute returns a witness in the form in which another finding holds it.
func AsRoute(w *finding.Finding) finding.Route {
	return finding.Route{Signature: w.Signature, Trigger: w.Trigger, Case: w.Case, Evidence: &finding.Evidence{
		Result: w.Result, Blame: w.Blame, Cures: w.Cures, Switches: w.Switches,
		Environment: w.Environment, Origin: w.Origin, CutShort: w.CutShort, ReducedFrom: w.ReducedFrom,
	}}
}

func shortHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// CaseKey tells reproducers apart.
func CaseKey(c *kernel.Case) string { return shortHash(c.Marshal()) }

// Key tells witnesses apart: it covers the reproducer, the compiler, and all that grouping looks at.
func Key(w *finding.Finding) string {
	return shortHash(fmt.Appendf(nil, "%s %s %v %s %q %v %t %q %q %t", CaseKey(w.Case), w.ReducedFrom, w.Environment.Setup(),
		w.Signature.ID(), w.Blame.Stage, w.Blame.Stack, w.Blame.Unwritten, w.Cures, w.Switches, w.CutShort))
}

// Compare puts the better reproducer first: one that is confirmed, fully reduced and small.
func Compare(a, b *finding.Finding) int {
	rank := func(w *finding.Finding) []int {
		size := minimize.Measure(w.Case)
		return []int{order(!w.Blame.Confirmed), order(w.CutShort), order(w.Signature.Neighbours), size.Instructions, size.Fields}
	}
	return slices.Compare(rank(a), rank(b))
}

func order(later bool) int {
	if later {
		return 1
	}
	return 0
}

// Absorb adds another finding's witnesses to bug, which keeps its ID and what people wrote about it.
// A better reproducer with no other constructs takes the lead. Routes keep their places, which name their files.
func Absorb(bug, other *finding.Finding) *finding.Finding {
	merged := *bug
	merged.Routes = slices.Clone(bug.Routes)
	merged.Fallbacks = slices.Compact(slices.Sorted(slices.Values(slices.Concat(bug.Fallbacks, other.Fallbacks))))
	var keys []string
	for _, w := range Witnesses(bug) {
		keys = append(keys, Key(w))
	}
	for i, w := range Witnesses(other) {
		switch key := Key(w); {
		case slices.Contains(keys, key):
		case i > 0:
			merged.Routes, keys = append(merged.Routes, other.Routes[i-1]), append(keys, key)
		case Compare(w, &merged) < 0 && w.Signature.FitsIn(merged.Signature.Shape):
			merged, keys = *WithLead(&merged, w), append(keys, key)
		default:
			merged.Routes, keys = append(merged.Routes, AsRoute(w)), append(keys, key)
		}
		merged = *narrowed(&merged, w)
	}
	return &merged
}

// WithLead returns bug with w as its reproducer, and the former one as its last route.
func WithLead(bug, w *finding.Finding) *finding.Finding {
	led := WithIdentity(w, bug)
	led.Routes = append(slices.Clone(bug.Routes), AsRoute(bug))
	return led
}

// Note is Absorb for a campaign, which meets the same few signatures over and over. Of two witnesses
// with one signature and site it keeps the better.
func Note(bug, w *finding.Finding) *finding.Finding {
	merged := Absorb(bug, w)
	all := Witnesses(merged)
	if len(all) == len(bug.Routes)+1 {
		return merged
	}
	added := all[len(all)-1] // or the lead that it replaced
	for _, other := range all[:len(all)-1] {
		if other.Signature.ID() == added.Signature.ID() && Site(other) == Site(added) && Compare(other, added) <= 0 && w.ReducedFrom == "" {
			merged.Routes = merged.Routes[:len(merged.Routes)-1]
			break
		}
	}
	return merged
}

// narrowed takes out of the triggers for w's signature what w's kernels did without.
func narrowed(bug, w *finding.Finding) *finding.Finding {
	if bug.Signature.ID() == w.Signature.ID() {
		bug.Trigger = commonTo(bug.Trigger, w.Trigger)
	}
	for i, route := range bug.Routes {
		if route.Signature.ID() == w.Signature.ID() {
			bug.Routes[i].Trigger = commonTo(route.Trigger, w.Trigger)
		}
	}
	return bug
}

// WithAliases returns bug with the names of another finding that it takes the place of.
func WithAliases(bug, other *finding.Finding) *finding.Finding {
	named := *bug
	names := slices.Concat(bug.Aliases, other.Aliases, []string{other.ID})
	names = slices.DeleteFunc(names, func(name string) bool { return name == bug.ID || name == bug.KnownAs })
	named.Aliases = slices.Compact(slices.Sorted(slices.Values(names)))
	return &named
}

// HasName reports whether id is a bug's, or was that of a finding merged into it.
func HasName(bug *finding.Finding, id string) bool {
	return bug.ID == id || slices.Contains(bug.Aliases, id)
}

// WithIdentity returns the witness w as the lead of bug: with its name, its routes and what people wrote about it.
func WithIdentity(w, bug *finding.Finding) *finding.Finding {
	named := *w
	named.ID, named.Aliases, named.Known, named.KnownAs, named.Links = bug.ID, bug.Aliases, bug.Known, bug.KnownAs, bug.Links
	named.Status, named.Returned, named.FirstSeen = bug.Status, bug.Returned, bug.FirstSeen
	named.Routes, named.Fallbacks = bug.Routes, bug.Fallbacks
	if bug.Known || bug.Returned {
		named.Title = bug.Title
		if !bug.CutShort { // or the remark would outlive its reason
			named.Remark = cmp.Or(bug.Remark, w.Remark)
		}
	}
	return &named
}

// EachRemedy is Witnesses, and then each of those again with every fallback as its cure.
func EachRemedy(bugs ...*finding.Finding) []*finding.Finding {
	remedies := Witnesses(bugs...)
	for _, route := range remedies {
		for _, cure := range route.Fallbacks {
			remedy := *route
			remedy.Signature.Cure = cure
			remedies = append(remedies, &remedy)
		}
	}
	return remedies
}
