package morning

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/describe"
)

// A row is a bug on the page.
type row struct {
	*database.Bug
	Change change
	Kind   string
	Days   int // from its first sight to last night; -1 if no night saw it
	Files  []file

	// StillShows is set for a bug that is fixed upstream, but not in last night's compiler.
	StillShows bool
}

// A file is a witness's reproducer. A built-in one has no address unless the database has a copy.
type file struct{ Name, Address string }

func newRow(b *database.Bug, last *round, links linker) *row {
	r := &row{Bug: b, Change: last.changeOf(b), Kind: describe.Kind(b.Symptom), Days: -1}
	if !b.FirstSeen.IsZero() {
		r.Days = int(last.Started.Sub(b.FirstSeen).Round(24*time.Hour).Hours() / 24)
	}
	marked := len(b.History) > 0 && b.History[len(b.History)-1].Change == database.Marked
	r.StillShows = b.Status == database.Fixed && last.night(b.LastSeen) != nil && !marked
	for _, w := range b.Witnesses {
		r.Files = append(r.Files, file{w.Name, links.address(w)})
	}
	return r
}

func (l linker) address(w *database.Witness) string {
	if _, err := os.Stat(filepath.Join(l.dir, w.OwnPath())); err != nil {
		return ""
	}
	return (&url.URL{Path: filepath.Join(l.fromPage, w.OwnPath())}).String()
}

// Reproducer returns the address of the best witness that has one, or "".
func (r *row) Reproducer() string {
	if i := slices.IndexFunc(r.Files, func(f file) bool { return f.Address != "" }); i >= 0 {
		return r.Files[i].Address
	}
	return ""
}

// StatusRank orders statuses from the one that needs work most.
func (r *row) StatusRank() int { return slices.Index(database.Statuses(), r.Status) }

// Rank puts last night's changes first, and then what is left to file.
func (r *row) Rank() int {
	news := []change{isNew, isBack, isFixed}
	if i := slices.Index(news, r.Change); i >= 0 {
		return i
	}
	return len(news) + r.StatusRank()
}

// A menu lets the reader choose among the values that a column has.
type menu struct {
	Name, Label string
	Values      []string
}

// Menus returns the filters. Each one's name is that of a data attribute of the rows.
func (r *report) Menus() []menu {
	of := func(name, label string, value func(*row) string) menu {
		var values []string
		for _, bug := range r.Rows {
			values = append(values, value(bug))
		}
		slices.Sort(values)
		return menu{name, label, slices.DeleteFunc(slices.Compact(values), func(v string) bool { return v == "" })}
	}
	return []menu{
		of("status", "Status", func(b *row) string { return string(b.Status) }),
		of("kind", "Kind", func(b *row) string { return b.Kind }),
		of("component", "Component", func(b *row) string { return string(b.Component) }),
		of("pass", "Pass", func(b *row) string { return b.Pass }),
	}
}
