package main

import (
	"context"
	"errors"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// runLoop starts every tool anew for both sides of each kernel.
func (b *baselines) runLoop(ctx context.Context, pairs []pair) error {
	spent := &b.loop
	spent.kernels += len(pairs)
	for _, p := range pairs {
		spent.instructions += p.size
		for side, c := range []*kernel.Case{p.off, p.on} {
			spent.sides++
			cpu, err := childCPU(func() error { return b.compileInNewProcesses(ctx, c) })
			failure, failed := errors.AsType[*process.Failure](err)
			switch {
			case err != nil && !failed:
				return err
			case failed && failure.Kind == process.TimedOut:
				spent.leftOut++
				continue
			case side == 1 && p.on == p.off:
				spent.needless += cpu
			}
			spent.cpu += cpu
			spent.builds++
		}
	}
	return nil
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
	exit, err := tool.Run(ctx, process.Command{Args: args, Stdin: input})
	if err != nil {
		return nil, err
	}
	return exit.Stdout, exit.Err(name)
}
