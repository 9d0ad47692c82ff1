package oracle

import "github.com/igcfuzz/igcfuzz/ir"

// Work-items run in one order, but a result must hold for all. A location is contended while two
// atomics that nothing orders reach it, and one of them may change it. An atomic there returns an
// unknown value, on which no branch or address may depend. Every order then makes the same
// accesses, and what a location ends with follows from the set of its updates (see fold.go).
//
// Whether an atomic is contended depends on work-items that run later, so a launch is repeated
// until it finds no contention that it did not assume.

// A slot is where in an object an atomic lies.
type slot struct{ offset, size int }

// A contention is a location with the epoch in which it is contended.
type contention struct {
	object uint32
	slot
	epoch uint32 // wholeLaunch if work-groups contend
}

const wholeLaunch = 0

// A location is the history of the atomics on one slot.
type location struct {
	modified, observed uint32 // stamps
	phase              *phase // while it is contended
}

// A phase is the updates of a location that may come in any order.
type phase struct {
	epoch   uint32
	t       *ir.Type
	at      *inst // its first atomic
	base    cell
	updates []update
	settled int // how many of them the location's bytes allow for

	values map[bool][]uint64 // see observable
}

// ordering is what a run of a kernel with atomics keeps besides its memory.
type ordering struct {
	contended map[contention]bool
	oneShot   map[*inst]bool // the compare-and-swaps that proved to be no retry loop
	learned   bool           // one of those grew in this pass

	terms  []term
	retry  *retry
	effort int // spent on listing values
}

func (m *machine) useAtomics() {
	if m.order == nil {
		m.order, m.watched = &ordering{contended: map[contention]bool{}, oneShot: map[*inst]bool{}}, true
	}
}

// sharedAtomic is an atomic on memory that other work-items can reach.
func (m *machine) sharedAtomic(a atomicAccess, s span) (old, swapped cell) {
	if s.input != nil && !a.blind {
		m.inputs.supply(s, a.t)
	}
	l := m.locationAt(s, a.t)
	switch {
	case l.phase == nil:
		var held [1]cell
		m.decode(held[:], a.t, s.held())
		old, swapped = held[0], m.swaps(a.update, widthOf(a.t), held[0])
	case a.op == "cmpxchg" && !m.order.oneShot[m.at]:
		old, swapped = m.retryLoop(&a, l.phase)
	default:
		old, swapped = m.observe(term{phase: l.phase, updates: a.op != ""}), boolCell(a.op != "")
		if a.op == "cmpxchg" {
			swapped = unknownCell(1, taintOrder)
		}
	}
	modifies := swapped.unknown|swapped.bits != 0
	m.noteAtomic(l, s, a, modifies)
	if modifies {
		m.forbidInRetry(s.object)
		if l.phase != nil {
			l.phase.updates = append(l.phase.updates, a.update)
		} else {
			m.encode(s.held(), a.t, []cell{m.apply(a.update, widthOf(a.t), old)})
		}
	}
	return old, swapped
}

// locationAt returns the location that an atomic reaches, in the phase that is due.
func (m *machine) locationAt(s span, t *ir.Type) *location {
	at, epoch := slot{s.start, s.end - s.start}, m.clockOf(s.object).epoch
	if s.atomics == nil {
		s.atomics = map[slot]*location{}
	}
	if s.atomicSizes |= at.size; s.atomicSizes != at.size {
		m.meetAtomics(s, writes, at) // atomics of two sizes are not atomic to each other
	}
	l := s.atomics[at]
	if l == nil {
		l = new(location)
		s.atomics[at] = l
	}
	if l.phase != nil && l.phase.epoch != wholeLaunch && l.phase.epoch != epoch {
		m.settle(l.phase, s.held())
		l.phase = nil
	}
	for _, during := range [...]uint32{wholeLaunch, epoch} {
		if l.phase == nil && m.order.contended[contention{s.id, at, during}] {
			l.phase = &phase{epoch: during, t: t, at: m.at, base: decodeCell(s.held())}
		}
	}
	return l
}

