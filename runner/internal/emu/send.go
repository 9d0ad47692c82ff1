package emu

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/runner/internal/listing"
)

// A send is the operands of an instruction that passes a message to a shared unit:
//
//	send.ugm (16|M0) reply first second:length extended descriptor
type send struct {
	reply, first, second int  // offsets in the registers, or noRegister
	gathers              bool // first is a list of register numbers
	secondLength         int  // in registers, or noRegister if the extended descriptor holds it

	descriptor, extended descriptorOperand
	unit                 func(*thread, *message)
}

const noRegister = -1

// A descriptorOperand is an immediate, an address register, or on Xe2 both.
type descriptorOperand struct {
	immediate uint32
	register  int
}

// A message is one execution of a send.
type message struct {
	lanes int
	mask  uint32

	descriptor uint32
	extended   uint32 // the extended descriptor, from wherever it came
	immediate  uint32 // the extended descriptor's immediate part
	inRegister bool   // extended came from an address register

	payload     []byte // both sources, one after the other
	firstLength int    // bytes
	gathered    bool   // the payload came as one list, so firstLength covers all of it
	reply       []byte
}

var units = map[string]func(*thread, *message){
	"ugm":  (*thread).globalMessage,
	"ugml": (*thread).globalMessage,
	"slm":  (*thread).localMessage,
	"tgm":  (*thread).typedMessage,
	"dc0":  (*thread).dataPort0,
	"dcro": (*thread).dataPort0,
	"dc1":  (*thread).dataPort1,
	"gtwy": (*thread).gatewayMessage,
}

func (t *Target) decodeSend(in *instruction) (err *Error) {
	if in.EndOfThread && (in.Function == "gtwy" || in.Function == "ts") {
		in.execute = func(t *thread, _ *instruction, _ uint32) { t.end() }
		return nil
	}
	s := &send{unit: units[in.Function], secondLength: noRegister}
	operands := in.Operands
	if len(operands) == 4 && operands[1].Kind == listing.Indirect { // it prints no second source
		operands = []listing.Operand{operands[0], operands[1], {File: "null"}, operands[2], operands[3]}
	}
	if s.unit == nil || len(operands) != 5 || in.EndOfThread {
		return unsupported("the message %s", in.name())
	}
	for i, at := range []*int{&s.reply, &s.first, &s.second} {
		switch o := operands[i]; {
		case o.File == "null":
			*at = noRegister
		case o.Kind == listing.Indirect && o.File == "s" && at == &s.first:
			o.Kind, s.gathers = listing.Register, true
			*at, err = t.locate(&o, 1, 1)
		case o.File == "r":
			*at, err = t.locate(&o, 1, 1)
		default:
			err = unsupported("a message in the register %s%d", o.File, o.Number)
		}
		if err != nil {
			return err
		}
	}
	if length, err := strconv.ParseUint(operands[2].Type, 10, 5); err == nil {
		s.secondLength = int(length)
	}
	if s.extended, err = decodeDescriptor(&operands[3]); err != nil {
		return err
	}
	s.descriptor, err = decodeDescriptor(&operands[4])
	in.send, in.execute, in.always = s, (*thread).send, err != nil
	return err
}

func decodeDescriptor(o *listing.Operand) (descriptorOperand, *Error) {
	d := descriptorOperand{immediate: uint32(o.Value), register: noRegister}
	sub, err := strconv.ParseUint(strings.TrimPrefix(o.Type, "a0."), 10, 4)
	switch {
	case o.Kind == listing.Immediate && o.Type == "":
	case o.Kind == listing.Immediate && err == nil:
		d.register = addressAt + 4*int(sub)
	case o.Kind == listing.Register && o.File == "a" && o.Sub < 16:
		d.register = addressAt + 4*o.Sub
	default:
		return d, unsupported("this form of message descriptor")
	}
	return d, nil
}

func (t *thread) descriptor(d descriptorOperand) uint32 {
	if d.register == noRegister {
		return d.immediate
	}
	return le.Uint32(t.registers[d.register:])
}

