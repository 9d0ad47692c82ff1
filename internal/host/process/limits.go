package process

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Limits are enforced by sampling /proc. Resource limits would not do: they cannot be renewed for
// each request to a worker, they miss a sleeping hang, and they count the address space that
// drivers reserve and never use.
const (
	samplePeriod = 100 * time.Millisecond
	searchPeriod = 10 * samplePeriod
	clockTick    = 10 * time.Millisecond // the unit of time in /proc
	// A group that gets next to no CPU still times out, after this many times its limit.
	starvationFactor = 50
)

type limits struct {
	time   time.Duration
	memory int64
}

// supervise waits until done is ready, ctx ends, or the process group breaks a limit, which the
// result then names. It kills nothing.
func supervise(ctx context.Context, group int, l limits, done, overflow <-chan struct{}) Exit {
	ticker := time.NewTicker(samplePeriod)
	defer ticker.Stop()
	var charged, elapsed, lastCPU time.Duration
	members := []int{group}
	for {
		select {
		case <-done:
			return Exit{}
		case <-ctx.Done():
			return Exit{}
		case <-overflow:
			return Exit{Overflowed: true}
		case <-ticker.C:
		}
		// Finding the members means asking after every process on the host, so those found are kept
		// while one of them is at work.
		now := sampleProcesses(members)
		if now.asleep || elapsed%searchPeriod == searchPeriod-samplePeriod {
			members = groupMembers(group)
			now = sampleProcesses(members)
		}
		switch {
		case now.asleep && now.cpu == lastCPU:
			charged += samplePeriod
		case elapsed > 0: // the first sample includes a worker's earlier requests
			charged += min(max(now.cpu-lastCPU, 0), samplePeriod)
		}
		elapsed, lastCPU = elapsed+samplePeriod, now.cpu
		if now.resident > l.memory {
			return Exit{OutOfMemory: true}
		}
		if charged > l.time || elapsed > starvationFactor*max(l.time, time.Second) {
			return Exit{TimedOut: true}
		}
	}
}

// A usage is the state of a thread, a process or a process group.
type usage struct {
	cpu      time.Duration // with that of reaped children
	resident int64
	asleep   bool // waiting for an event, rather than for a core
}

func groupMembers(group int) (members []int) {
	for _, name := range DirNames("/proc") {
		if pid, err := strconv.Atoi(name); err == nil {
			if g, err := unix.Getpgid(pid); err == nil && g == group {
				members = append(members, pid)
			}
		}
	}
	return members
}

func sampleProcesses(pids []int) usage {
	total := usage{asleep: true}
	for _, pid := range pids {
		u := processUsage(pid)
		total.cpu += u.cpu
		total.resident += u.resident
		if total.asleep = total.asleep && u.asleep; total.asleep { // so far that says it of the main thread only
			tasks := "/proc/" + strconv.Itoa(pid) + "/task/"
			total.asleep = !slices.ContainsFunc(DirNames(tasks), func(thread string) bool { return !readUsage(tasks + thread).asleep })
		}
	}
	return total
}

func processUsage(pid int) usage { return readUsage("/proc/" + strconv.Itoa(pid)) }

// readUsage reads dir/stat. A process that has gone uses nothing.
func readUsage(dir string) usage {
	// Field numbers of proc_pid_stat(5).
	const state, userTime, childSystemTime, resident = 3, 14, 17, 24
	stat, _ := os.ReadFile(dir + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= resident-state {
		return usage{asleep: true}
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(fields[field-state], 10, 64)
		return n
	}
	u := usage{resident: number(resident) * int64(os.Getpagesize()), asleep: strings.ContainsAny(fields[0], "SDZt")}
	for field := userTime; field <= childSystemTime; field++ {
		u.cpu += time.Duration(number(field)) * clockTick
	}
	return u
}

// DirNames lists a directory in no order. One that cannot be read is empty.
func DirNames(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(0)
	return names
}
