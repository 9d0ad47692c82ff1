package emu

import (
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/implicit"
	"github.com/igcfuzz/igcfuzz/internal/zebin"
	"github.com/igcfuzz/igcfuzz/runner/internal/listing"
)

// A Kernel is linked machine code with all that it takes to launch it.
type Kernel struct {
	target *Target
	info   *zebin.Kernel
	data   []region // the module's variables, linked

	hasStrings    bool // the module has some for printf
	payloadPrefix int  // how many bytes of implicit arguments come before the payload in memory

	// code is the kernel's machine code, then that of the functions that it calls by address.
	code [][]byte

	// Listings is the text of each piece of code, which Disassemble sets and Run executes.
	Listings []string

	Reading Reading // of the hardware, by which Run goes
}

// crossThreadOffset is the symbol through which the runtime tells a kernel's prologue how many
// bytes of implicit arguments it put before the payload.
const crossThreadOffset = "__INTEL_PATCH_CROSS_THREAD_OFFSET_OFF_R0"

// A linker gives addresses to the sections that one kernel can reach.
type linker struct {
	kernel     *Kernel
	code, data []*zebin.Section
}

// Link prepares the named kernel of a binary that IGC built for this target.
func (t *Target) Link(binary *zebin.Binary, name string) (*Kernel, error) {
	info, text := binary.Kernel(name)
	if info == nil {
		return nil, &Error{Kind: Unsupported, Reason: fmt.Sprintf("IGC's output has no kernel named %q", name)}
	}
	k := &Kernel{target: t, info: info}
	l := linker{kernel: k, code: []*zebin.Section{text}}
	for _, section := range binary.Sections {
		if !section.IsCode() {
			l.data = append(l.data, section)
			k.hasStrings = k.hasStrings || section.Name == zebin.Strings
		}
	}
	if err := l.linkData(); err != nil {
		return nil, unsupported("the %v", err)
	}
	for len(k.code) < len(l.code) { // linking finds more
		code, err := l.code[len(k.code)].Link(l.resolve)
		if err != nil {
			return nil, unsupported("the %v", err)
		}
		if len(code) >= codeSpacing {
			return nil, unsupported("over %d MiB of code", codeSpacing>>20)
		}
		k.code = append(k.code, code)
	}
	return k, nil
}

// dataGroups lists the sections that a runtime loads together, initialised data before zeroed.
var dataGroups = []struct {
	name     string
	sections []string
}{
	constants: {"constant memory", []string{".data.const", ".bss.const", zebin.Strings}},
	globals:   {"the module's variables", []string{".data.global", ".bss.global"}},
}

const (
	constants = iota
	globals
)

func (l *linker) linkData() error {
	for i, group := range dataGroups {
		r := region{name: group.name, base: sectionAddress + uint64(i)*regionSpacing, slack: pageSize, readOnly: i == constants}
		for _, section := range l.group(i) {
			data, err := section.Link(l.resolve)
			if err != nil {
				return err
			}
			r.data = append(r.data, data...)
		}
		l.kernel.data = append(l.kernel.data, r)
	}
	return nil
}

func (l *linker) group(index int) (sections []*zebin.Section) {
	for _, name := range dataGroups[index].sections {
		if i := slices.IndexFunc(l.data, func(s *zebin.Section) bool { return s.Name == name }); i >= 0 {
			sections = append(sections, l.data[i])
		}
	}
	return sections
}

func (l *linker) resolve(r zebin.Relocation) (uint64, error) {
	switch {
	case r.Symbol == crossThreadOffset:
		if l.kernel.info.Env.StackCalls {
			l.kernel.payloadPrefix = implicit.ShortBlock
		}
		return uint64(l.kernel.payloadPrefix), nil
	case r.Target != nil && r.Target.IsCode():
		if !slices.Contains(l.code, r.Target) {
			l.code = append(l.code, r.Target)
		}
		return codeAddress + uint64(slices.Index(l.code, r.Target))*codeSpacing, nil
	}
	for i := range dataGroups {
		address := sectionAddress + uint64(i)*regionSpacing
		for _, section := range l.group(i) {
			if section == r.Target {
				return address, nil
			}
			address += uint64(len(section.Data))
		}
	}
	return 0, fmt.Errorf("relocation of %s", r.Symbol)
}

func (k *Kernel) decode() (code []instruction) {
	for i, text := range k.Listings {
		code = k.target.decode(code, listing.Parse(text), codeAddress+uint64(i)*codeSpacing)
	}
	return code
}
