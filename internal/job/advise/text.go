package advise

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/igcfuzz/igcfuzz/internal/page"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// Final returns the tally after the whole chain.
func (r *Report) Final() Tally {
	if len(r.Steps) == 0 {
		return r.Before
	}
	return r.Steps[len(r.Steps)-1].Tally
}

// Method says which kernels the figures are on.
func (r *Report) Method() string {
	text := fmt.Sprintf("searched on %s, and measured on %d others", page.Plural(r.Searched, "kernel"), r.Reported)
	if !r.HeldBack {
		text = fmt.Sprintf("searched and measured on the same %s: with fewer than %d, none are held back", page.Plural(r.Searched, "kernel"), fewestToHalve)
	}
	return text + "; each runs on " + strings.Join(r.Setups, " and on ")
}

// Balance compares the whole chain with what is shipped.
func (r *Report) Balance() string {
	return fmt.Sprintf("against what is shipped, the chain removes %s, and makes %s worse", page.Plural(r.Removed, "failure"), page.Plural(len(r.Caused), "run"))
}

// BugList names the bugs behind a step's failures, the commonest first.
func (s Step) BugList() string {
	ids := slices.SortedFunc(maps.Keys(s.Bugs), func(a, b string) int { return cmp.Or(s.Bugs[b]-s.Bugs[a], cmp.Compare(a, b)) })
	for i, id := range ids {
		ids[i] = fmt.Sprintf("%s %d", cmp.Or(id, "not known"), s.Bugs[id])
	}
	return strings.Join(ids, ", ")
}

// Growth gives the change in machine instructions.
func (c *Cost) Growth() string {
	if c == nil {
		return "-"
	}
	percent := math.Round(1000*float64(c.After.Instructions-c.Before.Instructions)/float64(c.Before.Instructions)) / 10
	return fmt.Sprintf("%+.1f%%", percent+0) // adding zero drops the sign of -0
}

// Spills gives the change in spilled bytes.
func (c *Cost) Spills() string {
	if c == nil {
		return "-"
	}
	return fmt.Sprintf("%+d B", c.After.SpillBytes-c.Before.SpillBytes)
}

// Remedy says what is known of a failure that the chain leaves.
func (f Failure) Remedy() string {
	text := cmp.Or(strings.Join(f.Bugs, ", "), "no known bug")
	if len(f.Switches) > 0 {
		text += "; avoided by -igc_opts " + strings.Join(f.Switches, " or ")
	}
	return text
}

func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "chain: %s\n%s\n\n", cmp.Or(r.Chain, "none is needed"), r.Method())
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "STEP\tWRONG CODE\tFAILED BUILDS\tREMOVES\tCAUSES\tINSTRUCTIONS\tSPILLS\tBUGS\nno cure\t%d\t%d\t\t\t\t\t\n", r.Before.WrongCode, r.Before.FailedBuilds)
	for _, s := range r.Steps {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%s\t%s\t%s\n", s.Cure, s.WrongCode, s.FailedBuilds, s.Removed, len(s.Caused), s.Cost.Growth(), s.Cost.Spills(), s.BugList())
	}
	_ = table.Flush() // a Builder takes all
	if n := r.Final().Inconclusive; n > 0 {
		fmt.Fprintf(&text, "\n%s could not be judged\n", page.Plural(n, "run"))
	}
	fmt.Fprintf(&text, "\n%s\n", r.Balance())
	for _, f := range r.Caused {
		fmt.Fprintf(&text, "  %s (%s): %s\n", quote.Line(f.Kernel), f.Setup, f.Outcome)
	}
	if len(r.Uncured) > 0 {
		text.WriteString("\nthe chain leaves:\n")
	}
	for _, f := range r.Uncured {
		fmt.Fprintf(&text, "  %s (%s): %s; %s\n", quote.Line(f.Kernel), f.Setup, f.Outcome, f.Remedy())
	}
	return text.String()
}

//go:embed advice.html
var pageSource string

var pageTemplate = page.Parse(pageSource, template.FuncMap{"next": func(i int) int { return i + 1 }})

// WritePage writes the report as one HTML file.
func (r *Report) WritePage(w io.Writer) error {
	tallies := []Tally{r.Before}
	for _, s := range r.Steps {
		tallies = append(tallies, s.Tally)
	}
	most := slices.MaxFunc(tallies, func(a, b Tally) int { return a.Failing() - b.Failing() }).Failing()
	plot := page.NewPlot(float64(len(tallies)), most, "steps applied")
	var points []page.Point
	for i, t := range tallies {
		plot.Label(float64(i)+0.5, fmt.Sprint(i))
		points = append(points, plot.At(float64(i), t.Failing()))
	}
	plot.Step(points)
	return page.Write(w, pageTemplate, struct {
		*Report
		Plot *page.Plot
	}{r, plot})
}
