// Package passes holds rewrites that keep a module's meaning: the flatten workaround, and the cures
// that tell compiler bugs apart by which of them make a failure vanish. docs/cures.md describes each.
//
// A cure gives the same output for the same input, and never changes a kernel's own parameters. It adds no multi-index
// insertvalue and no aggregate load, store, phi or select, except as copies of an inlined body. Where it needs an
// aggregate, it builds one from undef, innermost level first. To check that against the oracle, for each cure and for
// random chains:
//
//	go test ./passes -rapid.checks 1000
//
// To add a cure, give it a row in the table here and in docs/cures.md, an entry in targets in passes_test.go, and
// something to do in testdata/everything.ll.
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
	{"flatten-extracts", "turn each multi-index extractvalue into single-index ones", everywhere(flattenExtract)},
	{"pad-allocas", "round each private aggregate up to whole dwords", everywhere(padAlloca)},
	{"split-loads", "load an aggregate field by field", everywhere(splitLoad)},
	{"split-stores", "store an aggregate field by field", everywhere(splitStore)},
	{"split-phis", "give each field of an aggregate phi a phi of its own", splitPhis},
	{"split-selects", "give each field of an aggregate select a select of its own", everywhere(splitSelect)},
	{"fold-extracts", "replace an extractvalue from an insertvalue or a constant with the member itself", foldExtracts},
	{"rebuild-insert-bases", "copy an aggregate field by field before inserting into it", everywhere(rebuildInsertBase)},
	{"materialize-constants", "build each constant aggregate with insertvalue", materializeConstants},
	{"zero-undef", "replace undef and poison operands with zero", everywhere(zeroUndefined)},
	{"inline-calls", "inline every call of a function that the module defines", inlineCalls},
	{"split-arguments", "pass an aggregate argument as one argument per field", eachHelper(splitArguments)},
	{"copy-byval-arguments", "pass a pointer to an explicit copy in place of a byval argument", eachHelper(copyByvalArguments)},
	{"return-through-memory", "return an aggregate field by field through a pointer", eachHelper(returnThroughMemory)},
	{"expand-memory-intrinsics", "turn memcpy, memmove and memset into loads and stores", expandMemoryIntrinsics},
	{"lower-switches", "turn each switch into a chain of branches", lowerSwitches},
	{"split-vector-accesses", "load and store a vector lane by lane", everywhere(splitVectorAccess)},
	{"split-vector-operations", "do vector arithmetic, casts, comparisons and selects lane by lane", everywhere(splitVectorOperation)},
	{"offset-pointer-allocas", "move each private variable that holds pointers into an array of integers", offsetPointerAllocas},
	{"mask-truncations", "turn a zext of a trunc into a mask and at most one cast", everywhere(maskTruncation)},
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
