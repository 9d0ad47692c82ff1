package emu

import (
	"context"
	"maps"
	"math/bits"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/implicit"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// DefaultMaxSteps is how many instructions all the threads of a launch may execute together.
const DefaultMaxSteps = 1 << 25

// A Result is what a launch left in its buffers and around them.
type Result struct {
	Buffers [][]byte
	Strays  []Stray
	Printed string
}

// A Stray is a changed byte just outside a buffer.
type Stray struct {
	Buffer, Offset int
	Got            byte
}

// A machine is the state of one launch that its threads share.
type machine struct {
	ctx    context.Context
	target *Target
	kernel *Kernel
	launch *kernel.Launch
	code   []instruction

	regions  []*region // all that has an address, the launch's buffers first
	bindings map[int]*region
	handles  []*region
	local    region

	printBuffer *region // nil if the kernel cannot print

	crossThread []byte   // the part of the payload that is the same for all threads
	perThread   [][]byte // each thread's local ids

	steps, maxSteps int
	current         *instruction
	err             error

	// Working space, since only one thread runs at a time.
	operands [3]lanes
	message  message
}

// Run launches the kernel on copies of the launch's buffers. The error is an *Error, or the context's.
func (k *Kernel) Run(ctx context.Context, launch *kernel.Launch, maxSteps int) (*Result, error) {
	if len(k.Listings) == 0 {
		return nil, &Error{Kind: Unsupported, Reason: "iga64 cannot disassemble the kernel for " + k.target.Name}
	}
	m := &machine{
		ctx: ctx, target: k.target, kernel: k, launch: launch, code: k.decode(),
		maxSteps: maxSteps, bindings: map[int]*region{},
	}
	threads, err := m.prepare()
	if err != nil {
		return nil, err
	}
	groups := implicit.GroupCounts(m.launch)
	for i := 0; i < groups[0]*groups[1]*groups[2] && m.err == nil; i++ {
		m.runGroup(threads, [3]int{i % groups[0], i / groups[0] % groups[1], i / groups[0] / groups[1]})
	}
	if m.err != nil {
		return nil, m.err
	}
	result := m.result()
	if result.Printed, err = m.printed(); err != nil {
		return nil, err
	}
	return result, nil
}

func (m *machine) prepare() ([]thread, *Error) {
	if err := m.checkLaunch(); err != nil {
		return nil, err
	}
	for i, buffer := range m.launch.Buffers {
		// The odd multiple keeps code from passing because of more alignment than it was promised.
		base := bufferAddress + uint64(i)*regionSpacing + kernel.BufferAlign
		m.regions = append(m.regions, &region{base: base, data: slices.Clone(buffer.Data), slack: 2 * pageSize})
	}
	for _, r := range m.kernel.data {
		if !r.readOnly {
			r.data = slices.Clone(r.data)
		}
		m.regions = append(m.regions, &r)
	}
	if m.kernel.mayPrint() {
		m.printBuffer = newPrintBuffer()
		m.regions = append(m.regions, m.printBuffer)
	}
	threads := make([]thread, alignUp(m.launch.GroupSize(), m.simd())/m.simd())
	if err := m.buildPayload(len(threads)); err != nil {
		return nil, err
	}
	for i := range threads {
		threads[i].machine = m
		if err := threads[i].allocate(i, maxThreadMemory/len(threads)); err != nil {
			return nil, err
		}
	}
	return threads, nil
}

// SIMD returns the lanes of a thread, which is the size of a sub-group.
func (k *Kernel) SIMD() int { return k.info.Env.SIMD }

func (m *machine) simd() int { return m.kernel.SIMD() }

func (m *machine) checkLaunch() *Error {
	l, env := m.launch, &m.kernel.info.Env
	for d := range l.Local {
		if l.Local[d] < 1 || l.Local[d] > m.target.MaxGroupSize || l.Global[d]%l.Local[d] != 0 {
			return unsupported("a global size of %v in work-groups of %v", l.Global, l.Local)
		}
	}
	switch {
	case l.GroupSize() > m.target.MaxGroupSize:
		return unsupported("work-groups of over %d work-items on %s", m.target.MaxGroupSize, m.target.Name)
	case env.SIMD != 8 && env.SIMD != 16 && env.SIMD != 32:
		return unsupported("SIMD width %d", env.SIMD)
	case len(env.RequiredGroup) == 3 && env.RequiredGroup[0] != 0 && [3]int(env.RequiredGroup) != l.Local:
		return unsupported("a local size of %v for a kernel that requires %v", l.Local, env.RequiredGroup)
	}
	return nil
}

// hardwareID returns the id from which a thread works out where its private memory lies. The low
// two bits of sr0.0 count threads on every GPU, and the rest differs, so threads share four ids;
// each still has its own bytes. None is 0, so that code which forgets the id faults.
func hardwareID(index int) int { return 1 + index%3 }

// allocate gives the thread its private and scratch memory, up to limit bytes of each.
func (t *thread) allocate(index, limit int) *Error {
	const neighbours = 64 << 20
	for i := range t.scratch {
		t.scratch[i] = region{name: "scratch memory", edge: unknown}
	}
	for _, memory := range t.kernel.info.Memory {
		size := memory.Size
		if memory.PerLane {
			size = min(size, limit) * t.simd()
		}
		switch {
		case memory.Size < 0 || size >= limit:
			return unsupported("over %d MiB of private memory in a work-group", maxThreadMemory>>20)
		case memory.Type == "global":
			t.private = region{name: "private memory", edge: shared, slack: neighbours, data: make([]byte, size)}
			t.private.base = privateAddress + uint64(hardwareID(index)*size)
		case memory.Type == "scratch" && uint(memory.Slot) < uint(len(t.scratch)):
			r := &t.scratch[memory.Slot]
			r.data = make([]byte, max(allocationSize(size), len(r.data)))
			if t.target.flatScratch {
				r.base, r.edge, r.slack = scratchAddress, shared, neighbours
			}
		default:
			return unsupported("per-thread memory of type %s", memory.Type)
		}
	}
	return nil
}

// allocationSize rounds a size of scratch or local memory up as the runtime does.
func allocationSize(size int) int { return 1 << bits.Len(uint(max(size, 1024)-1)) }

// runGroup runs each thread as far as the next barrier, in turn, until all have ended.
func (m *machine) runGroup(threads []thread, group [3]int) {
	fillNoise(m.local.data, 0)
	for i := range threads {
		threads[i].start(i, group)
	}
	for next := running; m.err == nil; {
		var count [ended + 1]int
		for i := range threads {
			t := &threads[i]
			if t.state == next {
				t.state = running
				t.run()
			}
			count[t.state]++
		}
		switch {
		case count[yielded] > 0:
			next = yielded
		case count[atBarrier] == len(threads):
			next = atBarrier
		case count[atBarrier] > 0:
			m.stop(unsupported("a barrier that only some threads reach"))
		default:
			return
		}
	}
}

// start puts the thread in the state in which the hardware dispatches it.
func (t *thread) start(index int, group [3]int) {
	fillNoise(t.registers[:controlAt], 4*index+1)
	clear(t.registers[controlAt:])
	fillNoise(t.private.data, 4*index+2)
	for i := range t.scratch {
		fillNoise(t.scratch[i].data, 4*index+3+i)
	}
	t.active = lowLanes(min(t.simd(), t.launch.GroupSize()-index*t.simd()))
	t.state, t.inCall, t.parked, t.next = running, t.active, 0, 0
	le.PutUint32(t.registers[stateAt:], uint32(hardwareID(index)))
	le.PutUint32(t.registers[stateAt+8:], t.active)
	le.PutUint32(t.registers[stateAt+12:], t.active)

	scratch := firstScratch << 10
	if t.target.flatScratch {
		scratch = scratchAddress
	}
	threads := len(t.perThread)
	header := [16]int{0: payloadAddress, 1: group[0], 2: threads<<24 | index, 5: scratch | hardwareID(index), 6: group[1], 7: group[2]}
	size := t.target.registerSize
	for i, v := range header[:size/4] {
		le.PutUint32(t.registers[4*i:], uint32(v))
	}
	if t.target.preloadsPayload {
		ids := t.perThread[index]
		copy(t.registers[size:], ids)
		copy(t.registers[size+max(len(ids), size):generalSize], t.crossThread)
	} else {
		copy(t.registers[size:], t.crossThread[:t.kernel.info.Env.InlineData])
	}
}

func (m *machine) result() *Result {
	result := &Result{}
	for i, r := range m.regions[:len(m.launch.Buffers)] {
		result.Buffers = append(result.Buffers, r.data)
		for _, offset := range slices.Sorted(maps.Keys(r.strays)) {
			if got := r.strays[offset]; got != noiseAt(offset) {
				result.Strays = append(result.Strays, Stray{Buffer: i, Offset: int(offset), Got: got})
			}
		}
	}
	return result
}
