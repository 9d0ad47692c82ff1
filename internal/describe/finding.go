// Package describe says what a finding means in plain text, for every kind of report.
package describe

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/device"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// FieldName returns a wrong field's place, such as out[3].1.0, or out+12 where no store names it.
func FieldName(diff finding.Diff) string {
	if diff.Path == "" {
		return fmt.Sprintf("%s%+d", diff.Buffer, diff.Offset)
	}
	return diff.Buffer + diff.Path
}

// FieldRemark returns what is special about a wrong field, to follow its value.
func FieldRemark(diff finding.Diff) string {
	switch {
	case diff.Stray:
		return " (must not be written)"
	case diff.NeverWritten:
		return " (never written)"
	}
	return ""
}

// TranslatorNames holds those that igcfuzz knows.
var TranslatorNames = map[string]string{spirv.Khronos: "llvm-spirv", spirv.LLVM: "LLVM's SPIR-V back end"}

// CompilerName names a build of IGC.
func CompilerName(igc *device.Compiler) string {
	return fmt.Sprintf("IGC %s (%s)", igc.Version, cmp.Or(igc.Packager, "unknown packager"))
}

// TranslatorName names a translator with its version.
func TranslatorName(env finding.Environment) string {
	if name, ok := TranslatorNames[env.Translator]; ok {
		return strings.TrimSpace(name + " " + env.TranslatorVersion)
	}
	return "the translator command"
}

// Symptom returns a sentence on what goes wrong.
func Symptom(f *finding.Finding) string {
	env, side := f.Environment, f.FailingSide()
	who, input, where := TranslatorName(env), "valid LLVM IR", ""
	if f.Component == finding.IGC {
		who, input = "the compiler of "+env.Device.Name, "valid SPIR-V"
	}
	if InIGC(f) {
		who = "IGC " + env.Device.IGC.Version
		if env.Device.Target != "" {
			where = " for " + env.Device.Target
		}
	}
	var what string
	switch {
	case side.Outcome == finding.Mismatch:
		what = fmt.Sprintf("turns %s into wrong code%s: %s", input, where, wrongFields(side))
	case side.Outcome == finding.DeviceFault:
		what = fmt.Sprintf("turns %s into code%s that faults", input, where)
	case side.Outcome == finding.Timeout && side.Built:
		what = fmt.Sprintf("turns %s into code%s that does not finish", input, where)
	case side.Outcome == finding.Timeout:
		what = fmt.Sprintf("does not finish compiling %s%s", input, where)
	case side.Outcome == finding.InvalidSPIRV:
		what = "turns valid LLVM IR into SPIR-V that spirv-val rejects"
	case side.Outcome == finding.CompilerError || side.Outcome == finding.TranslatorError:
		what = fmt.Sprintf("refuses to compile %s%s", input, where)
	case side.Signal != "":
		what = fmt.Sprintf("dies of %s while compiling %s%s", side.Signal, input, where)
	default:
		what = fmt.Sprintf("crashes while compiling %s%s", input, where)
	}
	if rest, ok := strings.CutPrefix(who, "the "); ok {
		who = "The " + rest
	}
	return who + " " + what + "." + needsNeighbours(f)
}

func needsNeighbours(f *finding.Finding) string {
	if !f.Signature.Neighbours {
		return ""
	}
	kernels := len(f.Case.Module.Kernels())
	if f.FailingSide().Built {
		return fmt.Sprintf(" The kernel %s needs its neighbours: it is right alone, and wrong in this module of %d kernels, where no other is launched.",
			f.Case.Kernel, kernels)
	}
	return fmt.Sprintf(" Each of the module's %d kernels needs its neighbours to fail: alone, it builds.", kernels)
}

func wrongFields(side finding.Side) string {
	if len(side.Diffs) == 0 {
		return "the output differs"
	}
	first := side.Diffs[0]
	text := fmt.Sprintf("%s is %s and should be %s", FieldName(first), first.Got, first.Expected)
	if first.Stray {
		text = FieldName(first) + " is written and must not be"
	} else if first.NeverWritten {
		text = FieldName(first) + " is never written"
	}
	if side.WrongFields > 1 {
		text += fmt.Sprintf(" (%d fields are wrong in all)", side.WrongFields)
	}
	return text
}

