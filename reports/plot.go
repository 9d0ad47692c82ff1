package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
)

// The edges of the plot's area, inside an SVG view box of 560 by 250.
const plotLeft, plotRight, plotTop, plotBottom = 36.0, 540.0, 14.0, 208.0

// A plot is the count of distinct bugs against time, in SVG coordinates.
type plot struct {
	Line, Area     string
	Dots           []dot
	XTicks, YTicks []tick
	Unit           string

	Left, Right, Bottom float64
}

type dot struct {
	Bug  entry
	X, Y float64
	When finding.Discovery
}

type tick struct {
	At    float64
	Label string
}

// Plot returns nil if no run records a discovery.
func (c *campaign) Plot() *plot {
	dots := c.discoveries()
	if len(dots) == 0 {
		return nil
	}
	end := max(c.Seconds(), dots[len(dots)-1].When.Seconds, 1)
	p := &plot{Dots: dots, Unit: "seconds", Left: plotLeft, Right: plotRight, Bottom: plotBottom}
	unit := 1.0
	if end >= 3*3600 {
		p.Unit, unit = "hours", 3600
	} else if end >= 3*60 {
		p.Unit, unit = "minutes", 60
	}
	yStep := tickStep(float64(len(dots)))
	yEnd := math.Ceil(float64(len(dots))/yStep) * yStep
	x := func(seconds float64) float64 { return tenths(plotLeft + max(seconds, 0)/end*(plotRight-plotLeft)) }
	y := func(bugs float64) float64 { return tenths(plotBottom - bugs/yEnd*(plotBottom-plotTop)) }
	for at := 0.0; at <= end/unit; at += tickStep(end / unit) {
		p.XTicks = append(p.XTicks, tick{x(at * unit), fmt.Sprint(at)})
	}
	for at := 0.0; at <= yEnd; at += yStep {
		p.YTicks = append(p.YTicks, tick{y(at), fmt.Sprint(at)})
	}
	var line strings.Builder
	fmt.Fprintf(&line, "M%g %g", plotLeft, plotBottom)
	for i := range dots {
		dots[i].X, dots[i].Y = x(dots[i].When.Seconds), y(float64(i+1))
		fmt.Fprintf(&line, "H%gV%g", dots[i].X, dots[i].Y)
	}
	p.Line = fmt.Sprintf("%sH%g", &line, plotRight)
	p.Area = fmt.Sprintf("%sV%gZ", p.Line, plotBottom)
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

// tickStep returns a round whole number that divides span into at most six parts.
func tickStep(span float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if span/step <= 6 {
				return step
			}
		}
	}
}

func tenths(x float64) float64 { return math.Round(x*10) / 10 }
