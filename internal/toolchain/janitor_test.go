package toolchain

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestJanitorFindsAChildWhoseNumberItNeverLearned(t *testing.T) {
	start := func(mark string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sleep", "1000")
		cmd.Env, cmd.SysProcAttr = []string{mark}, &syscall.SysProcAttr{Setpgid: true}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		return cmd
	}
	watched, forgotten := markVariable+"="+t.TempDir(), markVariable+"="+t.TempDir()
	orphan, bystander := start(watched), start(forgotten)
	cleanUpAfter(strings.NewReader(fmt.Sprintf("%c%q\n%c%q\n%c%[4]q\n", watchMark, watched, watchMark, forgotten, forgetMark)))
	for cmd, want := range map[*exec.Cmd]string{orphan: "signal: killed", bystander: "signal: terminated"} {
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); err == nil || err.Error() != want {
			t.Errorf("%v: got %v, want %s", cmd.Env, err, want)
		}
	}
}
