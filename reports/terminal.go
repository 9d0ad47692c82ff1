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

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// WriteResult prints the verdict on one case, and each side that is not ok by field.
func WriteResult(w io.Writer, name string, result finding.Result) error {
	return quote.WritePrintable(w, describe.Result(name, result, ""))
}

// passOf returns the command that stood in for flatten in a campaign, if any did.
func passOf(summary *finding.Summary) string {
	if len(summary.Runs) == 0 {
		return ""
	}
	return summary.Runs[0].Environment.Pass
}

// WriteCampaign prints what the campaign directory dir holds.
func WriteCampaign(w io.Writer, dir string, summary *finding.Summary, findings []*finding.Finding) error {
	var text strings.Builder
	var verdicts []string
	for _, verdict := range finding.Verdicts() {
		verdicts = append(verdicts, fmt.Sprintf("%d %s", summary.Verdicts[verdict], describe.OfPass(passOf(summary), verdict)))
	}
	fmt.Fprintf(&text, "%d kernels: %s\n", summary.Kernels, strings.Join(verdicts, ", "))
	for _, remark := range remarks(summary) {
		fmt.Fprintf(&text, "  %s\n", quote.Line(remark))
	}
	for _, f := range newFirst(findings) {
		label := "NEW"
		if f.Known {
			label = "known"
		} else if f.Returned {
			label = "BACK"
		}
		if !f.Blame.Confirmed {
			label += ", unconfirmed"
		}
		facts := fmt.Sprintf("%s; hits: %d; cures: %s", describe.OfPass(f.Environment.Pass, f.Verdict), f.Hits, cmp.Or(strings.Join(f.Cures, ", "), "none"))
		if f.Known {
			facts += "; status: " + string(describe.Status(f))
		}
		fmt.Fprintf(&text, "\n[%s] %s\n  %s\n  %s\n", label, quote.Line(f.Title), quote.Line(facts), filepath.Join(f.Dir(dir), finding.ReproFile))
		writeFiling(&text, dir, f)
	}
	if len(findings) == 0 {
		text.WriteString("no findings\n")
	}
	fmt.Fprintf(&text, "\nreport: %s\n", filepath.Join(dir, pageFile))
	return quote.WritePrintable(w, text.String())
}

// writeFiling says how to file a new finding, or why not to.
func writeFiling(text *strings.Builder, dir string, f *finding.Finding) {
	if f.Known {
		return
	}
	if f.Returned {
		fmt.Fprintf(text, "  %s\n", quote.Line(describe.Standing(f)))
	}
	if hold := describe.WhyNotToFile(f, manifest.Load(dir, f)); hold != "" {
		fmt.Fprintf(text, "  %s\n", quote.Line(hold))
	} else {
		fmt.Fprintf(text, "  to file it, read %s and then run:\n    %s\n", manifest.ReportFile, describe.IssueCommand(f, f.Dir(dir)))
	}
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
	count := func(n int, what string) {
		if n > 0 {
			lines = append(lines, fmt.Sprintf("%d %s", n, what))
		}
	}
	if passOf(summary) == "" {
		count(summary.Flattened, "changed by flatten")
	}
	count(pending(summary), "failing kernels not explained yet: fuzz --resume with more time takes them first")
	count(summary.Unconfirmed, "failed once but not in a fresh compiler process, and are not reported")
	count(summary.Skipped, "skipped, since one of them may have hung the device")
	for _, id := range noLongerSeen(summary) {
		lines = append(lines, "known bug "+id+" no longer reproduces")
	}
	return lines
}

// noLongerSeen returns the known bugs that stopped reproducing.
func noLongerSeen(summary *finding.Summary) []string {
	var ids []string
	for _, run := range summary.Runs {
		ids = append(ids, run.Cured...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// newFirst returns findings in the order that reports list them.
func newFirst(findings []*finding.Finding) []*finding.Finding {
	rank := map[bool]int{false: 0, true: 1}
	return slices.SortedFunc(slices.Values(findings), func(a, b *finding.Finding) int {
		return cmp.Or(rank[a.Known]-rank[b.Known], b.Hits-a.Hits, strings.Compare(a.ID, b.ID))
	})
}
