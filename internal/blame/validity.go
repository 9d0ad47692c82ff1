package blame

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
)

// parseDump reads and verifies a dump. It is stricter than LLVM, so rejection has the last word.
func parseDump(text string) (*ir.Module, error) {
	m, err := ir.Parse("dump", []byte(plainEvents.Replace(text)))
	if err != nil {
		return nil, err
	}
	redeclareCopies(m)
	return m, ir.Verify(m)
}

// redeclareCopies gives each memcpy and memmove the declaration that fits its pointers. IGC moves an
// operand to another address space and keeps the old declaration. That is invalid but does no
// harm, since lowering goes by the operands, so it must not take the blame for a later fault.
func redeclareCopies(m *ir.Module) {
	for v := range m.Instructions() {
		if v.Op != ir.OpCall || v.Callee == nil || len(v.Args) != 4 {
			continue
		}
		family, _, _ := strings.Cut(v.Callee.Name, ".p")
		to, from, length := v.Args[0].Type, v.Args[1].Type, v.Args[2].Type
		if (family == "llvm.memcpy" || family == "llvm.memmove") && to.Kind == ir.KindPointer && from.Kind == ir.KindPointer {
			name := fmt.Sprintf("%s.p%d.p%d.%s", family, to.Space, from.Space, length)
			v.Callee = m.Declare(name, v.Callee.CallConv, ir.Void, to, from, length, ir.I1)
		}
	}
}

// rejection returns what is invalid in a dump, if llvm-as rejects it too.
func rejection(ctx context.Context, text string) string {
	_, complaint := parseDump(text)
	if text == "" || complaint == nil {
		return ""
	}
	if _, err := spirv.Assemble(ctx, []byte(text)); !errors.Is(err, spirv.ErrInvalidIR) {
		return ""
	}
	return complaint.Error()
}

// plainEvents makes an asynchronous copy's event an ordinary pointer, which nothing looks into.
var plainEvents = strings.NewReplacer(`target("spirv.Event")`, "ptr", "%spirv.Event", "%event", "%opencl.event_t", "%event_t")
