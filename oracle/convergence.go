package oracle

import (
	"cmp"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// Lanes take part in one sub-group operation if they reach it through the same calls, and in the
// same iteration of each loop around it and around those calls.

// A loop is a natural loop.
type loop struct {
	id     int // indexes thread.iterations
	header *ir.Block
	body   []bool // by block ID
}

// A loopNest is the loops of one function. Its slices go by block ID.
type loopNest struct {
	rank        []int     // in reverse postorder
	around      [][]*loop // outermost first
	breaksFrom  [][]*loop // the loops of which only some exits lead to the block
	irreducible bool
}

func (m *machine) nestOf(f *ir.Func) *loopNest {
	n := m.subGroups.nests[f]
	if n != nil {
		return n
	}
	n = &loopNest{rank: make([]int, f.NumBlocks()), around: make([][]*loop, f.NumBlocks()), breaksFrom: make([][]*loop, f.NumBlocks())}
	m.subGroups.nests[f] = n
	order, latches, preds := f.ReversePostorder(), latchesByHeader(f), f.Predecessors()
	for i, b := range order {
		n.rank[b.ID] = i
	}
	for _, header := range order {
		if len(latches[header]) == 0 {
			continue
		}
		m.charge(len(order))
		l := &loop{id: m.subGroups.loops, header: header, body: loopBody(header, latches[header], preds)}
		m.subGroups.loops++
		n.irreducible = n.irreducible || l.body[f.Blocks[0].ID]
		for _, b := range order {
			if l.body[b.ID] {
				n.around[b.ID] = append(n.around[b.ID], l)
			}
		}
		n.findBreaks(l, order)
	}
	return n
}

// findBreaks marks the blocks between a loop's exits and where those meet.
func (n *loopNest) findBreaks(l *loop, order []*ir.Block) {
	var exits []*ir.Block
	for _, b := range order {
		for _, next := range b.Successors() {
			if l.body[b.ID] && !l.body[next.ID] && next.Terminator().Op != ir.OpUnreachable && !slices.Contains(exits, next) {
				exits = append(exits, next)
			}
		}
	}
	if len(exits) < 2 {
		return
	}
	reachedBy := make([]int, len(n.rank))
	for _, exit := range exits {
		reached := make([]bool, len(n.rank))
		reached[exit.ID] = true
		for _, b := range order[n.rank[exit.ID]:] {
			if reached[b.ID] {
				reachedBy[b.ID]++
				for _, next := range b.Successors() {
					reached[next.ID] = true
				}
			}
		}
	}
	for id, count := range reachedBy {
		if count > 0 && count < len(exits) {
			n.breaksFrom[id] = append(n.breaksFrom[id], l)
		}
	}
}

// countIteration follows a branch that the running work-item has just taken.
func (m *machine) countIteration(branch *inst) {
	t, from := m.thread, branch.v.Block
	to := m.code[t.pc].v.Block
	for _, l := range m.nestOf(to.Func).around[to.ID] {
		if l.header == to {
			t.iterations = append(t.iterations, make([]int, max(l.id+1-len(t.iterations), 0))...)
			if t.iterations[l.id]++; !l.body[from.ID] {
				t.iterations[l.id] = 1
			}
		}
	}
}

func (t *thread) iteration(l *loop) int {
	if l.id >= len(t.iterations) {
		return 0
	}
	return t.iterations[l.id]
}

// position returns where a waiting work-item stands in the frame at a depth.
func (t *thread) position(depth int) *ir.Value {
	if depth+1 < len(t.frames) {
		return t.frames[depth+1].call.v
	}
	return t.barrier.v
}

// compareProgress orders two waiting lanes so that one never comes after a lane that it may yet meet.
func (m *machine) compareProgress(a, b *thread) int {
	for depth := range a.frames {
		x, y := a.position(depth), b.position(depth)
		n := m.nestOf(x.Block.Func)
		if n.irreducible {
			m.at = a.barrier
			unsupported("sub-group operations in a function with a loop that has two entries")
		}
		xs, ys := n.around[x.Block.ID], n.around[y.Block.ID]
		for ; len(xs) > 0 && len(ys) > 0 && xs[0] == ys[0]; xs, ys = xs[1:], ys[1:] {
			if order := cmp.Compare(a.iteration(xs[0]), b.iteration(xs[0])); order != 0 {
				return order
			}
		}
		// All of a loop that only one is in stands where its header does.
		rank := func(v *ir.Value, loops []*loop) int {
			if len(loops) > 0 {
				return n.rank[loops[0].header.ID]
			}
			return n.rank[v.Block.ID]
		}
		if x != y {
			return cmp.Or(cmp.Compare(rank(x, xs), rank(y, ys)), cmp.Compare(slices.Index(x.Block.Values, x), slices.Index(x.Block.Values, y)))
		}
	}
	return 0
}

// checkMeeting refuses a meeting whose members are up to the compiler. The code that a break leads
// to may run in each iteration, or once after the loop.
func (m *machine) checkMeeting(first *thread, active []*thread) {
	if first.meeting.uniform {
		return // the kernel promises that all meet
	}
	for depth := range first.frames {
		b := first.position(depth).Block
		for _, l := range m.nestOf(b.Func).breaksFrom[b.ID] {
			if slices.ContainsFunc(active, func(t *thread) bool { return t != nil && t.iteration(l) != first.iteration(l) }) {
				unsupported("which lanes meet after they break out of a loop in different iterations")
			}
		}
	}
}
