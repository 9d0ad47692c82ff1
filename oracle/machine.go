package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A machine is the state of one run. Work-groups run one after another, and a group's work-items
// take turns from barrier to barrier; any order would do, since a race ends the run, and
// contention.go allows for every order of atomics.
type machine struct {
	c        *kernel.Case
	options  Options
	inputs   *inputSource // set while Complete draws inputs
	floats   floatOptions
	steps    int
	maxSteps int

	program
	memory
	inexactFloats
	args     []boundArg
	products []product
	wides    []wideInt

	watched       bool      // the kernel needs one of the next three
	order         *ordering // for atomics
	subGroups     *subGroups
	causes        *causes // for WhyNoOutput
	copies        []asyncCopy
	copiesStarted uint32
	equalRace     *inst // see Result
	poisonedCall  *inst // likewise
	printed       printing
	broken        string    // the latest attribute that made a value poison, for messages
	translating   *ir.Value // for messages, before the run

	regs    []cell  // the running work-item's values; while compiling, the constants
	thread  *thread // nil while compiling
	at      *inst   // the running instruction, for messages
	threads []*thread
	copying []cell    // scratch for phis
	packing []memByte // scratch for bitcasts
}

// Machines are recycled for the sake of their slices.
var machines = sync.Pool{New: func() any { return new(machine) }}

func newMachine(c *kernel.Case, options Options, inputs *inputSource) *machine {
	m := machines.Get().(*machine)
	*m = machine{
		c: c, options: options, inputs: inputs,
		maxSteps: min(options.MaxSteps, stepCeiling),
		program:  m.program.emptied(), memory: m.memory.emptied(),
		args: m.args[:0], products: m.products[:0], regs: m.template[:0],
		threads: m.threads, copying: m.copying, packing: m.packing,
	}
	if options.traceCauses {
		m.causes, m.watched = &causes{map[valueSlot]*inst{}, map[uint32]*inst{}}, true
	}
	if m.maxSteps <= 0 {
		m.maxSteps = defaultMaxSteps
	}
	return m
}

// release lets another run reuse m, unless that would hold on to much memory.
func (m *machine) release() {
	for _, pages := range m.mappings {
		_ = pages.Unmap() // it fails only on bad arguments
	}
	const modest = 1 << 18
	if m.peakBytes < largeBuffer && len(m.origins) < modest && len(m.template)*len(m.threads) < modest {
		machines.Put(m)
	}
}

// undefined ends the run, saying where it was.
func (m *machine) undefined(kind Kind, format string, args ...any) {
	reason := fmt.Sprintf(format, args...)
	if at := m.running(); at != "" {
		reason += ", at " + at
	}
	if m.thread != nil && m.c.WorkItems() > 1 {
		reason += fmt.Sprintf(", work-item %v", m.thread.globalID[:m.dims()])
	}
	if kind == brokenAttribute {
		kind, reason = BrokenPromise, reason+"; --drop-promises removes such attributes"
	}
	if kind == UndefinedValue && m.broken != "" {
		reason += "; " + m.broken + ", and --drop-promises removes such promises"
	}
	panic(halt{&UndefinedError{Kind: kind, Reason: reason}})
}

// running names the instruction that is being run or translated, if one is.
func (m *machine) running() string {
	if m.at != nil {
		return place(m.at.v)
	}
	return place(m.translating)
}

func abbreviate(text string) string {
	const limit = 160
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	if len(text) > limit {
		return text[:limit] + "..."
	}
	return text
}

func unsupported(format string, args ...any) {
	panic(halt{&UnsupportedError{Construct: fmt.Sprintf(format, args...)}})
}

// known returns the bits of c, on which the course of the run depends.
func (m *machine) known(c cell, role string) uint64 {
	if c.unknown != 0 {
		m.notKnown(c, role)
	}
	return c.bits
}

func (m *machine) notKnown(c cell, role string) {
	kind := UndefinedValue
	if c.taint&(taintOrder|taintFloat|taintAddress) != 0 {
		kind = UnspecifiedValue
	}
	if c.taint&taintFloat != 0 {
		m.undefined(kind, "%s %s%s", role, describeTaint(c.taint), m.lastLeftOpen())
	}
	m.undefined(kind, "%s %s", role, describeTaint(c.taint))
}

func (m *machine) charge(steps int) {
	if m.steps += steps; m.steps > m.maxSteps {
		m.undefined(StepLimit, "still running after %d steps", m.maxSteps)
	}
}

func (m *machine) dims() int { return min(max(m.c.Dims, 1), 3) }

// cellsPerThread is about what a thread takes besides its values.
const cellsPerThread = 32

