package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/bundle"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
	"github.com/igcfuzz/igcfuzz/reports"
)

type fuzzFlags struct {
	device testerFlags
	config campaign.Config
	seed   uint64
	shard  string
	known  []string
	db     string

	coverage bool
	feedback bool
	seeds    string
}

// maxJobs is more than any host has cores. Each job holds a compiler or two.
const maxJobs = 4096

func newFuzzCommand() *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Generate and test kernels, and keep one minimal finding for each bug",
		Long: `Generate and test kernels, and keep one minimal finding for each bug.

The exit status is 1 only for a finding that is not a known bug, or a fixed one that is back.`,
		Example: `  igcfuzz fuzz --seed 1 --count 200
  igcfuzz fuzz --duration 8h --db bugs --out tonight`,
		Args: cobra.NoArgs,
	}
	f.device.register(cmd)
	f.device.registerPass(cmd)
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 0, "the campaign's seed (default: picked at random, and printed)")
	flags.IntVar(&f.config.Count, "count", 0, fmt.Sprintf("kernels to test, in all shards together (default %d, unless --duration is given)", campaign.DefaultCount))
	flags.DurationVar(&f.config.Duration, "duration", 0, "stop after this long, reduction included, such as 10m or 8h")
	flags.IntVar(&f.config.Jobs, "jobs", 0, "workers (default: one for each core)")
	flags.StringVar(&f.config.Out, "out", "igcfuzz-out", "the `directory` for findings and reports; it must be new or empty")
	flags.StringVar(&f.shard, "shard", "", "test part `I/N` of the seeds; I counts from 1")
	flags.BoolVar(&f.config.Resume, "resume", false, "go on with the campaign in --out, if it holds one")
	profileFlag(cmd, &f.config.Profile)
	flags.StringVar(&f.config.Features, "features", "", "generator features to turn on or off, such as calls,-half (gen --list-features names them)")
	flags.StringVar(&f.db, "db", "", "a database `directory`: its bugs are known, and the campaign is recorded in it")
	flags.StringArrayVar(&f.known, "known", nil, "a `directory` of findings to treat as known bugs; may be repeated")
	flags.BoolVar(&f.config.NoBuiltinKnown, "no-builtin-known", false, "do not treat the built-in bugs as known")
	flags.IntVar(&f.config.MaxHangs, "max-hangs", 3, "hangs and faults of a real device to put up with before giving up")
	flags.BoolVar(&f.coverage, "coverage", false, "measure which of IGC's blocks run (default: from 1000 kernels or a minute up; --coverage=false turns it off)")
	flags.BoolVar(&f.feedback, "feedback", false, "pick and mutate kernels by what reaches new blocks of IGC (default: with coverage, no --count and an hour or more; --feedback=false turns it off)")
	flags.StringVar(&f.seeds, "seeds", "", "a `directory` of your own kernels to mutate, in any form that check reads")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return f.run(cmd, *asJSON) }
	return cmd
}

func (f *fuzzFlags) run(cmd *cobra.Command, asJSON bool) error {
	config, err := f.parse(cmd)
	if err != nil {
		return err
	}
	if config.Tester, err = f.device.open(cmd); err != nil {
		return err
	}
	defer config.Tester.Close()
	if cmd.Flags().Changed("seeds") {
		if config.Seeds, err = campaign.LoadSeeds(cmd.Context(), f.seeds, config.Tester, logger(cmd)); err != nil {
			return err
		}
	}
	publisher := &bundle.Publisher{Tester: config.Tester, Out: config.Out}
	defer publisher.Close()
	config.Publish = publisher.Publish

	meter := newMeter(cmd.ErrOrStderr())
	config.Log, config.Progress = meter.log, meter.update
	result, err := campaign.Run(cmd.Context(), config)
	meter.close()
	if result == nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("interrupted: `igcfuzz fuzz --resume` with the same flags goes on from %s", config.Out)
	}
	if err := errors.Join(err, reportCampaign(cmd, config.Out, result, asJSON)); err != nil {
		return err
	}
	if result.NewFindings() > 0 {
		return exitFailing
	}
	return nil
}

func (f *fuzzFlags) parse(cmd *cobra.Command) (config campaign.Config, err error) {
	config, flags := f.config, cmd.Flags()
	for name, value := range map[string]int{"count": config.Count, "jobs": config.Jobs, "duration": int(config.Duration)} {
		if flags.Changed(name) && value <= 0 {
			return config, fmt.Errorf("--%s must be above zero", name)
		}
	}
	if config.Jobs > maxJobs {
		return config, fmt.Errorf("--jobs must be at most %d", maxJobs)
	}
	if config.MaxHangs < 0 {
		return config, errors.New("--max-hangs must not be negative")
	}
	switch {
	case f.feedback && flags.Changed("coverage") && !f.coverage:
		return config, errors.New("--feedback needs coverage: leave out --coverage=false")
	case f.coverage || f.feedback:
		config.Coverage = campaign.Always
	case !flags.Changed("coverage"):
		config.Coverage = campaign.IfLong
	}
	if f.feedback {
		config.Feedback = campaign.Always
	} else if !flags.Changed("feedback") {
		config.Feedback = campaign.IfLong
	}
	if flags.Changed("seed") {
		config.Seed = &f.seed
	}
	if flags.Changed("shard") {
		if config.Shard, config.Shards, err = parseShard(f.shard); err != nil {
			return config, err
		}
	}
	if flags.Changed("db") {
		if within(config.Out, f.db) || within(f.db, config.Out) {
			return config, errors.New("--db and --out must be directories apart from each other")
		}
		if config.Database, err = createDatabase(cmd, f.db); err != nil {
			return config, err
		}
	}
	config.Known, err = campaign.KnownBugs(f.known, !config.NoBuiltinKnown && config.Database == nil, config.Out, logger(cmd))
	return config, err
}

func within(path, dir string) bool {
	path, _ = filepath.Abs(path) // it fails only with no working directory, and so would the campaign
	dir, _ = filepath.Abs(dir)
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func parseShard(text string) (shard, shards int, err error) {
	before, after, _ := strings.Cut(text, "/")
	shard, shardErr := strconv.Atoi(before)
	shards, err = strconv.Atoi(after)
	if shardErr != nil || err != nil || shard < 1 || shard > shards {
		return 0, 0, fmt.Errorf("--shard %q: want I/N with I from 1 to N, such as 2/4", text)
	}
	return shard, shards, nil
}

func printCampaign(cmd *cobra.Command, dir string, result *campaign.Result, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, result)
	}
	return reports.WriteCampaign(cmd.OutOrStdout(), dir, result.Summary, result.Findings)
}
