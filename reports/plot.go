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
	unitName, unit := "seconds", 1.0
	if end >= 3*3600 {
		unitName, unit = "hours", 3600
	} else if end >= 3*60 {
		unitName, unit = "minutes", 60
	}
	p := page.NewPlot(end, len(dots), unitName+" into the run")
	for at := 0.0; at <= end/unit; at += page.TickStep(end / unit) {
		p.Label(at*unit, fmt.Sprint(at))
	}
	var steps []page.Point
	for i := range dots {
		dots[i].Point = p.At(dots[i].When.Seconds, i+1)
		steps = append(steps, dots[i].Point)
	}
	p.Step(steps)
	return &plot{p, dots}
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
