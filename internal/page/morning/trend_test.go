package morning

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
)

func TestCoverageIsPlottedOnceANightHasMeasuredIt(t *testing.T) {
	night := func(runs ...*finding.Run) *round { return &round{Nights: []*database.Night{{Runs: runs}}} }
	r := &report{Rounds: []*round{night(&finding.Run{})}}
	if p := r.coveragePlot(""); p != nil {
		t.Errorf("got %+v", p)
	}
	r.Rounds = append(r.Rounds, night(&finding.Run{Coverage: &finding.Coverage{Blocks: 50}}, &finding.Run{Coverage: &finding.Coverage{Blocks: 100}}))
	if p, want := r.coveragePlot(""), "M36 208H36V208H288V14H540"; p.Line != want {
		t.Errorf("got the line %s, want %s", p.Line, want)
	}
}
