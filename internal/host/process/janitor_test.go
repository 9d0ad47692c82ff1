package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

func TestJanitorFindsAChildWhoseNumberItNeverLearned(t *testing.T) {
	start := func(mark string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sleep", "1000")
		cmd.Env, cmd.SysProcAttr = []string{mark}, &syscall.SysProcAttr{Setpgid: true}
		must.Do(t, cmd.Start())
		return cmd
	}
	watched, forgotten := markVariable+"="+t.TempDir(), markVariable+"="+t.TempDir()
	orphan, bystander := start(watched), start(forgotten)
	cleanUpAfter(strings.NewReader(fmt.Sprintf("%c%q\n%c%q\n%c%[4]q\n", watchMark, watched, watchMark, forgotten, forgetMark)))
	for cmd, want := range map[*exec.Cmd]string{orphan: "signal: killed", bystander: "signal: terminated"} {
		must.Do(t, cmd.Process.Signal(syscall.SIGTERM))
		if err := cmd.Wait(); err == nil || err.Error() != want {
			t.Errorf("%v: got %v, want %s", cmd.Env, err, want)
		}
	}
}

func TestSweepRemovesOnlyAbandonedDirectories(t *testing.T) {
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	live := must.Get(newTempRoot())(t)
	defer live.Close()
	abandoned, other := filepath.Join(parent, hostTempPrefix()+"1"), filepath.Join(parent, "other")
	old := time.Now().Add(-time.Hour)
	for _, dir := range []string{live.Name(), abandoned, other} {
		must.Do(t, errors.Join(os.MkdirAll(dir+"/x", 0o700), os.Chtimes(dir, old, old)))
	}
	sweepTemp(parent)
	if left := DirNames(parent); len(left) != 2 || slices.Contains(left, filepath.Base(abandoned)) {
		t.Errorf("left: %v", left)
	}
}

func TestScratchGoesAndTakesAbandonedOnesWithIt(t *testing.T) {
	parent := t.TempDir()
	for name, age := range map[string]time.Duration{scratchPrefix + "abandoned": 2 * abandonedAfter, scratchPrefix + "busy": time.Minute, ".git": 2 * abandonedAfter} {
		dir, then := filepath.Join(parent, name), time.Now().Add(-age)
		must.Do(t, errors.Join(os.Mkdir(dir, 0o700), os.Chtimes(dir, then, then)))
	}
	must.Do(t, WithScratch(parent, func(dir string) error { return os.WriteFile(filepath.Join(dir, "half"), nil, 0o600) }))
	if left := slices.Sorted(slices.Values(DirNames(parent))); !slices.Equal(left, []string{".git", scratchPrefix + "busy"}) {
		t.Errorf("left: %v", left)
	}
}
