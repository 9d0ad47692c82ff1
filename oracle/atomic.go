package oracle

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// An update is what an atomic does to the value in memory.
type update struct {
	op       string // an atomicrmw's operation, "cmpxchg", or from a compare-and-swap loop "mul" or "fmul"; empty for a load
	x        cell
	expected cell // of a cmpxchg
	flags    ir.Flags
}

// An atomicAccess is an atomic instruction or built-in, with its operands.
type atomicAccess struct {
	update
	t       *ir.Type
	address cell
	space   int
	blind   bool // a store: it does not read
	narrow  bool // its scope is below the work-group, so it is held to the rules of a plain access
}

func (m *machine) atomicInstruction(in *inst, dst []cell) {
	v := in.v
	a := atomicAccess{t: v.Type, address: m.regs[in.a], space: v.Args[0].Type.Space}
	a.flags, a.narrow = in.flags, v.Atomic.Scope == "singlethread" || v.Atomic.Scope == "subgroup" || v.Atomic.Scope == "sub_group"
	switch in.op {
	case ir.OpAtomicRMW:
		a.op, a.x = v.Atomic.Operation, m.regs[in.b]
	case ir.OpCmpXchg: // SPIR-V's weak form means the same as its strong one
		a.op, a.t, a.expected, a.x = "cmpxchg", v.Args[1].Type, m.regs[in.b], m.regs[in.c]
	case ir.OpAtomicStore:
		a.op, a.blind, a.t, a.x, a.address, a.space = "xchg", true, v.Args[0].Type, m.regs[in.a], m.regs[in.b], v.Args[1].Type.Space
	}
	if v.Align != 0 && v.Align < a.t.StoreSize() {
		unsupported("an atomic with less than its natural alignment")
	}
	old, swapped := m.atomic(a)
	copy(dst, []cell{old, swapped})
}

// atomicOperation returns the atomicrmw operation that a row stands for at a type.
func atomicOperation(name string, t *ir.Type, signed bool) string {
	switch {
	case isFloat(t) && (name == "add" || name == "sub" || name == "min" || name == "max"):
		return "f" + name
	case !signed && (name == "min" || name == "max"):
		return "u" + name
	}
	return name
}

// atomicBuiltin returns nil if the call's operands are not where its spelling has them.
func atomicBuiltin(call *ir.Value, as ops.Builtin) builtin {
	name, spirv := strings.TrimPrefix(as.Name, "atomic_"), strings.HasPrefix(as.Spelling, "__spirv_")
	form := atomicAccess{t: call.Type, space: call.Args[0].Type.Space}
	value, expected := -1, -1 // among the operands
	switch name {
	case "load":
	case "inc":
		form.op, form.x = "add", cell{bits: 1}
	case "dec":
		form.op, form.x = "sub", cell{bits: 1}
	case "flag_test_and_set":
		form.op, form.t, form.x = "xchg", ir.I32, cell{bits: 1}
	case "flag_clear":
		form.op, form.t, form.blind = "xchg", ir.I32, true
	case "cmpxchg", "compare_exchange":
		if form.op, expected, value = "cmpxchg", 1, 2; spirv {
			value, expected = 4, 5
		}
	default:
		if form.op, value = atomicOperation(name, call.Type, as.Signed), 1; spirv {
			value = 3
		}
		if name == "store" || name == "init" {
			form.op, form.blind, form.narrow = "xchg", true, name == "init"
		}
	}
	if max(value, expected) >= len(call.Args) || spirv && len(call.Args) < 3 {
		return nil
	}
	if value >= 0 {
		if form.t = call.Args[value].Type; !form.blind && name != "compare_exchange" && !form.t.Equal(call.Type) {
			return nil
		}
	}
	isNarrow := scopeTest(call, as, max(value, 0))
	return func(m *machine, in *inst, result []cell) {
		a := form
		a.address, a.flags, a.narrow = m.arg(in, 0)[0], in.flags, a.narrow || isNarrow(m, in)
		if value >= 0 {
			a.x = m.arg(in, value)[0]
		}
		if expected >= 0 {
			a.expected = m.arg(in, expected)[0]
		}
		if name == "compare_exchange" {
			result[0] = m.compareExchange(in, a)
			return
		}
		old, _ := m.atomic(a)
		if name == "flag_test_and_set" {
			old = m.truthAs(call.Type, m.intCompare(ir.NE, 0, 32, old, cell{}))
		}
		copy(result, []cell{old})
	}
}

// scopeTest returns a test for a scope below the work-group. A work-group's scope counts as the
// device's, since Khronos's translator gives it to OpenCL 1's atomics, which hold across groups.
func scopeTest(call *ir.Value, as ops.Builtin, lastValue int) func(*machine, *inst) bool {
	orders := 1
	if as.Name == "atomic_compare_exchange" {
		orders = 2
	}
	switch at := lastValue + orders + 1; {
	case strings.HasPrefix(as.Spelling, "__spirv_"):
		return func(m *machine, in *inst) bool { return m.known(m.arg(in, 1)[0], "the memory scope") > spirvWorkGroup }
	case at < len(call.Args):
		return func(m *machine, in *inst) bool {
			scope := m.known(m.arg(in, at)[0], "the memory scope")
			return scope == openCLWorkItem || scope == openCLSubGroup
		}
	}
	return func(*machine, *inst) bool { return false }
}

