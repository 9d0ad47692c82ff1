package kernel

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// The limits on a launch.
const (
	MaxWorkItems = 1 << 20
	MaxBytes     = 16 << 20 // of all buffers and by-value arguments together, and of each local argument

	maxBuffers = 1024
	maxArgs    = 1024
)

const pointerSize = 8

var (
	errTooManyBytes = fmt.Errorf("the buffers and values take more than the limit of %d MiB", MaxBytes>>20)

	spirvVersion    = regexp.MustCompile(`^\d\.\d$`)
	spirvExtensions = regexp.MustCompile(`^[+-]\w+(,[+-]\w+)*$`)
	buildOptions    = regexp.MustCompile(`^[^\x00\r\n]*$`)
)

// HasLaunch reports whether the case says how to run its module. A plain module does not.
func (c *Case) HasLaunch() bool { return c.Dims > 0 }

// Validate checks that the module verifies, that the build settings are well formed, and that the
// launch, if there is one, fits the kernel's parameters and the limits.
func (c *Case) Validate() error {
	if c.Module == nil {
		return errors.New("the case has no module")
	}
	if err := ir.Verify(c.Module); err != nil {
		return err
	}
	if err := c.Build.validate(); err != nil || !c.HasLaunch() {
		return err
	}
	f := c.Func()
	if f == nil || f.CallConv != ir.SPIRKernel || f.IsDeclaration() {
		return fmt.Errorf("the module defines no spir_kernel named %q", c.Kernel)
	}
	if err := c.validateSizes(); err != nil {
		return err
	}
	if err := c.validateMemory(); err != nil {
		return err
	}
	if len(c.Args) != len(f.Params) {
		return fmt.Errorf("the kernel has %d parameters, but the case has %d arguments", len(f.Params), len(c.Args))
	}
	for i, param := range f.Params {
		if err := c.validateArg(c.Args[i], param); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return nil
}

func (b Build) validate() error {
	switch {
	case b.SPIRVVersion != "" && !spirvVersion.MatchString(b.SPIRVVersion):
		return fmt.Errorf("the SPIR-V version %q is not of the form 1.4", b.SPIRVVersion)
	case b.SPIRVExtensions != "" && !spirvExtensions.MatchString(b.SPIRVExtensions):
		return fmt.Errorf("the SPIR-V extensions %q are not of the form +SPV_A,-SPV_B", b.SPIRVExtensions)
	case b.LLCOptLevel < 0 || b.LLCOptLevel > 3:
		return fmt.Errorf("the level of llc is %d, not 0 to 3", b.LLCOptLevel)
	case !buildOptions.MatchString(b.Options):
		return errors.New("the build options must be one line of text")
	case !slices.Contains([]int{0, 8, 16, 32}, b.SIMD):
		return fmt.Errorf("the SIMD width is %d, not 8, 16 or 32", b.SIMD)
	}
	return nil
}

func (l *Launch) validateSizes() error {
	if l.Dims > len(l.Global) {
		return fmt.Errorf("a launch has 1 to 3 dimensions, not %d", l.Dims)
	}
	items := 1
	for d, global := range l.Global {
		switch local := l.Local[d]; {
		case global < 1 || local < 1 || d >= l.Dims && global != 1:
			return fmt.Errorf("dimension %d of %d cannot have global size %d and local size %d", d, l.Dims, global, local)
		case global%local != 0:
			return fmt.Errorf("the local size %d does not divide the global size %d", local, global)
		case global > MaxWorkItems/items:
			return fmt.Errorf("the launch has more than the limit of %d work-items", MaxWorkItems)
		case l.Offset[d] < 0 || l.Offset[d] > math.MaxInt32-global || d >= l.Dims && l.Offset[d] != 0:
			return fmt.Errorf("dimension %d of %d cannot have the offset %d: global ids must lie from 0 to below 2^31", d, l.Dims, l.Offset[d])
		}
		items *= global
	}
	return nil
}

func (l *Launch) validateMemory() error {
	total := 0
	for _, buffer := range l.Buffers {
		total += len(buffer.Data)
	}
	for _, arg := range l.Args {
		total += len(arg.Bytes)
	}
	switch {
	case total > MaxBytes:
		return errTooManyBytes
	case len(l.Buffers) > maxBuffers || len(l.Args) > maxArgs:
		return fmt.Errorf("the launch has more than the limit of %d buffers or %d arguments", maxBuffers, maxArgs)
	}
	return nil
}

func (l *Launch) validateArg(arg Arg, param *ir.Value) error {
	t := param.Type
	if byval, ok := param.Attrs.Find("byval"); ok {
		return l.validateValue(arg, byval.Type)
	}
	switch {
	case t.Kind != ir.KindPointer:
		return l.validateValue(arg, t)
	case t.Space == ir.SpaceLocal:
		if arg.Kind != ArgLocal || arg.Size < 1 || arg.Size > MaxBytes {
			return fmt.Errorf("a %s takes local memory of 1 to %d bytes", t, MaxBytes)
		}
	case t.Space != ir.SpaceGlobal && t.Space != ir.SpaceConstant:
		return fmt.Errorf("a host cannot pass a %s: a kernel's pointers are global, constant, local or byval", t)
	case arg.Kind == ArgNull:
	case arg.Kind != ArgBuffer:
		return fmt.Errorf("a %s takes a buffer", t)
	case arg.Buffer < 0 || arg.Buffer >= len(l.Buffers):
		return fmt.Errorf("there is no buffer %d", arg.Buffer)
	}
	return nil
}

func (l *Launch) validateValue(arg Arg, t *ir.Type) error {
	if arg.Kind != ArgValue || len(arg.Bytes) != t.Size() {
		return fmt.Errorf("a %s takes a value of %d bytes", t, t.Size())
	}
	end := 0
	for _, p := range slices.SortedFunc(slices.Values(arg.Pointers), func(a, b Pointer) int { return a.At - b.At }) {
		switch {
		case p.At < end || p.At > len(arg.Bytes)-pointerSize:
			return fmt.Errorf("the pointer at byte %d overlaps another or lies outside the value", p.At)
		case p.Buffer < 0 || p.Buffer >= len(l.Buffers):
			return fmt.Errorf("there is no buffer %d", p.Buffer)
		case p.Offset < 0 || p.Offset > len(l.Buffers[p.Buffer].Data):
			return fmt.Errorf("the pointer at byte %d points outside its buffer", p.At)
		}
		end = p.At + pointerSize
	}
	return nil
}
