// Package batch joins many cases into one module, since starting a compiler costs more than
// compiling a small kernel, and takes such a module apart again.
//
// Neighbours can change each other's code, so a batch holds only kernels that agree in their traits, and they share no
// function bodies. A batch that fails to build is halved until each culprit has been built alone, unless spirv-val's
// complaint points at one.
package batch

import (
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Linkable reports whether a case can share a module. Named metadata speaks for a whole module,
// and a case with neighbours is a test of just those.
func Linkable(c *kernel.Case) bool { return len(c.Module.Metadata) == 0 && !HasNeighbours(c) }

// Link returns one module that holds a copy of every case's, and the launches to go with it.
// Cases share declarations and nothing else. A lone case keeps its own module and names.
func Link(cases []*kernel.Case) (*ir.Module, []kernel.Launch) {
	if len(cases) == 1 {
		return cases[0].Module, []kernel.Launch{cases[0].Launch}
	}
	linked := ir.NewModule()
	launches := make([]kernel.Launch, len(cases))
	declared := map[string]bool{}
	// The printer refers to symbols by name, so a repeated declaration can simply be left out.
	isNew := func(name string) bool {
		seen := declared[name]
		declared[name] = true
		return !seen
	}
	for i, c := range cases {
		m := c.Module.Clone()
		for _, g := range m.Globals {
			if g.Init != nil {
				g.Name = prefix(i) + g.Name
			}
			if isNew(g.Name) {
				linked.Globals = append(linked.Globals, g)
			}
		}
		for _, f := range m.Funcs {
			if !f.IsDeclaration() {
				f.Name = prefix(i) + f.Name
			} else if first := linked.Func(f.Name); first != nil && len(first.Params) != len(f.Params) {
				f.Name += otherForm
			}
			if isNew(f.Name) {
				linked.Funcs = append(linked.Funcs, f)
			}
		}
		launches[i] = c.Launch
		launches[i].Kernel = prefix(i) + c.Kernel
	}
	return linked, launches
}

// otherForm sets apart an intrinsic that a module holds in two forms: opt gives the lifetime markers
// of older IR one parameter less. LLVM knows an intrinsic by the start of its name.
const otherForm = ".other"

const prefixFormat = "case%d_"

func prefix(i int) string { return fmt.Sprintf(prefixFormat, i) }

// Owner returns the index of the case that a function of a linked module came from.
func Owner(function string) (i int, ok bool) {
	_, err := fmt.Sscanf(function, prefixFormat, &i)
	return i, err == nil && i >= 0
}

// Unlink takes apart what a tool made of Link(cases): it returns each case with its new code.
func Unlink(linked *ir.Module, cases []*kernel.Case) ([]*kernel.Case, error) {
	parts := make([]*kernel.Case, len(cases))
	for i, c := range cases {
		own := prefix(i)
		if len(cases) == 1 {
			own = ""
		}
		entry := linked.Func(own + c.Kernel)
		if entry == nil {
			return nil, fmt.Errorf("kernel %s is gone", c.Kernel)
		}
		if len(cases) == 1 {
			return []*kernel.Case{c.WithModule(linked)}, nil
		}
		parts[i] = c.WithModule(extract(linked, entry, own))
	}
	return parts, nil
}

// reachableFrom returns a view of m with only the symbols that entry needs.
func reachableFrom(m *ir.Module, entry *ir.Func) *ir.Module {
	funcs, globals := map[*ir.Func]bool{}, map[*ir.Global]bool{}
	var visitValue func(*ir.Value)
	visitFunc := func(f *ir.Func) {
		funcs[f] = true
		for v := range f.Instructions() {
			visitValue(v)
		}
	}
	visitValue = func(v *ir.Value) {
		if v.Callee != nil && !funcs[v.Callee] {
			visitFunc(v.Callee)
		}
		if g := v.Global; g != nil && !globals[g] {
			globals[g] = true
			if g.Init != nil {
				visitValue(g.Init)
			}
		}
		for _, arg := range v.Args {
			if arg.IsConst() {
				visitValue(arg)
			}
		}
	}
	visitFunc(entry)
	return &ir.Module{
		Triple: m.Triple, DataLayout: m.DataLayout,
		Globals: slices.DeleteFunc(slices.Clone(m.Globals), func(g *ir.Global) bool { return !globals[g] }),
		Funcs:   slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !funcs[f] }),
	}
}
