package emu

import "fmt"

// ErrorKind says why a launch did not finish.
type ErrorKind uint8

// The kinds of error. Only Fault and Timeout say anything about the code.
const (
	Unsupported ErrorKind = iota // the model does not know what the hardware would do
	Fault                        // the hardware would fault, or overwrite memory that is not the kernel's
	Timeout                      // the step limit was reached
)

// An Error ends a launch.
type Error struct {
	Kind   ErrorKind
	Reason string // the same wherever in the code it happens
	Where  string // the instruction, if one is to blame
}

func (e *Error) Error() string {
	if e.Where == "" {
		return e.Reason
	}
	return e.Reason + ", at " + e.Where
}

func unsupported(format string, args ...any) *Error {
	return &Error{Kind: Unsupported, Reason: "the emulator does not model " + fmt.Sprintf(format, args...)}
}
