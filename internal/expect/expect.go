// Package expect says what a device must leave in each field of a buffer, and holds the one
// comparison by which every output is judged: a device's, a dump's and a rewritten case's.
package expect

import (
	"bytes"
	"fmt"
	"iter"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A Kind is a kind of expectation. A new one keeps what it allows in Field,
// and needs a case in Field.admits and in the C host.
type Kind uint8

// The kinds.
const (
	Untouched   Kind = iota // the kernel stores nothing here
	Exact                   // it must hold Want
	Unspecified             // it may hold anything
	Interval                // it is a float within Bounds
	OneOf                   // it holds one of Choices, by the order of work-items
)

// A Field is what is expected of one scalar, or of one byte that belongs to none.
type Field struct {
	Kind    Kind
	Offset  int
	Path    string // such as "[3].1.0"; empty for a lone byte
	Type    *ir.Type
	Want    []byte // a value that is right
	Open    []bool // which of its bytes may hold anything; nil if none may
	Bounds  Bounds
	Choices []uint64 // in rising order
}

// End returns the offset just past the field.
func (f Field) End() int { return f.Offset + len(f.Want) }

// admits reports whether the field may hold a value that differs from Want in the byte at an offset.
func (f Field) admits(got Output, offset int) bool {
	switch f.Kind {
	case Unspecified:
		return true
	case OneOf:
		return f.isChoice(got)
	case Interval:
		return f.inBounds(got)
	case Untouched, Exact:
		return f.Open != nil && f.Open[offset-f.Offset]
	}
	panic(fmt.Sprintf("expect: no rule for % x in a field of kind %d", got.Data[f.Offset:f.End()], f.Kind))
}

// A Buffer is what is expected of one buffer.
type Buffer struct {
	Data    []byte                 // contents that are right
	FieldAt func(offset int) Field // the field that a byte belongs to
}

// An Output is what a run left in a buffer.
type Output struct {
	Data []byte
	// Open reports whether a byte may hold anything. It is nil for a run on plain bits, as a device's is.
	Open func(offset int) bool
	// FieldAt, which comes with Open, says what is known of such a byte after all.
	FieldAt func(offset int) Field
}

// WrongBytes yields, in order, the offset of each byte that breaks the expectation, and its field.
func (want Buffer) WrongBytes(got Output) iter.Seq2[int, Field] {
	return func(yield func(int, Field) bool) {
		if got.Open == nil && bytes.Equal(got.Data, want.Data) {
			return
		}
		for at, b := range got.Data {
			if b == want.Data[at] && (got.Open == nil || !got.Open(at)) {
				continue
			}
			if field := want.FieldAt(at); !field.admits(got, at) && !yield(at, field) {
				return
			}
		}
	}
}
