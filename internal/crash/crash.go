// Package crash says what in a compiler's last words belongs to its bug, and what to chance or to
// the program that the compiler ran in.
package crash

import (
	"regexp"
	"strings"
)

// division is how IGC reports SIGFPE where it catches that, as it does under ocloc.
const division = "IGC: Internal Compiler Error: Floating point exception"

var (
	divided = regexp.MustCompile(`^(SIGFPE|.*Internal Compiler Error: Floating point exception)$`)
	// IGC names the signal only if no one else holds it. And a wild write may fault at once, or
	// later, or be noticed by glibc or the C++ runtime, as the heap happens to lie.
	saysNothing = regexp.MustCompile(`^(SIG[A-Z]+$|(error: )?(IGC: )?Internal Compiler Error` +
		`(: (Segmentation violation|Abnormal termination|Invalid instruction))?$|` +
		`(malloc|calloc|realloc|free|munmap_chunk|malloc_consolidate|mremap_chunk)\(\): |double free or corruption|corrupted |` +
		`Fatal glibc error: |\*\*\* (stack smashing|buffer overflow|longjmp) |pure virtual method called)`)
)

// IsExit reports whether a process that ended with this message called exit. Under ocloc that is an
// error like any other, so it must be one in a driver too.
func IsExit(message string) bool { return strings.HasPrefix(message, "exit status ") }

// Cause returns the part of a crash's message that is the same under ocloc and under every driver.
// Of the signals only a division by zero counts: it tells several bugs in one pass apart.
func Cause(signal, message string) string {
	switch {
	case signal == "SIGFPE" || divided.MatchString(message):
		return division
	case saysNothing.MatchString(message):
		return ""
	}
	return message
}
