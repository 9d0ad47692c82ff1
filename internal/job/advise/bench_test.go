package advise

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/ir"
)

// The figures hold for what people ship only if `igcfuzz rewrite`, given a kernel's text, makes the module that was tested.
func TestAChainGivesWhatRewriteDoes(t *testing.T) {
	reread := func(m *ir.Module) *ir.Module { return must.Get(ir.Parse("kernel.ll", []byte(m.String())))(t) }
	for _, profile := range []string{gen.Aggregates, gen.Julia} {
		for seed := range uint64(20) {
			r := run{c: must.Get(recipe.Entry(seed, must.Get(gen.Profile(profile))(t)))(t).Case}
			chain := allCures()
			if seed%2 == 1 {
				slices.Reverse(chain)
			}
			shipped := must.Get(recipe.Rewrite(t.Context(), r.c.WithModule(reread(r.c.Module)), chain))(t)
			if diff := cmp.Diff(unnamed(r.after(chain).Module), unnamed(shipped.Module)); diff != "" {
				t.Fatalf("%s, seed %d: -tested +shipped:\n%s", profile, seed, diff)
			}
		}
	}
}

// unnamed prints a module without its local names, whose suffixes depend on how often it has been printed.
func unnamed(m *ir.Module) string {
	m = m.Clone()
	for _, f := range m.Funcs {
		for _, block := range f.Blocks {
			block.Name = ""
		}
		for _, v := range slices.AppendSeq(slices.Clone(f.Params), f.Instructions()) {
			v.Name = ""
		}
	}
	return m.String()
}
