package blame

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/runner"
)

// blameBuild is for a build that crashes, hangs or gives an error. IGC dumps the IR before each
// pass, so the last dump names the pass that was running. The printer stands between every two
// passes, which keeps function passes from taking turns.
func (in *inquiry) blameBuild(ctx context.Context) (finding.Blame, error) {
	set, failure, err := in.buildBeforeEveryPass(ctx)
	switch {
	case err != nil:
		return finding.Blame{}, err
	case in.tester.Device.Info().IGC == nil:
		return unknown(noDumps), nil
	case failure == nil || finding.Outcome(failure.Kind) != in.side.Outcome:
		return in.blameElusiveBuild(ctx)
	case len(set.Before) == 0:
		return in.blameBeforePasses(set), nil
	}
	last := set.Before[len(set.Before)-1]
	blame := finding.Blame{
		Component: finding.IGC, Stage: finding.StagePass, Pass: last.Pass, Confirmed: true, Before: in.text(last.Path),
		Evidence: fmt.Sprintf("%s: the last dump is the one before pass %d, %s", in.symptom(), last.Number, last.Pass),
	}
	if ended(set, last) {
		blame.Stage, blame.Pass = finding.StageEmission, Emission
		blame.Evidence = in.symptom() + " once every pass has run"
		if in.side.Outcome == finding.CompilerError {
			blame = unknown(in.symptom() + ", and IGC ran on to the end of its passes: " + in.side.Message)
			blame.Confirmed = true
		}
	}
	in.noteInvalidInput(ctx, &blame, set.Before)
	if last.Pass == emitter {
		noteViolation(&blame, illegalInteger(blame.Before))
		noteInvalidVISA(&blame, set)
	}
	return blame, nil
}

// buildBeforeEveryPass gives a build that hangs little time at first, and more if it was still
// getting from pass to pass when it was stopped.
func (in *inquiry) buildBeforeEveryPass(ctx context.Context) (*dump.Set, *runner.Failure, error) {
	const setting = "PrintBefore=all"
	if in.side.Outcome != finding.Timeout {
		return in.build(ctx, false, setting)
	}
	// The shortest try is twice the limit of a plain build, so half of it is too long for any one pass.
	for _, fraction := range []time.Duration{3 * patience, patience} {
		hasty, start := *in, time.Now()
		hasty.program.BuildTimeout /= fraction
		set, failure, err := hasty.build(ctx, false, setting)
		if err != nil || failure == nil || len(set.Before) == 0 && fraction == patience {
			return set, failure, err
		}
		if len(set.Before) == 0 {
			continue
		}
		if last, err := os.Stat(set.Before[len(set.Before)-1].Path); err == nil && time.Since(last.ModTime()) > time.Since(start)/2 {
			return set, failure, nil
		}
	}
	return in.build(ctx, false, setting)
}

func (in *inquiry) symptom() string {
	switch {
	case in.side.Outcome == finding.Timeout:
		return "the build does not finish"
	case in.side.Outcome == finding.CompilerError:
		return "the build ends in an error"
	case in.side.Signal != "":
		return "the build dies of " + in.side.Signal
	}
	return "the build crashes"
}

// ended reports whether the last pass to start is known to have finished, and its phase with it.
// IGC reports most errors only then.
func ended(set *dump.Set, last dump.Step) bool {
	if len(set.Attempts) == 0 {
		return false
	}
	attempt := set.Attempts[len(set.Attempts)-1]
	return attempt.Final != "" || last.Phase == "Unify" && attempt.Unified != "" || last.Phase == "OPT" && attempt.Optimized != ""
}

func (in *inquiry) blameBeforePasses(set *dump.Set) finding.Blame {
	if len(set.Attempts) > 0 {
		return unknown(in.symptom() + ", and this IGC writes no dumps before its passes")
	}
	if !set.Started {
		return unknown(in.symptom() + " before IGC is given the SPIR-V")
	}
	return finding.Blame{
		Component: finding.IGC, Stage: finding.StageReader, Pass: Reader, Confirmed: true, Before: in.c.Module.String(),
		Evidence: in.symptom() + " after IGC is given valid SPIR-V and before it has any IR to dump",
	}
}

// blameElusiveBuild is for a failure that goes away when the IR is printed between passes, which
// makes IGC compute its analyses afresh. The dumps of whole phases still say how far it got.
func (in *inquiry) blameElusiveBuild(ctx context.Context) (finding.Blame, error) {
	set, failure, err := in.build(ctx, false, "")
	if err != nil || failure == nil || len(set.Attempts) == 0 {
		return unknown("the failure does not repeat when IGC writes dumps"), err
	}
	attempt := set.Attempts[len(set.Attempts)-1]
	phase, path := "CG", attempt.Optimized
	if attempt.Unified == "" {
		phase, path = "Unify", attempt.Read
	} else if attempt.Optimized == "" {
		if path = attempt.Unified; !strings.Contains(in.program.Options, "-cl-opt-disable") {
			phase = "OPT"
		}
	}
	return finding.Blame{
		Component: finding.IGC, Stage: finding.StageRange, Pass: phaseName(phase), Confirmed: true, Before: in.text(path),
		Evidence: in.symptom() + " in that phase, and not when IGC dumps the IR before every pass",
	}, nil
}

func phaseName(phase string) string { return "a pass of the " + phase + " phase" }

// noteInvalidInput looks for an earlier pass that handed on IR which LLVM's verifier rejects.
// IGC does not verify between passes, so the pass that falls over is often not the one at fault.
func (in *inquiry) noteInvalidInput(ctx context.Context, blame *finding.Blame, before []dump.Step) {
	var whole []int // the dumps that are not fragments
	var texts []string
	for i, step := range slices.Backward(before) {
		text := in.text(step.Path)
		if text == "" {
			continue
		}
		if n := len(texts); n == 0 || text != texts[n-1] {
			if _, err := parseDump(text); err == nil {
				break
			}
		}
		whole, texts = append(whole, i), append(texts, text)
	}
	if len(whole) == 0 {
		return
	}
	first, text := whole[len(whole)-1], texts[len(texts)-1]
	complaint := rejection(ctx, text)
	if complaint == "" {
		return
	}
	if blame.Origin = Reader; first > 0 {
		blame.Origin = before[first-1].Pass
	}
	blame.Evidence += fmt.Sprintf("; the IR has been invalid since %s (%s)", blame.Origin, complaint)
}

// crashStack returns the stack of the crash, if two builds agree on it. Those of a damaged heap may not.
func (in *inquiry) crashStack(ctx context.Context) *finding.Stack {
	var stacks [2]*finding.Stack
	for i := range stacks {
		// A host that forbids ptrace is no reason to give up the rest of the blame.
		if stacks[i], _ = runner.CrashStack(ctx, in.tester.Device, in.program); stacks[i] == nil {
			return nil
		}
	}
	if !slices.Equal(stacks[0].Frames, stacks[1].Frames) {
		return nil
	}
	return stacks[0]
}
