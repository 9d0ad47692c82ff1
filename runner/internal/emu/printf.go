package emu

import (
	"bytes"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/printbuf"
	"github.com/igcfuzz/igcfuzz/internal/zebin"
)

// mayPrint reports whether the kernel is given the printf buffer, or calls functions that find it themselves.
func (k *Kernel) mayPrint() bool {
	return k.info.Env.StackCalls && k.hasStrings ||
		slices.ContainsFunc(k.info.Payload, func(arg zebin.Argument) bool { return arg.Type == "printf_buffer" })
}

func newPrintBuffer() *region {
	r := &region{name: "the printf buffer", base: printAddress, data: make([]byte, printbuf.Size), edge: unknown}
	fillNoise(r.data, 0)
	copy(r.data, printbuf.Empty())
	return r
}

// printed returns the text that the driver would print after the launch.
func (m *machine) printed() (string, *Error) {
	if m.printBuffer == nil {
		return "", nil
	}
	text, err := printbuf.Text(m.printBuffer.data, func(address uint64) (string, bool) {
		r := &m.kernel.data[constants]
		text, _, found := bytes.Cut(r.data[min(address-r.base, uint64(len(r.data))):], []byte{0})
		return string(text), found
	})
	switch {
	case errors.Is(err, printbuf.ErrCorrupt):
		return "", &Error{Kind: Fault, Reason: err.Error()}
	case err != nil:
		return "", unsupported("%v", err)
	}
	return text, nil
}
