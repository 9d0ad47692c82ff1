package visa

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// A Binary is what the finished program says about launching one kernel. Its code is not used.
type Binary struct {
	info      kernelInfo
	constants []byte
	symbols   map[string]uint64 // offsets into constants
}

type kernelInfo struct {
	Name string `yaml:"name"`
	Env  struct {
		SIMD   int `yaml:"simd_size"`
		Inline int `yaml:"inline_data_payload_size"`
	} `yaml:"execution_env"`
	Payload   []argument `yaml:"payload_arguments"`
	PerThread []argument `yaml:"per_thread_payload_arguments"`
	Table     []argument `yaml:"binding_table_indices"`
	Memory    []struct {
		Type    string `yaml:"type"`
		Size    int    `yaml:"size"`
		PerLane bool   `yaml:"is_simt_thread"`
	} `yaml:"per_thread_memory_buffers"`
}

type argument struct {
	Kind         string  `yaml:"arg_type"`
	Offset       int     `yaml:"offset"`
	Size         int     `yaml:"size"`
	Index        int     `yaml:"arg_index"`
	Mode         string  `yaml:"addrmode"`
	SourceOffset int     `yaml:"source_offset"`
	Entry        *uint64 `yaml:"bti_value"`
}

// ReadBinary reads a kernel's description from a program in the zebin format.
func ReadBinary(program []byte, kernel string) (*Binary, error) {
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		return nil, fmt.Errorf("the program is no zebin: %w", err)
	}
	section := file.Section(".ze_info")
	if section == nil {
		return nil, errors.New("the program has no .ze_info")
	}
	var info struct {
		Kernels []kernelInfo `yaml:"kernels"`
	}
	if err := yaml.NewDecoder(section.Open()).Decode(&info); err != nil {
		return nil, fmt.Errorf(".ze_info: %w", err)
	}
	for _, k := range info.Kernels {
		if k.Name == kernel {
			b := &Binary{info: k, symbols: map[string]uint64{}}
			return b, b.readConstants(file)
		}
	}
	return nil, fmt.Errorf("the program has no kernel %s", kernel)
}

// readConstants lays the constants that are all zeros behind the others, as the runtime does.
// Variables follow: old versions keep constant aggregates in those.
func (b *Binary) readConstants(file *elf.File) error {
	if file.Section(".rel.data.const") != nil || file.Section(".rela.data.const") != nil {
		return unsupported("addresses inside constants")
	}
	symbols, _ := file.Symbols() // a program whose code names no constant need have none
	for _, name := range []string{".data.const", ".bss.const", ".data.global", ".bss.global"} {
		section := file.Section(name)
		if section == nil {
			continue
		}
		if section.Size > maxUnitBytes {
			return unsupported("%d bytes of constants", section.Size)
		}
		for _, symbol := range symbols {
			if i := int(symbol.Section); i < len(file.Sections) && file.Sections[i] == section {
				b.symbols[symbol.Name] = uint64(len(b.constants)) + symbol.Value
			}
		}
		data := make([]byte, section.Size)
		if section.Type != elf.SHT_NOBITS {
			if _, err := io.ReadFull(section.Open(), data); err != nil {
				return err
			}
		}
		b.constants = append(b.constants, data...)
	}
	return nil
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
