// Package finding defines what a test concludes (outcomes, verdicts), what identifies a bug
// (blame, signature), and how findings are stored on disk.
package finding

// An Outcome is what happened to one side of a test: flatten off, or flatten on.
type Outcome string

// The outcomes.
const (
	OK              Outcome = "ok"
	Mismatch        Outcome = "mismatch"
	CompilerCrash   Outcome = "compiler-crash"
	CompilerError   Outcome = "compiler-error"
	TranslatorCrash Outcome = "translator-crash"
	TranslatorError Outcome = "translator-error"
	InvalidSPIRV    Outcome = "invalid-spirv"
	Timeout         Outcome = "timeout"
	DeviceFault     Outcome = "device-fault"
	Flaky           Outcome = "flaky"
	Unsupported     Outcome = "unsupported"
)

// Conclusive reports whether the outcome says that the side is right or that it is wrong.
func (o Outcome) Conclusive() bool { return o != Flaky && o != Unsupported && o != "" }

// Fails reports whether the outcome shows a bug.
func (o Outcome) Fails() bool { return o.Conclusive() && o != OK }

// InTranslation reports whether the case failed before it reached the device's compiler.
func (o Outcome) InTranslation() bool {
	return o == TranslatorCrash || o == TranslatorError || o == InvalidSPIRV
}

// A Verdict sums up both sides of a test.
type Verdict string

// The verdicts.
const (
	Pass            Verdict = "pass"
	FixedByFlatten  Verdict = "fixed-by-flatten"
	CausedByFlatten Verdict = "caused-by-flatten"
	SurvivesFlatten Verdict = "survives-flatten"
	Inconclusive    Verdict = "inconclusive"
)

// Verdicts returns every verdict, in the order that reports list them.
func Verdicts() []Verdict {
	return []Verdict{Pass, FixedByFlatten, CausedByFlatten, SurvivesFlatten, Inconclusive}
}

// Fails reports whether the verdict shows a bug.
func (v Verdict) Fails() bool {
	return v == FixedByFlatten || v == CausedByFlatten || v == SurvivesFlatten
}

// A Side is the outcome of one build and run, with its details.
type Side struct {
	Outcome Outcome `json:"outcome"`
	Signal  string  `json:"signal,omitempty"`
	Message string  `json:"message,omitempty"`
	Limit   string  `json:"limit,omitempty"` // for a build that timed out, which limit it passed

	// Built is set when the device's compiler produced code, so that a timeout is the kernel's.
	Built bool `json:"built,omitempty"`

	Diffs       []Diff `json:"diffs,omitempty"`        // the first wrong fields
	WrongFields int    `json:"wrong_fields,omitempty"` // how many there are in all

	SubGroupSize int    `json:"sub_group_size,omitempty"` // that the output was judged by, if the kernel uses sub-groups
	EqualRace    string `json:"equal_race,omitempty"`     // a store at which work-items race to write one value, which makes a mismatch arguable
}

// WrongCode reports whether the compiler produced code that misbehaves.
func (s Side) WrongCode() bool {
	return s.Outcome == Mismatch || s.Outcome == DeviceFault || s.Outcome == Timeout && s.Built
}

// A Diff is one field of the output that holds the wrong value.
type Diff struct {
	Buffer   string `json:"buffer"`
	Offset   int    `json:"offset"`         // in bytes; outside the buffer for a guard byte
	Path     string `json:"path,omitempty"` // such as [3].1.0; empty where the kernel stores nothing
	Type     string `json:"type"`
	Expected string `json:"expected"`
	Got      string `json:"got"`

	NeverWritten bool `json:"never_written,omitempty"` // it still holds what the buffer started with
	Stray        bool `json:"stray,omitempty"`         // the kernel must not write here

	// For a float that has bounds in place of one right value. They are text, since one may be infinite.
	Least    string `json:"least,omitempty"`
	Greatest string `json:"greatest,omitempty"`
	MayBeNaN bool   `json:"may_be_nan,omitempty"`

	OneOf   string `json:"one_of,omitempty"`  // the right values, between spaces, where the order of work-items picks one
	Printed bool   `json:"printed,omitempty"` // it is no field but a piece of printf's text, in quotes
}

// A Result is the verdict on one case.
type Result struct {
	Verdict Verdict `json:"verdict"`
	Off     Side    `json:"off"`
	On      Side    `json:"on"`
	Reason  string  `json:"reason,omitempty"` // why it is inconclusive
}

// Judge returns the verdict that two sides lead to.
func Judge(off, on Side) Result {
	r := Result{Off: off, On: on}
	switch {
	case !off.Outcome.Conclusive():
		r.Verdict, r.Reason = Inconclusive, off.Message
	case !on.Outcome.Conclusive():
		r.Verdict, r.Reason = Inconclusive, on.Message
	case off.Outcome == OK && on.Outcome == OK:
		r.Verdict = Pass
	case on.Outcome == OK:
		r.Verdict = FixedByFlatten
	case off.Outcome == OK:
		r.Verdict = CausedByFlatten
	default:
		r.Verdict = SurvivesFlatten
	}
	return r
}

// FailsOnlyWithFlatten reports whether the side to look at is the one with flatten on.
func (r Result) FailsOnlyWithFlatten() bool { return !r.Off.Outcome.Fails() && r.On.Outcome.Fails() }

// FailingSide returns the side with flatten off if it fails, and otherwise the other.
func (r Result) FailingSide() Side {
	if r.FailsOnlyWithFlatten() {
		return r.On
	}
	return r.Off
}

// String returns the verdict, with the reason for an inconclusive one.
func (r Result) String() string {
	if r.Reason != "" {
		return string(r.Verdict) + " (" + r.Reason + ")"
	}
	return string(r.Verdict)
}

// Brief is String with both outcomes after a failing verdict.
func (r Result) Brief() string {
	if r.Verdict.Fails() {
		return string(r.Verdict) + " (off " + string(r.Off.Outcome) + ", on " + string(r.On.Outcome) + ")"
	}
	return r.String()
}
