package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/inorder"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// A replayLine is a line of `check --json`, with the verdict on record for the same IGC, target, translator and driver.
type replayLine struct {
	checkLine
	Recorded finding.Verdict `json:"recorded,omitempty"`
	// RecordedWith is ocloc where the driver has no record of its own.
	RecordedWith string `json:"recorded_with,omitempty"`
}

func newReplayCommand() *cobra.Command {
	var device testerFlags
	cmd := &cobra.Command{
		Use:   "replay [DIR]",
		Short: "Check the built-in corpus, or a directory of cases or findings",
		Args:  cobra.MaximumNArgs(1),
	}
	device.register(cmd)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		entries, err := corpus.All()
		if len(args) == 1 {
			entries, err = casefile.LoadDir(cmd.Context(), args[0])
		}
		if err != nil {
			return err
		}
		return replay(cmd, &device, entries, *asJSON)
	}
	return cmd
}

func replay(cmd *cobra.Command, device *testerFlags, entries []corpus.Entry, asJSON bool) error {
	tester, err := device.open(cmd)
	if err != nil {
		return err
	}
	defer tester.Close()
	setup := tester.Environment(cmd.Context()).Setup()
	seen := map[exitStatus]int{}
	err = inorder.Map(cmd.Context(), entries, func(ctx context.Context, entry corpus.Entry) replayLine {
		result, err := tester.Check(ctx, entry.Case)
		if err != nil {
			return replayLine{checkLine: checkLine{File: entry.Name, Error: err.Error()}}
		}
		line := replayLine{checkLine: checkLine{File: entry.Name, Result: &result}}
		if recorded, ok := entry.Observations.In(setup); ok {
			line.Recorded = recorded.Verdict()
			if recorded.Setup != setup {
				line.RecordedWith = "ocloc"
			}
		}
		return line
	}, func(line replayLine) error {
		if line.Result == nil {
			return fmt.Errorf("%s: %s", line.File, line.Error)
		}
		seen[line.status()]++
		return line.print(cmd, asJSON)
	})
	// A case that the device cannot run is no reason to doubt the verdicts on the others.
	switch {
	case err != nil:
		return err
	case seen[exitFailing] > 0:
		return exitFailing
	case seen[exitUnable] == len(entries):
		return exitUnable
	}
	return nil
}

func (line replayLine) print(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, line)
	}
	text := line.File + ": " + line.Brief()
	switch {
	case line.Recorded == "" || line.Recorded == line.Verdict:
	case line.RecordedWith != "":
		text += fmt.Sprintf("; %s with %s", line.Recorded, line.RecordedWith)
	default:
		text += fmt.Sprintf("; CHANGED from %s", line.Recorded)
	}
	return quote.WritePrintable(cmd.OutOrStdout(), text+"\n")
}
