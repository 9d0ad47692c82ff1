package listing

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	Register  Kind = iota // r4.2<1;1,0>:d, acc0.0<1>:f, null, and r4:2 in a send
	Indirect              // r[a0.2, 16]<1,0>:d
	Immediate             // -3:w, 0x3F800000:f, and 0x80000000:a0.2 in a send
	Label                 // L128
)

// Absent marks a part of a region that the operand does not print.
const Absent = -1

// An Operand is a source, a destination or a branch target.
type Operand struct {
	Kind Kind

	Saturate, Negate, Abs bool // Negate is - or ~

	// File, Number and Sub name the register, or for Indirect the one that holds the address.
	File        string // such as r, acc, a, null
	Number, Sub int
	Macro       int // N+1 for .mmeN

	Value  uint64 // an immediate's bits, a label's offset, or what is added to an indirect address
	Region Region
	Type   string // whatever follows the colon: in a send, a length or an address register
}

// A Region is <Vertical;Width,Horizontal>, in elements.
type Region struct{ Vertical, Width, Horizontal int }

func parseOperand(word string) (Operand, error) {
	if offset, ok := parseLabel(word); ok {
		return Operand{Kind: Label, Value: uint64(offset)}, nil
	}
	o := Operand{Region: Region{Absent, Absent, Absent}}
	var s scanner
	s.rest, o.Type, _ = strings.Cut(word, ":")
	if digits := strings.TrimPrefix(s.rest, "-"); digits != "" && isDigit(digits[0]) {
		o.Kind, o.Value = Immediate, s.integer()
	} else {
		o.Saturate = s.accept("(sat)")
		o.Negate = s.accept("-") || s.accept("~")
		o.Abs = s.accept("(abs)")
		s.location(&o)
		s.region(&o.Region)
	}
	if !s.done() {
		return o, fmt.Errorf("bad operand %q", word)
	}
	return o, nil
}

// A scanner consumes text from the left, and remembers whether it ever met something unexpected.
type scanner struct {
	rest   string
	failed bool
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *scanner) done() bool { return !s.failed && s.rest == "" }

func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) expect(prefix string) {
	if !s.accept(prefix) {
		s.failed = true
	}
}

// span consumes the characters from low to high.
func (s *scanner) span(low, high byte) string {
	n := 0
	for n < len(s.rest) && low <= s.rest[n] && s.rest[n] <= high {
		n++
	}
	text := s.rest[:n]
	s.rest = s.rest[n:]
	s.failed = s.failed || n == 0
	return text
}

// number consumes a small decimal number.
func (s *scanner) number() int {
	n, err := strconv.ParseUint(s.span('0', '9'), 10, 10)
	s.failed = s.failed || err != nil
	return int(n)
}

// integer consumes a signed decimal or hexadecimal number of up to 64 bits.
func (s *scanner) integer() uint64 {
	negative, base := s.accept("-"), 10
	if s.accept("0x") {
		base = 16
	}
	n, err := strconv.ParseUint(s.span('0', 'F'), base, 64)
	s.failed = s.failed || err != nil
	if negative {
		return -n
	}
	return n
}

func (s *scanner) location(o *Operand) {
	if !s.accept("r[") {
		s.register(o)
		return
	}
	o.Kind = Indirect
	s.register(o)
	if s.accept(",") {
		s.accept(" ")
		o.Value = s.integer()
	}
	s.expect("]")
}

func (s *scanner) register(o *Operand) {
	o.File = s.span('a', 'z')
	if s.rest != "" && isDigit(s.rest[0]) {
		o.Number = s.number()
	}
	switch {
	case s.accept(".mme"): // the division macros name their extra precision, and imply a region
		o.Macro = s.number() + 1
		fallthrough
	case s.accept(".nomme"):
		o.Region.Horizontal = 1
	case s.accept("."):
		o.Sub = s.number()
	}
}

// region consumes <V;W,H>, <V;H>, <W,H> or <H>, if one is there.
func (s *scanner) region(r *Region) {
	if !s.accept("<") {
		return
	}
	r.Horizontal = s.number()
	if s.accept(";") {
		r.Vertical, r.Horizontal = r.Horizontal, s.number()
	}
	if s.accept(",") {
		r.Width, r.Horizontal = r.Horizontal, s.number()
	}
	s.expect(">")
}
