package campaign

import "time"

const (
	// Chunks start small, since the first kernels are drawn before any bug is known to steer round.
	smallestChunk = 16
	usualChunk    = 512
	// A chunk ends with some twenty partly filled batches. So later ones are larger, if they take at most chunkTime.
	largestChunk = 2048
	chunkTime    = 20 * time.Second
	// A real device's chunks stay small, since those in flight when it wedges are skipped.
	largestRealChunk = 32
)

// chunkSize returns how many kernels to draw next, of the limit that the shard has.
func (c *campaign) chunkSize(limit int) int {
	if c.tested == 0 {
		return smallestChunk
	}
	each := max(c.testing/time.Duration(c.tested), 1)
	size := max(min(c.tested/2, usualChunk), min(c.tested/4, largestChunk, int(chunkTime/each)))
	if c.real {
		size = min(size, largestRealChunk)
	}
	if c.duration > 0 { // one that the deadline cuts short is lost
		size = min(size, int((c.duration-time.Since(c.started))/2/each))
	}
	// Share out the last kernels, so that no worker ends long before the others.
	return max(min(size, (limit-total(c.claimed))/c.jobs), smallestChunk)
}
