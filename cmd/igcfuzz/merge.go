package main

import (
	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
)

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge DIR... --out DIR",
		Short:   "Join campaign directories: each bug once, each kernel counted once",
		Example: "  igcfuzz merge shard-1 shard-2 shard-3 --out tonight",
		Args:    cobra.MinimumNArgs(1),
	}
	out := cmd.Flags().String("out", "", "the `directory` to write; it must be new or empty")
	require(cmd, "out")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		result, err := campaign.Merge(dirs, *out, logger(cmd))
		if err != nil {
			return err
		}
		return reportCampaign(cmd, *out, result, *asJSON)
	}
	return cmd
}
