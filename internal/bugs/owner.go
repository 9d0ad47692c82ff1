package bugs

import (
	"cmp"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
)

// Owner returns the bug that a witness belongs to, or nil. Of several it takes the best linked.
func Owner(bugs []*finding.Finding, w *finding.Finding) *finding.Finding {
	return new(Index).Owner(bugs, w)
}

// An Index is for asking Owner many times about much the same bugs, whose evidence must not change.
// It spares printing and hashing every reproducer each time. The zero value is ready for use.
type Index struct{ traits map[*finding.Finding][]traits }

// Owner is the function of that name. It forgets the bugs that it is not given.
func (x *Index) Owner(bugs []*finding.Finding, w *finding.Finding) (owner *finding.Finding) {
	earlier := x.traits
	x.traits = make(map[*finding.Finding][]traits, len(bugs))
	best, own := unlinked, traitsOf(w)
	for _, bug := range bugs {
		all := earlier[bug]
		if all == nil {
			for _, other := range Witnesses(bug) {
				all = append(all, traitsOf(other))
			}
		}
		x.traits[bug] = all
		for _, other := range all {
			if l := linkOf(own, other); l != unlinked && (owner == nil || cmp.Or(int(l-best), strings.Compare(bug.ID, owner.ID)) < 0) {
				best, owner = l, bug
			}
		}
	}
	return owner
}
