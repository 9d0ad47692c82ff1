package advise

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/passes"
)

const (
	// maxAdded keeps the chain one that people would ship.
	maxAdded = 10
	// finalists are the candidates of a round that are also tried on the kernels that pass, which costs far more.
	finalists = 3
)

// search grows the chain while that does good, and then drops the cures that later ones have made needless.
func (b *bench) search(ctx context.Context, runs []*run) ([]string, error) {
	chain := b.Start
	for {
		sides, err := b.try(ctx, runs, chain)
		if err != nil {
			return nil, err
		}
		var failing []*run
		for i, r := range runs {
			if sides[i].Outcome.Fails() {
				failing = append(failing, r)
			}
		}
		b.Log("%d of %d runs fail with %s", len(failing), len(runs), cmp.Or(strings.Join(chain, ","), "no cure"))
		longer, err := b.extend(ctx, runs, failing, chain, singleCures())
		if err == nil && longer == nil { // a kernel may need several cures before it gains from any
			var sets [][]string
			if sets, err = b.neededSets(ctx, failing, chain); err == nil {
				longer, err = b.extend(ctx, runs, failing, chain, sets)
			}
		}
		if err != nil {
			return nil, err
		}
		if longer == nil {
			return b.prune(ctx, runs, chain)
		}
		chain = longer
	}
}

func singleCures() (sets [][]string) {
	for _, pass := range passes.All() {
		sets = append(sets, []string{pass.Name})
	}
	return sets
}

// extend returns the chain with the set of cures that does most good for its length, or nil if none does any.
// A set goes last, or else before all that the search has added.
func (b *bench) extend(ctx context.Context, runs, failing []*run, chain []string, sets [][]string) ([]string, error) {
	type candidate struct {
		chain []string
		gain  float64
	}
	now, err := b.harm(ctx, failing, chain)
	if err != nil {
		return nil, err
	}
	var candidates []candidate
	for _, set := range sets {
		for _, at := range slices.Compact([]int{len(chain), len(b.Start)}) {
			longer := slices.Concat(chain[:at], set, chain[at:])
			if len(longer) > len(b.Start)+maxAdded {
				continue
			}
			harm, err := b.harm(ctx, failing, longer)
			if err != nil {
				return nil, err
			}
			if harm < now {
				candidates = append(candidates, candidate{longer, float64(now-harm) / float64(len(set))})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.gain, x.gain) })
	if now, err = b.harm(ctx, runs, chain); err != nil {
		return nil, err
	}
	var best candidate
	for i, c := range candidates {
		// What it breaks can only lower a gain, so a later candidate cannot beat one that has kept its own.
		if best.gain >= c.gain || i >= finalists && best.chain != nil {
			break
		}
		harm, err := b.harm(ctx, runs, c.chain)
		if err != nil {
			return nil, err
		}
		if c.gain = float64(now-harm) / float64(len(c.chain)-len(chain)); c.gain > best.gain {
			best = c
		}
	}
	return best.chain, nil
}

// allCures lists the cures so that none brings back what an earlier one removed: those of calls first,
// since they make loads, stores and phis.
func allCures() []string {
	names := slices.Concat(singleCures()...)
	calls := slices.Index(names, "inline-calls")
	return slices.Concat(names[calls:], names[:calls])
}

// neededSets returns, for the runs that pass with every cure added, a set of which each cannot do without any.
func (b *bench) neededSets(ctx context.Context, failing []*run, chain []string) ([][]string, error) {
	all := allCures()
	sides, err := b.try(ctx, failing, slices.Concat(chain, all))
	if err != nil {
		return nil, err
	}
	var curable []*run
	var sets [][]string
	for i, r := range failing {
		if r.harm(sides[i]) == 0 {
			curable, sets = append(curable, r), append(sets, all)
		}
	}
	for _, cure := range all {
		fewer, chains := make([][]string, len(sets)), make([][]string, len(sets))
		for i, set := range sets {
			fewer[i] = without(set, slices.Index(set, cure))
			chains[i] = slices.Concat(chain, fewer[i])
		}
		if sides, err = b.tryEach(ctx, curable, chains); err != nil {
			return nil, err
		}
		for i, r := range curable {
			if r.harm(sides[i]) == 0 {
				sets[i] = fewer[i]
			}
		}
	}
	slices.SortFunc(sets, slices.Compare)
	return slices.DeleteFunc(slices.CompactFunc(sets, slices.Equal), func(set []string) bool { return len(set) < 2 }), nil
}

func (b *bench) prune(ctx context.Context, runs []*run, chain []string) ([]string, error) {
	sides, err := b.try(ctx, runs, b.Start)
	if err != nil {
		return nil, err
	}
	var cured []*run // most cures are seen to be needed on these few alone
	for i, r := range runs {
		if sides[i].Outcome.Fails() {
			cured = append(cured, r)
		}
	}
	for i := len(chain) - 1; i >= len(b.Start); i-- {
		needless := true
		for _, some := range [][]*run{cured, runs} {
			with, err := b.harm(ctx, some, chain)
			if err != nil {
				return nil, err
			}
			harm, err := b.harm(ctx, some, without(chain, i))
			if err != nil {
				return nil, err
			}
			if needless = harm <= with; !needless {
				break
			}
		}
		if needless {
			chain = without(chain, i)
		}
	}
	return chain, nil
}
