package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/page"
)

// A plot is the count of distinct bugs against time.
type plot struct {
	*page.Plot
	Dots []dot
}

type dot struct {
	Bug entry
	page.Point
	When finding.Discovery
}

// Plot returns nil if no run records a discovery.
func (c *campaign) Plot() *plot {
	dots := c.discoveries()
	if len(dots) == 0 {
		return nil
	}
	end := max(c.Seconds(), dots[len(dots)-1].When.Seconds, 1)
	p := timePlot(end, len(dots))
	var steps []page.Point
	for i := range dots {
		dots[i].Point = p.At(dots[i].When.Seconds, i+1)
		steps = append(steps, dots[i].Point)
	}
	p.Step(steps)
	return &plot{p, dots}
}

// A coveragePlot is the blocks of IGC that one run reached, against time.
type coveragePlot struct {
	*page.Plot
	*finding.Coverage
}

// CoveragePlot returns nil if no run measured coverage.
func (c *campaign) CoveragePlot() *coveragePlot {
	widest := page.WidestCoverage(c.Runs)
	if widest == nil {
		return nil
	}
	end, most := 1.0, 0
	for _, point := range widest.Points {
		end, most = max(end, point.Seconds), max(most, point.Blocks)
	}
	p := timePlot(end, most)
	var steps []page.Point
	for _, point := range widest.Points {
		steps = append(steps, p.At(point.Seconds, point.Blocks))
	}
	p.Step(steps)
	return &coveragePlot{p, widest}
}

// timePlot returns axes up to a number of seconds and a count.
func timePlot(end float64, most int) *page.Plot {
	unitName, unit := "seconds", 1.0
	if end >= 3*3600 {
		unitName, unit = "hours", 3600
	} else if end >= 3*60 {
		unitName, unit = "minutes", 60
	}
	p := page.NewPlot(end, most, unitName+" into the run")
	for at := 0.0; at <= end/unit; at += page.TickStep(end / unit) {
		p.Label(at*unit, fmt.Sprint(at))
	}
	return p
}

// discoveries returns each finding once, at the earliest that any run saw it.
func (c *campaign) discoveries() []dot {
	first := map[string]finding.Discovery{}
	for _, run := range c.Runs {
		for _, d := range run.Discoveries {
			if earlier, ok := first[d.ID]; !ok || d.Seconds < earlier.Seconds {
				first[d.ID] = d
			}
		}
	}
	var dots []dot
	for _, e := range c.Findings {
		if d, ok := first[e.ID]; ok {
			dots = append(dots, dot{Bug: e, When: d})
		}
	}
	slices.SortStableFunc(dots, func(a, b dot) int { return cmp.Compare(a.When.Seconds, b.When.Seconds) })
	return dots
}
