package oracle

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
)

// maxPrinted is the buffer that every full-profile device has for printf. Past it, calls may fail.
const maxPrinted = 1 << 20

// printing is the text of a run so far.
type printing struct {
	items  map[[3]int]int // into texts, by global id
	texts  [][]byte
	ragged bool
	size   int // a bound on what a device has buffered
}

func (p *printing) expected() expect.Text {
	text := expect.Text{Ragged: p.ragged}
	for _, item := range p.texts {
		text.Items = append(text.Items, string(item))
	}
	return text
}

// printfSpec is one conversion of OpenCL C: flags, width, precision, lanes, length and letter.
var printfSpec = regexp.MustCompile(`^%([-+ #0]*)(\d{0,4})(\.\d{0,4})?(?:v(2|3|4|8|16))?(hh|hl|h|l)?([diouxXfFeEgGaAcsp%])`)

var printfLengths = map[string]int{"hh": 8, "h": 16, "hl": 32, "": 32, "l": 64}

func printfBuiltin(call *ir.Value) builtin {
	if len(call.Args) == 0 || call.Args[0].Type.Kind != ir.KindPointer || call.Type.Kind != ir.KindInt {
		return nil
	}
	return func(m *machine, in *inst, result []cell) {
		var text []byte
		next := 1
		for format := m.cString(in, 0); format != ""; {
			if format[0] != '%' {
				text, format = append(text, format[0]), format[1:]
				continue
			}
			spec := printfSpec.FindStringSubmatch(format)
			switch {
			case spec == nil:
				unsupported("the printf conversion at %.12q", format)
			case spec[0] == "%%":
				text = append(text, '%')
			case next == len(in.operands):
				m.undefined(BrokenPromise, "printf has no argument for %s", spec[0])
			default:
				text = append(text, m.convertForPrintf(in, next, spec)...)
				next++
			}
			format = format[len(spec[0]):]
		}
		m.print(in, text)
		result[0] = cell{}
	}
}

func (m *machine) print(in *inst, text []byte) {
	p := &m.printed
	m.charge(len(text) / cellsPerStep)
	p.size += len(text)
	for _, operand := range in.operands {
		p.size += 8 + 8*int(operand.cells)
	}
	if p.size > maxPrinted {
		m.undefined(MemoryLimit, "printf may overflow the %d MiB that a device must buffer", maxPrinted>>20)
	}
	if len(text) == 0 {
		return
	}
	p.ragged = p.ragged || text[len(text)-1] != '\n'
	item, ok := p.items[m.thread.globalID]
	if !ok {
		if p.items == nil {
			p.items = map[[3]int]int{}
		}
		item, p.texts = len(p.texts), append(p.texts, nil)
		p.items[m.thread.globalID] = item
	}
	p.texts[item] = append(p.texts[item], text...)
}

// cString reads the string that an argument points to. OpenCL allows only constant ones.
func (m *machine) cString(in *inst, i int) string {
	p, t := m.arg(in, i)[0], in.v.Args[i].Type
	if o := m.objectOf(p); t.Kind != ir.KindPointer || o != nil && !o.constant {
		m.undefined(InvalidAccess, "printf takes only literal strings")
	}
	var text []byte
	for ; ; p.bits++ {
		c := m.known(decodeCell(m.read(p, t.Space, 1, 1, ir.I8)), "a string's character")
		if c == 0 {
			m.charge(len(text) / cellsPerStep)
			return string(text)
		}
		text = append(text, byte(c))
	}
}

