package visa

import (
	"fmt"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/printbuf"
)

const (
	privateAddress  = 0x7000_0000_0000 // every thread has its own memory there
	statelessEntry  = 255
	localEntry      = 254
	handleShift     = 6
	maxPrivateBytes = 1 << 22
)

// memory holds the bytes that have been written.
type memory map[uint64]cell

func (mem memory) fill(address uint64, data []byte) {
	for i, b := range data {
		mem[address+uint64(i)] = cell{value: b}
	}
}

// A window is what a message's addresses count from.
type window struct {
	local bool
	base  uint64
}

func (t *thread) window(in *instruction) (window, error) {
	m := in.message
	if m.space == "global" || m.space == "local" {
		return window{local: m.space == "local"}, nil
	}
	space, entry := m.space, t.source(in, &m.surface, 0).unsigned()
	if space == "state" {
		switch m.surface.variable.name {
		case "%slm":
			entry = localEntry
		case "%scratch":
			entry = statelessEntry
		case "%bss":
			space = "bindless"
		case "TSS":
			space = "scratch"
		}
	}
	switch {
	case space == "scratch":
		return window{base: dump.ScratchAddress}, nil
	case space == "bindless":
		if n := entry >> handleShift; n > 0 && n <= uint64(len(t.machine.handles)) {
			return window{base: t.machine.handles[n-1]}, nil
		}
	case entry == localEntry || entry == statelessEntry || entry == statelessEntry-2:
		return window{local: entry == localEntry}, nil
	default:
		if base, ok := t.machine.table[entry]; ok {
			return window{base: base}, nil
		}
	}
	return window{}, unsupported("surface %#x", entry)
}

// memoryAt returns the memory that an address belongs to, and whether that is the global one.
func (t *thread) memoryAt(w window, offset uint64) (mem memory, address uint64, global bool) {
	address = w.base + offset
	switch {
	case w.local:
		return t.local, address & dump.LocalMask, false
	case address < 1<<32 || address>>40 == privateAddress>>40:
		return t.private, address, false
	}
	return t.machine.global, address, true
}

// load reads a byte. IGC widens loads and hoists them, so one that finds nothing there is no fault.
func (t *thread) load(w window, offset uint64) cell {
	mem, address, _ := t.memoryAt(w, offset)
	if c, ok := mem[address]; ok {
		return c
	}
	return cell{dump.Noise(address), unwrittenMemory}
}

func (t *thread) store(w window, offset uint64, c cell, in *instruction) error {
	mem, address, global := t.memoryAt(w, offset)
	if _, exists := mem[address]; global && !exists && address-dump.PrintAddress >= printbuf.Size {
		return &FaultError{"a store outside every buffer"}
	}
	// Every thread has the hardware id 0, so its share is the first.
	if size := t.machine.binary.privateSize(); address>>40 == privateAddress>>40 && address-privateAddress >= uint64(size) {
		return &FaultError{fmt.Sprintf("a store to byte %d of private memory, of which .ze_info gives a thread %d", address-privateAddress, size)}
	}
	if len(mem) > maxPrivateBytes && !global {
		return unsupported("so much memory")
	}
	if mem[address] = c; global {
		t.machine.writers[address] = in
	}
	return nil
}
