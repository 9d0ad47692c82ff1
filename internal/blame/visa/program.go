// Package visa interprets vISA, the virtual instruction set that IGC emits from LLVM IR and hands
// to its finalizer. Running it tells a fault in code emission from one further down, and shares
// nothing with the emulator, so that each can bear the other out.
//
// It models integer and float arithmetic, divergent branches, subroutines, stack calls, barriers,
// and the loads, stores and atomics of both message families. Anything else is an *UnsupportedError.
package visa

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// An UnsupportedError names what the interpreter does not model.
type UnsupportedError struct{ What string }

func (e *UnsupportedError) Error() string { return "vISA not modelled: " + e.What }

func unsupported(format string, args ...any) error {
	return &UnsupportedError{fmt.Sprintf(format, args...)}
}

// A Unit is one .visaasm file: a kernel with its subroutines, or a function called through the stack.
type Unit struct {
	Name   string
	Kernel bool
	SIMD   int

	registerSize int
	variables    map[string]*variable
	owned        []*variable // those that are no alias and not predefined
	size         int         // bytes that the owned variables take
	inputs       []input
	code         []*instruction
	labels       map[string]int
}

// A variable is a run of bytes in a thread's storage. Predicates take a byte for each lane.
type variable struct {
	name   string
	class  byte // G for general, P for predicate, A for address, T for surface
	typ    dataType
	offset int
	size   int
	shared bool      // predefined: the same for every function
	base   *variable // what it is an alias of, or nil

	declaration string
}

// An input is a variable that starts with the given bytes of the thread's payload.
type input struct {
	variable     *variable
	offset, size int
}

type instruction struct {
	text     string
	opcode   string
	suffixes []string // what follows the opcode after dots

	predicate    *variable
	negated      bool
	reduce       string // "any", "all" or nothing
	first, lanes int
	ignoresMask  bool
	words        []string
	operands     []operand // decoded on first use, since most lines of a large kernel run many times
	message      *message
}

const (
	maxVariableBytes = 1 << 16
	maxUnitBytes     = 1 << 24
	maxLanes         = 32
)

// predefined lays out the variables that every unit shares, at the start of a thread's storage.
var predefined, predefinedSize = func() (map[string]*variable, int) {
	byName, offset := map[string]*variable{}, 0
	add := func(class byte, typ string, size int, names ...string) {
		for _, name := range names {
			byName[name] = &variable{name: name, class: class, typ: dataTypes[typ], offset: offset, size: size, shared: true}
			offset += size
		}
	}
	add('G', "ud", 2048, "%null", "%arg", "%retval")
	add('G', "ud", 64, "%r0", "%hw_id", "%sr0", "%cr0", "%ce0", "%dbg0", "%msg0", "%tsc")
	add('G', "uq", 8, "%sp", "%fp", "%impl_arg_buf_ptr", "%local_id_buf_ptr", "%scratchloc")
	add('T', "ud", 4, "%slm", "T1", "T2", "TSS", "%bss", "%scratch")
	return byName, offset
}()

// Parse reads the text of a .visaasm dump.
func Parse(text string) (*Unit, error) {
	u := &Unit{variables: map[string]*variable{}, labels: map[string]int{}, registerSize: registerSize(text)}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := u.parseLine(line); err != nil {
			return nil, err
		}
	}
	if u.Name == "" {
		return nil, unsupported("text without a kernel or function")
	}
	return u, nil
}

// wideRegisters matches the name that IGC gives to the whole of r0, if that has 16 dwords.
var wideRegisters = regexp.MustCompile(`type=u?d num_elts=16 .*alias=<%r0,`)

func registerSize(text string) int {
	if wideRegisters.MatchString(text) {
		return 64
	}
	return 32
}

