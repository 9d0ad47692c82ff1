// Package reports renders results and findings for people and for other programs.
package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/plaintext"
)

// WriteResult prints the verdict on one case, and each side that is not ok by field.
func WriteResult(w io.Writer, name string, result finding.Result) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", name, result)
	if result.Off.Outcome.Fails() || result.On.Outcome.Fails() {
		writeSide(&text, "flatten off", result.Off)
		writeSide(&text, "flatten on", result.On)
	}
	return plaintext.Write(w, text.String())
}

func writeSide(text *strings.Builder, label string, side finding.Side) {
	fmt.Fprintf(text, "  %s: %s", label, side.Outcome)
	if side.Signal != "" {
		fmt.Fprintf(text, " (%s)", side.Signal)
	}
	text.WriteByte('\n')
	for line := range strings.Lines(strings.TrimSpace(side.Message)) {
		fmt.Fprintf(text, "    %s\n", strings.TrimRight(line, "\n"))
	}
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, diff := range side.Diffs {
		fmt.Fprintf(table, "    %s\t%s\texpected %s\tgot %s%s\n", fieldName(diff), diff.Type, diff.Expected, diff.Got, fieldRemark(diff))
	}
	_ = table.Flush() // a strings.Builder takes every write
	if more := side.WrongFields - len(side.Diffs); more > 0 {
		fmt.Fprintf(text, "    and %d more\n", more)
	}
}

// fieldName returns a wrong field's place, such as out[3].1.0, or out+12 where no store names it.
func fieldName(diff finding.Diff) string {
	if diff.Path == "" {
		return fmt.Sprintf("%s%+d", diff.Buffer, diff.Offset)
	}
	return diff.Buffer + diff.Path
}

func fieldRemark(diff finding.Diff) string {
	switch {
	case diff.Stray:
		return " (must not be written)"
	case diff.NeverWritten:
		return " (never written)"
	}
	return ""
}

// WriteCampaign prints what the campaign directory dir holds.
func WriteCampaign(w io.Writer, dir string, summary *finding.Summary, findings []*finding.Finding) error {
	var text strings.Builder
	var verdicts []string
	for _, verdict := range finding.Verdicts() {
		verdicts = append(verdicts, fmt.Sprintf("%d %s", summary.Verdicts[verdict], verdict))
	}
	fmt.Fprintf(&text, "%d kernels: %s\n", summary.Kernels, strings.Join(verdicts, ", "))
	for _, remark := range remarks(summary) {
		fmt.Fprintf(&text, "  %s\n", remark)
	}
	for _, f := range newFirst(findings) {
		label := "NEW"
		if f.Known {
			label = "known"
		}
		if !f.Blame.Confirmed {
			label += ", unconfirmed"
		}
		fmt.Fprintf(&text, "\n[%s] %s\n  %s; hits: %d; cures: %s\n  %s\n", label, f.Title,
			f.Verdict, f.Hits, cmp.Or(strings.Join(f.Cures, ", "), "none"), filepath.Join(f.Dir(dir), finding.ReproFile))
	}
	if len(findings) == 0 {
		text.WriteString("no findings\n")
	}
	return plaintext.Write(w, text.String())
}

// remarks returns what a reader of the counts should know: what was not judged, and what has changed.
func remarks(summary *finding.Summary) []string {
	const maxReasons = 5
	reasons := slices.SortedFunc(maps.Keys(summary.Inconclusive), func(a, b string) int {
		return cmp.Or(summary.Inconclusive[b]-summary.Inconclusive[a], strings.Compare(a, b))
	})
	var lines []string
	for _, reason := range reasons[:min(len(reasons), maxReasons)] {
		lines = append(lines, fmt.Sprintf("%d inconclusive: %s", summary.Inconclusive[reason], reason))
	}
	pending, cured := 0, map[string]bool{}
	for _, run := range summary.Runs {
		pending += len(run.Pending)
		for _, id := range run.Cured {
			cured[id] = true
		}
	}
	count := func(n int, what string) {
		if n > 0 {
			lines = append(lines, fmt.Sprintf("%d %s", n, what))
		}
	}
	count(pending, "failing kernels not explained yet: fuzz --resume with more time takes them first")
	count(summary.Unconfirmed, "failed in a batch but not alone, and are not reported")
	count(summary.Skipped, "skipped, since one of them may have hung the device")
	for _, id := range slices.Sorted(maps.Keys(cured)) {
		lines = append(lines, "known bug "+id+" no longer reproduces")
	}
	return lines
}

// newFirst returns findings in the order that reports list them.
func newFirst(findings []*finding.Finding) []*finding.Finding {
	rank := map[bool]int{false: 0, true: 1}
	return slices.SortedFunc(slices.Values(findings), func(a, b *finding.Finding) int {
		return cmp.Or(rank[a.Known]-rank[b.Known], b.Hits-a.Hits, strings.Compare(a.ID, b.ID))
	})
}
