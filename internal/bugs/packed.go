package bugs

import (
	"bytes"
	"compress/flate"
	"io"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// A PackedFailure is a failure that may wait all night. Its cases are compressed text, which takes a fraction of the memory.
type PackedFailure struct {
	rest                  Failure
	compiled, unflattened []byte
}

// Pack returns f without its cases' IR and its blame.
func (f Failure) Pack() PackedFailure {
	p := PackedFailure{compiled: pack(f.Case)}
	if f.Unflattened != nil {
		p.unflattened = pack(f.Unflattened)
	}
	f.Case, f.Unflattened, f.blamed = nil, nil, nil
	p.rest = f
	return p
}

// Unpack undoes Pack.
func (p PackedFailure) Unpack() (f Failure, err error) {
	f = p.rest
	if f.Case, err = unpack(p.compiled); err == nil && p.unflattened != nil {
		f.Unflattened, err = unpack(p.unflattened)
	}
	return f, err
}

func pack(c *kernel.Case) []byte {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression) // the level is valid, and a buffer takes any write
	_, _ = w.Write(c.Marshal())
	_ = w.Close()
	return bytes.Clone(packed.Bytes())
}

func unpack(packed []byte) (*kernel.Case, error) {
	text, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
	if err != nil {
		return nil, err
	}
	return kernel.Parse("a kept failure", text)
}
