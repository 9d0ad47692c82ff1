package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/internal/job/compare"
)

type compareFlags struct {
	device        testerFlags
	input         caseFlags
	base, changed string
	profile       string
	seed          uint64
	count         int
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:     "compare --base TOOLCHAIN --new TOOLCHAIN [FILE...]",
		Short:   "Run the same cases on two builds of IGC, and show what was fixed and what regressed",
		Long:    "Run the same cases on two builds of IGC: the given files, or else the corpus and generated kernels.",
		Example: "  igcfuzz compare --base bookworm --new current --device emu:tgllp",
	}
	f.device.registerDevice(cmd)
	f.input.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.base, "base", "", "the `toolchain` before the change")
	flags.StringVar(&f.changed, "new", "", "the `toolchain` after the change")
	flags.IntVar(&f.count, "count", 200, "generated kernels; with files, none unless this is given")
	flags.Uint64Var(&f.seed, "seed", 1, "the first generated kernel's seed")
	profileFlag(cmd, &f.profile)
	require(cmd, "base", "new")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		report, err := f.run(cmd, paths)
		if err == nil {
			err = printReport(cmd, report, *asJSON)
		}
		switch {
		case err != nil:
			return err
		case len(report.Regressed) > 0:
			return exitFailing
		case !report.Judged():
			return errors.New("no case got a verdict from both builds")
		}
		return nil
	}
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, paths []string) (*compare.Report, error) {
	if f.count < 0 {
		return nil, errors.New("--count must not be negative")
	}
	if len(paths) > 0 && !cmd.Flags().Changed("count") {
		f.count = 0
	}
	mask, err := recipe.Mask(f.profile, "")
	if err != nil {
		return nil, err
	}
	entries, err := f.entries(cmd, paths)
	if err != nil {
		return nil, err
	}
	f.device.Toolchain = f.base
	base, err := f.device.open(cmd)
	if err != nil {
		return nil, err
	}
	defer base.Close()
	f.device.Toolchain = f.changed
	changed, err := f.device.open(cmd)
	if err != nil {
		return nil, err
	}
	defer changed.Close()
	return compare.Run(cmd.Context(), base, changed, entries, mask, f.seed, f.count)
}

func (f *compareFlags) entries(cmd *cobra.Command, paths []string) (entries []corpus.Entry, err error) {
	if len(paths) == 0 {
		return corpus.All()
	}
	for _, path := range paths {
		file, err := f.input.load(cmd, path)
		if err != nil {
			return nil, err
		}
		entries = append(entries, corpus.Entry{Name: path, Case: file.Case})
	}
	return entries, nil
}
