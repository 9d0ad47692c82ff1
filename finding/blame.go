package finding

import "strings"

// A Component is the project that a bug belongs to.
type Component string

// The components.
const (
	IGC        Component = "igc"
	Translator Component = "translator"
	LLVM       Component = "llvm"
)

// A Stage says how closely a fault has been placed.
type Stage string

// The stages.
const (
	StageTranslator Stage = "translator" // before the device's compiler saw the case
	StageReader     Stage = "reader"     // in IGC's first IR dump already
	StagePass       Stage = "pass"       // in one pass
	StageRange      Stage = "range"      // in one of several passes, whose dumps cannot be run
	StageEmission   Stage = "emission"   // after the last IR dump
	StageUnknown    Stage = "unknown"
)

// Blame says where a case goes wrong, and on what evidence.
type Blame struct {
	Component Component `json:"component"`
	Stage     Stage     `json:"stage"`
	Pass      string    `json:"pass"`             // never empty: a pass, or words such as "after the last IR dump"
	Passes    []string  `json:"passes,omitempty"` // the suspects, for StageRange
	Signal    string    `json:"signal,omitempty"`

	// Origin is the earlier pass that handed invalid IR to the one that was running at a crash, if any did.
	Origin string `json:"origin,omitempty"`

	// Confirmed is set when the compiler's own output bears the fault out, so that it cannot be the emulator's.
	Confirmed bool   `json:"confirmed"`
	Evidence  string `json:"evidence,omitempty"`

	// Stack is where a crash struck, if that could be recorded.
	Stack *Stack `json:"stack,omitempty"`

	// Invalid names the first rule of IR or vISA that the compiler's dumps break, in words that do not change with the kernel.
	Invalid string `json:"invalid,omitempty"`

	// Unwritten is set if the vISA takes the wrong bytes from a variable that nothing wrote.
	Unwritten bool `json:"unwritten,omitempty"`

	// Guess names an assumption about the hardware that the finding rests on. Such a finding is not confirmed.
	Guess string `json:"guess,omitempty"`

	// Before and After are the IR on both sides of the guilty pass. They are stored as files of their own.
	Before string `json:"-"`
	After  string `json:"-"`
}

// A Stack is a crash's call stack. Its offsets mean something only in the library with that build ID.
type Stack struct {
	Library string   `json:"library"`
	BuildID string   `json:"build_id"`
	Frames  []string `json:"frames"` // offsets in the library, such as "0x1a2b3c", innermost first
}

// afterNames maps how After starts to the name of its file, for what is not LLVM IR.
var afterNames = map[string]string{".version": "after.visaasm", "; SPIR-V": "after.spvasm"}

// AfterName returns the name of the file that holds After, which says what language it is in.
func (b Blame) AfterName() string {
	for start, name := range afterNames {
		if strings.HasPrefix(b.After, start) {
			return name
		}
	}
	return AfterFile
}
