package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/bundle"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

func newBugsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bugs",
		Short: "Follow bugs from night to night, in the database that fuzz --db keeps",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().String("db", "", "the database `directory`; without it, list and show have the built-in bugs")
	cmd.AddCommand(newBugsListCommand(), newBugsShowCommand(), newMarkCommand(), newBugsMergeCommand(), newSplitCommand(), newImportCommand(), newBugsReportCommand())
	return cmd
}

func databaseDir(cmd *cobra.Command) string { return cmd.Flag("db").Value.String() }

var errNoDatabase = errors.New("name the database with --db DIR")

func createDatabase(cmd *cobra.Command, dir string) (*database.Database, error) {
	if dir == "" {
		return nil, errNoDatabase
	}
	if err := database.Create(dir); err != nil {
		return nil, err
	}
	return database.Open(dir, logger(cmd))
}

func newBugsListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the bugs that the database has seen",
		Example: "  igcfuzz bugs list --db bugs --status unfiled",
		Args:    cobra.NoArgs,
	}
	all := cmd.Flags().Bool("all", false, "also list the built-in bugs that it has not seen")
	statuses := cmd.Flags().StringSlice("status", nil, "list only bugs with this `status`")
	complete(cmd, "status", statusNames()...)
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for _, status := range *statuses {
			if err := database.Status(status).Check(); err != nil {
				return err
			}
		}
		db, err := database.Open(databaseDir(cmd), logger(cmd))
		if err != nil {
			return err
		}
		listed := slices.DeleteFunc(db.Bugs(), func(b *database.Bug) bool {
			return !b.Own && !*all && db.Dir != "" || len(*statuses) > 0 && !slices.Contains(*statuses, string(b.Status))
		})
		if *asJSON {
			return printJSON(cmd, map[string]any{"bugs": listed})
		}
		return quote.WritePrintable(cmd.OutOrStdout(), describe.BugList(listed))
	}
	return cmd
}

func statusNames() (names []string) {
	for _, status := range database.Statuses() {
		names = append(names, string(status))
	}
	return names
}

func newBugsShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a bug's evidence, witnesses and history",
		Example: `  igcfuzz bugs show dropped-store
  igcfuzz bugs show udiv-then-sdiv --out to-file`,
		Args: cobra.ExactArgs(1),
	}
	out := cmd.Flags().String("out", "", "also write its report and all that goes with it, ready to file, under this `directory`")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := database.Open(databaseDir(cmd), logger(cmd))
		if err != nil {
			return err
		}
		bug, err := database.Find(db.Bugs(), args[0])
		if err != nil {
			return err
		}
		if *out != "" {
			if err := writeForFiling(cmd, bug.Finding(), *out); err != nil {
				return err
			}
		}
		return printBug(cmd, bug, *asJSON)
	}
	return cmd
}

func writeForFiling(cmd *cobra.Command, f *finding.Finding, out string) error {
	if _, err := os.Stat(f.Dir(out)); err == nil {
		return fmt.Errorf("%s is there already: choose another --out", f.Dir(out))
	}
	if err := f.Save(out); err != nil {
		return err
	}
	all := []*finding.Finding{f}
	defer logf(cmd, "wrote %s", f.Dir(out))
	return errors.Join(bundle.Complete(cmd.Context(), out, all, bundle.Consent{}, logger(cmd)), bundle.Refresh(out, all))
}

func printBug(cmd *cobra.Command, bug *database.Bug, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, bug)
	}
	return quote.WritePrintable(cmd.OutOrStdout(), describe.Bug(bug))
}

// marking makes cmd store the mark that it makes of its arguments.
func marking(cmd *cobra.Command, markOf func(args []string) (database.Mark, error)) *cobra.Command {
	note := cmd.Flags().String("note", "", "a `text` to keep with it")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if databaseDir(cmd) == "" {
			return errNoDatabase
		}
		db, err := database.Open(databaseDir(cmd), logger(cmd))
		if err != nil {
			return err
		}
		mark, err := markOf(args)
		if err != nil {
			return err
		}
		mark.Note = *note
		bug, err := db.Mark(mark)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, bug)
		}
		return quote.WritePrintable(cmd.OutOrStdout(), describe.BugList([]*database.Bug{bug}))
	}
	return cmd
}

func newMarkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "mark ID STATUS",
		Short:   "Set a bug's status: unfiled, filed, fixed, ignored or duplicate",
		Example: "  igcfuzz bugs mark udiv-then-sdiv filed --url URL --db bugs",
		Args:    cobra.ExactArgs(2),
	}
	url := cmd.Flags().String("url", "", "the `URL` of its upstream thread or fix")
	return marking(cmd, func(args []string) (database.Mark, error) {
		status := database.Status(args[1])
		return database.Mark{Bug: args[0], Status: status, URL: *url}, status.Check()
	})
}

func newBugsMergeCommand() *cobra.Command {
	return marking(&cobra.Command{
		Use:   "merge ID OTHER...",
		Short: "Say that other bugs are the same fault as this one, whose ID they take",
		Args:  cobra.MinimumNArgs(2),
	}, func(args []string) (database.Mark, error) { return database.Mark{Bug: args[0], Merge: args[1:]}, nil })
}

func newSplitCommand() *cobra.Command {
	return marking(&cobra.Command{
		Use:   "split WITNESS",
		Short: "Say that a witness, as show names it, is another fault than the rest of its bug",
		Args:  cobra.ExactArgs(1),
	}, func(args []string) (database.Mark, error) { return database.Mark{Bug: args[0], Split: true}, nil })
}

func newImportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import DIR...",
		Short:   "Add campaigns, findings or other databases to the database",
		Example: "  igcfuzz bugs import nights/* --db bugs",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			for _, dir := range dirs {
				if _, err := os.ReadDir(dir); err != nil {
					return err
				}
			}
			db, err := createDatabase(cmd, databaseDir(cmd))
			if err != nil {
				return err
			}
			for _, dir := range dirs {
				n, err := campaign.Import(db, dir, logger(cmd))
				if err != nil {
					return err
				}
				logf(cmd, "%s: %s", dir, describe.Count(n, "finding"))
			}
			return nil
		},
	}
}
