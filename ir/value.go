package ir

import "math/big"

// A Value is a constant, a parameter or an instruction; Op says which fields apply.
//
// Constants are immutable and may be shared between functions and modules, unless they mention a
// global. A constant expression has an instruction's Op and no Block.
type Value struct {
	Op    Op
	Flags Flags
	Type  *Type // Void for an instruction with no result

	// ID is unique among a function's parameters and instructions, and below Func.NumValues.
	ID int
	// Name is without "%". It may be empty or repeated: the printer makes names unique.
	Name  string
	Block *Block // where an instruction stands

	Args    []*Value
	Blocks  []*Block // a terminator's successors, or a phi's predecessors
	Indices []int
	Bits    uint64
	Wide    *big.Int
	Pred    Pred
	Elem    *Type // what an alloca allocates, or a getelementptr steps over
	Align   int   // in bytes; 0 means the type's natural alignment
	Global  *Global
	Atomic  *Atomic

	Callee   *Func
	Attrs    Attrs     // a parameter's own
	Site     *CallSite // a call's attributes, if it has any
	Metadata []Attachment
}

// A CallSite holds the attributes written on a call. It is immutable: replace it to change it.
type CallSite struct {
	Result, Func Attrs
	Args         []Attrs // may be shorter than the call's Args
}

// IsConst reports whether v is a constant, a global's address or a constant expression.
func (v *Value) IsConst() bool { return v.Block == nil && v.Op != OpParam }

// SignedInt returns the value of an integer constant of at most 64 bits, sign-extended.
func (v *Value) SignedInt() int64 {
	shift := 64 - min(v.Type.Bits, 64)
	return int64(v.Bits<<shift) >> shift
}

// ConstInt returns the integer constant with the low bits of x.
func ConstInt(t *Type, x uint64) *Value {
	v := &Value{Op: OpConstInt, Type: t, Bits: x}
	if t.Bits < 64 {
		v.Bits &= 1<<t.Bits - 1
	} else if t.Bits > 64 {
		v.Wide = new(big.Int).SetUint64(x)
	}
	return v
}

// ConstFloat returns the float constant with the given IEEE bit pattern.
func ConstFloat(t *Type, pattern uint64) *Value {
	return &Value{Op: OpConstFloat, Type: t, Bits: pattern}
}

// ConstAggregate returns a struct, array or vector constant.
func ConstAggregate(t *Type, members ...*Value) *Value {
	return &Value{Op: OpConstAggregate, Type: t, Args: members}
}

// Zero returns the all-zero constant of any type.
func Zero(t *Type) *Value {
	switch t.Kind {
	case KindInt:
		return ConstInt(t, 0)
	case KindFloat:
		return ConstFloat(t, 0)
	default:
		return &Value{Op: OpZero, Type: t}
	}
}

// Undef returns undef.
func Undef(t *Type) *Value { return &Value{Op: OpUndef, Type: t} }

// Poison returns poison.
func Poison(t *Type) *Value { return &Value{Op: OpPoison, Type: t} }

// ConstMember returns member i of a constant struct, array or vector, or nil if v is not one
// whose members are written out or implied.
func (v *Value) ConstMember(i int) *Value {
	t := v.Type.Member(i)
	switch {
	case t == nil:
		return nil
	case v.Op == OpConstAggregate:
		return v.Args[i]
	case v.Op == OpZero:
		return Zero(t)
	case v.Op == OpUndef || v.Op == OpPoison:
		return &Value{Op: v.Op, Type: t}
	}
	return nil
}
