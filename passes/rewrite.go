package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A rule looks at one instruction, and may add others ahead of it through b. It returns nil to leave
// the instruction as it is, the instruction itself after changing it, and otherwise what replaces it.
type rule func(b ir.Builder, v *ir.Value) *ir.Value

// erased is a rule's replacement for an instruction that has no result.
var erased = ir.Poison(ir.Void)

// rewrite applies a rule once to each instruction of m, in time linear in their number.
func rewrite(m *ir.Module, apply rule) (changed bool) {
	for _, f := range m.Funcs {
		changed = rewriteFunc(f, apply) || changed
	}
	return changed
}

// everywhere makes a pass of a rule.
func everywhere(apply rule) func(*ir.Module) bool {
	return func(m *ir.Module) bool { return rewrite(m, apply) }
}

func rewriteFunc(f *ir.Func, apply rule) (changed bool) {
	replaced := replacements{}
	for _, block := range definitionsFirst(f) {
		old := block.Values
		block.Values = make([]*ir.Value, 0, len(old))
		for _, v := range old {
			replaced.update(v)
			firstNew := f.NumValues()
			result := apply(ir.AtEnd(block), v)
			changed = changed || result != nil
			if result == nil || result == v {
				block.Values = append(block.Values, v)
				continue
			}
			if replaced[v] = result; result.ID >= firstNew && result.Block != nil {
				result.Name = v.Name
			}
		}
	}
	replaced.updateAll(f)
	return changed
}

// definitionsFirst orders f's blocks so that, in reachable code, only phis use values from later ones.
func definitionsFirst(f *ir.Func) []*ir.Block {
	order := f.ReversePostorder()
	if len(order) < len(f.Blocks) {
		order = append(order, slices.DeleteFunc(slices.Clone(f.Blocks), ir.Dominators(f).Reachable)...)
	}
	return order
}

// replacements maps removed instructions to what stands for them.
type replacements map[*ir.Value]*ir.Value

func (r replacements) update(v *ir.Value) {
	if len(r) == 0 {
		return
	}
	for i := range v.Args {
		for r[v.Args[i]] != nil {
			v.Args[i] = r[v.Args[i]]
		}
	}
}

func (r replacements) updateAll(f *ir.Func) {
	for v := range f.Instructions() {
		r.update(v)
	}
}
