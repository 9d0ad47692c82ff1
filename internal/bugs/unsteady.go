package bugs

import "github.com/igcfuzz/igcfuzz/finding"

// Unsteady reports whether a bug is a crash or a hang of IGC's that goes away while IGC writes dumps.
// It depends on the state of the heap, and so do the way and the place in which it strikes.
func Unsteady(bug *finding.Finding) bool {
	return breaksBuild(bug) && bug.Environment.Device.IGC != nil &&
		(bug.Blame.Stage == finding.StageRange || bug.Blame.Stage == finding.StageUnknown)
}

func breaksBuild(f *finding.Finding) bool {
	return f.Signature.Symptom == string(finding.CompilerCrash) || f.Signature.Symptom == string(finding.Timeout)
}

// sameUnsteadyBug goes by the cure and a shape with a rare construct, which are all that is steady.
// Wrong code counts only if it cannot be placed, as when the build for its dumps crashes.
func sameUnsteadyBug(a, b *finding.Finding) bool {
	if !Unsteady(a) {
		a, b = b, a
	}
	x, y := a.Signature, b.Signature
	y.Symptom, y.Pass, y.Origin, y.Message = x.Symptom, x.Pass, x.Origin, x.Message
	return Unsteady(a) && (breaksBuild(b) || b.Blame.Stage == finding.StageUnknown) && x.Same(y) && nested(rare(x.Shape), rare(y.Shape))
}

// Twin returns the bug that f is a plain repeat of, or nil. Unlike Owner it takes no new route on trust.
func Twin(bugs []*finding.Finding, f *finding.Finding) *finding.Finding {
	if bug := Match(bugs, f.Signature); bug != nil {
		return bug
	}
	return First(bugs, func(bug *finding.Finding) bool { return sameUnsteadyBug(bug, f) })
}
