// Package recipe makes a campaign's kernel from its origin: a seed, a feature mask and rewrites.
package recipe

import (
	"context"
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/batch"
	"github.com/igcfuzz/igcfuzz/internal/spirv"
	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
)

// Optimizer is the name, among an origin's rewrites, of LLVM's own -O2 pipeline.
const Optimizer = "opt-O2"

// Rebuild returns the kernel that an origin describes.
func Rebuild(ctx context.Context, origin finding.Origin) (*kernel.Case, error) {
	mask, err := gen.ParseFeatures(origin.Features, gen.DefaultFeatures())
	if err != nil {
		return nil, err
	}
	generated, err := gen.Generate(origin.Seed, mask)
	if err != nil {
		return nil, err
	}
	return Rewrite(ctx, generated.Case, origin.Rewrites)
}

// Rewrite applies the named rewrites to a copy of c, in order.
func Rewrite(ctx context.Context, c *kernel.Case, names []string) (*kernel.Case, error) {
	c = c.Clone()
	for _, name := range names {
		if name == Optimizer {
			optimized, err := Optimize(ctx, []*kernel.Case{c})
			if err != nil {
				return nil, err
			}
			c = optimized[0]
			continue
		}
		pass, ok := passes.Find(name)
		if !ok {
			return nil, fmt.Errorf("no rewrite is named %q: `igcfuzz rewrite --list` names them", name)
		}
		pass.Run(c.Module)
	}
	return c, nil
}

// Optimize runs LLVM's -O2 on the cases, as front ends do. A case stays as it is unless the oracle
// finds the result equal to it: LLVM may rely on rules, such as freeze's, that SPIR-V lacks.
func Optimize(ctx context.Context, cases []*kernel.Case) ([]*kernel.Case, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	linked, _ := batch.Link(cases)
	text, err := spirv.Optimize(ctx, []byte(linked.String()), "default<O2>")
	if _, failed := errors.AsType[*toolchain.Failure](err); err != nil && !failed {
		return nil, err
	}
	var optimized []*kernel.Case
	if err == nil {
		optimized, err = unlink(text, cases)
	}
	if err != nil {
		return optimizeHalves(ctx, cases)
	}
	for i, c := range cases {
		if !sameMeaning(c, optimized[i]) {
			optimized[i] = c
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

// optimizeHalves isolates a case that opt crashes on, or turns into something that we cannot read.
func optimizeHalves(ctx context.Context, cases []*kernel.Case) ([]*kernel.Case, error) {
	if len(cases) == 1 {
		return []*kernel.Case{cases[0]}, nil
	}
	first, err := Optimize(ctx, cases[:len(cases)/2])
	if err != nil {
		return nil, err
	}
	second, err := Optimize(ctx, cases[len(cases)/2:])
	return append(first, second...), err
}

func sameMeaning(before, after *kernel.Case) bool {
	want, err := oracle.Run(before, oracle.Options{})
	if err != nil || after.Validate() != nil {
		return false
	}
	got, err := oracle.Run(after, oracle.Options{})
	return err == nil && oracle.Refines(want, got) == nil
}
