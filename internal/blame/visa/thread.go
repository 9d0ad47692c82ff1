package visa

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
)

// An origin names the variable from whose unwritten bytes a byte derives: an index into
// machine.unwritten. Zero is for a byte that derives from none.
type origin uint32

type cell struct {
	value  byte
	origin origin
}

// A thread runs one SIMD width of work-items.
type thread struct {
	machine *machine
	storage []cell // the predefined variables, then those of each unit on the call stack
	frames  []frame
	private memory
	local   memory // the work-group's
	active  uint32
	stray   bool // an operand lay outside the storage
	yields  bool // an atomic changed nothing, so it may be waiting for another thread
	waits   bool // at a barrier
}

// A frame is a running kernel, function or subroutine. Every lane has its own place in the code,
// and those furthest behind run first, which is how lanes that have diverged meet again.
type frame struct {
	unit      *Unit
	base      int // where the unit's variables start
	live      uint32
	next      [maxLanes]int
	ownsSpace bool
}

const maxCallDepth = 64

func (t *thread) frame() *frame { return &t.frames[len(t.frames)-1] }

func (t *thread) start(v *variable) int {
	if v.shared {
		return v.offset
	}
	return t.frame().base + v.offset
}

// cells returns n bytes of storage, or stand-ins if there are none at that place.
func (t *thread) cells(at, n int) []cell {
	if at < 0 || at+n > len(t.storage) {
		t.stray = true
		return make([]cell, n)
	}
	return t.storage[at : at+n]
}

func (t *thread) read(at int, typ dataType) value {
	v := value{typ: typ}
	for i, c := range t.cells(at, typ.size) {
		v.bits |= uint64(c.value) << (8 * i)
		v.origin = max(v.origin, c.origin)
	}
	return v
}

func (t *thread) write(at int, v value) {
	cells := t.cells(at, v.typ.size)
	for i := range cells {
		cells[i] = cell{byte(v.bits >> (8 * i)), v.origin}
	}
}

// enter starts a unit with variables of its own, all unwritten.
func (t *thread) enter(u *Unit, lanes uint32) {
	base := len(t.storage)
	t.storage = append(t.storage, t.machine.fresh(u)...)
	t.frames = append(t.frames, frame{unit: u, base: base, live: lanes, ownsSpace: true})
}

// run executes until the thread ends, yields or reaches a barrier.
func (t *thread) run() error {
	for t.yields = false; len(t.frames) > 0 && !t.yields && !t.waits; {
		f := t.frame()
		if f.live == 0 {
			if f.ownsSpace {
				t.storage = t.storage[:f.base]
			}
			t.frames = t.frames[:len(t.frames)-1]
			continue
		}
		if t.machine.steps++; t.machine.steps > maxSteps {
			return ErrEndless
		}
		var at int
		if at, t.active = f.advance(); at >= len(f.unit.code) {
			return unsupported("code that runs off its end")
		}
		in := f.unit.code[at]
		if err := t.execute(in); err != nil {
			return fmt.Errorf("`%s`: %w", in.text, err)
		}
		if t.stray {
			return fmt.Errorf("`%s`: %w", in.text, &FaultError{"an operand outside the registers"})
		}
	}
	return nil
}

// advance picks the lanes that are furthest behind, and moves them past the instruction they are at.
func (f *frame) advance() (at int, lanes uint32) {
	at = len(f.unit.code)
	for rest := f.live; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest)
		if f.next[lane] < at {
			at, lanes = f.next[lane], 0
		}
		if f.next[lane] == at {
			lanes |= 1 << lane
		}
	}
	f.send(lanes, at+1)
	return at, lanes
}

func (f *frame) send(lanes uint32, to int) {
	for ; lanes != 0; lanes &= lanes - 1 {
		f.next[bits.TrailingZeros32(lanes)] = to
	}
}

func (t *thread) execute(in *instruction) error {
	t.write(predefined["%ce0"].offset, value{bits: uint64(t.active), typ: dataTypes["ud"]})
	switch in.opcode {
	case "lifetime", "loc", "file", "nop", "fence_local", "fence_global", "fence_sw", "lsc_fence":
		return nil
	case "barrier":
		t.waits = true
		return nil
	case "goto", "jmp", "call", "fcall", "ret", "fret":
		return t.branch(in)
	case "faddr":
		return t.symbolAddress(in)
	}
	family := in.opcode
	if strings.HasPrefix(family, "lsc_atomic_") {
		family = "lsc_atomic"
	}
	if decode := messageDecoders[family]; decode != nil {
		return t.exchange(in, decode)
	}
	return t.compute(in)
}

// holds reports whether an instruction's predicate is true for one of its lanes.
func (t *thread) holds(in *instruction, lane int) bool {
	if in.predicate == nil {
		return true
	}
	flags := t.cells(t.start(in.predicate)+in.first, max(in.lanes, 1))
	t.checkWritten(in, lane, flags[lane].origin, "its predicate")
	set := flags[lane].value&1 != 0
	switch in.reduce {
	case "any":
		set = slices.ContainsFunc(flags, func(c cell) bool { return c.value&1 != 0 })
	case "all":
		set = !slices.ContainsFunc(flags, func(c cell) bool { return c.value&1 == 0 })
	}
	return set != in.negated
}

func (t *thread) unmasked(in *instruction, lane int) bool {
	return in.ignoresMask || t.active>>(in.first+lane)&1 != 0
}

// taking returns the lanes that take a branch. A branch of one lane decides for all.
func (t *thread) taking(in *instruction) uint32 {
	if in.lanes <= 1 {
		if t.holds(in, 0) {
			return t.active
		}
		return 0
	}
	var lanes uint32
	for lane := range in.lanes {
		if t.holds(in, lane) {
			lanes |= 1 << (in.first + lane)
		}
	}
	return lanes & t.active
}

func (t *thread) branch(in *instruction) error {
	f, lanes := t.frame(), t.taking(in)
	if in.opcode == "ret" || in.opcode == "fret" {
		f.live &^= lanes
		return nil
	}
	if len(in.words) == 0 || len(t.frames) > maxCallDepth {
		return unsupported("this branch")
	}
	if callee := t.machine.functions[in.words[0]]; callee != nil && in.opcode == "fcall" {
		t.enter(callee, lanes)
		return nil
	}
	target, ok := f.unit.labels[in.words[0]]
	if !ok {
		return unsupported("a branch to %s", in.words[0])
	}
	if in.opcode == "call" {
		t.frames = append(t.frames, frame{unit: f.unit, base: f.base, live: lanes})
	}
	t.frame().send(lanes, target)
	return nil
}

func (t *thread) symbolAddress(in *instruction) error {
	if len(in.words) != 2 {
		return unsupported("this faddr")
	}
	offset, ok := t.machine.binary.symbols[strings.Trim(in.words[0], `"`)]
	if !ok {
		return unsupported("the address of %s", in.words[0])
	}
	to, err := t.frame().unit.parseOperand(in.words[1])
	if err != nil || to.variable == nil {
		return errors.Join(err, unsupported("this faddr"))
	}
	t.write(t.locate(in, &to, 0), value{bits: dump.ConstantAddress + offset, typ: dataTypes["uq"]})
	return nil
}
