package process_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

func TestChildReadsItsFiles(t *testing.T) {
	c := process.Shell("cat " + process.FilePath(1) + " " + process.FilePath(0) + " " + process.FilePath(1))
	c.Files = [][]byte{[]byte("a"), []byte("bc")}
	if exit, err := process.Run(t.Context(), c); err != nil || string(exit.Stdout) != "bcabc" {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestRunClassifies(t *testing.T) {
	for _, test := range []struct {
		script string
		limits process.Command
		want   string
	}{
		{script: "true", want: "ok"},
		{script: "echo error: no >&2; exit 3", want: "x rejected its input: error: no"},
		{script: "kill -SEGV $$", want: "x crashed (SIGSEGV)"},
		{script: "sh -c 'kill -ABRT $$'; exit $?", want: "x crashed (SIGABRT)"},
		{script: "sleep 1000", limits: process.Command{Timeout: processtest.Short}, want: "x timed out"},
		{script: "(while :; do :; done) & wait", limits: process.Command{Timeout: processtest.Short}, want: "x timed out"},
		{script: "yes", limits: process.Command{MaxOutput: 1 << 20}, want: "x crashed: exceeded the output limit"},
		{script: "yes >&2", limits: process.Command{MaxOutput: 4 << 20}, want: "x crashed: exceeded the output limit"},
		{script: "tail /dev/zero", limits: process.Command{MaxMemory: 32 << 20}, want: "x crashed: exceeded the memory limit"},
		{script: "kill -KILL $$", want: "no finding: kill -KILL $$ was killed from outside by SIGKILL"},
		{script: "kill -TERM $$", want: "no finding: kill -TERM $$ was killed from outside by SIGTERM"},
		{script: "cat /bin/sh >/dev/full", want: "no finding: x could not run: cat: write error: No space left on device"},
	} {
		t.Run(test.script, func(t *testing.T) {
			t.Parallel()
			c := process.Shell(test.script)
			c.Env, c.Timeout, c.MaxOutput, c.MaxMemory = []string{"LC_ALL=C"}, test.limits.Timeout, test.limits.MaxOutput, test.limits.MaxMemory
			exit, err := process.Run(t.Context(), c)
			if err == nil {
				err = exit.Err("x")
			}
			if got := processtest.Verdict(err); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestRunOfMissingProgram(t *testing.T) {
	for _, c := range []process.Command{{Path: "/no/such-program"}, process.Shell("no-such-program -x")} {
		_, err := process.Run(t.Context(), c)
		processtest.WantPlainError(t, err, "such-program")
	}
}

func TestChildSurroundings(t *testing.T) {
	t.Setenv("IGC_Inherited", "1")
	c := process.Shell(`echo "$IGC_Inherited,$IGC_Given,$NEO_CACHE_PERSISTENT,$(ulimit -c),$(cat)"`)
	c.Env, c.Stdin = []string{"IGC_Given=2"}, []byte("in")
	exit, err := process.Run(t.Context(), c)
	if got, want := string(exit.Stdout), ",2,0,0,in\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestGrandchildrenEndWithTheChild(t *testing.T) {
	mark := t.TempDir()
	c := process.Shell("sleep 1000 & sleep 1000 &")
	c.Env = []string{"MARK=" + mark}
	if exit, err := process.Run(t.Context(), c); err != nil || exit.Code != 0 {
		t.Fatal(exit, err)
	}
	processtest.Eventually(t, "the grandchildren end", func() bool { return processtest.Marked(mark) == nil })
}

func TestCancellationIsNoFailure(t *testing.T) {
	mark := t.TempDir()
	ctx, cancel := context.WithTimeout(t.Context(), processtest.Short)
	defer cancel()
	c := process.Shell("sleep 1000 & wait")
	c.Env = []string{"MARK=" + mark}
	if _, err := process.Run(ctx, c); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	processtest.Eventually(t, "the children end", func() bool { return processtest.Marked(mark) == nil })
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
	must.Do(t, victim.Start())
	defer victim.Wait()         //nolint:errcheck // it was killed
	defer victim.Process.Kill() //nolint:errcheck // it is dead unless the test failed
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("the victim said %q", line)
	}
	processtest.Eventually(t, "the grandchild starts", func() bool {
		files, _ := filepath.Glob(filepath.Join(temp, "*", "*", "started"))
		return files != nil
	})
	must.Do(t, victim.Process.Signal(syscall.SIGKILL))
	processtest.Eventually(t, "every process ends", func() bool { return processtest.Marked(temp) == nil })
	if left := process.DirNames(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func beVictim(t *testing.T) {
	startPuppet(t, process.WorkerOptions{})
	for range 2 {
		must.Get(tooltest.Tool(t, "spirv-val").Filter(t.Context(), igc.EmptyKernel(nil), "-"))(t)
	}
	c := process.Shell("(touch started; sleep 1000) & wait")
	c.Dir, _ = process.TempDir("victim")
	err := process.WithScratch(os.TempDir(), func(string) error {
		fmt.Println("ready")
		_, err := process.Run(t.Context(), c)
		return err
	})
	t.Fatalf("outlived its sentence: %v", err)
}

func TestSummaryIsStable(t *testing.T) {
	for output, want := range map[string]string{
		"warning: x\nllc: /build/a/b/C.cpp:12: void f(): Assertion `n > 0' failed.\n": "Assertion `n > 0' failed",
		"note\nerror: cannot use '/tmp/igcfuzz-tmp-1/m.spv' at 0x7ffe12345678\n":      "error: cannot use 'm.spv' at ADDRESS",
		"bad phi\nUNREACHABLE executed at ../lib/IR/Value.cpp:7!\n":                   "UNREACHABLE executed at Value.cpp:7!",
		"Error: needs an extension:\n  SPV_KHR_x\n":                                   "Error: needs an extension: SPV_KHR_x",
		"\x1b[31mred\x00": "[31mred",
	} {
		if got := process.Summary([]byte(output)); got != want {
			t.Errorf("summary(%q) = %q, want %q", output, got, want)
		}
	}
}
