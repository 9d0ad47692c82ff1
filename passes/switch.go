package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

func lowerSwitches(m *ir.Module) (changed bool) {
	for _, v := range slices.Collect(m.Instructions()) {
		if v.Op == ir.OpSwitch {
			lowerSwitch(v)
			changed = true
		}
	}
	return changed
}

// lowerSwitch makes a chain of tests. No block of it has two edges to one target: the Khronos
// translator turns a phi with such edges into invalid SPIR-V.
func lowerSwitch(v *ir.Value) {
	head, otherwise := v.Block, v.Blocks[0]
	head.Remove(v)
	block := head
	for i := 1; i < len(v.Args); i++ {
		if v.Blocks[i] == otherwise {
			moveEdge(otherwise, head, nil)
			continue
		}
		b, next := ir.AtEnd(block), block.NewBlockAfter("case")
		b.CondBr(b.Compare(ir.EQ, v.Args[0], v.Args[i]), v.Blocks[i], next)
		moveEdge(v.Blocks[i], head, block)
		block = next
	}
	ir.AtEnd(block).Br(otherwise)
	moveEdge(otherwise, head, block)
}

// moveEdge tells target's phis that one edge from old now comes from another block, or is gone if that is nil.
func moveEdge(target, old, from *ir.Block) {
	for _, phi := range target.Phis() {
		if i := slices.Index(phi.Blocks, old); from != nil {
			phi.Blocks[i] = from
		} else {
			phi.Args, phi.Blocks = slices.Delete(phi.Args, i, i+1), slices.Delete(phi.Blocks, i, i+1)
		}
	}
}
