package oracle

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A program is a module translated for quick execution. Recursion is undefined, so every value of
// every function has a fixed slot in one register file, and so has every constant.
type program struct {
	code          []inst
	moves         []move
	edges         []edge
	funcs         map[*ir.Func]*function
	storedTypes   []*ir.Type
	startsDormant map[*ir.Value]bool // the allocas that llvm.lifetime.start is called on
	template      []cell
	readyThreads  int // how many threads have a copy of template
}

func (p *program) emptied() program {
	if p.funcs == nil {
		p.funcs = map[*ir.Func]*function{}
	}
	clear(p.funcs)
	return program{code: p.code[:0], moves: p.moves[:0], edges: p.edges[:0], funcs: p.funcs,
		storedTypes: append(p.storedTypes[:0], ir.I8)}
}

type function struct {
	f          *ir.Func
	start      int     // in program.code; -1 while its callees are being compiled
	slots      []int32 // by value ID
	promises   []*promise
	forbids    accessKind
	hasBarrier bool
	fastMath   ir.Flags
}

// An inst is an instruction with its operands resolved to slots.
type inst struct {
	v       *ir.Value
	op      ir.Op
	reached bool
	flags   ir.Flags
	dst     int32
	a, b, c int32 // the first three operands
	cells   int   // in the result
	width   int   // of the first operand's scalars
	index   int   // the first cell of an inserted or extracted member; a store's place in storedTypes

	operands []move // all operands of a getelementptr, a switch or a call
	edges    []edge
	promise  *promise // about the result
	call     *callSite
}

// A move copies cells from slot src to slot dst.
type move struct{ dst, src, cells int32 }

// An edge is a way from one block to another.
type edge struct {
	to       *ir.Block
	pc       int
	phis     []move
	iterates bool // it repeats a loop that has a barrier
}

// reserve returns the first of the slots for a new value.
func (m *machine) reserve(t *ir.Type) int32 {
	slot, n := len(m.regs), t.NumScalars()
	if n > maxCells-slot {
		m.undefined(MemoryLimit, "the values hold more than %d scalars", maxCells)
	}
	m.regs = slices.Grow(m.regs, n)[:slot+n]
	clear(m.regs[slot:])
	return int32(slot)
}

func (m *machine) compile(f *ir.Func) *function {
	if fn := m.funcs[f]; fn != nil {
		if fn.start < 0 {
			m.undefined(Recursion, "@%s calls itself, which OpenCL forbids", f.Name)
		}
		return fn
	}
	fn := &function{f: f, start: -1, slots: make([]int32, f.NumValues()),
		forbids: forbiddenBy(f.Attrs), fastMath: m.floats.fastMath | fastMathOf(f.Attrs)}
	m.funcs[f] = fn
	for _, param := range f.Params {
		fn.slots[param.ID] = m.reserve(param.Type)
		fn.promises = append(fn.promises, promiseOf(param.Attrs, nil))
	}
	for v := range f.Instructions() {
		fn.slots[v.ID] = m.reserve(v.Type)
		if v.Op == ir.OpCall && v.Callee != nil && !v.Callee.IsDeclaration() {
			m.translating = v
			m.compile(v.Callee)
		}
	}
	fn.start = len(m.code)
	m.compileBlocks(fn)
	return fn
}

func (m *machine) compileBlocks(fn *function) {
	starts := make([]int, fn.f.NumBlocks())
	var barriers []*ir.Block
	for _, b := range fn.f.Blocks {
		if b.Terminator() == nil {
			unsupported("malformed IR (a block of @%s has no terminator)", fn.f.Name)
		}
		starts[b.ID] = len(m.code)
		for _, v := range b.Values {
			if v.Op == ir.OpPhi && (v.Flags|fn.fastMath)&valueFlags == 0 {
				continue
			}
			in := m.translate(fn, v)
			if in.call != nil && in.call.hasBarrier {
				barriers = append(barriers, b)
			}
			m.code = append(m.code, in)
		}
	}
	fn.hasBarrier = len(barriers) > 0
	var repeats map[[2]*ir.Block]bool
	if fn.hasBarrier {
		repeats = backEdgesAround(fn.f, barriers)
	}
	for i := fn.start; i < len(m.code); i++ {
		in := &m.code[i]
		for j := range in.edges {
			e := &in.edges[j]
			e.pc, e.iterates = starts[e.to.ID], repeats[[2]*ir.Block{in.v.Block, e.to}]
		}
	}
}

