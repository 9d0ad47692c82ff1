// Package ops is the table of instructions and built-in functions. It says what each is called and
// what it may do, and never what it computes: every interpreter has arithmetic of its own.
package ops

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ianlancetaylor/demangle"
)

// A Row is one operation, in all its spellings.
type Row struct {
	// Name is an instruction's keyword, or the name that interpreters know a built-in by. In the
	// table, several names stand for a row each.
	Name string

	// The spellings of a built-in, less "llvm.", mangling and "__spirv_". An OpenCL C function is also
	// found as __spirv_ocl_NAME. "%" is the row's name, "?" is "s" or "u", and a final "*" is any text.
	LLVM, OpenCL, SPIRV string

	Types      string // see Fits
	Effect     Effect
	Convergent bool   // the work-items that meet at it must stay the same
	Shape      string // its word in a bug's shape, where that is not the usual one; see Constructs

	// How far out OpenCL's full profile lets a result be; see Bound.
	ULP      float64 // for a float; 0 if it is exact or correctly rounded
	HalfULP  float64 // for a half; 0 if the function is for floats alone, and otherwise a double has ULP
	ByLanes  byLanes // in place of those, for a geometric function
	Absolute float64 // in place of those, for a float
	// Under -cl-unsafe-math-optimizations, where that differs for a float:
	RelaxedULP, RelaxedAbsolute float64

	// For the generator:
	Domain Domain // what its operands must keep to
	Loose  bool   // it has no error, and yet ordinary floats may leave its result open, as by fusing
	Widths []int  // the bits of its overloaded type's scalar, if it does not take all
	Lanes  []int  // likewise

	// For an instruction:
	Operands int    // 0 unless it takes a fixed number of plain ones
	Flags    string // the keywords that may follow its own
	Constant bool   // LLVM 22 still has a constant expression for it
}

// An Effect is what an operation does besides computing a result from its operands.
type Effect uint8

// The effects.
const (
	Pure      Effect = iota
	Queries          // the work-item's place in the launch
	Reads            // memory
	Writes           // memory, and may read it
	Orders           // memory accesses, as a fence or a barrier does
	Exchanges        // values with the other work-items of a group, and may access memory with them
	Informs          // the compiler
	Branches         // or ends the kernel
	Unknown
)

// A Domain says for which operands an operation is defined, or is of interest.
type Domain uint8

// The domains.
const (
	Total      Domain = iota
	Divisor           // the second operand is not 0, and the quotient fits
	ShiftCount        // the second is below the width
	Bounds            // the second is no greater than the third
	Factors24         // the first two fit in 24 bits
	BitField          // the second and third are the offset and length of bits that the first has
	Exponent          // any, but the second is an i32 that is mostly small
)

// Takes reports whether the overloaded type may have these bits in each lane, and this many lanes.
func (r *Row) Takes(width, lanes int) bool {
	return (r.Widths == nil || slices.Contains(r.Widths, width)) && (r.Lanes == nil || slices.Contains(r.Lanes, lanes))
}

// HasEffect reports whether the operation must stay even if nothing uses its result.
func (r *Row) HasEffect() bool { return r.Effect > Reads }

// IsBarrier reports whether work-items wait for each other at the operation.
func (r *Row) IsBarrier() bool { return r.Convergent && r.Effect == Orders }

// unknown is the row of whatever the table lacks. It has no name, so no interpreter runs it.
var unknown = &Row{Effect: Unknown}

// Instruction returns the row for a keyword.
func Instruction(keyword string) *Row {
	if row := byKeyword[keyword]; row != nil {
		return row
	}
	return unknown
}

// A Builtin is a row as one symbol spells it.
type Builtin struct {
	*Row
	Spelling  string // such as "umin" or "convert_int_sat"
	Intrinsic bool
	Signed    bool // its integers are
	Element   int  // the size of what its first pointer points to, if the symbol says
}

var found sync.Map // of Builtin by symbol: a campaign asks for the same few millions of times

// Find returns the built-in that a declared function is.
func Find(symbol string) Builtin {
	b, ok := found.Load(symbol)
	if !ok {
		symbol = strings.Clone(symbol) // or the table would keep the whole text that it was parsed from
		b, _ = found.LoadOrStore(symbol, find(symbol))
	}
	return b.(Builtin)
}

