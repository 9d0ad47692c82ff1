package oracle

import (
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// watch runs an instruction of a kernel that needs more than its instructions' own results.
func (m *machine) watch(in *inst) {
	if m.causes != nil {
		defer m.traceCause(in, m.causeOf(in))
	}
	if m.order == nil {
		m.execute(in)
	} else {
		m.executeInAnyOrder(in)
	}
	if m.subGroups != nil && in.edges != nil {
		m.countIteration(in)
	}
}

func (m *machine) executeInAnyOrder(in *inst) {
	if in.op == ir.OpLoad && in.flags&ir.Volatile != 0 && m.loadVolatile(in) {
		return
	}
	if in.op == ir.OpCondBr && m.regs[in.a].taint == taintOrder && m.branchAsSelect(in) {
		return
	}
	if c, ok := m.deriveTerm(in); ok {
		m.regs[in.dst] = c
		return
	}
	if m.order.retry != nil {
		m.forbidEffects(in)
	}
	if m.execute(in); m.order.retry != nil && (m.thread.done || m.thread.barrier != nil) {
		m.abandonRetry()
	}
}

// forbidEffects ends the proof of a retry loop at a plain write that other work-items may see.
func (m *machine) forbidEffects(in *inst) {
	switch {
	case in.op == ir.OpStore:
		m.forbidInRetry(m.objectOf(m.regs[in.b]))
	case in.op == ir.OpCall && in.call.builtin != nil:
		if as := ops.Find(in.v.Callee.Name); isAtomic(as) || as.Effect != ops.Writes {
			return
		}
		for i, arg := range in.v.Args {
			if arg.Type.Kind == ir.KindPointer {
				m.forbidInRetry(m.objectOf(m.regs[in.operands[i].src]))
			}
		}
	}
}

// A checkpoint is the state before a launch's first instruction.
type checkpoint struct {
	origins int
	bytes   [][]memByte // of the shared objects but the buffers, which the case has
}

// runRepeatedly runs a launch that may take several passes: one with atomics, or one whose
// sub-groups may have any size.
func (m *machine) runRepeatedly(entry *function) {
	start := checkpoint{origins: len(m.origins)}
	for _, o := range m.shared[len(m.buffers):] {
		start.bytes = append(start.bytes, slices.Clone(o.bytes))
	}
	var err error
	var defined []int
	sizes := m.subGroupSizes()
	for _, size := range sizes {
		if err = m.runToFixpoint(entry, start, size); err == nil {
			defined = append(defined, size)
		}
	}
	if err != nil && len(defined) > 0 {
		err = m.runToFixpoint(entry, start, defined[0])
	}
	if err != nil {
		panic(halt{err})
	}
}

const maxPasses = 24

func (m *machine) runToFixpoint(entry *function, start checkpoint, subGroupSize int) error {
	if m.subGroups != nil {
		m.subGroups.size = subGroupSize
	}
	if m.order != nil {
		clear(m.order.contended)
	}
	for range maxPasses {
		m.restore(start)
		err := m.runPass(entry)
		if m.order == nil {
			return err
		}
		if r := m.order.retry; r != nil && !m.order.learned {
			m.order.oneShot[r.at], m.order.learned = true, true
		}
		if !m.order.learned {
			return err
		}
	}
	return &UnsupportedError{Construct: "atomics whose contention grows with every order that is tried"}
}

func (m *machine) runPass(entry *function) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			stop, ok := cause.(halt)
			if !ok {
				panic(cause)
			}
			err = m.located(stop.err)
		}
	}()
	if m.runGroups(entry); m.order != nil {
		m.settleAll()
	}
	return nil
}

// located adds the running instruction to a refusal.
func (m *machine) located(err error) error {
	if refusal, ok := errors.AsType[*UnsupportedError](err); ok && refusal.At == "" {
		refusal.At = m.running()
	}
	return err
}

// restore undoes a pass. What it drew and touched of the inputs stays.
func (m *machine) restore(start checkpoint) {
	m.origins, m.clocks, m.steps, m.liveBytes = m.origins[:start.origins], [2]clock{}, 0, 0
	m.readyThreads, m.printed, m.broken, m.copies, m.equalRace = 0, printing{}, "", nil, nil
	if m.order != nil {
		*m.order = ordering{contended: m.order.contended, oneShot: m.order.oneShot, terms: m.order.terms[:0]}
	}
	for i, o := range m.shared {
		m.liveBytes += len(o.bytes)
		switch {
		case !o.isBuffer:
			copy(o.bytes, start.bytes[i-len(m.buffers)])
		case o.input != nil:
			setBytes(o.bytes, o.input.start)
		default:
			setBytes(o.bytes, m.c.Buffers[i].Data)
		}
		o.atomics, o.atomicSizes = nil, 0
		for j, use := range o.uses {
			if use != (byteUse{}) { // see largeBuffer
				o.uses[j] = byteUse{read: min(use.read|use.wrote, atomicStamp), input: use.input}
			}
		}
	}
}
