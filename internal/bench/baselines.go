package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/batch"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/spirv"
	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// Where there is a choice, the baselines get the better of it. They are charged only for their
// tools, and never for the time that IGC hangs, which would measure nothing but these limits.
const (
	buildTimeout          = time.Second
	buildTimeoutPerKernel = 100 * time.Millisecond
)

// baselines compile the kernels that a trial kept.
type baselines struct {
	target     string
	pairs      []pair
	igc        *toolchain.IGC
	translator *spirv.Translator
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

func openBaselines(ctx context.Context, t trial) (*baselines, error) {
	translator, err := spirv.NewTranslator(spirv.Khronos, "")
	if err != nil {
		return nil, err
	}
	pairs, err := t.kept(ctx)
	if err != nil {
		return nil, err
	}
	igc, err := toolchain.OpenIGC(ctx, t.Toolchain)
	return &baselines{t.Target, pairs, igc, translator}, err
}

func (b *baselines) job(module []byte, build kernel.Build, kernels int) toolchain.Job {
	return toolchain.Job{
		SPIRV: module, Target: b.target, Options: build.Options, SIMD: build.SIMD,
		Timeout: buildTimeout + time.Duration(kernels)*buildTimeoutPerKernel,
	}
}

// sample returns n of the kernels, or all if there are no more: in order of size, the middle one
// of each of n equal parts. They come in the order in which they were tested.
func (b *baselines) sample(n int) []pair {
	n = min(n, len(b.pairs))
	bySize := slices.SortedStableFunc(slices.Values(b.pairs), func(x, y pair) int { return x.size - y.size })
	picked := make([]pair, n)
	for i := range picked {
		picked[i] = bySize[(2*i+1)*len(bySize)/(2*n)]
	}
	slices.SortFunc(picked, func(x, y pair) int { return x.number - y.number })
	return picked
}

// loop starts every tool anew for both sides of each kernel.
func (b *baselines) loop(ctx context.Context, pairs []pair) (cost, error) {
	spent := cost{kernels: len(pairs)}
	for _, p := range pairs {
		spent.instructions += p.size
		for side, c := range []*kernel.Case{p.off, p.on} {
			spent.sides++
			cpu, err := childCPU(func() error { return b.compileInNewProcesses(ctx, c) })
			failure, failed := errors.AsType[*toolchain.Failure](err)
			switch {
			case err != nil && !failed:
				return spent, err
			case failed && failure.Kind == toolchain.TimedOut:
				spent.leftOut++
				continue
			case side == 1 && p.on == p.off:
				spent.needless += cpu
			}
			spent.cpu += cpu
			spent.builds++
		}
	}
	return spent, nil
}

func (b *baselines) compileInNewProcesses(ctx context.Context, c *kernel.Case) error {
	translate := []string{"-", "-o", "-"}
	if version := c.Build.SPIRVVersion; version != "" {
		translate = append(translate, "--spirv-max-version="+version)
	}
	bitcode, err := runOnce(ctx, "llvm-as", []byte(c.Module.String()), "-", "-o", "-")
	if err != nil {
		return err
	}
	module, err := runOnce(ctx, "llvm-spirv", bitcode, translate...)
	if err != nil {
		return err
	}
	if _, err := runOnce(ctx, "spirv-val", module, "-"); err != nil {
		return err
	}
	job := b.job(module, c.Build, 1)
	job.Fresh = true
	_, err = b.igc.Compile(ctx, job)
	return err
}

func runOnce(ctx context.Context, name string, input []byte, args ...string) ([]byte, error) {
	tool, err := toolchain.FindTool(name)
	if err != nil {
		return nil, err
	}
	exit, err := tool.Run(ctx, toolchain.Command{Args: args, Stdin: input})
	if err != nil {
		return nil, err
	}
	return exit.Stdout, exit.Err(name)
}

// igcAlone builds every distinct side once, in batches that are as full as the kernels allow.
func (b *baselines) igcAlone(ctx context.Context, pairs []pair) (cost, error) {
	spent := cost{kernels: len(pairs)}
	var sides []*kernel.Case
	for _, p := range pairs {
		spent.instructions += p.size
		if sides = append(sides, p.off); p.on != p.off {
			sides = append(sides, p.on)
		}
	}
	spent.sides = len(sides)
	for _, group := range batch.Group(sides, difftest.DefaultBatchSize) {
		members := make([]*kernel.Case, len(group))
		for i, index := range group {
			members[i] = sides[index]
		}
		if err := b.build(ctx, members, &spent); err != nil {
			return spent, err
		}
	}
	return spent, nil
}

// build halves a batch until its parts build, and charges IGC's time for those alone.
func (b *baselines) build(ctx context.Context, cases []*kernel.Case, spent *cost) error {
	linked, _ := batch.Link(cases)
	var cpu time.Duration
	module, err := b.translator.Translate(ctx, []byte(linked.String()), cases[0].Build)
	if err == nil {
		cpu, err = childCPU(func() error {
			_, err := b.igc.Compile(ctx, b.job(module, cases[0].Build, len(cases)))
			return err
		})
	}
	switch _, failed := difftest.BuildFailure(err); {
	case err == nil:
		spent.cpu += cpu
		spent.builds++
	case !failed:
		return err
	case len(cases) == 1:
		spent.leftOut++
	default:
		if err := b.build(ctx, cases[:len(cases)/2], spent); err != nil {
			return err
		}
		return b.build(ctx, cases[len(cases)/2:], spent)
	}
	return nil
}
