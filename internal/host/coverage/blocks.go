package coverage

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-delve/delve/pkg/dwarf/frame"
	"golang.org/x/arch/x86/x86asm"
)

// A block is the file offset of a basic block, doubled, plus one if a function starts there.
type block uint32

func (b block) offset() int    { return int(b >> 1) }
func (b block) function() bool { return b&1 != 0 }

const breakpoint = 0xcc // int3

// findBlocks returns a library's blocks in order. It needs no symbols: the tables that C++ exceptions
// use list every function.
func findBlocks(library io.ReaderAt) (blocks []block, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the parser of unwind tables trusts them
			blocks, err = nil, fmt.Errorf("its unwind tables are damaged: %v", cause)
		}
	}()
	file, err := elf.NewFile(library)
	if err != nil {
		return nil, err
	}
	text, unwind := file.Section(".text"), file.Section(".eh_frame")
	relocated, _ := file.DynValue(elf.DT_TEXTREL) // with no dynamic section there are none
	flags, _ := file.DynValue(elf.DT_FLAGS)
	switch {
	case file.Machine != elf.EM_X86_64:
		return nil, errors.New("it is not x86-64 code")
	case text == nil || unwind == nil:
		return nil, errors.New("it has no .text or no .eh_frame section")
	case len(relocated) > 0 || len(flags) > 0 && elf.DynFlag(flags[0])&elf.DF_TEXTREL != 0:
		return nil, errors.New("the loader relocates its code")
	case text.Offset >= 1<<30 || text.Size >= 1<<30:
		return nil, errors.New("it has more than a gigabyte of code")
	}
	code, codeErr := text.Data()
	table, err := unwind.Data()
	if err = errors.Join(codeErr, err); err != nil {
		return nil, err
	}
	functions, err := frame.Parse(table, binary.LittleEndian, 0, 8, unwind.Addr)
	if err != nil {
		return nil, err
	}
	for _, f := range functions {
		from, to := f.Begin()-text.Addr, f.End()-text.Addr
		if from >= to || to > uint64(len(code)) {
			continue
		}
		for _, at := range leaders(code[from:to]) {
			b := block(text.Offset+from+uint64(at)) << 1
			if at == 0 {
				b++
			}
			blocks = append(blocks, b)
		}
	}
	if len(blocks) == 0 {
		return nil, errors.New("its unwind tables list no function")
	}
	slices.Sort(blocks)
	return slices.CompactFunc(blocks, func(a, b block) bool { return a.offset() == b.offset() }), nil
}

// leaders returns where a function's blocks start. A breakpoint inside an instruction or in data would
// change what the compiler does, so on any doubt about the function it returns the entry alone.
func leaders(code []byte) []int {
	if len(code) == 0 || code[0] == breakpoint {
		return nil
	}
	entry, found := []int{0}, []int{0}
	starts := make([]bool, len(code))
	afterJump := false
	for at := 0; at < len(code); {
		inst, ok := decode(code[at:])
		if !ok {
			return entry
		}
		if starts[at] = true; afterJump && inst.Op != x86asm.NOP && code[at] != breakpoint {
			found, afterJump = append(found, at), false
		}
		at += inst.Len
		for _, arg := range inst.Args {
			switch arg := arg.(type) {
			case x86asm.Rel:
				if target := at + int(arg); 0 <= target && target < len(code) {
					found = append(found, target)
				}
				afterJump = inst.Op != x86asm.CALL
			case x86asm.Mem:
				target := at + int(int32(arg.Disp))
				if own := arg.Base == x86asm.RIP && 0 <= target && target < len(code); own && (target > 0 || inst.Op != x86asm.LEA) {
					return entry // it may keep data among its instructions
				}
			}
		}
		afterJump = afterJump || inst.Op == x86asm.JMP || inst.Op == x86asm.RET || inst.Op == x86asm.UD2
	}
	if slices.ContainsFunc(found, func(at int) bool { return !starts[at] }) {
		return entry
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(at int) bool { return code[at] == breakpoint })
}

// decode refuses the instructions whose length the decoder may get wrong.
func decode(code []byte) (x86asm.Inst, bool) {
	const endbr64, vex3, vex2, evex = "\xf3\x0f\x1e\xfa", 0xc4, 0xc5, 0x62
	if bytes.HasPrefix(code, []byte(endbr64)) {
		return x86asm.Inst{Len: len(endbr64)}, true
	}
	if code[0] == vex3 || code[0] == vex2 || code[0] == evex {
		return x86asm.Inst{}, false
	}
	inst, err := x86asm.Decode(code, 64)
	return inst, err == nil && inst.Op != 0
}
