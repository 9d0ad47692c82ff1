package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/page/morning"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

func newBugsReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report",
		Short:   "Write the database's page: what last night changed, every bug, and the trend",
		Example: "  igcfuzz bugs report --db bugs",
		Args:    cobra.NoArgs,
	}
	out := cmd.Flags().StringP("out", "o", "", "the `file` to write (default: "+database.PageFile+" in the database)")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if databaseDir(cmd) == "" {
			return errNoDatabase
		}
		db, err := database.Open(databaseDir(cmd), logger(cmd))
		if err != nil {
			return err
		}
		summary, err := morning.Write(db, cmp.Or(*out, filepath.Join(db.Dir, database.PageFile)))
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, summary)
		}
		return quote.WritePrintable(cmd.OutOrStdout(), summary.Text)
	}
	return cmd
}
