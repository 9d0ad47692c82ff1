package ir

import "slices"

// A Builder adds instructions to a block. It works out result types and checks nothing: Verify does.
type Builder struct {
	block  *Block
	before *Value // nil at the end of the block
}

// AtEnd returns a builder that appends to b.
func AtEnd(b *Block) Builder { return Builder{block: b} }

// Before returns a builder that inserts just before the instruction v.
func Before(v *Value) Builder { return Builder{block: v.Block, before: v} }

// Block returns the block that the builder adds to.
func (b Builder) Block() *Block { return b.block }

// Add adds an instruction that the caller has filled in.
func (b Builder) Add(v *Value) *Value {
	at := len(b.block.Values)
	if b.before != nil {
		at = slices.Index(b.block.Values, b.before)
	}
	return b.block.Insert(at, v)
}

// Op adds an instruction that needs only a result type and operands: a cast, fneg or freeze, say.
func (b Builder) Op(op Op, result *Type, args ...*Value) *Value {
	return b.Add(&Value{Op: op, Type: result, Args: slices.Clone(args)})
}

// Binary adds arithmetic or logic on x and y.
func (b Builder) Binary(op Op, x, y *Value) *Value { return b.Op(op, x.Type, x, y) }

// Compare adds an fcmp for floats, and otherwise an icmp.
func (b Builder) Compare(pred Pred, x, y *Value) *Value {
	op := OpICmp
	if x.Type.Scalar().Kind == KindFloat {
		op = OpFCmp
	}
	return b.Add(&Value{Op: op, Type: shapedLike(x.Type, I1), Pred: pred, Args: []*Value{x, y}})
}

// Select adds a select.
func (b Builder) Select(cond, yes, no *Value) *Value { return b.Op(OpSelect, yes.Type, cond, yes, no) }

// Phi adds a phi with no edges yet, after the block's other phis.
func (b Builder) Phi(t *Type) *Value {
	return b.block.Insert(len(b.block.Phis()), &Value{Op: OpPhi, Type: t})
}

// AddIncoming gives the phi v its value for one edge.
func (v *Value) AddIncoming(value *Value, from *Block) {
	v.Args, v.Blocks = append(v.Args, value), append(v.Blocks, from)
}

// Call adds a call. It repeats the attributes of the callee's parameters, as byval and sret require.
func (b Builder) Call(callee *Func, args ...*Value) *Value {
	call := b.Op(OpCall, callee.Result, args...)
	call.Callee = callee
	if slices.ContainsFunc(callee.Params, func(p *Value) bool { return len(p.Attrs) > 0 }) {
		call.Site = &CallSite{}
		for _, param := range callee.Params {
			call.Site.Args = append(call.Site.Args, param.Attrs)
		}
	}
	return call
}

// ExtractValue adds an extractvalue.
func (b Builder) ExtractValue(aggregate *Value, path ...int) *Value {
	v := b.Op(OpExtractValue, aggregate.Type.Member(path...), aggregate)
	v.Indices = slices.Clone(path)
	return v
}

// InsertValue adds an insertvalue.
func (b Builder) InsertValue(aggregate, member *Value, path ...int) *Value {
	v := b.Op(OpInsertValue, aggregate.Type, aggregate, member)
	v.Indices = slices.Clone(path)
	return v
}

// ExtractElement adds an extractelement.
func (b Builder) ExtractElement(vector, lane *Value) *Value {
	return b.Op(OpExtractElement, vector.Type.Elem, vector, lane)
}

// InsertElement adds an insertelement.
func (b Builder) InsertElement(vector, element, lane *Value) *Value {
	return b.Op(OpInsertElement, vector.Type, vector, element, lane)
}

// ShuffleVector adds a shufflevector; mask is a constant vector of i32.
func (b Builder) ShuffleVector(x, y, mask *Value) *Value {
	return b.Op(OpShuffleVector, Vector(mask.Type.Len, x.Type.Elem), x, y, mask)
}

// Alloca adds a naturally aligned private variable.
func (b Builder) Alloca(t *Type) *Value {
	return b.Add(&Value{Op: OpAlloca, Type: Pointer(SpacePrivate), Elem: t, Align: t.Align()})
}

// Load adds a load.
func (b Builder) Load(t *Type, address *Value, align int) *Value {
	return b.Add(&Value{Op: OpLoad, Type: t, Args: []*Value{address}, Align: align})
}

// Store adds a store.
func (b Builder) Store(value, address *Value, align int) *Value {
	return b.Add(&Value{Op: OpStore, Type: Void, Args: []*Value{value, address}, Align: align})
}

// GEP adds a getelementptr inbounds.
func (b Builder) GEP(elem *Type, base *Value, indices ...*Value) *Value {
	args := append([]*Value{base}, indices...)
	return b.Add(&Value{Op: OpGEP, Flags: InBounds, Type: base.Type, Elem: elem, Args: args})
}

// MemberAddr adds the address of the member at path of the t that base points to.
func (b Builder) MemberAddr(t *Type, base *Value, path ...int) *Value {
	indices := []*Value{Zero(I32)}
	for _, i := range path {
		indices = append(indices, ConstInt(I32, uint64(i)))
	}
	return b.GEP(t, base, indices...)
}

// Br adds a branch.
func (b Builder) Br(to *Block) *Value {
	return b.Add(&Value{Op: OpBr, Type: Void, Blocks: []*Block{to}})
}

// CondBr adds a conditional branch.
func (b Builder) CondBr(cond *Value, yes, no *Block) *Value {
	return b.Add(&Value{Op: OpCondBr, Type: Void, Args: []*Value{cond}, Blocks: []*Block{yes, no}})
}

// Switch adds a switch with no cases yet.
func (b Builder) Switch(on *Value, otherwise *Block) *Value {
	return b.Add(&Value{Op: OpSwitch, Type: Void, Args: []*Value{on}, Blocks: []*Block{otherwise}})
}

// AddCase gives the switch v one more case.
func (v *Value) AddCase(label uint64, to *Block) {
	v.Args, v.Blocks = append(v.Args, ConstInt(v.Args[0].Type, label)), append(v.Blocks, to)
}

// Ret adds a return, of the one value if it is given.
func (b Builder) Ret(value ...*Value) *Value { return b.Op(OpRet, Void, value...) }
