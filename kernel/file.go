package kernel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// The header of a case file lies between these comments; docs/case-format.md describes it. Either one
// without the other is an error, so that a damaged case never passes for a plain module.
const (
	headerStart = "igcfuzz case" // followed by the version
	headerEnd   = "end of igcfuzz case"
)

// The versions of the format. Version 2 adds the global offset, null arguments and emulated doubles,
// and version 3 the level of llc.
const firstVersion, secondVersion, newestVersion = "1", "2", "3"

// version returns the oldest version that can hold c, so that as many releases as possible read it.
func (c *Case) version() string {
	if c.Build.LLCOptLevel != 0 {
		return newestVersion
	}
	if c.Offset != [3]int{} || c.Build.FP64Emulation || slices.ContainsFunc(c.Args, func(arg Arg) bool { return arg.Kind == ArgNull }) {
		return secondVersion
	}
	return firstVersion
}

// Parse reads a case file and validates it. A file with no header gives a case that has only a
// module. A module that names no target is taken to be for spir64.
//
// A fault in the text is an *ir.SyntaxError. An *ir.UnsupportedError names another target, a newer
// version of the format or something that ir.Parse does not support.
func Parse(filename string, src []byte) (*Case, error) {
	c := &Case{}
	// The header's verdict goes first, as a newer format explains whatever else is wrong.
	err := readHeader(c, filename, src)
	if err != nil {
		return nil, err
	}
	if c.Module, err = ir.Parse(filename, src); err != nil {
		return nil, err
	}
	if construct := foreignTarget(c.Module); construct != "" {
		return nil, &ir.UnsupportedError{File: filename, Construct: construct}
	}
	c.Module.Triple = cmp.Or(c.Module.Triple, ir.Triple)
	c.Module.DataLayout = cmp.Or(c.Module.DataLayout, ir.DataLayout)
	if err := c.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	return c, nil
}

// Marshal returns the case as one file of LLVM IR, with all but the module in a header of comments.
// A case that has only a module gets no header.
func (c *Case) Marshal() []byte {
	var w headerWriter
	if c.HasLaunch() || c.Build != (Build{}) || len(c.Notes) > 0 {
		w.header(c)
	}
	w.WriteString(c.Module.String())
	return w.Bytes()
}
