package database

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// A Witness is one reduced case of a bug.
type Witness struct {
	*finding.Finding `json:"-"`

	Key     string `json:"key"`
	Name    string `json:"name"` // as `bugs split` takes it
	Path    string `json:"path"` // of its reproducer, within its database
	BuiltIn bool   `json:"built_in,omitempty"`
	Site    string `json:"site,omitempty"`

	route bool // another entry holds it
}

// OwnPath returns where the user's database has the reproducer. Of a built-in one it may have no copy.
func (w *Witness) OwnPath() string {
	if w.BuiltIn {
		return witnessesDir + "/" + w.Key + "/" + finding.ReproFile
	}
	return w.Path
}

// A claim is a name that a witness went by. Of a bug's claims the first in order gives its ID.
type claim struct {
	name    string
	witness int
	tier    tier
	since   time.Time
	about   sighting // what was written under the name
}

type tier int

const (
	builtInName tier = iota
	findingName
	aliasName     // of a finding that had been merged
	signatureName // which a finding of the witness would have had
	keyName
)

// A grouping is the work of sorting a database's witnesses into bugs.
type grouping struct {
	witnesses []*Witness
	byKey     map[string]int
	claims    []claim
	byName    map[string]int // the witness with the first claim to it
	ties      [][2]int
	groups    bugs.Groups
	yielded   map[string]bool // names that a merge put behind another
}

func (d *Database) group() *grouping {
	g := &grouping{byKey: map[string]int{}, byName: map[string]int{}, yielded: map[string]bool{}}
	for _, e := range d.entries {
		g.addEntry(e)
	}
	for _, r := range d.records {
		g.addRecord(r)
	}
	slices.SortStableFunc(g.claims, func(a, b claim) int {
		return cmp.Or(int(a.tier-b.tier), a.since.Compare(b.since), cmp.Compare(a.name, b.name), cmp.Compare(g.witnesses[a.witness].Key, g.witnesses[b.witness].Key))
	})
	for _, c := range slices.Backward(g.claims) {
		g.byName[c.name] = c.witness
	}
	g.join(d.marks)
	return g
}

func (g *grouping) addEntry(e entry) {
	lead := 0
	for i, w := range bugs.Witnesses(e.Finding) {
		key, name, file := bugs.Key(w), e.ID, finding.ReproFile
		if i > 0 {
			file = finding.RouteFile(i - 1)
			name += "." + strings.TrimSuffix(file, ".ll")
		}
		if dir, stored := path.Split(e.path); i == 0 && dir == witnessesDir+"/" {
			key = stored // runs name it so, however a later release would
		}
		n, seen := g.byKey[key]
		if !seen {
			copied := *w
			copied.Routes, n = nil, len(g.witnesses)
			g.byKey[key] = n
			g.witnesses = append(g.witnesses, &Witness{Finding: &copied, Key: key, Name: name, Path: e.path + "/" + file, BuiltIn: e.builtIn, Site: bugs.Site(w), route: i > 0})
		}
		g.claims = append(g.claims, claim{name: w.Signature.ID(), witness: n, tier: signatureName}, claim{name: key, witness: n, tier: keyName})
		switch {
		case i == 0 && e.Known: // people named it
			g.claim(n, builtInName+tier(order(!e.builtIn)), time.Time{}, sighting{ID: e.ID, Aliases: e.Aliases, Title: e.Title, Links: e.Links, Remark: e.Remark})
		case i > 0:
			g.claims = append(g.claims, claim{name: name, witness: n, tier: aliasName})
		}
		if i == 0 {
			lead = n
		} else if e.Known || e.Routes[i-1].Evidence == nil { // people put it there, or nothing else can place it
			g.ties = append(g.ties, [2]int{lead, n})
		}
	}
}

func (g *grouping) claim(witness int, t tier, since time.Time, s sighting) {
	g.claims = append(g.claims, claim{s.ID, witness, t, since, s})
	for _, alias := range s.Aliases {
		g.claims = append(g.claims, claim{name: alias, witness: witness, tier: aliasName})
	}
}

