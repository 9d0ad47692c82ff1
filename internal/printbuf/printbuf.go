// Package printbuf does a runtime's part of printf: it turns the records that IGC's code leaves in
// the printf buffer into text, as Intel's driver does (shared/source/program/print_formatter.cpp).
package printbuf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
)

// Size is the driver's size of the buffer, whose first dword counts the bytes in use.
const Size = 4 << 20

// Empty returns the first bytes of a buffer that holds no record.
func Empty() []byte { return binary.LittleEndian.AppendUint32(nil, headerSize) }

const (
	headerSize = 4
	maxText    = 16<<10 - 1 // of one call
	inlineFlag = 1 << 63    // in place of a format's address: its length, and then its bytes
)

// A Tag precedes each argument in a record, and says what it is.
type Tag uint32

// The tags. A vector has its length between its tag and its elements.
const (
	Byte Tag = 1 + iota
	Short
	Int
	Float
	String
	Long
	Pointer
	Double
	Bytes
	Shorts
	Ints
	Longs
	Floats
	Doubles
)

var elements = map[Tag]struct {
	size  int
	float bool
}{
	Byte: {size: 1}, Short: {size: 2}, Int: {size: 4}, Long: {size: 8}, Pointer: {size: 8}, Float: {4, true}, Double: {8, true},
	Bytes: {size: 1}, Shorts: {size: 2}, Ints: {size: 4}, Longs: {size: 8}, Floats: {4, true}, Doubles: {8, true},
}

// ErrCorrupt is for a record that no correct code writes, and that the driver would crash on or misread.
var ErrCorrupt = errors.New("a corrupt record in the printf buffer")

// Strings returns the C string at an address, and whether there is one.
type Strings func(address uint64) (string, bool)

type reader struct {
	rest    []byte
	strings Strings
	err     error
}

// Text returns what the driver prints for a buffer. An error other than ErrCorrupt names what
// has no certain text.
func Text(buffer []byte, stringAt Strings) (string, error) {
	used := int(binary.LittleEndian.Uint32(buffer))
	switch {
	case used >= Size:
		return "", fmt.Errorf("over %d MiB of printf records", Size>>20)
	case used < headerSize || used > len(buffer):
		return "", ErrCorrupt
	}
	r := reader{rest: buffer[headerSize:used], strings: stringAt}
	var text strings.Builder
	for len(r.rest) > 0 && r.err == nil {
		line, _, _ := strings.Cut(r.record(), "\x00") // the driver prints it as a C string
		text.WriteString(line)
	}
	return text.String(), r.err
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail(ErrCorrupt)
		n = len(r.rest)
	}
	data := r.rest[:n]
	r.rest = r.rest[n:]
	return data
}

func (r *reader) number(size int) uint64 {
	var data [8]byte
	copy(data[:], r.take(size))
	return binary.LittleEndian.Uint64(data[:])
}

func (r *reader) stringAt(address uint64) string {
	s, ok := r.strings(address)
	if !ok {
		r.fail(ErrCorrupt)
	}
	return s
}

var conversionSyntax = regexp.MustCompile(`%%|%[^diouxXaAeEfFgGscp]*.?`)

func (r *reader) record() string {
	var format string
	if address := r.number(8); address&inlineFlag != 0 {
		format, _, _ = strings.Cut(string(r.take((int(uint32(address))+3)&^3)), "\x00")
	} else {
		format = r.stringAt(address)
	}
	size := len(format)
	return conversionSyntax.ReplaceAllStringFunc(format, func(text string) string {
		if text == "%%" || r.err != nil {
			return "%"
		}
		c, err := parseConversion(text)
		if err != nil {
			r.fail(err)
			return ""
		}
		text = r.argument(c)
		if size += len(text); size > maxText {
			r.fail(fmt.Errorf("a printf of over %d bytes", maxText))
		}
		return text
	})
}

func (r *reader) argument(c conversion) string {
	tag := Tag(r.number(4))
	if c.verb == 's' && (tag == String || tag == Pointer) {
		return c.pad("", c.cut(r.stringAt(r.number(8))), false)
	}
	element, known := elements[tag]
	count := 1
	if tag >= Bytes {
		count = int(r.number(4))
	}
	if !known && tag != String || count < 1 || count > 16 {
		r.fail(ErrCorrupt)
		return ""
	}
	if tag == String || !c.takes(element.size, element.float) {
		r.fail(fmt.Errorf("printf's %s of an argument of another type", c.text))
		return ""
	}
	var texts []string
	for range count {
		switch bits, spare := r.number(element.size), 64-8*element.size; {
		case !element.float:
			texts = append(texts, c.integer(int64(bits<<spare)>>spare))
		case element.size == 4:
			texts = append(texts, c.float(float64(math.Float32frombits(uint32(bits))), bits>>31 != 0))
		default:
			texts = append(texts, c.float(math.Float64frombits(bits), bits>>63 != 0))
		}
	}
	r.take(count * max(4-element.size, 0)) // each element has a dword, though narrow ones lie together
	return strings.Join(texts, ",")
}
