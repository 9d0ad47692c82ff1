package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit gives each finding a test case, which fails if it is new or back and is skipped if it is known.
func (c *campaign) writeJUnit(w io.Writer) error {
	suite := junitSuite{Name: "igcfuzz", Failures: c.New + c.Back, Skipped: c.Known, Time: fmt.Sprintf("%.3f", c.Seconds())}
	overview := strings.Join(append([]string{c.Headline()}, remarks(c.Summary)...), "\n")
	suite.Cases = append(suite.Cases, junitCase{Class: "igcfuzz", Name: "campaign", Output: quote.Printable(overview)})
	for _, e := range c.Findings {
		var text strings.Builder
		fmt.Fprintf(&text, "%s\n%s\n", describe.Symptom(e.Finding), describe.WhereSeen(e.Finding))
		text.WriteString(quote.Printable(describe.Result(filepath.Join(e.Path(), finding.ReproFile), e.Result, e.Environment.Pass)))
		text.WriteString(strings.TrimSpace(describe.Standing(e.Finding) + "\n" + describe.WhyNotToFile(e.Finding, e.Bundle)))
		message := &junitMessage{Message: quote.Line(e.Title), Text: quote.Printable(text.String())}
		test := junitCase{Class: "igcfuzz.findings", Name: e.ID, Failure: message}
		if e.Known {
			message.Message = "known bug: " + message.Message + " (" + quote.Line(e.KnownStatus()) + ")"
			test.Failure, test.Skipped = nil, message
		} else if e.Returned {
			message.Message = "fixed bug is back: " + message.Message
		}
		suite.Cases = append(suite.Cases, test)
	}
	for _, id := range noLongerSeen(c.Summary) {
		id = quote.Line(id)
		suite.Cases = append(suite.Cases, junitCase{Class: "igcfuzz.cured", Name: id, Output: "known bug " + id + " no longer reproduces"})
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

// writeMarkdown writes a summary for a CI job's page, where links to files would lead nowhere.
func (c *campaign) writeMarkdown(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "# igcfuzz: %s\n\n", c.Headline())
	for _, setup := range c.Setups() {
		fmt.Fprintf(&text, "%s\n\n", quote.Markdown(setup))
	}
	if when := c.When(); when != "" {
		fmt.Fprintf(&text, "%s\n\n", when)
	}
	if len(c.Findings) > 0 {
		text.WriteString("| Status | Finding | Kind | Component | Pass | Verdict | Hits | Cures | ID |\n| --- | --- | --- | --- | --- | --- | ---: | --- | --- |\n")
		for _, e := range c.Findings {
			status := quote.Markdown(e.label())
			if !e.Known {
				status = "**" + status + "**"
			}
			fmt.Fprintf(&text, "| %s | %s | %s | %s | %s | %s | %d | %s | %s |\n", status, quote.Markdown(e.Title),
				quote.Markdown(describe.Kind(e.Signature.Symptom)), quote.Markdown(string(e.Component)), quote.Markdown(e.Blame.Pass), quote.Markdown(e.VerdictName()),
				e.Hits, quote.Markdown(cmp.Or(strings.Join(e.Cures, ", "), "none")), quote.Code(e.ID))
		}
		text.WriteByte('\n')
	}
	text.WriteString("| Verdict | Kernels |\n| --- | ---: |\n")
	for _, verdict := range finding.Verdicts() {
		fmt.Fprintf(&text, "| %s | %d |\n", describe.OfPass(passOf(c.Summary), verdict), c.Verdicts[verdict])
	}
	text.WriteByte('\n')
	for _, remark := range remarks(c.Summary) {
		fmt.Fprintf(&text, "- %s\n", quote.Markdown(remark))
	}
	text.WriteString("\nThe campaign directory has the details, in `index.html` and `findings/ID/report.md`.\n")
	_, err := io.WriteString(w, text.String())
	return err
}
