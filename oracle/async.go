package oracle

import (
	"math"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// An asyncCopy has been started and not yet waited for. It is made at once, under a stamp of its
// own that races with every work-item until the wait.
type asyncCopy struct {
	event uint64
	stamp uint32
	at    *inst
	spans []span
}

func (g *meeting) copyAsync() {
	m, stride := g.m, uint64(1)
	if g.typeOf(0).Kind != ir.KindPointer || g.typeOf(1).Kind != ir.KindPointer || g.Element == 0 {
		unsupported("an asynchronous copy of elements whose size its name does not give")
	}
	to, from, count := g.shared(0, "the destination")[0], g.shared(1, "the source")[0], g.shared(2, "the number of elements")[0].bits
	if g.operands() > 4 {
		stride = g.shared(3, "the stride")[0].bits
	}
	m.copiesStarted++
	c := asyncCopy{event: g.shared(g.operands()-1, "the event")[0].bits, stamp: math.MaxUint32 - m.copiesStarted, at: g.in}
	if c.event == 0 {
		c.event = uint64(m.copiesStarted)
	}
	size, steps := g.Element, [2]uint64{1, min(stride, maxMemory)} // the stride is that of global memory
	if g.typeOf(0).Space != ir.SpaceLocal {
		steps[0], steps[1] = steps[1], steps[0]
	}
	for i := range m.clocks {
		m.clocks[i].now = c.stamp
	}
	for range count {
		m.charge(1)
		src := m.read(from, g.typeOf(1).Space, size, size, nil)
		copy(m.write(to, g.typeOf(0).Space, size, size, 0), src)
		c.spans = append(c.spans, m.locate(from, g.typeOf(1).Space, size, 1, reads), m.locate(to, g.typeOf(0).Space, size, 1, writes))
		to.bits, from.bits = to.bits+steps[0]*uint64(size), from.bits+steps[1]*uint64(size)
	}
	m.copies = append(m.copies, c)
	g.each(func(_ int, result []cell) { result[0] = toPointer(cell{bits: c.event}, ir.SpacePrivate) })
}

// waitForCopies is a barrier too, as in every implementation: a work-item may then read what others copied.
func (g *meeting) waitForCopies() {
	m, count := g.m, g.shared(0, "the number of events")[0].bits
	g.each(func(lane int, _ []cell) {
		list := g.arg(lane, 1)[0]
		for range count {
			m.charge(1)
			event := toPointer(decodeCell(m.read(list, g.typeOf(1).Space, 8, 8, nil)), ir.SpacePrivate)
			if !event.isAddress() {
				m.notKnown(event, "an event")
			}
			list.bits += 8
			m.copies = slices.DeleteFunc(m.copies, func(c asyncCopy) bool { return c.event == event.bits && m.finish(c) })
		}
	})
	m.beginEpoch(fenceLocal | fenceGlobal)
}

// finish makes a copy's accesses those of the running epoch.
func (m *machine) finish(c asyncCopy) bool {
	for _, s := range c.spans {
		for i := s.start; i < s.end; i++ {
			for _, stamp := range [...]*uint32{&s.uses[i].read, &s.uses[i].wrote} {
				if *stamp == c.stamp {
					*stamp = m.clockOf(s.object).several
				}
			}
		}
	}
	return true
}
