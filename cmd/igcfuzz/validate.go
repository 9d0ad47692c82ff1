package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/job/validate"
)

func newValidateCommand() *cobra.Command {
	var device testerFlags
	var config validate.Config
	cmd := &cobra.Command{
		Use:   "validate [FILE|DIR...]",
		Short: "Judge a pass that does flatten's job, or any other workaround",
		Example: `  igcfuzz validate --pass 'julia flatten.jl'
  igcfuzz validate --then instcombine
  igcfuzz validate --workaround --pass 'igcfuzz rewrite split-stores -' kernels/`,
	}
	device.register(cmd)
	device.registerPass(cmd)
	flags := cmd.Flags()
	flags.StringVar(&config.BasePass, "base-pass", "", "the pass before the change, a shell `command` (default: the built-in flatten)")
	flags.StringVar(&config.Then, "then", "", "opt `passes` to run after the pass, such as instcombine or 'default<O2>'")
	flags.IntVar(&config.Count, "count", 200, "generated kernels, beside the corpus")
	flags.Uint64Var(&config.Seed, "seed", 1, "the first generated kernel's seed")
	profileFlag(cmd, &config.Profile)
	flags.BoolVar(&config.Workaround, "workaround", false, "judge any pass that keeps the meaning: do not ask whether it flattens, and compare with no pass")
	noDevice := flags.Bool("no-device", false, "ask only what needs no GPU compiler")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if config.Count < 0 {
			return errors.New("--count must not be negative")
		}
		config.Pass, config.PassTimeout, config.Log = device.pass.Line, device.pass.Timeout, logger(cmd)
		if config.Kernels, err = casefile.Collect(cmd.Context(), paths, config.Log); err != nil {
			return err
		}
		if !*noDevice {
			config.OpenTester = func() (*difftest.Tester, error) { return device.open(cmd) }
		}
		report, err := validate.Run(cmd.Context(), config)
		if err := errors.Join(err, printReport(cmd, report, *asJSON)); err != nil || report.Accepted {
			return err
		}
		return exitFailing
	}
	return cmd
}
