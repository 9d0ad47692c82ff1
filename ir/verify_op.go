package ir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// checkOperation checks the types and flags of a well-shaped instruction or constant expression.
func checkOperation(v *Value) error {
	if v.Flags&^v.Op.row().allowedFlags != 0 || v.Flags&Fast != 0 && v.Op != OpFCmp && !holdsFloats(v.Type) {
		return errors.New("the flags do not suit the instruction")
	}
	if !validAlign(v.Align) {
		return errors.New("the alignment is not a power of two")
	}
	if want := resultType(v); want == nil {
		return errors.New("the indices or operands do not suit the instruction")
	} else if !want.Equal(v.Type) {
		return fmt.Errorf("the result must have type %s, not %s", want, v.Type)
	}
	switch v.Op {
	case OpCall:
		return checkCall(v)
	case OpGEP:
		return checkGEP(v)
	case OpSwitch:
		return checkSwitch(v)
	case OpAlloca:
		if err := checkType(v.Elem, maxTypeMembers); err != nil {
			return err
		}
	}
	if !operandsFit(v) {
		return errors.New("the operands' types do not suit the instruction")
	}
	return nil
}

// holdsFloats reports whether a result of type t may have fast-math flags.
func holdsFloats(t *Type) bool {
	if t.Kind == KindStruct {
		return t.Name == "" && len(t.Fields) > 0 && t.Fields[0].Scalar().Kind == KindFloat &&
			!slices.ContainsFunc(t.Fields, func(field *Type) bool { return !field.Equal(t.Fields[0]) })
	}
	for t.Kind == KindArray {
		t = t.Elem
	}
	return t.Scalar().Kind == KindFloat
}

func operandsFit(v *Value) bool {
	arg := func(i int) *Type { return v.Args[i].Type }
	switch v.Op {
	case OpICmp:
		kind := arg(0).Scalar().Kind
		return (kind == KindInt || kind == KindPointer) && arg(0).Equal(arg(1)) && validPred(v)
	case OpFCmp:
		return arg(0).Scalar().Kind == KindFloat && arg(0).Equal(arg(1)) && validPred(v)
	case OpSelect:
		return (arg(0).Equal(I1) || arg(0).Equal(shapedLike(v.Type, I1))) && arg(2).Equal(v.Type)
	case OpPhi:
		return allOfType(v.Args, v.Type)
	case OpInsertValue:
		return arg(1).Equal(aggregateMember(v.Type, v.Indices))
	case OpExtractElement:
		return arg(1).Kind == KindInt
	case OpInsertElement:
		return v.Type.Kind == KindVector && arg(1).Equal(v.Type.Elem) && arg(2).Kind == KindInt
	case OpShuffleVector:
		return arg(0).Equal(arg(1)) && validMask(v.Args[2], 2*arg(0).Len)
	case OpAlloca:
		return v.Type.Kind == KindPointer && (len(v.Args) == 0 || arg(0).Kind == KindInt)
	case OpLoad, OpStore:
		return arg(len(v.Args)-1).Kind == KindPointer
	case OpCondBr:
		return arg(0).Equal(I1)
	case OpRet:
		result := v.Block.Func.Result
		return (len(v.Args) == 0) == (result.Kind == KindVoid) && allOfType(v.Args, result)
	case OpFreeze, OpExtractValue, OpBr, OpUnreachable:
		return true
	}
	if v.Op.IsAtomic() {
		return atomicFits(v)
	}
	if v.Op.IsCast() {
		return castFits(v.Op, arg(0), v.Type)
	}
	types, kind := v.Op.row().Types, v.Type.Scalar().Kind
	return (kind == KindInt && strings.HasPrefix(types, "I") || kind == KindFloat && strings.HasPrefix(types, "F")) && allOfType(v.Args, v.Type)
}

func allOfType(values []*Value, t *Type) bool {
	return !slices.ContainsFunc(values, func(v *Value) bool { return !v.Type.Equal(t) })
}

func validMask(mask *Value, lanes int) bool {
	if !mask.Type.Elem.Equal(I32) || mask.ConstMember(0) == nil {
		return false
	}
	return !slices.ContainsFunc(mask.Args, func(lane *Value) bool {
		return lane.Op != OpUndef && lane.Op != OpPoison && (lane.Op != OpConstInt || lane.Bits >= uint64(lanes))
	})
}

