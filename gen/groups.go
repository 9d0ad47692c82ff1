package gen

import (
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

const (
	maxLocalBytes      = 8 << 10
	localArgumentAlign = 16 // the most that every runtime gives a local argument
)

// localArray makes local memory with a t for each work-item, and returns how to address them.
func (b *body) localArray(t *ir.Type) func(index *ir.Value) *ir.Value {
	array := ir.Array(b.launch.GroupSize(), t)
	b.localBytes += array.Size()
	if t.Align() <= localArgumentAlign && b.maybe(fLocalArgs, 70) {
		base := b.newArgument("shared", ir.Pointer(ir.SpaceLocal), kernel.Arg{Kind: kernel.ArgLocal, Size: array.Size()})
		return func(index *ir.Value) *ir.Value { return b.GEP(t, base, index) }
	}
	global := b.newGlobal("shared", ir.SpaceLocal, array, ir.Undef(array))
	global.Align = b.variableAlign(array)
	b.localBytes += global.Align - array.Align()
	base := global.Addr()
	return func(index *ir.Value) *ir.Value { return b.GEP(array, base, i64(0), index) }
}

// canShare reports whether work-items can pass each other a t here, which all of them must reach.
func (b *body) canShare(t *ir.Type) bool {
	return b.on(fBarrier) && b.canHold(t, ir.SpaceLocal) && b.nesting == 0 && !b.returnedEarly
}

func (b *body) barrier() {
	const localFence = 1
	b.callExternal(ops.Mangle("barrier", "j"), ir.SPIRFunc, ir.Void, i32(localFence))
}

// share returns a value that comes from other work-items of the group, through local memory.
func (b *body) share(t *ir.Type, effort int) value {
	address := b.localArray(t)
	at := func(index *ir.Value) place { return b.newObject(address(index), t, allLeaves(t)).place() }
	b.holdReturns++
	b.write(at(b.localIndex()), b.value(all(t), effort))
	b.holdReturns--
	b.barrier()

	size := b.launch.GroupSize()
	if b.on(fLoop) && b.on(fBranch) && b.on(fFixedLoop) && size > 1 {
		b.reduce(at)
		return b.read(at(i32(0)))
	}
	return b.read(at(b.Binary(ir.OpSub, i64(size-1), b.localIndex())))
}

// reduce folds the group's elements into the first by halving steps, with a barrier after each.
func (b *body) reduce(at func(index *ir.Value) place) {
	size := b.launch.GroupSize()
	steps := 0
	for 2<<steps < size {
		steps++
	}
	index := b.resize(b.localIndex(), ir.I32)
	before := b.Block()
	header, fold, latch, done := b.fn.NewBlock("reduce"), b.fn.NewBlock("fold"), b.fn.NewBlock("sync"), b.fn.NewBlock("done")
	b.Br(header)

	b.enter(header)
	stride := b.Phi(ir.I32)
	stride.AddIncoming(i32(1<<steps), before)
	partner := b.Binary(ir.OpAdd, index, stride)
	b.CondBr(b.Binary(ir.OpAnd, b.Compare(ir.ULT, index, stride), b.Compare(ir.ULT, partner, i32(size))), fold, latch)

	b.enter(fold)
	own := at(index)
	b.write(own, b.combine(b.read(own), b.read(at(partner))))
	b.Br(latch)

	b.enter(latch)
	b.barrier()
	half := b.Binary(ir.OpLShr, stride, i32(1))
	stride.AddIncoming(half, latch)
	b.CondBr(b.Compare(ir.NE, half, i32(0)), header, done)
	b.enter(done)
}

// combine returns the lesser of two values by one of their leaves, or a mixture of both.
func (b *body) combine(x, y value) value {
	if b.canSelect(x.Type) && b.percent(50) {
		key := pick(b.dice, x.Type.Leaves()...).Path
		less := b.Compare(ir.ULT, b.mix(nil, b.extract(x, key).Value), b.mix(nil, b.extract(y, key).Value))
		return whole(b.Select(less, x.Value, y.Value))
	}
	return b.assemble(all(x.Type), func(path []int) *ir.Value {
		return b.perturb(b.extract(x, path).Value, b.mix(nil, b.extract(y, path).Value))
	})
}
