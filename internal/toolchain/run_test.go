package toolchain

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const short = 300 * time.Millisecond

func TestChildReadsItsFiles(t *testing.T) {
	c := Shell("cat " + FilePath(1) + " " + FilePath(0) + " " + FilePath(1))
	c.Files = [][]byte{[]byte("a"), []byte("bc")}
	if exit, err := Run(t.Context(), c); err != nil || string(exit.Stdout) != "bcabc" {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestRunClassifies(t *testing.T) {
	for _, test := range []struct {
		script string
		limits Command
		want   string
	}{
		{script: "true", want: "ok"},
		{script: "echo error: no >&2; exit 3", want: "x rejected its input: error: no"},
		{script: "kill -SEGV $$", want: "x crashed (SIGSEGV)"},
		{script: "sh -c 'kill -ABRT $$'; exit $?", want: "x crashed (SIGABRT)"},
		{script: "sleep 1000", limits: Command{Timeout: short}, want: "x timed out"},
		{script: "(while :; do :; done) & wait", limits: Command{Timeout: short}, want: "x timed out"},
		{script: "yes", limits: Command{MaxOutput: 1 << 20}, want: "x crashed: exceeded the output limit"},
		{script: "yes >&2", limits: Command{MaxOutput: 4 << 20}, want: "x crashed: exceeded the output limit"},
		{script: "tail /dev/zero", limits: Command{MaxMemory: 32 << 20}, want: "x crashed: exceeded the memory limit"},
		{script: "kill -KILL $$", want: "no finding: kill -KILL $$ was killed from outside by SIGKILL"},
		{script: "kill -TERM $$", want: "no finding: kill -TERM $$ was killed from outside by SIGTERM"},
		{script: "cat /bin/sh >/dev/full", want: "no finding: x could not run: cat: write error: No space left on device"},
	} {
		t.Run(test.script, func(t *testing.T) {
			t.Parallel()
			c := Shell(test.script)
			c.Env, c.Timeout, c.MaxOutput, c.MaxMemory = []string{"LC_ALL=C"}, test.limits.Timeout, test.limits.MaxOutput, test.limits.MaxMemory
			exit, err := Run(t.Context(), c)
			if err == nil {
				err = exit.Err("x")
			}
			if got := verdict(err); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestRunOfMissingProgram(t *testing.T) {
	for _, c := range []Command{{Path: "/no/such-program"}, Shell("no-such-program -x")} {
		_, err := Run(t.Context(), c)
		wantPlainError(t, err, "such-program")
	}
}

func wantPlainError(t *testing.T, err error, text string) {
	t.Helper()
	if got := verdict(err); !strings.HasPrefix(got, "no finding: ") || !strings.Contains(got, text) {
		t.Errorf("got %q, want a plain error with %q", got, text)
	}
}

func TestChildSurroundings(t *testing.T) {
	t.Setenv("IGC_Inherited", "1")
	c := Shell(`echo "$IGC_Inherited,$IGC_Given,$NEO_CACHE_PERSISTENT,$(ulimit -c),$(cat)"`)
	c.Env, c.Stdin = []string{"IGC_Given=2"}, []byte("in")
	exit, err := Run(t.Context(), c)
	if got, want := string(exit.Stdout), ",2,0,0,in\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

// eventually waits for what another process is about to do.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// marked returns the living processes that inherited MARK=mark.
func marked(mark string) (pids []int) {
	for _, name := range dirNames("/proc") {
		env, _ := os.ReadFile("/proc/" + name + "/environ")
		if pid, err := strconv.Atoi(name); err == nil && bytes.Contains(env, []byte("MARK="+mark+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestGrandchildrenEndWithTheChild(t *testing.T) {
	mark := t.TempDir()
	c := Shell("sleep 1000 & sleep 1000 &")
	c.Env = []string{"MARK=" + mark}
	if exit, err := Run(t.Context(), c); err != nil || exit.Code != 0 {
		t.Fatal(exit, err)
	}
	eventually(t, "the grandchildren end", func() bool { return marked(mark) == nil })
}

func TestCancellationIsNoFailure(t *testing.T) {
	mark := t.TempDir()
	ctx, cancel := context.WithTimeout(t.Context(), short)
	defer cancel()
	c := Shell("sleep 1000 & wait")
	c.Env = []string{"MARK=" + mark}
	if _, err := Run(ctx, c); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	eventually(t, "the children end", func() bool { return marked(mark) == nil })
}

// TestKillNine runs itself as a victim that has one child of every kind.
func TestKillNine(t *testing.T) {
	if os.Getenv("MARK") != "" {
		beVictim(t)
	}
	temp := t.TempDir()
	victim := exec.Command(os.Args[0], "-test.run=^TestKillNine$")
	victim.Env = append(os.Environ(), "MARK="+temp, "TMPDIR="+temp)
	stdout, _ := victim.StdoutPipe()
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	defer victim.Wait()         //nolint:errcheck // it was killed
	defer victim.Process.Kill() //nolint:errcheck // it is dead unless the test failed
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("the victim said %q", line)
	}
	eventually(t, "the grandchild starts", func() bool {
		files, _ := filepath.Glob(filepath.Join(temp, "*", "*", "started"))
		return files != nil
	})
	if err := victim.Process.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	eventually(t, "every process ends", func() bool { return marked(temp) == nil })
	if left := dirNames(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func beVictim(t *testing.T) {
	startPuppet(t, WorkerOptions{})
	for range 2 {
		if _, err := mustTool(t, "spirv-val").Filter(t.Context(), EmptyKernel(nil), "-"); err != nil {
			t.Fatal(err)
		}
	}
	c := Shell("(touch started; sleep 1000) & wait")
	c.Dir, _ = TempDir("victim")
	fmt.Println("ready")
	_, err := Run(t.Context(), c)
	t.Fatalf("outlived its sentence: %v", err)
}

func TestSweepRemovesOnlyAbandonedDirectories(t *testing.T) {
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	live, err := newTempRoot()
	if err != nil {
		t.Fatal(err)
	}
	defer live.Close()
	abandoned, other := filepath.Join(parent, hostTempPrefix()+"1"), filepath.Join(parent, "other")
	old := time.Now().Add(-time.Hour)
	for _, dir := range []string{live.Name(), abandoned, other} {
		if err := errors.Join(os.MkdirAll(dir+"/x", 0o700), os.Chtimes(dir, old, old)); err != nil {
			t.Fatal(err)
		}
	}
	sweepTemp(parent)
	if !exists(live.Name()) || exists(abandoned) || !exists(other) {
		t.Errorf("left: %v", dirNames(parent))
	}
}
