package clsource

import (
	"context"
	"fmt"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// KeepsMeaning returns nil if the oracle finds that module, which a front end has made of c's source, is
// defined on c's input and gives c's output. It does not ask spirv-val, which rejects much of what Intel's
// front end writes, such as any kernel with a local variable.
func KeepsMeaning(ctx context.Context, c *kernel.Case, module []byte) error {
	text, err := spirv.ToLLVM(ctx, module, "--spirv-target-env=CL2.0")
	if err != nil {
		return err
	}
	read, err := kernel.Parse("the front end's output", text)
	if err != nil {
		return err
	}
	// The front end turns a memset into a copy from a nameless array of bytes, and forgets to align that.
	for _, g := range read.Module.Globals {
		if g.Space == ir.SpaceConstant && g.Align == 0 {
			g.Align = kernel.BufferAlign
		}
	}
	compiled := c.WithModule(read.Module)
	if err := compiled.Validate(); err != nil {
		return fmt.Errorf("the launch does not fit it: %w", err)
	}
	return difftest.SameMeaning(c, compiled)
}
