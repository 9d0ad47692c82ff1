package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/edsrzf/mmap-go"

	"github.com/igcfuzz/igcfuzz/ir"
)

// objectBase is the address that stands in for that of every object's first byte. No defined
// result depends on it.
const objectBase = 1 << 40

// An object is one allocation: a buffer, a variable or a by-value copy.
type object struct {
	id    uint32 // its index in memory.origins; 0 once it is gone
	name  string
	space int
	align int
	bytes []memByte
	uses  []byteUse // for an object that work-items share
	owner *thread   // for a private one

	atomics     map[slot]*location
	atomicSizes int // the sizes of those, or-ed together

	isBuffer       bool
	constant       bool
	hidesAlign     bool // its alignment is assumed, not known
	dormant        bool // outside its lifetime markers
	written        bool
	readAsConstant bool

	query *workItemQuery // for a __spirv_BuiltIn variable
	input *input         // for one that Complete sizes or fills
}

// An origin is what a pointer is based on: an object, or a parameter that restricts another origin.
type origin struct {
	object  *object
	root    uint32 // the object's id
	parent  uint32
	forbids accessKind
}

// memory holds a run's objects.
type memory struct {
	origins []origin // 0 is no object
	shared  []*object
	buffers []*object
	globals map[*ir.Global]*object
	spare   []*object

	mappings []mmap.MMap // behind the large buffers

	liveBytes, peakBytes int
	clocks               [2]clock // for global and local memory
}

func (mem *memory) emptied() memory {
	if mem.globals == nil {
		mem.globals = map[*ir.Global]*object{}
	}
	clear(mem.globals)
	slices.Reverse(mem.shared) // so that a like case gets objects of the right sizes
	return memory{
		origins: append(mem.origins[:0], origin{}), globals: mem.globals,
		spare: append(mem.spare, mem.shared...), shared: mem.shared[:0], buffers: mem.buffers[:0],
	}
}

func (o *object) String() string {
	switch {
	case o.isBuffer:
		return fmt.Sprintf("buffer %q", o.name)
	case o.name != "":
		return fmt.Sprintf("variable %q", o.name)
	case o.space == ir.SpaceLocal:
		return "local memory"
	default:
		return "a variable"
	}
}

// liesIn reports whether a pointer into the given address space can reach o.
func (o *object) liesIn(space int) bool {
	return space == o.space || space == ir.SpaceGeneric && o.space != ir.SpaceConstant ||
		space == ir.SpaceConstant && o.isBuffer
}

// objectOf returns the live object that p is based on, or nil.
func (m *machine) objectOf(p cell) *object {
	if !p.isAddress() || p.ref == 0 {
		return nil
	}
	if from := &m.origins[p.ref]; from.object.id == from.root {
		return from.object
	}
	return nil
}

func (m *machine) newOrigin(from origin) uint32 {
	if len(m.origins) == maxOrigins {
		m.undefined(MemoryLimit, "more than %d allocations", maxOrigins)
	}
	m.origins = append(m.origins, from)
	return uint32(len(m.origins) - 1)
}

func (m *machine) claimBytes(size int) {
	if size < 0 || size > maxMemory-m.liveBytes {
		m.undefined(MemoryLimit, "buffers and variables take more than %d MiB", maxMemory>>20)
	}
	m.liveBytes += size
	m.peakBytes = max(m.peakBytes, m.liveBytes)
}

// newObject returns an object full of undef.
func (m *machine) newObject(name string, space, size, align int) *object {
	m.claimBytes(size)
	var o *object
	if n := len(m.spare); n > 0 {
		o, m.spare = m.spare[n-1], m.spare[:n-1]
	} else {
		o = new(object)
	}
	*o = object{name: name, space: space, align: align,
		bytes: slices.Grow(o.bytes[:0], size)[:size], uses: o.uses[:0]}
	o.id = m.newOrigin(origin{object: o, root: uint32(len(m.origins))})
	setUndef(o.bytes)
	return o
}

func (m *machine) newShared(name string, space, size, align int) *object {
	o := m.newObject(name, space, size, align)
	o.uses = slices.Grow(o.uses, size)[:size]
	clear(o.uses)
	m.shared = append(m.shared, o)
	return o
}

// newPrivate returns an object that lasts until the running function returns.
func (m *machine) newPrivate(name string, size, align int) *object {
	t := m.thread
	o := m.newObject(name, ir.SpacePrivate, size, align)
	o.owner, t.owned = t, append(t.owned, o.id)
	m.charge(size / cellsPerStep)
	return o
}

func (m *machine) alloca(in *inst) cell {
	v, size := in.v, in.v.Elem.Size()
	if len(v.Args) > 0 {
		count := m.known(asIndex(m.regs[in.a], in.width), "the element count")
		size = min(size, maxMemory+1) * int(min(count, maxMemory+1))
	}
	if v.Type.Space != ir.SpacePrivate {
		unsupported("alloca in address space %d", v.Type.Space)
	}
	o := m.newPrivate(v.Name, size, alignOf(v, v.Elem))
	o.dormant = m.startsDormant[v]
	return pointerTo(o, v.Type.Space)
}

// expire ends an origin when the function that made it returns.
func (m *machine) expire(id uint32) {
	from := &m.origins[id]
	from.forbids = 0
	if from.root == id {
		from.object.id = 0
		m.liveBytes -= len(from.object.bytes)
		m.spare = append(m.spare, from.object)
	}
}

// global returns the object of a global variable, making it on first use.
func (m *machine) global(g *ir.Global) *object {
	if o := m.globals[g]; o != nil {
		return o
	}
	o := m.newShared(g.Name, g.Space, g.Type.Size(), cmp.Or(g.Align, g.Type.Align()))
	m.globals[g] = o
	o.constant = g.Constant || g.Space == ir.SpaceConstant
	switch {
	case g.Space == ir.SpaceLocal:
		// OpenCL cannot initialise local memory, whatever the module says.
	case g.Init == nil:
		if o.query = builtInVariable(g); o.query == nil {
			unsupported("the external variable @%s", g.Name)
		}
		if strings.Contains(g.Name, "Subgroup") {
			m.useSubGroups("@" + g.Name)
		}
		o.constant, o.align = true, max(o.align, g.Type.Align())
	case g.Space == ir.SpacePrivate && !g.Constant:
		unsupported("the writable global @%s in private memory", g.Name)
	default:
		m.initialize(o.bytes, g.Init)
	}
	return o
}

// initialize writes a constant member by member, so that a large table takes no registers.
func (m *machine) initialize(bytes []memByte, v *ir.Value) {
	if v.Op == ir.OpUndef || v.Type.NumScalars() == 0 {
		return
	}
	if v.Type.IsAggregate() && v.ConstMember(0) != nil {
		for i := range v.Type.NumMembers() {
			m.initialize(bytes[v.Type.Offset(i):], v.ConstMember(i))
		}
		return
	}
	mark := len(m.regs)
	slot := m.slotOf(nil, v)
	m.encode(bytes, v.Type, m.value(slot, v.Type))
	m.regs = m.regs[:mark]
}
