package recipe_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
)

func TestAFindingRebuildsTheMutantBesideItsKernel(t *testing.T) {
	f, out := *testers.Bug(t, "dropped-store"), t.TempDir()
	text := f.Case.Marshal()
	f.Origin = &finding.Origin{Seed: 1, After: []finding.Origin{{Seed: 2, Mutant: string(text)}}}
	must.Do(t, f.Save(out))
	path := filepath.Join(f.Dir(out), finding.FindingFile)
	origin := must.Get(recipe.StoredOrigin(path, 2))(t)
	if got := must.Get(recipe.Rebuild(t.Context(), origin))(t).Marshal(); !bytes.Equal(got, text) {
		t.Errorf("rebuilt as:\n%s", got)
	}
	must.Do(t, finding.Summarize(&finding.Run{Shard: 1, Shards: 1, Pending: []finding.Origin{*f.Origin}, Counts: finding.NewCounts()}).Save(out))
	if pending := must.Get(recipe.StoredOrigin(filepath.Join(out, finding.SummaryFile), 2))(t); pending.Mutant != origin.Mutant {
		t.Errorf("the pending mutant is %q", pending.Mutant)
	}
	if _, err := recipe.StoredOrigin(path, 3); err == nil {
		t.Error("a seed that the finding lacks is taken")
	}
}
