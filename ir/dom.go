package ir

import "slices"

// A DomTree says which blocks of a function dominate which. It is stale once an edge changes.
type DomTree struct {
	order []*Block  // the reachable blocks in reverse postorder
	nodes []domNode // by block ID
}

type domNode struct {
	parent      *Block
	rank        int // 1 + the place in order; 0 if unreachable
	first, size int // the subtree's range in a preorder walk
}

// Dominators returns the dominator tree of a function that has a body.
func Dominators(f *Func) *DomTree {
	d := &DomTree{order: f.ReversePostorder(), nodes: make([]domNode, f.numBlocks)}
	for i, b := range d.order {
		d.nodes[b.ID].rank = i + 1
	}
	d.findParents(f.Predecessors())
	for _, b := range slices.Backward(d.order) {
		node := &d.nodes[b.ID]
		node.size++
		if node.parent != nil {
			d.nodes[node.parent.ID].size += node.size
		}
	}
	used := make([]int, f.numBlocks) // how much of each block's range its children have taken
	for _, b := range d.order {
		if node := &d.nodes[b.ID]; node.parent != nil {
			node.first = d.nodes[node.parent.ID].first + 1 + used[node.parent.ID]
			used[node.parent.ID] += node.size
		}
	}
	return d
}

// findParents is the iteration of Cooper, Harvey and Kennedy.
func (d *DomTree) findParents(preds [][]*Block) {
	for changed := len(d.order) > 0; changed; {
		changed = false
		for _, b := range d.order[1:] {
			var parent *Block
			for _, pred := range preds[b.ID] {
				if pred == d.order[0] || d.nodes[pred.ID].parent != nil {
					parent = d.commonAncestor(parent, pred)
				}
			}
			if d.nodes[b.ID].parent != parent {
				d.nodes[b.ID].parent, changed = parent, true
			}
		}
	}
}

func (d *DomTree) commonAncestor(a, b *Block) *Block {
	for a != nil && a != b {
		if d.nodes[a.ID].rank > d.nodes[b.ID].rank {
			a = d.nodes[a.ID].parent
		} else {
			b = d.nodes[b.ID].parent
		}
	}
	return b
}

// Reachable reports whether some path leads from the entry block to b.
func (d *DomTree) Reachable(b *Block) bool { return d.nodes[b.ID].rank > 0 }

// Parent returns b's immediate dominator, or nil for the entry block and unreachable ones.
func (d *DomTree) Parent(b *Block) *Block { return d.nodes[b.ID].parent }

// Dominates reports whether every path from the entry block to b includes a. So a block dominates
// itself, and every block dominates an unreachable one.
func (d *DomTree) Dominates(a, b *Block) bool {
	above, below := &d.nodes[a.ID], &d.nodes[b.ID]
	return below.rank == 0 || above.first <= below.first && below.first < above.first+above.size
}

// Available reports whether def may be an operand of an instruction that stands where user does.
// For a phi's operand, ask about the terminator of the block that the edge comes from.
func (d *DomTree) Available(def, user *Value) bool {
	switch def.Block {
	case nil:
		return true
	case user.Block:
		return slices.Index(def.Block.Values, def) < slices.Index(def.Block.Values, user)
	}
	return d.Dominates(def.Block, user.Block)
}

// ReversePostorder returns f's reachable blocks, each after all that dominate it.
func (f *Func) ReversePostorder() []*Block {
	if f.IsDeclaration() {
		return nil
	}
	type visit struct {
		block *Block
		left  []*Block
	}
	entry, seen := f.Blocks[0], make([]bool, f.numBlocks)
	order, stack := make([]*Block, 0, len(f.Blocks)), []visit{{entry, entry.Successors()}}
	seen[entry.ID] = true
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			order, stack = append(order, top.block), stack[:len(stack)-1]
			continue
		}
		next := top.left[len(top.left)-1]
		top.left = top.left[:len(top.left)-1]
		if !seen[next.ID] {
			seen[next.ID] = true
			stack = append(stack, visit{next, next.Successors()})
		}
	}
	slices.Reverse(order)
	return order
}
