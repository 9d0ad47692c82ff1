package reports

import (
	"encoding/xml"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/page"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

const (
	// visible is the part of hostile that every report must show as it is.
	visible = "<script>document.title='ran'</script> `touch ran` $(touch ran) ]]> | [a](javascript:b) \"><img src=x>"
	hostile = visible + "\x1b[2J\a\u202e\n```\n</pre></details><script>document.title='ran'</script>"

	thread = "https://example.com/issues/378"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	text := must.Read(t, path...)
	if quote.Printable(text) != text {
		t.Errorf("%s holds a control character", path)
	}
	return text
}

// hostileCampaign writes a campaign with a known bug and a new one, in which all text is hostile.
func hostileCampaign(t *testing.T) (dir string, summary *finding.Summary, findings []*finding.Finding) {
	dir = filepath.Join(t.TempDir(), "it's $(touch ran)")
	tester := testers.Frozen(t)
	c := testers.Case(t, "nested_insert_store")
	c.Func().Name, c.Kernel, c.Buffers[0].Name = hostile, hostile, hostile
	side := finding.Side{
		Outcome: finding.Mismatch, Built: true, Message: hostile, WrongFields: 3,
		Diffs: []finding.Diff{{Buffer: hostile, Path: "[0]", Type: "i32", Expected: "0x01", Got: "0x02"}},
	}
	fresh := finding.Finding{
		ID: "fresh", Title: hostile, Remark: hostile, Links: []string{"javascript:document.title='ran'", hostile, thread},
		Result: finding.Judge(side, finding.Side{Outcome: finding.OK}), Hits: 1, Component: finding.IGC, Cures: []string{hostile},
		Blame:       finding.Blame{Stage: finding.StagePass, Pass: hostile, Confirmed: true, Evidence: hostile, Before: "old\n", After: hostile},
		Environment: tester.Environment(t.Context()), Origin: &finding.Origin{Features: hostile}, Case: c,
	}
	fresh.Environment.Device.Name = hostile
	known := fresh
	known.ID, known.Known, known.KnownAs, known.Hits = "familiar", true, hostile, 9
	findings = []*finding.Finding{&known, &fresh}

	run := &finding.Run{Shard: 1, Shards: 1, Mask: hostile, Environment: fresh.Environment, Seconds: 60, Counts: finding.NewCounts(), Cured: []string{"gone"}}
	run.Discoveries = []finding.Discovery{{ID: known.ID, Seconds: 1}, {ID: fresh.ID, Seconds: 30}}
	run.Kernels, run.Verdicts[finding.Pass], run.Inconclusive[hostile] = 1234, 1200, 1
	run.Features["struct"], run.Features[hostile] = finding.FeatureCount{Generated: 77, Reached: 66}, finding.FeatureCount{}
	summary = finding.Summarize(run, run)

	publisher := &bundle.Publisher{Tester: tester, Out: dir}
	defer publisher.Close()
	must.Do(t, known.Save(dir))
	must.Do(t, fresh.Save(dir))
	must.Do(t, publisher.Publish(t.Context(), &fresh))
	must.Do(t, bundle.Refresh(dir, findings))
	must.Do(t, WriteDirectory(dir, summary, findings))
	return dir, summary, findings
}

func TestTextStaysText(t *testing.T) {
	dir, summary, findings := hostileCampaign(t)
	t.Run("HTML", func(t *testing.T) { testPage(t, dir) })
	t.Run("JUnit", func(t *testing.T) { testJUnit(t, read(t, dir, "junit.xml")) })
	t.Run("Markdown", func(t *testing.T) {
		for _, name := range []string{"summary.md", "findings/fresh/report.md", "findings/familiar/report.md"} {
			testMarkdown(t, read(t, dir, name))
		}
	})
	t.Run("shell", func(t *testing.T) {
		var terminal strings.Builder
		must.Do(t, WriteCampaign(&terminal, dir, summary, findings))
		testIssueCommand(t, t.TempDir(), terminal.String())
		testIssueCommand(t, findings[1].Dir(dir), read(t, findings[1].Dir(dir), manifest.ReportFile))
	})
}

func testJUnit(t *testing.T, text string) {
	var got struct {
		Suite junitSuite `xml:"testsuite"`
	}
	must.Do(t, xml.Unmarshal([]byte(text), &got))
	cases := got.Suite.Cases
	failing := slices.DeleteFunc(slices.Clone(cases), func(c junitCase) bool { return c.Failure == nil })
	if got.Suite.Tests != 4 || got.Suite.Failures != 1 || len(failing) != 1 || failing[0].Name != "fresh" {
		t.Fatalf("want four cases, of which the new finding alone fails:\n%s", text)
	}
	if !strings.Contains(failing[0].Failure.Message, visible) || !strings.Contains(failing[0].Failure.Text, visible) ||
		cases[2].Skipped == nil || cases[3].Output != "known bug gone no longer reproduces" {
		t.Errorf("got:\n%s", text)
	}
}

var (
	element = regexp.MustCompile(`<\w[^>]*>`)
	ours    = regexp.MustCompile(`^<(h[12]|p|ul|li|strong|blockquote|pre|code( class="language-\w+")?|table|thead|tbody|tr|t[hd]( style="[\w:-]+")?|` +
		`details|summary|a href="https://(example|github)\.com/[\w/-]+")>$`)
)

func testMarkdown(t *testing.T, source string) {
	t.Helper()
	var page strings.Builder
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	must.Do(t, markdown.Convert([]byte(source), &page))
	for _, tag := range element.FindAllString(page.String(), -1) {
		if !ours.MatchString(tag) {
			t.Errorf("text became %s in:\n%s", tag, source)
		}
	}
	if text := html.UnescapeString(page.String()); !strings.Contains(text, "<td>"+visible) {
		t.Errorf("no table cell shows the text as it is:\n%s", text)
	}
}

// testIssueCommand runs the one gh command in text, with a gh that prints its arguments.
func testIssueCommand(t *testing.T, dir, text string) {
	t.Helper()
	commands := regexp.MustCompile(`(?m)^ *gh issue create .*$`).FindAllString(text, -1)
	if len(commands) != 1 || quote.Printable(text) != text {
		t.Fatalf("want one command and no control character in:\n%q", text)
	}
	cmd := exec.Command("sh", "-c", `gh() { printf '%s\n' "$@"; test -f "$8"; }; `+commands[0])
	cmd.Dir = dir
	output, err := cmd.Output()
	must.Do(t, err)
	if args := strings.Split(string(output), "\n"); len(args) != 9 || args[5] != quote.Line(hostile) {
		t.Errorf("gh got %q", args)
	}
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("the shell ran a command in the title")
	}
}

