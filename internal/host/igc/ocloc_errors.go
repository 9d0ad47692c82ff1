package igc

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

var (
	// IGC catches these signals, names them in its log, and lets ocloc exit with the status of any
	// failed build.
	internalError = regexp.MustCompile(`Internal Compiler Error(?:: ([A-Za-z ]*[a-z]))?`)
	caughtSignals = map[string]string{
		"Abnormal termination":                    "SIGABRT",
		"Floating point exception":                "SIGFPE",
		"Invalid instruction":                     "SIGILL",
		"Segmentation violation":                  "SIGSEGV",
		"Interrupt request sent to the program":   "SIGINT",
		"Termination request sent to the program": "SIGTERM",
	}
	// ocloc's own handler for SIGSEGV tries to jump back to safety, and a fortified glibc aborts it.
	failedRecovery = regexp.MustCompile(`\*\*\* longjmp causes uninitialized stack frame \*\*\*.*`)

	lacksSupport = regexp.MustCompile(`(?im)^.*(` + strings.Join([]string{
		`not supported on (this|the) (platform|target|device)`,
		`Cannot get HW Info for device`,
		`SIMD size of \d+ has been forced`,
		`Cannot compile a kernel in the SIMD mode`,
		`unsupported (required )?sub ?group size`,
		`(unsupported|unknown) SPIR-V (version|extension|capability)`,
		`SPIR-V module uses (unknown )?extension`,
		`incorrect SPIR-V version number`,
		`undefined reference to`,
		`(SLM|local memory) size .* exceeds`,
		`scratch space exceeds HW supported limit`,
	}, "|") + `).*$`)
	badSetup = regexp.MustCompile(`(?im)^.*(Loading of (IGC|FCL) library has failed|Incompatible interface in (IGC|FCL)|` +
		`(IGC|FCL) initialization failure|Invalid option \(arg|Input file .* missing).*$`)
	kernelName = regexp.MustCompile(`^error: (in (kernel|function) '[^']*': )?`)
)

// oclocError classifies a run of ocloc by what it printed, since one exit status stands for an
// internal error, a missing capability and an interruption alike.
func oclocError(exit process.Exit) error {
	log := slices.Concat(exit.Stderr, []byte("\n"), exit.Stdout)
	if failedRecovery.Match(log) && exit.Signal == "SIGABRT" {
		exit.Signal, log = "SIGSEGV", failedRecovery.ReplaceAll(log, nil)
	}
	if match := internalError.FindSubmatch(log); match != nil && exit.Signal == "" {
		exit.Signal = caughtSignals[string(match[1])]
	}
	exit.Stderr = log
	err := exit.Err("ocloc")
	f, ok := errors.AsType[*process.Failure](err)
	if !ok || exit.HitLimit() {
		return err
	}
	if line := badSetup.Find(log); line != nil {
		return fmt.Errorf("ocloc could not run: %s", line)
	}
	if internalError.Match(log) {
		f.Kind = process.Crashed
	} else if line := lacksSupport.Find(log); line != nil && f.Kind == process.Rejected {
		f.Kind, f.Message = process.Unsupported, process.Tidy(string(line))
	}
	f.Message = kernelName.ReplaceAllString(f.Message, "")
	return f
}

// BuildLogError classifies the log of a build that failed in a driver, as Compile would. The status is
// that with which the build ended the process, or 1.
func BuildLogError(log string, status int) error {
	return oclocError(process.Exit{Code: status, Stderr: []byte(log)})
}

var undefinedReference = regexp.MustCompile("undefined reference to `([^']+)'")

// LacksOwnBuiltin reports whether a build failed for want of a function that the module does not import.
// IGC's reader then made that call itself, so the failure is IGC's and no lack of support.
func LacksOwnBuiltin(message string, module []byte) bool {
	match := undefinedReference.FindStringSubmatch(message)
	if match == nil {
		return false
	}
	// The reader mangles an imported name anew, so only the name within it can be looked for.
	name := demangle.Filter(match[1], demangle.NoParams)
	return !bytes.Contains(module, []byte(name))
}