func (u *Unit) parseLine(line string) error {
	words := strings.Fields(line)
	switch {
	case line[0] != '.' && strings.HasSuffix(line, ":"):
		u.labels[strings.TrimSuffix(line, ":")] = len(u.code)
	case line[0] != '.':
		return u.parseInstruction(strings.Join(words, " "))
	case len(words) < 2:
	case words[0] == ".kernel" || words[0] == ".global_function":
		u.Name, u.Kernel = strings.Trim(words[1], `"`), words[0] == ".kernel"
	case words[0] == ".kernel_attr":
		if width, ok := strings.CutPrefix(words[1], "SimdSize="); ok {
			u.SIMD, _ = strconv.Atoi(width) // zero matches no kernel
		}
	case words[0] == ".decl":
		return u.declare(words[1], line)
	case words[0] == ".input":
		attrs := attributes(line)
		in := input{u.variable(words[1]), number(attrs["offset"]), number(attrs["size"])}
		if in.variable == nil || in.offset < 0 || in.size < 0 {
			return unsupported("%s", line)
		}
		u.inputs = append(u.inputs, in)
	}
	return nil
}

var attribute = regexp.MustCompile(`(\w+)=(<[^>]*>|\S+)`)

func attributes(line string) map[string]string {
	attrs := map[string]string{}
	for _, m := range attribute.FindAllStringSubmatch(line, -1) {
		attrs[m[1]] = m[2]
	}
	return attrs
}

// number reads a decimal or hexadecimal integer. What is absent is zero.
func number(text string) int {
	n, _ := strconv.ParseInt(strings.TrimSpace(text), 0, 33)
	return int(n)
}

func (u *Unit) variable(name string) *variable {
	if v := u.variables[name]; v != nil {
		return v
	}
	return predefined[name]
}

func (u *Unit) declare(name, line string) error {
	attrs := attributes(line)
	v := &variable{name: name, declaration: line, class: (attrs["v_type"] + "?")[0], typ: dataTypes["ud"]}
	count := number(attrs["num_elts"])
	switch v.class {
	case 'G':
		v.typ = dataTypes[attrs["type"]]
	case 'P':
		v.typ, count = dataTypes["ub"], maxLanes
	}
	v.size = count * v.typ.size
	if v.typ.size == 0 || v.size < 0 || v.size > maxVariableBytes || u.size > maxUnitBytes {
		return unsupported("variable %s of %d × %s", name, count, attrs["type"])
	}
	if alias, ok := attrs["alias"]; ok {
		baseName, offset, _ := strings.Cut(strings.Trim(alias, "<>"), ",")
		base := u.variable(baseName)
		if base == nil {
			return unsupported("alias of %s", baseName)
		}
		v.offset, v.shared, v.base = base.offset+number(offset), base.shared, base
	} else {
		// Variables stand apart as whole registers do, since a message may fill its last one.
		v.offset, u.size, u.owned = u.size, u.size+roundUp(v.size, u.registerSize), append(u.owned, v)
	}
	u.variables[name] = v
	return nil
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// instructionSyntax matches "(!P1.any) opcode.suffix (M5_NM, 16) operands".
var instructionSyntax = regexp.MustCompile(
	`^(?:\((!?)(\w+)(?:\.(any|all))?\) )?([\w.]+)(?: \((?:M([1-8])(_NM)?, )?(\d\d?)\))?(.*)$`)

func (u *Unit) parseInstruction(line string) error {
	m := instructionSyntax.FindStringSubmatch(line)
	if m == nil {
		return unsupported("%s", line)
	}
	name := strings.Split(m[4], ".")
	in := &instruction{
		text: line, opcode: name[0], suffixes: name[1:],
		predicate: u.variable(m[2]), negated: m[1] != "", reduce: m[3],
		first: 4 * max(number(m[5])-1, 0), lanes: number(m[7]), ignoresMask: m[6] != "",
		words: strings.Fields(strings.ReplaceAll(m[8], ", ", ",")),
	}
	if in.first+in.lanes > maxLanes || m[2] != "" && in.predicate == nil {
		return unsupported("%s", line)
	}
	u.code = append(u.code, in)
	return nil
}

func (in *instruction) suffix(i int) string {
	if i < len(in.suffixes) {
		return in.suffixes[i]
	}
	return ""
}
