package oracle

import "github.com/igcfuzz/igcfuzz/ir"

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
	now          uint32 // the running work-item's stamp
}

// A byteUse is the history of one shared byte.
type byteUse struct {
	wrote, read uint32 // stamps; 0 for never
	start       int32  // where the last store began
	stored      int32  // its type, in storedTypes
	input       bool   // read before it was first written
}

// races reports whether nothing orders an earlier access before the running work-item.
func (c *clock) races(stamp uint32) bool {
	return stamp != c.now && stamp != 0 && (stamp < c.group || stamp >= c.epoch)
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
			c.epoch = c.several + 1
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
		}
	}
}

func (m *machine) setStamps(t *thread) {
	for i := range m.clocks {
		m.clocks[i].now = m.clocks[i].epoch + uint32(t.index)
	}
}

func (m *machine) noteRead(s span) {
	c, uses := m.clockOf(s.object), s.uses[s.start:s.end]
	for i := range uses {
		use := &uses[i]
		if c.races(use.wrote) {
			m.race(s, i, "read", "wrote", use.wrote)
		}
		switch {
		case !c.races(use.read):
			use.read = c.now
		case use.read >= c.epoch:
			use.read = c.several
		}
		use.input = use.input || use.wrote == 0
	}
}

func (m *machine) noteWrite(s span, stored int) {
	c, uses := m.clockOf(s.object), s.uses[s.start:s.end]
	for i := range uses {
		use := &uses[i]
		if c.races(use.wrote) {
			m.race(s, i, "write", "wrote", use.wrote)
		}
		if c.races(use.read) {
			m.race(s, i, "write", "read", use.read)
		}
		use.wrote, use.start, use.stored = c.now, int32(s.start), int32(stored)
	}
}

func (m *machine) race(s span, i int, access, earlier string, stamp uint32) {
	if stamp < m.clockOf(s.object).group {
		m.undefined(DataRace, "%s of byte %d of %s, which another work-group %s", access, s.start+i, s.object, earlier)
	}
	m.undefined(DataRace, "%s of byte %d of %s, which another work-item %s with no barrier for that memory in between",
		access, s.start+i, s.object, earlier)
}
