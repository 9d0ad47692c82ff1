package gen

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// FeaturesOf returns the features that a valid case contains, whoever made it. For a minimized
// reproducer these are the features that its bug depends on. It never returns "opt", nor a
// feature that leaves no mark of its own, such as "edge-values" or "peephole".
func FeaturesOf(c *kernel.Case) Features {
	s := survey{calls: map[*ir.Func]int{}}
	s.Features = buildFeatures(c.Build)
	s.addIf(c.Dims > 1, fDimensions)
	s.addIf(c.Global != c.Local, fGroups)
	for _, global := range c.Module.Globals {
		if !isFormat(c.Module, global) {
			s.global(global)
		}
	}
	for _, f := range c.Module.Funcs {
		if !f.IsDeclaration() {
			s.function(f)
		}
	}
	return s.Features
}

func buildFeatures(b kernel.Build) Features {
	var s Features
	s.addIf(strings.Contains(b.Options, optDisable), fOptDisable)
	s.addIf(strings.Contains(b.Options, largeGRF), fLargeGRF)
	s.addIf(strings.Contains(b.Options, stackCalls), fStackCall)
	s.addIf(strings.Contains(b.Options, mathOptions), fMathOptions)
	s.addIf(strings.Contains(b.Options, largeBuffers), fLargeBuffers)
	s.addIf(strings.Contains(b.Options, relaxedMath), fRelaxedMath)
	s.addIf(b.FP64Emulation, fFP64Emulation)
	s.addIf(b.SIMD == 8, fSIMD8)
	s.addIf(b.SIMD == 16, fSIMD16)
	s.addIf(b.SIMD == 32, fSIMD32)
	return s
}

// A survey collects the features of a module.
type survey struct {
	Features
	calls    map[*ir.Func]int
	inKernel bool
}

func (s *survey) include(more Features) { s.Features = s.union(more) }

// data notes a type that is stored, passed or merged, as opposed to a step in a calculation.
func (s *survey) data(t *ir.Type) { s.include(typeFeatures(t)) }

func (s *survey) global(global *ir.Global) {
	t := global.Type
	s.addIf(global.Space == ir.SpaceLocal, fLocal)
	s.addIf(global.Space == ir.SpaceGlobal && !global.Constant, fGlobalVariable)
	if !global.Constant && t.Kind == ir.KindArray {
		t = t.Elem // one for each work-item
	}
	s.addIf(global.Constant, fConstantGlobal)
	s.addIf(global.Space == ir.SpaceLocal && isOverAligned(global.Type, global.Align), fOverAligned)
	s.data(t)
}

func (s *survey) function(f *ir.Func) {
	s.inKernel = f.CallConv == ir.SPIRKernel
	for _, param := range f.Params {
		if s.inKernel {
			s.argument(param)
		} else {
			s.parameter(param)
		}
	}
	if !s.inKernel {
		s.data(f.Result)
		s.addIf(f.Result.IsAggregate(), fAggregateResult)
		s.addIf(f.Attrs.Has("noinline"), fNoinline)
		s.addIf(!strings.Contains(f.Linkage, "internal") && !strings.Contains(f.Linkage, "private"), fExported)
	}
	s.include(controlFeatures(f))
	s.include(backendFeatures(f))
	for v := range f.Instructions() {
		s.include(operationFeatures(v))
		if !holdsEvent(v) {
			s.instruction(v)
		}
		for i, arg := range v.Args {
			s.operand(arg, v.Op == ir.OpInsertValue && i == 0)
		}
	}
}

func (s *survey) argument(param *ir.Value) {
	if byval, ok := param.Attrs.Find("byval"); ok {
		s.add(fStructArgs)
		s.addIf(holds(byval.Type, isPointer), fPointerArgs)
		s.include(typeFeatures(byval.Type).minus(setOf(fPointerMember)))
		return
	}
	s.data(param.Type)
	s.addIf(!isPointer(param.Type), fScalarArgs)
	s.addIf(param.Type.Space == ir.SpaceConstant, fConstantArgs)
	if param.Type.Space == ir.SpaceLocal {
		s.include(setOf(fLocal, fLocalArgs))
	}
}