// translate resolves an instruction of fn, or a constant expression if fn is nil.
func (m *machine) translate(fn *function, v *ir.Value) inst {
	in := inst{v: v, op: v.Op, flags: v.Flags, cells: v.Type.NumScalars()}
	if fn != nil {
		m.translating = v
	}
	checkModelled(v.Type)
	if fn == nil {
		in.dst = m.reserve(v.Type)
	} else {
		in.dst, in.flags = fn.slots[v.ID], in.flags|fn.fastMath
	}
	in.flags |= m.floatFlagsOf(v)
	if v.Op == ir.OpPhi {
		return in
	}
	first := len(m.moves)
	m.moves = slices.Grow(m.moves, len(v.Args))[:first+len(v.Args)]
	in.operands = m.moves[first:]
	for i, arg := range v.Args {
		in.operands[i] = move{src: m.slotOf(fn, arg), cells: int32(arg.Type.NumScalars())}
	}
	for i, slot := range [...]*int32{&in.a, &in.b, &in.c} {
		if i < len(v.Args) {
			*slot = in.operands[i].src
		}
	}
	if len(v.Args) > 0 {
		in.width = widthOf(v.Args[0].Type)
	}
	switch v.Op {
	case ir.OpExtractValue, ir.OpInsertValue:
		in.index = firstScalar(v.Args[0].Type, v.Indices)
	case ir.OpLoad:
		in.promise = promiseOfMetadata(v.Metadata, nil)
	case ir.OpStore:
		in.index = m.storedTypeIndex(v.Args[0].Type)
	case ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpAtomicLoad, ir.OpAtomicStore:
		m.useAtomics()
	case ir.OpCall:
		m.translateCall(&in)
	case ir.OpBr, ir.OpCondBr, ir.OpSwitch:
		in.edges = m.translateEdges(fn, v)
	}
	return in
}

func checkModelled(t *ir.Type) {
	switch t = t.Scalar(); {
	case t.Kind == ir.KindInt && t.Bits > maxIntBits:
		unsupported("integers of more than %d bits (%s)", maxIntBits, t)
	case t.Kind == ir.KindPointer && t.Space > ir.SpaceGeneric:
		unsupported("address space %d", t.Space)
	}
}

func (m *machine) storedTypeIndex(t *ir.Type) int {
	// Sharing an entry only makes results smaller, so a short search will do.
	recent := max(len(m.storedTypes)-16, 0)
	if i := slices.Index(m.storedTypes[recent:], t); i >= 0 {
		return recent + i
	}
	m.storedTypes = append(m.storedTypes, t)
	return len(m.storedTypes) - 1
}

func (m *machine) translateEdges(fn *function, branch *ir.Value) []edge {
	first := len(m.edges)
	for _, to := range branch.Blocks {
		phis := to.Phis()
		at := len(m.moves)
		m.moves = slices.Grow(m.moves, len(phis))[:at+len(phis)]
		e := edge{to: to, phis: m.moves[at:]}
		for i, phi := range phis {
			incoming := phi.Args[slices.Index(phi.Blocks, branch.Block)]
			e.phis[i] = move{dst: fn.slots[phi.ID], src: m.slotOf(fn, incoming), cells: int32(phi.Type.NumScalars())}
		}
		m.edges = append(m.edges, e)
	}
	return m.edges[first:]
}

func (m *machine) slotOf(fn *function, v *ir.Value) int32 {
	if !v.IsConst() {
		return fn.slots[v.ID]
	}
	if v.Op > ir.OpParam {
		in := m.translate(nil, v)
		m.execute(&in)
		return in.dst
	}
	slot := m.reserve(v.Type)
	m.setConstant(slot, v)
	return slot
}

// setConstant fills in zeroed slots. Evaluating a member may move m.regs, so it takes no slice.
func (m *machine) setConstant(slot int32, v *ir.Value) {
	switch v.Op {
	case ir.OpConstInt, ir.OpConstFloat:
		checkModelled(v.Type)
		m.regs[slot] = cell{bits: v.Bits}
		if v.Type.Bits > 64 && v.Wide != nil {
			m.regs[slot] = m.narrow(wideInt{v.Wide, bigZero}, v.Type.Bits, 0)
		}
	case ir.OpConstAggregate:
		for _, member := range v.Args {
			m.setConstant(slot, member)
			slot += int32(member.Type.NumScalars())
		}
	case ir.OpZero:
		eachScalar(m.value(slot, v.Type), v.Type, func(c *cell, t *ir.Type) {
			if t.Kind == ir.KindPointer {
				*c = toPointer(cell{}, t.Space)
			}
		})
	case ir.OpUndef:
		fillUnknown(m.value(slot, v.Type), v.Type, taintUndef)
	case ir.OpPoison:
		fillUnknown(m.value(slot, v.Type), v.Type, taintPoison)
	case ir.OpGlobal:
		o := m.global(v.Global)
		m.regs[slot] = pointerTo(o, v.Global.Space)
	default:
		src := m.slotOf(nil, v)
		copy(m.value(slot, v.Type), m.value(src, v.Type))
	}
}
