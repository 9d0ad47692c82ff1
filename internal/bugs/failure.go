package bugs

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/internal/crash"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Failure is a case that fails, and how.
type Failure struct {
	Case *kernel.Case // as it was compiled
	Side finding.Side

	// Unflattened, if set, passes, and Case is what flatten made of it.
	Unflattened *kernel.Case
	// FixedByFlatten saves a compile: Case is known to pass once flattened.
	FixedByFlatten bool

	// Rewrites names the passes that led from the tested case to Case.
	Rewrites []string

	blamed   *finding.Blame  // kept, since each new bug has the failure looked at again
	launches []kernel.Launch // of each kernel, where Case has neighbours
}

func (f *Failure) blame(ctx context.Context, tester *difftest.Tester) (finding.Blame, error) {
	if f.blamed == nil {
		found, err := blame.Find(ctx, tester, f.Case, f.Side)
		if err != nil {
			return found, err
		}
		f.blamed = &found
	}
	return *f.blamed, nil
}

// FlattenName is flatten's row in the table of passes.
const FlattenName = "flatten"

// Failures returns what there is to explain in a result. flattened is c as its other side was compiled.
func Failures(c, flattened *kernel.Case, result finding.Result) []Failure {
	off := Failure{Case: c, Side: result.Off}
	on := Failure{Case: flattened, Side: result.On, Rewrites: []string{FlattenName}}
	switch {
	case !result.Verdict.Fails():
		return nil
	case result.Verdict == finding.FixedByFlatten:
		off.FixedByFlatten = true
		return []Failure{off}
	case result.Verdict == finding.CausedByFlatten:
		on.Unflattened = c
		return []Failure{on}
	case flattened == c:
		return []Failure{off}
	case SameFailure(result.Off, result.On):
		return []Failure{on} // it has the same bug, less those that flatten cures
	}
	return []Failure{off, on}
}

// Harmful reports whether either side hangs or faults the device, so that a real one must not run the case again.
func Harmful(result finding.Result) bool {
	return slices.ContainsFunc([]finding.Side{result.Off, result.On}, func(side finding.Side) bool {
		return side.WrongCode() && side.Outcome != finding.Mismatch
	})
}

// symptomOf returns a side's part of a signature: the symptom and the steady part of the message.
func symptomOf(side finding.Side) (symptom, message string) {
	if side.WrongCode() {
		return finding.WrongCode, ""
	}
	switch side.Outcome {
	case finding.CompilerCrash:
		side.Message = crash.Cause(side.Signal, side.Message)
	case finding.Timeout: // the words are the device's, not the compiler's
		side.Message = ""
	}
	return string(side.Outcome), steadyMessage(side.Message)
}

var (
	// Value and function names, and numbers, differ between kernels that fail for one reason.
	changeable = regexp.MustCompile(`'[^' ]*'|[%@]("[^"]*"|[\w.$-]+)|\b(0x[0-9a-fA-F]+|\d+)\b`)
	spaces     = regexp.MustCompile(`\s+`)
)

func steadyMessage(message string) string {
	const maxLength = 200
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	line = spaces.ReplaceAllString(changeable.ReplaceAllString(line, "_"), " ")
	return strings.ToValidUTF8(line[:min(len(line), maxLength)], "")
}

// SameFailure reports whether two sides end alike, as far as can be told without blame.
func SameFailure(a, b finding.Side) bool {
	_, messageA := symptomOf(a)
	_, messageB := symptomOf(b)
	return a.Outcome == b.Outcome && a.Built == b.Built && messageA == messageB
}

// Shows reports whether a side fails in the way that a bug does.
func Shows(side finding.Side, bug *finding.Finding) bool {
	symptom, message := symptomOf(side)
	return side.Outcome.Fails() && symptom == bug.Signature.Symptom && message == bug.Signature.Message
}
