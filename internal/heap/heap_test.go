package heap

import (
	"runtime"
	"testing"
)

func TestGrowPercent(t *testing.T) {
	for live, want := range map[int64]int{0: 2900, 30 << 20: 300, 60 << 20: 100, 80 << 20: 50, 1 << 30: 50} {
		if got := growPercent(live); got != want {
			t.Errorf("%d bytes live: got %d, want %d", live, got, want)
		}
	}
}

func TestHookOutlivesACollection(t *testing.T) {
	calls := make(chan int64, 1)
	afterEachCollection(func() {
		select {
		case calls <- Live():
		default:
		}
	})
	for seen := 0; seen < 3; {
		runtime.GC()
		select {
		case live := <-calls:
			if seen++; live <= 0 {
				t.Fatalf("%d bytes are live", live)
			}
		default:
		}
	}
}
