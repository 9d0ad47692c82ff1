package morning

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/page"
)

// sameNight is how long before a campaign one on another target may start, and be of the same night.
const sameNight = 12 * time.Hour

// A round is what a reader calls a night: one campaign on each target that ran.
type round struct {
	Started time.Time // the latest of them
	Nights  []*database.Night
}

// rounds groups from the latest back, so that last night has the latest campaign of each target.
func rounds(nights []*database.Night) []*round {
	var all []*round
	for _, night := range slices.Backward(nights) {
		i := slices.IndexFunc(all, func(r *round) bool {
			return r.Started.Sub(night.Started) <= sameNight &&
				!slices.ContainsFunc(r.Nights, func(other *database.Night) bool { return other.Lane() == night.Lane() })
		})
		if i < 0 {
			i, all = len(all), append(all, &round{Started: night.Started})
		}
		all[i].Nights = slices.Insert(all[i].Nights, 0, night)
	}
	slices.Reverse(all)
	return all
}

// night returns the campaign that started at a time, or nil.
func (r *round) night(started time.Time) *database.Night {
	if i := slices.IndexFunc(r.Nights, func(n *database.Night) bool { return n.Started.Equal(started) }); i >= 0 {
		return r.Nights[i]
	}
	return nil
}

// Kernels returns how many were tested.
func (r *round) Kernels() int { return r.count(func(run *finding.Run) int { return run.Kernels }) }

// Judged returns how many got a verdict that says something.
func (r *round) Judged() int {
	return r.count(func(run *finding.Run) int { return run.Kernels - run.Verdicts[finding.Inconclusive] })
}

func (r *round) count(of func(*finding.Run) int) (sum int) {
	for _, night := range r.Nights {
		for _, run := range night.Runs {
			sum += of(run)
		}
	}
	return sum
}

// Lines describes each campaign.
func (r *round) Lines() []string {
	var lines []string
	for _, night := range r.Nights {
		run, one := night.Runs[0], round{Nights: []*database.Night{night}}
		where := run.Environment.Device.Name
		if igc := run.Environment.Device.IGC; igc != nil {
			where = "IGC " + igc.Version + " on " + where
		}
		if driver := describe.DriverName(run.Environment); driver != "" {
			where += ", " + driver
		}
		if run.Environment.Translator != spirv.Khronos {
			where += ", through " + describe.TranslatorName(run.Environment)
		}
		line := fmt.Sprintf("%s: %s, %s, seed %d", night.Started.UTC().Format("2006-01-02 15:04 MST"), where, page.Plural(one.Kernels(), "kernel"), run.Seed)
		if run.Shards > 1 {
			line += fmt.Sprintf(", %d of %d shards", len(night.Runs), run.Shards)
		}
		lines = append(lines, line)
	}
	return lines
}

// A change is what a night did to a bug.
type change string

const (
	isNew      change = "new"
	isBack     change = "back"
	isFixed    change = "fixed"
	isFirstHit change = "known" // it was known, and no kernel here had run into it
)

// changeOf returns the last thing that the round did to a bug, or "".
func (r *round) changeOf(b *database.Bug) change {
	for _, event := range slices.Backward(b.History) {
		night := r.night(event.Time)
		switch {
		case night == nil || event.Change == database.Marked:
		case event.Change == database.Gone:
			return isFixed
		case event.Change == database.Back:
			return isBack
		case b.BuiltIn || replayed(night.Runs[0], b):
			return isFirstHit
		default:
			return isNew
		}
	}
	return ""
}

// replayed reports whether a run knew a bug from its start, as it does one that was imported.
func replayed(run *finding.Run, b *database.Bug) bool {
	return slices.ContainsFunc(append([]string{b.ID}, b.Aliases...), func(id string) bool { return run.Replayed[id] })
}

// setupName says where a compiler ran.
func setupName(s finding.Setup) string {
	return strings.Join([]string{cmp.Or(s.Target, "unknown target"), cmp.Or(s.Driver, "ocloc"), cmp.Or(describe.TranslatorNames[s.Translator], s.Translator)}, ", ")
}
