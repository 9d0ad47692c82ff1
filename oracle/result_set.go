package oracle

import (
	"slices"
	"sort"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A choice is a scalar in a buffer that holds one of a few values, by the order of work-items. Its
// bytes count as Unspecified.
type choice struct {
	offset int
	t      *ir.Type
	values []uint64 // in rising order
}

// noteChoices finds the observations that o holds whole, and gives each a value in b.Data that is right.
func (m *machine) noteChoices(b *Buffer, o *object) {
	for at := 0; m.order != nil && at < len(o.bytes); at++ {
		if o.bytes[at].mark != markOf(tagTerm, 0) {
			continue
		}
		t := &m.order.terms[o.bytes[at].ref]
		size := t.phase.t.StoreSize()
		if at+size > len(o.bytes) || !m.isObservation(decodeCell(o.bytes[at:][:size])) {
			continue
		}
		values := t.values
		if m.at = t.phase.at; !t.final {
			values = m.observable(t.phase, t.updates)
		}
		if values != nil {
			b.choices = append(b.choices, choice{at, t.phase.t, values})
			putScalar(b.Data[at:][:size], values[0])
		}
	}
}

// choiceField returns the choice that a byte belongs to.
func (b *Buffer) choiceField(offset int) (expect.Field, bool) {
	i := sort.Search(len(b.choices), func(i int) bool { return b.choices[i].offset+b.choices[i].t.StoreSize() > offset })
	if i == len(b.choices) || b.choices[i].offset > offset {
		return expect.Field{}, false
	}
	c := b.choices[i]
	field := expect.Field{Kind: expect.OneOf, Offset: c.offset, Type: c.t, Want: b.Data[c.offset:][:c.t.StoreSize()], Choices: c.values}
	if stored, ok := b.FieldAt(c.offset); ok && stored.Offset == c.offset && stored.Type.StoreSize() == len(field.Want) {
		field.Path, field.Type = stored.Path, stored.Type
	}
	return field, true
}

// fillChoices makes each choice that is written before it is read start as none of its values, if it can.
func fillChoices(start []byte, buffer *object, result *Buffer) {
	for _, c := range result.choices {
		value := start[c.offset:][:c.t.StoreSize()]
		if slices.ContainsFunc(buffer.uses[c.offset:][:len(value)], func(use byteUse) bool { return use.input }) {
			continue
		}
		for filler := 0xa5; filler < 0xff && slices.Contains(c.values, expect.Bits(value)); filler++ {
			value[len(value)-1] = byte(filler)
		}
	}
}
