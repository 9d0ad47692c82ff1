package gen

import (
	"slices"
	"strconv"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file moves data with built-ins in place of loads and stores.

// laneSuffix returns what a built-in's name says of t's lanes.
func laneSuffix(t *ir.Type) string {
	if isVector(t) {
		return strconv.Itoa(t.Len)
	}
	return ""
}

// vload calls a function of the vload family, for memory that holds numbers of type elem.
func (b *body) vload(name string, t, elem *ir.Type, index, address *ir.Value) *ir.Value {
	m := mangler{text: "m"}
	m.pointer(address.Type.Space)
	m.text += "K"
	m.add(elem, true)
	return b.callExternal(ops.Mangle(name+laneSuffix(t), m.text), ir.SPIRFunc, t, index, address)
}

func (b *body) vstore(name string, x *ir.Value, elem *ir.Type, index, address *ir.Value) {
	var m mangler
	m.add(x.Type, true)
	m.text += "m"
	m.pointer(address.Type.Space)
	m.add(elem, true)
	b.callExternal(ops.Mangle(name, m.text), ir.SPIRFunc, ir.Void, x, index, address)
}

// transfers decides whether vload or vstore is to access p.
func (b *body) transfers(p place) bool {
	return isVector(p.t) && isPlain(p.t) && p.align >= p.t.Elem.Align() && b.maybe(fVectorAccess, 60)
}

func (b *body) hasBufferToSpare() bool { return b.isKernel() && b.fitsArguments(ir.Array(8, ir.I64)) }

// rows returns a new buffer with n random values of type t.
func (b *body) rows(name string, t *ir.Type, n int) *ir.Value {
	return b.bufferPointer(b.newBuffer(name, b.randomBytes(t, n)), ir.SpaceGlobal)
}

// packedRows returns a buffer with a t for each work-item, whose lanes are stored as elem, and the stem
// of the functions that suit it. Unless they are the aligned ones, it may start at any lane.
func (b *body) packedRows(name string, t, elem *ir.Type) (address *ir.Value, stem string) {
	lanes, skipped := t.NumScalars(), b.IntN(4)
	if elem != t.Scalar() {
		if stem = "_half"; isVector(t) && b.percent(40) {
			stem, lanes, skipped = "a_half", lanes+lanes%2, 0
		}
	}
	if elem == ir.I8 && !b.on(fByteOffset) {
		skipped = 0
	}
	return b.GEP(elem, b.rows(name, elem, skipped+lanes*b.launch.WorkItems()), i64(skipped)), stem
}

func (b *body) canLoadPacked(t *ir.Type) bool {
	return b.hasBufferToSpare() && (isVector(t) && b.on(fVectorAccess) || t.Scalar() == ir.Float && b.on(fHalfAccess))
}

func (b *body) loadPacked(t *ir.Type) *ir.Value {
	elem := t.Scalar()
	if elem == ir.Float && b.on(fHalfAccess) {
		elem = ir.Half
	}
	address, stem := b.packedRows(inputs.name, t, elem)
	return b.vload("vload"+stem, t, elem, b.globalIndex(), address)
}

// outputHalves rounds floats or doubles to halves as it stores them.
func (b *body) outputHalves(effort int) {
	t := ir.Float
	if b.maybe(fDouble, 50) {
		t = ir.Double
	}
	if b.maybe(fVectorMath, 60) {
		t = b.vectorOf(t)
	}
	address, stem := b.packedRows(outputs.name, t, ir.Half)
	name := "vstore" + stem + laneSuffix(t) + pick(b.dice, "", "_rte", "_rtz", "_rtp", "_rtn")
	b.vstore(name, b.floatArgument(t, effort, false, true), ir.Half, b.globalIndex(), address)
}

// canMoveBlock reports whether a sub-group can read or write a block of t's here. A block of single
// bytes would be short of its alignment in a sub-group of 8.
func (b *body) canMoveBlock(t *ir.Type) bool {
	lanes := t.NumScalars()
	return b.on(fIntelSubGroups) && b.allLanesArrive() && b.hasBufferToSpare() && isInteger(t.Scalar()) &&
		lanes != 3 && t.Size() > 1 && (lanes < 16 || t.Elem.Bits == 8)
}

// block returns the address of the sub-group's part of a new buffer, and the end of the names that access it.
func (b *body) block(name string, t *ir.Type) (address *ir.Value, suffix string) {
	first := b.Binary(ir.OpSub, b.globalIndex(), b.Op(ir.OpZExt, ir.I64, b.subGroupQuery("get_sub_group_local_id")))
	address = b.GEP(t.Scalar(), b.rows(name, t, b.launch.WorkItems()), b.Binary(ir.OpMul, first, i64(t.NumScalars())))
	return address, map[int]string{8: "_uc", 16: "_us", 64: "_ul"}[t.Scalar().Bits] + laneSuffix(t)
}

func (b *body) readBlock(t *ir.Type) *ir.Value {
	address, suffix := b.block(inputs.name, t)
	m := mangler{text: "PU3AS1K"}
	m.add(t.Scalar(), false)
	return b.callExternal(ops.Mangle("intel_sub_group_block_read"+suffix, m.text), ir.SPIRFunc, t, address)
}

func (b *body) writeBlock(t *ir.Type, effort int) {
	defer b.holdingReturns()()
	x := b.argument(t, effort)
	address, suffix := b.block(outputs.name, t)
	m := mangler{text: "PU3AS1"}
	m.add(t.Scalar(), false)
	m.add(t, false)
	b.callExternal(ops.Mangle("intel_sub_group_block_write"+suffix, m.text), ir.SPIRFunc, ir.Void, address, x)
}

// canCopyAsync leaves out 3-vectors, whose fourth lane would be copied undefined.
func (b *body) canCopyAsync(t *ir.Type) bool {
	return b.on(fAsyncCopy) && b.canShare(t) && b.launch.Dims == 1 && b.hasBufferToSpare() && t.NumScalars() != 3
}

// copyAsync has the work-group copy a t for each work-item between local memory and a new buffer.
func (b *body) copyAsync(t *ir.Type, local *ir.Value, inwards bool) {
	size, stride, name := b.launch.GroupSize(), pick(b.dice, 1, 1, 2, 3), outputs.name
	if inwards {
		name = inputs.name
	}
	first := b.Binary(ir.OpMul, b.id("get_group_id", 0), i64(size*stride))
	args := []*ir.Value{b.GEP(t, b.rows(name, t, stride*b.launch.WorkItems()), first), local, i64(size)}
	if inwards {
		args[0], args[1] = args[1], args[0]
	}
	var m mangler
	for i, qualifier := range []string{"", "K"} {
		m.pointer(args[i].Type.Space)
		m.text += qualifier
		m.add(t, true)
	}
	// IGC's library lacks OpenCL C's names for these.
	args = slices.Concat([]*ir.Value{i32(scopeWorkGroup)}, args, []*ir.Value{i64(stride), ir.Zero(ir.Event)})
	event := b.callExternal(ops.Mangle("__spirv_GroupAsyncCopy", "i"+m.text+"mm9ocl_event"), ir.SPIRFunc, ir.Event, args...)
	list := b.fn.Blocks[0].Insert(0, &ir.Value{Op: ir.OpAlloca, Type: ir.Pointer(ir.SpacePrivate), Elem: ir.Event, Align: ir.Event.Align()})
	b.Store(event, list, list.Align)
	b.callExternal(ops.Mangle("__spirv_GroupWaitEvents", "iiP9ocl_event"), ir.SPIRFunc, ir.Void, i32(scopeWorkGroup), i32(1), list)
}

// viaAsyncCopy returns another work-item's element of local memory, which a copy has filled or has taken to an output.
func (b *body) viaAsyncCopy(t *ir.Type, effort int) *ir.Value {
	defer b.holdingReturns()()
	address, inwards := b.localArray(t), b.percent(60)
	if !inwards {
		b.Store(b.argument(t, effort), address(b.localIndex()), t.Align())
		b.barrier()
	}
	b.copyAsync(t, address(i64(0)), inwards)
	b.barrier() // OpenCL does not promise that the wait is one
	return b.Load(t, address(b.Binary(ir.OpSub, i64(b.launch.GroupSize()-1), b.localIndex())), t.Align())
}

// prefetch announces a read of an input, and makes it.
func (b *body) prefetch() {
	t := b.dataType()
	o := b.slot(inputs, t, false)
	m := mangler{text: "PU3AS1K"}
	m.add(t, true)
	b.callExternal(ops.Mangle("prefetch", m.text+"m"), ir.SPIRFunc, ir.Void, ownAddress(o), i64(1))
	b.owe(b.read(o.place()))
}

func (b *body) canModuleVariable(t *ir.Type) bool {
	const mostBytes = 8 << 10
	return b.on(fGlobalVariable) && b.isKernel() && isPlain(t) && t.Size()*b.launch.WorkItems() <= mostBytes
}

// moduleVariable returns the work-item's element of a new array in global memory. Such an array
// outlives a launch, so a kernel either never writes it or relies on nothing that it starts with.
func (b *body) moduleVariable(t *ir.Type, writable bool) *object {
	array, defined := ir.Array(b.launch.WorkItems(), t), noLeaves(t)
	initial := ir.Zero(array)
	if !writable {
		pattern, elements := make([]*ir.Value, 3), make([]*ir.Value, array.Len)
		for i := range pattern {
			pattern[i] = b.constant(t, allLeaves(t)).Value
		}
		for i := range elements {
			elements[i] = pick(b.dice, pattern...)
		}
		initial, defined = ir.ConstAggregate(array, elements...), allLeaves(t)
	}
	o := b.newObject(b.GEP(array, b.newGlobal("state", ir.SpaceGlobal, array, initial).Addr(), i64(0), b.globalIndex()), t, defined)
	o.inModule = true
	return o
}
