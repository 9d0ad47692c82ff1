package batch

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Queue sorts items into batches whose cases can share a module.
type Queue[T any] struct {
	Size int // the most in a batch
	open []openBatch[T]
}

type openBatch[T any] struct {
	traits traits
	items  []T
}

// Add puts an item in the batch that suits its case, and hands that batch over if it can take no more.
func (q *Queue[T]) Add(item T, c *kernel.Case) (full []T) {
	if q.Size == 1 || !Linkable(c) || isLarge(c) {
		return []T{item}
	}
	t := traitsOf(c)
	i := slices.IndexFunc(q.open, func(b openBatch[T]) bool { return b.traits == t })
	if i < 0 {
		i, q.open = len(q.open), append(q.open, openBatch[T]{traits: t})
	}
	if q.open[i].items = append(q.open[i].items, item); len(q.open[i].items) == q.Size {
		full = q.open[i].items
		q.open = slices.Delete(q.open, i, i+1)
	}
	return full
}

// Next hands over the partly filled batch that has waited longest, or nil if the queue is empty.
func (q *Queue[T]) Next() []T {
	if len(q.open) == 0 {
		return nil
	}
	items := q.open[0].items
	q.open = slices.Delete(q.open, 0, 1)
	return items
}

// traits are what a kernel imposes on its neighbours in a module.
type traits struct {
	build          kernel.Build
	needsSPIRV14   bool // the translator raises the whole module's version
	contractionOff bool // IGC switches contraction off for the whole module
	programScope   bool // constant and global variables add an argument to every kernel
	realCalls      bool // one function that is not inlined changes IGC's pipeline
}

func traitsOf(c *kernel.Case) traits {
	t := traits{build: c.Build}
	t.programScope = slices.ContainsFunc(c.Module.Globals, func(g *ir.Global) bool {
		return g.Init != nil && g.Space != ir.SpaceLocal
	})
	for v := range c.Module.Instructions() {
		switch {
		case v.Op.IsBinary() && v.Flags&(ir.NUW|ir.NSW) != 0,
			v.Op == ir.OpICmp && v.Args[0].Type.Kind == ir.KindPointer:
			t.needsSPIRV14 = c.Build.SPIRVVersion == ""
		case v.Op == ir.OpFAdd || v.Op == ir.OpFSub:
			t.contractionOff = t.contractionOff || v.Args[0].Op == ir.OpFMul || v.Args[1].Op == ir.OpFMul
		case v.Op == ir.OpCall && v.Callee.Attrs.Has("noinline"):
			t.realCalls = true
		}
	}
	return t
}

// largeSize is the number of instructions from which a case is built alone. It has little to gain from sharing a
// start-up, and its build may time out, and take its neighbours' with it.
const largeSize = 2000

func isLarge(c *kernel.Case) bool {
	n := 0
	for range c.Module.Instructions() {
		n++
	}
	return n >= largeSize
}
