package oracle

import (
	"maps"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// The limits on listing the values that a location may hold. Past them it may hold anything.
const (
	maxChoices   = 1024
	maxExhausted = 10      // updates whose every order is tried
	maxEffort    = 1 << 23 // updates applied in one run
)

// families maps an operation to the first of those that it commutes with.
var families = map[string]string{
	"add": "add", "sub": "add", "mul": "mul", "and": "and", "or": "or", "xor": "xor", "usub_sat": "usub_sat",
	"min": "min", "max": "max", "umin": "umin", "umax": "umax",
	"fmin": "fmin", "fminimum": "fmin", "fmax": "fmax", "fmaximum": "fmax",
}

func (p *phase) only(operations ...string) bool {
	return !slices.ContainsFunc(p.updates, func(u update) bool { return !slices.Contains(operations, u.op) })
}

// alike reports whether all updates are one and the same function.
func (p *phase) alike() bool {
	first := p.updates[0]
	return first.x.unknown|first.expected.unknown == 0 && !slices.ContainsFunc(p.updates, func(u update) bool { return u != first })
}

// rounds reports whether an update is one that a compiler may regroup, and so round otherwise.
func (p *phase) rounds() bool {
	return slices.ContainsFunc(p.updates, func(u update) bool { return u.op == "fadd" || u.op == "fsub" || u.op == "fmul" })
}

func (p *phase) commutes() bool {
	family := families[p.updates[0].op]
	return family != "" && !slices.ContainsFunc(p.updates, func(u update) bool { return families[u.op] != family }) || p.alike() && !p.rounds()
}

// outcome returns what a phase leaves in its location.
func (m *machine) outcome(p *phase) cell {
	width := widthOf(p.t)
	switch {
	case p.commutes():
		m.checkNoWrap(p)
		total := p.base
		for _, u := range p.updates {
			u.flags &^= poisonFlags
			total = m.apply(u, width, total)
		}
		return total
	case p.only("fadd", "fsub"), p.only("fmul"):
		operands, flags := []cell{p.base}, ir.Flags(0)
		for _, u := range p.updates {
			if flags |= u.flags; u.op == "fsub" {
				u.x = m.negate(u.flags, width, u.x)
			}
			operands = append(operands, u.x)
		}
		if p.only("fmul") {
			return m.productInAnyOrder(flags, width, operands)
		}
		return m.sumInAnyOrder(flags, width, operands)
	}
	_, last := m.exhaust(p)
	if last == nil {
		last = p.exchanged(false)
	}
	if len(last) == 1 {
		return cell{bits: last[0]}
	}
	c := m.observe(term{phase: p, final: true, values: last})
	for _, u := range p.updates {
		c.taint |= (p.base.taint | u.x.taint) &^ taintProduct
	}
	return c
}

// checkNoWrap checks a loop that adds with nsw: no order may overflow, or it would compare poison.
func (m *machine) checkNoWrap(p *phase) {
	if !slices.ContainsFunc(p.updates, func(u update) bool { return u.flags&ir.NSW != 0 }) {
		return
	}
	width, extremes := widthOf(p.t), [2]cell{p.base, p.base}
	for _, u := range p.updates {
		side := &extremes[boolCell((u.x.bits&signBit(width) == 0) == (u.op == "add")).bits]
		u.flags = ir.NSW
		if *side = m.apply(u, width, *side); side.isPoison() {
			m.undefined(UndefinedValue, "the sum of a compare-and-swap loop is marked nsw, and overflows in some order of work-items")
		}
	}
}

// exchanged returns the values that exchanges can leave, or nil. If all is set, it adds those that they can find.
func (p *phase) exchanged(all bool) []uint64 {
	if !p.only("xchg", "cmpxchg") {
		return nil
	}
	values, stays := map[uint64]bool{}, true
	for _, u := range p.updates {
		if u.x.unknown != 0 {
			return nil
		}
		values[u.x.bits] = true
		stays = stays && u.op != "xchg" && (u.expected.unknown != 0 || u.expected.bits != p.base.bits)
	}
	if all || stays || !p.only("xchg") && p.base.unknown != 0 {
		if p.base.unknown != 0 {
			return nil
		}
		values[p.base.bits] = true
	}
	return listed(values)
}

func listed(values map[uint64]bool) []uint64 {
	if len(values) > maxChoices {
		return nil
	}
	return slices.Sorted(maps.Keys(values))
}

// step applies an update to a known value. It fails if the result is unknown or the run has tried too many.
func (m *machine) step(u update, width int, value uint64) (next uint64, ok bool) {
	m.order.effort++
	c := m.apply(u, width, cell{bits: value})
	return c.bits, c.unknown == 0 && m.order.effort <= maxEffort
}

// exhaust applies a few updates in every order. It returns the values on the way and at the end, or nil.
func (m *machine) exhaust(p *phase) (all, last []uint64) {
	if len(p.updates) > maxExhausted || p.base.unknown != 0 || p.rounds() {
		return nil, nil
	}
	type state struct{ applied, value uint64 }
	seen, ever, final := map[state]bool{}, map[uint64]bool{}, map[uint64]bool{}
	for work := []state{{0, p.base.bits}}; len(work) > 0; work = work[1:] {
		s := work[0]
		if ever[s.value] = true; s.applied == mask(len(p.updates)) {
			final[s.value] = true
		}
		for i, u := range p.updates {
			if s.applied>>i&1 != 0 {
				continue
			}
			value, ok := m.step(u, widthOf(p.t), s.value)
			if !ok || len(ever) > maxChoices {
				return nil, nil
			}
			if next := (state{s.applied | 1<<i, value}); !seen[next] {
				seen[next], work = true, append(work, next)
			}
		}
	}
	return listed(ever), listed(final)
}

// observable returns the values that an atomic of a finished phase may find, or nil if they are
// too many. One that is itself an update finds none that takes all the updates.
func (m *machine) observable(p *phase, updates bool) []uint64 {
	values, ok := p.values[updates]
	if !ok {
		if values = m.listObservable(p, updates); p.values == nil {
			p.values = map[bool][]uint64{}
		}
		p.values[updates] = values
	}
	return values
}

func (m *machine) listObservable(p *phase, updates bool) []uint64 {
	switch {
	case p.base.unknown != 0:
		return nil
	case len(p.updates) == 0:
		return []uint64{p.base.bits}
	case !p.commutes():
		if all, _ := m.exhaust(p); all != nil {
			return all
		}
		return p.exchanged(true)
	}
	before := p.updates
	if updates && p.alike() {
		before = before[1:]
	}
	// Since the updates commute, each subset of them need be tried in one order only.
	values := map[uint64]bool{p.base.bits: true}
	for _, u := range before {
		for _, value := range slices.Collect(maps.Keys(values)) {
			next, ok := m.step(u, widthOf(p.t), value)
			if values[next] = true; !ok || len(values) > maxChoices {
				return nil
			}
		}
	}
	return listed(values)
}
