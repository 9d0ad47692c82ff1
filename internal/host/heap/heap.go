// Package heap paces the garbage collector for long runs.
//
// A campaign's live heap is small between tasks and several times that while it reduces a large
// kernel. Go's rule, twice what is live, collects too often at the one time and doubles the peak at the other.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	budget = 160 << 20
	// overhead is room for stacks, the collector's own tables and partly used pages.
	overhead = 24 << 20
)

// Pace makes the process collect when its memory reaches the budget, or one and a half times what is
// live if that is more. It leaves a user's own GOGC or GOMEMLIMIT alone.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		adjust := func() { debug.SetMemoryLimit(limit(Live())) }
		adjust()
		debug.SetGCPercent(-1)
		afterEachCollection(adjust)
	}
})

func limit(live int64) int64 { return max(budget, live+live/2+overhead) }

func afterEachCollection(do func()) {
	// An object with no pointer could share its block with one that lives on.
	runtime.AddCleanup(new(*byte), func(do func()) {
		do()
		afterEachCollection(do)
	}, do)
}

// Live returns how many bytes the last collection found in use.
func Live() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
