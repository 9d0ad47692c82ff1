package ir

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
)

// RemoveUnreachableBlocks removes the blocks that no path from the entry block reaches, and their edges from phis.
func (f *Func) RemoveUnreachableBlocks() {
	order := f.ReversePostorder()
	if len(order) == len(f.Blocks) {
		return
	}
	reachable := make([]bool, f.numBlocks)
	for _, b := range order {
		reachable[b.ID] = true
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool { return !reachable[b.ID] })
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			args, blocks := phi.Args, phi.Blocks
			phi.Args, phi.Blocks = nil, nil
			for i, from := range blocks {
				if reachable[from.ID] {
					phi.AddIncoming(args[i], from)
				}
			}
		}
	}
}

// RemoveDeadCode removes the instructions that have no effect and whose results nothing needs,
// cycles of phis included.
func (f *Func) RemoveDeadCode() {
	live := make([]bool, f.numValues)
	var work []*Value
	mark := func(v *Value) {
		if v.Block != nil && !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	for v := range f.Instructions() {
		row := v.Op.row().Row
		if v.Op == OpCall && v.Callee.IsDeclaration() {
			row = ops.Find(v.Callee.Name).Row
		}
		if row.HasEffect() || v.Flags&Volatile != 0 {
			mark(v)
		}
	}
	for len(work) > 0 {
		v := work[0]
		work = work[1:]
		for _, arg := range v.Args {
			mark(arg)
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return !live[v.ID] })
	}
}

// RemoveUnusedSymbols removes the functions and globals that the named symbols do not need, directly
// or through others. With no names it keeps every kernel.
func (m *Module) RemoveUnusedSymbols(keep ...string) {
	u := symbolUses{funcs: map[*Func]bool{}, globals: map[*Global]bool{}}
	for _, f := range m.Funcs {
		if slices.Contains(keep, f.Name) || len(keep) == 0 && f.CallConv == SPIRKernel {
			u.useFunc(f)
		}
	}
	for _, g := range m.Globals {
		if slices.Contains(keep, g.Name) {
			u.useGlobal(g)
		}
	}
	gone := map[string]bool{}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *Func) bool { gone[f.Name] = !u.funcs[f]; return gone[f.Name] })
	m.Globals = slices.DeleteFunc(m.Globals, func(g *Global) bool { gone[g.Name] = !u.globals[g]; return gone[g.Name] })

	// An entry such as a kernel's in !opencl.kernels would start with null, which the translator cannot take.
	aboutGone := func(node *Metadata) bool {
		return len(node.Elems) > 0 && node.Elems[0] != nil && node.Elems[0].Kind == MetadataSymbol && gone[node.Elems[0].Text]
	}
	for i, list := range m.Metadata {
		if !strings.HasPrefix(list.Name, "llvm.") && slices.ContainsFunc(list.Nodes, aboutGone) {
			m.Metadata[i].Nodes = slices.DeleteFunc(slices.Clone(list.Nodes), aboutGone)
		}
	}
}

type symbolUses struct {
	funcs   map[*Func]bool
	globals map[*Global]bool
}

func (u symbolUses) useFunc(f *Func) {
	if u.funcs[f] {
		return
	}
	u.funcs[f] = true
	for v := range f.Instructions() {
		if v.Op == OpCall {
			u.useFunc(v.Callee)
		}
		for _, arg := range v.Args {
			arg.visitGlobals(u.useGlobal)
		}
	}
}

func (u symbolUses) useGlobal(g *Global) {
	if u.globals[g] {
		return
	}
	if u.globals[g] = true; g.Init != nil {
		g.Init.visitGlobals(u.useGlobal)
	}
}
