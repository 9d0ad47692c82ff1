package main

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

func newToolchainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "toolchain",
		Short: "Install, export and list builds of IGC",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newInstallCommand(), newExportCommand(), newListCommand())
	return cmd
}

func newInstallCommand() *cobra.Command {
	var options toolchain.InstallOptions
	cmd := &cobra.Command{
		Use:   "install NAME",
		Short: "Unpack a toolchain into the user's cache, without root",
		Example: `  igcfuzz toolchain install current
  igcfuzz toolchain install current --driver opencl,level-zero --mirror URL
  igcfuzz toolchain install current --from current.tar.zst
  igcfuzz toolchain install intel --from ~/Downloads/debs`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"current", "legacy", "bookworm"},
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Log = cmd.ErrOrStderr()
			return toolchain.Install(cmd.Context(), args[0], options)
		},
	}
	cmd.Flags().StringVar(&options.Mirror, "mirror", "", "the `URL` of a Debian mirror (default: $IGCFUZZ_MIRROR, or else the host's)")
	cmd.Flags().StringArrayVar(&options.Keyrings, "keyring", nil, "a `file` of OpenPGP keys that may sign the mirror, besides Debian's")
	cmd.Flags().BoolVar(&options.AllowExpired, "allow-expired", false, "take a mirror whose package list is past its date, as a snapshot's is")
	cmd.Flags().StringVar(&options.From, "from", "", "the `path` of an exported toolchain, or of a directory of .deb files, in place of a mirror")
	cmd.Flags().StringSliceVar(&options.Drivers, "driver", nil, "also fetch Intel's driver for each `API`: opencl, level-zero")
	complete(cmd, "driver", toolchain.OpenCL, toolchain.LevelZero)
	cmd.MarkFlagsMutuallyExclusive("mirror", "from")
	return cmd
}

func newExportCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:       "export NAME -o FILE",
		Short:     "Write a toolchain, with its drivers and helper tools, as one archive for other hosts",
		Example:   "  igcfuzz toolchain export current -o current.tar.zst",
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"current", "legacy", "bookworm"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if file == "" || file == "-" {
				return errors.New("name the archive's file with -o")
			}
			if err := toolchain.Export(cmd.Context(), args[0], file); err != nil {
				return err
			}
			logf(cmd, "wrote %s: install it with `igcfuzz toolchain install %s --from %s`", file, args[0], quote.Shell(file))
			return nil
		},
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `file` to write")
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
