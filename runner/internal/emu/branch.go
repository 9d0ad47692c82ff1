package emu

import "github.com/igcfuzz/igcfuzz/runner/internal/listing"

// A branch is a control-flow instruction. The first label of one that diverges is where the thread
// goes if no lane is left; the second is where the lanes that it disables carry on.
type branch struct {
	labels   int
	register bool // its first operand holds a return address and a call mask
	execute  func(t *thread, in *instruction, taken uint32)
}

var branches = map[string]branch{
	"jmpi":  {labels: 1, execute: (*thread).jump},
	"goto":  {labels: 2, execute: (*thread).goTo},
	"join":  {labels: 1, execute: (*thread).skipIfIdle},
	"if":    {labels: 2, execute: (*thread).beginIf},
	"else":  {labels: 2, execute: (*thread).beginElse},
	"endif": {labels: 1, execute: (*thread).skipIfIdle},
	"while": {labels: 1, execute: func(t *thread, in *instruction, taken uint32) { t.loop(taken, in.jump) }},
	"break": {labels: 2, execute: func(t *thread, in *instruction, taken uint32) { t.leave(in, taken, in.join+1) }},
	"cont":  {labels: 2, execute: func(t *thread, in *instruction, taken uint32) { t.leave(in, taken, in.join) }},
	"call":  {labels: 1, register: true, execute: func(t *thread, in *instruction, taken uint32) { t.call(in, taken, in.jump) }},
	"calla": {register: true}, // only with its target in a register
	"ret":   {register: true, execute: (*thread).returnFromCall},
}

func (t *Target) decodeBranch(in *instruction, b branch, label func(listing.Operand) (int, bool)) (err *Error) {
	operands := in.Operands
	if b.register && len(operands) > 0 {
		if in.dst.at, err = t.locate(&operands[0], 4, 8); err != nil {
			return err
		}
		operands = operands[1:]
	}
	if (in.Op == "call" || in.Op == "calla") && len(operands) == 1 && operands[0].Kind == listing.Register {
		b, in.src = branch{execute: (*thread).callAddress}, make([]operand, 1)
		if in.src[0].at, err = t.locate(&operands[0], 4, 4); err != nil {
			return err
		}
		operands = nil
	}
	if b.execute == nil || len(operands) != b.labels || len(in.Operands) == 0 || in.Function != "" && in.name() != "goto.b" {
		return unsupported("this form of %s", in.name())
	}
	for i, index := range []*int{&in.jump, &in.join}[:b.labels] {
		var found bool
		if *index, found = label(operands[i]); !found {
			return unsupported("%s to anything but a label", in.Op)
		}
	}
	in.execute = func(t *thread, in *instruction, mask uint32) { b.execute(t, in, t.taken(in, mask)) }
	return nil
}

// taken returns the lanes that take a branch. A scalar branch decides for all of them.
func (t *thread) taken(in *instruction, mask uint32) uint32 {
	switch {
	case in.Size > 1:
		return mask << in.Channel & t.active
	case t.predicate(in)&1 != 0:
		return t.active
	}
	return 0
}

func (t *thread) jump(in *instruction, _ uint32) {
	if t.predicate(in)&1 != 0 {
		t.next = in.jump
	}
}

func (t *thread) skipIfIdle(in *instruction, _ uint32) {
	if t.active == 0 {
		t.next = in.jump
	}
}

func (t *thread) leave(in *instruction, lanes uint32, resume int) {
	t.park(lanes, resume)
	t.skipIfIdle(in, 0)
}

func (t *thread) loop(taken uint32, head int) {
	if taken != 0 {
		t.park(t.active&^taken, t.next)
		t.next = head
	}
}

func (t *thread) goTo(in *instruction, taken uint32) {
	if in.join < t.next {
		t.loop(taken, in.join)
		return
	}
	t.leave(in, taken, in.join)
}

func (t *thread) beginIf(in *instruction, taken uint32) { t.leave(in, t.active&^taken, in.jump) }

func (t *thread) beginElse(in *instruction, _ uint32) {
	t.park(t.active, in.join)
	t.wake(t.next)
	t.skipIfIdle(in, 0)
}

// call keeps the return address and the caller's mask in a register, from where stack calls save
// them to memory.
func (t *thread) call(in *instruction, taken uint32, entry int) {
	if taken == 0 {
		return
	}
	le.PutUint32(t.registers[in.dst.at:], uint32(t.code[t.next].address))
	le.PutUint32(t.registers[in.dst.at+4:], t.inCall)
	t.park(t.active&^taken, t.next)
	t.inCall, t.next = taken, entry
}

// callAddress calls through a register, which for call counts from the instruction itself.
func (t *thread) callAddress(in *instruction, taken uint32) {
	if taken == 0 {
		return
	}
	address := le.Uint32(t.registers[in.src[0].at:])
	if in.Op == "call" {
		address += uint32(in.address)
	}
	if entry, ok := t.instructionAt(address); ok {
		t.call(in, taken, entry)
	}
}

func (t *thread) returnFromCall(in *instruction, taken uint32) {
	back, ok := t.instructionAt(le.Uint32(t.registers[in.dst.at:]))
	if !ok {
		return
	}
	t.park(taken, back)
	if t.inCall &^= taken; t.inCall == 0 {
		t.inCall, t.next = le.Uint32(t.registers[in.dst.at+4:]), back
	}
}

// instructionAt returns the index of the instruction at an address.
func (t *thread) instructionAt(address uint32) (int, bool) {
	index, found := findAddress(t.code, uint64(address))
	if !found {
		t.stop(unsupported("a jump to an address that holds no instruction"))
	}
	return index, found
}
