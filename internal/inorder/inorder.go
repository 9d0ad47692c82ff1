// Package inorder does independent jobs on all cores and hands over their results in order.
package inorder

import (
	"context"
	"runtime"
	"sync"
)

// Map calls work on every item, several at once, and emit on each result in the order of the items.
// It stops at emit's first error, or when ctx ends.
func Map[Item, Result any](ctx context.Context, items []Item, work func(context.Context, Item) Result, emit func(Result) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// The queue's length is what bounds the jobs under way.
	queue := make(chan chan Result, runtime.GOMAXPROCS(0)-1)
	running.Go(func() {
		defer close(queue)
		for _, item := range items {
			result := make(chan Result, 1)
			select {
			case queue <- result:
				running.Go(func() { result <- work(ctx, item) })
			case <-ctx.Done():
				return
			}
		}
	})
	for pending := range queue {
		result := <-pending
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := emit(result); err != nil {
			return err
		}
	}
	return ctx.Err()
}
