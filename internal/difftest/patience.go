package difftest

import (
	"fmt"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/runner"
)

// How many times the usual limit a build gets. IGC loops for ever on some kernels, so a first try
// is cut short; a timeout that is to count must outlast a second, longer try.
const (
	dumpPatience    = 6
	batchPatience   = 3
	verdictPatience = 10
)

// A hasty search divides the usual limit by this, which leaves a small kernel a few times what it takes.
const haste = 3

// Hasty returns a tester like t for a search in which many builds hang. Its timeouts may be builds that are only slow.
func (t *Tester) Hasty() *Tester {
	clone := *t
	clone.hasty = true
	return &clone
}

// buildTimeout returns a limit that is several times what IGC takes for such a module. source may be nil.
func (t *Tester) buildTimeout(program runner.Program, source *ir.Module, patience int) time.Duration {
	if t.BuildTimeout > 0 || t.Device.Info().IGC == nil {
		return t.BuildTimeout
	}
	usual := 450*time.Millisecond + time.Duration(len(program.SPIRV))*30*time.Microsecond + hiddenWork(source)
	if t.hasty && patience == 0 {
		return usual / haste
	}
	if limit := time.Duration(max(patience, 1)) * usual; !t.Patient || patience < dumpPatience {
		return limit
	}
	return max(time.Duration(patience)*usual, time.Minute)
}

// hiddenWork allows for large aggregates. One instruction moves them, but IGC makes one for each scalar,
// and some of its passes are quadratic in those.
func hiddenWork(m *ir.Module) time.Duration {
	const large, knee, most = 256, 4096, 1 << 16
	if m == nil {
		return 0
	}
	scalars := 0
	for v := range m.Instructions() {
		n := v.Type.NumScalars()
		if v.Op == ir.OpStore {
			n = v.Args[0].Type.NumScalars()
		}
		if n > large && v.Op != ir.OpInsertValue {
			scalars = min(scalars+n, most)
		}
	}
	return time.Duration(scalars+scalars*scalars/knee) * time.Millisecond / 2
}

// buildFailure is BuildFailure, with the limit that a build which timed out had.
func (t *Tester) buildFailure(err error, program runner.Program) (finding.Side, bool) {
	side, failed := BuildFailure(err)
	if failed && side.Outcome == finding.Timeout {
		limit := program.BuildTimeout
		if limit == 0 {
			limit = time.Minute
		}
		side.Limit = fmt.Sprintf("the build took more than %s; --build-timeout sets that limit", limit.Round(100*time.Millisecond))
	}
	return side, failed
}
