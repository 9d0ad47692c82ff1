package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/bundle"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
	"github.com/igcfuzz/igcfuzz/reports"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a campaign's reports again, and complete its findings' directories",
		Long: `Write index.html, junit.xml and summary.md, and complete each finding's directory that a stopped
run left unfinished. That takes the device and the build of IGC that the finding records.

A command or a toolchain's path that a finding records is run only if you give it again here.`,
		Example: "  igcfuzz report igcfuzz-out",
		Args:    cobra.ExactArgs(1),
	}
	var f testerFlags
	f.registerPass(cmd)
	cmd.Flags().StringVar(&f.Toolchain, "toolchain", "", "the `path` of the campaign's IGC, if that is not an installed toolchain")
	cmd.Flags().StringVar(&f.TranslatorCommand, "translator-command", "", "the campaign's own translator, a shell `command`")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		consent := bundle.Consent{Toolchain: f.Toolchain, TranslatorCommand: f.TranslatorCommand, PassCommand: f.pass.Line, Pass: f.pass.Rewrite}
		return report(cmd, args[0], consent, *asJSON)
	}
	return cmd
}

func report(cmd *cobra.Command, dir string, consent bundle.Consent, asJSON bool) error {
	unlock, locked := bundle.TryLock(dir)
	defer unlock()
	result, err := campaign.Salvage(dir, logger(cmd))
	if err != nil {
		return err
	}
	if !locked {
		logf(cmd, "%s cannot be locked, as when a campaign is running in it: its findings' directories are left alone", dir)
		return errors.Join(reports.WriteDirectory(dir, result.Summary, result.Findings), printCampaign(cmd, dir, result, asJSON))
	}
	err = bundle.Complete(cmd.Context(), dir, result.Findings, consent, logger(cmd))
	return errors.Join(err, reportCampaign(cmd, dir, result, asJSON))
}

// reportCampaign writes every report that needs no compiler, and prints the result.
func reportCampaign(cmd *cobra.Command, dir string, result *campaign.Result, asJSON bool) error {
	return errors.Join(
		bundle.Refresh(dir, result.Findings),
		reports.WriteDirectory(dir, result.Summary, result.Findings),
		printCampaign(cmd, dir, result, asJSON),
	)
}

func logger(cmd *cobra.Command) func(format string, args ...any) {
	return func(format string, args ...any) { logf(cmd, format, args...) }
}
