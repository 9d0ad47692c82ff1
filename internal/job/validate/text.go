package validate

import (
	"fmt"
	"strings"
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
	fmt.Fprintf(&text, "%d cases, of which %d exercise the pass, %d end with a multi-index insertvalue and %d could not be judged\n",
		r.Cases, r.Exercised, r.Leftovers, r.Unjudged)
	for _, a := range r.Answers {
		fmt.Fprintf(&text, "%-8s%s\n", a.Answer, wording[a.Question])
	}
	if d := r.Device; d != nil {
		fmt.Fprintf(&text, "\non %s: %d cured, %d left, %d caused, %d pass either way, %d inconclusive\n",
			d.Device, len(d.Cured), len(d.Left), len(d.Caused), d.Passing, d.Inconclusive)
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

func writeEffects(text *strings.Builder, label string, effects []Effect) {
	for _, e := range effects {
		remark := "the base pass does no better"
		if e.Regressed() {
			remark = "REGRESSION: ok after the base pass"
		}
		fmt.Fprintf(text, "  %s: %s: %s (%s)\n", label, e.Case, e.With, remark)
	}
}
