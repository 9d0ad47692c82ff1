package oracle

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// fences are the kinds of memory that a barrier orders.
type fences uint8

// The values are OpenCL's CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
const (
	fenceLocal  fences = 1
	fenceGlobal fences = 2
)

// A clock dates the accesses to one kind of memory. An epoch is a work-group's run from one barrier
// that orders such memory to the next. It has a stamp for each work-item, then one for "several".
type clock struct {
	group, epoch uint32 // the first stamps of the running group and epoch
	several      uint32
	now          uint32         // the running work-item's stamp
	subGroups    *subGroupClock // if the kernel uses them
}

// atomicStamp marks a byte as read or written, and races with nothing: atomics keep their own stamps.
const atomicStamp = 1

// maxStamp is the last stamp that a work-item may have.
const maxStamp = 3 << 30

// A subGroupClock divides an epoch into each sub-group's rounds, from one of its barriers to the
// next. Every round has the stamps of an epoch, then one for several work-items of each sub-group.
type subGroupClock struct {
	size, items int
	rounds      []uint32 // by sub-group
	running     int
}

func (s *subGroupClock) stride() uint32 { return uint32(s.items + 1 + len(s.rounds)) }

// ownRound returns the round of a stamp that the running sub-group made in this epoch.
func (c *clock) ownRound(stamp uint32) (round uint32, ok bool) {
	s := c.subGroups
	if s == nil || stamp < c.epoch {
		return 0, false
	}
	round, index := (stamp-c.epoch)/s.stride(), int((stamp-c.epoch)%s.stride())
	return round, index < s.items && index/s.size == s.running || index == s.items+1+s.running
}

// beginRound is a barrier of the running sub-group.
func (m *machine) beginRound(ordered fences) {
	for i, fence := range [...]fences{fenceGlobal, fenceLocal} {
		if c := &m.clocks[i]; ordered&fence != 0 {
			s := c.subGroups
			if s.rounds[s.running]++; uint64(c.epoch)+uint64(s.rounds[s.running])*uint64(s.stride()) > maxStamp {
				m.undefined(StepLimit, "too many sub-group barriers")
			}
		}
	}
}

// A byteUse is the history of one shared byte.
type byteUse struct {
	wrote, read uint32 // stamps; 0 for never
	start       int32  // where the last store began
	stored      int32  // its type, in storedTypes
	input       bool   // read before it was first written
}

// races reports whether no barrier of the work-group orders an earlier access before the running work-item.
func (c *clock) races(stamp uint32) bool {
	return stamp != c.now && stamp > atomicStamp && (stamp < c.group || stamp >= c.epoch)
}

// unordered is races, but allows for the barriers of a sub-group too. Hot loops ask races first, which is inlined.
func (c *clock) unordered(stamp uint32) bool {
	round, own := c.ownRound(stamp)
	return c.races(stamp) && (!own || round >= c.subGroups.rounds[c.subGroups.running])
}

// joined returns a stamp that stands for an earlier access and one by the running work-item.
func (c *clock) joined(stamp uint32) uint32 {
	round, own := c.ownRound(stamp)
	switch {
	case !c.unordered(stamp):
		return c.now
	case stamp > maxStamp: // an asynchronous copy's, which outlasts any barrier
	case own:
		return c.several + round*c.subGroups.stride() + 1 + uint32(c.subGroups.running)
	case stamp >= c.epoch:
		return c.several
	}
	return stamp
}

func (m *machine) clockOf(o *object) *clock {
	if o.space == ir.SpaceLocal {
		return &m.clocks[1]
	}
	return &m.clocks[0]
}

func (m *machine) beginEpoch(ordered fences) {
	for i, fence := range [...]fences{fenceGlobal, fenceLocal} {
		if c := &m.clocks[i]; ordered&fence != 0 {
			c.epoch = max(c.several, atomicStamp) + 1
			if s := c.subGroups; s != nil {
				c.epoch += (slices.Max(s.rounds) + 1) * s.stride()
				clear(s.rounds)
			}
			c.several = c.epoch + uint32(m.c.GroupSize())
		}
	}
}

func (m *machine) beginGroup() {
	m.beginEpoch(fenceLocal | fenceGlobal)
	for i := range m.clocks {
		m.clocks[i].group = m.clocks[i].epoch
	}
	for _, o := range m.shared {
		if o.space == ir.SpaceLocal {
			m.charge(len(o.bytes) / cellsPerStep)
			setUndef(o.bytes)
			clear(o.uses)
			o.atomics, o.atomicSizes = nil, 0
		}
	}
}

func (m *machine) setStamps(t *thread) {
	for i := range m.clocks {
		c := &m.clocks[i]
		c.now = c.epoch + uint32(t.index)
		if s := c.subGroups; s != nil {
			s.running = t.index / s.size
			c.now += s.rounds[s.running] * s.stride()
		}
	}
}

func (m *machine) noteRead(s span) {
	if s.atomics != nil {
		m.meetAtomics(s, reads, slot{})
	}
	c, uses := m.clockOf(s.object), s.uses[s.start:s.end]
	for i := range uses {
		use := &uses[i]
		if c.races(use.wrote) && c.unordered(use.wrote) {
			m.race(s, i, "read", "wrote", use.wrote)
		}
		switch {
		case !c.races(use.read):
			use.read = c.now
		case c.subGroups != nil || use.read > maxStamp:
			use.read = c.joined(use.read)
		case use.read >= c.epoch:
			use.read = c.several
		}
		use.input = use.input || use.wrote == 0
	}
}

func (m *machine) noteWrite(s span, stored int) {
	if s.atomics != nil {
		m.meetAtomics(s, writes, slot{})
	}
	c, uses := m.clockOf(s.object), s.uses[s.start:s.end]
	for i, equal := 0, false; i < len(uses); i++ {
		use, now := &uses[i], c.now
		if c.races(use.wrote) && c.unordered(use.wrote) {
			if equal = equal || m.storesAgain(s); !equal || use.wrote > maxStamp {
				m.race(s, i, "write", "wrote", use.wrote)
			}
			now = c.joined(use.wrote)
		}
		if c.races(use.read) && c.unordered(use.read) {
			m.race(s, i, "write", "read", use.read)
		}
		use.wrote, use.start, use.stored = now, int32(s.start), int32(stored)
	}
}

// storesAgain reports whether the running instruction is a store of just what s holds, and may
// therefore race with the store that put it there: every order leaves the same bytes. A launch that
// we choose must do without that.
func (m *machine) storesAgain(s span) bool {
	if m.at.op != ir.OpStore || m.inputs != nil && !m.inputs.equalRaces {
		return false
	}
	m.packing = slices.Grow(m.packing[:0], s.end-s.start)[:s.end-s.start]
	setUndef(m.packing)
	m.encode(m.packing, m.storedTypes[m.at.index], m.regs[m.at.a:])
	m.equalRace = m.at
	return slices.Equal(m.packing, s.held())
}

func (m *machine) race(s span, i int, access, earlier string, stamp uint32) {
	if stamp > maxStamp {
		m.undefined(DataRace, "%s of byte %d of %s, which an asynchronous copy %s that has not been waited for", access, s.start+i, s.object, earlier)
	}
	if stamp < m.clockOf(s.object).group {
		m.undefined(DataRace, "%s of byte %d of %s, which another work-group %s", access, s.start+i, s.object, earlier)
	}
	m.undefined(DataRace, "%s of byte %d of %s, which another work-item %s with no barrier for that memory in between",
		access, s.start+i, s.object, earlier)
}
