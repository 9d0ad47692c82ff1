package crosscheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/passes"
)

// These rewrites spell out a construct as LLVM defines it, for tools that get the construct wrong.

// copyArguments gives each work-item a copy of each by-value struct. Both CPU runtimes let the
// work-items share one, so that each sees what the others wrote to it.
func copyArguments(m *ir.Module) (changed bool) {
	for _, f := range m.Kernels() {
		for _, param := range f.Params {
			if byval, ok := param.Attrs.Find("byval"); ok {
				b := ir.Before(f.Blocks[0].Values[0])
				own := b.Alloca(byval.Type)
				f.ReplaceUses(param, own)
				memcpy(m, b, own, param, ir.ConstInt(ir.I64, uint64(byval.Type.Size())))
				changed = true
			}
		}
	}
	return changed
}

// inlineCalls is for Intel's vectorizer, which gets some noinline functions wrong.
func inlineCalls(m *ir.Module) (changed bool) {
	inline, _ := passes.Find("inline-calls")
	return inline.Run(m)
}

// splitMemmoves copies by way of a private buffer. llvm-spirv drops a memmove between two address
// spaces whose length is not a constant.
func splitMemmoves(m *ir.Module) (changed bool) {
	const room = 1024 // the oracle would say if it were too little
	for _, call := range slices.Collect(m.Instructions()) {
		if call.Op != ir.OpCall || !strings.HasPrefix(call.Callee.Name, "llvm.memmove.") {
			continue
		}
		to, from, length := call.Args[0], call.Args[1], call.Args[2]
		buffer := ir.Before(call.Block.Func.Blocks[0].Values[0]).Alloca(ir.Array(room, ir.I8))
		memcpy(m, ir.Before(call), buffer, from, length)
		memcpy(m, ir.Before(call), to, buffer, length)
		call.Block.Values = slices.DeleteFunc(call.Block.Values, func(v *ir.Value) bool { return v == call })
		changed = true
	}
	return changed
}

func memcpy(m *ir.Module, b ir.Builder, to, from, length *ir.Value) {
	name := fmt.Sprintf("llvm.memcpy.p%d.p%d.%s", to.Type.Space, from.Type.Space, length.Type)
	b.Call(m.Declare(name, "", ir.Void, to.Type, from.Type, length.Type, ir.I1), to, from, length, ir.ConstInt(ir.I1, 0))
}
