package visa

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// An operation is one lane's worth of an arithmetic instruction. Absent sources are zero.
type operation struct {
	in       *instruction
	a, b, c  value
	d        value
	to       dataType
	selected bool // the predicate, for sel
	rounding uint64
}

// compute runs an instruction that reads and writes only variables. All lanes read before any writes.
func (t *thread) compute(in *instruction) error {
	if err := t.decodeOperands(in); err != nil {
		return err
	}
	to, sources := &in.operands[0], in.operands[1:]
	if in.opcode == "addc" || in.opcode == "subb" {
		sources = sources[1:]
	}
	var results [maxLanes][2]value
	var enabled [maxLanes]bool
	rounding := t.read(predefined["%cr0"].offset, dataTypes["ud"]).bits >> 4 & 3
	for lane := range in.lanes {
		selected := t.holds(in, lane)
		if enabled[lane] = t.unmasked(in, lane) && (selected || in.opcode == "sel"); !enabled[lane] {
			continue
		}
		var s [4]value
		for i := range sources {
			s[i] = t.laneOf(in, &sources[i], lane)
		}
		op := operation{in: in, a: s[0], b: s[1], c: s[2], d: s[3], to: to.typ, selected: selected, rounding: rounding}
		low, high, ok := op.evaluate()
		if !ok {
			return unsupported("%s of these types", in.opcode)
		}
		results[lane] = [2]value{{low, to.typ, op.origin()}, {high, to.typ, op.origin()}}
	}
	for lane := range in.lanes {
		if enabled[lane] {
			t.deliver(in, lane, results[lane])
		}
	}
	return nil
}

func (t *thread) decodeOperands(in *instruction) error {
	if in.operands != nil {
		return nil
	}
	var operands []operand
	for _, word := range in.words {
		o, err := t.frame().unit.parseOperand(word)
		if err != nil {
			return err
		}
		operands = append(operands, o)
	}
	carries := in.opcode == "addc" || in.opcode == "subb"
	if len(operands) < 2 || len(operands) > 5 || operands[0].variable == nil || carries && operands[1].variable == nil {
		return unsupported("%s", in.opcode)
	}
	in.operands = operands
	return nil
}

// laneOf reads a source, minding the two instructions that turn lanes into bits and back.
func (t *thread) laneOf(in *instruction, o *operand, lane int) value {
	if in.opcode == "mov" && o.kind == predicate {
		packed := value{typ: dataTypes["ud"]}
		for i, flag := range t.cells(t.start(o.variable), maxLanes) {
			packed.bits |= uint64(flag.value&1) << i
		}
		return packed
	}
	v := t.source(in, o, lane)
	if in.opcode == "setp" && o.vertical == 0 && o.horizontal == 0 {
		v.bits >>= lane
	}
	return v
}

func (t *thread) deliver(in *instruction, lane int, result [2]value) {
	to := &in.operands[0]
	at := t.locate(in, to, lane)
	t.write(at, result[0])
	switch in.opcode {
	case "addc", "subb":
		t.write(t.locate(in, &in.operands[1], lane), result[1])
	case "madw":
		t.write(at+roundUp(in.lanes*max(to.vertical, 1)*to.typ.size, t.frame().unit.registerSize), result[1])
	}
}

func (op *operation) origin() origin {
	if op.in.opcode == "sel" {
		return op.choice().origin
	}
	return max(op.a.origin, op.b.origin, op.c.origin, op.d.origin)
}

func (op *operation) choice() value {
	if op.selected {
		return op.a
	}
	return op.b
}

// evaluate returns the result's bits, and those of the second result where there is one.
func (op *operation) evaluate() (low, high uint64, ok bool) {
	a, b := op.a.unsigned(), op.b.unsigned()
	switch op.in.opcode {
	case "mov", "movs", "setp":
		return op.convert(op.a), 0, true
	case "sel":
		return op.convert(op.choice()), 0, true
	case "cmp":
		low, ok = op.compare()
		return low, 0, ok
	case "addc":
		return a + b, (a + b) >> 32, true
	case "subb":
		return a - b, (a - b) >> 63, true
	case "madw":
		wide := uint64(op.a.integer()*op.b.integer() + op.c.integer())
		return wide, wide >> 32, true
	case "addr_add":
		return a + uint64(int16(b)), 0, true
	}
	if op.a.typ.float {
		low, ok = op.float()
		return low, 0, ok
	}
	n, ok := op.arithmetic()
	if !ok {
		n, ok = op.bitwise()
	}
	wide := value{bits: uint64(n), typ: dataType{size: 8, signed: op.a.typ.signed || op.a.typ.size < 8}}
	return op.convert(wide), 0, ok
}

func (op *operation) saturates() bool { return slices.Contains(op.in.suffixes, "sat") }

// convert gives v the destination's type.
func (op *operation) convert(v value) uint64 {
	switch {
	case v.typ.float || op.to.float:
		return op.convertFloat(v)
	case !op.saturates():
		return uint64(v.integer())
	}
	lowest, highest := op.to.limits()
	if compareIntegers(v, lowest) < 0 {
		return lowest.bits
	}
	if compareIntegers(v, highest) > 0 {
		return highest.bits
	}
	return uint64(v.integer())
}

