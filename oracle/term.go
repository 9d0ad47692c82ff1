package oracle

import (
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A term says what is known of a value that depends on the order of work-items. It is an
// observation of a contended location, or one operation on an observation and another value.
type term struct {
	phase *phase
	seen  uint32 // the observation's index among the terms

	// For an observation:
	updates bool     // the atomic that made it changes the location
	final   bool     // it is what the phase leaves, and so one of values, unless that is nil
	values  []uint64 //
	unlike  *cell    // a value that it differs from, since a compare-and-swap failed

	// For an operation:
	update
	pred ir.Pred // if it is a comparison, with the observation on the left
}

const maxTerms = 1 << 20

func (m *machine) newTerm(t term, width int) cell {
	if len(m.order.terms) == maxTerms {
		m.undefined(MemoryLimit, "more than %d values that depend on the order of work-items", maxTerms)
	}
	m.order.terms = append(m.order.terms, t)
	return cell{unknown: mask(width), taint: taintOrder, tag: tagTerm, ref: uint32(len(m.order.terms) - 1)}
}

func (m *machine) observe(t term) cell {
	t.seen = uint32(len(m.order.terms))
	return m.newTerm(t, widthOf(t.phase.t))
}

// termOf returns the term that c is the whole of, or nil.
func (m *machine) termOf(c cell) *term {
	if c.tag != tagTerm {
		return nil
	}
	t := &m.order.terms[c.ref]
	if t.pred == "" && c.unknown != mask(widthOf(t.phase.t)) {
		return nil
	}
	return t
}

func (m *machine) isObservation(c cell) bool {
	t := m.termOf(c)
	return t != nil && t.seen == c.ref
}

// mirrored maps an ordering to the one that holds of its operands swapped.
func mirrored(pred ir.Pred) ir.Pred {
	return pred[:1] + map[byte]ir.Pred{'l': "g", 'g': "l"}[pred[1]] + pred[2:]
}

func isOrdering(pred ir.Pred) bool { return len(pred) == 3 && (pred[1] == 'l' || pred[1] == 'g') }

// deriveTerm returns the result of a scalar instruction on terms, if it is more than unknown.
func (m *machine) deriveTerm(in *inst) (result cell, ok bool) {
	if in.cells != 1 || len(in.operands) < 2 || len(in.operands) > 3 {
		return cell{}, false
	}
	x, y, z := m.regs[in.a], m.regs[in.b], m.regs[in.c]
	if x.tag != tagTerm && y.tag != tagTerm && (len(in.operands) < 3 || z.tag != tagTerm) {
		return cell{}, false
	}
	u := update{flags: in.flags}
	switch in.op {
	case ir.OpICmp, ir.OpFCmp:
		return m.compareTerms(in, x, y)
	case ir.OpSelect:
		return m.selectTerm(in.flags, x, y, z)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		u.op = in.op.String()
	case ir.OpCall:
		if in.call.builtin == nil || in.promise != nil && !in.promise.onlyNoUndef() {
			return cell{}, false
		}
		switch as := ops.Find(in.v.Callee.Name); as.Name {
		case "min", "max":
			u.op = atomicOperation(as.Name, in.v.Type, as.Signed)
		case "fmin", "fmax", "float_min", "float_max":
			u.op = "f" + as.Name[len(as.Name)-3:]
		case "mad", "fma":
			u.op, x, y = "fadd", z, m.floatBinary(ir.OpFMul, in.flags, in.width, x, y)
		}
	}
	if !m.isObservation(x) && u.op != "sub" && u.op != "fsub" {
		x, y = y, x
	}
	promises := in.flags & poisonFlags
	if u.op == "" || !m.isObservation(x) || !isOrderless(y) || promises != 0 && (promises != ir.NSW || families[u.op] != "add") {
		return cell{}, false
	}
	u.x = y
	result = m.newTerm(term{phase: m.termOf(x).phase, seen: x.ref, update: u}, in.width)
	return result, true
}

func (p *promise) onlyNoUndef() bool { return len(p.ranges) == 0 && p.notClasses == 0 }

// isOrderless reports whether c is some value that does not depend on the order of work-items.
func isOrderless(c cell) bool { return c.taint&(taintOrder|taintUndef|taintPoison) == 0 }

func (m *machine) compareTerms(in *inst, x, y cell) (cell, bool) {
	pred := in.v.Pred
	if in.op == ir.OpICmp && (pred == ir.EQ || pred == ir.NE) && in.flags&ir.SameSign == 0 {
		unlike := func(a, b cell) bool {
			return m.isObservation(a) && m.termOf(a).unlike != nil && *m.termOf(a).unlike == b
		}
		same := m.isObservation(x) && x == y && !x.isPoison() && x.taint&taintUndef == 0
		return boolCell(same == (pred == ir.EQ)), same || unlike(x, y) || unlike(y, x)
	}
	if !isOrdering(pred) || in.flags&ir.SameSign != 0 {
		return cell{}, false
	}
	if !m.isObservation(x) {
		x, y, pred = y, x, mirrored(pred)
	}
	if !m.isObservation(x) || !isOrderless(y) {
		return cell{}, false
	}
	family := map[byte]string{'u': "u"}[pred[0]]
	if in.op == ir.OpFCmp {
		family = "f"
	}
	return m.newTerm(term{phase: m.termOf(x).phase, seen: x.ref, pred: pred, update: update{op: family, x: y}}, 1), true
}

// selectTerm finds a minimum or maximum that is written as a comparison and a select.
func (m *machine) selectTerm(flags ir.Flags, cond, yes, no cell) (cell, bool) {
	compared := m.termOf(cond)
	if compared == nil || compared.pred == "" {
		return cell{}, false
	}
	least := compared.pred[1] == 'l'
	if !m.isObservation(yes) {
		yes, no, least = no, yes, !least
	}
	if !m.isObservation(yes) || yes.ref != compared.seen || no != compared.x || no.unknown != 0 {
		return cell{}, false
	}
	u := update{op: compared.op + "max", x: no, flags: flags}
	if least {
		u.op = compared.op + "min"
	}
	return m.newTerm(term{phase: compared.phase, seen: yes.ref, update: u}, widthOf(compared.phase.t)), true
}

// branchAsSelect runs a branch on a term whose two ways do nothing before they meet, as clang
// writes a conditional expression. It reports whether the branch is one.
func (m *machine) branchAsSelect(in *inst) bool {
	var ways [2]*edge
	for i := range ways {
		ways[i] = &in.edges[i]
		if next := &m.code[ways[i].pc]; next.op == ir.OpBr && len(ways[i].phis) == 0 {
			ways[i], next.reached = &next.edges[0], true
		}
	}
	if ways[0].to != ways[1].to || ways[0].iterates || ways[1].iterates {
		return false
	}
	cond, values := m.regs[in.a], make([][]cell, len(ways[0].phis))
	for i, phi := range ways[0].to.Phis() {
		yes, no := m.regs[ways[0].phis[i].src:], m.regs[ways[1].phis[i].src:]
		values[i] = make([]cell, phi.Type.NumScalars())
		n := 0
		eachScalar(values[i], phi.Type, func(c *cell, t *ir.Type) {
			var ok bool
			if *c, ok = m.selectTerm(in.flags&ir.Fast, cond, yes[n], no[n]); !ok && yes[n] == no[n] {
				*c = yes[n]
			} else if !ok {
				*c = selectCell(cond, yes[n], no[n], widthOf(t))
			}
			n++
		})
	}
	for i, phi := range ways[0].phis {
		copy(m.regs[phi.dst:], values[i])
	}
	m.thread.pc = ways[0].pc
	return true
}
