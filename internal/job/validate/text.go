package validate

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/igcfuzz/igcfuzz/internal/quote"
)

var wording = map[Question]string{
	Finishes:     "the pass finishes",
	ValidIR:      "its output is valid IR",
	KeepsMeaning: "it keeps the meaning",
	Flattens:     "no multi-index insertvalue is left",
	NoRegression: "on the device it does as well as the base pass",
}

// String returns the report for a terminal.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d cases: %d of yours, %d from the corpus and %d generated", r.Cases, r.Sources[User], r.Sources[Corpus], r.Sources[Generated])
	if r.SkippedSeeds > 0 {
		fmt.Fprintf(&text, ", passing over %d seeds that have no multi-index insertvalue", r.SkippedSeeds)
	}
	if r.AsWorkaround {
		fmt.Fprintf(&text, "\nthe pass changes %d", r.Exercised)
	} else {
		fmt.Fprintf(&text, "\n%d exercise the pass, and %d end with a multi-index insertvalue", r.Exercised, r.Leftovers)
	}
	if r.Unjudged > 0 {
		fmt.Fprintf(&text, "; %d are left out, since the oracle cannot run them", r.Unjudged)
	}
	text.WriteString("\n")
	for _, a := range r.Answers {
		if a.Question != Flattens || !r.AsWorkaround {
			fmt.Fprintf(&text, "%-8s%s\n", a.Answer, wording[a.Question])
		}
	}
	if d := r.Device; d != nil {
		fmt.Fprintf(&text, "\non %s: %d cured, %d left, %d caused, %d pass either way, %d that the device cannot judge\n",
			d.Device, len(d.Cured), len(d.Left), len(d.Caused), d.Passing, d.Inconclusive)
		d.writeCounts(&text)
		writeEffects(&text, "caused", d.Caused)
		writeEffects(&text, "left", d.Left)
	}
	rejected := false
	for _, a := range r.Answers {
		if a.Answer == No {
			rejected = true
			fmt.Fprintf(&text, "\n%s: %s\nfirst seen on %s; minimized:\n\n%s", a.Question, a.Detail, a.Case, a.CounterExample)
		}
	}
	if rejected {
		text.WriteString("\nrejected\n")
	} else if r.Accepted {
		text.WriteString("\naccepted\n")
	}
	return text.String()
}

func (d *DeviceReport) writeCounts(text *strings.Builder) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  CASES\tPASS\tCURED\tLEFT\tCAUSED\tPASSING\tNOT JUDGED")
	for _, source := range []Source{User, Corpus, Generated} {
		if counts := d.Counts[source]; counts != nil {
			for i, t := range []Tally{counts.Base, counts.With} {
				fmt.Fprintf(table, "  %s\t%s\t%d\t%d\t%d\t%d\t%d\n", source, []string{"base", "new"}[i], t.Cured, t.Left, t.Caused, t.Passing, t.Inconclusive)
			}
		}
	}
	_ = table.Flush() // a Builder takes all
}

// writeEffects leaves out the corpus and generated cases that no pass changes: they say nothing of this one.
func writeEffects(text *strings.Builder, label string, effects []Effect) {
	for _, e := range effects {
		if e.Source != User && e.Without == e.With && e.Base == e.With {
			continue
		}
		fmt.Fprintf(text, "  %s: %s: %s with no pass, %s after the base pass, %s after this one", label, quote.Line(e.Case), e.Without, e.Base, e.With)
		if e.Regressed() {
			text.WriteString(" (REGRESSION)")
		}
		text.WriteString("\n")
	}
}
