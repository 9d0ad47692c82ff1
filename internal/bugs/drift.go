package bugs

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A culprit is as much of a blame as a reduction must keep.
type culprit struct {
	pass  string // empty if the dumps do not single one out
	rule  string // that the dumps break
	stack *finding.Stack
}

func culpritOf(b finding.Blame) culprit { return culprit{singledOut(b), b.Invalid, b.Stack} }

// telling reports whether two cases with this culprit are likely to have one bug. All that follows the last dump is too wide.
func (c culprit) telling() bool {
	return c.rule != "" || !slices.Contains([]string{"", blame.Emission, blame.Translation}, c.pass)
}

// undoDrift compares the guilty pass at both ends of the reduction. If they differ, it goes back to the last
// case with the first one, and carries on with blame as part of the test. For a crash it tries the stack
// first, which takes a tenth of the time.
func (red *reduction) undoDrift(ctx context.Context) (err error) {
	if red.guilty, err = red.blame(ctx, red.history[0]); err != nil || red.guilty.pass == "" {
		return err
	}
	samePass := func(c *kernel.Case) (bool, error) {
		found, err := red.blame(ctx, c)
		return found.pass == red.guilty.pass || found.pass == "", err
	}
	if red.byStack = red.guilty.stack != nil; red.byStack {
		if err := red.backtrack(ctx, samePass); err != nil {
			return err
		}
		red.byStack = false
	}
	return red.backtrack(ctx, samePass)
}

// keepsCulprit reports whether a candidate that fails does so where it must.
func (red *reduction) keepsCulprit(ctx context.Context, c *kernel.Case) (bool, error) {
	if red.guilty.stack == nil {
		found, err := red.blame(ctx, c)
		return found.pass == red.guilty.pass, err
	}
	compiled, err := red.conditions[0].rewrite(ctx, []*kernel.Case{c})
	if err != nil || compiled[0] == nil {
		return false, err
	}
	program, err := red.Tester.Program(ctx, compiled[0])
	if err != nil { // only LLVM's verifier refuses it
		return false, ctx.Err()
	}
	stack, err := runner.CrashStack(ctx, red.Tester.Device, program)
	return sameStack(stack, red.guilty.stack), err
}

func (red *reduction) blame(ctx context.Context, c *kernel.Case) (culprit, error) {
	if found, ok := red.blamed[c]; ok {
		return found, nil
	}
	compiled, err := red.conditions[0].rewrite(ctx, []*kernel.Case{c})
	if err != nil || compiled[0] == nil {
		return culprit{}, err
	}
	sides, err := red.Tester.RunAlone(ctx, compiled[0])
	if err != nil || !sides[0].Outcome.Fails() {
		return culprit{}, err
	}
	found, err := blame.Find(ctx, red.Tester, compiled[0], sides[0])
	red.blamed[c] = culpritOf(found)
	return red.blamed[c], err
}

func singledOut(b finding.Blame) (pass string) {
	if b.Stage == finding.StageUnknown || b.Stage == finding.StageRange {
		return ""
	}
	return b.Pass
}
