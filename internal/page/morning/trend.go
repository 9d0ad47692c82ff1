package morning

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/page"
)

// A tally is one night in the trend.
type tally struct {
	Open    int
	Changes map[change]int
}

// A trend is the open bugs, and the changes, against nights.
type trend struct {
	Open, Changes *page.Plot
	Coverage      *page.Plot // nil if no night measured it
	Bars          []bar      // of Changes
	Columns       []bar      // one over each night, to explain it on hovering
}

type bar struct {
	Class               change
	X, Y, Width, Height float64
	Title               string
}

func (r *report) tallies() []tally {
	tallies := make([]tally, len(r.Rounds))
	for i, night := range r.Rounds {
		t := tally{Changes: map[change]int{}}
		for _, b := range r.Rows {
			t.Changes[night.changeOf(b.Bug)]++
			if i+1 < len(r.Rounds) && isOpen(statusBefore(b.Bug, r.Rounds[i+1].Started, night.Started)) {
				t.Open++
			}
		}
		tallies[i] = t
	}
	tallies[len(tallies)-1].Open = r.Open
	return tallies
}

// statusBefore returns a bug's status after a night and the marks that came before the next, or "" if it was not there yet.
func statusBefore(b *database.Bug, next, night time.Time) (status database.Status) {
	if b.FirstSeen.IsZero() && len(b.History) == 0 { // it was imported without a date
		return b.Status
	}
	for _, event := range b.History {
		if !event.Time.After(night) || event.Change == database.Marked && event.Time.Before(next) {
			status = event.Status
		}
	}
	return status
}

// Trend returns nil until there are two nights to compare.
func (r *report) Trend() *trend {
	if len(r.Rounds) < 2 {
		return nil
	}
	tallies := r.tallies()
	mostOpen, mostChanges := 0, 0
	for _, t := range tallies {
		mostOpen, mostChanges = max(mostOpen, t.Open), max(mostChanges, t.Changes[isNew]+t.Changes[isBack]+t.Changes[isFixed])
	}
	nights, caption := float64(len(tallies)), page.Plural(len(tallies), "night")+" from "+day(r.Rounds[0].Started)
	plots := &trend{Open: page.NewPlot(nights, mostOpen, caption), Changes: page.NewPlot(nights, mostChanges, caption)}
	var steps []page.Point
	for i, t := range tallies {
		x, night := float64(i), r.Rounds[i]
		if (len(tallies)-1-i)%int(page.TickStep(nights)) == 0 {
			plots.Open.Label(x+.5, night.Started.UTC().Format("Jan 2"))
		}
		steps = append(steps, plots.Open.At(x, t.Open))
		stacked := 0
		for _, c := range []change{isNew, isBack, isFixed} {
			if n := t.Changes[c]; n > 0 {
				plots.Bars = append(plots.Bars, box(c, plots.Changes.At(x+.15, stacked+n), plots.Changes.At(x+.85, stacked)))
				stacked += n
			}
		}
		column := box("", page.Point{X: plots.Open.At(x, 0).X}, plots.Open.At(x+1, 0))
		column.Title = fmt.Sprintf("%s: %d open; %d new, %d back, %d fixed; %s", day(night.Started),
			t.Open, t.Changes[isNew], t.Changes[isBack], t.Changes[isFixed], page.Plural(night.Kernels(), "kernel"))
		plots.Columns = append(plots.Columns, column)
	}
	plots.Open.Step(steps)
	plots.Changes.XTicks = plots.Open.XTicks
	if plots.Coverage = r.coveragePlot(caption); plots.Coverage != nil {
		plots.Coverage.XTicks = plots.Open.XTicks
	}
	return plots
}

// coveragePlot shows the most blocks that a run of each night reached.
func (r *report) coveragePlot(caption string) *page.Plot {
	blocks := make([]int, len(r.Rounds))
	for i, round := range r.Rounds {
		for _, night := range round.Nights {
			if widest := page.WidestCoverage(night.Runs); widest != nil {
				blocks[i] = max(blocks[i], widest.Blocks)
			}
		}
	}
	if slices.Max(blocks) <= 0 {
		return nil
	}
	p := page.NewPlot(float64(len(blocks)), slices.Max(blocks), caption)
	var steps []page.Point
	for i, n := range blocks {
		steps = append(steps, p.At(float64(i), n))
	}
	p.Step(steps)
	return p
}

func box(class change, topLeft, bottomRight page.Point) bar {
	span := func(from, to float64) float64 { return max(math.Round((to-from)*10)/10, 1) }
	return bar{Class: class, X: topLeft.X, Y: topLeft.Y, Width: span(topLeft.X, bottomRight.X), Height: span(topLeft.Y, bottomRight.Y)}
}
