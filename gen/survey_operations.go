package gen

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file recognises the features that the aggregates profile lacks.

func operationFeatures(v *ir.Value) Features {
	var s Features
	s.addIf(isOdd(v.Type), fOddWidth)
	s.addIf(v.Op.IsAtomic(), fAtomics)
	switch domain := ops.Instruction(v.Op.String()).Domain; {
	case domain == ops.Divisor:
		s.addIf(isVector(v.Type) || v.Type.Bits == 64, fFullDivision)
	case v.Op == ir.OpFDiv:
		s.add(fInexactMath)
	case v.Op == ir.OpPtrToInt, v.Op == ir.OpIntToPtr, v.Op == ir.OpICmp && isPointer(v.Args[0].Type):
		s.add(fPointerCasts)
	case v.Op == ir.OpAlloca:
		s.addIf(isOverAligned(v.Elem, v.Align), fOverAligned)
	case v.Op == ir.OpCall && v.Callee.IsDeclaration():
		s = s.union(builtinFeatures(ops.Find(v.Callee.Name), v.Type))
	}
	return s
}

func builtinFeatures(builtin ops.Builtin, result *ir.Type) Features {
	_, older := intrinsicFeatures[builtin.Name]
	switch {
	case builtin.Intrinsic && (older && !isVector(result) || builtin.Name == "fabs"): // any float operation is tamed with fabs
		return Features{}
	case builtin.Name == "printf":
		return setOf(fPrintf)
	case strings.HasPrefix(builtin.Name, "atomic_"):
		return setOf(fAtomics)
	case builtin.Effect == ops.Exchanges && strings.Contains(builtin.Spelling, "work_group"):
		return setOf(fGroupFunctions)
	case builtin.Effect == ops.Exchanges || strings.Contains(builtin.Name, "sub_group"):
		return setOf(fSubGroups)
	}
	if f, ok := featureOfRow(builtin.Row); ok {
		return setOf(f)
	}
	return Features{}
}

func backendFeatures(f *ir.Func) Features {
	var s Features
	for _, attachment := range f.Metadata {
		if node := attachment.Node; attachment.Name == requiredSize && node != nil && len(node.Elems) == 1 && node.Elems[0] != nil && node.Elems[0].Const != nil {
			required, ok := requiredSizes[node.Elems[0].Const.Bits]
			s.addIf(ok, required)
		}
	}
	return s
}

// isFormat reports whether a global is the format of a printf, and so no data of the kernel's.
func isFormat(m *ir.Module, global *ir.Global) bool {
	if !global.Constant {
		return false
	}
	for v := range m.Instructions() {
		if v.Op == ir.OpCall && len(v.Args) > 0 && v.Args[0].Global == global && ops.Find(v.Callee.Name).Name == "printf" {
			return true
		}
	}
	return false
}
