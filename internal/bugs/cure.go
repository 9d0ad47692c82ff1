package bugs

import (
	"context"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/passes"
)

// storeOrPhi are the cures for two routes to the same bugs: IGC turns an aggregate phi into stores.
var storeOrPhi = []string{"split-phis", "split-stores"}

// keyCure returns the cure that goes into a signature: the narrowest, or storeOrPhi if it is one of those.
func keyCure(cures []string) string {
	if slices.Contains(storeOrPhi, cures[0]) {
		return strings.Join(storeOrPhi, ",")
	}
	return cures[0]
}

// applyCure returns c after a signature's cure, and the passes that changed it. With none, that is c itself.
func applyCure(c *kernel.Case, cure string) (cured *kernel.Case, applied []string) {
	for name := range strings.SplitSeq(cure, ",") {
		if pass, ok := passes.Find(name); ok {
			if changed := difftest.Apply(c, pass); changed != c {
				c, applied = changed, append(applied, name)
			}
		}
	}
	return c, applied
}

// Sidestep rewrites a case with the cure of each bug that it may run into, so that its compile can
// show something new. It also returns the passes that it applied.
func Sidestep(c *kernel.Case, bugs []*finding.Finding) (cured *kernel.Case, rewrites []string) {
	shape, used := Shape(c), map[string]bool{}
	// One cure can make the construct that another bug needs.
	for again := true; again; {
		again = false
		for _, bug := range bugs {
			cure := bug.Signature.Cure
			if used[cure] || !Triggers(shape, bug) {
				continue
			}
			if changed, applied := applyCure(c, cure); changed != c {
				c, shape, rewrites = changed, Shape(changed), append(rewrites, applied...)
				used[cure], again = true, true
			}
		}
	}
	return c, rewrites
}

// tryRewrites runs a failing case after each pass. It returns the passes that cure it, narrowest
// first, and the constructs that matter: one that a pass removes without effect is scaffolding.
func tryRewrites(ctx context.Context, tester *difftest.Tester, c *kernel.Case, side finding.Side) (cures, shape []string, err error) {
	var names []string
	var rewritten []*kernel.Case
	for _, pass := range passes.All() {
		if changed := difftest.Apply(c, pass); changed != c {
			names, rewritten = append(names, pass.Name), append(rewritten, changed)
		}
	}
	sides, err := runLike(ctx, tester, side, rewritten)
	if err != nil {
		return nil, nil, err
	}
	cures, shape = []string{}, Shape(c)
	for i, name := range names {
		if sides[i].Outcome == finding.OK {
			cures = append(cures, name)
		} else if SameFailure(sides[i], side) {
			shape = commonTo(shape, Shape(rewritten[i]))
		}
	}
	return cures, shape, nil
}

// runLike runs cases of which many will end like the given side. Those that do not build would
// break every batch, so they are compiled alone.
func runLike(ctx context.Context, tester *difftest.Tester, like finding.Side, cases []*kernel.Case) ([]finding.Side, error) {
	if like.Built {
		return tester.RunSide(ctx, cases)
	}
	return tester.RunAlone(ctx, cases...)
}
