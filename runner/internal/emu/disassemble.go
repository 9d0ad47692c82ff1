package emu

import (
	"context"
	"errors"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/runner/internal/listing"
)

// Disassemble sets the kernels' Listings, with one run of iga64 unless it fails. A kernel that it
// cannot read gets none.
func (t *Target) Disassemble(ctx context.Context, iga *toolchain.Tool, kernels []*Kernel) error {
	var pieces [][]byte
	for _, k := range kernels {
		pieces = append(pieces, k.code...)
	}
	if len(pieces) == 0 {
		return nil
	}
	listings, err := t.runDisassembler(ctx, iga, pieces)
	switch {
	case err != nil:
		return err
	case len(listings) == len(pieces):
		for _, k := range kernels {
			k.Listings, listings = listings[:len(k.code)], listings[len(k.code):]
		}
	case len(kernels) > 1:
		middle := len(kernels) / 2
		return errors.Join(t.Disassemble(ctx, iga, kernels[:middle]), t.Disassemble(ctx, iga, kernels[middle:]))
	}
	return nil
}

// runDisassembler returns no listings if iga64 refuses the code.
func (t *Target) runDisassembler(ctx context.Context, iga *toolchain.Tool, pieces [][]byte) ([]string, error) {
	args := append(listing.Flags(), "-p="+t.Platform)
	for i := range pieces {
		args = append(args, process.FilePath(i))
	}
	exit, err := iga.Run(ctx, process.Command{Args: args, Files: pieces})
	if err == nil {
		err = exit.Err(iga.Name)
	}
	if refusal := (*process.Failure)(nil); errors.As(err, &refusal) {
		return nil, nil
	}
	return listing.Split(string(exit.Stdout)), err
}
