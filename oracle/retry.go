package oracle

import "slices"

// A retry is the proof, in progress, that a contended compare-and-swap is one atomic update.
//
// The swap is made to fail, and the work-item runs on. It must come back to the same swap, having
// changed nothing that others can see, and offer the same function of the value that it now expects.
// Whatever differs from its last arrival becomes unknown. Once an arrival changes nothing more, the
// work-item's state covers any number of failures, and the swap succeeds.
//
// If the run stops during a proof, it is repeated with that swap as a single attempt.
type retry struct {
	at       *inst
	phase    *phase
	attempts int

	// At the last arrival:
	offer  update // as a cmpxchg
	frames []frame
	owned  []uint32
	regs   []cell
	bytes  [][]memByte // of what it owns
}

const maxAttempts = 8

func (m *machine) abandonRetry() { unsupported("this compare-and-swap loop") }

// forbidInRetry ends the proof in progress if an object that is written is shared.
func (m *machine) forbidInRetry(o *object) {
	if m.order.retry != nil && (o == nil || o.owner == nil) {
		m.abandonRetry()
	}
}

// retryLoop is a contended compare-and-swap. When it succeeds, it changes a to the update that it amounts to.
func (m *machine) retryLoop(a *atomicAccess, p *phase) (old, swapped cell) {
	r, offer := m.order.retry, a.update
	if r == nil {
		r = &retry{at: m.at, phase: p}
		m.order.retry = r
	}
	symbolic := m.isObservation(offer.expected)
	if r.attempts++; r.at != m.at || r.phase != p || r.attempts > maxAttempts || p.base.taint&(taintUndef|taintPoison) != 0 ||
		offer.x.taint&(taintUndef|taintPoison) != 0 || !symbolic && (r.attempts > 1 || offer.expected.unknown != 0) {
		m.abandonRetry()
	}
	if symbolic {
		m.termOf(offer.expected).unlike = nil
	}
	if r.attempts > 1 && !m.widenForRetry(r, offer) {
		m.order.retry = nil
		a.update = update{op: "xchg", x: unknownCell(widthOf(a.t), taintOrder)}
		if t := m.termOf(offer.x); t != nil && t.seen == offer.expected.ref && t.op != "" && m.covers(r, offer, r.offer.x, offer.x) {
			a.update = t.update
		}
		return offer.expected, boolCell(true)
	}
	if r.attempts > 1 && !m.covers(r, offer, r.offer.x, offer.x) {
		offer.x = unknownCell(widthOf(a.t), taintOrder)
	}
	m.snapshot(r, offer)
	return m.observe(term{phase: p, unlike: &offer.expected}), boolCell(false)
}

// snapshot keeps the work-item's state. Of its terms only those on the expected value stay, since
// the others may stand for another observation at each arrival.
func (m *machine) snapshot(r *retry, offer update) {
	t := m.thread
	keeps := func(ref uint32) bool {
		return offer.expected.tag == tagTerm && m.order.terms[ref].seen == offer.expected.ref
	}
	for i := range t.regs {
		if c := &t.regs[i]; c.tag == tagTerm && !keeps(c.ref) {
			c.tag, c.ref = tagNone, 0
		}
	}
	r.offer, r.frames, r.owned = offer, append(r.frames[:0], t.frames...), append(r.owned[:0], t.owned...)
	r.regs, r.bytes = append(r.regs[:0], t.regs...), r.bytes[:0]
	m.charge(len(t.regs) / cellsPerStep)
	for _, o := range m.ownedObjects() {
		for i := range o.bytes {
			if b := &o.bytes[i]; tag(b.mark>>3) == tagTerm && !keeps(b.ref) {
				b.mark, b.ref = 0, 0
			}
		}
		r.bytes = append(r.bytes, slices.Clone(o.bytes))
		m.charge(len(o.bytes) / cellsPerStep)
	}
}

func (m *machine) ownedObjects() (objects []*object) {
	for _, id := range m.thread.owned {
		if from := m.origins[id]; from.root == id {
			objects = append(objects, from.object)
		}
	}
	return objects
}

// covers reports whether now, at this arrival, is the same function of the expected value as was, at the last.
func (m *machine) covers(r *retry, offer update, was, now cell) bool {
	if now.tag != tagTerm {
		return m.alike(was, now)
	}
	t := &m.order.terms[now.ref]
	switch {
	case t.seen != offer.expected.ref:
		return false
	case r.offer.expected.tag == tagTerm:
		if was.tag != tagTerm {
			return false
		}
		before := &m.order.terms[was.ref]
		return before.seen == r.offer.expected.ref && before.op == t.op && before.flags == t.flags &&
			m.alike(before.x, t.x) && before.pred == t.pred && was.unknown == now.unknown
	}
	value, ok := m.atGuess(r, t)
	return ok && was.unknown == 0 && was.bits == value&now.unknown
}

// alike reports whether two cells allow the same values. A float that is computed again gets a new ref.
func (m *machine) alike(a, b cell) bool {
	if a.tag == b.tag && (a.tag == tagProduct && m.products[a.ref] == m.products[b.ref] || a.tag == tagInterval && m.intervals[a.ref] == m.intervals[b.ref]) {
		a.ref = b.ref
	}
	return a == b
}

// atGuess evaluates a term for the known value that a loop's first attempt expected.
func (m *machine) atGuess(r *retry, t *term) (value uint64, ok bool) {
	c := r.offer.expected
	if t.pred != "" {
		return 0, false
	}
	if t.op != "" {
		c = m.apply(t.update, widthOf(t.phase.t), c)
	}
	return c.bits, c.unknown == 0
}

// widenForRetry makes the work-item's state cover its last arrival too, and reports whether that
// is more than the last arrival covered.
func (m *machine) widenForRetry(r *retry, offer update) (grew bool) {
	t := m.thread
	if !slices.Equal(r.frames, t.frames) || !slices.Equal(r.owned, t.owned) {
		m.abandonRetry()
	}
	grew = r.offer.expected.tag != tagTerm
	for i, was := range r.regs {
		if now := &t.regs[i]; !m.covers(r, offer, was, *now) {
			*now = cell{unknown: allBits, taint: was.taint | now.taint | taintOrder}
			grew = grew || *now != was
		}
	}
	for n, o := range m.ownedObjects() {
		for i, was := range r.bytes[n] {
			if now := &o.bytes[i]; !m.coversByte(r, offer, was, *now) {
				*now = memByte{unknown: 0xff, taint: was.taint | now.taint | taintOrder}
				grew = grew || *now != was
			}
		}
	}
	return grew
}

func (m *machine) coversByte(r *retry, offer update, was, now memByte) bool {
	switch {
	case tag(now.mark>>3) != tagTerm:
		return was == now
	case r.offer.expected.tag == tagTerm:
		return was.mark == now.mark && m.covers(r, offer, cell{tag: tagTerm, ref: was.ref}, cell{tag: tagTerm, ref: now.ref})
	}
	t := &m.order.terms[now.ref]
	if t.seen != offer.expected.ref {
		return false
	}
	value, ok := m.atGuess(r, t)
	return ok && was.unknown == 0 && was.data == uint8(value>>(8*(now.mark&7)))
}
