package campaign

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// nights returns campaigns on an IGC that will always drop stores, all with one database.
func nights(t *testing.T) (night func(features string) Config, open func() *database.Database) {
	dir, tester := t.TempDir(), testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: "bookworm"})
	must.Do(t, database.Create(dir))
	open = func() *database.Database { return must.Get(database.Open(dir, t.Errorf))(t) }
	return func(features string) Config {
		return Config{Tester: tester, Out: t.TempDir(), Seed: new(uint64(1)), Count: 16, Jobs: 1, Features: features, Database: open(), NoBuiltinKnown: true}
	}, open
}

const dropsStores = "none,struct,nested,multi-index-extract,multi-index-insert,uneven-insert,aggregate-store"

func TestNextNightExplainsWhatOneLeft(t *testing.T) {
	night, open := nights(t)
	config := night(dropsStores)
	ctx, cancel := context.WithCancel(t.Context())
	config.Progress = func(Progress) { cancel() }
	if first, _ := Run(ctx, config); len(first.Findings) > 0 || len(first.Runs[0].Pending) == 0 {
		t.Fatalf("the first night left %v pending", first.Runs[0].Pending)
	}
	if second := mustRun(t, night("none")); second.NewFindings() != 1 || len(second.Runs[0].Pending) > 0 {
		t.Errorf("the second night has %d new findings", second.NewFindings())
	}
	if third := mustRun(t, night("none")); len(third.Runs[0].TakenUp) > 0 || len(open().Nights()) != 3 {
		t.Errorf("the third night takes up %v again", third.Runs[0].TakenUp)
	}
}

func TestNextNightGoesOnWithAReduction(t *testing.T) {
	night, open := nights(t)
	config := night("none")
	large := must.Get(bugs.Identify(t.Context(), config.Tester, testers.Case(t, "nested_insert_phi")))(t)
	large.CutShort = true
	must.Do(t, open().Import(nil, []*finding.Finding{large}))
	if result := mustRun(t, night("none")); result.NewFindings() > 0 || len(result.Findings) != 1 {
		t.Fatalf("got %d findings, %d new", len(result.Findings), result.NewFindings())
	}
	lead := must.Get(database.Find(open().Bugs(), large.ID))(t).Witnesses[0]
	if lead.CutShort || minimize.Measure(lead.Case).Instructions >= minimize.Measure(large.Case).Instructions {
		t.Errorf("the bug's first witness is:\n%s", lead.Case.Marshal())
	}
	if result := mustRun(t, night("none")); len(result.Findings) > 0 {
		t.Error("it is reduced once more")
	}
}

// The run stops at its worst moment: the finding is saved and counted, its directory is not complete,
// and the kernel is still pending.
func TestResumeCompletesADirectoryAndCountsAHitOnce(t *testing.T) {
	night, open := nights(t)
	alone, _ := nights(t)
	want := mustRun(t, alone(dropsStores))

	config := night(dropsStores)
	config.Publish = func(context.Context, *finding.Finding) error { return os.ErrDeadlineExceeded }
	stopped, _ := Run(t.Context(), config)
	if len(stopped.Findings) != 1 || len(stopped.Runs[0].Pending) == 0 {
		t.Fatalf("it stopped with %d findings and %v pending", len(stopped.Findings), stopped.Runs[0].Pending)
	}
	id := stopped.Findings[0].ID
	var published []string
	config.Resume, config.Database = true, open()
	config.Publish = func(_ context.Context, f *finding.Finding) error {
		published = append(published, filepath.Base(f.Dir(config.Out)))
		return nil
	}
	got := mustRun(t, config)
	if !slices.Contains(published, id) || got.Hits[id] != want.Hits[id] || got.NewFindings() != 1 {
		t.Errorf("published %v; %d new; hits %v, want %v", published, got.NewFindings(), got.Hits, want.Hits)
	}
	if b := must.Get(database.Find(open().Bugs(), id))(t); b.Hits != want.Hits[id] || len(b.Nights) != 1 {
		t.Errorf("the database has %d hits in %v", b.Hits, b.Nights)
	}
}
