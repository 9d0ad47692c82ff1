package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// idleCode is what a case has but does not need in order to compute its output. A compiler's bug may
// need it all the same, so a working copy sweeps away only what its own edits left idle.
type idleCode struct {
	values  map[ref]bool // instructions, parameters, and branches between blocks that could be one
	symbols []string
	order   []ref // those of values that are idle now, in printed order
}

func (s *state) idle() *idleCode {
	if s.idleCode != nil {
		return s.idleCode
	}
	s.idleCode = &idleCode{values: map[ref]bool{}}
	for _, f := range s.Module.Funcs {
		if !f.IsDeclaration() {
			s.idleCode.addFunc(f, f == s.Func())
		}
	}
	needed := s.Module.Clone()
	needed.RemoveUnusedSymbols(s.Kernel)
	kept := symbolNames(needed)
	s.idleCode.symbols = slices.DeleteFunc(symbolNames(s.Module), func(name string) bool { return slices.Contains(kept, name) })
	return s.idleCode
}

func symbolNames(m *ir.Module) []string {
	var names []string
	for _, g := range m.Globals {
		names = append(names, g.Name)
	}
	for _, f := range m.Funcs {
		names = append(names, f.Name)
	}
	return names
}

// addFunc also spares a helper's parameters and variables while they are in use: they shape its
// calling sequence and frame even when unused, so they go in a step of their own.
func (s *idleCode) addFunc(f *ir.Func, isKernel bool) {
	live, preds := markLive(f, nil), f.Predecessors()
	add := func(v *ir.Value, idle, framing bool) {
		at := ref{f.Name, v.ID}
		if idle {
			s.order = append(s.order, at)
		}
		if idle || framing && !isKernel {
			s.values[at] = true
		}
	}
	for _, param := range f.Params {
		add(param, !live.values[param.ID], true)
	}
	for v := range f.Instructions() {
		if v.Op == ir.OpBr {
			add(v, joinsBlocks(v, preds), false)
		} else {
			add(v, !live.values[v.ID], v.Op == ir.OpAlloca)
		}
	}
}

func listDeadCode(s *state, _ int) []edit {
	var edits []edit
	for _, name := range s.idle().symbols {
		edits = append(edits, edit{key{at: ref{name, -1}}, func(d *workingCopy) bool {
			d.spared.symbols = slices.DeleteFunc(d.spared.symbols, func(other string) bool { return other == name })
			return true
		}})
	}
	for _, at := range s.idle().order {
		edits = append(edits, edit{key{at: at}, func(d *workingCopy) bool {
			delete(d.spared.values, at)
			return true
		}})
	}
	return edits
}

// spareNothing lets sweep take even what was idle before the edits.
func (d *workingCopy) spareNothing() {
	d.spared.symbols = nil
	for _, at := range d.base.idle().order {
		delete(d.spared.values, at)
	}
}

// sweep removes what the edits left idle.
func (d *workingCopy) sweep() {
	for again := true; again; {
		again = false
		for _, f := range d.Module.Funcs {
			if !f.IsDeclaration() {
				again = d.sweepFunc(f) && f != d.Func() || again
			}
		}
	}
	d.Module.RemoveUnusedSymbols(append(d.spared.symbols, d.Kernel)...)
	d.packBuffers()
}

// sweepFunc reports whether f lost a parameter, which may leave its callers with idle code.
func (d *workingCopy) sweepFunc(f *ir.Func) (lostParam bool) {
	spared := func(v *ir.Value) bool { return d.spared.values[ref{f.Name, v.ID}] }
	f.RemoveUnreachableBlocks()
	live := markLive(f, spared)
	bypasses := map[*ir.Value]*ir.Block{}
	for _, b := range f.Blocks {
		if last := b.Terminator(); last.Op != ir.OpBr && !live.values[last.ID] {
			bypasses[last] = live.soleDestination(b)
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return !live.values[v.ID] && !v.Op.IsTerminator() })
	}
	for last, to := range bypasses {
		jump(last, to)
	}
	f.RemoveUnreachableBlocks()
	joinBlocks(f, spared)
	uses := countUses(f)
	for i, param := range slices.Backward(f.Params) {
		if uses[param.ID] == 0 && !spared(param) {
			d.removeParam(f, i)
			lostParam = true
		}
	}
	return lostParam
}

// joinsBlocks reports whether v is a branch to a block that nothing else reaches.
func joinsBlocks(v *ir.Value, preds [][]*ir.Block) bool {
	return v.Op == ir.OpBr && v.Blocks[0] != v.Block && len(preds[v.Blocks[0].ID]) == 1
}

func joinBlocks(f *ir.Func, spared func(*ir.Value) bool) {
	preds := f.Predecessors()
	for _, b := range slices.Clone(f.Blocks) {
		for last := b.Terminator(); last != nil && joinsBlocks(last, preds) && !spared(last); last = b.Terminator() {
			next := last.Blocks[0]
			for _, phi := range slices.Clone(next.Phis()) {
				replace(phi, phi.Args[0])
			}
			for _, v := range next.Values {
				v.Block = b
			}
			b.Values, next.Values = append(b.Values[:len(b.Values)-1], next.Values...), nil
			for _, successor := range b.Successors() {
				renameEdges(successor, next, b)
			}
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return len(b.Values) == 0 })
}

// renameEdges tells b's phis that what came from old now comes from from.
func renameEdges(b, old, from *ir.Block) {
	for _, phi := range b.Phis() {
		for i, source := range phi.Blocks {
			if source == old {
				phi.Blocks[i] = from
			}
		}
	}
}
