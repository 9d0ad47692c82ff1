package oracle

import (
	"cmp"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A callSite is what a call needs beyond its operands, which it moves into the callee's parameters.
type callSite struct {
	callee     *function // nil for a declared function
	builtin    builtin   // nil if that is not modelled
	promises   []*promise
	forbids    accessKind
	hasBarrier bool
}

// A scope says what function attributes put off limits: the objects with lower ids.
type scope struct{ readableFrom, writableFrom uint32 }

type frame struct {
	call             *inst // nil for the kernel
	returnTo         int
	owned, exclusive int // the lengths of the thread's lists at the call
	outer            scope
}

func (m *machine) translateCall(in *inst) {
	v, f := in.v, in.v.Callee
	if f == nil {
		unsupported("indirect calls")
	}
	written := v.Site
	if written == nil {
		written = &ir.CallSite{}
	}
	site := &callSite{callee: m.funcs[f], forbids: forbiddenBy(written.Func)}
	in.call, in.promise = site, promiseOfMetadata(v.Metadata, promiseOf(written.Result, promiseOf(f.ResultAttrs, nil)))
	if site.callee != nil {
		site.forbids |= site.callee.forbids
		site.hasBarrier = site.callee.hasBarrier
		if f.Variadic {
			site.callee = nil
		}
	} else {
		as := ops.Find(f.Name)
		site.builtin, site.hasBarrier = findBuiltin(v, as), as.IsBarrier()
		m.translateParallel(in, as)
		if as.Name == "lifetime.start" && site.builtin != nil {
			m.noteLifetimeStart(v)
		}
	}
	for i, arg := range v.Args {
		var promised *promise
		if i < len(f.Params) {
			promised = promiseOf(f.Params[i].Attrs, nil)
		}
		if i < len(written.Args) {
			promised = promiseOf(written.Args[i], promised)
		}
		if promised != nil {
			if site.promises == nil {
				site.promises = make([]*promise, len(v.Args))
			}
			site.promises[i] = promised
		}
		if site.callee != nil {
			in.operands[i].dst = site.callee.slots[f.Params[i].ID]
		} else {
			in.operands[i].dst = m.reserve(arg.Type)
		}
	}
}

func (m *machine) noteLifetimeStart(call *ir.Value) {
	variable := call.Args[len(call.Args)-1]
	// Casts can form a cycle in unreachable code.
	for range 8 {
		if variable.Op == ir.OpBitcast || variable.Op == ir.OpAddrSpaceCast || variable.Op == ir.OpGEP {
			variable = variable.Args[0]
		}
	}
	if m.startsDormant == nil {
		m.startsDormant = map[*ir.Value]bool{}
	}
	m.startsDormant[variable] = true
}

// arg returns an argument of the running call.
func (m *machine) arg(in *inst, i int) []cell {
	operand := in.operands[i]
	return m.regs[operand.dst : operand.dst+operand.cells]
}

func (m *machine) call(in *inst, result []cell) {
	site := in.call
	for i, operand := range in.operands {
		m.charge(copy(m.arg(in, i), m.regs[operand.src:]) / cellsPerStep)
	}
	for i, promised := range site.promises {
		if promised != nil {
			m.checkValue(promised, m.arg(in, i), in.v.Args[i].Type)
		}
	}
	if site.callee != nil {
		m.enter(in)
		return
	}
	if site.builtin == nil {
		unsupported("the function @%s", in.v.Callee.Name)
	}
	if site.builtin(m, in, result); m.thread.meeting == nil {
		m.checkResult(in, result)
	}
}

func (m *machine) enter(in *inst) {
	t, site := m.thread, in.call
	caller := t.scope
	m.pushFrame(in, site.forbids)
	callee := t.scope
	// By-value copies belong to the callee, but the caller makes them.
	t.scope = caller
	for i, promised := range site.promises {
		if promised != nil && promised.byValue != nil {
			p, space := m.arg(in, i), in.v.Args[i].Type.Space
			p[0] = m.copyByValue(m.read(p[0], space, promised.byValue.Size(), 1, promised.byValue), promised, space)
		}
	}
	t.readableFrom, t.writableFrom = callee.readableFrom, callee.writableFrom
	for i, promised := range site.promises {
		if promised != nil {
			m.restrict(promised, m.arg(in, i))
		}
	}
	t.pc = site.callee.start
}

// copyByValue makes the private copy of a byval argument. A compiler may copy it field by field,
// so its padding is undef.
func (m *machine) copyByValue(src []memByte, promised *promise, space int) cell {
	t := promised.byValue
	o := m.newPrivate("", t.Size(), cmp.Or(promised.align, t.Align()))
	if !o.liesIn(space) {
		unsupported("a byval parameter in address space %d", space)
	}
	copyScalars(o.bytes, src, t)
	return pointerTo(o, space)
}

func (m *machine) pushFrame(call *inst, forbids accessKind) {
	t := m.thread
	t.frames = append(t.frames, frame{call: call, returnTo: t.pc, owned: len(t.owned), exclusive: len(t.exclusive), outer: t.scope})
	if forbids&reads != 0 {
		t.readableFrom = uint32(len(m.origins))
	}
	if forbids&writes != 0 {
		t.writableFrom = uint32(len(m.origins))
	}
}

func (m *machine) ret(in *inst) {
	t := m.thread
	top := t.frames[len(t.frames)-1]
	for i := len(t.owned) - 1; i >= top.owned; i-- {
		m.expire(t.owned[i])
	}
	t.frames, t.owned, t.exclusive = t.frames[:len(t.frames)-1], t.owned[:top.owned], t.exclusive[:top.exclusive]
	t.pc, t.scope, t.done = top.returnTo, top.outer, top.call == nil
	if !t.done {
		result := m.value(top.call.dst, top.call.v.Type)
		copy(result, m.regs[in.a:])
		m.checkResult(top.call, result)
	}
}

func (m *machine) checkResult(call *inst, result []cell) {
	m.applyValueFlags(call, result)
	if call.promise != nil {
		m.checkValue(call.promise, result, call.v.Type)
	}
}
