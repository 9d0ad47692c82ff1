package page

import (
	"fmt"
	"math"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
)

// The edges of a plot's area, inside an SVG view box of 560 by 250.
const left, right, top, bottom = 36.0, 540.0, 14.0, 208.0

// A Plot is a pair of axes and a line of steps, in SVG coordinates. The template "plot" draws it.
type Plot struct {
	Line, Area     string
	XTicks, YTicks []Tick
	Caption        string // of the x axis

	Left, Right, Bottom float64

	xEnd, yEnd float64
}

// A Tick is a label on an axis.
type Tick struct {
	At    float64
	Label string
}

// A Point is a place in a plot.
type Point struct{ X, Y float64 }

// NewPlot returns axes from zero to xEnd and to a round count of at least most. The x axis has no ticks yet.
func NewPlot(xEnd float64, most int, caption string) *Plot {
	count := float64(max(most, 1))
	step := TickStep(count)
	p := &Plot{Caption: caption, Left: left, Right: right, Bottom: bottom, xEnd: xEnd, yEnd: math.Ceil(count/step) * step}
	for at := 0.0; at <= p.yEnd; at += step {
		label := fmt.Sprint(at)
		if step >= 1000 && at > 0 { // the margin has room for four characters
			label = fmt.Sprint(at/1000, "k")
		}
		p.YTicks = append(p.YTicks, Tick{p.At(0, int(at)).Y, label})
	}
	return p
}

// At returns the place of a count.
func (p *Plot) At(x float64, count int) Point {
	return Point{tenths(left + max(x, 0)/p.xEnd*(right-left)), tenths(bottom - float64(count)/p.yEnd*(bottom-top))}
}

// Label adds a tick to the x axis.
func (p *Plot) Label(x float64, label string) { p.XTicks = append(p.XTicks, Tick{p.At(x, 0).X, label}) }

// Step draws the line, which starts at zero and holds each point's height until the next.
func (p *Plot) Step(points []Point) {
	var line strings.Builder
	fmt.Fprintf(&line, "M%g %g", left, bottom)
	for _, point := range points {
		fmt.Fprintf(&line, "H%gV%g", point.X, point.Y)
	}
	p.Line = fmt.Sprintf("%sH%g", &line, right)
	p.Area = fmt.Sprintf("%sV%gZ", p.Line, bottom)
}

// TickStep returns a round whole number that divides span into at most six parts.
func TickStep(span float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if span/step <= 6 {
				return step
			}
		}
	}
}

// WidestCoverage returns that of the run which reached the most blocks, or nil. Runs overlap, so theirs cannot be added up.
func WidestCoverage(runs []*finding.Run) (widest *finding.Coverage) {
	for _, run := range runs {
		if run.Coverage != nil && (widest == nil || run.Coverage.Blocks > widest.Blocks) {
			widest = run.Coverage
		}
	}
	return widest
}

func tenths(x float64) float64 { return math.Round(x*10) / 10 }
