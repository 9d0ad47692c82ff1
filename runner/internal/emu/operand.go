package emu

import (
	"math"
	"math/bits"

	"github.com/igcfuzz/igcfuzz/runner/internal/listing"
)

const maxLanes = 32

// lanes holds one operand's value in each lane: an integer extended to 64 bits, or a float's bits.
type lanes [maxLanes]uint64

// All of a thread's registers lie in one array of bytes, at these offsets.
const (
	generalSize   = 256 * 64
	accumulatorAt = generalSize
	addressAt     = accumulatorAt + 16*64
	scalarAt      = addressAt + 64
	flagAt        = scalarAt + 64
	controlAt     = flagAt + 16
	stateAt       = controlAt + 16
	messageAt     = stateAt + 16
	notifyAt      = messageAt + 16
	enableAt      = notifyAt + 16
	registersSize = enableAt + 16
)

// A registerFile is the registers that share a name.
type registerFile struct {
	at, size int
	unit     int // bytes from one register to the next; 0 for the target's register size
}

var registerFiles = map[string]registerFile{
	"r":   {at: 0, size: generalSize},
	"acc": {at: accumulatorAt, size: addressAt - accumulatorAt},
	"a":   {at: addressAt, size: 64, unit: 64},
	"s":   {at: scalarAt, size: 64, unit: 64},
	"f":   {at: flagAt, size: 16, unit: 4},
	"cr":  {at: controlAt, size: 12, unit: 16},
	"sr":  {at: stateAt, size: 16, unit: 16},
	"msg": {at: messageAt, size: 4, unit: 16},
	"n":   {at: notifyAt, size: 4, unit: 16},
	"ce":  {at: enableAt, size: 4, unit: 16},
}

type operandKind uint8

const (
	null     operandKind = iota
	direct               // in registers, starting at a known place
	indirect             // in general registers, starting where an address register says
	perRow               // like indirect, with one address register for each row
	constant             // the same in every lane
	vector               // a packed immediate
)

// An operand is a source or destination with its place worked out.
type operand struct {
	dataType
	kind        operandKind
	negate, abs bool
	inverts     bool // a negation is bitwise
	macro       int  // one more than the number of the register that holds its exponent; 0 for none

	at int // a byte offset in the registers: of the first element, or of the address register

	// Lane i lies (i>>rowShift)×rowStride + (i%width)×stride bytes from the first.
	rowShift          uint8
	rowStride, stride int

	value  uint64 // a constant, or what is added to an address register
	values *lanes // a vector
}

func (o *operand) offset(lane int) int {
	return lane>>o.rowShift*o.rowStride + lane&(1<<o.rowShift-1)*o.stride
}

func (o *operand) isAccumulator() bool {
	return o.kind == direct && accumulatorAt <= o.at && o.at < addressAt
}

// decodeOperand places an operand of an instruction with size lanes.
func (t *Target) decodeOperand(text *listing.Operand, size int) (operand, *Error) {
	o := operand{negate: text.Negate, abs: text.Abs, value: text.Value, macro: text.Macro}
	var known bool
	if o.dataType, known = dataTypes[text.Type]; !known {
		return o, unsupported("operands of type %q", text.Type)
	}
	switch {
	case o.macro > macroRegisters:
		return o, unsupported("the register mme%d", o.macro-1)
	case text.Kind == listing.Immediate:
		o.kind, o.value = constant, o.extend(text.Value)
		return o, nil
	case text.Kind == listing.Register && text.File == "null":
		return o, nil
	case !o.setRegion(text.Region):
		return o, unsupported("the region %v", text.Region)
	case text.Kind == listing.Indirect:
		o.kind, o.at = indirect, addressAt+2*text.Sub
		rows := 1
		if text.Region.Vertical == listing.Absent && text.Region.Width != listing.Absent {
			o.kind, o.rowStride, rows = perRow, 0, max(size>>o.rowShift, 1)
		}
		if text.File != "a" || o.at+2*rows > scalarAt {
			return o, unsupported("indirect operands through %s%d.%d", text.File, text.Number, text.Sub)
		}
		return o, nil
	}
	if o.rowStride == o.stride<<o.rowShift { // the rows follow on
		o.rowShift, o.rowStride = 0, o.stride
	}
	extent := (size-1)>>o.rowShift*o.rowStride + (min(size, 1<<o.rowShift)-1)*o.stride + o.size
	var err *Error
	o.kind = direct
	o.at, err = t.locate(text, o.size, extent)
	return o, err
}

