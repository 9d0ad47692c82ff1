package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/passes"
)

func newFlattenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "flatten FILE",
		Short: "Print a module with every multi-index insertvalue split (- is standard input)",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return printRewritten(cmd, args[0], []string{"flatten"})
		},
	}
}

func newRewriteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rewrite CURE[,CURE...] FILE",
		Short:   "Print a module after the rewrites that findings list as cures",
		Example: "  igcfuzz rewrite inline-calls repro.ll | igcfuzz check -",
	}
	list := cmd.Flags().Bool("list", false, "list the rewrites, narrowest first")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *list {
			return listRewrites(cmd)
		}
		if len(args) != 2 {
			return errors.New("rewrite takes the rewrites and one file (see `igcfuzz rewrite --list`)")
		}
		return printRewritten(cmd, args[1], strings.Split(args[0], ","))
	}
	return cmd
}

func printRewritten(cmd *cobra.Command, path string, rewrites []string) error {
	file, err := casefile.Read(cmd.Context(), path, cmd.InOrStdin(), casefile.FrontEnd{})
	if err == nil && file.Opaque != nil {
		err = file.Opaque.Why
	}
	if err != nil {
		return err
	}
	rewritten, err := recipe.Rewrite(cmd.Context(), file.Case, rewrites)
	if err != nil {
		return err
	}
	return casefile.Write(casefile.Stdio, cmd.OutOrStdout(), rewritten)
}

func listRewrites(cmd *cobra.Command) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, pass := range passes.All() {
		fmt.Fprintf(table, "%s\t%s\n", pass.Name, pass.Summary)
	}
	return table.Flush()
}
