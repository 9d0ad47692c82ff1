package emu

import (
	"fmt"
	"math/bits"
)

type threadState uint8

const (
	running threadState = iota
	yielded             // it can go on, but lets the others run first
	atBarrier
	ended
)

// A thread is one hardware thread: up to 32 work-items that share an instruction pointer.
type thread struct {
	*machine
	registers [registersSize + 8]byte         // with room to read eight bytes from anywhere
	products  [2 * maxLanes]uint64            // the full width of what integer instructions left in acc0
	exponents [macroRegisters][maxLanes]int16 // what the division and square root macros keep beside a register

	state threadState
	next  int // the index of the instruction to execute next

	active uint32 // the execution mask
	parked uint32 // lanes that wait for the thread to reach their resume point
	inCall uint32 // lanes that entered the current function and have not returned
	resume [maxLanes]int

	private region
	scratch [2]region
}

// stepsPerCheck is how many instructions run between looks at the context.
const stepsPerCheck = 1 << 16

// run executes instructions until the thread ends, yields, waits at a barrier or fails.
func (t *thread) run() {
	for t.state == running && t.err == nil {
		if t.parked != 0 {
			t.wake(t.next)
		}
		in := &t.code[t.next]
		t.current = in
		t.next++
		mask := lowLanes(in.Size)
		if !in.NoMask {
			mask &= t.active >> in.Channel
		}
		if in.Predicate.Present && !in.selects {
			mask &= t.predicate(in)
		}
		if mask != 0 || in.always {
			in.execute(t, in, mask)
		}
		if t.steps++; t.steps%stepsPerCheck == 0 {
			t.checkLimits()
		}
	}
}

func (m *machine) checkLimits() {
	switch {
	case m.err != nil:
	case m.steps >= m.maxSteps:
		m.err = &Error{Kind: Timeout, Reason: fmt.Sprintf("the kernel is still running after %d instructions", m.maxSteps)}
	default:
		m.err = m.ctx.Err()
	}
}

// stop ends the launch, and blames the instruction that is executing.
func (m *machine) stop(err *Error) {
	if m.err == nil {
		m.err = &Error{Kind: err.Kind, Reason: err.Reason, Where: m.current.describe()}
	}
}

// flagWord returns the flag register that holds flag, and the bit at which flag starts.
func (t *thread) flagWord(flag int) (word []byte, shift int) {
	return t.registers[flagAt+flag/2*4:], flag % 2 * 16
}

// predicate returns the lanes for which an instruction's predicate holds, its first lane in bit 0.
func (t *thread) predicate(in *instruction) uint32 {
	p := &in.Predicate
	if !p.Present {
		return lowLanes(maxLanes)
	}
	word, shift := t.flagWord(int(p.Flag))
	flags := le.Uint32(word) >> shift
	for at := 0; in.groupSize != 0 && at < maxLanes; at += in.groupSize {
		group := lowLanes(in.groupSize) << at
		if flags&group == group || flags&group != 0 && !in.predicateAll {
			flags |= group
		} else {
			flags &^= group
		}
	}
	if p.Invert {
		flags = ^flags
	}
	return flags >> in.Channel
}

func (t *thread) setFlags(in *instruction, mask, holds uint32) {
	word, shift := t.flagWord(int(in.Flag))
	shift += in.Channel
	le.PutUint32(word, le.Uint32(word)&^(mask<<shift)|holds&mask<<shift)
}

// park disables lanes until the thread reaches the instruction at index.
func (t *thread) park(mask uint32, index int) {
	t.active &^= mask
	t.parked |= mask
	for ; mask != 0; mask &= mask - 1 {
		t.resume[bits.TrailingZeros32(mask)] = index
	}
}

// wake enables the lanes of the current call that wait for the instruction at index.
func (t *thread) wake(index int) {
	for rest := t.parked & t.inCall; rest != 0; rest &= rest - 1 {
		if lane := bits.TrailingZeros32(rest); t.resume[lane] == index {
			t.active |= 1 << lane
			t.parked &^= 1 << lane
		}
	}
}

// signalBarrier lets the other threads run. When this one goes on, all have arrived, and n0 says so.
func (t *thread) signalBarrier() {
	t.state, t.registers[notifyAt] = atBarrier, 1
}

func (t *thread) awaitBarrier() {
	if t.registers[notifyAt] == 0 {
		t.stop(unsupported("waiting at a barrier without signalling it"))
	}
	t.registers[notifyAt] = 0
}

func (t *thread) end() {
	if t.parked != 0 {
		t.stop(unsupported("ending a thread while lanes wait at a branch"))
	}
	t.state = ended
}
