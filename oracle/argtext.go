package oracle

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// An ArgText is an argument as a user gives it.
type ArgText struct {
	// Text is numbers separated by commas or spaces: a value's integers and floats in order, a
	// buffer's contents, or the size in bytes of local memory. A buffer's numbers have the type that
	// the kernel accesses, unless one is put in front, as in "i16:1,2,3" or "float:0.5".
	Text string

	// Bytes, if not nil, is the value or the buffer's contents as they lie in memory.
	Bytes []byte
}

var elementTypes = map[string]*ir.Type{
	"i8": ir.I8, "i16": ir.I16, "i32": ir.I32, "i64": ir.I64, "half": ir.Half, "float": ir.Float, "double": ir.Double,
}

const elementTypeNames = "i8, i16, i32, i64, half, float or double"

func splitNumbers(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

func (a ArgText) localSize() (int, error) {
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(a.Text, "local:")))
	if err != nil || a.Bytes != nil || size < 1 || size > kernel.MaxBytes {
		return 0, fmt.Errorf("local memory has no contents, so give its size, from 1 to %d bytes", kernel.MaxBytes)
	}
	return size, nil
}

func (a ArgText) value(t *ir.Type) ([]byte, error) {
	if a.Bytes != nil {
		if len(a.Bytes) != t.Size() {
			return nil, fmt.Errorf("a %s has %d bytes, not %d", t, t.Size(), len(a.Bytes))
		}
		return slices.Clone(a.Bytes), nil
	}
	numbers := splitNumbers(a.Text)
	if want := countNumbers(t); len(numbers) != want {
		return nil, fmt.Errorf("a %s takes %d number(s), not %d", t, want, len(numbers))
	}
	data := make([]byte, t.Size())
	return data, putNumbers(data, t, numbers)
}

// buffer returns a buffer's contents. element is the type of each, or nil if that is unknown.
func (a ArgText) buffer(element *ir.Type) ([]byte, error) {
	if a.Bytes != nil {
		if len(a.Bytes) == 0 {
			return nil, errors.New("a buffer cannot be empty")
		}
		return slices.Clone(a.Bytes), nil
	}
	text := a.Text
	if name, rest, ok := strings.Cut(text, ":"); ok {
		if element, text = elementTypes[strings.TrimSpace(name)], rest; element == nil {
			return nil, fmt.Errorf("the type %.40q is not %s", name, elementTypeNames)
		}
	}
	if element == nil || element.Size() > maxValueBytes || countNumbers(element) == 0 {
		return nil, fmt.Errorf("the type of its elements is not clear, so put %s in front, as in i32:1,2,3", elementTypeNames)
	}
	numbers, each := splitNumbers(text), countNumbers(element)
	switch {
	case len(numbers) == 0:
		return nil, errors.New("a buffer cannot be empty")
	case len(numbers)%each != 0:
		return nil, fmt.Errorf("each %s takes %d numbers, but there are %d", element, each, len(numbers))
	case len(numbers)/each > kernel.MaxBytes/element.Size():
		return nil, fmt.Errorf("a buffer has at most %d bytes", kernel.MaxBytes)
	}
	data := make([]byte, len(numbers)/each*element.Size())
	for i := range len(numbers) / each {
		if err := putNumbers(data[i*element.Size():], element, numbers[i*each:]); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// eachNumber visits the integers and floats of a t.
func eachNumber(t *ir.Type, visit func(scalar *ir.Type, offset int)) {
	eachField(t, 0, func(scalar *ir.Type, offset int) {
		if scalar.Kind != ir.KindPointer {
			visit(scalar, offset)
		}
	})
}

func countNumbers(t *ir.Type) (n int) {
	eachNumber(t, func(*ir.Type, int) { n++ })
	return n
}

func putNumbers(data []byte, t *ir.Type, numbers []string) (err error) {
	eachNumber(t, func(scalar *ir.Type, offset int) {
		if err == nil {
			err = putNumber(data[offset:][:scalar.StoreSize()], scalar, numbers[0])
			numbers = numbers[1:]
		}
	})
	return err
}

func putNumber(data []byte, t *ir.Type, text string) error {
	if t.Kind == ir.KindFloat {
		size := t.Bits
		if size == 16 {
			size = 64
		}
		x, err := strconv.ParseFloat(text, size)
		pattern := floatBits(x, t.Bits)
		if err != nil || math.IsInf(floatValue(pattern, t.Bits), 0) && !math.IsInf(x, 0) {
			return fmt.Errorf("%.40q is not a %s", text, t)
		}
		putScalar(data, pattern)
		return nil
	}
	base := 10 // so that a leading zero does not mean octal
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok || !fitsSigned(n, t.Bits) && !fitsUnsigned(n, t.Bits) {
		return fmt.Errorf("%.40q is not an %s", text, t)
	}
	slices.Reverse(n.And(n, bigMask(t.Bits)).FillBytes(data))
	return nil
}
