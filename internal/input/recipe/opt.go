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
	if len(cases) == 0 {
		return nil, nil
	}
	linked, _ := batch.Link(cases)
	text, err := spirv.Optimize(ctx, []byte(linked.String()), pipeline)
	if _, failed := errors.AsType[*process.Failure](err); err != nil && !failed {
		return nil, err
	}
	var optimized []*kernel.Case
	if err == nil {
		optimized, err = unlink(text, cases)
	}
	if err != nil {
		return runOptOnHalves(ctx, cases, pipeline)
	}
	for i, c := range cases {
		if optimized[i].Validate() != nil || difftest.SameMeaning(c, optimized[i]) != nil {
			optimized[i] = nil
		}
	}
	return optimized, nil
}

func unlink(text []byte, cases []*kernel.Case) ([]*kernel.Case, error) {
	linked, err := ir.Parse("opt output", text)
	if err != nil {
		return nil, err
	}
	return batch.Unlink(linked, cases)
}

// runOptOnHalves isolates a case that opt crashes on, or turns into something that we cannot read.
func runOptOnHalves(ctx context.Context, cases []*kernel.Case, pipeline string) ([]*kernel.Case, error) {
	if len(cases) == 1 {
		return []*kernel.Case{nil}, nil
	}
	first, err := RunOpt(ctx, cases[:len(cases)/2], pipeline)
	if err != nil {
		return nil, err
	}
	second, err := RunOpt(ctx, cases[len(cases)/2:], pipeline)
	if err != nil {
		return nil, err
	}
	return append(first, second...), nil
}
