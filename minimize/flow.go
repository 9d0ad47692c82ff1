package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

func isChoice(v *ir.Value) bool { return v.Op == ir.OpCondBr || v.Op == ir.OpSwitch }

// dropEdge tells to's phis that one edge from from is gone.
func dropEdge(from, to *ir.Block) {
	for _, phi := range to.Phis() {
		if i := slices.Index(phi.Blocks, from); i >= 0 {
			phi.Args, phi.Blocks = slices.Delete(phi.Args, i, i+1), slices.Delete(phi.Blocks, i, i+1)
		}
	}
}

// jump makes the terminator v an unconditional branch. If the edge is new, to's phis are the caller's concern.
func jump(v *ir.Value, to *ir.Block) {
	kept := slices.Index(v.Blocks, to)
	for i, next := range v.Blocks {
		if i != kept {
			dropEdge(v.Block, next)
		}
	}
	v.Op, v.Args, v.Blocks, v.Metadata = ir.OpBr, nil, []*ir.Block{to}, nil
}

// removeEdge takes away one of the edges from a conditional branch or a switch to the block with the given ID.
func removeEdge(v *ir.Value, id int) bool {
	i := len(v.Blocks) - 1
	for i >= 0 && v.Blocks[i].ID != id {
		i--
	}
	if i < 0 || len(v.Blocks) < 2 {
		return false
	}
	if len(v.Blocks) == 2 {
		jump(v, v.Blocks[1-i])
		return true
	}
	dropEdge(v.Block, v.Blocks[i])
	if i == 0 { // the last case becomes the default
		i = len(v.Blocks) - 1
		v.Blocks[0] = v.Blocks[i]
	}
	v.Args, v.Blocks = slices.Delete(v.Args, i, i+1), slices.Delete(v.Blocks, i, i+1)
	return true
}

func listEdges(s *state, wanted func(to *ir.Block) bool) []edit {
	var edits []edit
	for _, v := range instructions(s.Module, isChoice) {
		for i, to := range v.Blocks {
			if slices.Index(v.Blocks, to) == i && wanted(to) {
				edits = append(edits, editAt(v, to.ID, func(_ *workingCopy, v *ir.Value) bool { return removeEdge(v, to.ID) }))
			}
		}
	}
	return edits
}

func listUntakenEdges(s *state, _ int) []edit {
	return listEdges(s, func(to *ir.Block) bool { return s.traced().neverRan(to) })
}

// listBranches removes the other edges, and makes a switch of one case a branch.
func listBranches(s *state, _ int) []edit {
	edits := listEdges(s, func(to *ir.Block) bool { return !s.traced().neverRan(to) })
	for _, v := range instructions(s.Module, func(v *ir.Value) bool { return v.Op == ir.OpBr }) {
		if len(v.Block.Values) == 1 && v.Block != v.Block.Func.Blocks[0] {
			edits = append(edits, editAt(v, -1, skipBlock))
		}
	}
	return edits
}

// skipBlock sends the predecessors of a block that holds only the branch v straight on.
func skipBlock(_ *workingCopy, v *ir.Value) bool {
	b := v.Block
	if v.Op != ir.OpBr || len(b.Values) != 1 || v.Blocks[0] == b {
		return false
	}
	to := v.Blocks[0]
	for _, from := range b.Func.Predecessors()[b.ID] {
		edges := from.Successors()
		edges[slices.Index(edges, b)] = to
		copyEdge(to, b, from)
	}
	return true
}

// copyEdge gives to's phis the same value from from as they have from like.
func copyEdge(to, like, from *ir.Block) {
	for _, phi := range to.Phis() {
		if i := slices.Index(phi.Blocks, like); i >= 0 {
			phi.AddIncoming(phi.Args[i], from)
		}
	}
}

// listLoops runs once the body of a loop that is tested at its head. Removing an edge does that for other loops.
func listLoops(s *state, _ int) []edit {
	return editEach(s, func(v *ir.Value) bool {
		return v.Op == ir.OpBr && v.Blocks[0].Terminator().Op == ir.OpCondBr && reachable(v.Blocks[0], nil)[v.Block] &&
			!reachable(v.Block.Func.Blocks[0], v.Blocks[0])[v.Block]
	}, runOnce)
}

func runOnce(_ *workingCopy, back *ir.Value) bool {
	latch, head := back.Block, back.Blocks[0]
	test := head.Terminator()
	if test.Op != ir.OpCondBr {
		return false
	}
	body, exit := test.Blocks[0], test.Blocks[1]
	if reachable(exit, head)[latch] {
		body, exit = exit, body
	}
	later := reachable(exit, head)
	if later[latch] || body == head || exit == head {
		return false
	}
	copyEdge(exit, head, latch)
	for v := range head.Func.Instructions() {
		for i, arg := range v.Args {
			if later[v.Block] && arg.Op == ir.OpPhi && arg.Block == head && slices.Contains(arg.Blocks, latch) {
				v.Args[i] = arg.Args[slices.Index(arg.Blocks, latch)]
			}
		}
	}
	jump(test, body)
	jump(back, exit)
	return true
}

// reachable returns the blocks on the paths from start that do not enter barrier.
func reachable(start, barrier *ir.Block) map[*ir.Block]bool {
	seen := map[*ir.Block]bool{}
	for todo := []*ir.Block{start}; len(todo) > 0; todo = todo[1:] {
		if b := todo[0]; b != barrier && !seen[b] {
			seen[b], todo = true, append(todo, b.Successors()...)
		}
	}
	return seen
}

func listInlines(s *state, _ int) []edit {
	return editEach(s, func(v *ir.Value) bool {
		return v.Op == ir.OpCall && !v.Callee.IsDeclaration() && !v.Callee.Variadic && v.Callee != v.Block.Func
	}, func(_ *workingCopy, call *ir.Value) bool {
		ir.Inline(call)
		return true
	})
}

// listResults makes a function whose result no caller uses return nothing.
func listResults(s *state, _ int) []edit {
	var edits []edit
	for _, f := range s.Module.Funcs {
		if !f.IsDeclaration() && f.Result.Kind != ir.KindVoid {
			edits = append(edits, edit{key{at: ref{fn: f.Name}}, func(d *workingCopy) bool { return d.dropResult(d.Module.Func(f.Name)) }})
		}
	}
	return edits
}

func (d *workingCopy) dropResult(f *ir.Func) bool {
	calls := callsOf(d.Module, f)
	if slices.ContainsFunc(calls, func(call *ir.Value) bool { return countUses(call.Block.Func)[call.ID] > 0 }) {
		return false
	}
	f.Result, f.ResultAttrs = ir.Void, nil
	for v := range f.Instructions() {
		if v.Op == ir.OpRet {
			v.Args = nil
		}
	}
	for _, call := range calls {
		call.Type = ir.Void
		if call.Site != nil {
			call.Site = &ir.CallSite{Func: call.Site.Func, Args: call.Site.Args}
		}
	}
	return true
}
