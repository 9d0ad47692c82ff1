package runner_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/internal/dev/builtins"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

var mathDraws = flag.Int("draws", 0, "compare the suites of built-in functions with the oracle on every target, with this many draws of the math functions' inputs")

// drawFloats fills a buffer with numbers of every magnitude, and with many near 1 and near whole numbers.
func drawFloats(random *rand.Rand, data []byte, size int) []byte {
	drawn := make([]byte, 0, len(data))
	for len(drawn) < len(data) {
		x := []float64{random.NormFloat64(), 30 * random.NormFloat64(), math.Exp(8 * random.NormFloat64()), float64(random.IntN(41)-20) / 4}[random.IntN(4)]
		bits := map[int]uint64{2: uint64(float16.Fromfloat32(float32(x)).Bits()), 4: uint64(math.Float32bits(float32(x))), 8: math.Float64bits(x)}[size]
		if random.IntN(4) == 0 {
			bits = random.Uint64()
		}
		drawn = append(drawn, binary.LittleEndian.AppendUint64(nil, bits+random.Uint64N(2))[:size]...)
	}
	return drawn
}

func withDraws(suite builtins.Suite) []kernel.Launch {
	launches, random := suite.Launches(), rand.New(rand.NewPCG(*firstSeed, 0))
	for i := 0; i < *mathDraws && strings.HasPrefix(suite.Name, "math"); i++ {
		l := launches[0]
		l.Buffers = slices.Clone(l.Buffers)
		for i := range l.Buffers[1:] {
			l.Buffers[1+i].Data = drawFloats(random, l.Buffers[1+i].Data, len(l.Buffers[1+i].Data)/l.WorkItems())
		}
		launches = append(launches, l)
	}
	return launches
}

// locate returns the line of source that stores a row of results, and the inputs of the field's work-item.
func locate(suite builtins.Suite, l kernel.Launch, field expect.Field) (line, inputs string) {
	size := len(field.Want)
	item := field.Offset / size % l.WorkItems()
	for _, buffer := range l.Buffers[1:] {
		if at := item * size; size > 1 && at+size <= len(buffer.Data) {
			inputs += fmt.Sprintf(" %v", expect.Float(buffer.Data[at:at+size]))
		}
	}
	_, source, _ := strings.Cut(suite.Source(), "void "+l.Kernel+"(")
	_, line, _ = strings.Cut(source, fmt.Sprintf("[%d + i] = ", field.Offset/size-item))
	line, _, _ = strings.Cut(line, "\n")
	return line, inputs
}

// TestBuiltinsAgreeWithTheOracle is a sweep, in which a disagreement may well be IGC's fault.
func TestBuiltinsAgreeWithTheOracle(t *testing.T) {
	targets := runner.Targets()
	if *mathDraws == 0 {
		targets = targets[:1]
	}
	for _, suite := range builtins.Suites() {
		// The oracle takes neither the atomic suites' loops, whose first try depends on the order, nor events.
		if strings.HasPrefix(suite.Name, "atomic") || suite.Name == "group-int" || *mathDraws == 0 && suite.Name != "group-short" {
			continue
		}
		t.Run(suite.Name, func(t *testing.T) {
			text, err := spirv.ToLLVM(t.Context(), suite.SPIRV(t))
			if err != nil {
				t.Fatal(err)
			}
			module, err := ir.Parse(suite.Name, text)
			if err != nil {
				t.Fatal(err)
			}
			launches, wants, said := withDraws(suite), map[[2]int]*oracle.Result{}, map[string]bool{}
			for _, target := range targets {
				program := runner.Program{SPIRV: suite.SPIRV(t), Options: suite.Options, FP64Emulation: suite.Double}
				results, err := openEmulated(t, "", target).Device.Run(t.Context(), program, launches)
				if err != nil {
					t.Fatal(err)
				}
				for i, got := range results {
					l, key := launches[i], [2]int{i, got.SubGroupSize}
					if !strings.HasPrefix(suite.Name, "group") {
						key[1] = 0
					}
					if wants[key] == nil {
						c := &kernel.Case{Module: module, Launch: l, Build: kernel.Build{Options: suite.Options}}
						wants[key], err = oracle.Run(c, oracle.Options{SubGroupSize: got.SubGroupSize})
					}
					if err != nil || got.Failure != nil {
						t.Errorf("%s on %s: the oracle gives %v, and the device %v", l.Kernel, target, err, got.Failure)
						err = nil
						continue
					}
					for b, buffer := range wants[key].Buffers {
						for _, field := range buffer.Expected().WrongBytes(expect.Output{Data: got.Buffers[b]}) {
							if where, inputs := locate(suite, l, field); !said[target+where] {
								said[target+where] = true
								t.Errorf("%s on %s: %s of %s: got %x, want %x %v", l.Kernel, target, where, inputs, got.Buffers[b][field.Offset:field.End()], field.Want, field.Bounds)
							}
						}
					}
				}
			}
		})
	}
}
