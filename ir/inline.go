package ir

import (
	"slices"
	"strconv"
)

// Inline replaces a call with a copy of its callee's body, and returns what stands for the result:
// nil if there is none, and a phi if the callee returns in several places. The callee must have a
// body and must not be variadic.
//
// The callee's fixed allocas move to the caller's entry block. A byval argument is copied with plain
// loads and stores, since a call of llvm.memcpy would need a declaration in the module.
func Inline(call *Value) *Value {
	head, f := call.Block, call.Block.Func
	body := *call.Callee
	new(cloner).body(&body)
	for i, param := range body.Params {
		body.ReplaceUses(param, passArgument(call, i, param))
	}
	returns := f.adopt(&body)

	at := slices.Index(head.Values, call)
	rest := slices.Clone(head.Values[at+1:])
	head.Values = head.Values[:at]
	entry, others := body.Blocks[0], body.Blocks[1:]
	head.takeOver(entry, entry.Values)

	// With one return, the rest of the caller's block simply follows in its place.
	tail := &Block{ID: f.numBlocks, Name: call.Callee.Name + ".done", Func: f}
	var result *Value
	if len(returns) == 1 {
		tail = returns[0].Block
		tail.Remove(returns[0])
		if call.hasResult() {
			result = returns[0].Args[0]
		}
	} else {
		f.numBlocks++
		others = append(others, tail)
		result = joinReturns(tail, returns, call)
	}
	tail.takeOver(head, rest)
	f.Blocks = slices.Insert(f.Blocks, slices.Index(f.Blocks, head)+1, others...)
	if result != nil {
		f.ReplaceUses(call, result)
	}
	return result
}

// adopt gives the blocks and instructions of body, a copy, IDs in f. It returns the returns.
func (f *Func) adopt(body *Func) (returns []*Value) {
	var allocas []*Value
	for _, b := range body.Blocks {
		b.Func, b.ID = f, f.numBlocks
		f.numBlocks++
		for _, v := range b.Values {
			f.number(v)
			v.Flags &^= Tail // the call may now see the caller's allocas
			v.Metadata = slices.DeleteFunc(v.Metadata, Attachment.isAliasScope)
			if v.Op == OpRet {
				returns = append(returns, v)
			} else if v.Op == OpAlloca && b == body.Blocks[0] && (len(v.Args) == 0 || v.Args[0].IsConst()) {
				allocas = append(allocas, v)
			}
		}
	}
	for i, alloca := range allocas {
		alloca.Block.Remove(alloca)
		f.Blocks[0].Insert(i, alloca)
	}
	return returns
}

// takeOver appends the closing instructions of another block to b, so its edges now leave from b.
func (b *Block) takeOver(from *Block, values []*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = append(b.Values, values...)
	for _, next := range b.Successors() {
		for _, phi := range next.Phis() {
			for i, pred := range phi.Blocks {
				if pred == from {
					phi.Blocks[i] = b
				}
			}
		}
	}
}

func joinReturns(tail *Block, returns []*Value, call *Value) (result *Value) {
	if call.hasResult() && len(returns) == 0 {
		return Poison(call.Type)
	}
	if call.hasResult() {
		result = AtEnd(tail).Phi(call.Type)
		result.Name = call.Name
	}
	for _, ret := range returns {
		if result != nil {
			result.AddIncoming(ret.Args[0], ret.Block)
		}
		ret.Op, ret.Args, ret.Blocks = OpBr, nil, []*Block{tail}
	}
	return result
}

// passArgument returns what the inlined body uses for a parameter.
func passArgument(call *Value, i int, param *Value) *Value {
	byval, ok := param.Attrs.Find("byval")
	if !ok {
		return call.Args[i]
	}
	t, b := byval.Type, Before(call)
	align, _ := param.Attrs.Find("align")
	stated, _ := strconv.Atoi(align.Value)
	own := call.Block.Func.Blocks[0].Insert(0, &Value{
		Op: OpAlloca, Name: param.Name, Type: param.Type, Elem: t, Align: max(stated, t.Align()),
	})
	copyPiece := func(piece *Type, offset int) {
		from, to := b.GEP(I8, call.Args[i], ConstInt(I64, uint64(offset))), b.GEP(I8, own, ConstInt(I64, uint64(offset)))
		b.Store(b.Load(piece, from, 1), to, 1)
	}
	end := 0
	for _, leaf := range append(t.Leaves(), Leaf{Offset: t.Size()}) {
		// Bytes keep padding and partly defined values as they are; only pointers must move whole.
		if leaf.Type != nil && leaf.Type.Scalar().Kind != KindPointer {
			continue
		}
		for ; end < leaf.Offset; end++ {
			copyPiece(I8, end)
		}
		if leaf.Type != nil {
			copyPiece(leaf.Type, end)
			end += leaf.Type.StoreSize()
		}
	}
	return own
}
