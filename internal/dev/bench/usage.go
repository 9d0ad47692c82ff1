package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// harness names this process among the programs.
const harness = "igcfuzz"

// cpuByProgram returns the user and system time so far of this process and of every child.
func cpuByProgram() map[string]time.Duration {
	times := process.CPUTimes()
	times[harness] = ownCPU()
	return times
}

func ownCPU() time.Duration {
	var own syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own) // it fails only on bad arguments
	return time.Duration(own.Utime.Nano() + own.Stime.Nano())
}

func total(times map[string]time.Duration) (sum time.Duration) {
	for _, t := range times {
		sum += t
	}
	return sum
}

// childCPU returns the CPU time that children spend during work.
func childCPU(work func() error) (time.Duration, error) {
	before := total(process.CPUTimes())
	err := work()
	return total(process.CPUTimes()) - before, err
}

// peakMemory returns the most bytes that this process has had resident. getrusage's figure would
// include the parent's.
func peakMemory() (int64, error) {
	var kilobytes int64
	if _, err := fmt.Sscan(procField("/proc/self/status", "VmHWM"), &kilobytes); err != nil {
		return 0, fmt.Errorf("reading the peak memory: %w", err)
	}
	return kilobytes << 10, nil
}

// procField returns the value on a file's first "name: value" line, or "unknown".
func procField(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return "unknown"
}
