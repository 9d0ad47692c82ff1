package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// runAlone builds every distinct side once. Sides wait for a full batch, unless they are the last.
func (b *baselines) runAlone(ctx context.Context, pairs []pair, last bool) error {
	for _, p := range pairs {
		b.alone.kernels++
		b.alone.instructions += p.size
		for _, side := range slices.Compact([]*kernel.Case{p.off, p.on}) {
			b.alone.sides++
			if err := b.charge(ctx, b.waiting.Add(side, side)); err != nil {
				return err
			}
		}
	}
	if !last {
		return nil
	}
	for rest := b.waiting.Next(); rest != nil; rest = b.waiting.Next() {
		if err := b.charge(ctx, rest); err != nil {
			return err
		}
	}
	return nil
}

// charge books one build of those of the cases that can be built.
func (b *baselines) charge(ctx context.Context, cases []*kernel.Case) error {
	if len(cases) == 0 {
		return nil
	}
	cpu, err := b.buildWarm(ctx, cases)
	if err == nil {
		b.alone.cpu += cpu
		b.alone.builds++
		return nil
	}
	if _, failed := difftest.BuildFailure(err); !failed {
		return err
	}
	rest, err := b.withoutCulprits(ctx, cases, err)
	if err != nil {
		return err
	}
	if b.alone.leftOut += len(cases) - len(rest); len(rest) < len(cases) {
		return b.charge(ctx, rest)
	}
	// They fail only together.
	return errors.Join(b.charge(ctx, cases[:len(cases)/2]), b.charge(ctx, cases[len(cases)/2:]))
}

const emptyKernel = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k() {
  ret void
}`

// buildWarm returns IGC's time for a batch. An empty kernel goes first, and pays for starting a compiler if none is running.
func (b *baselines) buildWarm(ctx context.Context, cases []*kernel.Case) (cpu time.Duration, err error) {
	linked, _ := batch.Link(cases)
	for _, text := range []string{emptyKernel, linked.String()} {
		module, err := b.tester.Translator.Translate(ctx, []byte(text), cases[0].Build)
		if err != nil {
			return 0, err
		}
		job := b.job(module, cases[0].Build, len(cases))
		job.Divisible = true
		if cpu, err = childCPU(func() error {
			_, err := b.igc.Compile(ctx, job)
			return err
		}); err != nil {
			return 0, err
		}
	}
	return cpu, nil
}

func (b *baselines) withoutCulprits(ctx context.Context, cases []*kernel.Case, failure error) (rest []*kernel.Case, err error) {
	if len(cases) == 1 {
		return nil, nil
	}
	if i, ok := difftest.Accused(failure, len(cases)); ok {
		return slices.Concat(cases[:i], cases[i+1:]), nil
	}
	sides, err := b.tester.RunSide(ctx, cases)
	for i, side := range sides {
		if side.Built {
			rest = append(rest, cases[i])
		}
	}
	return rest, err
}
