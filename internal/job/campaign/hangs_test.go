package campaign

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/runner"
)

func TestWatchOnHangsHidesNoCrashStack(t *testing.T) {
	tester := testers.Buggy(t)
	program := must.Get(tester.Program(t.Context(), testers.Case(t, "select_nested_insert_v14")))(t)
	if stack := must.Get(runner.CrashStack(t.Context(), &hangWatch{Device: tester.Device}, program))(t); stack == nil || len(stack.Frames) == 0 {
		t.Errorf("got %+v", stack)
	}
}
