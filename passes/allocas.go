package passes

import "github.com/igcfuzz/igcfuzz/ir"

const dword, qword = 4, 8

func padAlloca(_ ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpAlloca || len(v.Args) > 0 || !v.Elem.IsAggregate() || v.Elem.Size()%dword == 0 {
		return nil
	}
	v.Elem, v.Align = ir.Array(v.Elem.Size()/dword+1, ir.I32), max(v.Align, v.Elem.Align(), dword)
	return v
}

// offsetPointerAllocas keeps LLVM's SPIR-V back end from changing the type, and so the size, of a variable.
// The back end takes a variable's type for a guess once it is accessed as something with pointers in it,
// and lets the next access correct it. It never does so to the result of a getelementptr, and one with
// an offset is not folded away.
func offsetPointerAllocas(m *ir.Module) bool {
	guessed, moved := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for v := range m.Instructions() {
		switch v.Op {
		case ir.OpAlloca:
			guessed[v] = guessed[v] || holdsPointers(v.Elem)
		case ir.OpGEP:
			guessed[v.Args[0]] = guessed[v.Args[0]] || holdsPointers(v.Elem)
		case ir.OpLoad, ir.OpStore:
			a := accessOf(v)
			guessed[a.address] = guessed[a.address] || holdsPointers(a.t)
		}
	}
	return rewrite(m, func(b ir.Builder, v *ir.Value) *ir.Value {
		if callsBuiltin(v, "lifetime.start", "lifetime.end") && len(v.Args) > 0 && moved[v.Args[len(v.Args)-1]] {
			return erased // a marker may only name a whole variable
		}
		if v.Op != ir.OpAlloca || len(v.Args) > 0 || !guessed[v] {
			return nil
		}
		align := max(v.Align, v.Elem.Align(), qword)
		words := b.Alloca(ir.Array((align+v.Elem.Size()+qword-1)/qword, ir.I64))
		words.Type, words.Align = v.Type, align
		start := b.MemberAddr(words.Elem, words, align/qword)
		if holdsPointers(v.Elem) { // so that a later cure still sees where they lie
			start = b.MemberAddr(v.Elem, start)
		}
		moved[start] = true
		return start
	})
}
