// Package passes holds rewrites that keep a module's meaning: the flatten workaround, and the cures
// that tell compiler bugs apart by which of them make a failure vanish. docs/cures.md describes each.
package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A Pass rewrites one kind of construct.
type Pass struct {
	Name    string // never changes, since findings store it
	Summary string

	// Run rewrites a valid module in place. If it reports no change, the module prints as before.
	// It is deterministic, and leaves the parameters of kernels alone.
	Run func(*ir.Module) (changed bool)
}

var table = []Pass{
	{"flatten", "turn each multi-index insertvalue into single-index extract and insert pairs", Flatten},
}

// All returns every pass, flatten first.
func All() []Pass { return slices.Clone(table) }

// Find returns the pass with the given name.
func Find(name string) (Pass, bool) {
	i := slices.IndexFunc(table, func(p Pass) bool { return p.Name == name })
	if i < 0 {
		return Pass{}, false
	}
	return table[i], true
}
