package reports

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/page"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

//go:embed page.html
var markup string

// maxListing limits each listing on the page. The finding's directory has the whole.
const maxListing = 64 << 10

var pageTemplate = page.Parse(markup, template.FuncMap{
	"percent": percent, "duration": duration, "remarks": remarks,
	"highlight": highlight, "diffLines": diffLines,
	"clip": func(text string) string { return quote.Clip(text, maxListing) },
	"evidence": func(blame finding.Blame) []describe.Fact {
		before, after := describe.EvidenceNames(blame)
		return []describe.Fact{{Name: before, Value: blame.Before}, {Name: after, Value: blame.After}}
	},
})

func (c *campaign) writePage(w io.Writer) error { return page.Write(w, pageTemplate, c) }

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1)))
}

func duration(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

// Age says when a finding was first seen, as far as its campaign knows.
func (c *campaign) Age(e entry) string {
	switch {
	case !e.FirstSeen.IsZero() && len(c.Runs) > 0:
		return page.Plural(max(0, int(c.Runs[0].Started.Sub(e.FirstSeen).Hours()/24+0.5)), "day")
	case e.Known || e.Returned:
		return "older"
	}
	return "this run"
}

// Source returns the reproducer's text.
func (e entry) Source() string { return string(e.Case.Marshal()) }

type labelledSide struct {
	Label string
	finding.Side
}

// Sides returns both sides of the test.
func (e entry) Sides() []labelledSide {
	return []labelledSide{{describe.OfPass(e.Environment.Pass, "Flatten off"), e.Off}, {describe.OfPass(e.Environment.Pass, "Flatten on"), e.On}}
}

// VerdictName returns the verdict in words for people.
func (e entry) VerdictName() string { return describe.OfPass(e.Environment.Pass, e.Verdict) }

type verdictRow struct {
	Verdict              finding.Verdict
	VerdictName, Meaning string
	Kernels              int
}

var verdictMeanings = map[finding.Verdict]string{
	finding.Pass:            "right with flatten off and on",
	finding.FixedByFlatten:  "fails only with flatten off",
	finding.CausedByFlatten: "fails only with flatten on",
	finding.SurvivesFlatten: "fails both ways",
	finding.Inconclusive:    "could not be judged",
}

// VerdictRows returns the verdict table.
func (c *campaign) VerdictRows() []verdictRow {
	var rows []verdictRow
	pass := passOf(c.Summary)
	for _, verdict := range finding.Verdicts() {
		rows = append(rows, verdictRow{verdict, describe.OfPass(pass, verdict), describe.OfPass(pass, verdictMeanings[verdict]), c.Verdicts[verdict]})
	}
	return rows
}

type family struct {
	Name     string
	Features []featureRow
}

type featureRow struct {
	Name, Summary string
	finding.FeatureCount
}

// Families returns the count of every generator feature, also of those that no kernel had.
func (c *campaign) Families() []family {
	var families []family
	left := maps.Clone(c.Features)
	add := func(familyName, name, summary string) {
		i := slices.IndexFunc(families, func(f family) bool { return f.Name == familyName })
		if i < 0 {
			i, families = len(families), append(families, family{Name: familyName})
		}
		families[i].Features = append(families[i].Features, featureRow{name, summary, c.Features[name]})
		delete(left, name)
	}
	for _, feature := range gen.AllFeatures() {
		add(feature.Family, feature.Name, feature.Summary)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		add("other", name, "a feature of another release")
	}
	return families
}

// A span is a piece of a listing, with the CSS class that colours it.
type span struct{ Class, Text string }

// irToken has one group for each of irClasses.
var (
	irToken = regexp.MustCompile(`((?:;|//|target (?:datalayout|triple)).*)|([%@](?:"[^"\n]*"|[\w.$-]+))|` +
		`\b(i\d+|ptr|void|half|float|double|label)\b|\b(0x[0-9A-Fa-f]+|\d+(?:\.\d+e[-+]\d+)?|undef|poison|zeroinitializer|null|true|false)\b`)
	irClasses = []string{"comment", "name", "type", "constant"}
)

func highlight(source string) []span {
	source = quote.Clip(source, maxListing)
	var spans []span
	done := 0
	for _, match := range irToken.FindAllStringSubmatchIndex(source, -1) {
		group := slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }) / 2
		spans = append(spans, span{Text: source[done:match[0]]}, span{irClasses[group], source[match[0]:match[1]]})
		done = match[1]
	}
	return append(spans, span{Text: source[done:]})
}

var diffClasses = map[byte]string{'+': "added", '-': "removed", '@': "hunk"}

func diffLines(diff string) []span {
	const headerLines = 2
	var lines []span
	for line := range strings.Lines(quote.Clip(diff, maxListing)) {
		lines = append(lines, span{diffClasses[line[0]], line})
	}
	return lines[min(headerLines, len(lines)):]
}