// noteAtomic looks for races with plain accesses, and for contention with other atomics.
func (m *machine) noteAtomic(l *location, s span, a atomicAccess, modifies bool) {
	c, stored := m.clockOf(s.object), m.storedTypeIndex(a.t)
	for i := range s.end - s.start {
		use := &s.uses[s.start+i]
		if c.unordered(use.wrote) {
			m.race(s, i, "atomic access", "wrote", use.wrote)
		}
		if !a.blind {
			use.read, use.input = max(use.read, atomicStamp), use.input || use.wrote == 0
		}
		if modifies {
			if c.unordered(use.read) {
				m.race(s, i, "atomic write", "read", use.read)
			}
			use.wrote, use.start, use.stored = max(use.wrote, atomicStamp), int32(s.start), int32(stored)
		}
	}
	contend := func(stamp uint32) {
		if !c.unordered(stamp) {
			return
		}
		found := contention{s.id, slot{s.start, s.end - s.start}, c.epoch}
		if stamp < c.group {
			found.epoch = wholeLaunch
		}
		if l.phase == nil || l.phase.epoch != wholeLaunch && found.epoch == wholeLaunch {
			m.order.contended[found], m.order.learned = true, true
		}
	}
	if contend(l.modified); modifies {
		contend(l.observed)
		l.modified = c.joined(l.modified)
	} else {
		l.observed = c.joined(l.observed)
	}
}

// meetAtomics checks that a plain access comes after the atomics on its bytes, and brings those up to date.
func (m *machine) meetAtomics(s span, kind accessKind, except slot) {
	c := m.clockOf(s.object)
	for size := 1; size <= 8; size *= 2 {
		for offset := s.start &^ (size - 1); offset < s.end && s.atomicSizes&size != 0; offset += size {
			l := s.atomics[slot{offset, size}]
			if l == nil || except == (slot{offset, size}) {
				continue
			}
			if c.unordered(l.modified) {
				m.race(s, max(offset-s.start, 0), kind.String(), "wrote atomically", l.modified)
			}
			if kind == writes && c.unordered(l.observed) {
				m.race(s, max(offset-s.start, 0), kind.String(), "read atomically", l.observed)
			}
			if m.settle(l.phase, s.bytes[offset:][:size]); kind == writes {
				l.phase = nil
			}
		}
	}
}

// settle makes a location's bytes what the updates so far leave in any order.
func (m *machine) settle(p *phase, bytes []memByte) {
	if p != nil && p.settled < len(p.updates) {
		m.charge(len(p.updates) / cellsPerStep)
		p.settled = len(p.updates)
		encodeCell(bytes, m.outcome(p))
	}
}

// settleAll ends the phases of the buffers, in the order of their bytes so that runs repeat.
func (m *machine) settleAll() {
	m.thread = nil
	for _, o := range m.buffers {
		for size := 1; size <= 8; size *= 2 {
			for offset := 0; offset < len(o.bytes) && o.atomicSizes&size != 0; offset += size {
				if l := o.atomics[slot{offset, size}]; l != nil && l.phase != nil {
					m.at = l.phase.at
					m.settle(l.phase, o.bytes[offset:][:size])
				}
			}
		}
	}
}

// loadVolatile takes a volatile load of a whole location for an atomic one, which OpenCL 1 lacks.
func (m *machine) loadVolatile(in *inst) bool {
	v, p := in.v, m.regs[in.a]
	o, size := m.objectOf(p), v.Type.StoreSize()
	if o == nil || o.query != nil || in.promise != nil || v.Type.Kind != ir.KindInt && v.Type.Kind != ir.KindFloat ||
		v.Type.Bits != 32 && v.Type.Bits != 64 || alignOf(v, v.Type) != size {
		return false
	}
	m.regs[in.dst], _ = m.atomic(atomicAccess{t: v.Type, address: p, space: v.Args[0].Type.Space})
	return true
}
