package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/job/check"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// knownFlags say which bugs a failing kernel is compared with.
type knownFlags struct {
	db        string
	noBuiltin bool

	bugs func() ([]*finding.Finding, error) // read only once a kernel fails
}

func (f *knownFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.db, "db", "", "a database `directory` whose bugs a failure may be, besides the built-in ones")
	cmd.Flags().BoolVar(&f.noBuiltin, "no-builtin-known", false, "do not look for a failure among the built-in bugs, which takes a second or more")
	f.bugs = sync.OnceValues(func() ([]*finding.Finding, error) {
		db, err := database.Open(f.db, logger(cmd))
		if err != nil {
			return nil, err
		}
		return db.Known(!f.noBuiltin), nil
	})
}

// open refuses a bad --db before any kernel is tested.
func (f *knownFlags) open() (err error) {
	if f.db != "" {
		_, err = f.bugs()
	}
	return err
}

// A knownBug is the part of a checkLine that names a bug.
type knownBug struct {
	ID     string   `json:"known_as"`
	Title  string   `json:"title"`
	Status string   `json:"status"`
	Links  []string `json:"links,omitempty"`
	Cures  []string `json:"cures"`
}

// name returns the known bug behind a verdict, or nil. The verdict stands even if the search fails.
func (f *knownFlags) name(ctx context.Context, cmd *cobra.Command, file *judgedFile, v check.Verdict) *knownBug {
	if v.Err != nil || !v.Verdict.Fails() || v.Case == nil || file.Opaque != nil {
		return nil
	}
	known, err := f.bugs()
	var bug *finding.Finding
	if err == nil {
		bug, err = bugs.Name(ctx, file.tester, v.Case, v.Result, known)
	}
	if err != nil && ctx.Err() == nil {
		logf(cmd, "warning: cannot tell whether this is a known bug: %v", err)
	}
	if bug == nil {
		return nil
	}
	return &knownBug{bug.ID, bug.Title, bug.Status, bug.Links, bug.Cures}
}

func (b *knownBug) text() string {
	text := fmt.Sprintf("  known bug %s (%s): %s\n    cures: %s\n", b.ID, b.Status, quote.Line(b.Title), cmp.Or(strings.Join(b.Cures, ", "), "none"))
	for _, link := range b.Links {
		text += "    " + quote.Line(link) + "\n"
	}
	return text
}
