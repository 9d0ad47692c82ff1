package mathcheck

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A setup is a device, and how programs are built for it.
type setup struct {
	name, device string
	runtime      string // the CPU runtime, if it is one
	build        kernel.Build
	widths       []int
	faults       []fault
}

var (
	allWidths = []int{16, 32, 64}
	relaxed   = kernel.Build{Options: "-cl-fast-relaxed-math"}
	rounding  = kernel.Build{Options: "-cl-fp32-correctly-rounded-divide-sqrt -cl-mad-enable"}
	finite    = kernel.Build{Options: "-cl-finite-math-only -cl-no-signed-zeros"}
	flushing  = kernel.Build{Options: "-cl-denorms-are-zero"}

	quickSetups = []setup{
		{name: "intel", device: "opencl:cpu", runtime: "intel", widths: allWidths, faults: intelFaults},
		{name: "pocl", device: "opencl:pocl", runtime: "pocl", widths: []int{32, 64}, faults: poclFaults},
		{name: "bmg", device: "emu:bmg", widths: allWidths, faults: igcFaults},
	}
	otherSetups = []setup{
		{name: "tgllp", device: "emu:tgllp", widths: []int{16, 32}, faults: igcFaults},
		{name: "tgllp-emulated", device: "emu:tgllp", build: kernel.Build{FP64Emulation: true}, widths: []int{64}, faults: igcFaults},
		{name: "bmg-relaxed", device: "emu:bmg", build: relaxed, widths: allWidths, faults: relaxedIGCFaults},
		{name: "tgllp-relaxed", device: "emu:tgllp", build: relaxed, widths: []int{32}, faults: relaxedIGCFaults},
		{name: "bmg-rounding", device: "emu:bmg", build: rounding, widths: []int{32}, faults: igcFaults},
		{name: "bmg-finite", device: "emu:bmg", build: finite, widths: []int{32}, faults: igcFaults},
		{name: "bmg-flushing", device: "emu:bmg", build: flushing, widths: allWidths, faults: flushingIGCFaults},
	}
)

// eachSetup runs a subtest with a tester for each setup.
func eachSetup(t *testing.T, test func(*testing.T, setup, *difftest.Tester)) {
	setups := quickSetups
	if *numInputs > 0 {
		setups = slices.Concat(setups, otherSetups)
	}
	for _, setup := range setups {
		t.Run(setup.name, func(t *testing.T) {
			if setup.runtime != "" {
				tooltest.UseOpenCL(t, setup.runtime)
			}
			test(t, setup, testers.Open(t, difftest.Options{Device: setup.device}))
		})
	}
}

func run(t *testing.T, tester *difftest.Tester, c *kernel.Case, launches ...kernel.Launch) []runner.Result {
	t.Helper()
	program, err := tester.Program(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	program.FP64Emulation, program.BuildTimeout = c.Build.FP64Emulation, 5*time.Minute // emulated doubles are slow to build
	results, err := tester.Device.Run(t.Context(), program, launches)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// A miss is a scalar that a device has outside the oracle's bounds.
type miss struct {
	subject
	buffer, scalar int
	field          expect.Field
	got            []byte
}

func (m miss) String() string {
	want, got := fmt.Sprintf("%#x", m.field.Want), fmt.Sprintf("%#x", m.got)
	if m.field.Kind == expect.Interval {
		want, got = m.field.Bounds.Format(m.width), expect.FormatFloat(expect.Float(m.got), m.width)
	} else if letter := m.types[m.buffer]; letter != 'n' && letter != 'N' && len(m.got) > 1 {
		want, got = expect.FormatFloat(expect.Float(m.field.Want), m.width), expect.FormatFloat(expect.Float(m.got), m.width)
	}
	return fmt.Sprintf("%s%v, result %d: got %s, want %s", m.subject, m.operandsOf(m.scalar), min(m.buffer, 1), got, want)
}

func (s subject) misses(want *oracle.Result, got runner.Result) (misses []miss) {
	for i := range want.Buffers {
		end := 0
		for at, field := range want.Buffers[i].Expected().WrongBytes(expect.Output{Data: got.Buffers[i]}) {
			if at >= end {
				end = field.End()
				misses = append(misses, miss{s, i, field.Offset / len(field.Want), field, got.Buffers[i][field.Offset:end]})
			}
		}
	}
	return misses
}

func TestDevicesKeepWithinTheBounds(t *testing.T) {
	eachSetup(t, func(t *testing.T, setup setup, tester *difftest.Tester) {
		judged, known := 0, map[string]int{}
		for _, width := range setup.widths {
			for some := range slices.Chunk(subjects(width, 100), 40) {
				judged += setup.check(t, tester, some, known)
			}
		}
		t.Logf("%d bytes judged", judged)
		for _, what := range slices.Sorted(maps.Keys(known)) {
			t.Logf("%d results: %s", known[what], what)
		}
	})
}

// check runs some subjects as one program. It returns how many bytes it judged, and counts the misses that are known faults.
func (setup setup) check(t *testing.T, tester *difftest.Tester, some []subject, known map[string]int) (judged int) {
	var launches []kernel.Launch
	for _, s := range some {
		if setup.build == relaxed || setup.build == finite {
			s.keepFinite()
		}
		launches = append(launches, s.launch())
	}
	for i, result := range run(t, tester, module(t, setup.build, some...), launches...) {
		s := some[i]
		if result.Failure != nil {
			t.Errorf("%s: %.300v", s, result.Failure)
			continue
		}
		want := s.expected(t, setup.build)
		judged += want.JudgedBytes()
		misses := slices.DeleteFunc(s.misses(want, result), func(m miss) bool {
			i := slices.IndexFunc(setup.faults, func(f fault) bool { return f.explains(m) })
			if i >= 0 {
				known[setup.faults[i].what]++
			}
			return i >= 0
		})
		for _, m := range misses[:min(len(misses), 3)] {
			t.Errorf("%v (1 of %d)", m, len(misses))
		}
	}
	return judged
}

func (s subject) keepFinite() {
	for _, values := range s.operands {
		for i, x := range values {
			if math.IsNaN(x) || math.IsInf(x, 0) {
				values[i] = 1
			}
		}
	}
}
