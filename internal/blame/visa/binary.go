package visa

import (
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/zebin"
)

// A Binary is what the finished program says about launching one kernel. Its code is not used.
type Binary struct {
	info      zebin.Kernel
	constants []byte
	symbols   map[string]uint64 // offsets into constants
	variables uint64            // where in constants those start
}

// ReadBinary reads a kernel's description from a program in the zebin format. It lays the constants
// that are all zeros behind the others, as the runtime does. Variables follow: old versions keep
// constant aggregates in those.
func ReadBinary(program []byte, kernel string) (*Binary, error) {
	file, err := zebin.Parse(program)
	if err != nil {
		return nil, err
	}
	info, _ := file.Kernel(kernel)
	if info == nil {
		return nil, fmt.Errorf("the program has no kernel %s", kernel)
	}
	b := &Binary{info: *info, symbols: map[string]uint64{}}
	for _, name := range []string{".data.const", ".bss.const", zebin.Strings, ".data.global", ".bss.global"} {
		if name == ".data.global" {
			b.variables = uint64(len(b.constants))
		}
		i := slices.IndexFunc(file.Sections, func(s *zebin.Section) bool { return s.Name == name })
		if i < 0 {
			continue
		}
		section := file.Sections[i]
		if len(section.Relocations) > 0 {
			return nil, unsupported("addresses inside constants")
		} else if len(section.Data) > maxUnitBytes {
			return nil, unsupported("%d bytes of constants", len(section.Data))
		}
		for symbol, offset := range section.Symbols {
			b.symbols[symbol] = uint64(len(b.constants)) + offset
		}
		b.constants = append(b.constants, section.Data...)
	}
	return b, nil
}

// SIMD returns the width that IGC settled on.
func (b *Binary) SIMD() int { return b.info.Env.SIMD }

// privateSize returns how many bytes of the private buffer belong to one thread.
func (b *Binary) privateSize() int {
	for _, memory := range b.info.Memory {
		if memory.Type == "global" && memory.PerLane {
			return memory.Size * b.SIMD()
		} else if memory.Type == "global" {
			return memory.Size
		}
	}
	return 0
}