// A thread is a work-item in progress.
type thread struct {
	globalID, localID, groupID [3]int

	index  int // in its group
	regs   []cell
	pc     int
	frames []frame
	done   bool

	owned     []uint32 // the origins that its live frames made
	exclusive []exclusiveUse
	scope     // of the innermost frame

	barrier *inst  // where it waits
	fences  fences // what that barrier orders
	path    uint64 // a hash of the iterations it has begun of loops with barriers

	meeting    *collective // what it waits to do with others
	iterations []int       // the one that it is in, or left in, of each loop; only with sub-groups
}

func (m *machine) launch() {
	m.floats = floatOptionsOf(m.c)
	m.bindArgs()
	entry := m.compile(m.c.Func())
	m.template, m.translating = m.regs, nil
	if (entry.hasBarrier || m.subGroups != nil) && len(m.template)+cellsPerThread > maxCells/m.c.GroupSize() {
		m.undefined(MemoryLimit, "a work-group's values hold more than %d scalars", maxCells)
	}
	if m.order != nil || m.subGroups != nil {
		m.runRepeatedly(entry)
	} else {
		m.runGroups(entry)
	}
}

func (m *machine) runGroups(entry *function) {
	var groups [3]int
	for d := range groups {
		groups[d] = m.c.Global[d] / m.c.Local[d]
	}
	first, count := 0, groups[0]*groups[1]*groups[2]
	if m.options.lastGroupOnly {
		first = count - 1
	}
	for i := first; i < count; i++ {
		if m.subGroups != nil {
			m.runSubGroups(entry, unflatten(i, groups))
		} else {
			m.runGroup(entry, unflatten(i, groups))
		}
		if len(m.copies) > 0 {
			m.at = m.copies[0].at
			m.undefined(DataRace, "the kernel ends without waiting for an asynchronous copy")
		}
	}
}

func unflatten(i int, size [3]int) [3]int {
	return [3]int{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}
}

func (m *machine) runGroup(entry *function, group [3]int) {
	m.beginGroup()
	waiting := 0
	for i := range m.c.GroupSize() {
		// A work-item that ends without meeting a barrier leaves its thread to the next.
		t := m.threadAt(waiting)
		m.start(t, entry, group, i)
		m.resume(t)
		if !t.done {
			waiting++
		}
		if waiting != 0 && waiting != i+1 {
			m.at = m.threads[0].barrier
			m.undefined(DivergentBarrier, "some work-items end while others wait")
		}
	}
	for threads := m.threads[:waiting]; waiting > 0 && m.passBarrier(threads); {
		for _, t := range threads {
			m.resume(t)
		}
	}
}

// threadAt returns the i-th thread, with this run's constants in its registers.
func (m *machine) threadAt(i int) *thread {
	if i == len(m.threads) {
		m.threads = append(m.threads, new(thread))
	}
	t := m.threads[i]
	if i >= m.readyThreads {
		t.regs = append(t.regs[:0], m.template...)
		m.readyThreads++
	}
	return t
}

func (m *machine) start(t *thread, entry *function, group [3]int, index int) {
	*t = thread{
		groupID: group, localID: unflatten(index, m.c.Local),
		index: index, regs: t.regs, pc: entry.start,
		frames: t.frames[:0], owned: t.owned[:0], exclusive: t.exclusive[:0],
	}
	for d := range t.globalID {
		t.globalID[d] = m.c.Offset[d] + group[d]*m.c.Local[d] + t.localID[d]
	}
	m.thread, m.regs, m.at = t, t.regs, nil
	m.pushFrame(nil, entry.forbids)
	for i, param := range entry.f.Params {
		m.passArg(i, param, entry.promises[i], m.value(entry.slots[param.ID], param.Type))
	}
}

// passBarrier checks that a group's work-items stopped at one barrier, or else all ended.
func (m *machine) passBarrier(threads []*thread) bool {
	first := threads[0]
	for _, t := range threads[1:] {
		m.thread, m.at = t, cmp.Or(t.barrier, first.barrier)
		switch {
		case t.done != first.done:
			m.undefined(DivergentBarrier, "some work-items end while others wait")
		case t.done:
		case t.barrier != first.barrier || !slices.EqualFunc(t.frames, first.frames, sameCall):
			m.undefined(DivergentBarrier, "work-items wait at different barriers")
		case t.path != first.path:
			m.undefined(DivergentBarrier, "work-items wait in different iterations of a loop")
		case t.fences != first.fences:
			m.undefined(DivergentBarrier, "work-items pass different fence flags")
		}
	}
	if m.beginEpoch(first.fences); first.meeting != nil {
		m.at = first.barrier
		m.meet(first.meeting, threads)
	}
	return !first.done
}

func sameCall(a, b frame) bool { return a.call == b.call }

func (m *machine) value(slot int32, t *ir.Type) []cell {
	return m.regs[slot : int(slot)+t.NumScalars()]
}