// lead returns a sighting's first witness that is there. A run may have been killed before it stored one.
func (g *grouping) lead(s sighting) (int, bool) {
	for _, key := range s.Witnesses {
		if n, ok := g.byKey[key]; ok {
			return n, true
		}
	}
	return 0, false
}

func (g *grouping) addRecord(r *record) {
	var since time.Time
	if r.Run != nil {
		since = r.Run.Started
	}
	for _, s := range r.Sightings {
		lead, ok := g.lead(s)
		if !ok {
			continue
		}
		g.claim(lead, findingName, since, s)
		for _, key := range s.Tied {
			if n, ok := g.byKey[key]; ok {
				g.ties = append(g.ties, [2]int{lead, n})
			}
		}
		if w := g.witnesses[lead]; w.Key == s.Witnesses[0] {
			w.Trigger = slices.DeleteFunc(slices.Clone(w.Trigger), func(construct string) bool { return !slices.Contains(s.Trigger, construct) })
			w.Fallbacks = union(w.Fallbacks, s.Fallbacks)
		}
	}
}

// join groups by the evidence, and then by people's word. A split undoes the merges before it.
func (g *grouping) join(marks []Mark) {
	signature := func(n int) string { return g.witnesses[n].Signature.ID() }
	split := map[string]bool{}
	var merges [][2]string
	for _, m := range marks {
		n, ok := g.byName[m.Bug]
		if !ok {
			continue
		}
		if m.Split {
			split[signature(n)] = true
			merges = slices.DeleteFunc(merges, func(pair [2]string) bool {
				return signature(g.byName[pair[0]]) == signature(n) || signature(g.byName[pair[1]]) == signature(n)
			})
		}
		for _, other := range m.Merge {
			if _, ok := g.byName[other]; ok && other != m.Bug {
				merges = append(merges, [2]string{m.Bug, other})
			}
		}
	}
	apart := func(i, j int) bool {
		a, b := signature(i), signature(j)
		return a != b && (split[a] || split[b])
	}
	all := make([]*finding.Finding, len(g.witnesses))
	for i, w := range g.witnesses {
		all[i] = w.Finding
	}
	g.groups = bugs.Group(all, apart)
	for _, tie := range g.ties {
		if !apart(tie[0], tie[1]) {
			g.groups.Join(tie[0], tie[1])
		}
	}
	for _, pair := range merges {
		g.groups.Join(g.byName[pair[0]], g.byName[pair[1]])
		g.yielded[pair[0]], g.yielded[pair[1]] = false, true
	}
}

// bugs returns each group as a bug with its names and witnesses, by the group's number.
func (g *grouping) bugs() map[int]*Bug {
	all := map[int]*Bug{}
	for i, w := range g.witnesses {
		n := g.groups.Of(i)
		all[n] = cmp.Or(all[n], &Bug{Status: Unfiled})
		all[n].Witnesses = append(all[n].Witnesses, w)
	}
	claims := slices.Clone(g.claims)
	slices.SortStableFunc(claims, func(a, b claim) int { return order(g.yielded[a.name]) - order(g.yielded[b.name]) })
	leads := map[*Bug]*Witness{}
	for _, c := range claims {
		b, w := all[g.groups.Of(c.witness)], g.witnesses[c.witness]
		if g.groups.Of(g.byName[c.name]) != g.groups.Of(c.witness) { // another bug had the name first
			if w.Name == c.name {
				w.Name = w.Key
			}
			continue
		}
		if b.ID == "" {
			b.ID, b.Title = c.name, c.about.Title
			if !w.CutShort {
				b.Remark = c.about.Remark
			}
			if w.BuiltIn {
				leads[b] = w
			}
		}
		b.names = append(b.names, c.name)
		if b.Links = union(b.Links, c.about.Links); c.name != b.ID && c.tier <= aliasName && (!w.route || w.Name != c.name) {
			b.Aliases = union(b.Aliases, []string{c.name})
		}
	}
	for _, b := range all {
		slices.SortFunc(b.Witnesses, func(x, y *Witness) int {
			return cmp.Or(order(x != leads[b])-order(y != leads[b]), order(x.route)-order(y.route), bugs.Compare(x.Finding, y.Finding), cmp.Compare(x.Key, y.Key))
		})
		b.describe()
	}
	return all
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
