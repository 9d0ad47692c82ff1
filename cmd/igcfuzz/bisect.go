package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/job/compare"
)

// To `git bisect run`, 125 skips a commit, 128 and up end the bisection, and the rest mean "bad".
const (
	exitSkipCommit  exitStatus = 125
	exitAbortBisect exitStatus = 130
)

// bisectFlags turn check into a test for `git bisect run`.
type bisectFlags struct {
	enabled       bool
	side, outcome string
}

func (f *bisectFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.enabled, "bisect", false, "exit as git bisect run wants: 0 if right, 1 for the same bug, 125 for anything else")
	flags.StringVar(&f.side, "side", "off", "with --bisect: look at the side with flatten off or on")
	flags.StringVar(&f.outcome, "outcome", "", "with --bisect: how the bug shows, such as mismatch (default: as in the finding beside FILE, or as with toolchain current)")
	complete(cmd, "side", "off", "on")
}

func (f *bisectFlags) run(cmd *cobra.Command, device *testerFlags, input *caseFlags, paths []string) error {
	if len(paths) != 1 || f.side != "off" && f.side != "on" {
		return errors.New("--bisect takes one file, and --side off or --side on")
	}
	file, err := input.load(cmd, paths[0])
	if err != nil {
		return err
	}
	tester, err := device.open(cmd)
	if err != nil {
		return err
	}
	defer tester.Close()
	bisection := compare.Bisection{Path: paths[0], File: file, On: f.side == "on", Outcome: finding.Outcome(f.outcome), Options: device.Options}
	bad, err := bisection.HasBug(cmd.Context(), tester)
	if err != nil {
		return err
	}
	if bad {
		fmt.Fprintf(cmd.OutOrStdout(), "%s: bad\n", paths[0])
		return exitFailing
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s: good\n", paths[0])
	return nil
}

// statusForError returns the exit status of a command that could not do its job.
func statusForError(cmd *cobra.Command, interrupted bool) exitStatus {
	switch bisecting, _ := cmd.Flags().GetBool("bisect"); {
	case !bisecting:
		return exitUnable
	case interrupted:
		return exitAbortBisect
	}
	return exitSkipCommit
}
