package bugs

import (
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

// The corpus is grouped by its witnesses' evidence alone, without its marks and with each route on its own.
func TestGroupsAgainstFaultsInTheSource(t *testing.T) {
	var names []string
	var witnesses []*finding.Finding
	for _, entry := range must.Get(corpus.Bugs())(t) {
		for i, w := range Witnesses(entry) {
			name := entry.ID
			if i > 0 {
				name += "/" + strings.TrimSuffix(finding.RouteFile(i-1), ".ll")
			}
			names, witnesses = append(names, name), append(witnesses, w)
		}
	}
	groups := Group(witnesses, nil)

	type score struct {
		entries, faults int
		bugs            map[int]bool
	}
	scores, faultOf := map[string]*score{}, map[int]string{}
	for line := range strings.Lines(must.Read(t, "testdata/faults.tsv")) {
		columns := strings.Split(line, "\t")
		if strings.HasPrefix(line, "#") {
			continue
		}
		if scores[columns[0]] == nil {
			scores[columns[0]] = &score{bugs: map[int]bool{}}
		}
		s, entries := scores[columns[0]], 0
		for name := range strings.FieldsSeq(columns[1]) {
			group := groups.Of(slices.Index(names, name))
			if other, seen := faultOf[group]; seen && other != columns[1] {
				t.Errorf("%s is grouped with another fault: %s", name, other)
			}
			if faultOf[group] = columns[1]; !strings.Contains(name, "/") {
				s.bugs[group], entries = true, entries+1
			}
		}
		s.entries, s.faults = s.entries+entries, s.faults+min(entries, 1)
	}
	for kind, most := range map[string]int{"wrong-code": 30, "crash": 25} {
		s := scores[kind]
		t.Logf("%s: %d entries, %d faults, %d bugs", kind, s.entries, s.faults, len(s.bugs))
		if len(s.bugs) > most {
			t.Errorf("%s: more than %d bugs", kind, most)
		}
	}
	members := map[int][]string{}
	for i, name := range names {
		members[groups.Of(i)] = append(members[groups.Of(i)], name)
	}
	for i := range names {
		if len(members[i]) > 0 {
			t.Log(members[i])
		}
	}
}
