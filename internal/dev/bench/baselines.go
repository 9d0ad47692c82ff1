package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Where there is a choice, the baselines get the better of it. They are charged only for their
// tools, and never for the time that IGC hangs, which would measure nothing but these limits.
const (
	buildTimeout          = time.Second
	buildTimeoutPerKernel = 100 * time.Millisecond
)

// baselines compile a campaign's kernels in its pauses. The speed of a shared machine drifts, and so
// all three see the same drift.
type baselines struct {
	target string
	tester *difftest.Tester
	igc    *toolchain.IGC

	loopSample, aloneSample sample
	loop, alone             cost
	waiting                 batch.Queue[*kernel.Case] // for IGC alone
}

// A cost is what a baseline spent on some kernels.
type cost struct {
	kernels, sides int
	instructions   int // in the kernels, with flatten off
	cpu            time.Duration

	builds   int           // that count
	leftOut  int           // sides
	needless time.Duration // of cpu, on sides that flatten did not change
}

func openBaselines(ctx context.Context, o options) (*baselines, error) {
	tester, err := difftest.Open(ctx, difftest.Options{Device: "emu:" + o.Target, Toolchain: o.Toolchain})
	if err != nil {
		return nil, err
	}
	igc, err := toolchain.OpenIGC(ctx, o.Toolchain)
	if err != nil {
		return nil, errors.Join(err, tester.Close())
	}
	return &baselines{
		target: o.Target, tester: tester, igc: igc, waiting: batch.Queue[*kernel.Case]{Size: difftest.DefaultBatchSize},
		loopSample: sample{size: o.sample, of: o.Kernels}, aloneSample: sample{size: o.aloneSample, of: o.Kernels},
	}, nil
}

func (b *baselines) close() {
	b.igc.Close()
	_ = b.tester.Close() // an emulator has nothing to lose
}

// add gives each baseline its share of some more kernels.
func (b *baselines) add(ctx context.Context, pairs []pair) error {
	if err := b.runLoop(ctx, b.loopSample.pick(pairs)); err != nil {
		return fmt.Errorf("the loop: %w", err)
	}
	if err := b.runAlone(ctx, b.aloneSample.pick(pairs), b.aloneSample.seen == b.aloneSample.of); err != nil {
		return fmt.Errorf("IGC alone: %w", err)
	}
	return nil
}

func (b *baselines) job(module []byte, build kernel.Build, kernels int) igc.Job {
	return igc.Job{
		SPIRV: module, Target: b.target, Options: build.Options, SIMD: build.SIMD,
		Timeout: buildTimeout + time.Duration(kernels)*buildTimeoutPerKernel,
	}
}

// A sample picks kernels at even steps through each chunk in order of size. The steps run on from
// chunk to chunk, so that the largest kernels get their turn too.
type sample struct {
	size, of int
	seen     int
}

// pick returns the kernels in the order in which they were tested.
func (s *sample) pick(pairs []pair) (picked []pair) {
	due := func() int { return (s.seen*s.size + s.of/2) / s.of }
	for _, p := range slices.SortedStableFunc(slices.Values(pairs), func(x, y pair) int { return x.size - y.size }) {
		before := due()
		if s.seen++; due() > before {
			picked = append(picked, p)
		}
	}
	slices.SortFunc(picked, func(x, y pair) int { return x.number - y.number })
	return picked
}
