// Package zebin reads and links the ELF files that IGC writes.
package zebin

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxZeroSection bounds the sections that take no room in the file.
const maxZeroSection = 64 << 20

// Strings names the section that holds the strings of printf.
const Strings = ".data.const.string"

// A Binary is a compiled module.
type Binary struct {
	Kernels  []Kernel
	Sections []*Section // those that hold code or data
}

// A Section is code or data that a runtime loads at an address of its choice.
type Section struct {
	Name        string
	Data        []byte
	Symbols     map[string]uint64 // offsets into Data
	Relocations []Relocation
}

// A Relocation is a place in a section that holds an address, or half of one.
type Relocation struct {
	Offset uint64
	Type   uint32
	Symbol string
	Target *Section // where the symbol lies; nil if the runtime must supply it
	Addend uint64   // includes the symbol's offset in Target
}

// The types of relocation.
const (
	relocateAddress = 1
	relocateLow     = 2
	relocateHigh    = 3
)

const (
	codePrefix  = ".text"
	withAddends = elf.SHT_RELA //nolint:misspell // ELF spells it so
)

// IsCode reports whether the section holds instructions.
func (s *Section) IsCode() bool { return strings.HasPrefix(s.Name, codePrefix) }

// Kernel returns the named kernel and its code, or nils if the binary lacks either.
func (b *Binary) Kernel(name string) (*Kernel, *Section) {
	i := slices.IndexFunc(b.Kernels, func(k Kernel) bool { return k.Name == name })
	j := slices.IndexFunc(b.Sections, func(s *Section) bool { return s.Name == codePrefix+"."+name })
	if i < 0 || j < 0 {
		return nil, nil
	}
	return &b.Kernels[i], b.Sections[j]
}

// Parse reads a zebin. The result shares memory with data.
func Parse(data []byte) (*Binary, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("not a zebin: %w", err)
	}
	if file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB {
		return nil, errors.New("not a zebin: want a little-endian 64-bit ELF file")
	}
	r := reader{file: file, data: data, loaded: map[int]*Section{}}
	b := &Binary{}
	if b.Kernels, err = r.kernels(); err != nil {
		return nil, err
	}
	if b.Sections, err = r.sections(); err != nil {
		return nil, err
	}
	return b, r.symbolsAndRelocations()
}

type reader struct {
	file   *elf.File
	data   []byte
	loaded map[int]*Section // by ELF section index
}

func (r *reader) contents(s *elf.Section) ([]byte, error) {
	if size := uint64(len(r.data)); s.Offset > size || s.FileSize > size-s.Offset || s.Flags&elf.SHF_COMPRESSED != 0 {
		return nil, fmt.Errorf("zebin section %q is compressed or lies outside the file", s.Name)
	}
	return r.data[s.Offset:][:s.FileSize], nil
}

func (r *reader) kernels() ([]Kernel, error) {
	section := r.file.Section(".ze_info")
	if section == nil {
		return nil, errors.New("not a zebin: no .ze_info section")
	}
	text, err := r.contents(section)
	if err != nil {
		return nil, err
	}
	// What follows describes the arguments for people, and takes as long to parse as the rest.
	text, _, _ = bytes.Cut(text, []byte("\nkernels_misc_info:"))
	var info struct {
		Kernels []Kernel `yaml:"kernels"`
	}
	if err := yaml.Unmarshal(text, &info); err != nil {
		return nil, fmt.Errorf("zebin .ze_info: %w", err)
	}
	return info.Kernels, nil
}

func (r *reader) sections() ([]*Section, error) {
	var sections []*Section
	zeros := uint64(0)
	for i, s := range r.file.Sections {
		section := &Section{Name: s.Name, Symbols: map[string]uint64{}}
		var err error
		switch {
		case strings.HasPrefix(s.Name, ".bss"):
			if zeros += min(s.Size, maxZeroSection+1); zeros > maxZeroSection {
				return nil, fmt.Errorf("zebin has over %d MiB of zeroed data", maxZeroSection>>20)
			}
			section.Data = make([]byte, s.Size)
		case section.IsCode() || strings.HasPrefix(s.Name, ".data"):
			if section.Data, err = r.contents(s); err != nil {
				return nil, err
			}
		default:
			continue
		}
		r.loaded[i] = section
		sections = append(sections, section)
	}
	return sections, nil
}

func (r *reader) symbols() ([]elf.Symbol, error) {
	table := r.file.SectionByType(elf.SHT_SYMTAB)
	if table == nil {
		return nil, nil
	}
	// debug/elf trusts the table to hold at least its null entry.
	if data, err := r.contents(table); err != nil || len(data) < elf.Sym64Size {
		return nil, err
	}
	return r.file.Symbols()
}

func (r *reader) symbolsAndRelocations() error {
	symbols, err := r.symbols()
	if err != nil {
		return fmt.Errorf("zebin symbols: %w", err)
	}
	for _, symbol := range symbols {
		if section := r.loaded[int(symbol.Section)]; section != nil {
			section.Symbols[symbol.Name] = symbol.Value
		}
	}
	for _, s := range r.file.Sections {
		size := map[elf.SectionType]int{elf.SHT_REL: 16, withAddends: 24}[s.Type]
		section := r.loaded[int(s.Info)]
		if size == 0 || section == nil {
			continue
		}
		table, err := r.contents(s)
		if err != nil {
			return err
		}
		for ; len(table) >= size; table = table[size:] {
			info := binary.LittleEndian.Uint64(table[8:])
			index := uint64(elf.R_SYM64(info)) - 1 // debug/elf leaves out the null symbol
			if index >= uint64(len(symbols)) {
				return fmt.Errorf("zebin section %q names a symbol that does not exist", s.Name)
			}
			symbol := symbols[index]
			relocation := Relocation{
				Offset: binary.LittleEndian.Uint64(table), Type: elf.R_TYPE64(info),
				Symbol: symbol.Name, Target: r.loaded[int(symbol.Section)], Addend: symbol.Value,
			}
			if s.Type == withAddends {
				relocation.Addend += binary.LittleEndian.Uint64(table[16:])
			}
			section.Relocations = append(section.Relocations, relocation)
		}
	}
	return nil
}

// Link returns the section's bytes with its relocations applied. base gives the address of a
// relocation's target section, or the value of a symbol that has none.
func (s *Section) Link(base func(Relocation) (uint64, error)) ([]byte, error) {
	data := slices.Clone(s.Data)
	for _, r := range s.Relocations {
		value, err := base(r)
		if err != nil {
			return nil, err
		}
		field := binary.LittleEndian.AppendUint64(nil, value+r.Addend)
		switch r.Type {
		case relocateAddress:
		case relocateLow:
			field = field[:4]
		case relocateHigh:
			field = field[4:]
		default:
			return nil, fmt.Errorf("relocation of type %d", r.Type)
		}
		if r.Offset > uint64(len(data)) || copy(data[r.Offset:], field) < len(field) {
			return nil, fmt.Errorf("relocation of %s outside %s", r.Symbol, s.Name)
		}
	}
	return data, nil
}
