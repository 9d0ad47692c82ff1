package oracle

import "github.com/igcfuzz/igcfuzz/ir"

// cellsPerStep is how many scalars or bytes an instruction may move for each step that it costs.
const cellsPerStep = 32

// resume runs t until it ends or waits at a barrier.
func (m *machine) resume(t *thread) {
	m.thread, m.regs, t.barrier, t.meeting = t, t.regs, nil, nil
	m.setStamps(t)
	for !t.done && t.barrier == nil {
		in := &m.code[t.pc]
		t.pc++
		m.at, in.reached = in, true
		m.charge(1 + in.cells/cellsPerStep)
		if m.watched {
			m.watch(in)
		} else {
			m.execute(in)
		}
	}
}

func (m *machine) execute(in *inst) {
	regs := m.regs
	dst := regs[in.dst : int(in.dst)+in.cells]
	x, y := regs[in.a:], regs[in.b:]
	switch in.op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem,
		ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpOr, ir.OpXor:
		// Most arithmetic can neither trap nor give poison, and passing whole cells costs more than it does.
		total := in.width <= 64 && in.flags&poisonFlags == 0 && !isDivision(in.op) && !isShift(in.op)
		for i := range dst {
			if a, b := &x[i], &y[i]; total && a.unknown|b.unknown == 0 {
				dst[i] = cell{bits: computeInt(in.op, in.width, a.bits, b.bits) & mask(in.width), taint: a.taint | b.taint}
			} else {
				dst[i] = m.intBinary(in.op, in.flags, in.width, *a, *b)
			}
		}
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		for i := range dst {
			dst[i] = m.floatBinary(in.op, in.flags, in.width, x[i], y[i])
		}
	case ir.OpFNeg:
		for i := range dst {
			dst[i] = m.negate(in.flags, in.width, x[i])
		}
	case ir.OpICmp:
		for i := range dst {
			dst[i] = m.intCompare(in.v.Pred, in.flags, in.width, x[i], y[i])
		}
	case ir.OpFCmp:
		for i := range dst {
			dst[i] = m.floatCompare(in.v.Pred, in.flags, in.width, x[i], y[i])
		}
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPTrunc, ir.OpFPExt, ir.OpFPToUI, ir.OpFPToSI,
		ir.OpUIToFP, ir.OpSIToFP, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpAddrSpaceCast:
		for i := range dst {
			dst[i] = m.cast(in, x[i])
		}
	case ir.OpBitcast:
		m.bitcast(dst, in.v.Type, x, in.v.Args[0].Type)
	case ir.OpFreeze:
		// Both translators drop the instruction, so it fixes nothing.
		copy(dst, x)
	case ir.OpSelect:
		m.choose(in, dst)
	case ir.OpPhi:
		m.applyValueFlags(in, dst)
	case ir.OpExtractValue:
		copy(dst, x[in.index:])
	case ir.OpInsertValue:
		copy(dst, x)
		copy(dst[in.index:], y[:in.operands[1].cells])
	case ir.OpExtractElement:
		dst[0] = x[m.lane(in, y[0])]
	case ir.OpInsertElement:
		copy(dst, x)
		dst[m.lane(in, regs[in.c])] = y[0]
	case ir.OpShuffleVector:
		shuffle(dst, x[:in.operands[0].cells], y, regs[in.c:], in.width)
	case ir.OpAlloca:
		dst[0] = m.alloca(in)
	case ir.OpLoad:
		m.load(dst, in.v.Type, x[0], in.v.Args[0].Type.Space, alignOf(in.v, in.v.Type))
		if in.promise != nil {
			m.checkValue(in.promise, dst, in.v.Type)
		}
	case ir.OpStore:
		m.store(x, in.index, y[0], in.v.Args[1].Type.Space, alignOf(in.v, in.v.Args[0].Type))
	case ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpAtomicLoad, ir.OpAtomicStore:
		m.atomicInstruction(in, dst)
	case ir.OpFence: // as the built-in
	case ir.OpGEP:
		dst[0] = m.elementAddress(in)
	case ir.OpCall:
		m.call(in, dst)
	case ir.OpBr:
		m.follow(&in.edges[0])
	case ir.OpCondBr:
		m.follow(&in.edges[1-m.known(x[0], "the branch condition")])
	case ir.OpSwitch:
		m.follow(&in.edges[m.switchCase(in)])
	case ir.OpRet:
		m.ret(in)
	case ir.OpUnreachable:
		m.undefined(BrokenPromise, "unreachable code is reached")
	default:
		panic(refusal(in.op))
	}
}

