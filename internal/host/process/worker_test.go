package process_test

import (
	"bytes"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/ebitengine/purego"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// A puppet is a worker that misbehaves to order.
func init() {
	process.ServeIfWorker("puppet", func(request []byte) []byte {
		switch string(request) {
		case "segfault":
			var strlen func(uintptr) int
			purego.RegisterLibFunc(&strlen, purego.RTLD_DEFAULT, "strlen")
			strlen(8)
		case "abort":
			var abort func()
			purego.RegisterLibFunc(&abort, purego.RTLD_DEFAULT, "abort")
			os.Stderr.WriteString("out of registers\n")
			abort()
		case "exit":
			syscall.Exit(0)
		case "terminate":
			_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
			time.Sleep(time.Hour)
		case "hang":
			time.Sleep(time.Hour)
		case "babble":
			for {
				os.Stdout.Write(make([]byte, 1<<16))
			}
		case "long reply":
			return make([]byte, 2<<20)
		case "panic":
			panic("our own fault")
		}
		os.Stdout.WriteString("noise\n")
		return bytes.ToUpper(request)
	})
}

func startPuppet(t *testing.T, options process.WorkerOptions) *process.Worker {
	t.Helper()
	w := must.Get(process.StartWorker("puppet", options))(t)
	t.Cleanup(w.Close)
	return w
}

func TestWorkerMisbehaves(t *testing.T) {
	for request, want := range map[string]string{
		"segfault":   "puppet crashed (SIGSEGV)",
		"abort":      "puppet crashed (SIGABRT): out of registers",
		"exit":       "puppet crashed: exited without a reply",
		"terminate":  "no finding: puppet was killed from outside by SIGTERM",
		"hang":       "puppet timed out",
		"babble":     "puppet crashed: exceeded the output limit",
		"long reply": "puppet crashed: exceeded the output limit",
	} {
		t.Run(request, func(t *testing.T) {
			t.Parallel()
			w := startPuppet(t, process.WorkerOptions{MaxOutput: 1 << 20})
			timeout := process.DefaultTimeout
			if request == "hang" {
				timeout = processtest.Short
			}
			_, err := w.Call(t.Context(), []byte(request), timeout)
			if got := processtest.Verdict(err); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			_, err = w.Call(t.Context(), nil, 0)
			processtest.WantPlainError(t, err, "ended between requests")
		})
	}
}

func TestWorkerServesManyRequests(t *testing.T) {
	before := process.CPUTimes()["puppet"]
	w := startPuppet(t, process.WorkerOptions{})
	for _, request := range [][]byte{[]byte("a"), nil, bytes.Repeat([]byte("b"), 1<<20)} {
		if reply, err := w.Call(t.Context(), request, 0); err != nil || !bytes.Equal(reply, bytes.ToUpper(request)) {
			t.Fatalf("a request of %d bytes got %d, %v", len(request), len(reply), err)
		}
	}
	if process.CPUTimes()["puppet"] <= before {
		t.Error("a living worker's CPU time is not counted")
	}
	_, err := w.Call(t.Context(), []byte("panic"), 0)
	processtest.WantPlainError(t, err, "our own fault")
}

func TestIdleDeathBlamesNoRequest(t *testing.T) {
	w := startPuppet(t, process.WorkerOptions{})
	must.Do(t, syscall.Kill(w.Pid(), syscall.SIGABRT))
	w.AwaitExit()
	_, err := w.Call(t.Context(), []byte("a"), 0)
	processtest.WantPlainError(t, err, "ended between requests")
}
