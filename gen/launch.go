package gen

import (
	"strconv"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// MaxGroupSize is the most work-items that "many-threads" puts in a work-group.
const MaxGroupSize = 144

const (
	maxBuffers       = 10  // beyond this, slots share buffers
	maxArgumentBytes = 512 // half of what every OpenCL device takes
)

// chooseGrid picks sizes that fill a hardware thread partly, exactly, or spill into a second.
func (g *generator) chooseGrid() {
	l := &g.launch
	l.Kernel, l.Dims = "k", 1
	l.Local = [3]int{pick(g.dice, 4, 2, 3, 5, 6, 7, 8, 8, 9, 12, 16, 17, 20, 33), 1, 1}
	if g.on(fDimensions) {
		l.Dims = g.between(2, 3)
		for d := range l.Dims {
			l.Local[d] = g.between(1, 6-l.Dims)
		}
	}
	// Long arrays take too many of the oracle's steps as it is.
	if g.on(fManyThreads) && !g.on(fLongArray) {
		g.note(fManyThreads)
		l.Local = [3]int{pick(g.dice, 64, 65, 96, 100, 128, MaxGroupSize), 1, 1}
		if l.Dims > 1 {
			l.Local = [3]int{pick(g.dice, 8, 11, 16), pick(g.dice, 8, 9), 1}
		}
	}
	if l.Dims == 1 && !g.on(fLongArray) && g.features.hasAny(anyOf{fButterfly, fRotate, fIntelSubGroups}) {
		l.Local[0] = max(maxSubGroup, l.Local[0]/maxSubGroup*maxSubGroup) // they need full sub-groups
	}
	g.chooseSubGroupSize()
	l.Global = l.Local
	if g.on(fGroups) {
		groups := 2
		if l.GroupSize() <= 8 {
			groups = g.between(2, 3)
		}
		l.Global[g.IntN(l.Dims)] *= groups
	}
}

// id returns the result of a work-item function for one dimension.
func (b *body) id(function string, dim int) *ir.Value {
	return b.cached(function+strconv.Itoa(dim), func() *ir.Value {
		return b.callExternal(ops.Mangle(function, "j"), ir.SPIRFunc, ir.I64, i32(dim))
	})
}

func (b *body) cached(key string, emit func() *ir.Value) *ir.Value {
	if b.ids[key] == nil {
		b.ids[key] = b.inEntry(emit)
	}
	return b.ids[key]
}

func (b *body) someID() *ir.Value {
	function := pick(b.dice, "get_global_id", "get_global_id", "get_local_id")
	if b.maybe(fGroups, 20) {
		function = "get_group_id"
	}
	return b.id(function, b.IntN(b.launch.Dims))
}

// linearID numbers the work-items of a grid of the given sizes.
func (b *body) linearID(function string, sizes [3]int) *ir.Value {
	return b.cached(function, func() *ir.Value {
		index := b.id(function, b.launch.Dims-1)
		for dim := b.launch.Dims - 2; dim >= 0; dim-- {
			index = b.Binary(ir.OpAdd, b.Binary(ir.OpMul, index, i64(sizes[dim])), b.id(function, dim))
		}
		return index
	})
}

func (b *body) globalIndex() *ir.Value { return b.linearID("get_global_id", b.launch.Global) }
func (b *body) localIndex() *ir.Value  { return b.linearID("get_local_id", b.launch.Local) }

// A poolKind is a use of buffers. No buffer serves two, so what is shared is never written.
type poolKind struct {
	name  string
	space int
}

var (
	inputs    = poolKind{"in", ir.SpaceGlobal}
	constants = poolKind{"const", ir.SpaceConstant}
	outputs   = poolKind{"out", ir.SpaceGlobal}
	scratch   = poolKind{"inout", ir.SpaceGlobal}
)

// A bufferPool is the newest buffer of a kind.
type bufferPool struct {
	buffer int
	base   *ir.Value
}

func (g *generator) newBuffer(name string, data []byte) int {
	index := len(g.launch.Buffers)
	g.launch.Buffers = append(g.launch.Buffers, kernel.Buffer{Name: name + strconv.Itoa(index), Data: data})
	return index
}

func (g *generator) newArgument(name string, t *ir.Type, arg kernel.Arg) *ir.Value {
	g.launch.Args = append(g.launch.Args, arg)
	g.argumentBytes += max(8, 2*len(arg.Bytes)) // alignment may double a value's share
	return g.kernel.fn.NewParam(name, t)
}

func (g *generator) fitsArguments(t *ir.Type) bool {
	return g.argumentBytes+2*t.Size() <= maxArgumentBytes
}

// slot returns an object in a buffer: one for each work-item, or one that all share.
func (b *body) slot(kind poolKind, t *ir.Type, shared bool) *object {
	pool, ok := b.pools[kind]
	if !ok || len(b.launch.Buffers) < maxBuffers && kind != constants {
		pool.buffer = b.newBuffer(kind.name, nil)
		pool.base = b.bufferPointer(pool.buffer, kind.space)
		b.pools[kind] = pool
	}
	buffer := &b.launch.Buffers[pool.buffer]
	first := (len(buffer.Data) + t.Size() - 1) / t.Size()
	count := b.launch.WorkItems()
	// A constant index into bytes is a byte offset.
	if shared = shared && (first == 0 || t != ir.I8 || b.on(fByteOffset)); shared {
		count = 1
	}
	buffer.Data = append(buffer.Data, make([]byte, first*t.Size()-len(buffer.Data))...)
	buffer.Data = append(buffer.Data, b.randomBytes(t, count)...)

	index := i64(first)
	if !shared {
		if index = b.globalIndex(); first > 0 {
			index = b.Binary(ir.OpAdd, index, i64(first))
		}
	}
	return b.newObject(b.GEP(t, pool.base, index), t, allLeaves(t))
}

func (b *body) outputSlot(t *ir.Type) *object { return b.slot(outputs, t, false) }

// bufferPointer passes a buffer to the kernel, directly or inside a struct, as Julia passes arrays.
func (b *body) bufferPointer(buffer, space int) *ir.Value {
	name, pointer := b.launch.Buffers[buffer].Name, ir.Pointer(space)
	if space != ir.SpaceGlobal || !b.maybe(fPointerArgs, 60) {
		return b.newArgument(name, pointer, kernel.Arg{Kind: kernel.ArgBuffer, Buffer: buffer})
	}
	fields := []*ir.Type{pointer, ir.I32, ir.I32}
	if dims := ir.Array(2, ir.I32); b.permits(ir.Struct(ir.I32, dims)) {
		fields = []*ir.Type{pointer, dims}
	}
	field := 0
	if b.percent(40) {
		field = len(fields) - 1
		fields[0], fields[field] = fields[field], fields[0]
	}
	t := ir.Struct(fields...)
	param := b.byvalArgument(name, t, []kernel.Pointer{{At: t.Offset(field), Buffer: buffer}})
	return b.inEntry(func() *ir.Value {
		if b.on(fAggregateLoad) && b.permits(t) {
			// The empty step keeps what the pointer points to apart from the type of the member.
			return b.GEP(ir.I8, b.ExtractValue(b.Load(t, param, t.Align()), field), i64(0))
		}
		return b.Load(pointer, b.MemberAddr(t, param, field), pointer.Align())
	})
}

func (b *body) byvalArgument(name string, t *ir.Type, pointers []kernel.Pointer) *ir.Value {
	arg := kernel.Arg{Kind: kernel.ArgValue, Bytes: b.randomBytes(t, 1), Pointers: pointers}
	for _, pointer := range pointers {
		clear(arg.Bytes[pointer.At : pointer.At+8])
	}
	param := b.newArgument(name, ir.Pointer(ir.SpacePrivate), arg)
	param.Attrs = pointeeAttrs("byval", t)
	return param
}

func pointeeAttrs(name string, t *ir.Type) ir.Attrs {
	return append(ir.Attrs{{Name: name, Type: t}}, alignAttrs(t.Align())...)
}

func (b *body) canStructArgument(t *ir.Type) bool {
	unpassable := func(m *ir.Type) bool { return isPointer(m) && (!b.on(fPointerArgs) || m.Space != ir.SpaceGlobal) }
	return b.isKernel() && b.on(fStructArgs) && t.Kind == ir.KindStruct && b.fitsArguments(t) &&
		!holds(t, isBool) && !holds(t, unpassable)
}

// structArgument returns a new by-value argument. Its pointers point into a table.
func (b *body) structArgument(t *ir.Type) *object {
	var pointers []kernel.Pointer
	table := -1
	for _, leaf := range t.Leaves() {
		if isPointer(leaf.Type) {
			if table < 0 {
				table = b.newTable()
			}
			pointers = append(pointers, kernel.Pointer{At: leaf.Offset, Buffer: table, Offset: b.pointee().Size() * b.IntN(tableLength)})
		}
	}
	return b.newObject(b.byvalArgument("s", t, pointers), t, allLeaves(t))
}

func (g *generator) newTable() int {
	return g.newBuffer("table", g.randomBytes(g.pointee(), tableLength))
}

// tablePointer returns the address of a table that nothing writes.
func (b *body) tablePointer() *ir.Value {
	switch {
	case b.table != nil:
	case b.isKernel():
		b.table = b.bufferPointer(b.newTable(), ir.SpaceGlobal)
	default:
		b.table = b.newParam(ir.Pointer(ir.SpaceGlobal), func(int) *ir.Value { return b.caller.tablePointer() })
	}
	return b.table
}
