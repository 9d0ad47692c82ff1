// Package machine runs the LLVM IR in IGC's dumps as a GPU would: on flat memory and plain bits.
//
// The oracle asks whether a program is defined, and IGC's IR soon is not, for good reasons: it
// splits pointers into pairs of integers, widens loads past an object's end, hoists them above
// their guards and computes with half-written vectors. Here whatever is undefined is noise, and a
// dump is wrong if noise, or anything else, reaches a byte that the oracle says is defined.
package machine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/implicit"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Options says how to run a dump.
type Options struct {
	// Invert flips every bit of the noise. Of two runs that differ in it, one shows any undefined bit.
	Invert bool
	// Strict holds the IR to its promises: a broken nsw, nuw, exact, disjoint or nneg, or too long
	// a shift, gives noise, and an access that is less aligned than it claims, or a false llvm.assume, is a fault.
	Strict   bool
	MaxSteps int
	// SubGroupSize is how many items share a thread. If it is 0, each is lane 0 of a thread of its own.
	SubGroupSize int
}

// ErrEndless is for a launch that is still running after Options.MaxSteps instructions.
var ErrEndless = errors.New("it does not finish")

// A FaultError is something that the dump does and no correct translation of a defined kernel would.
type FaultError struct {
	Reason     string
	Misaligned bool // it is an access less aligned than it claims, which only a strict run minds
}

func (e *FaultError) Error() string { return e.Reason }

// An UnsupportedError names what the machine does not model.
type UnsupportedError struct{ What string }

func (e *UnsupportedError) Error() string { return "not modelled: " + e.What }

type machine struct {
	Options
	module *ir.Module
	info   *dump.Kernel
	launch *kernel.Launch

	buffers     [][]byte
	constants   pages
	addresses   map[*ir.Global]uint64
	pointerBits map[int]int // of the address spaces whose pointers are not 64 bits wide
	values      map[*ir.Value][]byte
	layouts     map[*ir.Func]*layout
	bindings    map[*ir.Func]binding
	steps       int
	err         error // the first, which ends the run
}

// A Result is what a launch left.
type Result struct {
	Buffers [][]byte
	Printed dump.Printed
}

// Run launches the kernel of a module that has passed ir.Verify.
func Run(module *ir.Module, info *dump.Kernel, launch *kernel.Launch, options Options) (Result, error) {
	f := module.Func(launch.Kernel)
	if f == nil || f.IsDeclaration() || len(f.Params) < len(launch.Args) {
		return Result{}, &UnsupportedError{"a kernel that has lost its parameters"}
	}
	m := &machine{
		Options: options, module: module, info: info, launch: launch,
		constants: pages{}, addresses: map[*ir.Global]uint64{}, pointerBits: pointerWidths(module.DataLayout),
		values: map[*ir.Value][]byte{}, layouts: map[*ir.Func]*layout{}, bindings: map[*ir.Func]binding{},
	}
	for _, buffer := range launch.Buffers {
		m.buffers = append(m.buffers, slices.Clone(buffer.Data))
	}
	m.placeGlobals()
	groups := implicit.GroupCounts(launch)
	for i := 0; i < groups[0]*groups[1]*groups[2] && m.err == nil; i++ {
		m.runGroup(f, dump.Coordinates(i, groups))
	}
	return Result{m.buffers, m.printed()}, m.err
}

func (m *machine) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *machine) fault(format string, args ...any) {
	m.fail(&FaultError{Reason: fmt.Sprintf(format, args...)})
}

func (m *machine) unsupported(format string, args ...any) {
	m.fail(&UnsupportedError{fmt.Sprintf(format, args...)})
}

// noise returns the undefined byte for a place.
func (m *machine) noise(place uint64) byte {
	b := dump.Noise(place)
	if m.Invert {
		return ^b
	}
	return b
}

func (m *machine) fillNoise(data []byte, place uint64) {
	for i := range data {
		data[i] = m.noise(place + uint64(i))
	}
}

// simd returns the width that a thread claims to have. If only its first lane is used, any will do.
func (m *machine) simd() int { return cmp.Or(m.SubGroupSize, 16) }

// runGroup runs each thread up to its next barrier in turn.
func (m *machine) runGroup(f *ir.Func, group [3]int) {
	var threads []*thread
	local, meetings := pages{}, map[int][]member{}
	m.exchange(local, localLock, make([]byte, 4), true)
	for i := range m.launch.GroupSize() {
		lane := i % max(m.SubGroupSize, 1)
		if lane == 0 {
			threads = append(threads, &thread{index: len(threads) * min(m.SubGroupSize, 1)})
		}
		t := threads[len(threads)-1]
		it := &item{
			machine: m, thread: t, laneID: lane, linear: i, group: group, id: dump.Coordinates(i, m.launch.Local),
			local: local, private: pages{}, stackTop: allocaAddress, meetings: meetings,
		}
		it.start(f)
		t.items = append(t.items, it)
	}
	for len(threads) > 0 && m.err == nil {
		for _, t := range threads {
			t.run(m)
		}
		threads = slices.DeleteFunc(threads, func(t *thread) bool { return t.state == ended })
		if !slices.ContainsFunc(threads, func(t *thread) bool { return t.state == ready }) {
			for _, t := range threads {
				t.state = ready
			}
		}
	}
}