func castFits(op Op, from, to *Type) bool {
	if from.IsAggregate() || to.IsAggregate() {
		return false
	}
	a, b := from.Scalar(), to.Scalar()
	between := func(x, y Kind) bool { return a.Kind == x && b.Kind == y && from.Len == to.Len }
	switch op {
	case OpTrunc:
		return between(KindInt, KindInt) && a.Bits > b.Bits
	case OpZExt, OpSExt:
		return between(KindInt, KindInt) && a.Bits < b.Bits
	case OpFPTrunc:
		return between(KindFloat, KindFloat) && a.Bits > b.Bits
	case OpFPExt:
		return between(KindFloat, KindFloat) && a.Bits < b.Bits
	case OpFPToUI, OpFPToSI:
		return between(KindFloat, KindInt)
	case OpUIToFP, OpSIToFP:
		return between(KindInt, KindFloat)
	case OpPtrToInt:
		return between(KindPointer, KindInt)
	case OpIntToPtr:
		return between(KindInt, KindPointer)
	case OpAddrSpaceCast:
		return between(KindPointer, KindPointer) && a.Space != b.Space
	}
	if a.Kind == KindPointer || b.Kind == KindPointer {
		return a.Equal(b) && from.NumScalars() == to.NumScalars()
	}
	return a.Bits*from.NumScalars() == b.Bits*to.NumScalars()
}

func checkGEP(v *Value) error {
	if err := checkType(v.Elem, maxTypeMembers); err != nil {
		return err
	}
	if v.Type.Scalar().Kind != KindPointer {
		return errors.New("the base is not a pointer")
	}
	t := v.Elem
	for i, index := range v.Args[1:] {
		switch {
		case index.Type.Scalar().Kind != KindInt || index.Type.Kind == KindVector && index.Type.Len != v.Type.Len:
			return fmt.Errorf("index %d cannot have type %s", i, index.Type)
		case i == 0:
		case t.Kind == KindArray || t.Kind == KindVector:
			t = t.Elem
		case index.Op == OpConstInt && index.Type.Bits == 32 && index.Bits < uint64(len(t.Fields)):
			t = t.Fields[index.Bits]
		default:
			return fmt.Errorf("index %d is not an i32 constant that names a field of %s", i, t)
		}
	}
	return nil
}

func checkSwitch(v *Value) error {
	t := v.Args[0].Type
	if t.Kind != KindInt || !allOfType(v.Args, t) {
		return errors.New("the value and the cases must have one integer type")
	}
	type label struct {
		bits uint64
		wide string
	}
	seen := map[label]bool{}
	for _, arg := range v.Args[1:] {
		key := label{bits: arg.Bits}
		if arg.Wide != nil {
			key.wide = arg.Wide.String()
		}
		if arg.Op != OpConstInt || seen[key] {
			return errors.New("the cases must be distinct integer constants")
		}
		seen[key] = true
	}
	return nil
}

func checkCall(v *Value) error {
	callee, site := v.Callee, v.site()
	switch {
	case !v.Type.Equal(callee.Result):
		return fmt.Errorf("the callee returns %s", callee.Result)
	case len(v.Args) < len(callee.Params) || len(v.Args) > len(callee.Params) && !callee.Variadic:
		return fmt.Errorf("the callee takes %d arguments", len(callee.Params))
	}
	for i, arg := range v.Args {
		if err := checkParamAttrs(site.arg(i), i, arg.Type, callee); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
		if i >= len(callee.Params) {
			continue
		}
		if want := callee.Params[i].Type; !arg.Type.Equal(want) {
			return fmt.Errorf("argument %d must have type %s", i, want)
		}
		if isImmediate(callee, i) && arg.Op != OpConstInt && arg.Op != OpConstFloat {
			return fmt.Errorf("argument %d must be a number", i)
		}
	}
	for _, attr := range site.Func {
		if !attr.Quoted && (attr.Name == "align" || attr.Name == "section" || linkageWords[attr.Name]) {
			return fmt.Errorf("a call cannot have the attribute %s", attr.Name)
		}
	}
	return cmp.Or(checkAttrs(site.Result, onResult, v.Type), checkAttrs(site.Func, onFunc, nil), checkLifetime(v))
}
