package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/internal/job/advise"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
	"github.com/igcfuzz/igcfuzz/passes"
)

type adviseFlags struct {
	device              testerFlags
	devices, toolchains []string
	start               []string
	profile, features   string
	seed                uint64
	count               int
	page                string
}

// maxAdvised bounds --count, since all the kernels are held at once.
const maxAdvised = 20_000

func newAdviseCommand() *cobra.Command {
	var f adviseFlags
	cmd := &cobra.Command{
		Use:   "advise [FILE|DIR...]",
		Short: "Find a short chain of cures that leaves the fewest failures",
		Long: `Find a short chain of cures that leaves the fewest failures, on your kernels or on generated ones.

The search sees half of the kernels, and the report is on the other half.`,
		Example: `  igcfuzz advise kernels/ --translator llvm --html advice.html
  igcfuzz advise --profile aggregates --device emu:tgllp --toolchain current --toolchain legacy`,
	}
	flags := cmd.Flags()
	f.device.registerBuild(cmd)
	flags.StringArrayVar(&f.devices, "device", []string{"auto"}, "where kernels run, as for check; may be repeated")
	flags.StringArrayVar(&f.toolchains, "toolchain", nil, "which IGC, as for check; may be repeated, and each runs on each device")
	flags.StringSliceVar(&f.start, "shipped", []string{bugs.FlattenName}, "the `cures` that the front end has already, which start the chain")
	profileFlag(cmd, &f.profile)
	flags.StringVar(&f.features, "features", "", "generator features to turn on or off, as for fuzz")
	flags.IntVar(&f.count, "count", 500, "kernels to generate, if no file is given")
	flags.Uint64Var(&f.seed, "seed", 1, "the first generated kernel's seed")
	flags.StringVar(&f.page, "html", "", "also write a page with a plot to this `file`")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		report, err := f.run(cmd, paths)
		if err != nil {
			return err
		}
		if err := printReport(cmd, report, *asJSON); err != nil || f.page == "" {
			return err
		}
		var page bytes.Buffer
		if err := report.WritePage(&page); err != nil {
			return err
		}
		return renameio.WriteFile(f.page, page.Bytes(), 0o666)
	}
	return cmd
}

func (f *adviseFlags) check(cmd *cobra.Command, paths []string) error {
	for _, name := range f.start {
		if _, ok := passes.Find(name); !ok {
			return fmt.Errorf("--shipped: no cure is named %q (see `igcfuzz rewrite --list`)", name)
		}
	}
	if f.count < 1 || f.count > maxAdvised {
		return fmt.Errorf("--count must be from 1 to %d", maxAdvised)
	}
	if len(paths) > 0 && slices.ContainsFunc([]string{"count", "seed", "profile", "features"}, cmd.Flags().Changed) {
		return errors.New("--count, --seed, --profile and --features choose generated kernels, and cannot go with files")
	}
	return nil
}

func (f *adviseFlags) run(cmd *cobra.Command, paths []string) (*advise.Report, error) {
	mask, err := recipe.Mask(f.profile, f.features)
	if err := errors.Join(err, f.check(cmd, paths)); err != nil {
		return nil, err
	}
	config := advise.Config{Start: f.start, Log: logger(cmd)}
	if config.Kernels, err = casefile.Collect(cmd.Context(), paths, logger(cmd)); err != nil {
		return nil, err
	}
	if config.Known, err = campaign.KnownBugs(nil, true, "", logger(cmd)); err != nil {
		return nil, err
	}
	if len(f.toolchains) == 0 {
		f.toolchains = []string{""}
	}
	for _, f.device.Device = range f.devices {
		for _, f.device.Toolchain = range f.toolchains {
			tester, err := f.device.open(cmd)
			if err != nil {
				return nil, err
			}
			defer tester.Close()
			tester.TrustIR = len(paths) == 0
			config.Testers, mask = append(config.Testers, tester), recipe.ForDevice(mask, tester.Device.Info())
		}
	}
	for i := 0; len(paths) == 0 && i < f.count; i++ {
		entry, err := recipe.Entry(f.seed+uint64(i), mask)
		if err != nil {
			return nil, err
		}
		config.Kernels = append(config.Kernels, casefile.Kernel{Name: entry.Name, Inputs: []difftest.Input{{Case: entry.Case}}})
	}
	return advise.Run(cmd.Context(), config)
}
