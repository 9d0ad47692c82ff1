package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/inorder"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/job/check"
	"github.com/igcfuzz/igcfuzz/internal/params"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A checkLine is one line of `check --json`. It has a result or an error.
type checkLine struct {
	File string `json:"file"`
	*finding.Result
	Kernel   string          `json:"kernel,omitempty"`
	Evidence *check.Evidence `json:"evidence,omitempty"`
	Input    []string        `json:"input,omitempty"` // on which a kernel goes wrong, if igcfuzz chose it
	Error    string          `json:"error,omitempty"`
	*knownBug

	label, pass string // for people; pass is the command that stood in for flatten
}

func newCheckCommand() *cobra.Command {
	var device testerFlags
	var input caseFlags
	var bisect bisectFlags
	var known knownFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Tell whether IGC miscompiles a kernel (.ll, .bc, .spv, .spvasm, .cl or a finding's directory; - is standard input)",
		Example: `  igcfuzz check repro.ll
  igcfuzz check --device emu:tgllp --global 64 --arg n=64 theirs.spv
  igcfuzz check -D WIDTH=4 --save failing.ll kernels.cl`,
		Args: cobra.MinimumNArgs(1),
	}
	device.register(cmd)
	device.registerPass(cmd)
	input.register(cmd)
	bisect.register(cmd)
	known.register(cmd)
	save := cmd.Flags().String("save", "", "write the first failing input to this `file`, as a case")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if bisect.enabled {
			return bisect.run(cmd, &device, &input, paths)
		}
		if err := known.open(); err != nil {
			return err
		}
		tester, err := device.open(cmd)
		if err != nil {
			return err
		}
		defer tester.Close()
		var status exitStatus
		type outcome struct {
			lines   []checkLine
			failing *kernel.Case
		}
		err = inorder.Map(cmd.Context(), paths, func(ctx context.Context, path string) outcome {
			file, err := input.judge(ctx, cmd, tester, path)
			if err != nil {
				return outcome{lines: []checkLine{{File: path, Error: err.Error()}}}
			}
			var o outcome
			for _, v := range file.verdicts {
				line := newCheckLine(path, file, v)
				line.knownBug = known.name(ctx, cmd, file, v)
				o.lines = append(o.lines, line)
			}
			if worst := file.worst(); worst.Verdict.Fails() {
				o.failing = worst.Case
			}
			return o
		}, func(o outcome) (err error) {
			for _, line := range o.lines {
				status, err = max(status, line.status()), errors.Join(err, line.print(cmd, *asJSON))
			}
			if *save != "" && o.failing != nil {
				logf(cmd, "saving the failing input as %s", *save)
				err, *save = errors.Join(err, casefile.Write(*save, cmd.OutOrStdout(), o.failing)), ""
			}
			return err
		})
		if err != nil {
			return err
		}
		return status.orNil()
	}
	return cmd
}

func newCheckLine(path string, file *judgedFile, v check.Verdict) checkLine {
	line := checkLine{File: path, Kernel: v.Kernel, Result: &v.Result, Evidence: v.Evidence, label: path}
	if file.tester != nil {
		line.pass = file.tester.PassCommand
	}
	if len(file.verdicts) > 1 {
		line.label += ", kernel " + v.Kernel
	}
	if v.Err != nil {
		line.Result, line.Error = nil, v.Err.Error()
	} else if v.FailingSide().WrongCode() && !file.Case.HasLaunch() {
		line.Input = params.Format(v.Case, v.IsOutput)
	}
	return line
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
		return line.printText(cmd.OutOrStdout())
	}
	return nil
}

func (line checkLine) printText(w io.Writer) error {
	var text strings.Builder
	text.WriteString(describe.Result(line.label, *line.Result, line.pass))
	if e := line.Evidence; e != nil {
		fmt.Fprintf(&text, "  inputs: %d; bytes compared: %d; blocks reached: %d of %d\n", e.Inputs, e.BytesCompared, e.BlocksReached, e.Blocks)
	}
	if line.Input != nil {
		fmt.Fprintf(&text, "  input (--save FILE keeps it as a case):\n    %s\n", strings.Join(line.Input, "\n    "))
	}
	if line.knownBug != nil {
		text.WriteString(line.text())
	}
	return quote.WritePrintable(w, text.String())
}
