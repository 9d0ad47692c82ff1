package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
)

func newGenCommand() *cobra.Command {
	var origin finding.Origin
	var profile string
	cmd := &cobra.Command{
		Use:   "gen --seed N",
		Short: "Print one generated case, or write many",
		Example: `  igcfuzz gen --seed 7
  igcfuzz gen --seed 1 --count 100 --out cases`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.Uint64Var(&origin.Seed, "seed", 1, "the first case's seed; the next ones count up from it")
	flags.StringVar(&origin.Features, "features", "", "features to turn on or off, such as calls,-half")
	flags.StringSliceVar(&origin.Rewrites, "rewrite", nil, "rewrites to apply, as a finding's origin lists them")
	profileFlag(cmd, &profile)
	count := flags.Int("count", 1, "how many cases to write")
	out := flags.String("out", "", "write SEED.ll files in this `directory`")
	list := flags.Bool("list-features", false, "list the features and their families")
	stored := flags.String("origin", "", "print the kernel with --seed, even a mutant, that a `file` records: a finding.json, or a summary.json with pending failures")
	cmd.MarkFlagsMutuallyExclusive("origin", "features")
	cmd.MarkFlagsMutuallyExclusive("origin", "rewrite")
	cmd.MarkFlagsMutuallyExclusive("origin", "count")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case *list:
			return listFeatures(cmd)
		case flags.Changed("origin"):
			found, err := recipe.StoredOrigin(*stored, origin.Seed)
			if err != nil {
				return err
			}
			return writeGenerated(cmd, found, *out)
		case *count < 1:
			return errors.New("--count must be above zero")
		case *count > 1 && *out == "":
			return errors.New("--count needs --out: each case is a file of its own")
		}
		mask, err := recipe.Mask(profile, origin.Features)
		if err != nil {
			return err
		}
		if warning := recipe.MaskWarning(origin.Features, mask); warning != "" {
			logf(cmd, "%s", warning)
		}
		origin.Features = mask.String()
		for range *count {
			if err := writeGenerated(cmd, origin, *out); err != nil {
				return err
			}
			origin.Seed++
		}
		return nil
	}
	return cmd
}

func profileFlag(cmd *cobra.Command, profile *string) {
	cmd.Flags().StringVar(profile, "profile", "", "which kernels to generate: default, "+gen.Aggregates+" or "+gen.Julia)
}

func writeGenerated(cmd *cobra.Command, origin finding.Origin, dir string) error {
	c, err := recipe.Rebuild(cmd.Context(), origin)
	if err = errors.Join(err, cmd.Context().Err()); err != nil {
		return err
	}
	path := casefile.Stdio
	if dir != "" {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		path = filepath.Join(dir, fmt.Sprintf("%d.ll", origin.Seed))
	}
	return casefile.Write(path, cmd.OutOrStdout(), c)
}

func listFeatures(cmd *cobra.Command) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, feature := range gen.AllFeatures() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", feature.Family, feature.Name, feature.Summary)
	}
	return table.Flush()
}
