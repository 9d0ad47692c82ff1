package blame

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/visa"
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

// emitter is the pass that turns the last IR into vISA.
const emitter = "EmitPass"

const illegalWidth = "an integer of an illegal width reaches the emitter"

var (
	integerType = regexp.MustCompile(`[ (<\[]i(\d+)\b`)
	quoted      = regexp.MustCompile(`"[^"]*"`)
	legalWidths = map[string]bool{"1": true, "8": true, "16": true, "32": true, "64": true}
)

// illegalInteger returns the first instruction that computes with an integer for which vISA has no type.
func illegalInteger(text string) *visa.Violation {
	for line := range strings.Lines(text) {
		// A type that only gives a size or an address is never held in a register.
		if !strings.HasPrefix(line, " ") || strings.Contains(line, "= alloca ") || strings.Contains(line, "= getelementptr ") {
			continue
		}
		code := quoted.ReplaceAllString(line, "")
		for _, at := range integerType.FindAllStringSubmatchIndex(code, -1) {
			if !legalWidths[code[at[2]:at[3]]] && !pointee.MatchString(code[at[1]:]) {
				return &visa.Violation{Rule: illegalWidth, Line: strings.TrimSpace(line)}
			}
		}
	}
	return nil
}

var severalIndices = regexp.MustCompile(`(?m)^ +\S+ = (?:extract|insert)value .*, \d+, \d+(?:,.*)?$`)

// nestedIndex returns the first instruction that indexes into a nested aggregate. The emitter looks only at
// the first index, except in the layout structs that IGC makes for itself.
func nestedIndex(text string) *visa.Violation {
	for _, line := range severalIndices.FindAllString(text, -1) {
		if !strings.Contains(line, "__StructSOALayout_") && !strings.Contains(line, "__StructAOSLayout_") {
			return &visa.Violation{Rule: "an index into a nested aggregate reaches the emitter", Line: strings.TrimSpace(line)}
		}
	}
	return nil
}

// pointee matches what follows a type that a typed pointer points to.
var pointee = regexp.MustCompile(`^[>\]]*( addrspace\(\d+\))?\*`)

// noteViolation adds a broken rule to the blame, unless an earlier dump has broken one. That confirms
// nothing: the line is IGC's fault, but it need not be the cause of this failure.
func noteViolation(blame *finding.Blame, v *visa.Violation) {
	if v != nil && blame.Invalid == "" {
		blame.Invalid = v.Rule
		blame.Evidence += fmt.Sprintf("; %s: `%s`", v.Rule, v.Line)
	}
}

// noteInvalidVISA is for a build that failed in the finalizer, which dumps the vISA before it starts.
func noteInvalidVISA(blame *finding.Blame, set *dump.Set) {
	for _, attempt := range set.Attempts {
		for _, path := range attempt.VISA {
			text, _ := os.ReadFile(path) // what cannot be read shows nothing
			if unit, err := visa.Parse(string(text)); err == nil && blame.Invalid == "" && unit.Violation() != nil {
				noteViolation(blame, unit.Violation())
				blame.After = string(text)
			}
		}
	}
}
