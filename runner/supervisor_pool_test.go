package runner

import (
	"sync"
	"testing"
)

// No pipe is read here: the race detector takes each read as ordering, which hides a missing lock.
func TestOverlappingJobsNeverShareAWorker(t *testing.T) {
	const jobs, rounds = 4, 500
	var pool workerPool
	var running sync.WaitGroup
	for range jobs {
		pool.put(&pooledWorker{settings: settingsOf(Program{})})
	}
	for range jobs {
		running.Go(func() {
			for range rounds {
				w := pool.take(Program{})
				if w == nil || w.builds != 0 {
					t.Error("a worker is lost, or another job holds it")
					return
				}
				w.builds++
				w.builds--
				pool.put(w)
			}
		})
	}
	running.Wait()
}
