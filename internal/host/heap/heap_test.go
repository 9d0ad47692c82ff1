package heap

import (
	"runtime"
	"testing"
)

func TestLimitLeavesRoomAboveWhatIsLive(t *testing.T) {
	for live, want := range map[int64]int64{0: 160, 90: 160, 100: 174, 1000: 1524} {
		if got := limit(live << 20); got != want<<20 {
			t.Errorf("%d MiB live: got %d bytes, want %d MiB", live, got, want)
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
