package database

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// A record is a file in runs: what one run saw. A run that was resumed or imported again has several.
type record struct {
	header
	Run       *finding.Run `json:"run,omitempty"` // nil for findings that were imported without a summary
	Sightings []sighting   `json:"sightings"`
}

// A sighting is a finding as a run had it, with its witnesses by key.
type sighting struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases,omitempty"`
	Title   string   `json:"title"`
	Links   []string `json:"links,omitempty"`
	Remark  string   `json:"remark,omitempty"`
	Hits    int      `json:"hits"`

	// Returned is set if the run took it for a fixed bug that is back.
	Returned bool `json:"returned,omitempty"`

	Witnesses []string `json:"witnesses"` // the first is its own
	// Tied are those that have no evidence of their own, and so stay with the first.
	Tied []string `json:"tied,omitempty"`

	// What recognition learned.
	Trigger   []string `json:"trigger"`
	Fallbacks []string `json:"fallbacks,omitempty"`
}

// runID is the same for a run however often it is resumed, merged or imported.
func runID(run *finding.Run) string {
	return run.Started.UTC().Format(fileTime) + "-" + digest([]any{run.Started.UTC(), run.Seed, run.Shard, run.Shards, run.Mask, run.Environment.Setup()})
}

// A Recorder writes one run into a database as it goes.
type Recorder struct {
	dir, name string
	record    record
	stored    map[string]bool // witnesses, by key
}

// NewRecorder returns a recorder that will replace no earlier record of the run.
func (d *Database) NewRecorder(run *finding.Run) *Recorder {
	r := &Recorder{dir: d.Dir, stored: map[string]bool{}, record: record{header: header{Format}, Run: run}}
	for _, e := range d.entries {
		for i, w := range bugs.Witnesses(e.Finding) {
			if i > 0 || !e.builtIn { // a built-in bug's own reproducer is copied, to keep the database whole
				r.stored[bugs.Key(w)] = true
			}
		}
	}
	if run != nil {
		r.name = runID(run) + "-" + digest(time.Now())
	}
	return r
}

// Record writes the run as it stands, with its findings so far.
func (r *Recorder) Record(findings []*finding.Finding) error {
	fresh := r.note(findings)
	if err := writeJSON(filepath.Join(r.dir, runsDir, r.name+".json"), r.record); err != nil {
		return err
	}
	for key, w := range fresh {
		if err := r.store(key, w); err != nil {
			return err
		}
	}
	return nil
}

// note updates the sightings, and returns the witnesses that are not stored yet.
func (r *Recorder) note(findings []*finding.Finding) map[string]*finding.Finding {
	fresh := map[string]*finding.Finding{}
	for _, f := range findings {
		s := sighting{ID: f.ID, Aliases: f.Aliases, Title: f.Title, Links: f.Links, Remark: f.Remark, Hits: f.Hits, Returned: f.Returned, Trigger: f.Trigger, Fallbacks: f.Fallbacks}
		if r.record.Run != nil {
			s.Hits = r.record.Run.Hits[f.ID]
		}
		for i, w := range bugs.Witnesses(f) {
			key := bugs.Key(w)
			if s.Witnesses = append(s.Witnesses, key); i > 0 && f.Routes[i-1].Evidence == nil {
				s.Tied = append(s.Tied, key)
			}
			if !r.stored[key] {
				fresh[key] = w
			}
		}
		i := slices.IndexFunc(r.record.Sightings, func(old sighting) bool { return old.ID == s.ID })
		if i < 0 {
			r.record.Sightings = append(r.record.Sightings, s)
			continue
		}
		for _, key := range r.record.Sightings[i].Witnesses { // one that a better has replaced is stored already
			if !slices.Contains(s.Witnesses, key) {
				s.Witnesses = append(s.Witnesses, key)
			}
		}
		r.record.Sightings[i] = s
	}
	return fresh
}

// store writes a witness with nothing that depends on who found it first, but its origin.
func (r *Recorder) store(key string, w *finding.Finding) error {
	bare := *bugs.WithIdentity(w, &finding.Finding{ID: w.Signature.ID()})
	bare.Title, bare.Remark, bare.Hits = bugs.Title(w), "", 0
	dir := filepath.Join(r.dir, witnessesDir, key)
	err := process.WithScratch(filepath.Dir(dir), func(scratch string) error {
		if err := bare.Save(scratch); err != nil {
			return err
		}
		if _, err := os.Stat(dir); err == nil {
			if _, err := finding.Load(os.DirFS(dir)); err != nil { // it is damaged, and this one takes its place
				_ = os.Rename(dir, filepath.Join(scratch, "damaged")) // another shard may have been quicker
			}
		}
		// If it is there by now, another shard stored the same witness.
		if err := os.Rename(bare.Dir(scratch), dir); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	})
	r.stored[key] = err == nil
	return err
}

// Import adds a campaign, or with no runs some loose findings. Doing so again changes nothing.
func (d *Database) Import(runs []*finding.Run, findings []*finding.Finding) error {
	saw := func(run *finding.Run, f *finding.Finding) bool {
		return run != nil && (run.Hits[f.ID] > 0 || slices.ContainsFunc(run.Discoveries, func(d finding.Discovery) bool { return d.ID == f.ID }))
	}
	for _, run := range append(slices.Clone(runs), nil) {
		seen := slices.DeleteFunc(slices.Clone(findings), func(f *finding.Finding) bool {
			if run == nil {
				return slices.ContainsFunc(runs, func(run *finding.Run) bool { return saw(run, f) })
			}
			return !saw(run, f)
		})
		if run == nil && len(seen) == 0 {
			continue
		}
		r := d.NewRecorder(run)
		r.note(seen)
		if r.name = "loose-" + digest(r.record); run != nil {
			r.name = runID(run) + "-" + digest(r.record)
		}
		if err := r.Record(seen); err != nil {
			return err
		}
	}
	return nil
}

// furthest returns the record of each run that got furthest, oldest run first.
func (d *Database) furthest() []*record {
	records := slices.DeleteFunc(slices.Clone(d.records), func(r *record) bool { return r.Run == nil })
	ids := map[*record]string{}
	for _, r := range records {
		ids[r] = runID(r.Run)
	}
	slices.SortStableFunc(records, func(a, b *record) int {
		return cmp.Or(a.Run.Started.Compare(b.Run.Started), cmp.Compare(ids[a], ids[b]), b.Run.Kernels-a.Run.Kernels, cmp.Compare(b.Run.Seconds, a.Run.Seconds))
	})
	return slices.CompactFunc(records, func(a, b *record) bool { return ids[a] == ids[b] })
}

// ImportDatabase adds all that another database holds, and returns how many entries that has.
func (d *Database) ImportDatabase(other *Database) (entries int, err error) {
	for _, r := range other.records {
		name := "loose"
		if r.Run != nil {
			name = runID(r.Run)
		}
		err = cmp.Or(err, writeJSON(filepath.Join(d.Dir, runsDir, name+"-"+digest(r)+".json"), r))
	}
	for _, m := range other.marks {
		if !m.builtIn {
			err = cmp.Or(err, d.writeMark(m))
		}
	}
	recorder := d.NewRecorder(nil)
	for _, e := range other.entries {
		switch dir, key := path.Split(e.path); {
		case e.builtIn:
			continue
		case dir == witnessesDir+"/":
			err = cmp.Or(err, recorder.store(key, e.Finding))
		default: // a finding that was copied in, with names and routes of its own
			err = cmp.Or(err, d.Import(nil, []*finding.Finding{e.Finding}))
		}
		entries++
	}
	return entries, err
}
