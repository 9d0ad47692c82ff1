package database

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/device"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func environment(igc, target string) finding.Environment {
	return finding.Environment{Device: device.Info{Target: target, IGC: &device.Compiler{Version: igc}}, Translator: "khronos"}
}

// witness returns wrong code in a pass. Those of one pass are one bug, with a signature for each size.
func witness(t *testing.T, pass string, size int) *finding.Finding {
	source := fmt.Sprintf("; igcfuzz case 1\n; kernel: %s\n; global: %d\n; local: 1\n; end of igcfuzz case\n"+
		"define spir_kernel void @%[1]s() {\n  ret void\n}\n", pass, size)
	f := &finding.Finding{
		Case: must.Get(kernel.Parse("case", []byte(source)))(t), Switches: []string{}, Environment: environment("1", "bmg"),
		Component: finding.IGC, Blame: finding.Blame{Component: finding.IGC, Stage: finding.StagePass, Pass: pass},
		Signature: finding.Signature{Symptom: finding.WrongCode, Pass: pass, Shape: []string{fmt.Sprint(size), "volatile"}},
	}
	f.ID = f.Signature.ID()
	return f
}

type fixture struct {
	*testing.T
	dir string
}

func newFixture(t *testing.T) fixture {
	x := fixture{t, t.TempDir()}
	must.Do(t, Create(x.dir))
	return x
}

func (x fixture) open() *Database { return must.Get(Open(x.dir, x.Errorf))(x) }

func (x fixture) bug(id string) *Bug { return must.Get(Find(x.open().Bugs(), id))(x) }

func (x fixture) mark(m Mark) { must.Get(x.open().Mark(m))(x) }

func (x fixture) own() (ids []string) {
	for _, b := range x.open().Bugs() {
		if b.Own {
			ids = append(ids, b.ID)
		}
	}
	return ids
}

func newRun(igc, target string) *finding.Run {
	return &finding.Run{Shard: 1, Shards: 1, Started: time.Now(), Counts: finding.NewCounts(), Environment: environment(igc, target)}
}

func (x fixture) record(run *finding.Run, findings ...*finding.Finding) {
	for _, f := range findings {
		run.Hits[f.ID] = 2
	}
	must.Do(x, x.open().NewRecorder(run).Record(findings))
}

func TestMergesAndSplitsOutliveNewWitnesses(t *testing.T) {
	x := newFixture(t)
	a1, a2, b := witness(t, "A", 1), witness(t, "A", 2), witness(t, "B", 1)
	x.record(newRun("1", "bmg"), a1, b)
	x.record(newRun("1", "bmg"), a2)
	if got := x.bug(a2.ID); got.ID != a1.ID || got.Hits != 4 || len(got.Nights) != 2 {
		t.Fatalf("the second witness is in %+v", got)
	}
	x.mark(Mark{Bug: a2.ID, Split: true})
	x.mark(Mark{Bug: b.ID, Merge: []string{a1.ID}, Status: Filed})
	a3 := witness(t, "A", 3)
	x.record(newRun("1", "bmg"), a3)
	if got := x.bug(a3.ID); got.ID != b.ID || got.Status != Filed || !slices.Equal(x.own(), []string{a2.ID, b.ID}) {
		t.Errorf("the bugs are %v, and the third witness is in %+v", x.own(), got)
	}
	if owner := bugs.Owner(x.open().Known(false), a2); owner.ID != a2.ID {
		t.Errorf("a campaign would take a repeat of what was split off for %s", owner.ID)
	}

	x.mark(Mark{Bug: b.ID, Split: true})
	if !slices.Equal(slices.Sorted(slices.Values([]string{a1.ID, a2.ID, b.ID})), x.own()) {
		t.Errorf("with the merge undone the bugs are %v", x.own())
	}
	for _, bad := range []Mark{{Bug: b.ID, Split: true}, {Bug: "nothing"}, {Bug: b.ID, Merge: []string{"nothing"}}, {Bug: b.ID, Status: "gone"}, {Bug: b.ID, URL: "javascript:x"}} {
		if _, err := x.open().Mark(bad); err == nil {
			t.Errorf("%+v is taken", bad)
		}
	}
}

