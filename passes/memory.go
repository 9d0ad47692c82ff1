package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

const (
	longestUnrolled             = 128 // bytes; longer operations become loops
	longestUnrolledWithPointers = 4096
)

// A blockMove is a call of llvm.memcpy, llvm.memmove or llvm.memset. It is done a byte at a time,
// since a wider load would spread one byte's poison to its neighbours.
type blockMove struct {
	call             *ir.Value
	to, from, length *ir.Value // from is memset's byte
	volatile         ir.Flags
}

func expandMemoryIntrinsics(m *ir.Module) bool {
	expanded := map[*ir.Func]bool{}
	for _, v := range slices.Collect(m.Instructions()) {
		if !callsBuiltin(v, "memcpy", "memmove", "memset") ||
			len(v.Args) != 4 || v.Args[3].Type.Bits != 1 || v.Args[2].Type.Kind != ir.KindInt {
			continue
		}
		move := blockMove{call: v, to: v.Args[0], from: v.Args[1], length: v.Args[2]}
		if v.Args[3].Bits != 0 {
			move.volatile = ir.Volatile
		}
		if move.expand() {
			v.Block.Remove(v)
			expanded[v.Callee] = true
		}
	}
	changed := len(expanded) > 0
	removeUncalled(m, expanded)
	return changed
}

func (m blockMove) expand() bool {
	fixed, size := m.length.Op == ir.OpConstInt && m.length.Bits <= 1<<20, int(m.length.Bits)
	layout := pointerLayoutOf(m.from)
	if layout.t == nil && m.from.Type.Kind == ir.KindPointer {
		layout = pointerLayoutOf(m.to)
	}
	switch {
	case fixed && (size <= longestUnrolled || layout.t != nil && size <= longestUnrolledWithPointers):
		m.unroll(size, layout)
	case layout.t != nil: // a loop over bytes would take the pointers apart
		return false
	case !callsBuiltin(m.call, "memmove"):
		m.loop(m.to, m.from)
	case !fixed: // the direction would hang on comparing addresses of unrelated objects
		return false
	default:
		staging := newVariable(m.call.Block.Func, ir.Array(size, ir.I8))
		m.loop(staging, m.from)
		m.loop(m.to, staging)
	}
	return true
}

func (m blockMove) read(b ir.Builder, t *ir.Type, from, offset *ir.Value) *ir.Value {
	if from.Type.Kind != ir.KindPointer {
		return from
	}
	load := b.Load(t, b.GEP(ir.I8, from, offset), 1)
	load.Flags = m.volatile
	return load
}

func (m blockMove) write(b ir.Builder, value, to, offset *ir.Value) {
	b.Store(value, b.GEP(ir.I8, to, offset), 1).Flags = m.volatile
}

// unroll reads everything before it writes anything, which suits overlapping ranges too.
func (m blockMove) unroll(size int, layout pointerLayout) {
	b := ir.Before(m.call)
	var values, offsets []*ir.Value
	for at := 0; at < size; {
		t := layout.pointerAt(at)
		if t == nil || at+t.Size() > size {
			t = ir.I8
		}
		offset := ir.ConstInt(ir.I64, uint64(at))
		values, offsets = append(values, m.read(b, t, m.from, offset)), append(offsets, offset)
		at += t.Size()
	}
	for i, value := range values {
		m.write(b, value, m.to, offsets[i])
	}
}

func (m blockMove) loop(to, from *ir.Value) {
	head := m.call.Block
	done := head.SplitBefore(m.call, "bytes.done")
	body := head.NewBlockAfter("bytes")
	b, length, zero := ir.AtEnd(head), m.length, ir.Zero(ir.I64)
	if length.Type.Bits < 64 {
		length = b.Op(ir.OpZExt, ir.I64, length)
	} else if length.Type.Bits > 64 {
		length = b.Op(ir.OpTrunc, ir.I64, length)
	}
	b.CondBr(b.Compare(ir.EQ, length, zero), done, body)

	b = ir.AtEnd(body)
	offset := b.Phi(ir.I64)
	m.write(b, m.read(b, ir.I8, from, offset), to, offset)
	next := b.Binary(ir.OpAdd, offset, ir.ConstInt(ir.I64, 1))
	b.CondBr(b.Compare(ir.EQ, next, length), done, body)
	offset.AddIncoming(zero, head)
	offset.AddIncoming(next, body)
}

// A pointerLayout says that an address lies some bytes into an array of a type that holds pointers.
// Those must be copied whole to stay pointers to their objects. The type is nil if none is known.
type pointerLayout struct {
	t      *ir.Type
	offset int
}

// pointerLayoutOf follows an address back towards its object.
func pointerLayoutOf(address *ir.Value) (layout pointerLayout) {
	const farthest = 64 // unreachable code may lead in circles
	offset := 0
	for range farthest {
		t := address.Elem
		if byval, ok := address.Attrs.Find("byval"); ok {
			t = byval.Type
		} else if address.Op == ir.OpGlobal {
			t = address.Global.Type
		} else if address.Op == ir.OpGEP {
			offset += constantOffset(address)
		}
		if t != nil && holdsPointers(t) {
			layout = pointerLayout{t, offset}
		}
		if address.Op != ir.OpGEP && address.Op != ir.OpBitcast && address.Op != ir.OpAddrSpaceCast {
			break
		}
		address = address.Args[0]
	}
	return layout
}

// constantOffset takes a variable index for zero: the elements of an array are all laid out alike.
func constantOffset(gep *ir.Value) (offset int) {
	t := ir.Array(1, gep.Elem)
	for _, index := range gep.Args[1:] {
		i := 0
		if index.Op == ir.OpConstInt {
			i = int(index.SignedInt())
		}
		if offset += t.Offset(i); t.Kind == ir.KindStruct {
			t = t.Fields[i]
		} else {
			t = t.Elem
		}
	}
	return offset
}

func holdsPointers(t *ir.Type) bool {
	return t.Kind == ir.KindPointer || t.Len > 0 && holdsPointers(t.Elem) || slices.ContainsFunc(t.Fields, holdsPointers)
}

// pointerAt returns the type of the pointer that starts so many bytes after the address, or nil.
func (l pointerLayout) pointerAt(at int) *ir.Type {
	t := l.t
	if t == nil {
		return nil
	}
	at = ((at+l.offset)%t.Size() + t.Size()) % t.Size()
	for t.NumMembers() > 0 && at < t.StoreSize() {
		i := len(t.Fields) - 1
		if t.Kind != ir.KindStruct {
			i = min(at/t.Elem.Size(), t.Len-1)
		}
		for t.Offset(i) > at {
			i--
		}
		t, at = t.Member(i), at-t.Offset(i)
	}
	if t.Kind != ir.KindPointer || at != 0 {
		return nil
	}
	return t
}
