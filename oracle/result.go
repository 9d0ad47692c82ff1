package oracle

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A Result is what a run leaves behind.
type Result struct {
	Buffers []Buffer // in the order of the launch's buffers
	Steps   int
	Printed expect.Text
	// SubGroupSize is the size that the result holds for, or 0 if the kernel uses no sub-groups.
	SubGroupSize int
	// EqualRace names a store at which work-items race to write one value, if there is one. Every
	// order agrees on the result, but OpenCL 2 calls it undefined.
	EqualRace string
	// PoisonedCall names a call of a library function that gets undef or poison, if there is one. Its code may branch
	// on that, so a compiler that loses other outputs too is not clearly wrong.
	PoisonedCall string

	// Reached says of each block of the kernel and its callees whether it ran. It leaves out those that
	// end in unreachable, and is nil unless Options.Coverage is set.
	Reached map[*ir.Block]bool
}

// ByteState says what a device must leave in one byte.
type ByteState uint8

// The states of a byte.
const (
	Untouched   ByteState = iota // never written: it keeps its starting value
	Defined                      // written, with the value in Data
	Unspecified                  // written, or free to be, with a value that varies; Expected may still bound it
)

// A Buffer is the final contents of one buffer.
type Buffer struct {
	Data  []byte
	State []ByteState
	Read  bool // the kernel reads some of what the buffer starts with

	stores  []storedRun    // ordered by offset
	floats  []boundedFloat // likewise
	choices []choice       // likewise
}

// A storedRun is a run of bytes last written by stores of one type, laid end to end from origin.
type storedRun struct {
	end, origin int
	stored      *ir.Type
}

// A Field is a scalar that the kernel stored.
type Field struct {
	// Path is the stored value's index in the buffer and then the way to the scalar, as in
	// "[3].1.0". A value that lies at no multiple of its size gives its byte offset: "[+6].1".
	Path   string
	Type   *ir.Type
	Offset int // of the scalar's first byte in the buffer
}

// DefinedBytes returns how many defined bytes the kernel wrote.
func (r *Result) DefinedBytes() int {
	n := 0
	for i := range r.Buffers {
		for _, state := range r.Buffers[i].State {
			if state == Defined {
				n++
			}
		}
	}
	return n
}

// FieldAt returns the scalar last stored over the byte at offset. Padding and untouched bytes have
// none, and bytes written by memcpy or memset count as i8.
func (b *Buffer) FieldAt(offset int) (Field, bool) {
	i := sort.Search(len(b.stores), func(i int) bool { return b.stores[i].end > offset })
	if offset < 0 || i == len(b.stores) || b.State[offset] == Untouched {
		return Field{}, false
	}
	t := b.stores[i].stored
	start := offset - (offset-b.stores[i].origin)%t.Size()
	path := "[" + strconv.Itoa(start/t.Size()) + "]"
	if start%t.Size() != 0 {
		path = "[+" + strconv.Itoa(start) + "]"
	}
	for t.IsAggregate() || t.Kind == ir.KindVector {
		member := sort.Search(t.NumMembers(), func(i int) bool { return start+memberOffset(t, i) > offset }) - 1
		if member < 0 {
			return Field{}, false
		}
		start, t, path = start+memberOffset(t, member), t.Member(member), path+"."+strconv.Itoa(member)
	}
	if offset >= start+t.StoreSize() {
		return Field{}, false
	}
	return Field{Path: path, Type: t, Offset: start}, true
}

// Expected returns the buffer in the form by which igcfuzz judges every output.
func (b *Buffer) Expected() expect.Buffer { return expect.Buffer{Data: b.Data, FieldAt: b.expectedAt} }

// Output returns the buffer in the form in which it is judged by another run's Expected.
func (b *Buffer) Output() expect.Output {
	return expect.Output{Data: b.Data, Open: func(at int) bool { return b.State[at] == Unspecified }, FieldAt: b.expectedAt}
}

