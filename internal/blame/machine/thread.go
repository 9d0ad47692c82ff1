package machine

import (
	"cmp"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

type threadState uint8

const (
	ready     threadState = iota // as it also is after it has let the others run
	atBarrier                    // or at a work-group function
	ended
)

// A thread runs the items of one sub-group in step. Those furthest behind run first, which is how
// items that have diverged meet again.
type thread struct {
	index  int
	items  []*item
	active []*item // those that execute the current instruction, lowest lane first
	state  threadState
	yields bool // it may be waiting for another thread
}

// run executes until the thread ends, yields or reaches a barrier.
func (t *thread) run(m *machine) {
	for t.yields = false; t.state == ready && !t.yields && m.err == nil; {
		if t.pick(); len(t.active) == 0 {
			t.state = ended
			return
		}
		// Only a call, a return or a branch can part the items.
		first := t.active[0]
		for fr := first.top; first.top == fr && t.state == ready && m.err == nil; {
			v := fr.block.Values[fr.next]
			for _, it := range t.active {
				it.step(v)
			}
			if len(v.Blocks) > 0 || v.Op == ir.OpRet {
				break
			}
		}
	}
}

func (t *thread) pick() {
	t.active = t.active[:0]
	for _, it := range t.items {
		order := 0
		if len(it.frames) == 0 {
			continue
		} else if len(t.active) > 0 {
			order = it.comparePlaces(t.active[0])
		}
		if order < 0 {
			t.active = t.active[:0]
		}
		if order <= 0 {
			t.active = append(t.active, it)
		}
	}
}

// comparePlaces orders two items by how far they have come. One that is inside a call is behind one that has returned.
func (it *item) comparePlaces(other *item) int {
	for i := range min(len(it.frames), len(other.frames)) {
		a, b := it.frames[i], other.frames[i]
		if order := cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.next, b.next)); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(other.frames), len(it.frames))
}

// A blockOrder ranks a function's blocks so that every edge leads forward, with a loop's blocks
// together. An edge back to a loop's header leads to a rank just behind them.
type blockOrder struct {
	entry, again map[*ir.Block]int
	predecessors map[*ir.Block][]*ir.Block
	ranks        int
}

func orderBlocks(f *ir.Func) *blockOrder {
	o := &blockOrder{entry: map[*ir.Block]int{}, again: map[*ir.Block]int{}, predecessors: map[*ir.Block][]*ir.Block{}}
	var postorder []*ir.Block
	var visit func(*ir.Block)
	visit = func(b *ir.Block) {
		for _, next := range b.Values[len(b.Values)-1].Blocks {
			if o.predecessors[next] = append(o.predecessors[next], b); len(o.predecessors[next]) == 1 {
				visit(next)
			}
		}
		postorder = append(postorder, b)
	}
	visit(f.Blocks[0])
	slices.Reverse(postorder)
	o.place(postorder)
	return o
}

// place ranks blocks that are in reverse postorder. Those among them that lead back to the first are its loop.
func (o *blockOrder) place(blocks []*ir.Block) {
	open := map[*ir.Block]bool{}
	for _, b := range blocks {
		open[b] = true
	}
	for i, header := range blocks {
		if !open[header] {
			continue
		}
		o.entry[header], o.ranks, open[header] = o.ranks, o.ranks+1, false
		inside := map[*ir.Block]bool{}
		for pending := []*ir.Block{header}; len(pending) > 0; pending = pending[1:] {
			for _, b := range o.predecessors[pending[0]] {
				if open[b] {
					open[b], inside[b], pending = false, true, append(pending, b)
				}
			}
		}
		if len(inside) > 0 {
			o.place(slices.DeleteFunc(slices.Clone(blocks[i:]), func(b *ir.Block) bool { return !inside[b] }))
		}
		o.again[header], o.ranks = o.ranks, o.ranks+1
	}
}

// follow returns the rank of an item that takes an edge.
func (o *blockOrder) follow(from, to *ir.Block) int {
	if o.entry[to] <= o.entry[from] {
		return o.again[to]
	}
	return o.entry[to]
}
