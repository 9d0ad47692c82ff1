// Package chost writes a stand-alone C program that runs a case through OpenCL or Level Zero and
// checks its output, for people who have a GPU and no igcfuzz.
package chost

import (
	"bytes"
	"embed"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/params"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

//go:embed *.c.tmpl
var sources embed.FS

// The templates put text from the case only in string literals, by way of quote.
var functions = template.FuncMap{
	"quote":   quote,
	"bytes":   byteList,
	"ints":    intList,
	"isLocal": func(arg kernel.Arg) bool { return arg.Kind == kernel.ArgLocal },
	"isNull":  func(arg kernel.Arg) bool { return arg.Kind == kernel.ArgNull },
	"isValue": func(arg kernel.Arg) bool { return arg.Kind == kernel.ArgValue },
}

const levelZero = "level-zero"

// Command returns the command that compiles the host for an API.
func Command(api string) string {
	if api == levelZero {
		return "cc host.c -o host -lze_loader"
	}
	return "cc host.c -o host -lOpenCL"
}

// Render returns the C99 source of a program that takes the case's SPIR-V file and compares its output
// with want, the oracle's result. It calls Level Zero if api says so, and otherwise OpenCL.
func Render(c *kernel.Case, want *oracle.Result, api string) []byte {
	if api != levelZero {
		api = "opencl"
	}
	host := template.Must(template.New("host.c.tmpl").Funcs(functions).ParseFS(sources, "host.c.tmpl", "text.c.tmpl", api+".c.tmpl"))
	fields := make([][]field, len(want.Buffers))
	var sets valueSets
	for i := range want.Buffers {
		fields[i] = writtenFields(&want.Buffers[i], &sets)
	}
	padded := *c
	padded.Launch = params.WithAlignedLocals(c.Launch)
	var text bytes.Buffer
	err := host.Execute(&text, struct {
		*kernel.Case
		Fields              [][]field
		Sets                valueSets
		Text                *printed
		SubGroupSize        int
		HasOffset, Indirect bool
		Align               int
		Command             string
	}{
		&padded, fields, sets, printedOf(want.Printed), want.SubGroupSize, c.Offset != [3]int{},
		slices.ContainsFunc(c.Args, func(arg kernel.Arg) bool { return len(arg.Pointers) > 0 }), kernel.BufferAlign, Command(api),
	})
	if err != nil {
		panic(err) // want is not the result of c
	}
	return text.Bytes()
}

// A field is a run of bytes that the kernel writes. Without a Type, its value is unspecified.
type field struct {
	Offset, Size int
	Path, Type   string
	Expected     uint64
	Bounds       *bounds // in place of Expected
	Set          int     // likewise: one more than its index among the sets
}

// writtenFields returns the oracle's expectation as the C host holds it.
func writtenFields(b *oracle.Buffer, sets *valueSets) []field {
	var fields []field
	for want, at := b.Expected(), 0; at < len(want.Data); {
		f, last := field{Offset: at, Size: 1}, len(fields)-1
		switch expected := want.FieldAt(at); expected.Kind {
		case expect.Untouched:
		case expect.Exact:
			f = exactField(expected, at)
			fields = append(fields, f)
		case expect.OneOf:
			f = field{Offset: at, Size: len(expected.Want), Path: expected.Path, Type: expected.Type.String(), Set: sets.add(expected)}
			fields = append(fields, f)
		case expect.Interval:
			f = boundedField(expected)
			fields = append(fields, f)
		case expect.Unspecified:
			if last >= 0 && fields[last].Type == "" && fields[last].Offset+fields[last].Size == at {
				fields[last].Size++
			} else {
				fields = append(fields, f)
			}
		default:
			panic(fmt.Sprintf("the C host cannot check a field of kind %d", expected.Kind))
		}
		at += f.Size
	}
	return fields
}

// exactField returns the scalar that starts at an offset, or just the byte there if the scalar
// is not wholly defined or is too wide for C.
func exactField(scalar expect.Field, at int) field {
	var value [8]byte
	f := field{Offset: at, Size: len(scalar.Want), Path: scalar.Path, Type: scalar.Type.String()}
	if scalar.Offset != at || f.Size > len(value) || scalar.Open != nil {
		f.Size, f.Type = 1, "byte of "+f.Type
	}
	copy(value[:], scalar.Want[at-scalar.Offset:][:f.Size])
	f.Expected = binary.LittleEndian.Uint64(value[:])
	return f
}

// bounds are a float's, with its least and greatest values as the bits of doubles.
type bounds struct {
	Least, Greatest uint64
	NaN             bool
	Text            string
}

func boundedField(f expect.Field) field {
	return field{Offset: f.Offset, Size: len(f.Want), Path: f.Path, Type: f.Type.String(), Bounds: &bounds{
		math.Float64bits(f.Bounds.Lo), math.Float64bits(f.Bounds.Hi), f.Bounds.NaN, f.Bounds.Format(f.Type.Bits),
	}}
}

// valueSets are the distinct sets of values that fields must be among. Many fields share one.
type valueSets []valueSet

type valueSet struct {
	Values []uint64
	Text   string
}

func (sets *valueSets) add(f expect.Field) int {
	set := valueSet{f.Choices, f.FormatChoices()}
	i := slices.IndexFunc(*sets, func(other valueSet) bool { return other.Text == set.Text && slices.Equal(other.Values, set.Values) })
	if i < 0 {
		i, *sets = len(*sets), append(*sets, set)
	}
	return i + 1
}

// printed is what the kernel must print, in pieces that are patterns for fnmatch.
type printed struct {
	ByLines bool
	Pieces  []piece
}

type piece struct {
	Pattern string
	Item    int
	Exact   bool
}

var patternOf = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, expect.AnyText, "*")

// printedOf returns nil if there is no text to compare.
func printedOf(text expect.Text) *printed {
	items, byLines, _ := text.Pieces()
	if len(items) == 0 {
		return nil
	}
	p := &printed{ByLines: byLines}
	for i, pieces := range items {
		for _, want := range pieces {
			p.Pieces = append(p.Pieces, piece{patternOf.Replace(want), i, !strings.Contains(want, expect.AnyText)})
		}
	}
	return p
}

// quote returns a C string literal. It escapes "?" too, which could start a trigraph.
func quote(text string) string {
	var literal strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\?`, b) >= 0 {
			fmt.Fprintf(&literal, `\%03o`, b)
		} else {
			literal.WriteByte(b)
		}
	}
	return `"` + literal.String() + `"`
}

// byteList returns the inside of an array's initializer, which C does not allow to be empty.
func byteList(data []byte) string {
	const perLine = 16
	var lines []string
	for line := range slices.Chunk(data, perLine) {
		lines = append(lines, strings.ReplaceAll(fmt.Sprintf("% #x", line), " ", ", "))
	}
	switch len(lines) {
	case 0:
		return "0"
	case 1:
		return lines[0]
	}
	return "\n  " + strings.Join(lines, ",\n  ") + ",\n"
}

func intList(sizes [3]int, count int) string {
	var texts []string
	for _, size := range sizes[:count] {
		texts = append(texts, strconv.Itoa(size))
	}
	return strings.Join(texts, ", ")
}
