package visa

import (
	"regexp"
	"strconv"
	"strings"
)

type dataType struct {
	size          int
	signed, float bool
}

var dataTypes = map[string]dataType{
	"ub": {size: 1}, "uw": {size: 2}, "ud": {size: 4}, "uq": {size: 8},
	"b": {size: 1, signed: true}, "w": {size: 2, signed: true}, "d": {size: 4, signed: true}, "q": {size: 8, signed: true},
	"hf": {size: 2, float: true}, "f": {size: 4, float: true}, "df": {size: 8, float: true},
}

type operandKind uint8

const (
	direct    operandKind = iota // V(row,column)<region>
	indirect                     // r[A(index),offset]<region>:type
	predicate                    // P
	immediate                    // bits:type
	nibbles                      // bits:v, eight small integers
	addressOf                    // &V[offset]
)

type operand struct {
	kind     operandKind
	typ      dataType
	variable *variable
	offset   int    // in bytes from the variable's start, or from the address
	index    int    // the first element of the address variable
	bits     uint64 // an immediate's
	modifier string // -, abs, -abs, ~ or nothing

	// Lane i is element i/width*vertical + i%width*horizontal.
	vertical, width, horizontal int
	addressPerRow               bool // in place of vertical
}

var (
	modifierSyntax = regexp.MustCompile(`^\((-|abs|-abs|~)\)`)
	directSyntax   = regexp.MustCompile(`^(%?\w+)\((\d+)(?:,(\d+))?\)(?:<([\d;,]+|-1)>)?$`)
	indirectSyntax = regexp.MustCompile(`^r\[(\w+)\((\d+)\),(-?\w+)\]<([\d;,]+)>:(\w+)$`)
	addressSyntax  = regexp.MustCompile(`^&(%?\w+)(?:\[(-?\w+)\]|([-+]\w+))?$`)
)

func (u *Unit) parseOperand(word string) (operand, error) {
	o, text := operand{width: 1}, word
	if m := modifierSyntax.FindStringSubmatch(word); m != nil {
		o.modifier, text = m[1], word[len(m[0]):]
	}
	if m := directSyntax.FindStringSubmatch(text); m != nil && u.variable(m[1]) != nil {
		o.variable = u.variable(m[1])
		o.typ = o.variable.typ
		o.setRegion(m[4])
		if o.variable.class == 'G' {
			o.offset = number(m[2])*u.registerSize + number(m[3])*o.typ.size
		} else {
			o.offset = number(m[2]) * o.typ.size
		}
	} else if m := indirectSyntax.FindStringSubmatch(text); m != nil && u.variable(m[1]) != nil {
		o.kind, o.variable, o.index, o.offset, o.typ = indirect, u.variable(m[1]), number(m[2]), number(m[3]), dataTypes[m[5]]
		o.setRegion(m[4])
	} else if m := addressSyntax.FindStringSubmatch(text); m != nil && u.variable(m[1]) != nil {
		o.kind, o.variable, o.offset, o.typ = addressOf, u.variable(m[1]), number(m[2]+m[3]), dataTypes["ud"]
	} else if v := u.variable(text); v != nil && v.class == 'P' {
		o.kind, o.variable, o.typ = predicate, v, v.typ
	} else {
		o.setImmediate(text)
	}
	if o.typ.size == 0 || o.width <= 0 {
		return o, unsupported("operand %s", word)
	}
	return o, nil
}

// setRegion reads "v;w,h", a destination's "h", or "w,h" where each row has an address of its own.
func (o *operand) setRegion(text string) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == ';' || r == ',' })
	switch len(parts) {
	case 1:
		o.vertical = max(number(parts[0]), 0) // IGC prints a stride that it cannot encode as -1, and emits 0
	case 2:
		o.addressPerRow, o.width, o.horizontal = true, number(parts[0]), number(parts[1])
	case 3:
		o.vertical, o.width, o.horizontal = number(parts[0]), number(parts[1]), number(parts[2])
	}
}

func (o *operand) setImmediate(text string) {
	digits, typ, _ := strings.Cut(text, ":")
	bits, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		return
	}
	o.kind, o.bits, o.typ = immediate, bits, dataTypes[typ]
	if typ == "v" || typ == "uv" {
		o.kind, o.typ = nibbles, dataType{size: 2, signed: typ == "v"}
	}
}

// A value is one lane of an operand.
type value struct {
	bits   uint64
	typ    dataType
	origin origin
}

// integer returns the value extended to 64 bits as its type says.
func (v value) integer() int64 {
	if v.typ.signed {
		shift := 64 - 8*v.typ.size
		return int64(v.bits<<shift) >> shift
	}
	return int64(v.unsigned())
}

func (v value) unsigned() uint64 { return v.bits & (1<<(8*v.typ.size) - 1) }

// modified applies a source modifier. An integer becomes wide enough to hold the result.
func (v value) modified(modifier string) value {
	if modifier == "" {
		return v
	}
	if v.typ.float {
		sign := uint64(1) << (8*v.typ.size - 1)
		if strings.HasSuffix(modifier, "abs") {
			v.bits &^= sign
		}
		if modifier[0] == '-' {
			v.bits ^= sign
		}
		return v
	}
	n := v.integer()
	if strings.HasSuffix(modifier, "abs") && v.typ.signed && n < 0 {
		n = -n
	}
	switch modifier[0] {
	case '-':
		n = -n
	case '~':
		n = ^n
	}
	if v.typ.size < 4 {
		v.typ = dataTypes["d"]
	}
	v.bits = uint64(n)
	return v
}

// locate returns where in the thread's storage one lane of an operand lies.
func (t *thread) locate(in *instruction, o *operand, lane int) int {
	start := t.start(o.variable)
	if o.kind == predicate {
		return start + in.first + lane
	}
	row, element := lane/o.width, lane%o.width*o.horizontal
	if o.kind == indirect {
		index := o.index
		if o.addressPerRow {
			index += row
		}
		start = int(t.read(start+4*index, dataTypes["d"]).integer())
	}
	offset := o.offset + (row*o.vertical+element)*o.typ.size
	if o.kind == direct {
		t.checkBounds(in, o.variable, offset+o.typ.size)
	}
	return start + offset
}

func (t *thread) source(in *instruction, o *operand, lane int) value {
	v := value{typ: o.typ}
	switch o.kind {
	case immediate:
		v.bits = o.bits
	case nibbles:
		if v.bits = o.bits >> (lane % 8 * 4) & 15; o.typ.signed && v.bits > 7 {
			v.bits -= 16
		}
	case addressOf:
		v.bits = uint64(t.start(o.variable) + o.offset)
	default:
		v = t.read(t.locate(in, o, lane), o.typ)
	}
	return v.modified(o.modifier)
}
