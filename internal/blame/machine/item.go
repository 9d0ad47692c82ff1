package machine

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// An item is one work-item. It is one lane of a thread.
type item struct {
	*machine
	thread         *thread
	laneID, linear int // its place in the thread, and in the work-group
	group, id      [3]int
	local, private pages
	stackTop       uint64
	frames         []*frame
	top            *frame

	meetings map[int][]member // what the group's items brought to each work-group function, in turn
	met      int
	meeting  bool // it has brought its part to the next

	kernelFrame *frame
	localIDs    uint64 // where the kernel has put the local ids for the functions it calls
}

// A frame is a running function. Each of its values is held as the bytes it has in memory.
type frame struct {
	f *ir.Func
	*layout
	data     []byte
	block    *ir.Block
	next     int
	rank     int    // of its place in the order of blocks
	stackTop uint64 // the item's, on entry
}

type layout struct {
	offsets []int // by value ID
	size    int
	order   *blockOrder // nil while every thread has one item
}

const (
	maxFrameBytes = 1 << 24
	maxCallDepth  = 64
)

func (m *machine) layoutOf(f *ir.Func) *layout {
	if l := m.layouts[f]; l != nil {
		return l
	}
	l := &layout{offsets: make([]int, f.NumValues())}
	for _, v := range slices.AppendSeq(slices.Clone(f.Params), f.Instructions()) {
		l.offsets[v.ID] = l.size
		l.size += v.Type.Size()
	}
	if m.SubGroupSize > 0 {
		l.order = orderBlocks(f)
	}
	m.layouts[f] = l
	return l
}

func (fr *frame) slot(v *ir.Value) []byte {
	at := fr.offsets[v.ID]
	return fr.data[at : at+v.Type.Size()]
}

// newFrame returns nil, and fails, if the function is past the machine's limits.
func (it *item) newFrame(f *ir.Func) *frame {
	l := it.layoutOf(f)
	if l.size > maxFrameBytes || len(it.frames) > maxCallDepth {
		it.unsupported("a stack as large as that of %s", f.Name)
		return nil
	}
	return &frame{f: f, layout: l, data: make([]byte, l.size), block: f.Blocks[0], stackTop: it.stackTop}
}

func (it *item) push(fr *frame) { it.frames, it.top = append(it.frames, fr), fr }

// value returns the bytes of an operand, which the caller must not change.
func (it *item) value(v *ir.Value) []byte {
	if !v.IsConst() {
		return it.top.slot(v)
	}
	data, ok := it.values[v]
	if !ok {
		data = make([]byte, v.Type.Size())
		it.constant(v, data)
		it.values[v] = data
	}
	return data
}

func (it *item) constant(v *ir.Value, out []byte) {
	switch v.Op {
	case ir.OpConstInt, ir.OpConstFloat:
		if v.Wide != nil {
			setWide(out, v.Type.Bits, v.Wide)
		} else {
			setLane(out, v.Type, 0, v.Bits)
		}
	case ir.OpZero:
	case ir.OpUndef, ir.OpPoison:
		it.fillNoise(out, uint64(len(it.values))<<8)
	case ir.OpGlobal:
		setLane(out, v.Type, 0, it.addressOf(v.Global))
	case ir.OpConstAggregate:
		for i, member := range v.Args {
			if v.Type.Kind == ir.KindVector {
				setLane(out, v.Type, i, it.lane(member, 0))
			} else {
				copy(out[v.Type.Offset(i):], it.value(member))
			}
		}
	default:
		it.compute(v, out)
	}
}

// lane returns one lane of an operand, zero-extended. A scalar has the same value in every lane.
func (it *item) lane(v *ir.Value, i int) uint64 {
	if v.Op == ir.OpConstInt {
		return v.Bits
	}
	if v.Type.Kind != ir.KindVector {
		i = 0
	}
	return getLane(it.value(v), v.Type, i)
}

// step executes the item's next instruction, which is v.
func (it *item) step(v *ir.Value) {
	if it.steps++; it.steps > it.MaxSteps {
		it.fail(ErrEndless)
	}
	it.top.next++
	it.execute(v)
}

func (it *item) execute(v *ir.Value) {
	switch v.Op {
	case ir.OpAlloca:
		count := uint64(1)
		if len(v.Args) > 0 {
			count = it.lane(v.Args[0], 0)
		}
		setLane(it.top.slot(v), v.Type, 0, it.allocate(count*uint64(v.Elem.Size())))
	case ir.OpLoad:
		it.access(v, it.pointer(v.Args[0]), v.Type, it.top.slot(v), false)
	case ir.OpStore:
		it.access(v, it.pointer(v.Args[1]), v.Args[0].Type, it.value(v.Args[0]), true)
	case ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpAtomicLoad, ir.OpAtomicStore, ir.OpFence:
		it.atomicInstruction(v, it.top.slot(v))
	case ir.OpCall:
		it.call(v)
	case ir.OpBr:
		it.jump(v.Blocks[0])
	case ir.OpCondBr:
		it.jump(v.Blocks[1-it.lane(v.Args[0], 0)])
	case ir.OpSwitch:
		on := it.lane(v.Args[0], 0)
		it.jump(v.Blocks[1+slices.IndexFunc(v.Args[1:], func(label *ir.Value) bool { return label.Bits == on })])
	case ir.OpRet:
		it.leave(v)
	case ir.OpUnreachable:
		it.fault("it reaches `unreachable` in %s", it.top.f.Name)
	default:
		it.compute(v, it.top.slot(v))
	}
}

// jump enters a block. Its phis all read before any writes.
func (it *item) jump(to *ir.Block) {
	fr, phis := it.top, to.Phis()
	var incoming []byte
	for _, phi := range phis {
		incoming = append(incoming, it.value(phi.Args[slices.Index(phi.Blocks, fr.block)])...)
	}
	for _, phi := range phis {
		incoming = incoming[copy(fr.slot(phi), incoming):]
	}
	if fr.order != nil {
		fr.rank = fr.order.follow(fr.block, to)
	}
	fr.block, fr.next = to, len(phis)
}

func (it *item) call(v *ir.Value) {
	if run := it.bindingOf(v.Callee).run; run != nil {
		run(it, v, it.top.slot(v))
		return
	}
	if v.Callee.IsDeclaration() {
		it.unsupported("a call to %s", v.Callee.Name)
		return
	}
	fr := it.newFrame(v.Callee)
	if fr == nil {
		return
	}
	for i, param := range v.Callee.Params {
		copy(fr.slot(param), it.value(v.Args[i]))
		if byval, ok := param.Attrs.Find("byval"); ok && byval.Type != nil && param.Type.Space == ir.SpacePrivate {
			data := make([]byte, byval.Type.Size())
			it.move(v, it.pointer(v.Args[i]), data, false)
			setLane(fr.slot(param), param.Type, 0, it.copyToStack(data))
		}
	}
	it.push(fr)
}

func (it *item) leave(ret *ir.Value) {
	var result []byte
	if len(ret.Args) > 0 {
		result = it.value(ret.Args[0])
	}
	it.stackTop, it.frames = it.top.stackTop, it.frames[:len(it.frames)-1]
	if len(it.frames) > 0 {
		it.top = it.frames[len(it.frames)-1]
		copy(it.top.slot(it.top.block.Values[it.top.next-1]), result)
	}
}
