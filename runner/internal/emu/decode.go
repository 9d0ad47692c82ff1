package emu

import (
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/runner/internal/listing"
)

// An instruction is a line of a listing, ready to execute.
type instruction struct {
	*listing.Instruction
	address uint64

	// execute does the work for the lanes in mask, whose bit 0 is the instruction's first lane.
	execute func(t *thread, in *instruction, mask uint32)

	always       bool // it executes even with no lane enabled
	selects      bool // its predicate picks a source and disables no lane
	predicateAll bool // the predicate wants all the bits of a group, not any
	groupSize    int  // how many flag bits the predicate combines; 0 for none

	dst      operand
	src      []operand
	saturate bool
	test     condition

	integer   integerOp
	float     floatOp
	precision *format // what a float operation computes in

	jump, join int // indices in the code: the branch's JIP and UIP
	send       *send
}

// decode appends a listing that is loaded at address to code. What it cannot decode becomes an
// instruction that stops the launch if it is ever executed.
func (t *Target) decode(code []instruction, lines []listing.Instruction, address uint64) []instruction {
	first := len(code)
	code = slices.Grow(code, len(lines)+1)
	for i := range lines {
		code = append(code, instruction{Instruction: &lines[i], address: address + uint64(lines[i].Offset)})
	}
	for i := first; i < len(code); i++ {
		in := &code[i]
		label := func(o listing.Operand) (int, bool) {
			at, found := findAddress(code[first:], address+o.Value)
			return first + at, found && o.Kind == listing.Label
		}
		if err := t.decodeInstruction(in, label); err != nil {
			in.refuse(err)
		}
	}
	end := instruction{Instruction: &listing.Instruction{Text: "the end", Size: 1}, address: address + codeSpacing - 1, always: true}
	end.refuse(unsupported("running past the end of the code"))
	return append(code, end)
}

func findAddress(code []instruction, address uint64) (int, bool) {
	low, high := 0, len(code)
	for low < high {
		if middle := (low + high) / 2; code[middle].address < address {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(code) && code[low].address == address
}

func (in *instruction) refuse(err *Error) {
	in.execute = func(t *thread, _ *instruction, _ uint32) { t.stop(err) }
}

func (t *Target) decodeInstruction(in *instruction, label func(listing.Operand) (int, bool)) *Error {
	in.always = true // until it is known to do nothing without lanes
	if in.Err != nil {
		*in.Instruction = listing.Instruction{Text: in.Text, Offset: in.Offset, Err: in.Err, Size: 1}
		return unsupported("this syntax: %v", in.Err)
	}
	if err := in.decodePredicate(); err != nil {
		return err
	}
	if flow, ok := branches[in.Op]; ok {
		return t.decodeBranch(in, flow, label)
	}
	if in.pauses() {
		in.execute, in.always = func(t *thread, _ *instruction, _ uint32) { t.state = yielded }, false
		return nil
	}
	switch in.Op {
	case "nop", "sync":
		return in.decodeSync()
	case "send":
		return t.decodeSend(in)
	}
	return t.decodeArithmetic(in)
}

// pauses reports whether the instruction sets the pause counter, as a spin lock does between tries.
func (in *instruction) pauses() bool {
	const pauseCounter = 4
	return in.Op == "mov" && in.Size == 1 && len(in.Operands) == 2 && in.Operands[0].File == "tm" && in.Operands[0].Sub == pauseCounter
}

func (in *instruction) decodePredicate() *Error {
	control := in.Predicate.Control
	if control == "" {
		return nil
	}
	width, isAny := strings.CutPrefix(control, "any")
	width, in.predicateAll = strings.CutPrefix(width, "all")
	size, _ := strconv.Atoi(strings.TrimSuffix(width, "h"))
	if width == "" {
		size = in.Size
	}
	if isAny == in.predicateAll || size < 1 || size > maxLanes {
		return unsupported("the predicate control %s", control)
	}
	in.groupSize = size
	return nil
}

func (in *instruction) decodeSync() *Error {
	switch in.Function {
	case "", "nop", "allrd", "allwr", "fence":
		in.execute = func(*thread, *instruction, uint32) {}
	case "bar":
		in.execute = func(t *thread, _ *instruction, _ uint32) { t.awaitBarrier() }
	default:
		return unsupported("the instruction %s", in.name())
	}
	return nil
}

func (in *instruction) name() string {
	if in.Function == "" {
		return in.Op
	}
	return in.Op + "." + in.Function
}

func (t *Target) decodeArithmetic(in *instruction) *Error {
	name := in.name()
	if in.Op == "bfn" {
		name = in.Op
	}
	op, ok := operations[name]
	if !ok || len(in.Operands) != 1+op.sources {
		return unsupported("the instruction %s", name)
	}
	if err := t.decodeOperands(in); err != nil {
		return err
	}
	if in.test, ok = conditions[in.Condition]; !ok || (in.Condition == "eo") != op.startsMacro {
		return unsupported("the condition (%s) on %s", in.Condition, name)
	}
	in.always, in.selects = false, in.Op == "sel"
	if in.WritesAcc && !op.usesAccumulator {
		return unsupported("{AccWrEn} on %s", name)
	}
	floats := 0
	for _, src := range in.src {
		if src.float != nil {
			floats++
		}
	}
	if (op.startsMacro || in.Op == "madm") && (floats == 0 || in.dst.float == nil || in.saturate) {
		return unsupported("this form of %s", name)
	}
	switch floats {
	case 0:
		return t.decodeInteger(in, op)
	case len(in.src):
		return in.decodeFloat(op)
	}
	return unsupported("%s of integers and floats together", name)
}

func (t *Target) decodeOperands(in *instruction) (err *Error) {
	text := &in.Operands[0]
	if in.dst, err = t.decodeOperand(text, in.Size); err != nil {
		return err
	}
	if in.dst.kind == constant || in.dst.rowShift != 0 {
		return unsupported("this destination")
	}
	in.saturate = text.Saturate
	in.src = make([]operand, len(in.Operands)-1)
	for i := range in.src {
		text := &in.Operands[1+i]
		var isVector bool
		if in.src[i], isVector = decodeVector(text, &in.dst); isVector {
			continue
		}
		if text.File == "ip" {
			text = &listing.Operand{Kind: listing.Immediate, Value: in.address, Negate: text.Negate, Type: text.Type}
		}
		if in.src[i], err = t.decodeOperand(text, in.Size); err != nil {
			return err
		}
	}
	return nil
}

// describe returns the instruction and its place, for a message.
func (in *instruction) describe() string {
	text, _, _ := strings.Cut(in.Text, "{")
	return "L" + strconv.Itoa(in.Offset) + ": " + strings.Join(strings.Fields(text), " ")
}
