package oracle

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// backEdgesAround returns the edges that repeat a loop containing one of the given blocks.
func backEdgesAround(f *ir.Func, inside []*ir.Block) map[[2]*ir.Block]bool {
	edges, preds := map[[2]*ir.Block]bool{}, f.Predecessors()
	for header, latches := range latchesByHeader(f) {
		body := loopBody(header, latches, preds)
		if slices.ContainsFunc(inside, func(b *ir.Block) bool { return body[b.ID] }) {
			for _, latch := range latches {
				edges[[2]*ir.Block{latch, header}] = true
			}
		}
	}
	return edges
}

// loopBody returns, by ID, the blocks that reach a latch without passing the header, and the header.
func loopBody(header *ir.Block, latches []*ir.Block, preds [][]*ir.Block) []bool {
	body := make([]bool, len(preds))
	body[header.ID] = true
	for work := slices.Clone(latches); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if !body[b.ID] {
			body[b.ID] = true
			work = append(work, preds[b.ID]...)
		}
	}
	return body
}

// latchesByHeader returns, for each block that starts a loop, the blocks that branch back to it.
func latchesByHeader(f *ir.Func) map[*ir.Block][]*ir.Block {
	const unseen, open, closed = 0, 1, 2
	latches, state := map[*ir.Block][]*ir.Block{}, make([]uint8, f.NumBlocks())
	var visit func(*ir.Block)
	visit = func(b *ir.Block) {
		state[b.ID] = open
		for _, next := range b.Successors() {
			switch state[next.ID] {
			case unseen:
				visit(next)
			case open:
				latches[next] = append(latches[next], b)
			}
		}
		state[b.ID] = closed
	}
	visit(f.Blocks[0])
	return latches
}
