// Package builtins holds OpenCL C kernels that call the built-in functions, each with the results that
// the specification gives it. They test whatever runs IGC's output, and owe nothing to the oracle.
package builtins

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Suite is one module.
type Suite struct {
	Name    string
	Double  bool   // it computes with doubles
	Options string // for the build
	Kernels []Kernel
}

// A Kernel is its source, a launch, and a check of what that leaves.
type Kernel struct {
	Source string
	Launch kernel.Launch
	Check  func(Output) error
}

// An Output is what a launch left.
type Output struct {
	Buffers      [][]byte
	Printed      string
	SubGroupSize int
}

// Suites returns every suite.
func Suites() []Suite {
	return slices.Concat(mathSuites(), atomicSuites(), groupSuites(), []Suite{launchSuite()})
}

// Source returns the module's text.
func (s Suite) Source() string {
	source := "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	for _, k := range s.Kernels {
		source += k.Source
	}
	return source
}

// Launches returns a launch for each kernel.
func (s Suite) Launches() (launches []kernel.Launch) {
	for _, k := range s.Kernels {
		launches = append(launches, k.Launch)
	}
	return launches
}

var modules sync.Map // of []byte by the name of a suite

// SPIRV returns what Intel's front end makes of the module.
func (s Suite) SPIRV(t testing.TB) []byte {
	t.Helper()
	if module, ok := modules.Load(s.Name); ok {
		return module.([]byte)
	}
	target := map[bool]string{true: "pvc", false: "dg2"}[s.Double] // where there are doubles, printf makes one of a float
	dir := t.TempDir()
	exit, err := tooltest.IGC(t, "current").Ocloc.Run(t.Context(), process.Command{
		Args: []string{"compile", "-file", process.FilePath(0), "-device", target, "-spv_only", "-options", "-cl-std=CL3.0 -w", "-output", "module", "-output_no_suffix"},
		Dir:  dir, Files: [][]byte{[]byte(s.Source())},
	})
	module, missing := os.ReadFile(filepath.Join(dir, "module.spv"))
	if err := errors.Join(err, missing); err != nil {
		t.Fatalf("%s: %v\n%s", s.Name, err, exit.Stdout)
	}
	modules.Store(s.Name, module)
	return module
}

// A scalar is one of OpenCL C's types. Its values are held as bits.
type scalar struct {
	name          string
	size          int
	signed, float bool
}

var (
	char   = scalar{name: "char", size: 1, signed: true}
	short  = scalar{name: "short", size: 2, signed: true}
	i32    = scalar{name: "int", size: 4, signed: true}
	u32    = scalar{name: "uint", size: 4}
	long   = scalar{name: "long", size: 8, signed: true}
	ulong  = scalar{name: "ulong", size: 8}
	half   = scalar{name: "half", size: 2, float: true}
	single = scalar{name: "float", size: 4, float: true}
	double = scalar{name: "double", size: 8, float: true}
)

func (s scalar) cut(bits uint64) uint64 { return bits & (1<<(8*s.size) - 1) }

func (s scalar) integer(bits uint64) int64 { return int64(bits<<(64-8*s.size)) >> (64 - 8*s.size) }

func (s scalar) real(bits uint64) float64 {
	switch s.size {
	case 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (s scalar) from(x float64) uint64 {
	switch {
	case !s.float:
		return s.cut(uint64(int64(x)))
	case s.size == 2:
		return uint64(float16.Fromfloat32(float32(x)).Bits())
	case s.size == 4:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func (s scalar) add(a, b uint64) uint64 {
	if s.float {
		return s.from(s.real(a) + s.real(b))
	}
	return s.cut(a + b)
}

func (s scalar) less(a, b uint64) bool {
	return s.float && s.real(a) < s.real(b) || s.signed && s.integer(a) < s.integer(b) || !s.float && !s.signed && a < b
}

func (s scalar) min(a, b uint64) uint64 {
	if s.less(b, a) {
		return b
	}
	return a
}

func (s scalar) max(a, b uint64) uint64 { return a ^ b ^ s.min(a, b) }

// samples returns n values. Integers use all their bits; floats are small and whole, so that sums are exact in any order.
func (s scalar) samples(n int, salt uint64) (values []uint64) {
	for i := range uint64(n) {
		bits := (i + salt<<16) * 0x9e3779b97f4a7c15
		if bits = (bits ^ bits>>29) * 0xbf58476d1ce4e5b9; s.float {
			bits = s.from(float64(bits>>40%16) - 7.5)
		} else {
			bits >>= 64 - 8*s.size
		}
		values = append(values, bits)
	}
	return values
}

func (s scalar) bytes(values []uint64) (data []byte) {
	for _, v := range values {
		data = append(data, binary.LittleEndian.AppendUint64(nil, v)[:s.size]...)
	}
	return data
}

func (s scalar) at(data []byte, i int) uint64 {
	var bits [8]byte
	copy(bits[:], data[i*s.size:][:s.size])
	return binary.LittleEndian.Uint64(bits[:])
}

// blank returns room for n results, filled with what no kernel here stores.
func (s scalar) blank(n int) []byte { return slices.Repeat([]byte{0xa5}, n*s.size) }

// launch passes each buffer as an argument.
func launch(name string, global, local int, buffers ...[]byte) kernel.Launch {
	l := kernel.Launch{Kernel: name, Dims: 1, Global: [3]int{global, 1, 1}, Local: [3]int{local, 1, 1}}
	for i, data := range buffers {
		l.Args, l.Buffers = append(l.Args, kernel.Arg{Buffer: i}), append(l.Buffers, kernel.Buffer{Name: fmt.Sprint("b", i), Data: data})
	}
	return l
}

// complaints keeps the first complaint about each expression.
type complaints struct {
	about []string
	errs  []error
}

func (c *complaints) add(expression, format string, args ...any) {
	if !slices.Contains(c.about, expression) {
		c.about, c.errs = append(c.about, expression), append(c.errs, fmt.Errorf("%s: %s", expression, fmt.Sprintf(format, args...)))
	}
}

func (c *complaints) expect(expression string, item int, got, want uint64) {
	if got != want {
		c.add(expression, "item %d has %#x, want %#x", item, got, want)
	}
}

func (c *complaints) err() error { return errors.Join(c.errs...) }
