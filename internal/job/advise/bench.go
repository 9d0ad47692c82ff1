package advise

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/passes"
)

// A run is one kernel in one setup.
type run struct {
	name   string
	c      *kernel.Case
	tester *difftest.Tester

	judgeable   bool
	breaksBuild bool // it has with some chain, so it is kept out of batches
}

type runKey struct {
	tester *difftest.Tester
	text   string
}

// A bench runs chains. Most cures leave most kernels as they are, so it remembers each result by the kernel's text.
type bench struct {
	Config
	sides map[runKey]finding.Side
}

// runsOf takes, of a kernel's inputs, the first that goes wrong.
func (b *bench) runsOf(ctx context.Context, kernels []casefile.Kernel) ([]*run, error) {
	var runs []*run
	for _, tester := range b.Testers {
		for _, k := range kernels {
			chosen := 0
			if len(k.Inputs) > 1 {
				checked, err := tester.CheckInputs(ctx, k.Inputs, nil)
				if err != nil {
					return nil, err
				}
				chosen = max(0, slices.IndexFunc(checked, func(c difftest.Checked) bool { return c.Verdict.Fails() }))
			}
			c := k.Inputs[chosen].Case
			runs = append(runs, &run{name: k.Name, c: c, tester: tester, judgeable: difftest.Judgeable(c)})
		}
	}
	return runs, nil
}

func (r *run) after(chain []string) *kernel.Case {
	c := r.c
	for _, name := range chain {
		pass, _ := passes.Find(name) // the command has checked those that it was given
		c = difftest.Apply(c, pass)
	}
	return c
}

// each calls work for the numbers below n, on all cores.
func each(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return work(ctx, i) })
	}
	return group.Wait()
}

// try returns how each run ends after a chain.
func (b *bench) try(ctx context.Context, runs []*run, chain []string) ([]finding.Side, error) {
	return b.tryEach(ctx, runs, slices.Repeat([][]string{chain}, len(runs)))
}

// tryEach is try with a chain for each run.
func (b *bench) tryEach(ctx context.Context, runs []*run, chains [][]string) ([]finding.Side, error) {
	cases, keys := make([]*kernel.Case, len(runs)), make([]runKey, len(runs))
	_ = each(ctx, len(runs), func(_ context.Context, i int) error { // it cannot fail
		cases[i] = runs[i].after(chains[i])
		keys[i] = runKey{runs[i].tester, bugs.CaseKey(cases[i])}
		return nil
	})
	var batches [][]int
	open := map[*difftest.Tester]int{} // each one's batch that is filling, from 1
	for i, r := range runs {
		if _, known := b.sides[keys[i]]; known {
			continue
		}
		if n := open[r.tester]; !r.breaksBuild && n > 0 && len(batches[n-1]) < difftest.DefaultBatchSize/2 {
			batches[n-1] = append(batches[n-1], i)
		} else if batches = append(batches, []int{i}); !r.breaksBuild {
			open[r.tester] = len(batches)
		}
	}
	sides := make([]finding.Side, len(runs))
	err := each(ctx, len(batches), func(ctx context.Context, n int) error {
		var batch []*kernel.Case
		for _, i := range batches[n] {
			batch = append(batch, cases[i])
		}
		ended, err := runs[batches[n][0]].tester.RunSide(ctx, batch)
		for j, side := range ended {
			sides[batches[n][j]] = side
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, i := range slices.Concat(batches...) {
		b.sides[keys[i]] = sides[i]
	}
	for i, r := range runs {
		sides[i] = b.sides[keys[i]]
		r.breaksBuild = r.breaksBuild || difftest.FailsToBuild(sides[i])
	}
	return sides, nil
}

// What each end of a run costs a user. Wrong code is silent, so a crash that turns into it is a loss.
const (
	failedBuildHarm = 1
	wrongCodeHarm   = 3
)

func (r *run) harm(side finding.Side) int {
	switch {
	case side.WrongCode():
		return wrongCodeHarm
	case side.Outcome.Fails(), !side.Outcome.Conclusive() && r.judgeable: // losing the verdict cures nothing
		return failedBuildHarm
	}
	return 0
}

// harm sums what the runs cost after a chain.
func (b *bench) harm(ctx context.Context, runs []*run, chain []string) (total int, err error) {
	sides, err := b.try(ctx, runs, chain)
	for i, side := range sides {
		total += runs[i].harm(side)
	}
	return total, err
}