// convertForPrintf returns the text of one argument, with expect.AnyText for what is unspecified.
func (m *machine) convertForPrintf(in *inst, i int, spec []string) string {
	t, lanes, length, letter := in.v.Args[i].Type, spec[4], spec[5], spec[6][0]
	f := printfFormat{flags: spec[1], precision: -1, letter: letter}
	if f.width, _ = strconv.Atoi(spec[2]); spec[3] != "" {
		f.precision, _ = strconv.Atoi(spec[3][1:])
	}
	width, suits := printfLengths[length], t.Kind != ir.KindVector && lanes == "" && length != "hl"
	if t.Kind == ir.KindVector {
		suits = lanes == strconv.Itoa(t.Len) && length != "" && width == widthOf(t)
	}
	var convert func(c cell) string
	switch kind := t.Scalar().Kind; {
	case !suits:
	case letter == 's' && kind == ir.KindPointer:
		text := m.cString(in, i)
		if f.precision >= 0 {
			text = text[:min(f.precision, len(text))]
		}
		return f.pad("", text, false)
	case letter == 'p' && kind == ir.KindPointer:
		return expect.AnyText
	case letter == 'c' && kind == ir.KindInt && lanes == "":
		c := m.known(partlyKnown(m.arg(in, i)[0].bits, m.arg(in, i)[0].unknown, 8, m.arg(in, i)[0].taint), "a printed character")
		if c == 0 {
			unsupported("printing a null character")
		}
		return f.pad("", string([]byte{byte(c)}), false)
	case strings.IndexByte("diouxX", letter) >= 0 && kind == ir.KindInt && widthOf(t) >= width && (widthOf(t) == 64) == (width == 64) && widthOf(t) <= 64:
		convert = func(c cell) string {
			if c.unknown&mask(width) != 0 {
				return expect.AnyText
			}
			return f.integer(c.bits&mask(width), width)
		}
	case strings.IndexByte("fFeEgGaA", letter) >= 0 && kind == ir.KindFloat:
		convert = func(c cell) string { return m.printedFloat(f, in.flags, widthOf(t), c) }
	}
	if convert == nil {
		m.undefined(BrokenPromise, "printf's %s does not take a %s", spec[0], t)
	}
	var texts []string
	for _, c := range m.arg(in, i) {
		texts = append(texts, convert(c))
	}
	return strings.Join(texts, ",")
}

// printedFloat leaves open what C does: how an infinity or a NaN is spelled, and the first digit of %a.
// An inexact value has a text if both its bounds have the same.
func (m *machine) printedFloat(f printfFormat, flags ir.Flags, width int, c cell) string {
	calculation := m.calculate(flags, width)
	r := calculation.take(c)
	if calculation.open != 0 || !r.isFinite() || f.letter|0x20 == 'a' || f.float(r.lo) != f.float(r.hi) {
		return expect.AnyText
	}
	return f.float(r.lo)
}

// A printfFormat is one conversion of C's printf. Go's verbs differ from it in many corners.
type printfFormat struct {
	flags            string
	width, precision int
	letter           byte
}

func (f printfFormat) has(flag byte) bool { return strings.IndexByte(f.flags, flag) >= 0 }

func (f printfFormat) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case f.has('+'):
		return "+"
	case f.has(' '):
		return " "
	}
	return ""
}

func (f printfFormat) pad(prefix, text string, zeros bool) string {
	room := max(f.width-len(prefix)-len(text), 0)
	switch {
	case f.has('-'):
		return prefix + text + strings.Repeat(" ", room)
	case zeros && f.has('0'):
		return prefix + strings.Repeat("0", room) + text
	}
	return strings.Repeat(" ", room) + prefix + text
}

func (f printfFormat) integer(x uint64, width int) string {
	prefix, base := "", 10
	switch f.letter {
	case 'd', 'i':
		negative := x&signBit(width) != 0
		if prefix = f.sign(negative); negative {
			x = uint64(-signExtend(x, width))
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; f.has('#') && x != 0 {
			prefix = "0" + string(f.letter)
		}
	}
	text := strconv.FormatUint(x, base)
	if x == 0 && f.precision == 0 {
		text = ""
	}
	text = strings.Repeat("0", max(f.precision-len(text), 0)) + text
	if f.letter == 'o' && f.has('#') && !strings.HasPrefix(text, "0") {
		text = "0" + text
	}
	if f.letter == 'X' {
		text = strings.ToUpper(text)
	}
	return f.pad(prefix, text, f.precision < 0)
}

func (f printfFormat) float(x float64) string {
	precision, verb := f.precision, "%.*"
	if precision < 0 {
		precision = 6
	}
	if f.has('#') {
		verb = "%#.*"
	}
	letter := f.letter | 0x20
	if letter == 'g' {
		precision = max(precision, 1) - 1
		_, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision, 64), "e")
		exponent, _ := strconv.Atoi(power)
		if letter = 'e'; exponent >= -4 && exponent <= precision {
			letter, precision = 'f', precision-exponent
		}
	}
	text := fmt.Sprintf(verb+string(letter), precision, math.Abs(x))
	if digits, _, _ := strings.Cut(text, "e"); f.letter|0x20 == 'g' && !f.has('#') && strings.Contains(digits, ".") {
		text = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + text[len(digits):]
	}
	if slices.Contains([]byte("EG"), f.letter) {
		text = strings.ToUpper(text)
	}
	return f.pad(f.sign(math.Signbit(x)), text, true)
}