func TestEmptyCampaign(t *testing.T) {
	dir := t.TempDir()
	must.Do(t, WriteDirectory(dir, finding.Summarize(), nil))
	for name, want := range map[string]string{pageFile: "No kernel was judged", "junit.xml": `tests="1" failures="0"`, "summary.md": "| pass | 0 |"} {
		if text := read(t, dir, name); !strings.Contains(text, want) || regexp.MustCompile(`NaN[^ ]`).MatchString(text) {
			t.Errorf("%s lacks %q or has a NaN:\n%s", name, want, text)
		}
	}
}

func TestPlotTakesEachBugAtItsEarliest(t *testing.T) {
	c := campaign{
		Summary: finding.Summarize(
			&finding.Run{Seconds: 600, Discoveries: []finding.Discovery{{ID: "a", Seconds: 450}, {ID: "b", Seconds: 300}}},
			&finding.Run{Seconds: 300, Discoveries: []finding.Discovery{{ID: "a", Seconds: 150}}},
		),
		Findings: []entry{{Finding: &finding.Finding{ID: "b"}}, {Finding: &finding.Finding{ID: "a"}}},
	}
	if p, want := c.Plot(), "M36 208H162V111H288V14H540"; p.Line != want || p.Caption != "minutes into the run" || p.XTicks[len(p.XTicks)-1] != (page.Tick{At: 540, Label: "10"}) {
		t.Errorf("got %+v, want the line %s over 10 minutes", p, want)
	}
}

func TestCoveragePlotFollowsTheRunThatReachedMost(t *testing.T) {
	widest := &finding.Coverage{Blocks: 200_000, Points: []finding.CoveragePoint{{Seconds: 30, Blocks: 100_000}, {Seconds: 60, Blocks: 200_000}}}
	c := campaign{Summary: finding.Summarize(&finding.Run{}, &finding.Run{Coverage: widest}, &finding.Run{Coverage: &finding.Coverage{Blocks: 5}})}
	if p, want := c.CoveragePlot(), "M36 208H288V111H540V14H540"; p.Line != want || p.YTicks[len(p.YTicks)-1].Label != "200k" {
		t.Errorf("got %+v, want the line %s", p.Plot, want)
	}
}
