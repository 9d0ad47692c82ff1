package process_test

import (
	"bytes"
	"context"
	"fmt"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// newProgram returns a real tool that has no fork servers yet.
func newProgram(t *testing.T, name string) *process.Program {
	tool := tooltest.Tool(t, name)
	return &process.Program{Name: name, Path: tool.Path, Libraries: tool.Libraries}
}

var backEndArgs = []string{"-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj", "-", "-o", "-"}

// Successes, errors and crashes alternate in forks of one server.
func TestForksBehaveAsTheCommandDoes(t *testing.T) {
	inputs := [][]byte{[]byte("not IR"), []byte(" ")}
	for _, name := range testcases.Names() {
		inputs = append(inputs, testcases.Source(name))
	}
	llc := newProgram(t, "llc")
	var group errgroup.Group
	group.SetLimit(2)
	for i, input := range inputs {
		group.Go(func() error {
			want, err := llc.Run(t.Context(), process.Command{Args: backEndArgs, Stdin: input})
			if err != nil {
				return err
			}
			got, err := llc.Filter(t.Context(), input, backEndArgs...)
			if processtest.Verdict(err) != processtest.Verdict(want.Err("llc")) || err == nil && !bytes.Equal(got, want.Stdout) {
				return fmt.Errorf("input %d: %d bytes and %s; want %d and %s", i, len(got), processtest.Verdict(err), len(want.Stdout), processtest.Verdict(want.Err("llc")))
			}
			return nil
		})
	}
	must.Do(t, group.Wait())
	if len(llc.ForkServers()) == 0 {
		t.Error("no fork server was used; is ptrace forbidden here?")
	}
}

func TestForkServersCanBeTurnedOff(t *testing.T) {
	t.Setenv("IGCFUZZ_FORK_SERVER", "off")
	validator := newProgram(t, "spirv-val")
	for range 3 {
		must.Get(validator.Filter(t.Context(), igc.EmptyKernel(nil), "-"))(t)
	}
	if pids := validator.ForkServers(); len(pids) > 0 {
		t.Errorf("got fork servers %v", pids)
	}
}

func TestKilledForkServerIsReplaced(t *testing.T) {
	validator := newProgram(t, "spirv-val")
	for round := range 6 {
		if _, err := validator.Filter(t.Context(), igc.EmptyKernel(nil), "-"); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		if round == 3 {
			must.Do(t, syscall.Kill(validator.ForkServers()[0], syscall.SIGKILL))
		}
	}
	if _, err := validator.Filter(t.Context(), igc.EmptyKernel(nil)[:40], "-"); !process.IsKind(err, process.Rejected) {
		t.Errorf("half a module got %v", err)
	}
}

func TestForksHaveLimits(t *testing.T) {
	run := func(ctx context.Context, script string) string {
		mark := t.TempDir()
		c := process.Command{Path: "/bin/sh", Env: []string{"MARK=" + mark}, Stdin: []byte(script), Timeout: processtest.Short, MaxOutput: 1 << 20}
		server := must.Get(process.StartForkServer(t.Context(), c))(t)
		exit, err := server.Run(ctx, c)
		server.Close()
		processtest.Eventually(t, "the forks end", func() bool { return processtest.Marked(mark) == nil })
		if err == nil {
			err = exit.Err("sh")
		}
		return processtest.Verdict(err)
	}
	for script, want := range map[string]string{
		"sleep 1000\n":    "sh timed out",
		"yes\n":           "sh crashed: exceeded the output limit",
		"sleep 1000 &\n:": "ok",
	} {
		if got := run(t.Context(), script); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := run(ctx, "sleep 1000\n"); got != "no finding: context canceled" {
		t.Errorf("cancelled: got %q", got)
	}
}
