package difftest

import (
	"context"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
)

// A Pass rewrites cases, and returns one result for each. Its error means that it could not run at all.
type Pass func(ctx context.Context, cases []*kernel.Case) ([]Rewritten, error)

// Rewritten is what a Pass made of one case: the very same case if it changed nothing.
type Rewritten struct {
	Case *kernel.Case
	Err  error
}

// Flatten is the built-in Pass.
func Flatten(_ context.Context, cases []*kernel.Case) ([]Rewritten, error) {
	flattened := make([]Rewritten, len(cases))
	for i, c := range cases {
		flattened[i].Case = Apply(c, passes.Pass{Run: passes.Flatten})
	}
	return flattened, nil
}

// Apply returns c after a rewrite, or c itself if that changes nothing.
func Apply(c *kernel.Case, rewrite passes.Pass) *kernel.Case {
	if m := c.Module.Clone(); rewrite.Run(m) {
		return c.WithModule(m)
	}
	return c
}

// SameMeaning returns nil if the oracle finds that after may stand in for before.
func SameMeaning(before, after *kernel.Case) error {
	want, err := oracle.Run(before, oracle.Options{SubGroupSize: oracle.AnySubGroupSize})
	if err != nil {
		return err
	}
	if want.SubGroupSize == 0 {
		return refines(want, after, oracle.AnySubGroupSize)
	}
	for _, size := range oracle.SubGroupSizes() {
		// At a size that leaves the case undefined, there is no meaning to keep.
		if want, undefined := oracle.Run(before, oracle.Options{SubGroupSize: size}); undefined == nil && err == nil {
			err = refines(want, after, size)
		}
	}
	return err
}

func refines(want *oracle.Result, after *kernel.Case, subGroupSize int) error {
	got, err := oracle.Run(after, oracle.Options{SubGroupSize: subGroupSize})
	if err != nil {
		return err
	}
	return oracle.Refines(want, got)
}