func (s *survey) parameter(param *ir.Value) {
	s.data(param.Type)
	s.addIf(param.Type.IsAggregate(), fAggregateParam)
	s.addIf(param.Attrs.Has("byval"), fByval)
	s.addIf(param.Attrs.Has("sret"), fSret)
}

// operand notes constants, and aggregates that are used while inserts have left gaps in them.
func (s *survey) operand(v *ir.Value, isBase bool) {
	s.addIf(v.Op == ir.OpPoison, fPoison)
	if !v.Type.IsAggregate() {
		return
	}
	s.addIf(v.Op == ir.OpZero, fZero)
	s.addIf(!isBase && hasGaps(v), fPartial)
	if v.Op == ir.OpConstAggregate {
		s.add(fConstant)
		for _, member := range v.Args {
			s.addIf(isUndefined(member), fUndefMember)
			s.operand(member, true)
		}
	}
}

func isUndefined(v *ir.Value) bool { return v.Op == ir.OpUndef || v.Op == ir.OpPoison }

// hasGaps reports whether v is undef or poison with inserts that leave some of it so.
func hasGaps(v *ir.Value) bool {
	root := v
	for root.Op == ir.OpInsertValue {
		root = root.Args[0]
	}
	if !isUndefined(root) {
		return false
	}
	set := noLeaves(v.Type)
	for ; v != root; v = v.Args[0] {
		copy(set[firstLeaf(v.Type, v.Indices):], allLeaves(v.Args[1].Type))
	}
	return !set.full()
}

func (s *survey) instruction(v *ir.Value) {
	if isFloat(v.Type) || isVector(v.Type) && !isBool(v.Type.Elem) || isPointer(v.Type) {
		s.data(v.Type)
	}
	switch v.Op {
	case ir.OpInsertValue:
		s.data(v.Type)
		s.include(insertFeatures(v.Args[0], v.Indices))
		s.addIf(isUndefined(v.Args[1]), fUndefMember)
		if pointee, _ := pointeeOf(v.Args[1]); pointee != nil {
			s.addIf(!pointee.Equal(ir.I8), fTypedPointer)
		}
	case ir.OpExtractValue:
		s.addIf(len(v.Indices) > 1, fMultiExtract)
		s.addIf(v.Type.IsAggregate(), fSubExtract)
		if v.Args[0].IsConst() {
			s.data(v.Args[0].Type)
		}
	case ir.OpPhi, ir.OpSelect:
		s.merge(v)
	case ir.OpCall:
		s.call(v)
	case ir.OpAlloca, ir.OpLoad, ir.OpStore, ir.OpGEP:
		s.memory(v)
	default:
		s.arithmetic(v)
	}
}

func (s *survey) merge(v *ir.Value) {
	s.data(v.Type)
	s.addIf(isPointer(v.Type), fPointerChoice)
	s.addIf(v.Type.IsAggregate() && v.Op == ir.OpPhi, fAggregatePhi)
	if v.Op == ir.OpSelect && !isVector(v.Args[0].Type) {
		s.include(selectFeatures(v.Type))
	}
	s.addIf(v.Op == ir.OpPhi && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool {
		return arg != v && arg.Op == ir.OpPhi && arg.Block == v.Block
	}), fPhiSwap)
}

func (s *survey) arithmetic(v *ir.Value) {
	s.addIf(isVector(v.Type) && (v.Op.IsBinary() || v.Op == ir.OpICmp || v.Op == ir.OpFCmp), fVectorMath)
	switch v.Op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		s.addIf(!v.Args[1].IsConst(), fVariableShift)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		s.add(fDivision)
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFCmp,
		ir.OpFPExt, ir.OpFPTrunc, ir.OpFPToSI, ir.OpFPToUI, ir.OpSIToFP, ir.OpUIToFP:
		s.add(fFloatMath)
	case ir.OpShuffleVector:
		s.add(fShuffle)
	case ir.OpExtractElement, ir.OpInsertElement:
		s.addIf(!v.Args[len(v.Args)-1].IsConst(), fDynamicLane)
	case ir.OpBitcast:
		s.addIf(v.Type.NumScalars() != v.Args[0].Type.NumScalars(), fVectorBitcast)
	default:
	}
}