// WhereSeen returns where the fault was seen, and what bears it out.
func WhereSeen(f *finding.Finding) string {
	device, side := f.Environment.Device, f.FailingSide()
	seen := "Seen on " + device.Name + ", which is not an Intel GPU."
	driver := DriverName(f.Environment)
	switch {
	case side.Outcome.InTranslation():
		return "Seen in translation, before any device or its compiler took part."
	case device.Emulated && !side.Built && driver != "":
		return "Seen with Intel's " + driver + ": the build fails, so neither a GPU nor igcfuzz's emulator took part."
	case device.Emulated && driver != "":
		seen = "Seen in igcfuzz's emulator, which ran the machine code that Intel's " + driver + " built for " + device.Target + "; not run on a GPU."
	case device.Emulated && !side.Built:
		return "Seen with ocloc alone: the build fails, so neither a GPU nor igcfuzz's emulator took part."
	case device.Emulated:
		seen = "Seen in igcfuzz's emulator, which ran IGC's machine code for " + device.Target + "; not run on a GPU."
	case device.IntelGPU:
		seen = "Seen on a GPU: " + device.Name + ", through its " + driver + "."
	}
	switch {
	case f.Component != finding.IGC && f.Blame.Confirmed:
		return seen + " The translator's own output bears it out."
	case device.IGC == nil:
		return seen + " Its compiler is not IGC, so there are no dumps to bear it out."
	case f.Blame.Guess != "":
		return seen + " It is unconfirmed: it rests on a guess about the hardware."
	case f.Blame.Confirmed:
		return seen + " IGC's own dumps bear it out."
	}
	return seen + " IGC's own dumps do not bear it out."
}

// Tracker returns the GitHub repository that takes a finding, or "" if it is none that we know.
func Tracker(f *finding.Finding) string {
	switch {
	case InIGC(f):
		return "intel/intel-graphics-compiler"
	case f.Component == finding.LLVM:
		return "llvm/llvm-project"
	case f.Component == finding.Translator && f.Environment.Translator == spirv.Khronos:
		return "KhronosGroup/SPIRV-LLVM-Translator"
	}
	return ""
}

// WhyNotToFile returns why a finding must not be filed as it is and what to do, or "" if it can be.
// The manifest is nil for an unfinished bundle.
func WhyNotToFile(f *finding.Finding, m *manifest.Manifest) string {
	device := f.Environment.Device
	switch {
	case Filed(f), Status(f) == database.Fixed:
		return whyNotAgain(f)
	case Tracker(f) == "" && f.Component == finding.IGC:
		return "Do not file this with IGC: " + device.Name + " has another compiler. Tell the makers of that OpenCL runtime."
	case Tracker(f) == "":
		return "There is no tracker to name: the fault is in the translator command. Tell whoever maintains it."
	case f.Blame.Guess != "":
		return "Do not file this yet: it is unconfirmed, since it rests on a guess about the hardware (" + strings.TrimSuffix(f.Blame.Guess, ".") +
			"). If the guess is wrong, IGC's code may be right. First run host.c on a GPU."
	case !f.Blame.Confirmed && device.Emulated:
		return "Do not file this yet: the fault could be the emulator's. First run host.c on a " + device.Target +
			" GPU, or find the fault in the assembly in dumps.zip."
	case !f.Blame.Confirmed && device.IntelGPU && device.Target == "":
		return "Do not file this yet: the fault could be the driver's or the hardware's. First see that host.c fails " +
			"every time, and try the reproducer on a second GPU: the emulator has no target for this one."
	case !f.Blame.Confirmed:
		return "Do not file this yet: the fault could be the driver's or the hardware's. First see that host.c fails " +
			"every time, and try the reproducer in the emulator or on a second GPU."
	case m == nil:
		return "Do not file this yet: its directory is unfinished. First run `igcfuzz report` on the campaign directory."
	}
	return ""
}

// OnlyEmulatorSees reports whether a finding rests on one of the emulator's checks, which stopped the kernel
// before any output could be wrong.
func OnlyEmulatorSees(f *finding.Finding) bool {
	return InIGC(f) && f.Environment.Device.Emulated && f.FailingSide().Outcome == finding.DeviceFault
}

// HostCaveat says why host.c may pass on a GPU though the code is wrong, or is empty.
func HostCaveat(f *finding.Finding, m *manifest.Manifest) string {
	switch {
	case OnlyEmulatorSees(f) && (m == nil || m.Visible == nil):
		return "host.c may pass on a GPU. No output was seen to be wrong: the emulator stopped the kernel at a bad access to memory. " +
			"A GPU need not notice that access, and its effect need not reach the output."
	case f.Environment.Device.Emulated && strings.Contains(f.Blame.Evidence, "that nothing has written"):
		return "host.c may pass on a GPU by chance: the wrong value is whatever a register or memory held before, which can be the right one."
	}
	return ""
}