func (b *Buffer) expectedAt(offset int) expect.Field {
	if f, ok := b.boundedField(offset); ok {
		return f
	}
	if f, ok := b.choiceField(offset); ok {
		return f
	}
	f := expect.Field{Kind: expect.Untouched, Offset: offset, Type: ir.I8}
	switch b.State[offset] {
	case Unspecified:
		f.Kind = expect.Unspecified
	case Defined:
		f.Kind = expect.Exact
		if scalar, ok := b.FieldAt(offset); ok && scalar.Offset+scalar.Type.StoreSize() <= len(b.Data) {
			f.Offset, f.Path, f.Type = scalar.Offset, scalar.Path, scalar.Type
		}
	}
	f.Want = b.Data[f.Offset:][:f.Type.StoreSize()]
	if states := b.State[f.Offset:f.End()]; f.Kind == expect.Exact && slices.Contains(states, Unspecified) {
		for _, state := range states {
			f.Open = append(f.Open, state == Unspecified)
		}
	}
	return f
}

// Refines returns nil if got is a legal outcome of the case that gave want, and otherwise describes
// the first byte that is wrong. Both runs must have started from the same buffers.
func Refines(want, got *Result) error {
	if len(want.Buffers) != len(got.Buffers) {
		return fmt.Errorf("got %d buffers, want %d", len(got.Buffers), len(want.Buffers))
	}
	for i := range want.Buffers {
		w, g := &want.Buffers[i], &got.Buffers[i]
		if len(w.Data) != len(g.Data) {
			return fmt.Errorf("buffer %d has %d bytes, want %d", i, len(g.Data), len(w.Data))
		}
		for at, field := range w.Expected().WrongBytes(g.Output()) {
			place := fmt.Sprintf("buffer %d, byte %d", i, at)
			if field.Path != "" {
				place += fmt.Sprintf(" (%s %s)", field.Type, field.Path)
			}
			return fmt.Errorf("%s: got %s, want %s", place, g.describe(at), w.describe(at))
		}
	}
	if diffs := want.Printed.Wrong(strings.Join(got.Printed.Items, "")); len(diffs) > 0 {
		return fmt.Errorf("printed text: %s", diffs[0])
	}
	return nil
}

func (b *Buffer) describe(offset int) string {
	if f, ok := b.boundedField(offset); ok {
		return f.Bounds.Format(f.Type.Bits)
	}
	if f, ok := b.choiceField(offset); ok {
		return f.FormatChoices()
	}
	switch b.State[offset] {
	case Untouched:
		return fmt.Sprintf("0x%02x (never written)", b.Data[offset])
	case Defined:
		return fmt.Sprintf("0x%02x", b.Data[offset])
	default:
		return "an undefined value"
	}
}

func (m *machine) result() *Result {
	result := &Result{Buffers: make([]Buffer, len(m.buffers)), Steps: m.steps}
	if m.equalRace != nil {
		result.EqualRace = place(m.equalRace.v)
	}
	if m.poisonedCall != nil {
		result.PoisonedCall = place(m.poisonedCall.v)
	}
	if result.Printed = m.printed.expected(); m.subGroups != nil {
		result.SubGroupSize = m.subGroups.size
	}
	for i, buffer := range m.buffers {
		result.Buffers[i] = m.contents(buffer)
	}
	return result
}

func (m *machine) contents(o *object) Buffer {
	b := Buffer{Data: make([]byte, len(o.bytes)), State: make([]ByteState, len(o.bytes))}
	hasFloats := false
	for i, held := range o.bytes {
		use := &o.uses[i]
		b.Read = b.Read || use.input
		switch {
		case use.wrote == 0:
			b.Data[i] = held.data
			continue
		case held.unknown == 0:
			b.Data[i], b.State[i] = held.data, Defined
		default:
			b.State[i], hasFloats = Unspecified, hasFloats || held.taint&taintFloat != 0
		}
		stored, origin := m.storedTypes[use.stored], int(use.start)
		if n := len(b.stores); n > 0 && b.stores[n-1].continuedBy(stored, origin) {
			b.stores[n-1].end = i + 1
		} else {
			b.stores = append(b.stores, storedRun{end: i + 1, origin: origin, stored: stored})
		}
	}
	if hasFloats {
		m.noteFloats(&b, o)
	}
	m.noteChoices(&b, o)
	return b
}

func (r *storedRun) continuedBy(stored *ir.Type, origin int) bool {
	return r.stored == stored && (origin == r.origin || origin > r.origin && (origin-r.origin)%stored.Size() == 0)
}
