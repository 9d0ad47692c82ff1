// Package unwind reads the call stack of a thread that is stopped under ptrace. Release builds have
// neither symbols nor frame pointers, so it follows the tables that C++ exceptions use.
package unwind

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/frame"
	"github.com/go-delve/delve/pkg/dwarf/leb128"
)

// A Frame is an address in a library, as addr2line takes it. All but the innermost are return addresses.
type Frame struct {
	Library string // the file's name, without a directory
	BuildID string // empty if it has none
	Offset  uint64
}

// MaxDepth is the most frames that are read.
const MaxDepth = 2048

// registers are those of x86-64, as DWARF numbers them.
type registers [17]uint64

const stackPointer, programCounter, wordSize = 7, 16, 8

// Stack returns the frames of a process's main thread, innermost first, as far as they can be followed.
// Only the thread that traces it may call this.
func Stack(pid int) []Frame {
	regs, ok := readRegisters(pid)
	maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	if !ok || err != nil {
		return nil
	}
	w := walker{pid: pid, mappings: parseMappings(string(maps)), libraries: map[string]*library{}}
	return w.walk(regs)
}

// A mapping is executable code from a file.
type mapping struct {
	start, end, fileOffset uint64
	path                   string
}

// parseMappings reads the format of proc_pid_maps(5).
func parseMappings(text string) (mappings []mapping) {
	for line := range strings.Lines(text) {
		var m mapping
		var permissions string
		_, err := fmt.Sscanf(line, "%x-%x %s %x", &m.start, &m.end, &permissions, &m.fileOffset)
		if at := strings.IndexByte(line, '/'); err == nil && at >= 0 && strings.Contains(permissions, "x") {
			m.path = strings.TrimSuffix(line[at:], "\n")
			mappings = append(mappings, m)
		}
	}
	return mappings
}

type walker struct {
	pid       int
	mappings  []mapping
	libraries map[string]*library // by path; nil for one that cannot be read
}

func (w *walker) walk(regs registers) (frames []Frame) {
	defer func() { _ = recover() }() // a damaged table causes a panic; the frames so far stand
	for depth := range MaxDepth {
		lib, offset := w.locate(regs[programCounter])
		ok := false
		switch {
		case lib != nil:
			frames = append(frames, Frame{lib.name, lib.buildID, offset})
			// A return address may lie past the end of a function that ends in a call.
			regs, ok = w.caller(lib, offset-uint64(min(depth, 1)), regs)
		case depth == 0: // a call through a bad pointer has only pushed its return address
			regs[programCounter], ok = readWord(w.pid, regs[stackPointer])
			regs[stackPointer] += wordSize
		}
		if !ok {
			break
		}
	}
	return frames
}

func (w *walker) locate(address uint64) (*library, uint64) {
	i := slices.IndexFunc(w.mappings, func(m mapping) bool { return m.start <= address && address < m.end })
	if i < 0 {
		return nil, 0
	}
	m := w.mappings[i]
	lib, seen := w.libraries[m.path]
	if !seen {
		lib = openLibrary(m.path)
		w.libraries[m.path] = lib
	}
	if lib != nil {
		inFile := address - m.start + m.fileOffset
		for _, segment := range lib.segments {
			if inFile-segment.Off < segment.Filesz {
				return lib, inFile - segment.Off + segment.Vaddr
			}
		}
	}
	return nil, 0
}

// caller returns the registers as they will be when the function at offset returns.
func (w *walker) caller(lib *library, offset uint64, regs registers) (next registers, ok bool) {
	entry, err := lib.table.FDEForPC(offset)
	if err != nil {
		return next, false
	}
	row, err := entry.EstablishFrame(offset)
	if err != nil || row.Regs[programCounter].Rule != frame.RuleOffset { // the outermost frame has no return address
		return next, false
	}
	base := regs[row.CFA.Reg] + uint64(row.CFA.Offset)
	if ok = true; row.CFA.Rule == frame.RuleExpression {
		base, ok = w.evaluate(row.CFA.Expression, regs)
	}
	next = regs
	next[stackPointer] = base
	for number := 0; ok && number < len(next); number++ {
		switch rule := row.Regs[uint64(number)]; rule.Rule {
		case frame.RuleOffset:
			next[number], ok = readWord(w.pid, base+uint64(rule.Offset))
		case frame.RuleExpression:
			var address uint64
			if address, ok = w.evaluate(rule.Expression, regs); ok {
				next[number], ok = readWord(w.pid, address)
			}
		}
	}
	return next, ok
}

// evaluate knows the DWARF expressions that GCC writes for a function which realigns its stack:
// a register plus an offset, or the word there.
func (w *walker) evaluate(expression []byte, regs registers) (uint64, bool) {
	const firstRegister, dereference = 0x70, "\x06" // DW_OP_breg0, DW_OP_deref
	number := int(expression[0] - firstRegister)
	if number >= len(regs) {
		return 0, false
	}
	rest := bytes.NewBuffer(expression[1:])
	offset, _ := leb128.DecodeSigned(rest)
	if rest.String() == dereference {
		return readWord(w.pid, regs[number]+uint64(offset))
	}
	return regs[number] + uint64(offset), rest.Len() == 0
}

type library struct {
	name, buildID string
	segments      []elf.ProgHeader
	table         frame.FrameDescriptionEntries
}

func openLibrary(path string) *library {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	lib := &library{name: filepath.Base(path)}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			lib.segments = append(lib.segments, segment.ProgHeader)
		}
	}
	const noteHeader = 16 // three words and "GNU"
	if note, _ := section(file, ".note.gnu.build-id"); len(note) > noteHeader {
		lib.buildID = hex.EncodeToString(note[noteHeader:])
	}
	data, address := section(file, ".eh_frame")
	entries, _ := frame.Parse(data, binary.LittleEndian, 0, wordSize, address) // with none, the walk ends here
	lib.table = entries.Append(nil)                                            // which sorts them
	return lib
}

func section(file *elf.File, name string) (data []byte, address uint64) {
	s := file.Section(name)
	if s == nil {
		return nil, 0
	}
	data, _ = io.ReadAll(s.Open()) // what is missing ends the walk
	return data, s.Addr
}
