package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// liveness says what a function needs for its effects and its result. A conditional branch counts
// only if it chooses between blocks that count, so whole diamonds and loops can be dead.
type liveness struct {
	values []bool // by ID
	blocks []bool // by ID: holds a live value, or feeds a live phi
}

// markLive also keeps the instructions that spared, which may be nil, accepts.
func markLive(f *ir.Func, spared func(*ir.Value) bool) liveness {
	l := liveness{make([]bool, f.NumValues()), make([]bool, f.NumBlocks())}
	read := readVariables(f)
	for v := range f.Instructions() {
		if isObservable(v, read, 0) || v.Op == ir.OpRet || v.Op == ir.OpUnreachable || spared != nil && spared(v) {
			l.mark(v)
		}
	}
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(f.Blocks) {
			if last := b.Terminator(); last.Op != ir.OpBr && !l.values[last.ID] && l.soleDestination(b) == nil {
				l.mark(last)
				again = true
			}
		}
	}
	return l
}

func (l liveness) mark(v *ir.Value) {
	if v.IsConst() || l.values[v.ID] {
		return
	}
	l.values[v.ID] = true
	if v.Block != nil {
		l.blocks[v.Block.ID] = true
	}
	if v.Op == ir.OpPhi {
		for _, from := range v.Blocks {
			l.blocks[from.ID] = true
		}
	}
	for _, arg := range v.Args {
		l.mark(arg)
	}
}

// soleDestination returns the first live block on every path from b, or nil if the paths disagree.
func (l liveness) soleDestination(b *ir.Block) *ir.Block {
	var found *ir.Block
	seen := map[*ir.Block]bool{}
	for todo := slices.Clone(b.Successors()); len(todo) > 0; todo = todo[1:] {
		switch next := todo[0]; {
		case seen[next]:
		case !l.blocks[next.ID]:
			seen[next], todo = true, append(todo, next.Successors()...)
		case found != nil:
			return nil
		default:
			seen[next], found = true, next
		}
	}
	return found
}

// readVariables returns the allocas of f whose address is used for more than storing to it.
func readVariables(f *ir.Func) map[*ir.Value]bool {
	read := map[*ir.Value]bool{}
	for v := range f.Instructions() {
		if baseOf(v) != v {
			continue
		}
		for i, arg := range v.Args {
			if base := baseOf(arg); base.Op == ir.OpAlloca && (v.Op != ir.OpStore || i == 0) {
				read[base] = true
			}
		}
	}
	return read
}

// maxCallDepth bounds the search for effects, in case functions call each other in a cycle.
const maxCallDepth = 6

// isObservable reports whether v has an effect that can reach the output. Stores to variables that
// are not in read have none, and a branch counts only by what it leads to.
func isObservable(v *ir.Value, read map[*ir.Value]bool, depth int) bool {
	switch {
	case v.Op == ir.OpStore:
		base := baseOf(v.Args[1])
		return base.Op != ir.OpAlloca || read[base]
	case v.Op != ir.OpCall:
		return !v.Op.IsTerminator() && ops.Instruction(v.Op.String()).HasEffect()
	case v.Callee.IsDeclaration():
		return ops.Find(v.Callee.Name).HasEffect()
	case depth == maxCallDepth:
		return true
	}
	for inner := range v.Callee.Instructions() {
		if isObservable(inner, nil, depth+1) {
			return true
		}
	}
	return false
}

func isPointer(v *ir.Value) bool { return v.Type.Kind == ir.KindPointer }
