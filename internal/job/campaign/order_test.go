package campaign

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// madeUp draws a witness from so few traits that chains of every kind of link form among a handful.
func madeUp(t *rapid.T) *finding.Finding {
	source := fmt.Sprintf("; igcfuzz case 1\n; kernel: k\n; global: %d\n; local: 1\n; end of igcfuzz case\n"+
		"define spir_kernel void @k() {\n  ret void\n}\n", rapid.IntRange(1, 40).Draw(t, "case"))
	shape := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}), 1, 3, rapid.ID).Draw(t, "shape")
	slices.Sort(shape)
	f := &finding.Finding{
		Case: must.Get(kernel.Parse("case", []byte(source)))(t), Switches: []string{}, Trigger: shape, Hits: 1,
		Cures:     rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"x", "y", "z"}), 1, 2, rapid.ID).Draw(t, "cures"),
		Blame:     finding.Blame{Stage: finding.StageEmission, Pass: "late"},
		Signature: finding.Signature{Symptom: finding.WrongCode, Shape: shape, Detail: rapid.SampledFrom([]string{"", "", "p", "q"}).Draw(t, "detail")},
	}
	if rapid.Bool().Draw(t, "placed") {
		f.Blame, f.Signature.Detail = finding.Blame{Stage: finding.StagePass, Pass: "P"}, ""
	}
	f.Signature.Pass, f.Signature.Cure = f.Blame.Pass, f.Cures[0]
	f.ID = f.Signature.ID()
	return f
}

func TestAnyOrderOfMergingAndImportingGivesTheSameBugs(t *testing.T) {
	for name, value := range map[string]string{"rapid.checks": "20", "rapid.seed": "1"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			must.Do(t, flag.Set(name, value))
			defer flag.Set(name, f.DefValue) //nolint:errcheck // it was the default
		}
	}
	root, n := t.TempDir(), 0
	newDir := func() string { n++; return filepath.Join(root, fmt.Sprint(n)) }
	rapid.Check(t, func(t *rapid.T) {
		var nights []string
		for seed := range uint64(rapid.IntRange(2, 4).Draw(t, "nights")) {
			out := newDir()
			run := &finding.Run{Seed: seed, Shard: 1, Shards: 1, Started: time.Unix(rapid.Int64Range(1, 3).Draw(t, "start"), 0), Counts: finding.NewCounts()}
			for _, f := range rapid.SliceOfNDistinct(rapid.Custom(madeUp), 1, 3, func(f *finding.Finding) string { return f.ID }).Draw(t, "findings") {
				run.Hits[f.ID]++
				must.Do(t, f.Save(out))
			}
			must.Do(t, finding.Summarize(run).Save(out))
			nights = append(nights, out)
		}
		imported := func(dirs []string) (summary []string) {
			dir := newDir()
			must.Do(t, database.Create(dir))
			db := must.Get(database.Open(dir, t.Fatalf))(t)
			for _, dir := range dirs {
				must.Get(Import(db, dir, t.Fatalf))(t)
			}
			for _, b := range must.Get(database.Open(dir, t.Fatalf))(t).Bugs() {
				var keys []string
				for _, w := range b.Witnesses {
					keys = append(keys, w.Key)
				}
				if slices.Sort(keys); b.Own {
					summary = append(summary, fmt.Sprint(b.ID, b.Hits, b.FirstSeen.Unix(), b.LastSeen.Unix(), b.Aliases, keys))
				}
			}
			return summary
		}
		want := imported(nights)

		dirs := rapid.Permutation(nights).Draw(t, "order")
		for len(dirs) > 1 && rapid.Bool().Draw(t, "merge") {
			out, count := newDir(), rapid.IntRange(2, len(dirs)).Draw(t, "parts")
			merged := must.Get(Merge(dirs[:count], out, t.Fatalf))(t)
			if dirs = rapid.Permutation(append(dirs[count:], out)).Draw(t, "order"); len(dirs) == 1 && len(merged.Findings) != len(want) {
				t.Fatalf("the merge has %d findings, and the database %d bugs", len(merged.Findings), len(want))
			}
		}
		if rapid.Bool().Draw(t, "twice") {
			dirs = append(dirs, rapid.SampledFrom(nights).Draw(t, "again"))
		}
		if diff := cmp.Diff(want, imported(dirs)); diff != "" {
			t.Fatal(diff)
		}
	})
}
