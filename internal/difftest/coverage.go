package difftest

import (
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// WithCoverage returns a tester like t whose builds count in m. If one is the first to reach some blocks,
// reached gets those and the cases that did not fail. Builds that confirm a failure have no breakpoints.
func (t *Tester) WithCoverage(m *coverage.Map, reached func(cases []*kernel.Case, blocks []int)) *Tester {
	clone := *t
	clone.coverage, clone.reached = m, reached
	return &clone
}

// beginTrace returns nil for a build that must be the stock compiler's: a fresh one, or a slow one's second try.
func (t *Tester) beginTrace(first *sideRun) *coverage.Trace {
	if t.coverage == nil || first.fresh || first.patience > 0 {
		return nil
	}
	return t.coverage.Begin()
}

func (t *Tester) endTrace(trace *coverage.Trace, runs []*sideRun) {
	if trace == nil {
		return
	}
	var sound []*kernel.Case
	for _, run := range runs {
		if run.compiles && run.unjudgeable == nil && !run.side.Outcome.Fails() {
			sound = append(sound, run.c)
		}
	}
	if blocks := trace.End(); len(blocks) > 0 && len(sound) > 0 {
		t.reached(sound, blocks)
	}
}
