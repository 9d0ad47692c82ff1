// Package kernel defines a case, which is a module with all it takes to build and run one of its
// kernels, and the single .ll file that stores it.
package kernel

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A Case is one test: a module, a launch of one of its kernels, and how to build it.
type Case struct {
	Module *ir.Module
	Launch
	Build Build

	// Notes are comment lines for people. They have no effect on the result.
	Notes []string
}

// Build says how a case becomes machine code. The zero value is each tool's default.
type Build struct {
	SPIRVVersion    string // such as 1.4: the version that the translator is asked for
	SPIRVExtensions string // a comma-separated list, such as +SPV_INTEL_long_composites
	Options         string // OpenCL build options, such as -cl-opt-disable
	SIMD            int    // a forced SIMD width
	FP64Emulation   bool   // IGC emulates doubles on a GPU that lacks them
	LLCOptLevel     int    // the -O level of llc, 0 to 3, where LLVM's back end is the translator
}

// Func returns the kernel that the case launches, or nil if the module lacks it.
func (c *Case) Func() *ir.Func { return c.Module.Func(c.Kernel) }

// Clone returns a copy that can be changed without changing c.
func (c *Case) Clone() *Case {
	clone := c.WithModule(c.Module.Clone())
	clone.Launch = c.cloneLaunch()
	clone.Notes = slices.Clone(c.Notes)
	return clone
}

// WithModule returns a case that runs m in place of c's module, and shares the rest with c.
func (c *Case) WithModule(m *ir.Module) *Case {
	clone := *c
	clone.Module = m
	return &clone
}

func (l *Launch) cloneLaunch() Launch {
	clone := *l
	clone.Args, clone.Buffers = slices.Clone(l.Args), slices.Clone(l.Buffers)
	for i, arg := range l.Args {
		clone.Args[i].Bytes, clone.Args[i].Pointers = slices.Clone(arg.Bytes), slices.Clone(arg.Pointers)
	}
	for i, buffer := range l.Buffers {
		clone.Buffers[i].Data = slices.Clone(buffer.Data)
	}
	return clone
}
