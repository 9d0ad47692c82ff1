package oracle

import "github.com/igcfuzz/igcfuzz/ir"

// An accessKind is a set of ways to touch memory.
type accessKind uint8

const (
	reads accessKind = 1 << iota
	writes
)

func (k accessKind) String() string {
	if k == reads {
		return "read"
	}
	return "write"
}

// A span is a range of bytes in an object.
type span struct {
	*object
	start, end int
}

func (s span) held() []memByte { return s.bytes[s.start:s.end] }

// footprint returns how many bytes a load or store of t touches. In OpenCL a 3-vector is as large
// as a 4-vector, and a store may write all of it.
func footprint(t *ir.Type) int {
	if t.Kind == ir.KindVector {
		return t.Size()
	}
	return t.StoreSize()
}

func (m *machine) load(value []cell, t *ir.Type, p cell, space, align int) {
	m.decode(value, t, m.read(p, space, footprint(t), align, t))
}

// store writes a value of the type storedTypes[stored].
func (m *machine) store(value []cell, stored int, p cell, space, align int) {
	t := m.storedTypes[stored]
	bytes := m.write(p, space, footprint(t), align, stored)
	if t.IsAggregate() || t.Kind == ir.KindVector {
		setUndef(bytes)
	}
	m.encode(bytes, t, value)
}

// read returns the bytes at p, which hold a t, or anything if t is nil.
func (m *machine) read(p cell, space, size, align int, t *ir.Type) []memByte {
	s := m.locate(p, space, size, align, reads)
	if s.input != nil {
		m.inputs.supply(s, t)
	}
	if s.query != nil {
		m.refresh(s.object)
	} else if s.owner == nil && !s.constant {
		m.noteRead(s)
	}
	return s.held()
}

// write returns the bytes at p for the caller to change.
func (m *machine) write(p cell, space, size, align, stored int) []memByte {
	s := m.locate(p, space, size, align, writes)
	if s.constant {
		m.undefined(InvalidAccess, "write to the constant %s", s.object)
	}
	if s.owner == nil {
		m.noteWrite(s, stored)
	}
	return s.held()
}

// locate checks an access and returns the bytes that it touches.
func (m *machine) locate(p cell, space, size, align int, kind accessKind) span {
	m.charge(min(size, maxMemory) / cellsPerStep)
	o := m.objectOf(p)
	if o == nil {
		m.noObject(p, kind)
	}
	offset := p.bits - objectBase
	if (offset > uint64(len(o.bytes)) || size > len(o.bytes)-int(offset)) && !m.stretch(o, offset, size) {
		m.undefined(OutOfBounds, "%s of %d bytes at offset %d of %s, which has %d", kind, size, int64(offset), o, len(o.bytes))
	}
	s := span{o, int(offset), int(offset) + size}
	if align > o.align || offset&uint64(align-1) != 0 {
		m.undefined(Misaligned, "%s with alignment %d at offset %d of %s, which is aligned to %d", kind, align, offset, o, o.align)
	}
	m.checkRights(s, p, space, kind)
	return s
}

func (m *machine) noObject(p cell, kind accessKind) {
	switch {
	case !p.isAddress() && p.unknown != 0:
		if p.isPoison() && p.taint&(taintAddress|taintFloat|taintUndef|taintOrder) == 0 {
			if m.broken != "" {
				m.notKnown(p, "the address")
			}
			m.undefined(UndefinedValue, "the address is poison, as after a getelementptr inbounds that leaves its object")
		}
		m.notKnown(p, "the address")
	case p.ref != 0:
		m.undefined(InvalidAccess, "%s of a variable whose function has returned", kind)
	default:
		m.undefined(InvalidAccess, "%s at address %#x, which is in no object", kind, p.bits)
	}
}

func (m *machine) checkRights(s span, p cell, space int, kind accessKind) {
	t, o := m.thread, s.object
	o.written = o.written || kind == writes
	o.readAsConstant = o.readAsConstant || space == ir.SpaceConstant
	switch {
	case !o.liesIn(space):
		m.undefined(InvalidAccess, "%s of %s through address space %d", kind, o, space)
	case o.written && o.readAsConstant:
		m.undefined(InvalidAccess, "%s is written and also used as constant memory", o)
	case o.dormant:
		m.undefined(InvalidAccess, "%s of %s outside its lifetime", kind, o)
	case o.owner != nil && o.owner != t:
		m.undefined(InvalidAccess, "%s of another work-item's private memory", kind)
	case kind == writes && o.id < t.writableFrom, kind == reads && o.id < t.readableFrom && !o.constant:
		m.undefined(brokenAttribute, "%s of %s by a function whose attributes rule that out", kind, o)
	}
	for id := p.ref; id != o.id; id = m.origins[id].parent {
		if m.origins[id].forbids&kind != 0 {
			m.undefined(brokenAttribute, "%s of %s through a parameter whose attributes rule that out", kind, o)
		}
	}
	for i := range t.exclusive {
		if use := &t.exclusive[i]; use.object == o {
			m.checkExclusive(use, s, p, kind)
		}
	}
}

// copyMemory is memcpy, or memmove if the ranges may overlap.
func (m *machine) copyMemory(in *inst, mayOverlap bool) {
	to, from, size := m.arg(in, 0)[0], m.arg(in, 1)[0], m.byteCount(in)
	if size == 0 {
		return
	}
	src := m.read(from, in.v.Args[1].Type.Space, size, 1, nil)
	dst := m.write(to, in.v.Args[0].Type.Space, size, 1, 0)
	if distance := max(to.bits, from.bits) - min(to.bits, from.bits); !mayOverlap &&
		m.objectOf(to) == m.objectOf(from) && distance != 0 && distance < uint64(size) {
		m.undefined(InvalidAccess, "memcpy between overlapping ranges")
	}
	copy(dst, src)
}

func (m *machine) setMemory(in *inst) {
	if size := m.byteCount(in); size > 0 {
		bytes := m.write(m.arg(in, 0)[0], in.v.Args[0].Type.Space, size, 1, 0)
		encodeCell(bytes[:1], m.arg(in, 1)[0])
		for i := range bytes {
			bytes[i] = bytes[0]
		}
	}
}

func (m *machine) byteCount(in *inst) int {
	return int(min(m.known(asIndex(m.arg(in, 2)[0], in.v.Args[2].Type.Bits), "the length"), 1<<62))
}

// markLifetime is llvm.lifetime.start or end. Either way the variable's contents are lost.
func (m *machine) markLifetime(in *inst, starts bool) {
	p := m.arg(in, len(in.operands)-1)[0]
	if o := m.objectOf(p); o != nil {
		if o.owner == nil || p.bits != objectBase {
			unsupported("a lifetime marker on anything but a whole private variable")
		}
		m.charge(len(o.bytes) / cellsPerStep)
		setUndef(o.bytes)
		o.dormant = !starts
	}
}
