package database

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

func TestShardsLoseNothingOnOneShelf(t *testing.T) {
	d, run := &Database{Dir: t.TempDir()}, new(finding.Run)
	one, _ := d.Shelf(run, "a", t.Errorf)
	must.Do(t, one.Store(Kept{Library: "a", Blocks: []byte{1}, Kernels: []string{"x"}}))
	two, kept := d.Shelf(run, "a", t.Errorf)
	must.Do(t, one.Store(Kept{Library: "a", Blocks: []byte{3}, Kernels: []string{"x", "y"}}))
	must.Do(t, two.Store(Kept{Library: "a", Blocks: []byte{5}, Kernels: append(kept.Kernels, "z")}))
	must.Write(t, filepath.Join(one.dir, "damaged.json.gz"), "?")

	warnings := 0
	_, kept = d.Shelf(run, "a", func(string, ...any) { warnings++ })
	if slices.Sort(kept.Kernels); !slices.Equal(kept.Kernels, []string{"x", "y", "z"}) || !slices.Equal(kept.Blocks, []byte{7}) || warnings != 1 {
		t.Errorf("got %+v and %d warnings", kept, warnings)
	}
	for i := range MaxKept {
		kept.Kernels = append(kept.Kernels, fmt.Sprint(i))
	}
	must.Do(t, one.Store(kept))
	if _, kept = d.Shelf(run, "b", func(string, ...any) {}); len(kept.Kernels) != MaxKept || len(kept.Blocks) > 0 {
		t.Errorf("another library gets %d kernels and the blocks %v", len(kept.Kernels), kept.Blocks)
	}
}

func FuzzDecodeKept(f *testing.F) {
	shelf := &Shelf{dir: f.TempDir()}
	must.Do(f, shelf.Store(Kept{Kernels: []string{"x"}}))
	f.Add(must.Get(os.ReadFile(filepath.Join(shelf.dir, shelf.absorbed[0])))(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if kept, err := decodeKept(data); err == nil && (kept.Format < 1 || kept.Format > Format) {
			t.Errorf("format %d is taken", kept.Format)
		}
	})
}
