package bugs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/ops"
)

// Identity, in a sentence: two witnesses are one bug if they have one reproducer, signature or site, or look
// alike while no site tells them apart, and so on along any chain of such pairs. Each test looks at
// the pair alone, so no order of finding, merging or importing can change the groups.

// traits are all of a witness that its identity depends on.
type traits struct {
	reproducer, reducedFrom string // as CaseKey gives them
	site                    site

	signature   string
	class       string // the signature, less its shape
	shape, rare []string
	neighbours  bool
	unwrittenBy []Switch // the narrow switches that mend it, if it has no cure and stores what nothing wrote
}

// A site is where the evidence puts a fault. Sites can be compared only within one scope, such as the
// stacks of one build of IGC. The zero site says nothing.
type site struct {
	scope, place string
	marks        []string // cures, or else rare constructs: two faults in a wide place, such as a pass, have none in common
}

func (s site) same(other site) bool {
	return s.place == other.place && (len(s.marks)+len(other.marks) == 0 || len(commonTo(s.marks, other.marks)) > 0)
}

func traitsOf(w *finding.Finding) traits {
	s := w.Signature
	t := traits{reproducer: CaseKey(w.Case), reducedFrom: w.ReducedFrom, signature: s.ID(), shape: s.Shape, neighbours: s.Neighbours}
	if len(namedCalls(s.Shape)) == 0 && w.Switches == nil { // early releases left these out of a shape
		t.shape = withArithmetic(slices.Concat(s.Shape, namedCalls(Shape(w.Case))), w)
	}
	t.rare = withOneNameEach(rare(t.shape), w.Case)
	t.site = siteOf(w, t.rare)
	if w.Blame.Unwritten && len(w.Cures) == 0 {
		t.unwrittenBy = narrowSwitches(w)
	}
	switch {
	case Unsteady(w): // how and where it strikes is chance
		s.Symptom, s.Pass, s.Origin, s.Message = "unsteady", "", "", ""
	case s.Symptom == string(finding.Timeout) && w.Environment.Device.Driver != "":
		// Where IGC catches a signal in a driver, it jumps out of the fault with locks held.
		s.Symptom = string(finding.CompilerCrash)
	}
	t.class = fmt.Sprintf("%q", []string{s.Symptom, string(s.Component), s.Pass, s.Origin, s.Message, s.Cure})
	return t
}

// libraryImport links in all of IGC's built-in functions, so the pass says nothing of which is at fault.
const libraryImport = "BIImport"

// siteOf takes the most telling evidence that a witness has.
func siteOf(w *finding.Finding, rare []string) site {
	s, blame, calls := w.Signature, w.Blame, namedCalls(rare)
	at := func(scope string, place ...string) site { return site{scope: scope, place: strings.Join(place, ", ")} }
	inPass := func(place []string) site {
		found := byCure("pass", w.Cures, place)
		if len(w.Cures) == 0 {
			found.marks = rare
		}
		return found
	}
	switch {
	case s.Symptom == string(finding.InvalidSPIRV):
		return at("validator", string(s.Component), s.Message)
	case s.Symptom == string(finding.Timeout) && blame.Stage == finding.StagePass:
		return at("hang", s.Pass) // a cure only keeps the input from the pass
	case s.Origin != "": // which pass falls over its invalid IR, and how, depends on what uses it
		return inPass(append(calls, s.Origin))
	case Unsteady(w):
		return site{}
	case blame.Stack != nil:
		return stackSite(blame.Stack)
	case s.Detail != "":
		return at(s.Pass, s.Detail)
	case blame.Unwritten && len(w.Cures) > 0:
		return byCure(s.Pass, w.Cures, []string{"a variable is never written"})
	case s.Pass == libraryImport && s.Symptom == finding.WrongCode && len(libraryCalls(rare)) > 0:
		return at("library", libraryCalls(rare)...) // one source serves each type and width
	case blame.Stage == finding.StagePass && s.Pass != libraryImport && s.Symptom == finding.WrongCode:
		return inPass(append(calls, s.Pass)) // it lowers each built-in by code of its own
	}
	return site{}
}

// libraryCalls returns a shape's built-ins, and those that the translator makes of its intrinsics.
func libraryCalls(shape []string) []string {
	calls := namedCalls(shape)
	for _, construct := range shape {
		if row := ops.Named(construct); strings.HasPrefix(construct, "llvm.") && row != nil && row.OpenCL != "" {
			calls = append(calls, strings.Fields(row.OpenCL)[0]+"()")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(calls)))
}

