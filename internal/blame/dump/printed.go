package dump

import (
	"encoding/binary"

	"github.com/igcfuzz/igcfuzz/internal/printbuf"
)

// Printed is the text of a launch's printf calls, or why its records have none.
type Printed struct {
	Text string
	Err  error
}

// ReadPrinted decodes the buffer at PrintAddress. byteAt reports false where nothing was ever put.
func ReadPrinted(byteAt func(address uint64) (byte, bool)) Printed {
	read := func(n int) []byte {
		data := make([]byte, n)
		for i := range data {
			var ok bool
			if data[i], ok = byteAt(PrintAddress + uint64(i)); !ok {
				data[i] = Noise(uint64(i))
			}
		}
		return data
	}
	used := int(binary.LittleEndian.Uint32(read(4)))
	text, err := printbuf.Text(read(min(max(used, 4), printbuf.Size)), func(address uint64) (string, bool) {
		for text := []byte{}; address >= ConstantAddress; address++ {
			b, ok := byteAt(address)
			if b == 0 || !ok {
				return string(text), ok
			}
			text = append(text, b)
		}
		return "", false
	})
	return Printed{text, err}
}
