package campaign

import (
	"math"
	"testing"
	"time"
)

func TestChunkSize(t *testing.T) {
	const ms = time.Millisecond
	for _, row := range []struct {
		name        string
		tested      int
		each, left  time.Duration
		limit, want int
	}{
		{"the first", 0, 0, 0, math.MaxInt, 16},
		{"an early one", 200, 10 * ms, 0, math.MaxInt, 100},
		{"a late one of quick kernels", 50_000, 5 * ms, 0, math.MaxInt, 2048},
		{"a late one of slow kernels", 50_000, 100 * ms, 0, math.MaxInt, 512},
		{"near the deadline", 50_000, 10 * time.Second, 1010 * time.Second, math.MaxInt, 50},
		{"near the count", 50_000, 5 * ms, 0, 300, 150},
	} {
		l := &ledger{jobs: 2, tested: row.tested, testing: row.each * time.Duration(row.tested), started: time.Now(), duration: row.left}
		if got := (&campaign{ledger: l}).chunkSize(row.limit); got != row.want {
			t.Errorf("%s: got %d, want %d", row.name, got, row.want)
		}
	}
}