func (d dataType) limits() (lowest, highest value) {
	if d.signed {
		top := uint64(1) << (8*d.size - 1)
		return value{bits: -top, typ: d}, value{bits: top - 1, typ: d}
	}
	return value{typ: d}, value{bits: 1<<(8*d.size) - 1, typ: d}
}

func compareIntegers(a, b value) int {
	aNegative, bNegative := a.typ.signed && a.integer() < 0, b.typ.signed && b.integer() < 0
	switch {
	case aNegative == bNegative:
		return cmp.Compare(uint64(a.integer()), uint64(b.integer()))
	case aNegative:
		return -1
	}
	return 1
}

func (op *operation) compare() (uint64, bool) {
	order, unordered := compareIntegers(op.a, op.b), false
	if op.a.typ.float {
		x, y := op.a.real(), op.b.real()
		order, unordered = cmp.Compare(x, y), math.IsNaN(x) || math.IsNaN(y)
	}
	var holds bool
	switch op.in.suffix(0) {
	case "eq", "ne":
		holds = (order == 0 && !unordered) == (op.in.suffix(0) == "eq")
	case "lt":
		holds = order < 0 && !unordered
	case "le":
		holds = order <= 0 && !unordered
	case "gt":
		holds = order > 0 && !unordered
	case "ge":
		holds = order >= 0 && !unordered
	default:
		return 0, false
	}
	if holds {
		return math.MaxUint64, true
	}
	return 0, true
}

func (op *operation) arithmetic() (int64, bool) {
	a, b, c := op.a.integer(), op.b.integer(), op.c.integer()
	switch op.in.opcode {
	case "add", "add3":
		return a + b + c, len(op.in.suffixes) == 0 || op.saturates()
	case "mul", "mad":
		return a*b + c, true
	case "dp4a":
		for at := 0; at < 32; at += 8 {
			a += op.b.byteAt(at) * op.c.byteAt(at)
		}
		return a, true
	case "mulh":
		return a * b >> 32, true
	case "avg":
		return (a + b + 1) >> 1, true
	case "min", "max":
		if (compareIntegers(op.a, op.b) < 0) == (op.in.opcode == "min") {
			return a, true
		}
		return b, true
	case "div", "mod":
		if b == 0 {
			return -1, true
		} else if op.in.opcode == "div" {
			return a / b, op.a.typ.size < 8
		}
		return a % b, op.a.typ.size < 8
	}
	return 0, false
}

// byteAt returns the eight bits from a position, with the sign of the value's type.
func (v value) byteAt(position int) int64 {
	if v.typ.signed {
		return int64(int8(v.bits >> position))
	}
	return int64(uint8(v.bits >> position))
}

func (op *operation) bitwise() (int64, bool) {
	a, b := op.a.integer(), op.b.integer()
	width := 8 * op.a.typ.size
	count := b & int64(max(32, width, 8*op.to.size)-1)
	switch op.in.opcode {
	case "and":
		return a & b, true
	case "or":
		return a | b, true
	case "xor":
		return a ^ b, true
	case "not":
		return ^a, true
	case "shl":
		return a << count, true
	case "shr":
		return int64(op.a.unsigned() >> count), true
	case "asr":
		return a >> count, true
	case "rol", "ror":
		left := int(b) & (width - 1)
		if op.in.opcode == "ror" {
			left = width - left
		}
		return int64(op.a.unsigned()<<left | op.a.unsigned()>>(width-left)), true
	case "bfn":
		return op.truthTable()
	}
	return op.bitCount()
}

// truthTable evaluates bfn.xNN, whose table is indexed by a | b<<1 | c<<2.
func (op *operation) truthTable() (int64, bool) {
	table, err := strconv.ParseUint("0"+op.in.suffix(0), 0, 8)
	var result int64
	for row := range 8 {
		match := -int64(table >> row & 1)
		for i, source := range [...]value{op.a, op.b, op.c} {
			match &= source.integer() ^ int64(row>>i&1-1)
		}
		result |= match
	}
	return result, err == nil
}

func (op *operation) bitCount() (int64, bool) {
	x := uint32(op.a.unsigned())
	switch op.in.opcode {
	case "cbit":
		return int64(bits.OnesCount32(x)), true
	case "lzd":
		return int64(bits.LeadingZeros32(x)), true
	case "bfrev":
		return int64(bits.Reverse32(x)), true
	case "fbl":
		if x == 0 {
			return -1, true
		}
		return int64(bits.TrailingZeros32(x)), true
	case "bfe": // width, offset, source
		return op.extractField(op.a.bits&31, op.b.bits&31), true
	case "bfi": // width, offset, field, base
		mask := (int64(1)<<(op.a.bits&31) - 1) << (op.b.bits & 31)
		return op.c.integer()<<(op.b.bits&31)&mask | op.d.integer()&^mask, true
	}
	return 0, false
}

func (op *operation) extractField(width, offset uint64) int64 {
	top := op.c.integer() >> offset << (64 - width)
	if op.to.signed {
		return top >> (64 - width)
	}
	return int64(uint64(top) >> (64 - width))
}
