package process

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

var cpuTimes = struct {
	sync.Mutex
	byTool map[string]time.Duration
}{byTool: map[string]time.Duration{}}

// CPUTimes returns the CPU time that children have used so far, living workers included. The keys
// are the names that FindTool takes, "ocloc" for IGC however it ran, a worker's kind, and a user's
// command line.
func CPUTimes() map[string]time.Duration {
	cpuTimes.Lock()
	defer cpuTimes.Unlock()
	return maps.Clone(cpuTimes.byTool)
}

func addCPUTime(tool string, d time.Duration) {
	cpuTimes.Lock()
	defer cpuTimes.Unlock()
	cpuTimes.byTool[tool] += d
}

// processCPUTime reads another process's CPU clock, as clock_getcpuclockid(3) names it.
func processCPUTime(pid int) time.Duration {
	const schedulerClock = 2
	var t unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|schedulerClock), &t) // zero if the process has gone
	return time.Duration(t.Nano())
}
