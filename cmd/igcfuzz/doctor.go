package main

import (
	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/job/doctor"
	"github.com/igcfuzz/igcfuzz/runner"
)

func newDoctorCommand() *cobra.Command {
	var device testerFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check this host's tools, driver and GPU, and compare the GPU with the emulator",
		Long: `doctor checks the tools, the toolchains, the GPU and its driver, and says how to get what is missing.
It then runs the corpus on the device and, if that is an Intel GPU, in the emulator for the same target.

Exit status: 0 ready, 1 results differ from the emulator's or from those on record, 2 something is missing.`,
		Args: cobra.NoArgs,
	}
	device.register(cmd)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cases, err := corpus.All()
		if err != nil {
			return err
		}
		examiner := doctor.Doctor{
			Options: device.Options, Cases: cases, Open: runner.Open,
			Progress: func(line string) { logf(cmd, "%s", line) },
		}
		known, err := corpus.Bugs()
		if err != nil {
			return err
		}
		for _, bug := range known {
			if bugs.Unsteady(bug) {
				examiner.Unsteady = append(examiner.Unsteady, bug.ID)
			}
		}
		report, err := examiner.Examine(cmd.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd, report)
		} else {
			err = report.WriteText(cmd.OutOrStdout())
		}
		if err != nil {
			return err
		}
		return map[doctor.Status]exitStatus{doctor.Differs: exitFailing, doctor.Problem: exitUnable}[report.Status].orNil()
	}
	return cmd
}
