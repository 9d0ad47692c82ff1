package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
)

const (
	barSteps = 1000
	logEvery = 30 * time.Second
)

// A meter shows a campaign's progress: a bar on a terminal, plain lines in a log.
type meter struct {
	out    io.Writer
	bar    *progressbar.ProgressBar // nil in a log
	logged time.Duration
}

func newMeter(out io.Writer) *meter {
	m := &meter{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		m.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(15),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	return m
}

func (m *meter) update(p campaign.Progress) {
	text := fmt.Sprintf("%d kernels, %d failing, %d findings (%d new), %s", p.Kernels, p.Failing, p.Findings, p.New, p.Elapsed.Round(time.Second))
	if m.bar != nil {
		m.bar.Describe(text)
		// Failures may be left to explain after the last kernel, and a full bar stops redrawing.
		_ = m.bar.Set(min(int(p.Fraction()*barSteps), barSteps-1))
	} else if p.Elapsed-m.logged >= logEvery {
		m.logged = p.Elapsed
		m.log("%s", text)
	}
}

func (m *meter) log(format string, args ...any) {
	m.close()
	fmt.Fprintf(m.out, format+"\n", args...)
}

// close takes the bar off the screen, until the next update.
func (m *meter) close() {
	if m.bar != nil {
		_ = m.bar.Clear() // nothing depends on the bar
	}
}