func alignOf(v *ir.Value, t *ir.Type) int {
	if v.Align > 0 {
		return v.Align
	}
	return t.Align()
}

func (m *machine) follow(e *edge) {
	t := m.thread
	t.pc = e.pc
	if e.iterates {
		t.path = (t.path ^ uint64(e.pc+1)) * 0x9e3779b97f4a7c15
	}
	// Phis read all their inputs before any of them changes.
	held := m.copying[:0]
	for _, phi := range e.phis {
		held = append(held, m.regs[phi.src:phi.src+phi.cells]...)
	}
	m.copying = held
	m.charge(len(held) / cellsPerStep)
	for _, phi := range e.phis {
		held = held[copy(m.regs[phi.dst:phi.dst+phi.cells], held):]
	}
}

func (m *machine) switchCase(in *inst) int {
	on := m.regs[in.a]
	m.known(on, "the switch value")
	m.charge(len(in.operands) / cellsPerStep)
	for i, label := range in.operands[1:] {
		if m.intCompare(ir.EQ, 0, in.width, on, m.regs[label.src]).bits != 0 {
			return i + 1
		}
	}
	return 0
}

// lane returns the lane that index picks. LLVM makes a bad index poison, but SPIR-V makes it
// undefined behaviour, and on a GPU it reaches other registers.
func (m *machine) lane(in *inst, index cell) uint64 {
	index = asIndex(index, widthOf(in.v.Args[len(in.v.Args)-1].Type))
	lanes := in.operands[0].cells
	if m.known(index, "the lane index") >= uint64(lanes) {
		m.undefined(OutOfBounds, "lane %d of a vector of %d", index.bits, lanes)
	}
	return index.bits
}

// asIndex checks that an index or a length of the given width fits in a cell.
func asIndex(c cell, width int) cell {
	if width > 64 {
		unsupported("an index or length of type i%d", width)
	}
	return c
}

func shuffle(dst, x, y, picks []cell, width int) {
	for i := range dst {
		switch pick := picks[i]; {
		case pick.unknown != 0:
			dst[i] = poisonCell(width, 0)
		case pick.bits < uint64(len(x)):
			dst[i] = x[pick.bits]
		default:
			dst[i] = y[int(pick.bits)-len(x)]
		}
	}
}

func (m *machine) choose(in *inst, dst []cell) {
	conds, yes, no := m.regs[in.a:in.a+in.operands[0].cells], m.regs[in.b:], m.regs[in.c:]
	switch {
	case len(conds) > 1 || conds[0].unknown != 0:
		i := 0
		eachScalar(dst, in.v.Type, func(c *cell, t *ir.Type) {
			if cond := conds[i%len(conds)]; cond.taint&^taintProduct == taintFloat && t.Kind == ir.KindFloat {
				*c = m.boundedSelect(cond, yes[i], no[i], t.Bits)
			} else {
				*c = selectCell(cond, yes[i], no[i], widthOf(t))
			}
			i++
		})
	case conds[0].bits != 0:
		copy(dst, yes)
	default:
		copy(dst, no)
	}
	m.applyValueFlags(in, dst)
}

func selectCell(cond, yes, no cell, width int) cell {
	why := cond.taint | yes.taint | no.taint
	switch {
	case cond.unknown == 0 && cond.bits != 0:
		return yes
	case cond.unknown == 0:
		return no
	case width > 64:
		return unknownCell(width, why)
	default:
		return partlyKnown(yes.bits, yes.unknown|no.unknown|(yes.bits^no.bits), width, why)
	}
}
