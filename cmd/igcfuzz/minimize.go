package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

type minimizeFlags struct {
	device    testerFlags
	input     caseFlags
	out, test string
}

func newMinimizeCommand() *cobra.Command {
	var f minimizeFlags
	cmd := &cobra.Command{
		Use:   "minimize FILE -o OUT",
		Short: "Shrink a failing case while it keeps failing by the same bug",
		Long: `Shrink a failing case while it keeps failing by the same bug.

OUT holds the smallest case so far from the start, so an interrupted run loses nothing.`,
		Example: `  igcfuzz minimize big.ll -o small.ll
  igcfuzz minimize big.ll -o small.ll --test './still-crashes.sh'`,
		Args: cobra.ExactArgs(1),
	}
	f.device.register(cmd)
	f.device.registerPass(cmd)
	f.input.register(cmd)
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "the `file` to write; - is standard output")
	cmd.Flags().StringVar(&f.test, "test", "", "your own predicate, a shell `command`: it gets a candidate's path as its last argument, and exits 0 if that still fails")
	require(cmd, "out")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], *asJSON) }
	return cmd
}

func (f *minimizeFlags) run(cmd *cobra.Command, path string, asJSON bool) error {
	ctx, stop := context.WithCancelCause(cmd.Context())
	defer stop(nil)
	save := func(c *kernel.Case) {
		if f.out == casefile.Stdio {
			return
		}
		if err := casefile.Write(f.out, nil, c); err != nil {
			stop(err)
		}
	}
	first, best, err := f.shrink(ctx, cmd, path, save)
	if best == nil {
		return err
	}
	if writeErr := casefile.Write(f.out, cmd.OutOrStdout(), best); writeErr != nil {
		return writeErr
	}
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted: %s holds the smallest case so far", f.out)
	}
	if err != nil {
		return err
	}
	before, after := minimize.Measure(first), minimize.Measure(best)
	logf(cmd, "%s: %d instructions and %d scalar fields, from %d and %d", f.out, after.Instructions, after.Fields, before.Instructions, before.Fields)
	if asJSON && f.out != casefile.Stdio {
		return printJSON(cmd, map[string]any{"file": path, "out": f.out, "instructions": after.Instructions, "fields": after.Fields})
	}
	return nil
}

// shrink returns the case that it began with and the smallest. There is none if the file does not fail.
func (f *minimizeFlags) shrink(ctx context.Context, cmd *cobra.Command, path string, save func(*kernel.Case)) (first, best *kernel.Case, err error) {
	if f.test != "" {
		file, err := f.input.load(cmd, path)
		if err != nil {
			return nil, nil, err
		}
		best, err = bugs.MinimizeByCommand(ctx, file.Case, f.test, save)
		return file.Case, best, err
	}
	tester, err := f.device.open(cmd)
	if err != nil {
		return nil, nil, err
	}
	defer tester.Close()
	file, err := f.input.judge(ctx, cmd, tester, path)
	if err != nil {
		return nil, nil, err
	}
	v := file.worst()
	switch {
	case v.Err != nil:
		return nil, nil, v.Err
	case file.Opaque != nil:
		return nil, nil, fmt.Errorf("cannot minimize a module that igcfuzz cannot hold: %w", file.Opaque.Why)
	case file.SPIRV != nil && v.Verdict.Fails(): // only IR can be shrunk, and its translation is another module
		if v.Result, err = file.tester.Check(ctx, v.Case); err != nil {
			return nil, nil, err
		}
	}
	if !v.Verdict.Fails() {
		return nil, nil, fmt.Errorf("nothing to minimize: the verdict is %s", v.Result)
	}
	save(v.Case)
	file.tester.Patient = false
	best, err = bugs.Reducer{Tester: file.tester, OnImprove: save}.Minimize(ctx, v.Case, v.Result)
	return v.Case, best, err
}
