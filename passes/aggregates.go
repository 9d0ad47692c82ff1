package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

func flattenExtract(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpExtractValue || len(v.Indices) < 2 {
		return nil
	}
	return extractByLevels(b, v.Args[0], v.Indices)
}

func extractByLevels(b ir.Builder, aggregate *ir.Value, path []int) *ir.Value {
	for _, i := range path {
		aggregate = extract(b, aggregate, i)
	}
	return aggregate
}

func foldExtracts(m *ir.Module) (changed bool) {
	for _, f := range m.Funcs {
		dom := ir.Dominators(f)
		folded := rewriteFunc(f, func(b ir.Builder, v *ir.Value) *ir.Value {
			// In unreachable code a chain of inserts may be a cycle.
			if v.Op != ir.OpExtractValue || !dom.Reachable(v.Block) {
				return nil
			}
			if from := v.Args[0]; from.Op != ir.OpInsertValue && !from.IsConst() {
				return nil
			}
			return lookUp(b, v.Args[0], v.Indices)
		})
		if folded {
			removeUnusedInserts(f)
			changed = true
		}
	}
	return changed
}

// lookUp returns the member at path without extracting from any insert.
func lookUp(b ir.Builder, aggregate *ir.Value, path []int) *ir.Value {
	for len(path) > 0 && aggregate.Op == ir.OpInsertValue {
		written := aggregate.Indices
		switch shared := min(len(path), len(written)); {
		case !slices.Equal(path[:shared], written[:shared]):
			aggregate = aggregate.Args[0]
		case len(written) <= len(path):
			aggregate, path = aggregate.Args[1], path[shared:]
		default: // the insert changes a part of the member
			t := aggregate.Type.Member(path...)
			return assemble(b, t, func(_ int, leaf ir.Leaf) *ir.Value {
				return lookUp(b, aggregate, slices.Concat(path, leaf.Path))
			})
		}
	}
	return extractByLevels(b, aggregate, path)
}

func removeUnusedInserts(f *ir.Func) {
	used := make([]bool, f.NumValues())
	var work []*ir.Value
	for v := range f.Instructions() {
		if v.Op != ir.OpInsertValue {
			used[v.ID], work = true, append(work, v)
		}
	}
	for i := 0; i < len(work); i++ { // each insert found adds work
		for _, arg := range work[i].Args {
			if arg.Op == ir.OpInsertValue && !used[arg.ID] {
				used[arg.ID], work = true, append(work, arg)
			}
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return !used[v.ID] })
	}
}

func rebuildInsertBase(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpInsertValue || v.Args[0].IsConst() || v.Args[0].Op == ir.OpInsertValue {
		return nil
	}
	v.Args[0] = rebuild(b, v.Args[0])
	return v
}

func isConstantAggregate(v *ir.Value) bool {
	return v.Type.IsAggregate() && v.IsConst() && !isUndefined(v)
}

func materializeConstants(m *ir.Module) (changed bool) {
	materialize := func(b ir.Builder, v *ir.Value) *ir.Value {
		if !isConstantAggregate(v) {
			return v
		}
		changed = true
		return rebuild(b, v)
	}
	for _, v := range slices.Collect(m.Instructions()) {
		if isAggregatePhi(v) {
			v.Args = perEdge(v, materialize)
			continue
		}
		for i, arg := range v.Args {
			v.Args[i] = materialize(ir.Before(v), arg)
		}
	}
	return changed
}

func zeroUndefined(_ ir.Builder, v *ir.Value) (result *ir.Value) {
	if callsBuiltin(v, "lifetime.start", "lifetime.end") { // a marker takes poison, but not null
		return nil
	}
	for i, arg := range v.Args {
		if v.Args[i] = zeroed(arg); v.Args[i] != arg {
			result = v
		}
	}
	return result
}

// zeroed returns v itself unless it is a constant that has undef or poison in it.
func zeroed(v *ir.Value) *ir.Value {
	if isUndefined(v) {
		return ir.Zero(v.Type)
	}
	if !v.IsConst() || len(v.Args) == 0 {
		return v
	}
	copied := *v
	copied.Args = make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		copied.Args[i] = zeroed(arg)
	}
	if slices.Equal(copied.Args, v.Args) {
		return v
	}
	return &copied
}