// Caution returns what to do before filing a finding made with Debian's IGC, or "".
func Caution(f *finding.Finding) string {
	if !InIGC(f) || !strings.Contains(f.Environment.Device.IGC.Packager, "Debian") {
		return ""
	}
	return "This IGC is Debian's build, on LLVM " + f.Environment.Device.IGC.LLVMVersion +
		", and Intel's releases may use another LLVM and other patches. Confirm the bug on Intel's build before filing."
}

// IssueCommand returns the shell command that would file the finding whose directory is dir, or ""
// if it is filed or has no tracker.
func IssueCommand(f *finding.Finding, dir string) string {
	const maxTitle = 230 // GitHub takes 256 characters
	if Filed(f) || Tracker(f) == "" {
		return ""
	}
	return quote.Shell("gh", "issue", "create", "--repo", Tracker(f), "--title", quote.Clip(quote.Line(f.Title), maxTitle),
		"--body-file", filepath.Join(dir, manifest.ReportFile))
}

// PassDiff returns how the guilty pass changed the IR, or "" where no pass did.
func PassDiff(blame finding.Blame) string {
	if blame.Stage != finding.StagePass && blame.Stage != finding.StageRange || blame.Before == "" || blame.After == "" {
		return ""
	}
	return udiff.Unified("before", "after", blame.Before, blame.After)
}

// A Fact is one row of a table.
type Fact struct{ Name, Value string }

// Versions lists the tools and the device of an environment.
func Versions(env finding.Environment) []Fact {
	var facts []Fact
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, Fact{name, value})
		}
	}
	add("Device", env.Device.Name+" ("+env.Device.Spec+")")
	add("Driver", strings.TrimSpace(DriverName(env)+" "+env.Device.Driver))
	if igc := env.Device.IGC; igc != nil {
		add("IGC", igc.Version)
		add("IGC's packager", igc.Packager)
		add("LLVM in IGC", igc.LLVMVersion)
		add("SHA-256 of libigc", igc.LibraryHash)
	}
	add("Translator", cmp.Or(env.TranslatorCommand, TranslatorName(env)))
	add("Pass in place of flatten", env.Pass)
	add("igcfuzz", env.Igcfuzz)
	return facts
}

// InIGC reports whether the fault lies in a compiler that is IGC.
func InIGC(f *finding.Finding) bool {
	return f.Component == finding.IGC && f.Environment.Device.IGC != nil
}

var apiNames = map[string]string{toolchain.OpenCL: "OpenCL", toolchain.LevelZero: "Level Zero"}

// DriverName names the driver that built for an environment, or is empty for ocloc.
func DriverName(env finding.Environment) string {
	api := env.Setup().Driver
	if api == "" {
		return ""
	}
	if name, ok := apiNames[api]; ok {
		api = name
	}
	return api + " driver"
}

// OclocShows reports whether the report's ocloc command is known to show the finding.
func OclocShows(f *finding.Finding, m *manifest.Manifest) bool {
	return DriverName(f.Environment) == "" || m != nil && m.Ocloc != nil && m.Ocloc.Outcome == f.FailingSide().Outcome
}

// WithoutDriver says whether ocloc alone shows a finding that was seen through a driver, and is
// otherwise empty. The manifest is nil for an unfinished bundle.
func WithoutDriver(f *finding.Finding, m *manifest.Manifest) string {
	switch {
	case !InIGC(f) || DriverName(f.Environment) == "":
		return ""
	case f.Environment.Device.Target == "":
		return "It was not tried with ocloc alone: igcfuzz's emulator has no target for this GPU."
	case m == nil:
		return "It has not been tried with ocloc alone yet."
	case m.Ocloc == nil:
		return "It was not tried with ocloc alone: this IGC has none here that builds for " + f.Environment.Device.Target + "."
	}
	how := ""
	if f.FailingSide().Built {
		how = ", with its code run in the emulator"
	}
	if OclocShows(f, m) {
		return "ocloc alone shows it too" + how + "."
	}
	outcome := strings.TrimSpace(string(m.Ocloc.Outcome) + " " + m.Ocloc.Detail)
	return fmt.Sprintf("ocloc alone does not show it%s: the outcome is %s. Reproduce it through the %s.", how, outcome, DriverName(f.Environment))
}
