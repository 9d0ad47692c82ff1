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
	budget         = 120 << 20
	minGrowPercent = 50
	// Go's smallest heap goal is this much times the percentage.
	smallest = 4 << 20
)

// Pace makes the process collect when its heap reaches the budget, or one and a half times what is
// live if that is more. It leaves a user's own GOGC or GOMEMLIMIT alone.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		afterEachCollection(func() { debug.SetGCPercent(growPercent(Live())) })
	}
})

func growPercent(live int64) int {
	live = max(live, smallest)
	return int(max(100*(budget-live)/live, minGrowPercent))
}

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
