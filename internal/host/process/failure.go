package process

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A FailureKind says how a tool failed.
type FailureKind string

// The ways in which a tool fails.
const (
	Crashed     FailureKind = "crashed"     // a signal, an internal error, garbage, or runaway memory or output
	Rejected    FailureKind = "rejected"    // an orderly error message
	TimedOut    FailureKind = "timed out"   // over its time limit
	Unsupported FailureKind = "unsupported" // the input needs what the tool or the target lacks
)

// A Failure is an error that a tool's input caused, as opposed to the host or the user.
type Failure struct {
	Tool    string
	Kind    FailureKind
	Signal  string // such as SIGSEGV, for a crash that has one
	Message string // one short line, free of temporary paths and addresses
	Status  int    // of a worker that a library ended by calling exit
	Pass    string // the innermost pass that an LLVM tool was running, if it said
	Output  string // the end of what the tool printed
}

func (f *Failure) Error() string {
	text := f.Tool + " " + string(f.Kind)
	switch f.Kind {
	case Rejected:
		text = f.Tool + " rejected its input"
	case Unsupported:
		text = "not supported by " + f.Tool
	}
	if f.Signal != "" && !strings.Contains(f.Message, f.Signal) {
		text += " (" + f.Signal + ")"
	}
	if f.Message != "" {
		text += ": " + f.Message
	}
	return text
}

var (
	hostTrouble = regexp.MustCompile(`(?m)^.*(No space left on device|Disk quota exceeded|Too many open files|` +
		`Cannot allocate memory|Resource temporarily unavailable|error while loading shared libraries|symbol lookup error|` +
		"version `[A-Z_0-9.]+' not found).*$")
	runningPass = regexp.MustCompile(`(?m)^\d+\.\s+Running pass ['"](.+?)['"] on `)
	assertion   = regexp.MustCompile(`Assertion .* failed|UNREACHABLE executed.*|what\(\): .*`)
	errorLine   = regexp.MustCompile(`(?i)\berror\b`)
	// boilerplate matches lines that say nothing about the cause.
	boilerplate = regexp.MustCompile(`^(Command was:|Compilation from IR|Build (failed|succeeded)|error: backend compiler failed|` +
		`(?:\S+: )?(?i:warning)|Segmentation fault|Aborted|Illegal instruction|Floating point exception$|\[\d+\]: )`)
	stackDump = regexp.MustCompile(`PLEASE submit a bug report|Stack dump`)
	directory = regexp.MustCompile(`(^|[\s'"(])(\.{0,2}/[^\s/:'"]+)+/`)
	address   = regexp.MustCompile(`\b0x[0-9a-fA-F]{6,}\b`)
)

// Err returns nil if the child succeeded, a *Failure if it is to blame, and another error if the
// host is.
func (e Exit) Err(tool string) error {
	if e.Code == 0 && !e.HitLimit() {
		return nil
	}
	if err := e.interruption(tool); err != nil {
		return err
	}
	f := &Failure{Tool: tool, Kind: Crashed, Signal: e.Signal, Output: string(e.Stderr[max(0, len(e.Stderr)-8<<10):])}
	switch {
	case e.TimedOut:
		f.Kind = TimedOut
		return f
	case e.OutOfMemory:
		f.Message = "exceeded the memory limit"
		return f
	case e.Overflowed:
		f.Message = "exceeded the output limit"
		return f
	}
	if trouble := hostTrouble.Find(e.Stderr); trouble != nil {
		return fmt.Errorf("%s could not run: %s", tool, trouble)
	}
	f.Message = Summary(e.Stderr)
	if passes := runningPass.FindAllSubmatch(e.Stderr, -1); passes != nil {
		f.Pass = Tidy(string(passes[len(passes)-1][1]))
		f.Message = fmt.Sprintf("%s in pass '%s'", cmp.Or(f.Message, f.Signal), f.Pass)
	}
	if e.Signal == "" {
		f.Kind, f.Message = Rejected, cmp.Or(f.Message, fmt.Sprintf("exit status %d", e.Code))
	}
	return f
}

// Summary picks the line of a tool's diagnostics that best names the cause.
func Summary(output []byte) string {
	if at := stackDump.FindIndex(output); at != nil {
		output = output[:at[0]]
	}
	if text := assertion.Find(output); text != nil {
		return Tidy(string(text))
	}
	var lines []string
	for line := range bytes.Lines(output) {
		if text := strings.TrimSpace(string(line)); text != "" && !boilerplate.MatchString(text) {
			lines = append(lines, text)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	best := max(0, slices.IndexFunc(lines, errorLine.MatchString))
	if strings.HasPrefix(lines[best], "LLVM ERROR: Broken") {
		best = 0 // the verifier's first complaint
	}
	if strings.HasSuffix(lines[best], ":") && best+1 < len(lines) {
		return Tidy(lines[best] + " " + lines[best+1])
	}
	return Tidy(lines[best])
}

// Tidy makes a line short, printable, and the same from run to run.
func Tidy(line string) string {
	const maxLength = 600 // ample for names, or the cut would move with their lengths
	line = address.ReplaceAllString(directory.ReplaceAllString(line, "$1"), "ADDRESS")
	runes := []rune(strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(runes) > maxLength {
		return string(runes[:maxLength]) + "..."
	}
	return string(runes)
}

// IsKind reports whether err is a Failure of a kind.
func IsKind(err error, kind FailureKind) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && f.Kind == kind
}