// intrinsicFeatures go by the names of rows in the table of operations.
var intrinsicFeatures = map[string]feature{
	"min": fMinMax, "max": fMinMax, "abs": fMinMax,
	"popcount": fBitIntrinsics, "clz": fBitIntrinsics, "ctz": fBitIntrinsics, "bswap": fBitIntrinsics, "fshl": fBitIntrinsics,
	"add.with.overflow": fOverflow, "sub.with.overflow": fOverflow, "mul.with.overflow": fOverflow,
	"memcpy": fMemcpy, "memmove": fMemmove, "memset": fMemset, "lifetime.start": fLifetime, "lifetime.end": fLifetime,
}

func (s *survey) call(v *ir.Value) {
	if !v.Callee.IsDeclaration() {
		s.calls[v.Callee]++
		s.add(fCall)
		s.addIf(!s.inKernel, fNestedCall)
		s.addIf(s.calls[v.Callee] > 1, fRepeatedCall)
		for i, param := range v.Callee.Params {
			copied := param.Attrs.Has("byval") || param.Attrs.Has("sret")
			s.addIf(isPointer(param.Type) && !copied && isVariable(v.Args[i]), fPointerParam)
			s.addIf(isPointer(param.Type) && isVariable(v.Args[i]) && slices.Contains(v.Args[:i], v.Args[i]), fAliasedArgs)
		}
		return
	}
	builtin := ops.Find(v.Callee.Name)
	s.addIf(builtin.IsBarrier(), fBarrier)
	if f, ok := intrinsicFeatures[builtin.Name]; ok && builtin.Intrinsic {
		s.add(f)
	}
	if strings.HasPrefix(builtin.Name, "mem") && len(v.Args) > 2 {
		s.addIf(!v.Args[2].IsConst(), fDynamicLength)
		s.addIf(mayPointToByval(v.Args[0]), fByvalWrite)
	}
}

func (s *survey) memory(v *ir.Value) {
	switch v.Op {
	case ir.OpAlloca:
		s.data(v.Elem)
		s.add(fPrivate)
		s.addIf(!s.inKernel, fCalleeLocals)
		s.addIf(holds(v.Elem, isBool), fBoolMemory)
	case ir.OpGEP:
		s.addIf(isByteOffset(v), fByteOffset)
		if isStep(v) {
			s.include(setOf(fDynamicIndex, fPointerStep))
		}
		if !isWorkItemArray(v.Args[0], v.Elem) && len(v.Args) > 2 {
			s.include(typeFeatures(v.Elem).minus(setOf(fPointerMember)))
			s.addIf(slices.ContainsFunc(v.Args[2:], func(index *ir.Value) bool { return !index.IsConst() }), fDynamicIndex)
		}
	case ir.OpLoad:
		s.access(v, v.Type, v.Args[0])
		s.addIf(v.Type.IsAggregate(), fAggregateLoad)
	default:
		s.access(v, v.Args[0].Type, v.Args[1])
		s.addIf(v.Args[0].Type.IsAggregate(), fAggregateStore)
		s.addIf(mayPointToByval(v.Args[1]), fByvalWrite)
	}
}

func (s *survey) access(v *ir.Value, t *ir.Type, address *ir.Value) {
	s.data(t)
	s.addIf(v.Flags&ir.Volatile != 0, fVolatile)
	s.addIf(address.Op == ir.OpExtractValue && !t.Equal(ir.I8), fTypedPointer)
	s.addIf(v.Align != 0 && v.Align < t.Align(), fUnderaligned)
	if pointee, offset := pointeeOf(address); pointee != nil {
		s.addIf(!hasMemberAt(pointee, offset, t), fPun)
	}
}
