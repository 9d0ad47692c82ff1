// Package processtest helps tests that start child processes.
package processtest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// Short is a time limit for a child that is meant to pass it.
const Short = 300 * time.Millisecond

// Patience only keeps a broken test from waiting for ever.
const Patience = 5 * time.Minute

// Verdict spells an error so that a Failure and a plain one differ.
func Verdict(err error) string {
	if err == nil {
		return "ok"
	}
	if _, ok := errors.AsType[*process.Failure](err); !ok {
		return "no finding: " + err.Error()
	}
	return err.Error()
}

// WantPlainError checks that err has a text and is no Failure.
func WantPlainError(t *testing.T, err error, text string) {
	t.Helper()
	if got := Verdict(err); !strings.HasPrefix(got, "no finding: ") || !strings.Contains(got, text) {
		t.Errorf("got %q, want a plain error with %q", got, text)
	}
}

// Eventually waits for what another process is about to do.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Marked returns the living processes that inherited MARK=mark.
func Marked(mark string) (pids []int) {
	for _, name := range process.DirNames("/proc") {
		env, _ := os.ReadFile("/proc/" + name + "/environ")
		if pid, err := strconv.Atoi(name); err == nil && bytes.Contains(env, []byte("MARK="+mark+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// WriteScript makes a shell script.
func WriteScript(t testing.TB, path, body string) {
	t.Helper()
	must.Do(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755)))
}
