package runner

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

// OpenCoverage returns a map for the traces of a device's builds, which the caller closes, or says why there can be none.
func OpenCoverage(ctx context.Context, device Device) (*coverage.Map, error) {
	var b oclocBuilder
	if e, ok := unwrap(device).(*emulator); ok {
		b, _ = e.builder.(oclocBuilder)
	}
	if b.igc == nil {
		return nil, errors.New("only ocloc's builds for --device emu:TARGET are measured, and not a driver's")
	}
	var tables string
	if cache, err := toolchain.CacheDir(); err == nil {
		tables = filepath.Join(cache, "blocks")
	}
	m, err := coverage.Open(b.igc.Library, b.igc.LibraryHash, tables)
	if err != nil {
		return nil, err
	}
	if err := b.igc.TryCoverage(ctx, m, b.target.Name); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}
