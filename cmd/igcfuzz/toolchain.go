package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/toolchain"
)

func newToolchainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "toolchain",
		Short: "Install and list builds of IGC",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newInstallCommand(), newListCommand())
	return cmd
}

func newInstallCommand() *cobra.Command {
	var options toolchain.InstallOptions
	cmd := &cobra.Command{
		Use:   "install NAME",
		Short: "Unpack a toolchain into the user's cache, without root",
		Example: `  igcfuzz toolchain install current
  igcfuzz toolchain install intel --from ~/Downloads/debs`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"current", "legacy", "bookworm"},
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Log = cmd.ErrOrStderr()
			return toolchain.Install(cmd.Context(), args[0], options)
		},
	}
	cmd.Flags().StringVar(&options.Mirror, "mirror", "", "the `URL` of a Debian mirror (default: the host's)")
	cmd.Flags().StringVar(&options.From, "from", "", "a `directory` of .deb files to unpack in place of a mirror's")
	cmd.Flags().StringSliceVar(&options.Drivers, "driver", nil, "also fetch Intel's driver for each `API`: opencl, level-zero")
	cmd.MarkFlagsMutuallyExclusive("mirror", "from")
	return cmd
}

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the toolchains on this host", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		installed, err := toolchain.List()
		if err != nil {
			return err
		}
		if len(installed) == 0 {
			logf(cmd, "no toolchain yet: run `igcfuzz toolchain install current`")
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, t := range installed {
			if !*asJSON {
				fmt.Fprintf(table, "%s\tIGC %s\t%s, LLVM %s\t%s\n", t.Name, t.Version, t.Packager, t.LLVMVersion, t.Dir)
			} else if err := printJSON(cmd, t); err != nil {
				return err
			}
		}
		return table.Flush()
	}
	return cmd
}
