package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// WrongCode is the symptom of every bug whose code misbehaves: the same lost store gives a
// mismatch in one kernel, and a fault or an endless loop in the next.
const WrongCode = "wrong-code"

// A Signature identifies a bug, whichever kernel reached it.
type Signature struct {
	Symptom   string    `json:"symptom"` // WrongCode, or the outcome of a failed build
	Component Component `json:"component"`
	Pass      string    `json:"pass"`
	Origin    string    `json:"origin,omitempty"` // as in Blame

	// Message is the tool's complaint, less the names and numbers that change with the kernel.
	Message string `json:"message,omitempty"`

	// Cure is the narrowest rewrite that makes the bug go away, if any does; the wider ones depend
	// on the route to the bug. Rewrites for equivalent routes, such as a store and a phi, are joined by a comma.
	Cure string `json:"cure,omitempty"`

	// Shape lists, sorted, the constructs in the minimal case that the bug cannot do without.
	Shape []string `json:"shape"`

	// Detail places wrong code that no one pass is blamed for: a vISA pass, a rule that the dumps break,
	// or the intrinsics that a translator was given.
	Detail string `json:"detail,omitempty"`

	// Neighbours is set where the minimal case fails only with other kernels in its module.
	Neighbours bool `json:"neighbours,omitempty"`
}

// Same reports whether two signatures look like one bug's, with no other evidence. One shape may hold a little more than the other, since
// a reduction can stop short of the minimum. Where a verifier has said what is wrong, that is the
// bug, and the shape is only a route to it.
func (s Signature) Same(other Signature) bool {
	switch {
	case s.Symptom != other.Symptom || s.Component != other.Component || s.Pass != other.Pass ||
		s.Origin != other.Origin || s.Message != other.Message || s.Neighbours != other.Neighbours:
		return false
	case s.Symptom == string(InvalidSPIRV):
		return true
	}
	// A small shape fits in those of many other bugs, and must not swallow them or pass for one.
	few, many := min(len(s.Shape), len(other.Shape)), max(len(s.Shape), len(other.Shape))
	nested := (2*few > many || many == 0) && (s.FitsIn(other.Shape) || other.FitsIn(s.Shape))
	return s.Cure == other.Cure && (s.Origin != "" || nested)
}

// FitsIn reports whether a kernel of the given shape has every construct of the minimal case.
func (s Signature) FitsIn(shape []string) bool {
	return !slices.ContainsFunc(s.Shape, func(construct string) bool { return !slices.Contains(shape, construct) })
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// ID returns a name for the bug that is the same on every host and safe as a file name.
func (s Signature) ID() string {
	const maxPassLength = 40
	pass := notInID.ReplaceAllString(strings.ToLower(s.Pass), "-")
	pass = strings.Trim(pass[:min(len(pass), maxPassLength)], "-")
	facts := fmt.Appendf(nil, "%q %q %q %q %q %q %q", s.Symptom, s.Component, s.Pass, s.Origin, s.Message, s.Cure, s.Shape)
	if s.Neighbours {
		facts = append(facts, " neighbours"...)
	}
	if s.Detail != "" {
		facts = fmt.Appendf(facts, " %q", s.Detail)
	}
	sum := sha256.Sum256(facts)
	return notInID.ReplaceAllString(s.Symptom, "-") + "-" + pass + "-" + hex.EncodeToString(sum[:4])
}