// Scopes. SPIR-V's wider ones have lower numbers.
const (
	spirvWorkGroup, spirvSubGroup  = 2, 3
	openCLWorkItem, openCLSubGroup = 0, 4
)

// truthAs returns a bool as the integer that a built-in returns. All translators make true 1.
func (m *machine) truthAs(t *ir.Type, truth cell) cell {
	return m.resizeInt(ir.OpZExt, 0, 1, widthOf(t), truth)
}

// compareExchange is OpenCL 2's form, which keeps the expected value in memory.
func (m *machine) compareExchange(in *inst, a atomicAccess) cell {
	at, space := a.expected, in.v.Args[1].Type.Space
	held := make([]cell, a.t.NumScalars())
	m.load(held, a.t, at, space, a.t.Align())
	a.expected = held[0]
	old, swapped := m.atomic(a)
	if swapped.unknown != 0 || swapped.bits == 0 {
		m.forbidInRetry(m.objectOf(at))
		m.store([]cell{old}, m.storedTypeIndex(a.t), at, space, a.t.Align())
	}
	return m.truthAs(in.v.Type, swapped)
}

// atomic returns the value that an atomic finds, and whether a cmpxchg swapped.
func (m *machine) atomic(a atomicAccess) (old, swapped cell) {
	size, width := a.t.StoreSize(), widthOf(a.t)
	if a.t.NumScalars() != 1 || a.t.IsAggregate() || width != 8*size || size > 8 || size&(size-1) != 0 {
		unsupported("atomics on %s", a.t)
	}
	if a.x.unknown|a.x.bits == 0 && (a.op == "add" || a.op == "sub" || a.op == "or" || a.op == "xor") {
		a.op = "" // how OpenCL 1 spells a load
	}
	var s span
	if !a.blind {
		s = m.locate(a.address, a.space, size, size, reads)
	}
	if a.op != "" {
		s = m.locate(a.address, a.space, size, size, writes)
	}
	if s.owner == nil && !s.constant && !a.narrow {
		return m.sharedAtomic(a, s)
	}
	var held [1]cell
	if !a.blind {
		m.load(held[:], a.t, a.address, a.space, size)
	}
	if a.op != "" {
		m.forbidInRetry(s.object)
		m.store([]cell{m.apply(a.update, width, held[0])}, m.storedTypeIndex(a.t), a.address, a.space, size)
	}
	return held[0], m.swaps(a.update, width, held[0])
}

// swaps returns whether an update that finds old changes it, as far as its condition goes.
func (m *machine) swaps(u update, width int, old cell) cell {
	if u.op != "cmpxchg" {
		return boolCell(u.op != "")
	}
	return m.intCompare(ir.EQ, 0, width, old, u.expected)
}

// apply returns what an update makes of a value.
func (m *machine) apply(u update, width int, old cell) cell {
	x, one := u.x, cell{bits: 1}
	arithmetic := func(op ir.Op, x, y cell) cell { return m.intBinary(op, 0, width, x, y) }
	when := func(pred ir.Pred, a, b, yes, no cell) cell {
		return selectCell(m.intCompare(pred, 0, width, a, b), yes, no, width)
	}
	switch u.op {
	case "xchg":
		return x
	case "cmpxchg":
		return when(ir.EQ, old, u.expected, x, old)
	case "add", "sub", "mul", "and", "or", "xor":
		return m.intBinary(binaryOps[u.op], u.flags&poisonFlags, width, old, x)
	case "nand":
		return arithmetic(ir.OpXor, arithmetic(ir.OpAnd, old, x), cell{bits: mask(width)})
	case "min", "max", "umin", "umax":
		return intFuncs[strings.TrimPrefix(u.op, "u")].apply(width, width, u.op[0] != 'u', [3]cell{old, x})
	case "uinc_wrap":
		return when(ir.UGE, old, x, cell{}, arithmetic(ir.OpAdd, old, one))
	case "udec_wrap":
		return when(ir.UGE, arithmetic(ir.OpSub, old, one), x, x, arithmetic(ir.OpSub, old, one))
	case "usub_cond":
		return when(ir.UGE, old, x, arithmetic(ir.OpSub, old, x), old)
	case "usub_sat":
		return when(ir.UGE, old, x, arithmetic(ir.OpSub, old, x), cell{})
	case "fadd", "fmul":
		return m.floatBinary(binaryOps[u.op], u.flags, width, old, x)
	case "fsub":
		return m.floatBinary(ir.OpFSub, u.flags, width, old, x)
	case "fmin", "fmax", "fminimum", "fmaximum": // which differ only where the result is unspecified
		return floatFuncs[u.op[:4]].apply(m, &inst{v: m.at.v, width: width, flags: u.flags}, [3]cell{old, x})
	}
	panic(halt{&UnsupportedError{Construct: "the atomic operation " + u.op}})
}
