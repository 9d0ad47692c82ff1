package ir

import "fmt"

// The limits on what Parse and Verify accept.
const (
	maxSourceSize   = 64 << 20 // bytes of text
	maxValues       = 1 << 21  // instructions, constants and metadata nodes in a file
	maxDepth        = 64       // nesting of types, constants and inline metadata
	maxTypeMembers  = 1 << 24  // members of a type at all depths, counting each array element
	maxValueMembers = 1 << 16  // the same, for the type of a value in a register
	maxVectorLen    = 1024
	maxIntBits      = 1024
	maxAddressSpace = 1<<24 - 1
	maxAlign        = 1 << 32
)

// A SyntaxError says where a text stops being LLVM IR.
type SyntaxError struct {
	File         string
	Line, Column int // from 1; the column counts bytes
	Message      string
}

func (e *SyntaxError) Error() string { return place(e.File, e.Line, e.Column) + e.Message }

// An UnsupportedError names something that may be valid LLVM IR, but that this package does not
// represent or that is past one of its limits.
type UnsupportedError struct {
	File         string
	Line, Column int // 0 if it concerns the whole file
	Construct    string
}

func (e *UnsupportedError) Error() string {
	return place(e.File, e.Line, e.Column) + "unsupported: " + e.Construct
}

func place(file string, line, column int) string {
	switch {
	case line > 0:
		return fmt.Sprintf("%s:%d:%d: ", file, line, column)
	case file != "":
		return file + ": "
	}
	return ""
}
