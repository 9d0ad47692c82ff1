package reports

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/page"
)

const pageFile = "index.html"

// WriteDirectory writes index.html, junit.xml and summary.md in the campaign directory dir, each
// atomically. It runs no compiler and changes no finding.
func WriteDirectory(dir string, summary *finding.Summary, findings []*finding.Finding) error {
	c := newCampaign(dir, summary, findings)
	var errs []error
	for name, write := range map[string]func(io.Writer) error{pageFile: c.writePage, "junit.xml": c.writeJUnit, "summary.md": c.writeMarkdown} {
		var text bytes.Buffer
		err := write(&text)
		if err == nil {
			err = manifest.WriteFile(filepath.Join(dir, name), text.Bytes(), 0o666)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// A campaign is what the reports on a whole directory are made from.
type campaign struct {
	*finding.Summary
	Findings []entry // new ones first

	New, Back, Known int
}

func newCampaign(dir string, summary *finding.Summary, findings []*finding.Finding) *campaign {
	c := &campaign{Summary: summary}
	for _, f := range newFirst(findings) {
		c.Findings = append(c.Findings, entry{f, manifest.Load(dir, f)})
		switch {
		case f.Known:
			c.Known++
		case f.Returned:
			c.Back++
		default:
			c.New++
		}
	}
	return c
}

type entry struct {
	*finding.Finding
	Bundle *manifest.Manifest // nil if it is unfinished
}

// Novelty is one word for whether the finding is news.
func (e entry) Novelty() string {
	switch {
	case e.Known:
		return "known"
	case e.Returned:
		return "back"
	case !e.Blame.Confirmed:
		return "unconfirmed"
	}
	return "new"
}

// KnownStatus is a known bug's status, and empty for any other finding.
func (e entry) KnownStatus() string { return string(describe.Status(e.Finding)) }

// label is the novelty and the status together.
func (e entry) label() string { return strings.TrimSuffix(e.Novelty()+", "+e.KnownStatus(), ", ") }

// Path is the finding's directory, from the campaign's.
func (e entry) Path() string { return e.Dir(".") }

// Judged returns how many kernels got a verdict that says something.
func (c *campaign) Judged() int { return c.Kernels - c.Verdicts[finding.Inconclusive] }

// Pending returns how many kernels failed too late to be explained.
func (c *campaign) Pending() int { return pending(c.Summary) }

func pending(summary *finding.Summary) (n int) {
	for _, run := range summary.Runs {
		n += len(run.Pending)
	}
	return n
}

// Headline sums the campaign up.
func (c *campaign) Headline() string {
	var news []string
	if c.New > 0 {
		news = append(news, page.Plural(c.New, "new finding"))
	}
	if c.Back > 0 {
		news = append(news, page.Plural(c.Back, "fixed bug")+" back")
	}
	in, unexplained := " in "+page.Plural(c.Kernels, "kernel"), ""
	if c.Pending() > 0 {
		unexplained = ", " + page.Plural(c.Pending(), "failure") + " unexplained"
	}
	switch {
	case len(news) > 0:
		return strings.Join(news, " and ") + in + unexplained
	case c.Pending() > 0:
		return "No new finding so far" + in + unexplained
	case c.Judged() == 0:
		return "No kernel was judged"
	}
	return "Nothing new" + in
}

// When gives the start and the seeds, or is empty if no run is on record.
func (c *campaign) When() string {
	const maxSeeds = 4
	if len(c.Runs) == 0 {
		return ""
	}
	runs := slices.SortedStableFunc(slices.Values(c.Runs), func(a, b *finding.Run) int { return a.Started.Compare(b.Started) })
	var seeds []string
	for _, run := range runs {
		if seed := fmt.Sprint(run.Seed); !slices.Contains(seeds, seed) {
			seeds = append(seeds, seed)
		}
	}
	started := "Started " + runs[0].Started.UTC().Format("2006-01-02 15:04 MST")
	switch {
	case len(seeds) == 1:
		return started + ", seed " + seeds[0]
	case len(seeds) > maxSeeds:
		return started + ", " + page.Plural(len(seeds), "seed")
	}
	return started + ", seeds " + strings.Join(seeds, ", ")
}

// Seconds returns how long the longest run took. Shards run side by side.
func (c *campaign) Seconds() float64 {
	longest := 0.0
	for _, run := range c.Runs {
		longest = max(longest, run.Seconds)
	}
	return longest
}

// Setups describes each device and compiler that the runs used.
func (c *campaign) Setups() []string {
	var setups []string
	for _, run := range c.Runs {
		device := run.Environment.Device
		setup := device.Name
		if device.IGC != nil {
			setup = fmt.Sprintf("IGC %s (%s) on %s", device.IGC.Version, device.IGC.Packager, device.Name)
		}
		if !slices.Contains(setups, setup) {
			setups = append(setups, setup)
		}
	}
	return setups
}
