package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Size says how large a case is.
type Size struct {
	Instructions int // in all functions, not counting "ret void"
	Fields       int // the scalars of the largest struct or array type
	Blocks       int
	WorkItems    int
}

// Measure returns the size of c.
func Measure(c *kernel.Case) Size {
	size := Size{WorkItems: c.WorkItems()}
	for _, f := range c.Module.Funcs {
		size.Blocks += len(f.Blocks)
	}
	for v := range c.Module.Instructions() {
		if v.Op != ir.OpRet || len(v.Args) > 0 {
			size.Instructions++
		}
	}
	visitTypes(c.Module, func(t *ir.Type) {
		if t.IsAggregate() {
			size.Fields = max(size.Fields, t.NumScalars())
		}
	})
	return size
}

// visitTypes visits each type that m's globals, instructions and attributes name, once per mention.
func visitTypes(m *ir.Module, visit func(*ir.Type)) {
	for _, g := range m.Globals {
		visit(g.Type)
	}
	for _, f := range m.Funcs {
		for _, param := range f.Params {
			for _, attr := range param.Attrs {
				if attr.Type != nil {
					visit(attr.Type)
				}
			}
		}
	}
	for v := range m.Instructions() {
		visit(v.Type)
		if v.Elem != nil {
			visit(v.Elem)
		}
		for _, arg := range v.Args {
			visit(arg.Type)
		}
	}
}

// A rank orders cases lexicographically. No part is negative, so every descent ends.
type rank struct {
	coarse coarseRank
	detail [numDetails]int
}

// A coarseRank is the part of a rank whose change may give a failed edit another chance.
type coarseRank [numCoarse]int

const (
	byInstructions = iota
	byStructure
	byWorkItems
	byOpcodes
	byTypes
	numCoarse
)

const (
	byOperands = iota
	byIdleParams
	bySharing
	byDecorations
	numDetails
)

func (r rank) less(other rank) bool {
	if r.coarse != other.coarse {
		return slices.Compare(r.coarse[:], other.coarse[:]) < 0
	}
	return slices.Compare(r.detail[:], other.detail[:]) < 0
}

// less orders states by rank, and then by how far they are from the canonical form.
func (s *state) less(other *state) bool {
	if s.rank != other.rank {
		return s.rank.less(other.rank)
	}
	return slices.Compare(s.untidy(), other.untidy()) < 0
}

func rankOf(c *kernel.Case) rank {
	var r rank
	size := Measure(c)
	r.coarse[byInstructions] = size.Instructions
	r.coarse[byStructure] = size.Blocks + len(c.Module.Funcs) + len(c.Module.Globals)
	r.coarse[byWorkItems] = size.WorkItems + c.Dims
	if c.Offset != [3]int{} {
		r.coarse[byWorkItems]++
	}
	for v := range c.Module.Instructions() {
		r.coarse[byStructure] += len(v.Blocks)
		r.coarse[byOpcodes] += opcodeCost(v) + count(promisesNoWrap(v))
		for _, arg := range v.Args {
			r.detail[byOperands] += operandCost(arg)
		}
	}
	visitTypes(c.Module, func(t *ir.Type) { r.coarse[byTypes] = min(r.coarse[byTypes]+typeCost(t), costCeiling) })
	for _, g := range c.Module.Globals {
		if g.Init != nil {
			r.detail[byOperands] += operandCost(g.Init)
		}
	}
	for _, f := range c.Module.Funcs {
		uses := countUses(f)
		for _, param := range f.Params {
			r.detail[byIdleParams] += count(uses[param.ID] == 0)
			r.detail[bySharing] += max(0, uses[param.ID]-1)
		}
	}
	r.detail[byDecorations] = len(listDecorations(&state{Case: c}, 0))
	return r
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func opcodeCost(v *ir.Value) int {
	switch {
	case v.Op == ir.OpPhi || v.Op == ir.OpCall || v.Op == ir.OpSwitch:
		return 4
	case v.Op == ir.OpAdd || v.Op == ir.OpFAdd || v.Op == ir.OpICmp && v.Pred == ir.EQ:
		return 1
	case v.Op == ir.OpLoad && v.Args[0].Op == ir.OpParam:
		return 2
	}
	return 3
}

// The costs of an operand.
const (
	costZero = iota
	costUndef
	costCounting
	costConstant
	costVariable
)

func operandCost(v *ir.Value) int {
	switch {
	case !v.IsConst() || v.Type.Kind == ir.KindPointer && v.Op != ir.OpZero:
		return costVariable
	case v.Op == ir.OpZero || (v.Op == ir.OpConstInt || v.Op == ir.OpConstFloat) && v.Bits == 0 && v.Wide == nil:
		return costZero
	case v.Op == ir.OpUndef:
		return costUndef
	case isCounting(v):
		return costCounting
	}
	return costConstant
}

// costCeiling keeps the cost of an absurd type from overflowing.
const costCeiling = 1 << 40

// typeCost falls with every step towards an unnamed struct of few i32, shallow fields first.
func typeCost(t *ir.Type) int {
	switch {
	case t.Kind == ir.KindVoid:
		return 0
	case t.Kind == ir.KindStruct:
		cost := 4 + count(t.Packed) + count(t.Name != "") + count(!slices.IsSortedFunc(t.Fields, compareFields))
		for _, field := range t.Fields {
			cost = min(cost+typeCost(field), costCeiling)
		}
		return cost
	case t.Elem != nil:
		elem := typeCost(t.Elem)
		return 5 + min(t.Len, costCeiling/elem)*elem
	case t.Equal(ir.I32):
		return 1
	case t.Equal(ir.Float) || t.Equal(globalPointer):
		return 2
	}
	return 3
}

func compareFields(a, b *ir.Type) int { return typeCost(a) - typeCost(b) }

// countUses returns how often each parameter and instruction of f is an operand, by ID.
func countUses(f *ir.Func) []int {
	uses := make([]int, f.NumValues())
	for v := range f.Instructions() {
		for _, arg := range v.Args {
			if !arg.IsConst() {
				uses[arg.ID]++
			}
		}
	}
	return uses
}
