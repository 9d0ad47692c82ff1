package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A move says where the bytes of one scalar go when a type changes.
type move struct {
	from, to, size int
	isPointer      bool // it is still a pointer afterwards
}

func (r *reshape) moves(t *ir.Type) []move {
	var moves []move
	to := r.typ(t)
	add := func(path []int) {
		moved, ok := r.path(t, path)
		if moved = withoutOmitted(moved); ok && to.Member(moved...) != nil {
			scalar := to.Member(moved...)
			size := min(t.Member(path...).StoreSize(), scalar.StoreSize())
			moves = append(moves, move{t.Offset(path...), to.Offset(moved...), size, scalar.Kind == ir.KindPointer})
		}
	}
	for _, leaf := range t.Leaves() {
		if leaf.Type.Kind != ir.KindVector || leaf.Type.Elem.Bits%8 != 0 {
			add(leaf.Path)
			continue
		}
		for lane := range leaf.Type.Len {
			add(append(slices.Clone(leaf.Path), lane))
		}
	}
	return moves
}

// relayout converts data, taken as an array of t.
func (r *reshape) relayout(t *ir.Type, data []byte) []byte {
	to, moves := r.typ(t), r.moves(t)
	n := (len(data) + t.Size() - 1) / t.Size()
	padded, result := make([]byte, n*t.Size()), make([]byte, n*to.Size())
	copy(padded, data)
	for i := range n {
		for _, m := range moves {
			copy(result[i*to.Size()+m.to:], padded[i*t.Size()+m.from:][:m.size])
		}
	}
	return result
}

// reshapeLaunch keeps arguments and buffers in step with the types that the kernel sees in them.
func (d *workingCopy) reshapeLaunch(r *reshape) {
	converted := map[int]bool{}
	for i, param := range d.Func().Params {
		arg, t := &d.Args[i], d.contentType(param)
		if t == nil || r.typ(t) == t || t.Size() == 0 || t.NumScalars() > maxDataScalars*maxListed {
			continue
		}
		forgetSignature(d.Func())
		switch arg.Kind {
		case kernel.ArgValue:
			arg.Bytes, arg.Pointers = r.relayout(t, arg.Bytes), movePointers(arg.Pointers, r.moves(t))
		case kernel.ArgLocal:
			arg.Size = max(arg.Size, (arg.Size+t.Size()-1)/t.Size()*r.typ(t).Size())
		case kernel.ArgBuffer:
			if buffer := &d.Buffers[arg.Buffer]; !converted[arg.Buffer] {
				converted[arg.Buffer] = true
				// The kernel may also reach the buffer through other types, so it keeps at least its length.
				data := r.relayout(t, buffer.Data)
				buffer.Data = append(data, buffer.Data[min(len(data), len(buffer.Data)):]...)
			}
		}
	}
}

func movePointers(pointers []kernel.Pointer, moves []move) []kernel.Pointer {
	var moved []kernel.Pointer
	for _, p := range pointers {
		if i := slices.IndexFunc(moves, func(m move) bool { return m.from == p.At && m.isPointer }); i >= 0 {
			p.At = moves[i].to
			moved = append(moved, p)
		}
	}
	return moved
}

// contentType returns the type of a by-value argument, or the largest that is accessed through a pointer.
func (d *workingCopy) contentType(param *ir.Value) *ir.Type {
	if attr, ok := param.Attrs.Find("byval"); ok {
		return attr.Type
	}
	if !isPointer(param) {
		return param.Type
	}
	return pointeeOf(d.Func(), param, 0)
}

func pointeeOf(f *ir.Func, pointer *ir.Value, depth int) *ir.Type {
	var largest *ir.Type
	for v := range f.Instructions() {
		for i, arg := range v.Args {
			var t *ir.Type
			switch {
			case !isPointer(arg) || baseOf(arg) != pointer:
			case isAccess(v):
				t, _ = accessed(v)
			case v.Op == ir.OpCall && depth < maxCallDepth && i < len(v.Callee.Params):
				t = pointeeOf(v.Callee, v.Callee.Params[i], depth+1)
			default:
				t = v.Elem
			}
			if t != nil && (largest == nil || t.Size() > largest.Size()) {
				largest = t
			}
		}
	}
	return largest
}
