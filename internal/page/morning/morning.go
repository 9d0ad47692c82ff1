// Package morning writes the page of a database: what last night changed, every bug, and the trend.
package morning

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/page"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

var (
	//go:embed morning.html
	markup string
	//go:embed morning.css
	style string
	//go:embed table.js
	script string
)

var pageTemplate = page.Parse(markup, template.FuncMap{
	"style":  func() template.CSS { return template.CSS(style) },
	"script": func() template.JS { return template.JS(script) },
	// The page may run this script and no other.
	"scriptHash": func() string {
		sum := sha256.Sum256([]byte(script))
		return base64.StdEncoding.EncodeToString(sum[:])
	},
	"day":  day,
	"join": strings.Join,
})

// A Summary is the top of the page.
type Summary struct {
	Text string `json:"-"` // for a terminal
	Page string `json:"page"`

	// The IDs of the bugs that last night changed.
	New   []string `json:"new"`
	Back  []string `json:"back"`
	Fixed []string `json:"fixed"`

	Unexplained []finding.Origin `json:"unexplained"`
	Open        int              `json:"open"`
	Unfiled     int              `json:"unfiled"`
}

// A report is what the page says. Nothing in it depends on when it is made.
type report struct {
	Summary
	Rows   []*row
	Rounds []*round // oldest first
}

// Write writes the page of a database to a file, from which the reproducers are linked by relative paths.
func Write(db *database.Database, file string) (*Summary, error) {
	r, err := write(db, file)
	if err != nil {
		return nil, err
	}
	return &r.Summary, nil
}

func write(db *database.Database, file string) (*report, error) {
	links, err := newLinker(db.Dir, file)
	if err != nil {
		return nil, err
	}
	r := &report{Rounds: rounds(db.Nights())}
	r.Summary = Summary{Page: file, New: []string{}, Back: []string{}, Fixed: []string{}}
	r.Unexplained = unexplained(db, r.Rounds)
	for _, b := range db.Bugs() {
		if b.Own || len(b.History) > 0 {
			r.add(newRow(b, r.Last(), links))
		}
	}
	slices.SortStableFunc(r.Rows, func(a, b *row) int { return cmp.Or(a.Rank()-b.Rank(), b.Hits-a.Hits) })
	r.Text = r.text()
	var text bytes.Buffer
	if err := page.Write(&text, pageTemplate, r); err != nil {
		return nil, err
	}
	return r, manifest.WriteFile(file, text.Bytes(), 0o666)
}

// unexplained returns the failures that wait for another night, on any target.
func unexplained(db *database.Database, rounds []*round) []finding.Origin {
	left, asked := []finding.Origin{}, map[finding.Setup]bool{}
	for _, round := range rounds {
		for _, night := range round.Nights {
			if !asked[night.Lane()] {
				whole := *night.Runs[0]
				whole.Shard, whole.Shards, asked[night.Lane()] = 1, 1, true
				left = append(left, db.Unexplained(&whole)...)
			}
		}
	}
	return left
}

func (r *report) add(bug *row) {
	r.Rows = append(r.Rows, bug)
	if list := map[change]*[]string{isNew: &r.New, isBack: &r.Back, isFixed: &r.Fixed}[bug.Change]; list != nil {
		*list = append(*list, bug.ID)
	}
	if isOpen(bug.Status) {
		r.Open++
	}
	if bug.Status == database.Unfiled {
		r.Unfiled++
	}
}

func isOpen(status database.Status) bool {
	return status == database.Unfiled || status == database.Filed
}

// Last returns last night, which is empty if the database has none.
func (r *report) Last() *round {
	if len(r.Rounds) == 0 {
		return new(round)
	}
	return r.Rounds[len(r.Rounds)-1]
}

// Headline sums last night up.
func (r *report) Headline() string {
	var parts []string
	if len(r.New) > 0 {
		parts = append(parts, page.Plural(len(r.New), "new bug"))
	}
	if len(r.Back) > 0 {
		parts = append(parts, page.Plural(len(r.Back), "bug")+" back")
	}
	switch {
	case len(r.Rounds) == 0:
		return "No night is on record"
	case len(parts) > 0:
	case r.Last().Judged() == 0:
		parts = []string{"No kernel was judged"}
	case len(r.Unexplained) > 0:
		parts = []string{"No new bug so far"}
	default:
		parts = []string{"Nothing new"}
	}
	if len(r.Fixed) > 0 {
		parts = append(parts, fmt.Sprint(len(r.Fixed), " fixed"))
	}
	if len(r.Unexplained) > 0 {
		parts = append(parts, page.Plural(len(r.Unexplained), "failure")+" unexplained")
	}
	return strings.Join(parts, ", ")
}

// Changed returns the bugs that are new, back or fixed.
func (r *report) Changed() []*row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(bug *row) bool { return bug.Change == "" || bug.Change == isFirstHit })
}

// FirstHits returns the known bugs that last night was the first to run into.
func (r *report) FirstHits() []*row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(bug *row) bool { return bug.Change != isFirstHit })
}

// SomeUnexplained returns as many unexplained failures as are worth listing.
func (r *report) SomeUnexplained() []*finding.Origin {
	const most = 20
	var some []*finding.Origin
	for i := range min(len(r.Unexplained), most) {
		some = append(some, &r.Unexplained[i])
	}
	return some
}

func (r *report) text() string {
	var text strings.Builder
	fmt.Fprintln(&text, r.Headline())
	for _, line := range r.Last().Lines() {
		fmt.Fprintf(&text, "  %s\n", quote.Line(line))
	}
	for _, bug := range r.Changed() {
		fmt.Fprintf(&text, "[%s] %s\n", bug.Change, quote.Line(bug.ID+": "+bug.Title))
	}
	if n := len(r.FirstHits()); n > 0 {
		fmt.Fprintf(&text, "%s hit here for the first time\n", describe.Count(n, "known bug"))
	}
	fmt.Fprintf(&text, "%s in %s: %d open, %d of them unfiled\nreport: %s\n",
		describe.Count(len(r.Rows), "bug"), describe.Count(len(r.Rounds), "night"), r.Open, r.Unfiled, r.Page)
	return text.String()
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// A linker finds a database's files from its page.
type linker struct{ dir, fromPage string }

func newLinker(dir, file string) (linker, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return linker{}, fmt.Errorf("%s is a directory: name the page's file", file)
	}
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return linker{}, fmt.Errorf("cannot write %s: %w", file, err)
	}
	from, fromErr := filepath.Abs(filepath.Dir(file))
	to, toErr := filepath.Abs(dir)
	relative, err := filepath.Rel(from, to)
	return linker{dir, relative}, cmp.Or(fromErr, toErr, err)
}
