package oracle

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// The limits of one run.
const (
	defaultMaxSteps = 5_000_000
	stepCeiling     = 1 << 29  // keeps race stamps within 32 bits
	maxMemory       = 16 << 20 // bytes in all live objects
	maxCells        = 4 << 20  // scalars in the values of all live work-items
	maxOrigins      = 1 << 20  // objects and restricted pointers ever made
	maxIntBits      = 1024
)

// Options adjust a run. The zero value is right for judging a case.
type Options struct {
	// MaxSteps bounds the instructions that all work-items together execute; 0 means 5,000,000.
	// An instruction that moves a large value counts as several.
	MaxSteps int

	// SubGroupSize is the compiled kernel's, or AnySubGroupSize. A size that the kernel requires overrides it.
	// If there is neither, a kernel that uses sub-groups gives a *SubGroupSizeError.
	SubGroupSize int

	traceCauses, lastGroupOnly bool

	// Coverage asks for Result.Reached.
	Coverage bool
}

// Kind says why a run has no defined result.
type Kind string

// The kinds of UndefinedError.
const (
	OutOfBounds      Kind = "out of bounds"
	Misaligned       Kind = "misaligned access"
	InvalidAccess    Kind = "invalid access" // null, dead, read-only, another work-item's or in another address space
	UndefinedValue   Kind = "use of undef or poison"
	UnspecifiedValue Kind = "use of an unspecified value"
	BadDivision      Kind = "undefined division"
	BrokenPromise    Kind = "broken promise" // an attribute, llvm.assume or unreachable
	DataRace         Kind = "data race"
	DivergentBarrier Kind = "divergent barrier"
	Recursion        Kind = "recursion"
	StepLimit        Kind = "step limit"
	MemoryLimit      Kind = "memory limit"
)

// An UndefinedError says that a case has no result that a device can be held to.
type UndefinedError struct {
	Kind   Kind
	Reason string
}

func (e *UndefinedError) Error() string { return string(e.Kind) + ": " + e.Reason }

// An UnsupportedError names something that the oracle does not model.
type UnsupportedError struct {
	Construct string
	At        string // the instruction, if it is in one
}

func (e *UnsupportedError) Error() string {
	if e.At == "" {
		return "the oracle does not model " + e.Construct
	}
	return "the oracle does not model " + e.Construct + ", at " + e.At
}

// Run interprets c, which it never changes. If the case is well formed, any error is an
// *UndefinedError, an *UnsupportedError or a *SubGroupSizeError.
func Run(c *kernel.Case, options Options) (*Result, error) {
	var result *Result
	err := interpret(c, options, nil, func(m *machine) {
		if result = m.result(); options.Coverage {
			result.Reached = m.coverage()
		}
	})
	return result, err
}

// Fill runs c and changes its buffers so that a lost store shows: each byte that is written before
// it is read starts as neither its expected value, nor 0, nor 0xff. The result holds for the
// changed case. A second Fill changes nothing.
func Fill(c *kernel.Case) (*Result, error) {
	var result *Result
	err := interpret(c, Options{SubGroupSize: AnySubGroupSize}, nil, func(m *machine) {
		result = m.result()
		for i, buffer := range m.buffers {
			fillOutputs(c.Buffers[i].Data, buffer)
			fillFloats(c.Buffers[i].Data, buffer, &result.Buffers[i])
			fillChoices(c.Buffers[i].Data, buffer, &result.Buffers[i])
		}
	})
	return result, err
}

func fillOutputs(start []byte, buffer *object) {
	for i := range buffer.uses {
		if use := &buffer.uses[i]; use.wrote == 0 || use.input {
			continue
		}
		final := buffer.bytes[i]
		for filler := byte(0xa5); start[i] == 0 || start[i] == 0xff || final.unknown == 0 && start[i] == final.data; filler++ {
			start[i] = filler
		}
	}
}

// halt is what the interpreter panics with to end a run.
type halt struct{ err error }

// interpret runs c and, if that succeeds, shows the final state to inspect.
func interpret(c *kernel.Case, options Options, inputs *inputSource, inspect func(*machine)) (err error) {
	if err := checkLaunch(c); err != nil {
		return err
	}
	m := newMachine(c, options, inputs)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case halt:
			err = m.located(cause.err)
		case runtime.Error:
			// Nothing makes a caller verify its module first.
			err = &UnsupportedError{Construct: fmt.Sprintf("malformed IR (%v)", cause)}
		default:
			panic(cause)
		}
		if inputs != nil {
			inputs.cost = m.steps + m.peakBytes
		}
		m.release()
	}()
	m.launch()
	inspect(m)
	return nil
}

func checkLaunch(c *kernel.Case) error {
	f := c.Func()
	if f == nil || f.IsDeclaration() {
		return fmt.Errorf("the module defines no kernel %q", c.Kernel)
	}
	if len(c.Args) != len(f.Params) {
		return fmt.Errorf("kernel %s has %d parameters but %d arguments", f.Name, len(f.Params), len(c.Args))
	}
	items := 1
	for d, global := range c.Global {
		if global < 1 || c.Local[d] < 1 || global%c.Local[d] != 0 {
			return fmt.Errorf("local size %v does not divide global size %v", c.Local, c.Global)
		}
		if global > stepCeiling/items {
			return &UndefinedError{StepLimit, fmt.Sprintf("global size %v has too many work-items", c.Global)}
		}
		items *= global
	}
	if size, ok := requiredGroup(f); ok && size != c.Local {
		return &UndefinedError{BrokenPromise, fmt.Sprintf("the kernel requires a local size of %v, and the launch has %v", size, c.Local)}
	}
	for _, arg := range c.Args {
		valid := arg.Kind != kernel.ArgBuffer || arg.Buffer >= 0 && arg.Buffer < len(c.Buffers)
		for _, p := range arg.Pointers {
			valid = valid && p.Buffer >= 0 && p.Buffer < len(c.Buffers) && p.At >= 0 && p.At <= len(arg.Bytes)-8
		}
		if !valid {
			return errors.New("an argument points to a buffer that the launch lacks")
		}
	}
	return nil
}
