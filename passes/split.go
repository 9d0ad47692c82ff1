package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

func splitLoad(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpLoad || !v.Type.IsAggregate() {
		return nil
	}
	return accessOf(v).loadLeaves(b)
}

func splitStore(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpStore || !v.Args[0].Type.IsAggregate() {
		return nil
	}
	accessOf(v).storeLeaves(b, v.Args[0])
	return erased
}

func splitSelect(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpSelect || !v.Type.IsAggregate() {
		return nil
	}
	yes, no := takeApart(b, v.Args[1]), takeApart(b, v.Args[2])
	return assemble(b, v.Type, func(n int, _ ir.Leaf) *ir.Value { return b.Select(v.Args[0], yes[n], no[n]) })
}

func isAggregatePhi(v *ir.Value) bool { return v.Op == ir.OpPhi && v.Type.IsAggregate() }

func splitPhis(m *ir.Module) (changed bool) {
	for _, f := range m.Funcs {
		replaced := replacements{}
		for _, phi := range slices.Collect(f.Instructions()) {
			if isAggregatePhi(phi) {
				replaced[phi], changed = splitPhi(phi), true
			}
		}
		replaced.updateAll(f)
	}
	return changed
}

// splitPhi removes an aggregate phi, and returns its value as assembled from a phi for each leaf.
func splitPhi(phi *ir.Value) *ir.Value {
	block, incoming := phi.Block, perEdge(phi, takeApart)
	b := ir.Before(block.Values[len(block.Phis())])
	whole := assemble(b, phi.Type, func(n int, leaf ir.Leaf) *ir.Value {
		part := b.Phi(leaf.Type)
		for i, from := range phi.Blocks {
			part.AddIncoming(incoming[i][n], from)
		}
		return part
	})
	block.Remove(phi)
	if !whole.IsConst() {
		whole.Name = phi.Name
	}
	return whole
}
