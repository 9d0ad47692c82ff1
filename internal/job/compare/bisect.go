package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
)

// A Bisection asks whether one build of IGC has one particular bug.
type Bisection struct {
	Path string
	File *casefile.File
	On   bool // look at the side with flatten on

	// Outcome is how the bug shows. If it is empty, that comes from the finding beside the file, or
	// else from what the default toolchain makes of the case under Options.
	Outcome finding.Outcome
	Options difftest.Options
}

// HasBug reports whether the side fails by the bug, or is right. Anything else is an error, since
// a bisection must skip a build that fails for another reason.
func (b Bisection) HasBug(ctx context.Context, tester *difftest.Tester) (bool, error) {
	got, err := b.side(ctx, tester)
	if err != nil || got.Outcome == finding.OK {
		return false, err
	}
	if !got.Outcome.Fails() {
		return false, fmt.Errorf("%s: %s", got.Outcome, got.Message)
	}
	if got.Outcome == b.Outcome {
		return true, nil
	}
	want := finding.Side{Outcome: b.Outcome}
	if b.Outcome == "" {
		if want, err = b.reference(ctx, tester); err != nil {
			return false, fmt.Errorf("the outcome is %s, but which bug is meant? Say it with --outcome (%w)", got.Outcome, err)
		}
	}
	if !bugs.SameFailure(got, want) || !overlap(got.Diffs, want.Diffs) {
		return false, fmt.Errorf("the outcome is %s, which is not how the bug shows (%s, in the same fields or words)", got.Outcome, want.Outcome)
	}
	return true, nil
}

// overlap reports whether two runs got a field wrong in common, or neither got any wrong.
func overlap(a, b []finding.Diff) bool {
	for _, x := range a {
		for _, y := range b {
			if x.Buffer == y.Buffer && x.Offset == y.Offset {
				return true
			}
		}
	}
	return len(a)+len(b) == 0
}

func (b Bisection) pick(result finding.Result) finding.Side {
	if b.On {
		return result.On
	}
	return result.Off
}

func (b Bisection) side(ctx context.Context, tester *difftest.Tester) (finding.Side, error) {
	result, err := tester.CheckSPIRV(ctx, b.File.Case, b.File.SPIRV)
	if err == nil && result.Off.Outcome.Conclusive() && result.On.Outcome.Conclusive() && result.Verdict == finding.Inconclusive {
		err = errors.New(result.Reason)
	}
	return b.pick(result), err
}

func (b Bisection) reference(ctx context.Context, tester *difftest.Tester) (finding.Side, error) {
	if filepath.Base(b.Path) == finding.ReproFile {
		f, err := finding.Load(os.DirFS(filepath.Dir(b.Path)))
		if err == nil {
			return b.pick(f.Result), nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return finding.Side{}, err
		}
	}
	options := b.Options
	options.Device, options.Toolchain = "emu:"+cmp.Or(tester.Device.Info().Target, "tgllp"), toolchain.Default
	reference, err := difftest.Open(ctx, options)
	if err != nil {
		return finding.Side{}, err
	}
	defer reference.Close()
	reference.Pass = tester.Pass
	side, err := b.side(ctx, reference)
	if err == nil && !side.Outcome.Fails() {
		err = fmt.Errorf("with toolchain %s it is %s", toolchain.Default, side.Outcome)
	}
	return side, err
}
