package gen

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file recognises the features that the aggregates profile lacks.

func operationFeatures(v *ir.Value) Features {
	var s Features
	s.addIf(isOdd(v.Type), fOddWidth)
	if v.Op.IsAtomic() {
		s = s.union(setOf(fAtomics, fAtomicInstructions))
		s.addIf(isFloat(v.Type) || v.Op == ir.OpAtomicStore && isFloat(v.Args[0].Type), fFloatAtomics)
	}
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
		s = s.union(builtinFeatures(v))
	}
	return s
}

func builtinFeatures(call *ir.Value) Features {
	builtin, result := ops.Find(call.Callee.Name), call.Type
	workGroup := strings.Contains(builtin.Spelling, "work_group") ||
		strings.HasPrefix(builtin.Spelling, "__spirv_Group") && len(call.Args) > 0 && call.Args[0].Bits == scopeWorkGroup
	_, older := intrinsicFeatures[builtin.Name]
	switch {
	case builtin.Intrinsic && (older && !isVector(result) || builtin.Name == "fabs"): // any float operation is tamed with fabs
		return Features{}
	case builtin.Name == "printf":
		return setOf(fPrintf)
	case builtin.Name == "assume" || builtin.Name == "expect":
		return setOf(fAssumptions)
	case strings.Contains(builtin.Spelling, "_half") && (builtin.Name == "vload" || builtin.Name == "vstore"):
		return setOf(fHalfAccess)
	case builtin.Name == "vload" || builtin.Name == "vstore":
		return setOf(fVectorAccess)
	case builtin.Name == "async_work_group_copy" || builtin.Name == "wait_group_events":
		return setOf(fAsyncCopy)
	case builtin.Name == "group_rotate":
		return setOf(fSubGroups, fRotate)
	case strings.HasPrefix(builtin.Spelling, "intel_sub_group") || builtin.Effect == ops.Exchanges && strings.Contains(builtin.Spelling, "INTEL"):
		return setOf(fSubGroups, fIntelSubGroups)
	case strings.HasPrefix(builtin.Name, "atomic_"):
		return setOf(fAtomics)
	case builtin.Effect == ops.Exchanges && workGroup:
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

// isFormat reports whether a global is the format of a printf or a string that it prints, and so no data of the kernel's.
func isFormat(m *ir.Module, global *ir.Global) bool {
	if !global.Constant {
		return false
	}
	for v := range m.Instructions() {
		if v.Op == ir.OpCall && ops.Find(v.Callee.Name).Name == "printf" && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Global == global }) {
			return true
		}
	}
	return false
}

// holdsEvent reports whether v makes or keeps the event of an asynchronous copy, which is no data.
func holdsEvent(v *ir.Value) bool {
	return v.Type == ir.Event || v.Elem == ir.Event || v.Op == ir.OpStore && v.Args[0].Type == ir.Event
}