// byCure returns a wide place. Flatten and inlining cure too much to be a cure in common, so it only
// matters that they do: the fault needs a nested insert, or a call.
func byCure(scope string, cures, place []string) site {
	found := site{scope: scope, place: strings.Join(place, ", ")}
	for i, cure := range cures {
		if cure == FlattenName || cure == "inline-calls" {
			found.place += ", without " + cure
		} else if cure := keyCure(cures[i:]); !slices.Contains(found.marks, cure) {
			found.marks = append(found.marks, cure)
		}
	}
	return found
}

// stackDepth is how many frames make a crash's site. One may be a helper that any caller can misuse.
const stackDepth = 3

func stackSite(stack *finding.Stack) site {
	return site{scope: "stack in " + stack.BuildID, place: strings.Join(stack.Frames[:min(len(stack.Frames), stackDepth)], ", ")}
}

// sameStack reports whether two crashes have one site. Offsets compare only within one build of IGC.
func sameStack(a, b *finding.Stack) bool {
	return a != nil && b != nil && a.BuildID == b.BuildID && stackSite(a).same(stackSite(b))
}

// A link is why two witnesses are one bug. A lower one is the better reason.
type link int

const (
	oneReproducer link = iota
	oneSignature
	oneSite
	alike
	unlinked
)

func linkOf(a, b traits) link {
	comparable := a.site.scope != "" && a.site.scope == b.site.scope
	switch {
	case a.reproducer == b.reproducer || a.reducedFrom == b.reproducer || b.reducedFrom == a.reproducer:
		return oneReproducer
	case a.signature == b.signature && slices.Equal(a.shape, b.shape):
		return oneSignature
	case comparable && !a.site.same(b.site):
		return unlinked
	case comparable:
		return oneSite
	case a.class == b.class && a.resembles(b):
		return alike
	}
	return unlinked
}

// resembles reports whether two shapes have most of their constructs in common, since a reduction can stop
// short. Rare constructs decide where both have some. Neighbours bring any number of their own.
func (a traits) resembles(b traits) bool {
	if len(a.rare) > 0 && len(b.rare) > 0 {
		common := len(commonTo(a.rare, b.rare))
		most := func(t, other traits) bool { return 2*common > len(t.rare) || t.neighbours && common == len(other.rare) }
		calls, others := namedCalls(a.rare), namedCalls(b.rare)
		return most(a, b) && most(b, a) && len(commonTo(calls, others)) == min(len(calls), len(others))
	}
	// Commonplace constructs say so little that the switches must agree, or else one shape hold the other.
	if len(a.rare)+len(b.rare) == 0 && len(a.unwrittenBy) > 0 && slices.Equal(a.unwrittenBy, b.unwrittenBy) {
		return true
	}
	few, many := min(len(a.shape), len(b.shape)), max(len(a.shape), len(b.shape))
	return len(commonTo(a.shape, b.shape)) == few && (2*few > many || many == 0)
}

// Unsteady reports whether a bug is a crash or a hang of IGC's that goes away while IGC writes dumps.
// It depends on the state of the heap, and so do the way and the place in which it strikes.
func Unsteady(bug *finding.Finding) bool {
	symptom, stage := bug.Signature.Symptom, bug.Blame.Stage
	return (symptom == string(finding.CompilerCrash) || symptom == string(finding.Timeout)) &&
		bug.Environment.Device.IGC != nil && (stage == finding.StageRange || stage == finding.StageUnknown)
}

// Groups is a partition of the numbers from 0.
type Groups []int

// Group sorts witnesses into bugs. Two for which apart, if given, is true are not linked directly.
func Group(witnesses []*finding.Finding, apart func(i, j int) bool) Groups {
	groups, all := make(Groups, len(witnesses)), make([]traits, len(witnesses))
	for i, w := range witnesses {
		groups[i], all[i] = i, traitsOf(w)
		for j := range i {
			if linkOf(all[i], all[j]) != unlinked && (apart == nil || !apart(i, j)) {
				groups.Join(i, j)
			}
		}
	}
	return groups
}

// Of returns the lowest number in i's group.
func (g Groups) Of(i int) int {
	for g[i] != i {
		g[i] = g[g[i]]
		i = g[i]
	}
	return i
}

// Join makes one group of i's and j's.
func (g Groups) Join(i, j int) {
	i, j = g.Of(i), g.Of(j)
	g[max(i, j)] = min(i, j)
}

// Site says in words where the evidence puts a witness's fault, if anywhere.
func Site(w *finding.Finding) string {
	if s := traitsOf(w).site; s.scope != "" {
		return s.scope + ": " + s.place
	}
	return ""
}
