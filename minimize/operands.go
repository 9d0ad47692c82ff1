package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// listOpcodes moves arithmetic towards add, and comparisons towards eq.
func listOpcodes(s *state, _ int) []edit {
	return editEach(s, func(v *ir.Value) bool {
		return (v.Op.IsBinary() || v.Op == ir.OpICmp) && opcodeCost(v) > 1
	}, func(_ *workingCopy, v *ir.Value) bool {
		switch {
		case v.Op == ir.OpICmp:
			v.Pred = ir.EQ
		case v.Type.Scalar().Kind == ir.KindFloat:
			v.Op = ir.OpFAdd
		default:
			v.Op = ir.OpAdd
		}
		v.Flags &= noWrap
		return true
	})
}

// isFreeOperand reports whether operand i of v may be any constant of its type.
// The constants given to a builtin such as barrier or memcpy are part of what the call means.
func isFreeOperand(v *ir.Value, i int) bool {
	isMode := v.Op == ir.OpCall && v.Callee.IsDeclaration() && v.Type.Kind == ir.KindVoid && v.Args[i].IsConst()
	return !isPointer(v.Args[i]) && (v.Op != ir.OpSwitch || i == 0) && v.Op != ir.OpAlloca && !isMode
}

// setOperand also changes a phi's other entries for the same block, which must agree.
func setOperand(v *ir.Value, i int, with *ir.Value) {
	for j := range v.Args {
		if j == i || v.Op == ir.OpPhi && v.Blocks[j] == v.Blocks[i] {
			v.Args[j] = with
		}
	}
}

// listOperands offers the nth simpler value for each operand that costs more than cost.
func listOperands(s *state, cost, n int, simpler func(d *workingCopy, old *ir.Value) *ir.Value) []edit {
	var edits []edit
	for _, f := range s.Module.Funcs {
		uses := countUses(f)
		for v := range f.Instructions() {
			for i, arg := range v.Args {
				// An instruction with one use goes when it becomes an input or is folded.
				if !isFreeOperand(v, i) || operandCost(arg) <= cost || arg.Block != nil && uses[arg.ID] == 1 {
					continue
				}
				edits = append(edits, editAt(v, 2*i+n, func(d *workingCopy, v *ir.Value) bool {
					if i >= len(v.Args) || operandCost(v.Args[i]) <= cost {
						return false
					}
					with := simpler(d, v.Args[i])
					if with != nil {
						setOperand(v, i, with)
					}
					return with != nil
				}))
			}
		}
	}
	return edits
}

func listZeros(s *state, _ int) []edit {
	edits := listOperands(s, costZero, 0, func(_ *workingCopy, old *ir.Value) *ir.Value { return ir.Zero(old.Type) })
	return append(edits, listInitializers(s, costZero, ir.Zero)...)
}

// listConstants counts 1, 2, 3 through what cannot be zero, and else gives an argument's use its value.
func listConstants(s *state, _ int) []edit {
	count := func(t *ir.Type) *ir.Value {
		if !isData(t) {
			return nil
		}
		return counting(t, 1)
	}
	return slices.Concat(
		listOperands(s, costCounting, 0, func(_ *workingCopy, old *ir.Value) *ir.Value { return count(old.Type) }),
		listOperands(s, costConstant, 1, func(d *workingCopy, old *ir.Value) *ir.Value {
			if !isData(old.Type) {
				return nil
			}
			return decode(old.Type, d.valueOf(old))
		}),
		listInitializers(s, costCounting, count),
	)
}

func listInitializers(s *state, cost int, simpler func(*ir.Type) *ir.Value) []edit {
	var edits []edit
	for i, g := range s.Module.Globals {
		if g.Init == nil || operandCost(g.Init) <= cost || g.Space == ir.SpaceLocal || !isData(g.Type) {
			continue
		}
		edits = append(edits, edit{key{at: ref{g.Name, -1}}, func(d *workingCopy) bool {
			copied := d.Module.Globals[i]
			copied.Init = simpler(copied.Type)
			return true
		}})
	}
	return edits
}

// listSharedArguments gives each further use of a scalar argument an argument of its own.
func listSharedArguments(s *state, _ int) []edit {
	var edits []edit
	used := map[*ir.Value]bool{}
	for v := range s.Func().Instructions() {
		for i, arg := range v.Args {
			if arg.Op != ir.OpParam || !isArgumentType(arg.Type) {
				continue
			}
			if used[arg] {
				edits = append(edits, editAt(v, i, func(d *workingCopy, v *ir.Value) bool {
					if i >= len(v.Args) || v.Args[i].Op != ir.OpParam || !isArgumentType(v.Args[i].Type) {
						return false
					}
					setOperand(v, i, d.scalar(d.Func(), v.Args[i].Type, d.valueOf(v.Args[i])))
					return true
				}))
			}
			used[arg] = true
		}
	}
	return edits
}
