package campaign

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/mutate"
)

// LoadSeeds returns each kernel of the files under dir, and names those that it cannot use.
func LoadSeeds(ctx context.Context, dir string, tester *difftest.Tester, warn Warn) ([]*mutate.Parent, error) {
	paths, err := casefile.List(dir, warn)
	if err != nil {
		return nil, fmt.Errorf("--seeds: %w", err)
	}
	options, device := casefile.Options{Inputs: 1}, tester.Device.Info()
	if options.FrontEnd.Target = device.Target; device.IGC != nil {
		options.FrontEnd.Toolchain = device.IGC.Toolchain
	}
	tester = tester.WithDevice(tester.Device)
	tester.Patient = true
	var seeds []*mutate.Parent
	for _, path := range paths {
		file, err := casefile.Open(ctx, path, nil, options)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil && file.Opaque != nil {
			err = file.Opaque.Why
		}
		if err != nil {
			warn("warning: skipping %s: %v", path, err)
			continue
		}
		for _, name := range file.Kernels(options) {
			if seed, err := loadSeed(ctx, tester, file, name, options); err != nil {
				warn("warning: skipping %s: %v", strings.TrimSpace(path+" "+name), err)
			} else {
				seeds = append(seeds, seed)
			}
		}
	}
	if len(seeds) == 0 {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("--seeds: %s holds no kernel that can be mutated", dir))
	}
	return seeds, nil
}

func loadSeed(ctx context.Context, tester *difftest.Tester, file *casefile.File, name string, options casefile.Options) (*mutate.Parent, error) {
	inputs, err := file.Inputs(name, options)
	if err != nil {
		return nil, err
	}
	seed, err := mutate.NewParent(inputs[0].Case)
	if err != nil {
		return nil, err
	}
	// Its mutants would all fail alike, and perhaps only for being meant for another GPU.
	sides, err := tester.BuildAlone(ctx, seed.Case)
	if err != nil {
		return nil, err
	}
	if side := sides[0]; !side.Built && side.Outcome != finding.CompilerCrash {
		return nil, fmt.Errorf("it does not build (%s: %s); `igcfuzz check` tells more", side.Outcome, side.Message)
	}
	return seed, nil
}
