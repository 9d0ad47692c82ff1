package bugs

import (
	"cmp"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// HasSignature reports whether a signature is that of a bug's main route, or of another.
func HasSignature(bug *finding.Finding, signature finding.Signature) bool {
	return sameSignature(bug.Signature, bug.Case, signature) || routeIndex(bug.Routes, signature) >= 0
}

// Match returns the bug that has the given signature, or nil.
func Match(bugs []*finding.Finding, signature finding.Signature) *finding.Finding {
	return First(bugs, func(bug *finding.Finding) bool { return HasSignature(bug, signature) })
}

// First returns the first bug that passes a test, or nil.
func First[Bug any](bugs []*Bug, test func(*Bug) bool) *Bug {
	if i := slices.IndexFunc(bugs, test); i >= 0 {
		return bugs[i]
	}
	return nil
}

func routeIndex(routes []finding.Route, signature finding.Signature) int {
	return slices.IndexFunc(routes, func(r finding.Route) bool { return sameSignature(r.Signature, r.Case, signature) })
}

// Owner returns the bug that f is a repeat of, or else a new route to, or nil.
func Owner(bugs []*finding.Finding, f *finding.Finding) *finding.Finding {
	if bug := Twin(bugs, f); bug != nil {
		return bug
	}
	return First(bugs, func(bug *finding.Finding) bool { return sameFault(bug, f) })
}

// libraryImport links in all of IGC's built-in functions, so two faults in it have nothing in common.
const libraryImport = "BIImport"

// sameFault reports whether two findings with different signatures have one cause, as far as the evidence goes.
func sameFault(a, b *finding.Finding) bool {
	x, y := a.Signature, b.Signature
	cures, others := joinStoreAndPhi(a.Cures), joinStoreAndPhi(b.Cures)
	switch {
	case crashInDriver(a).Same(y) || crashInDriver(b).Same(x) || sameUnsteadyBug(a, b):
		return true
	case x.Origin != "" && x.Origin == y.Origin && x.Symptom == y.Symptom && x.Cure == y.Cure && nested(x.Shape, y.Shape):
		return true // which pass falls over the same invalid IR depends on what uses it
	case x.Component != y.Component || x.Symptom != y.Symptom || x.Pass != y.Pass:
		return false
	case x.Neighbours != y.Neighbours && (alone(x).Same(alone(y)) || exposedByNeighbours(a, b) || exposedByNeighbours(b, a)):
		return true
	case len(namedCalls(x.Shape)) > 0 && len(namedCalls(y.Shape)) > 0 && !nested(namedCalls(x.Shape), namedCalls(y.Shape)):
		return false // one pass lowers many built-ins, each by code of its own
	case a.Blame.Stage != finding.StagePass || b.Blame.Stage != finding.StagePass || x.Pass == libraryImport:
		// With no one pass to go by, they must have the same cures and a rare construct in common.
		return x.Message == y.Message && slices.Equal(cures, others) && nested(rare(x.Shape), rare(y.Shape))
	case x.Symptom == string(finding.Timeout):
		return true // its cures only keep the input from the pass, and say nothing of the loop
	case x.Origin != "" || y.Origin != "":
		return x.Origin == y.Origin // how a pass falls over on invalid IR is chance
	}
	return x.Message == y.Message && x.Cure == y.Cure && (len(cures) == 0 || nested(cures, others))
}

// crashInDriver returns f's signature as a crash's, if f is a build that hung in a driver. Where IGC
// catches the signal there, it jumps out of the fault with locks held, and may never return.
func crashInDriver(f *finding.Finding) finding.Signature {
	s := f.Signature
	if s.Symptom == string(finding.Timeout) && f.Environment.Device.Driver != "" {
		s.Symptom = string(finding.CompilerCrash)
	}
	return s
}

// exposedByNeighbours reports whether a module holds what triggers a bug, and has the bug's cure. A
// neighbour can change a kernel's code as a build option does, and its constructs blur the shape.
func exposedByNeighbours(module, bug *finding.Finding) bool {
	x, y := module.Signature, bug.Signature
	return x.Neighbours && x.Cure != "" && x.Cure == y.Cure && x.Message == y.Message &&
		len(bug.Trigger) > 0 && len(commonTo(bug.Trigger, x.Shape)) == len(bug.Trigger)
}

// alone returns the signature that a case would have if it needed no neighbours.
func alone(s finding.Signature) finding.Signature {
	s.Neighbours = false
	return s
}

// nested reports whether one list holds the other, which is not empty.
func nested(a, b []string) bool {
	shared := len(commonTo(a, b))
	return shared > 0 && shared == min(len(a), len(b))
}

// Absorb merges into bug another finding that it owns. Of two reproducers for one route the smaller
// wins; bug keeps its ID and what people wrote about it.
func Absorb(bug, other *finding.Finding) *finding.Finding {
	merged, routes := *bug, other.Routes
	if sameSignature(bug.Signature, bug.Case, other.Signature) || !HasSignature(bug, other.Signature) && !sameFault(bug, other) {
		if improves(other.Signature, other.Case, bug.Signature, bug.Case) && (other.Blame.Confirmed || !bug.Blame.Confirmed) {
			merged = *WithIdentity(other, bug)
		}
		merged.Trigger = commonTo(bug.Trigger, other.Trigger)
	} else {
		routes = append([]finding.Route{{Signature: other.Signature, Trigger: other.Trigger, Case: other.Case}}, routes...)
	}
	merged.Routes, merged.Fallbacks = bug.Routes, bug.Fallbacks
	return WithRoutes(&merged, routes, other.Fallbacks)
}

// WithRoutes returns bug with more routes and fallbacks. The routes that it has keep their places,
// which name their files.
func WithRoutes(bug *finding.Finding, routes []finding.Route, fallbacks []string) *finding.Finding {
	merged := *bug
	merged.Fallbacks = slices.Compact(slices.Sorted(slices.Values(slices.Concat(bug.Fallbacks, fallbacks))))
	merged.Routes = slices.Clone(bug.Routes)
	for _, route := range routes {
		switch i := routeIndex(merged.Routes, route.Signature); {
		case i >= 0:
			trigger := commonTo(merged.Routes[i].Trigger, route.Trigger)
			if improves(route.Signature, route.Case, merged.Routes[i].Signature, merged.Routes[i].Case) {
				merged.Routes[i] = route
			}
			merged.Routes[i].Trigger = trigger
		case !merged.Signature.Same(route.Signature):
			merged.Routes = append(merged.Routes, route)
		}
	}
	return &merged
}

// improves reports whether a reproducer is smaller than the old one, and needs no construct that the
// old one did without. One with more could hold a second bug, and the finding would turn into that.
func improves(signature finding.Signature, c *kernel.Case, oldSignature finding.Signature, old *kernel.Case) bool {
	a, b := minimize.Measure(c), minimize.Measure(old)
	return signature.FitsIn(oldSignature.Shape) && cmp.Or(a.Instructions-b.Instructions, a.Fields-b.Fields) < 0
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

// WithIdentity returns f under the name of bug, with what people wrote about that. It gets bug's
// routes and fallbacks if it has none.
func WithIdentity(f, bug *finding.Finding) *finding.Finding {
	named := *f
	named.Aliases = bug.Aliases
	named.ID, named.Known, named.KnownAs, named.Links = bug.ID, bug.Known, bug.KnownAs, bug.Links
	if bug.Known {
		named.Title, named.Remark = bug.Title, bug.Remark
	}
	if named.Routes == nil {
		named.Routes = bug.Routes
	}
	if named.Fallbacks == nil {
		named.Fallbacks = bug.Fallbacks
	}
	return &named
}

// EachRoute returns every bug once for each way to it, with that route's signature, trigger and case.
func EachRoute(bugs ...*finding.Finding) []*finding.Finding {
	var ways []*finding.Finding
	for _, bug := range bugs {
		ways = append(ways, bug)
		for _, route := range bug.Routes {
			way := *bug
			way.Signature, way.Trigger, way.Case, way.Routes = route.Signature, route.Trigger, route.Case, nil
			ways = append(ways, &way)
		}
	}
	return ways
}

// EachRemedy is EachRoute, and then each of those again with every fallback as its cure.
func EachRemedy(bugs ...*finding.Finding) []*finding.Finding {
	remedies := EachRoute(bugs...)
	for _, route := range remedies {
		for _, cure := range route.Fallbacks {
			remedy := *route
			remedy.Signature.Cure = cure
			remedies = append(remedies, &remedy)
		}
	}
	return remedies
}