func find(symbol string) Builtin {
	if name, ok := strings.CutPrefix(symbol, "llvm."); ok {
		return findIntrinsic(name)
	}
	if strings.HasPrefix(symbol, "_Z") {
		if text, err := demangle.ToString(symbol, demangle.MaxLength(10)); err == nil {
			return findOverload(text)
		}
	}
	// Only these keep their meaning without mangling: a plain "min" is the user's own.
	if row := bySpelling[symbol].Row; row != nil && (row.Effect == Queries || row.IsBarrier() || symbol == "printf" || strings.HasPrefix(symbol, "__")) {
		return bySpelling[symbol]
	}
	return Builtin{Row: unknown, Spelling: symbol}
}

// findIntrinsic drops the types from the end of a name, such as those of "memcpy.p0.p1.i64".
func findIntrinsic(name string) Builtin {
	for {
		if b, ok := bySpelling["llvm."+name]; ok {
			return b
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") {
			return Builtin{Row: unknown, Spelling: name, Intrinsic: true}
		}
		name = name[:dot]
	}
}

// findOverload takes a demangled symbol, such as "min(unsigned int, unsigned int)". The first
// parameter picks the overload. OpenCL's plain char is signed.
func findOverload(text string) Builtin {
	name, params, _ := strings.Cut(text, "(")
	first, _, _ := strings.Cut(params, ",")
	b := Builtin{Row: unknown, Signed: !strings.Contains(first, "unsigned")}
	b.Element = pointeeSize(params)
	name, extended := strings.CutPrefix(name, "__spirv_ocl_")
	if extended && (strings.HasPrefix(name, "s_") || strings.HasPrefix(name, "u_")) {
		name, b.Signed = name[2:], name[0] == 's'
	}
	if strings.HasPrefix(name, "__spirv_") { // whose integers have no sign of their own
		b.Signed = !strings.HasSuffix(name, "UMin") && !strings.HasSuffix(name, "UMax")
	}
	b.Spelling = name
	keys := []string{name, "__spirv_ocl_" + name}
	if strings.HasPrefix(first, "half") || strings.HasPrefix(first, "float") || strings.HasPrefix(first, "double") {
		keys = append([]string{ofFloats + name}, keys...)
	}
	for end := range len(name) {
		keys = append(keys, name[:end+1]+"*")
	}
	for _, key := range keys {
		if spelled, ok := bySpelling[key]; ok {
			b.Row = spelled.Row
			break
		}
	}
	return b
}

var (
	pointee     = regexp.MustCompile(`(char|short|int|long|half|float|double)(?: __vector\((\d+)\))?[^,]*\*`)
	scalarSizes = map[string]int{"char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "double": 8}
)

func pointeeSize(params string) int {
	match := pointee.FindStringSubmatch(params)
	if match == nil {
		return 0
	}
	lanes, _ := strconv.Atoi(match[2])
	if lanes == 3 {
		lanes = 4
	}
	return scalarSizes[match[1]] * min(max(lanes, 1), 16)
}

// Mangle returns the symbol of an OpenCL C function, given the Itanium codes of its parameters.
func Mangle(name, params string) string { return "_Z" + strconv.Itoa(len(name)) + name + params }

// Scaffolding is the Shape of a built-in that nearly every kernel calls, whatever its bug.
const Scaffolding = "-"

// Constructs returns the words for a call in a bug's shape. Findings store them, so never reword one.
func (b Builtin) Constructs() []string {
	family, _, _ := strings.Cut(b.Spelling, ".")
	switch {
	case b.Shape == Scaffolding:
		return nil
	case b.Shape != "":
		return []string{b.Shape}
	case b.Intrinsic && family == "vector": // which says too little
		return []string{"llvm.vector", b.Spelling + "()"}
	case b.Intrinsic:
		return []string{"llvm." + family}
	case strings.Contains(strings.ToLower(b.Spelling), "barrier"):
		return []string{"barrier", b.Spelling + "()"}
	}
	return []string{b.Spelling + "()"}
}
