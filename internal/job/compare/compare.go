// Package compare runs the same cases on two builds of IGC and says what changed.
package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Change is one case's result with both builds.
type Change struct {
	File string         `json:"file"`
	Base finding.Result `json:"base"`
	New  finding.Result `json:"new"`
}

// A Report sorts cases by what changed. Either side counts, and a regression outweighs a fix.
type Report struct {
	Regressed    []Change `json:"regressed"`
	Fixed        []Change `json:"fixed"`
	StillFailing []Change `json:"still_failing"`
	Inconclusive []Change `json:"inconclusive"`
	Passing      int      `json:"passing"`
}

// Judged reports whether any case got a verdict from both builds.
func (r *Report) Judged() bool {
	return len(r.Regressed)+len(r.Fixed)+len(r.StillFailing)+r.Passing > 0
}

// chunkSize bounds the cases held in memory.
const chunkSize = 256

// Run compares two testers on the given cases and on count generated ones, from seed up.
func Run(ctx context.Context, base, changed *difftest.Tester, entries []corpus.Entry, mask gen.Features, seed uint64, count int) (*Report, error) {
	testers := [2]*difftest.Tester{base, changed}
	r := &Report{Regressed: []Change{}, Fixed: []Change{}, StillFailing: []Change{}, Inconclusive: []Change{}}
	for _, entry := range entries {
		if err := r.addAlone(ctx, testers, entry); err != nil {
			return nil, err
		}
	}
	mask = recipe.ForDevice(recipe.ForDevice(mask, base.Device.Info()), changed.Device.Info())
	for ; count > 0; count -= chunkSize {
		entries = nil
		for range min(count, chunkSize) {
			entry, err := recipe.Entry(seed, mask)
			if err != nil {
				return nil, err
			}
			entries, seed = append(entries, entry), seed+1
		}
		if err := r.addBatch(ctx, testers, entries); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// both does something with each tester at the same time.
func both[T any](ctx context.Context, testers [2]*difftest.Tester, do func(context.Context, *difftest.Tester) (T, error)) (results [2]T, err error) {
	group, ctx := errgroup.WithContext(ctx)
	for i, tester := range testers {
		group.Go(func() (err error) {
			results[i], err = do(ctx, tester)
			return err
		})
	}
	err = group.Wait()
	return results, err
}

// addBatch tests cases together, and repeats alone each one that differs between the builds.
func (r *Report) addBatch(ctx context.Context, testers [2]*difftest.Tester, entries []corpus.Entry) error {
	cases := make([]*kernel.Case, len(entries))
	for i, entry := range entries {
		cases[i] = entry.Case
	}
	results, err := both(ctx, testers, func(ctx context.Context, t *difftest.Tester) ([]finding.Result, error) { return t.CheckAll(ctx, cases) })
	for i := 0; err == nil && i < len(entries); i++ {
		if change := (Change{entries[i].Name, results[0][i], results[1][i]}); change.Base.Verdict == change.New.Verdict {
			r.add(change)
		} else {
			err = r.addAlone(ctx, testers, entries[i])
		}
	}
	return err
}

func (r *Report) addAlone(ctx context.Context, testers [2]*difftest.Tester, entry corpus.Entry) error {
	results, err := both(ctx, testers, func(ctx context.Context, t *difftest.Tester) (finding.Result, error) { return t.Check(ctx, entry.Case) })
	if err == nil {
		r.add(Change{entry.Name, results[0], results[1]})
	}
	return err
}

func (r *Report) add(c Change) {
	broke := func(before, after finding.Side) bool { return before.Outcome == finding.OK && after.Outcome.Fails() }
	switch {
	case slices.Contains([]finding.Verdict{c.Base.Verdict, c.New.Verdict}, finding.Inconclusive):
		r.Inconclusive = append(r.Inconclusive, c)
	case broke(c.Base.Off, c.New.Off) || broke(c.Base.On, c.New.On):
		r.Regressed = append(r.Regressed, c)
	case c.New.Verdict.Fails():
		r.StillFailing = append(r.StillFailing, c)
	case c.Base.Verdict.Fails():
		r.Fixed = append(r.Fixed, c)
	default:
		r.Passing++
	}
}

// String returns the report for a terminal.
func (r *Report) String() string {
	var text strings.Builder
	list := func(label string, changes []Change) {
		for _, c := range changes {
			fmt.Fprintf(&text, "%s: %s: %s -> %s\n", label, c.File, c.Base.Brief(), c.New.Brief())
		}
	}
	list("regressed", r.Regressed)
	list("fixed", r.Fixed)
	list("still failing", r.StillFailing)
	list("inconclusive", r.Inconclusive)
	fmt.Fprintf(&text, "%d regressed, %d fixed, %d still failing, %d pass with both, %d inconclusive\n",
		len(r.Regressed), len(r.Fixed), len(r.StillFailing), r.Passing, len(r.Inconclusive))
	return text.String()
}
