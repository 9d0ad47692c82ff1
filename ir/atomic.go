package ir

import (
	"slices"
	"strings"
)

// An Atomic is what an atomic instruction or a fence says besides its operands. It is immutable:
// replace it to change it.
type Atomic struct {
	Operation string // of an atomicrmw, such as "add" or "fmax"
	Weak      bool   // of a cmpxchg
	Scope     string // the name in syncscope("..."); empty for the whole system
	Ordering  string // such as "monotonic"
	OnFailure string // the second ordering of a cmpxchg
}

// IsAtomic reports whether op is an atomic access or a fence, and so has an Atomic.
func (op Op) IsAtomic() bool { return OpAtomicRMW <= op && op <= OpFence }

var (
	intOperations   = wordSet("xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat")
	floatOperations = wordSet("xchg fadd fsub fmax fmin fmaximum fminimum")

	orderings = map[Op]map[string]bool{
		OpAtomicRMW:   wordSet("monotonic acquire release acq_rel seq_cst"),
		OpCmpXchg:     wordSet("monotonic acquire release acq_rel seq_cst"),
		OpAtomicLoad:  wordSet("unordered monotonic acquire seq_cst"),
		OpAtomicStore: wordSet("unordered monotonic release seq_cst"),
		OpFence:       wordSet("acquire release acq_rel seq_cst"),
	}
	failureOrderings = wordSet("monotonic acquire seq_cst")
)

// parseAtomic reads what follows the keywords of an atomic instruction.
func (p *parser) parseAtomic(v *Value, pos int) {
	oneOf := func(what string, sets ...map[string]bool) string {
		if !slices.ContainsFunc(sets, func(words map[string]bool) bool { return words[p.tok.text] }) {
			p.expected(what + " of " + v.Op.keywords())
		}
		return strings.Clone(p.next().text)
	}
	a := &Atomic{Weak: v.Op == OpCmpXchg && p.accept("weak")}
	p.parseModifiers(v)
	switch v.Atomic = a; v.Op {
	case OpAtomicRMW:
		a.Operation = oneOf("an operation", intOperations, floatOperations)
	case OpAtomicLoad:
		v.Type = p.parseType()
		p.expect(",")
	}
	p.parseOperands(v, p.parseTypedValue)
	if p.accept("syncscope") {
		p.expect("(")
		a.Scope = p.str()
		p.expect(")")
	}
	if a.Ordering = oneOf("an ordering", orderings[v.Op]); v.Op == OpCmpXchg {
		a.OnFailure = oneOf("a failure ordering", failureOrderings)
	}
	if v.Op != OpFence && p.moreOperands() {
		v.Align = p.parseAlign()
	}
	p.inferType(v, pos)
}

// keywords returns the words that start an instruction.
func (op Op) keywords() string { return strings.ReplaceAll(op.String(), "-", " ") }

func (p *printer) atomic(v *Value) {
	a := v.Atomic
	p.word(v.Op.keywords())
	if a.Weak {
		p.word("weak")
	}
	if v.Flags&Volatile != 0 {
		p.word("volatile")
	}
	if p.word(a.Operation); v.Op == OpAtomicLoad {
		p.write(p.typeName(v.Type), ", ")
	}
	if p.typedList(v.Args); len(v.Args) > 0 {
		p.write(" ")
	}
	if a.Scope != "" {
		p.write("syncscope(", quoteString(a.Scope), ") ")
	}
	p.write(strings.TrimSpace(a.Ordering + " " + a.OnFailure))
	p.align(v.Align)
}

// atomicFits checks the operands, the operation and the orderings of an atomic instruction.
func atomicFits(v *Value) bool {
	a := v.Atomic
	if !orderings[v.Op][a.Ordering] || (a.Operation != "") != (v.Op == OpAtomicRMW) || v.Op != OpCmpXchg && (a.Weak || a.OnFailure != "") {
		return false
	}
	if v.Op == OpFence {
		return v.Align == 0
	}
	address, t := v.Args[0], v.Type
	switch v.Op {
	case OpAtomicStore:
		address, t = v.Args[1], v.Args[0].Type
	case OpCmpXchg:
		t = v.Args[1].Type
	}
	size := t.StoreSize()
	if address.Type.Kind != KindPointer || t.IsAggregate() || t.Scalar().Bits%8 != 0 || size == 0 || size&(size-1) != 0 {
		return false
	}
	switch {
	case v.Op == OpCmpXchg:
		return failureOrderings[a.OnFailure] && (t.Kind == KindInt || t.Kind == KindPointer) && t.Equal(v.Args[2].Type)
	case v.Op != OpAtomicRMW:
		return v.Align > 0
	case a.Operation == "xchg":
		return t.Kind != KindVector
	}
	return t.Kind == KindInt && intOperations[a.Operation] || t.Scalar().Kind == KindFloat && floatOperations[a.Operation]
}