// locate returns where a register operand starts, given that it covers extent bytes.
func (t *Target) locate(text *listing.Operand, elementSize, extent int) (int, *Error) {
	file := registerFiles[text.File]
	if file.unit == 0 {
		file.unit = t.registerSize
	}
	at := text.Number*file.unit + text.Sub*elementSize
	if text.Kind != listing.Register || at+extent > file.size {
		return 0, unsupported("the register %s%d.%d", text.File, text.Number, text.Sub)
	}
	return file.at + at, nil
}

func (o *operand) setRegion(r listing.Region) bool {
	switch {
	case r.Horizontal == listing.Absent:
		return false
	case r.Width != listing.Absent:
	case r.Vertical == listing.Absent: // <H>
		r = listing.Region{Vertical: r.Horizontal, Width: 1}
	case r.Horizontal == 0: // <V;0>
		r.Width = 1
	default: // <V;H>
		r.Width = r.Vertical / r.Horizontal
	}
	o.rowShift = uint8(bits.TrailingZeros(uint(r.Width)))
	o.rowStride, o.stride = r.Vertical*o.size, r.Horizontal*o.size
	return bits.OnesCount(uint(r.Width)) == 1
}

// decodeVector unpacks an immediate of type v, uv or vf, and reports whether it is one.
func decodeVector(text *listing.Operand, dst *operand) (operand, bool) {
	if text.Kind != listing.Immediate || text.Type != "v" && text.Type != "uv" && text.Type != "vf" {
		return operand{}, false
	}
	o := operand{kind: vector, values: new(lanes), dataType: dataType{size: 2, signed: text.Type == "v"}}
	// The vector is a row of words, and a lane takes the one that lines up with its destination.
	step := max(dst.rowStride/2, 1)
	for i := range o.values {
		nibble := text.Value >> (i * step % 8 * 4) & 15
		switch {
		case text.Type == "vf":
			o.dataType, o.values[i] = dataTypes["f"], expandByteFloat(byte(text.Value>>(i%4*8)))
		case o.signed && nibble >= 8:
			o.values[i] = nibble - 16
		default:
			o.values[i] = nibble
		}
	}
	return o, true
}

// expandByteFloat converts a sign, three exponent bits and four fraction bits to a single.
func expandByteFloat(b byte) uint64 {
	v := uint64(b&0x80) << 24
	if b&0x7f != 0 {
		v |= uint64(b&0x7f)<<19 + uint64(math.Float32bits(0.125))
	}
	return v
}

// place returns where an indirect operand's element lies, which may be outside the registers.
func (t *thread) place(o *operand, lane int) int {
	address := o.at
	if o.kind == perRow {
		address += 2 * (lane >> o.rowShift)
	}
	return int(le.Uint16(t.registers[address:])+uint16(o.value)) + o.offset(lane)
}

// read fetches the first n lanes of a source, without its modifiers.
func (t *thread) read(o *operand, n int, into *lanes) {
	out := into[:n]
	switch o.kind {
	case null, constant:
		for i := range out {
			out[i] = o.value
		}
		return
	case vector:
		copy(out, o.values[:])
		return
	case direct:
		if o.at >= enableAt {
			le.PutUint32(t.registers[enableAt:], t.active)
		}
		if o.rowShift == 0 {
			for i, at := 0, o.at; i < len(out); i, at = i+1, at+o.rowStride {
				out[i] = le.Uint64(t.registers[at:])
			}
			break
		}
		for i := range out {
			out[i] = le.Uint64(t.registers[o.at+o.offset(i):])
		}
	default:
		// Idle lanes hold stale addresses, and so may a lane whose result is never used.
		for i := range out {
			out[i] = le.Uint64(t.registers[t.place(o, i)%generalSize:])
		}
	}
	o.extendAll(out)
}

// write stores the lanes in mask to a destination.
func (t *thread) write(o *operand, mask uint32, values *lanes) {
	if o.kind == null {
		return
	}
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask)
		at := o.at + i*o.rowStride
		if o.kind != direct {
			if at = t.place(o, i); at+o.size > generalSize {
				t.stop(unsupported("an indirect write outside the registers"))
				return
			}
		}
		store(t.registers[at:], o.size, values[i])
	}
}
