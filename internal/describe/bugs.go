package describe

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// Count returns a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func day(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.UTC().Format(time.DateOnly)
}

// table aligns the rows that fill writes.
func table(fill func(row func(cells ...string))) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fill(func(cells ...string) {
		for i := range cells {
			cells[i] = quote.Line(cells[i])
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	})
	_ = w.Flush() // a Builder takes all
	return text.String()
}

// BugList returns a line for each bug.
func BugList(bugs []*database.Bug) string {
	if len(bugs) == 0 {
		return "no bugs\n"
	}
	return table(func(row func(...string)) {
		row("ID", "STATUS", "FIRST SEEN", "LAST SEEN", "HITS", "TITLE")
		for _, b := range bugs {
			row(b.ID, string(b.Status), day(b.FirstSeen), day(b.LastSeen), fmt.Sprint(b.Hits), b.Title)
		}
	})
}

// Bug returns all that a database knows of a bug.
func Bug(b *database.Bug) string {
	text := quote.Line(b.ID+": "+b.Title) + "\n\n" + table(func(row func(...string)) {
		evidence := "confirmed by the compiler's own output"
		if !b.Confirmed {
			evidence = "not confirmed"
		}
		for _, fact := range [][2]string{
			{"status", string(b.Status)}, {"links", strings.Join(b.Links, " ")}, {"note", b.Note}, {"remark", b.Remark},
			{"symptom", b.Symptom}, {"blame", fmt.Sprintf("%s, %s; %s", b.Component, b.Pass, evidence)},
			{"cures", cmp.Or(strings.Join(b.Cures, ", "), "none")}, {"IGC switches", strings.Join(b.Switches, ", ")},
			{"also called", strings.Join(b.Aliases, ", ")},
		} {
			if fact[1] != "" {
				row(fact[0], fact[1])
			}
		}
	})
	text += "\n" + table(func(row func(...string)) {
		row("IGC", "TARGET", "TRANSLATOR", "DRIVER", "RESULT")
		for _, r := range b.Results {
			row(cmp.Or(r.IGC, "-"), cmp.Or(r.Target, "-"), r.Translator, cmp.Or(r.Driver, "ocloc"), map[bool]string{true: "fails", false: "passes"}[r.Fails])
		}
	})
	text += "\n" + table(func(row func(...string)) {
		row("WITNESS", "FILE", "SITE")
		for _, w := range b.Witnesses {
			file := w.Path
			if w.BuiltIn {
				file = "corpus/" + file
			}
			row(w.Name, file, cmp.Or(w.Site, "-"))
		}
	})
	if len(b.History)+len(b.Nights) == 0 {
		return text
	}
	return text + "\n" + table(func(row func(...string)) {
		row("DATE", "EVENT", "STATUS")
		for _, e := range b.History {
			row(day(e.Time), string(e.Change), string(e.Status))
		}
	}) + fmt.Sprintf("\n%s in %s, last seen %s\n", Count(b.Hits, "hit"), Count(len(b.Nights), "night"), day(b.LastSeen))
}
