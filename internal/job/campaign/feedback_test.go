package campaign

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/internal/mutate"
	"github.com/igcfuzz/igcfuzz/internal/novelty"
	"github.com/igcfuzz/igcfuzz/runner"
)

func logged(config *Config) *strings.Builder {
	log := new(strings.Builder)
	config.Log = func(format string, args ...any) { fmt.Fprintf(log, format+"\n", args...) }
	return log
}

func TestCoverageAndKeptKernelsOutliveARun(t *testing.T) {
	config, dir := quiet(t, 8), t.TempDir()
	config.Coverage, config.Feedback, config.Jobs, config.NoBuiltinKnown = Always, Always, 1, true
	log := logged(&config)
	must.Do(t, database.Create(dir))
	config.Database = must.Get(database.Open(dir, t.Errorf))(t)
	first := mustRun(t, config).Runs[0]
	if first.Kept == 0 || first.Coverage.Functions < 5000 || first.Coverage.Blocks < 5*first.Coverage.Functions {
		t.Fatalf("kept %d kernels and reached %+v", first.Kept, first.Coverage)
	}

	config.Resume, config.Count, config.Coverage = true, 9, IfLong
	config.Database = must.Get(database.Open(dir, t.Errorf))(t)
	second := mustRun(t, config).Runs[0].Coverage
	must.Contain(t, log.String(), fmt.Sprint("earlier runs kept: ", first.Kept))
	byBlocks := func(a, b finding.CoveragePoint) int { return a.Blocks - b.Blocks }
	if last := second.Points[len(second.Points)-1]; second.Blocks < first.Coverage.Blocks || !slices.IsSortedFunc(second.Points, byBlocks) || last.Kernels != 9 {
		t.Errorf("resumed from %d blocks to %+v", first.Coverage.Blocks, second)
	}
	if files := must.Get(filepath.Glob(filepath.Join(dir, "kept/*/*")))(t); len(files) != 1 {
		t.Errorf("the shelf holds %v", files)
	}
}

func TestCampaignGoesOnWhereCoverageCannotBeHad(t *testing.T) {
	config := quiet(t, 1)
	config.Tester = config.Tester.WithDevice(struct{ runner.Device }{config.Tester.Device})
	config.Coverage, config.Feedback = Always, Always
	log := logged(&config)
	if run := mustRun(t, config).Runs[0]; run.Coverage != nil || run.Verdicts[finding.Pass] != 1 {
		t.Errorf("got %+v", run)
	}
	must.Contain(t, log.String(), "going on without coverage: only ocloc", "going on without feedback")
}

func TestFeedbackByDefaultLeavesCountedAndShortCampaignsAlone(t *testing.T) {
	for _, row := range []struct {
		count    int
		duration time.Duration
		want     bool
	}{{0, time.Hour, true}, {DefaultCount, time.Hour, false}, {0, 10 * time.Minute, false}} {
		config := quiet(t, row.count)
		config.Coverage, config.Feedback, config.Duration = IfLong, IfLong, row.duration
		c := opened(t, config)
		c.openCoverage(t.Context())
		if c.openFeedback(); c.covered == nil || (c.feedback != nil) != row.want {
			t.Errorf("%+v: coverage %t, feedback %t", row, c.covered != nil, c.feedback != nil)
		}
		c.closeCoverage()
	}
}

func TestANightHasFewPoints(t *testing.T) {
	var figures finding.Coverage
	for seconds := 2.0; seconds < 8*3600; seconds += 2 {
		notePoint(&figures, struct{ Functions, Blocks int }{}, finding.CoveragePoint{Seconds: seconds})
	}
	if n := len(figures.Points); n < 50 || n > 150 {
		t.Errorf("%d points", n)
	}
}

func TestEveryVariedKernelIsRebuiltFromItsOrigin(t *testing.T) {
	mask := gen.DefaultFeatures().Without("opt")
	from := stock{model: novelty.New(novelty.State{})}
	var seeds []uint64
	for seed := range uint64(fewParents) {
		if parent, err := mutate.NewParent(must.Get(gen.Generate(seed, mask))(t).Case); err == nil { // a few are too large
			from.kept = append(from.kept, parent)
		}
		seeds = append(seeds, 1000+seed)
	}
	seeds = seeds[:32]
	mutants, favoured := 0, 0
	for i, d := range must.Get(draw(t.Context(), seeds, mask, nil, from))(t) {
		if d.origin.Mutant != "" {
			mutants++
		} else if d.origin.Seed != seeds[i] {
			favoured++
		}
		if rebuilt := must.Get(recipe.Rebuild(t.Context(), rewritten(d.origin, nil)))(t); !bytes.Equal(rebuilt.Marshal(), d.c.Marshal()) {
			t.Errorf("seed %d is rebuilt as another kernel", seeds[i])
		}
	}
	if mutants == 0 || favoured == 0 {
		t.Errorf("%d mutants and %d favoured kernels", mutants, favoured)
	}
}

func TestFailingMutantOfASeedIsTakenUpOnResuming(t *testing.T) {
	config, dir := quiet(t, 16), t.TempDir()
	config.Tester = testers.Buggy(t)
	must.Write(t, filepath.Join(dir, "mine.ll"), testers.Case(t, "insert_into_parameter").Marshal())
	must.Write(t, filepath.Join(dir, "broken.ll"), "define void @")
	log := logged(&config)
	config.Seeds = must.Get(LoadSeeds(t.Context(), dir, config.Tester, config.Log))(t)
	must.Contain(t, log.String(), "skipping "+filepath.Join(dir, "broken.ll"))

	c := opened(t, config)
	must.Do(t, (&chunk{Range: finding.Range{To: 16}, stock: stock{seeds: config.Seeds}}).run(t.Context(), c))
	must.Do(t, c.checkpoint())
	must.Do(t, os.RemoveAll(dir))
	run := must.Get(finding.LoadSummary(config.Out))(t).Runs[0]
	if run.Mutants == 0 || len(run.Pending) == 0 {
		t.Fatalf("%d mutants, %d pending", run.Mutants, len(run.Pending))
	}
	c.failures = nil
	must.Do(t, retest(run.Pending[:1]).run(t.Context(), c))
	if len(c.failures) == 0 || c.failures[0].fullOrigin().Mutant == "" {
		t.Errorf("the pending mutant gave %d failures", len(c.failures))
	}
}