// span returns count general registers starting at the byte offset at.
func (t *thread) span(at, count int) []byte {
	end := at + count*t.target.registerSize
	switch {
	case at == noRegister:
		return nil
	case end > generalSize:
		t.stop(unsupported("a message that runs past the last register"))
		return nil
	}
	return t.registers[at:end]
}

func (t *thread) send(in *instruction, mask uint32) {
	s, m := in.send, &t.message
	*m = message{
		lanes: in.Size, mask: mask, payload: m.payload[:0], gathered: s.gathers,
		descriptor: t.descriptor(s.descriptor), extended: t.descriptor(s.extended),
		immediate: s.extended.immediate, inRegister: s.extended.register != noRegister,
	}
	// The payload is copied because the reply may overwrite it.
	length := field(m.descriptor, 28, 25)
	if s.gathers {
		for _, number := range t.registers[s.first:][:length] {
			m.payload = append(m.payload, t.span(int(number)*t.target.registerSize, 1)...)
		}
	} else {
		m.payload = append(m.payload, t.span(s.first, length)...)
	}
	m.firstLength = len(m.payload)
	if length = s.secondLength; length == noRegister {
		length = field(m.extended, 10, 6)
	}
	m.payload = append(m.payload, t.span(s.second, length)...)
	m.reply = t.span(s.reply, field(m.descriptor, 24, 20))
	s.unit(t, m)
}

func (t *thread) gatewayMessage(m *message) {
	const signalBarrier = 4
	if function := field(m.descriptor, 2, 0); function != signalBarrier {
		t.stop(unsupported("gateway message %d", function))
	}
	t.signalBarrier()
}

// A scatter is a load, a store or an atomic with an address for each lane. In registers its data has one row
// for each component, and each row fills whole registers.
type scatter struct {
	space
	write       bool
	atomic      *atomicOp // nil for a plain load or store
	addressSize int       // bytes
	offset      uint64    // added to each address
	alignment   uint64    // what the message needs of an address; 0 for nothing
	size, slot  int       // bytes of an element in memory and in a register
	components  uint64    // a mask of the elements, counted from the address, that it moves
	addresses   []byte
	data        []byte
}

func (t *thread) scatter(m *message, s *scatter) {
	if s.atomic != nil {
		t.atomic(m, s)
		return
	}
	if !s.write {
		if s.data = m.reply; len(s.data) == 0 {
			return // a prefetch
		}
	}
	count := bits.OnesCount64(s.components)
	row := len(s.data) / max(count, 1)
	if count == 0 || row%t.target.registerSize != 0 || row < m.lanes*s.slot || len(s.addresses) < m.lanes*s.addressSize {
		t.stop(unsupported("a message whose lengths do not fit its shape"))
		return
	}
	for rest := m.mask; rest != 0 && t.err == nil; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest)
		address := load(s.addresses[lane*s.addressSize:], s.addressSize) + s.offset
		if s.alignment != 0 && address%s.alignment != 0 { // vISA's specification forbids it, whatever a GPU makes of it
			t.stop(&Error{Kind: Fault, Reason: fmt.Sprintf("a misaligned address in a message that needs %d-byte alignment", s.alignment)})
		}
		at := lane * s.slot
		for left := s.components; left != 0; left &= left - 1 {
			element := s.data[at:][:s.slot]
			if !s.write {
				clear(element)
			}
			t.access(s.space, address+uint64(bits.TrailingZeros64(left)*s.size), element[:s.size], s.write)
			at += row
		}
	}
}

// block moves size contiguous bytes between memory and the message.
func (t *thread) block(m *message, s space, address uint64, size int, write bool) {
	data := m.reply
	if write {
		data = m.payload[m.firstLength:]
	}
	switch {
	case len(data) == 0 && !write: // a prefetch
	case len(data) < size:
		t.stop(unsupported("a message whose lengths do not fit its shape"))
	default:
		t.checkAlignment(address, 4)
		t.access(s, address, data[:size], write)
	}
}

func (t *thread) checkAlignment(address, alignment uint64) {
	if alignment != 0 && address%alignment != 0 {
		t.stop(unsupported("a misaligned address in a message that needs %d-byte alignment", alignment))
	}
}
