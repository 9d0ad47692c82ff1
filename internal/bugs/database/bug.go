package database

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// A Bug is a group of witnesses, and all that has happened to it.
type Bug struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Status  Status   `json:"status"`
	URL     string   `json:"url,omitempty"`   // the last that a mark gave
	Links   []string `json:"links,omitempty"` // all of them
	Note    string   `json:"note,omitempty"`  // the last that a mark gave
	Remark  string   `json:"remark,omitempty"`
	Aliases []string `json:"aliases,omitempty"`

	// These are the first witness's.
	Symptom   string            `json:"symptom"`
	Component finding.Component `json:"component"`
	Pass      string            `json:"pass"`
	Confirmed bool              `json:"confirmed"`
	Cures     []string          `json:"cures"`
	Switches  []string          `json:"switches,omitempty"`

	BuiltIn bool `json:"built_in"`
	// Own is set if the database has a witness of it or a mark on it. Otherwise it is only built in.
	Own bool `json:"-"`

	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`
	Hits      int       `json:"hits"`
	Nights    []Hits    `json:"nights,omitempty"`
	History   []Event   `json:"history,omitempty"`
	Results   []Result  `json:"results"`

	Witnesses []*Witness `json:"witnesses"` // the one to file comes first

	names []string
	// fixedHere is set while the database holds it fixed. A built-in status speaks of upstream, not of the user's IGC.
	fixedHere bool
}

// A Result says whether a bug shows with one compiler.
type Result struct {
	finding.Setup
	Fails bool `json:"fails"`
}

// Bugs returns every bug, the built-in ones too, in the order of their IDs.
func (d *Database) Bugs() []*Bug {
	g := d.group()
	all := g.bugs()
	d.follow(g, all)
	return slices.SortedFunc(maps.Values(all), func(a, b *Bug) int { return cmp.Compare(a.ID, b.ID) })
}

// Find returns the bug that has an ID, or once had it, or has a witness of that name or key.
func Find(all []*Bug, id string) (*Bug, error) {
	if i := slices.IndexFunc(all, func(b *Bug) bool { return b.ID == id || slices.Contains(b.names, id) }); i >= 0 {
		return all[i], nil
	}
	return nil, fmt.Errorf("no bug has the ID %q: `igcfuzz bugs list` shows them", id)
}

// describe fills in what the witnesses say.
func (b *Bug) describe() {
	lead := b.Witnesses[0]
	b.Title = cmp.Or(b.Title, bugs.Title(lead.Finding))
	b.Symptom, b.Component, b.Pass = lead.Signature.Symptom, lead.Component, lead.Blame.Pass
	b.Confirmed, b.Cures, b.Switches = lead.Blame.Confirmed, lead.Cures, lead.Switches
	if len(b.Links) > 0 {
		b.Status, b.URL = Filed, b.Links[0]
	}
	fails := map[finding.Setup]bool{}
	for _, w := range b.Witnesses {
		b.BuiltIn, b.Own = b.BuiltIn || w.BuiltIn, b.Own || !w.BuiltIn
		for _, seen := range w.Observations {
			// A case can fail elsewhere by another bug, such as another translator's.
			if verdict := seen.Verdict(); verdict == finding.Pass || verdict.Fails() && showsAs(w.Finding, seen) {
				fails[seen.Setup] = fails[seen.Setup] || verdict.Fails()
			}
		}
	}
	b.Results = []Result{}
	for setup, failed := range fails {
		b.setResult(setup, failed)
	}
}

func showsAs(w *finding.Finding, seen finding.Observation) bool {
	if w.Component != finding.IGC {
		return seen.Translator == w.Environment.Translator
	}
	return !seen.Off.InTranslation()
}

func (b *Bug) setResult(setup finding.Setup, fails bool) {
	b.Results = append(slices.DeleteFunc(b.Results, func(r Result) bool { return r.Setup == setup }), Result{setup, fails})
	slices.SortFunc(b.Results, func(x, y Result) int {
		return slices.Compare([]string{x.IGC, x.Target, x.Translator, x.Driver}, []string{y.IGC, y.Target, y.Translator, y.Driver})
	})
}

// Finding returns the bug as one finding, with its other witnesses as routes.
func (b *Bug) Finding() *finding.Finding { return b.finding(b.Witnesses) }

func (b *Bug) finding(witnesses []*Witness) *finding.Finding {
	f := *witnesses[0].Finding
	f.ID, f.Title, f.Links, f.Remark, f.Aliases, f.Hits = b.ID, b.Title, b.Links, b.Remark, b.Aliases, b.Hits
	f.Known, f.KnownAs, f.Status, f.Returned, f.FirstSeen = true, b.ID, string(b.Status), b.fixedHere, b.FirstSeen
	for _, w := range witnesses[1:] {
		f.Routes, f.Fallbacks = append(f.Routes, bugs.AsRoute(w.Finding)), union(f.Fallbacks, w.Fallbacks)
	}
	return &f
}
