package reports

import (
	"strings"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
)

func TestEveryReportGivesTheStatus(t *testing.T) {
	const again = "Do not file it a second time"
	for _, test := range []struct {
		status                    string
		returned                  bool
		label, advice, terminal   string
		junit, headline, linksAre string
	}{
		{"unfiled", false, "known, unfiled", "is not yet filed", "status: unfiled", `skipped="1"`, "Nothing new", "Related"},
		{"filed", false, "known, filed", again, "status: filed", `skipped="1"`, "Nothing new", "Related"},
		{"ignored", false, "known, ignored", "marked as ignored", "status: ignored", `skipped="1"`, "Nothing new", "Related"},
		{"duplicate", false, "known, duplicate", "a duplicate of another", "status: duplicate", `skipped="1"`, "Nothing new", "Related"},
		{"fixed", false, "known, fixed", "on record as fixed", "status: fixed", `skipped="1"`, "Nothing new", "The fix"},
		{"fixed", true, "**back**", "was fixed and is back", "[BACK]", `<failure message="fixed bug is back: `, "1 fixed bug back", "Earlier threads"},
	} {
		t.Run(test.label, func(t *testing.T) {
			f, dir := testers.Bug(t, "udiv-then-sdiv"), t.TempDir()
			f.Status, f.Known, f.Returned, f.Links = test.status, !test.returned, test.returned, []string{thread}
			run := &finding.Run{Counts: finding.NewCounts()}
			run.Kernels = 5
			summary, findings := finding.Summarize(run), []*finding.Finding{f}
			var terminal strings.Builder
			must.Do(t, f.Save(dir))
			must.Do(t, bundle.Refresh(dir, findings))
			must.Do(t, WriteDirectory(dir, summary, findings))
			must.Do(t, WriteCampaign(&terminal, dir, summary, findings))

			report := read(t, f.Dir(dir), "report.md")
			must.Contain(t, report, test.advice, test.linksAre)
			must.Contain(t, terminal.String(), test.terminal)
			must.Contain(t, read(t, dir, "junit.xml"), test.junit, test.advice)
			must.Contain(t, read(t, dir, "summary.md"), "| "+test.label+" |", "| wrong code | igc |", test.headline+" in 5 kernels")
			must.Contain(t, read(t, dir, pageFile), test.advice, test.linksAre)
			if strings.Contains(report, again) != (test.status == "filed") {
				t.Errorf("a bug that is %s has the report:\n%s", test.status, report)
			}
		})
	}
}

func TestHeadlineAdmitsUnexplainedFailures(t *testing.T) {
	run := &finding.Run{Seed: 7, Started: time.Date(2025, 3, 4, 5, 6, 0, 0, time.UTC), Counts: finding.NewCounts(), Pending: make([]finding.Origin, 2)}
	run.Kernels = 5
	dir := t.TempDir()
	must.Do(t, WriteDirectory(dir, finding.Summarize(run), nil))
	for _, name := range []string{pageFile, "summary.md"} {
		must.Contain(t, read(t, dir, name), "No new finding so far in 5 kernels, 2 failures unexplained", "Started 2025-03-04 05:06 UTC, seed 7")
	}
}
