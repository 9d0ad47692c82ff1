package process

import (
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	maxIdle     = 30 * time.Second // how long a pooled process waits for more work
	idlePerCore = 4                // campaigns alternate between a few SIMD widths or SPIR-V versions
)

// A Pool keeps idle processes, each under a key that says which work it can do.
type Pool[T interface{ Close() }] struct {
	mu     sync.Mutex
	idle   []*pooled[T] // the longest idle first
	closed bool
}

type pooled[T any] struct {
	key    string
	item   T
	expiry *time.Timer
}

// Take removes the most recently used item of a key.
func (p *Pool[T]) Take(key string) (item T, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, entry := range slices.Backward(p.idle) {
		if entry.key == key {
			p.idle = slices.Delete(p.idle, i, i+1)
			entry.expiry.Stop()
			return entry.item, true
		}
	}
	return item, false
}

// Put keeps an item, or closes the oldest to make room.
func (p *Pool[T]) Put(key string, item T) {
	entry := &pooled[T]{key: key, item: item}
	p.mu.Lock()
	entry.expiry = time.AfterFunc(maxIdle, func() { p.evict(entry) })
	p.idle = append(p.idle, entry)
	oldest, full := p.idle[0], p.closed || len(p.idle) > idlePerCore*runtime.GOMAXPROCS(0)
	p.mu.Unlock()
	if full {
		p.evict(oldest)
	}
}

// Idle returns the items, the longest idle first.
func (p *Pool[T]) Idle() (items []T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, entry := range p.idle {
		items = append(items, entry.item)
	}
	return items
}

// evict closes an entry, unless it has been taken meanwhile.
func (p *Pool[T]) evict(entry *pooled[T]) {
	p.mu.Lock()
	i := slices.Index(p.idle, entry)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
		entry.expiry.Stop()
	}
	p.mu.Unlock()
	if i >= 0 {
		entry.item.Close()
	}
}

// Close closes the idle items, and those that are put back later.
func (p *Pool[T]) Close() {
	p.mu.Lock()
	p.closed = true
	idle := slices.Clone(p.idle)
	p.mu.Unlock()
	for _, entry := range idle {
		p.evict(entry)
	}
}
