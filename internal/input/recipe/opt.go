package recipe

import (
	"cmp"
	"context"
	"errors"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Optimize runs LLVM's -O2 on the cases, as front ends do. A case stays as it is where RunOpt has no result.
func Optimize(ctx context.Context, cases []*kernel.Case) ([]*kernel.Case, error) {
	optimized, err := RunOpt(ctx, cases, "default<O2>")
	for i := range optimized {
		optimized[i] = cmp.Or(optimized[i], cases[i])
	}
	return optimized, err
}

// RunOpt runs a pipeline of LLVM's on the cases. A result is nil unless the oracle finds it equal
// to its case: LLVM may rely on rules, such as freeze's, that SPIR-V lacks.
func RunOpt(ctx context.Context, cases []*kernel.Case, pipeline string) ([]*kernel.Case, error) {
	return batch.Apply(cases, func(part []*kernel.Case) ([]*kernel.Case, bool, error) {
		linked, _ := batch.Link(part)
		text, err := spirv.Optimize(ctx, []byte(linked.String()), pipeline)
		if err != nil && !errors.As(err, new(*process.Failure)) {
			return nil, false, err
		}
		var optimized []*kernel.Case
		if err == nil {
			linked, err = ir.Parse("opt output", text)
		}
		if err == nil {
			optimized, err = batch.Unlink(linked, part)
		}
		for i := range optimized {
			if optimized[i].Validate() != nil || difftest.SameMeaning(part[i], optimized[i]) != nil {
				optimized[i] = nil
			}
		}
		return optimized, err == nil, nil // opt may crash on a case, or write what we cannot read
	})
}
