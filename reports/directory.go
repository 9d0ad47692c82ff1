package reports

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
)

const pageFile = "index.html"

// WriteDirectory writes index.html, junit.xml and summary.md in the campaign directory dir, each
// atomically. It runs no compiler and changes no finding.
func WriteDirectory(dir string, summary *finding.Summary, findings []*finding.Finding) error {
	c := &campaign{Summary: summary}
	for _, f := range newFirst(findings) {
		c.Findings = append(c.Findings, entry{f, manifest.Load(dir, f)})
		if !f.Known {
			c.New++
		}
	}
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
	New      int
}

type entry struct {
	*finding.Finding
	Bundle *manifest.Manifest // nil if it is unfinished
}

// Status is one word for what a reader should do about the finding.
func (e entry) Status() string {
	switch {
	case e.Known:
		return "known"
	case !e.Blame.Confirmed:
		return "unconfirmed"
	}
	return "new"
}

// Path is the finding's directory, from the campaign's.
func (e entry) Path() string { return e.Dir(".") }

// Judged returns how many kernels got a verdict that says something.
func (c *campaign) Judged() int { return c.Kernels - c.Verdicts[finding.Inconclusive] }

// Headline sums the campaign up.
func (c *campaign) Headline() string {
	switch {
	case c.New > 0:
		return plural(c.New, "new finding") + " in " + plural(c.Kernels, "kernel")
	case c.Judged() == 0:
		return "No kernel was judged"
	}
	return "Nothing new in " + plural(c.Kernels, "kernel")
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

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// grouped writes a count with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
