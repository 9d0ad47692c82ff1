package oracle

import (
	"fmt"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// place names an instruction for a message.
func place(v *ir.Value) string {
	if v == nil || v.Block == nil {
		return ""
	}
	return fmt.Sprintf("`%s` in @%s", abbreviate(v.String()), v.Block.Func.Name)
}

// WhyNoOutput says why a run of c defines no byte, by naming the instruction at which the value
// that it last stores became unspecified.
func WhyNoOutput(c *kernel.Case, options Options) string {
	reason := "the kernel writes nothing that can be compared"
	options.traceCauses = true
	_ = interpret(c, options, nil, func(m *machine) { // a run that fails has a better reason of its own
		for _, o := range m.buffers {
			cause := m.causes.objects[o.id]
			for i, b := range o.bytes {
				if cause != nil && b.unknown != 0 && o.uses[i].wrote != 0 {
					reason = fmt.Sprintf("what the kernel writes to %s %s, since %s", o, describeTaint(b.taint), place(cause.v)) + m.whyOpen(cause)
					return
				}
			}
		}
		reason = "the kernel writes to no buffer and prints nothing"
		if written := m.causes.unreachedWrite(m); written != nil {
			reason += ": these inputs do not reach " + place(written.v)
		}
	})
	return reason
}

// describeTaint says what is the matter with an unknown value.
func describeTaint(why taint) string {
	switch {
	case why&taintOrder != 0:
		return "depends on the order of work-items, or on a lane that takes no part"
	case why&taintFloat != 0:
		return "depends on a floating-point result that OpenCL does not fix"
	case why&taintAddress != 0:
		return "depends on where an object lies in memory"
	case why&taintPoison != 0:
		return "is poison"
	}
	return "is undef"
}

// causes hold, for each unknown value, the instruction at which it became so.
type causes struct {
	values  map[valueSlot]*inst
	objects map[uint32]*inst // of the last unknown value stored in each
}

type valueSlot struct {
	thread *thread
	slot   int32
}

func (m *machine) isOpen(operand move) bool {
	for _, c := range m.regs[operand.src:][:operand.cells] {
		if c.unknown != 0 && !c.isAddress() && !c.isBounded() {
			return true
		}
	}
	return false
}

// causeOf returns the cause of an instruction's first unknown operand, or of the memory that it reads.
func (m *machine) causeOf(in *inst) *inst {
	for _, operand := range in.operands {
		if cause := m.causes.values[valueSlot{m.thread, operand.src}]; cause != nil && m.isOpen(operand) {
			return cause
		}
	}
	for _, operand := range in.operands {
		if operand.cells == 1 && in.op != ir.OpStore && in.op != ir.OpGEP {
			if o := m.objectOf(m.regs[operand.src]); o != nil && m.causes.objects[o.id] != nil {
				return m.causes.objects[o.id]
			}
		}
	}
	return in
}

// traceCause passes a cause on to wherever an instruction has put its results.
func (m *machine) traceCause(in, cause *inst) {
	t, values := m.thread, m.causes.values
	pass := func(moves []move) {
		for _, moved := range moves {
			values[valueSlot{t, moved.dst}] = values[valueSlot{t, moved.src}]
		}
	}
	values[valueSlot{t, in.dst}] = cause
	writes := ops.Instruction(in.op.String()).Effect == ops.Writes
	switch {
	case in.op == ir.OpRet && !t.done:
		values[valueSlot{t, m.code[t.pc-1].dst}] = cause
	case in.op == ir.OpCall && in.call.callee != nil:
		pass(in.operands)
	case in.op == ir.OpCall:
		writes = ops.Find(in.v.Callee.Name).HasEffect()
	}
	for _, e := range in.edges {
		if e.pc == t.pc {
			pass(e.phis)
		}
	}
	for _, operand := range in.operands {
		if writes && operand.cells == 1 {
			if o := m.objectOf(m.regs[operand.src]); o != nil && (cause != in || m.causes.objects[o.id] == nil) {
				m.causes.objects[o.id] = cause
			}
		}
	}
}

// unreachedWrite returns the first store to global or generic memory that did not run, or nil.
func (*causes) unreachedWrite(m *machine) *inst {
	for i := range m.code {
		in := &m.code[i]
		if !in.reached && in.op == ir.OpStore && (in.v.Args[1].Type.Space == ir.SpaceGlobal || in.v.Args[1].Type.Space == ir.SpaceGeneric) {
			return in
		}
	}
	return nil
}