func TestBugIsFixedOnlyWhenItShowsOnNoTarget(t *testing.T) {
	x, f := newFixture(t), witness(t, "A", 1)
	replay := func(igc, target string, shows bool, want Status) {
		t.Helper()
		run := newRun(igc, target)
		if run.Replayed = map[string]bool{f.ID: shows}; !shows {
			run.Cured = []string{f.ID}
		}
		x.record(run)
		if got := x.bug(f.ID); got.Status != want || x.open().Known(false)[0].Returned != (want == Fixed) {
			t.Fatalf("after %s on %s it is %s, want %s", igc, target, got.Status, want)
		}
	}
	x.record(newRun("1", "bmg"), f)
	x.mark(Mark{Bug: f.ID, Status: Filed, URL: "https://example.org/1"})
	replay("1", "dg2", true, Filed)
	replay("2", "bmg", false, Filed)
	replay("2", "dg2", false, Fixed)
	replay("3", "dg2", true, Filed)
	var changes []Change
	for _, e := range x.bug(f.ID).History {
		changes = append(changes, e.Change)
	}
	if want := []Change{First, Marked, Gone, Back}; !slices.Equal(changes, want) || len(x.bug(f.ID).Results) != 5 {
		t.Errorf("got %v and %v", changes, x.bug(f.ID).Results)
	}
}

func TestShardsShareADatabaseAndWhatANightLeft(t *testing.T) {
	x := fixture{t, filepath.Join(t.TempDir(), "new")}
	const shards = 6
	shard := func(seed uint64, i int) *finding.Run {
		run := newRun("1", "bmg")
		run.Seed, run.Shard, run.Shards = seed, i+1, shards
		return run
	}
	var group errgroup.Group
	for i := range shards {
		run, f := shard(1, i), witness(t, "A", 1)
		run.Hits[f.ID], run.Pending = 1, []finding.Origin{{Seed: uint64(7 * i)}}
		group.Go(func() error {
			if err := Create(x.dir); err != nil {
				return err
			}
			db, err := Open(x.dir, t.Errorf)
			if err != nil {
				return err
			}
			return db.NewRecorder(run).Record([]*finding.Finding{f})
		})
	}
	must.Do(t, group.Wait())
	if b := x.bug(x.own()[0]); len(x.own()) != 1 || b.Hits != shards || len(b.Witnesses) != 1 || len(x.open().Nights()) != 1 {
		t.Errorf("got %+v", b)
	}
	for seed, want := range []int{shards, 0} {
		taken := 0
		for i := range shards {
			run := shard(uint64(seed+2), i)
			run.TakenUp = x.open().Unexplained(run)
			taken += len(run.TakenUp)
			x.record(run)
		}
		if taken != want {
			t.Errorf("night %d took up %d failures, want %d", seed+2, taken, want)
		}
	}
}

func TestDamageCostsOnlyTheFile(t *testing.T) {
	x := newFixture(t)
	a, b := witness(t, "A", 1), witness(t, "B", 1)
	x.record(newRun("1", "bmg"), a, b)
	must.Write(t, filepath.Join(x.dir, witnessesDir, bugs.Key(a), finding.FindingFile), "{")
	must.Write(t, filepath.Join(x.dir, runsDir, "cut.json"), `{"format": 1, "sigh`)
	must.Write(t, filepath.Join(x.dir, runsDir, "later.json"), `{"format": 2}`)
	var warnings []string
	db := must.Get(Open(x.dir, func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }))(t)
	must.Contain(t, strings.Join(warnings, "\n"), "finding.json is damaged", "cut.json is damaged", "later.json has format 2")
	if got := must.Get(Find(db.Bugs(), b.ID))(t); got.Hits != 2 {
		t.Errorf("got %+v", got)
	}

	// The next campaign to meet the damaged witness stores it again.
	run := newRun("1", "bmg")
	must.Do(t, db.NewRecorder(run).Record([]*finding.Finding{a}))
	must.Get(finding.Load(os.DirFS(filepath.Join(x.dir, witnessesDir, bugs.Key(a)))))(t)

	must.Write(t, filepath.Join(x.dir, markerFile), `{"format": 2}`)
	if _, err := Open(x.dir, t.Errorf); err == nil || Create(x.dir) == nil {
		t.Error("a later release's database is opened")
	}
}

func TestImportedDatabaseIsWhole(t *testing.T) {
	x, y, f := newFixture(t), newFixture(t), witness(t, "A", 1)
	x.record(newRun("1", "bmg"), f)
	x.mark(Mark{Bug: f.ID, Status: Ignored, Note: "ours"})
	for range 2 {
		must.Get(y.open().ImportDatabase(x.open()))(t)
	}
	if got, want := digest(y.bug(f.ID)), digest(x.bug(f.ID)); got != want {
		t.Errorf("got %+v, want %+v", y.bug(f.ID), x.bug(f.ID))
	}
}
