package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/inorder"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/reports"
)

// A checkLine is one line of `check --json`. It has a result or an error.
type checkLine struct {
	File string `json:"file"`
	*finding.Result
	Error string `json:"error,omitempty"`
}

func newCheckCommand() *cobra.Command {
	var device testerFlags
	var input caseFlags
	var bisect bisectFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Tell whether IGC miscompiles a kernel (.ll, .bc or .spv; - is standard input)",
		Example: `  igcfuzz check repro.ll
  igcfuzz check --device emu:tgllp --global 64 --arg n=64 theirs.spv`,
		Args: cobra.MinimumNArgs(1),
	}
	device.register(cmd)
	device.registerPass(cmd)
	input.register(cmd)
	bisect.register(cmd)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if bisect.enabled {
			return bisect.run(cmd, &device, &input, paths)
		}
		tester, err := device.open(cmd)
		if err != nil {
			return err
		}
		defer tester.Close()
		var status exitStatus
		err = inorder.Map(cmd.Context(), paths, func(ctx context.Context, path string) checkLine {
			result, err := checkFile(ctx, cmd, tester, &input, path)
			if err != nil {
				return checkLine{File: path, Error: err.Error()}
			}
			return checkLine{File: path, Result: &result}
		}, func(line checkLine) error {
			status = max(status, line.status())
			return line.print(cmd, *asJSON)
		})
		if err != nil {
			return err
		}
		return status.orNil()
	}
	return cmd
}

func checkFile(ctx context.Context, cmd *cobra.Command, tester *difftest.Tester, input *caseFlags, path string) (finding.Result, error) {
	file, err := input.load(cmd, path)
	if unjudgeable, ok := errors.AsType[*casefile.UnjudgeableError](err); ok {
		return unjudgeable.Result(), nil
	}
	if err != nil {
		return finding.Result{}, err
	}
	return tester.CheckSPIRV(ctx, file.Case, file.SPIRV)
}

func (line checkLine) status() exitStatus {
	switch {
	case line.Result == nil || line.Verdict == finding.Inconclusive:
		return exitUnable
	case line.Verdict.Fails():
		return exitFailing
	}
	return 0
}

func (line checkLine) print(cmd *cobra.Command, asJSON bool) error {
	if line.Result == nil {
		logf(cmd, "igcfuzz: %s", line.Error)
	}
	switch {
	case asJSON:
		return printJSON(cmd, line)
	case line.Result != nil:
		return reports.WriteResult(cmd.OutOrStdout(), line.File, *line.Result)
	}
	return nil
}
