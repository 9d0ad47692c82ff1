package expect

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// Bits reads a little-endian scalar of up to eight bytes.
func Bits(data []byte) uint64 {
	var whole [8]byte
	copy(whole[:], data)
	return binary.LittleEndian.Uint64(whole[:])
}

// isChoice reports whether every value that got may hold in a field of kind OneOf is allowed.
func (f Field) isChoice(got Output) bool {
	values := []uint64{Bits(got.Data[f.Offset:f.End()])}
	for at := f.Offset; at < f.End() && got.Open != nil; at++ {
		if got.Open(at) {
			held := got.FieldAt(at)
			if held.Kind != OneOf || held.Offset != f.Offset || held.End() != f.End() {
				return false
			}
			values = held.Choices
		}
	}
	return !slices.ContainsFunc(values, func(value uint64) bool {
		_, allowed := slices.BinarySearch(f.Choices, value)
		return !allowed
	})
}

// ChoiceTexts returns the values of a field of kind OneOf in hexadecimal.
func (f Field) ChoiceTexts() (texts []string) {
	for _, value := range f.Choices {
		texts = append(texts, fmt.Sprintf("0x%0*x", 2*len(f.Want), value))
	}
	return texts
}

// FormatChoices describes those values in a line.
func (f Field) FormatChoices() string {
	const mostListed = 8
	texts := f.ChoiceTexts()
	if len(texts) > mostListed {
		return fmt.Sprintf("one of %d values from %s to %s", len(texts), texts[0], texts[len(texts)-1])
	}
	return "one of " + strings.Join(texts, ", ")
}
