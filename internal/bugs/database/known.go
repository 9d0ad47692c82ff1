package database

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// Known returns the bugs as a campaign replays them: a finding for each witness that is worth a run,
// under its bug's ID. Those of a bug that is held fixed have Returned set, as they will have if they show.
func (d *Database) Known(builtIn bool) []*finding.Finding {
	var known []*finding.Finding
	for _, b := range d.Bugs() {
		var leads, routes []*Witness
		for _, w := range b.Witnesses {
			repeats := func(other *Witness) bool {
				return other.Signature.ID() == w.Signature.ID() && other.Site == w.Site && other.Environment.Setup() == w.Environment.Setup()
			}
			switch {
			case !builtIn && w.BuiltIn && !d.copied(w):
			case slices.ContainsFunc(leads, repeats) || slices.ContainsFunc(routes, repeats):
			case len(leads) > 0 && (w.route || slices.ContainsFunc(leads, w.sameCase)):
				routes = append(routes, w)
			default:
				leads = append(leads, w)
			}
		}
		for _, lead := range leads {
			f := b.finding(append([]*Witness{lead}, routes...))
			for _, w := range routes { // the same reproducer, with other compilers
				for _, seen := range w.Observations {
					if old, _ := f.Observations.In(seen.Setup); old.Setup != seen.Setup && w.sameCase(lead) {
						f.Observations = append(slices.Clone(f.Observations), seen)
					}
				}
			}
			known = append(known, f)
		}
	}
	return known
}

func (w *Witness) sameCase(other *Witness) bool {
	return bugs.CaseKey(w.Case) == bugs.CaseKey(other.Case)
}

// copied reports whether the database has a built-in witness as its own too.
func (d *Database) copied(w *Witness) bool {
	return slices.ContainsFunc(d.entries, func(e entry) bool { return e.path == witnessesDir+"/"+w.Key })
}

// Before returns the database without what a run's night has added. So the run, resumed, does not take
// its own findings for known, and a shard's news does not depend on how long it waited in a queue.
func (d *Database) Before(run *finding.Run) *Database {
	before, tonight := *d, map[string]bool{}
	before.records = append(slices.Clone(d.records), &record{Run: run})
	for _, night := range before.Nights() {
		if slices.ContainsFunc(night.Runs, func(other *finding.Run) bool { return runID(other) == runID(run) }) {
			for _, shard := range night.Runs {
				tonight[runID(shard)] = true
			}
		}
	}
	own := func(r *record) bool { return r.Run != nil && tonight[runID(r.Run)] }
	before.records = slices.DeleteFunc(slices.Clone(d.records), own)
	onlyOwn := map[string]bool{}
	for _, r := range d.records {
		mine := own(r)
		for _, s := range r.Sightings {
			for _, key := range s.Witnesses {
				path := witnessesDir + "/" + key
				only, seen := onlyOwn[path]
				onlyOwn[path] = (only || !seen) && mine
			}
		}
	}
	before.entries = slices.DeleteFunc(slices.Clone(d.entries), func(e entry) bool { return onlyOwn[e.path] })
	return &before
}

// Unexplained returns run's share of the failures that earlier nights on its target left, and none has taken up.
func (d *Database) Unexplained(run *finding.Run) []finding.Origin {
	var left []finding.Origin
	for _, r := range d.furthest() {
		if lane(r.Run) != lane(run) || run.Shards > 1 && sameCampaign(r.Run, run) && r.Run.Shard != run.Shard {
			continue
		}
		left = slices.DeleteFunc(left, func(o finding.Origin) bool {
			same := func(other finding.Origin) bool { return digest(o) == digest(other) }
			return slices.ContainsFunc(r.Run.TakenUp, same) || slices.ContainsFunc(r.Run.Pending, same)
		})
		left = append(left, r.Run.Pending...)
	}
	return slices.DeleteFunc(left, func(o finding.Origin) bool { return int(o.Seed%uint64(run.Shards)) != run.Shard-1 })
}
