// Igcfuzz is a differential fuzzer for Intel's graphics compiler.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/version"
)

// An exitStatus ends the program with a code and no message: the command has said what there is to say.
type exitStatus int

const (
	exitFailing exitStatus = 1 // a failing verdict
	exitUnable  exitStatus = 2 // could not do the job
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// orNil turns success into no error.
func (s exitStatus) orNil() error {
	if s == 0 {
		return nil
	}
	return s
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	cmd, err := newRootCommand().ExecuteContextC(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, "igcfuzz:", err)
	return int(statusForError(cmd, ctx.Err() != nil))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "igcfuzz",
		Short: "A differential fuzzer for Intel's graphics compiler (IGC)",
		Long: `igcfuzz runs kernels through IGC with the flatten workaround off and on, compares both with
a CPU oracle, and shrinks each failure to a minimal .ll file.

Exit status: 0 nothing wrong, 1 a failing verdict, 2 could not do the job.`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	root.AddCommand(
		newAdviseCommand(),
		newBlameCommand(),
		newBugsCommand(),
		newCheckCommand(),
		newCompareCommand(),
		newDoctorCommand(),
		newFlattenCommand(),
		newFuzzCommand(),
		newGenCommand(),
		newMergeCommand(),
		newMinimizeCommand(),
		newReplayCommand(),
		newReportCommand(),
		newRewriteCommand(),
		newToolchainCommand(),
		newValidateCommand(),
	)
	return root
}
