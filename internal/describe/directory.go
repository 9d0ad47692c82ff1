package describe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// DriverFlag returns what --driver must say to open an environment's device again. A real device's name says it all.
func DriverFlag(env finding.Environment) string {
	if env.Device.Emulated {
		return env.Device.API
	}
	return ""
}

// CheckCommand returns the igcfuzz command that tests the reproducer again, from its directory.
func CheckCommand(f *finding.Finding) string {
	env := f.Environment
	words := []string{"igcfuzz", "check", finding.ReproFile, "--device", env.Device.Spec}
	if driver := DriverFlag(env); driver != "" {
		words = append(words, "--driver", driver)
	}
	if env.Device.IGC != nil {
		words = append(words, "--toolchain", env.Device.IGC.Toolchain)
	}
	if env.TranslatorCommand != "" {
		words = append(words, "--translator-command", env.TranslatorCommand)
	} else if env.Translator != spirv.Khronos {
		words = append(words, "--translator", env.Translator)
	}
	if env.Pass != "" {
		words = append(words, "--pass", env.Pass)
	}
	return quote.Shell(words...)
}

// RebuildCommand returns the command that prints the kernel which first ran into the bug: a line for
// each kernel of the module, if it needed neighbours.
func RebuildCommand(origin *finding.Origin) string { return rebuildFrom(finding.FindingFile, origin) }

// RebuildPendingCommand is RebuildCommand for a failure that is no finding yet.
func RebuildPendingCommand(origin *finding.Origin) string {
	return rebuildFrom(finding.SummaryFile, origin)
}

// rebuildFrom takes the file that holds the origin, from which a mutant is read.
func rebuildFrom(file string, origin *finding.Origin) string {
	var lines []string
	for _, kernel := range slices.Concat(origin.Before, []finding.Origin{*origin}, origin.After) {
		lines = append(lines, genCommand(file, kernel))
	}
	return strings.Join(lines, "\n")
}

func genCommand(file string, origin finding.Origin) string {
	if origin.Mutant != "" {
		return quote.Shell("igcfuzz", "gen", "--origin", file, "--seed", strconv.FormatUint(origin.Seed, 10))
	}
	words := []string{"igcfuzz", "gen", "--seed", strconv.FormatUint(origin.Seed, 10), "--features", origin.Features}
	if len(origin.Rewrites) > 0 {
		words = append(words, "--rewrite", strings.Join(origin.Rewrites, ","))
	}
	return quote.Shell(words...)
}

// Files lists the files of a finding that are worth a reader's time, each with what it is.
func Files(f *finding.Finding, m *manifest.Manifest) []Fact {
	files := []Fact{{finding.ReproFile, "the reproducer, with its launch and input in the header"}}
	for i := range f.Routes {
		files = append(files, Fact{finding.RouteFile(i), "another witness of the fault"})
	}
	before, after := EvidenceNames(f.Blame)
	if f.Blame.Before != "" {
		files = append(files, Fact{finding.BeforeFile, before})
	}
	if f.Blame.After != "" {
		files = append(files, Fact{f.Blame.AfterName(), after})
	}
	for _, file := range []Fact{
		{manifest.SourceFile, "the reproducer in OpenCL C"},
		{manifest.OffStem + ".spv", "the reproducer as SPIR-V"},
		{manifest.OffStem + ".spvasm", "the same as text"},
		{manifest.OnStem + ".ll", "the reproducer with flatten on"},
		{manifest.OnStem + ".spv", "that as SPIR-V"},
		{manifest.OnStem + ".spvasm", "the same as text"},
		{manifest.VisibleStem + ".ll", "a variant whose output shows the fault"},
		{manifest.VisibleStem + ".spv", "that as SPIR-V"},
		{manifest.DumpsFile, "IGC's shader dumps of the failing build"},
		{manifest.HostFile, "a C program that prints expected and actual values"},
		{manifest.PassTestFile, "a lit test for IGC/Compiler/tests; not run, since no package ships igc_opt"},
		{manifest.BuildTestFile, "a lit test for IGC/ocloc_tests; not run under lit"},
	} {
		if m != nil && m.Has(file.Name) && (FlattenMatters(f) || !strings.HasPrefix(file.Name, manifest.OnStem)) {
			files = append(files, file)
		}
	}
	return files
}

// EvidenceNames says what a blame's Before and After hold.
func EvidenceNames(blame finding.Blame) (before, after string) {
	switch blame.Stage {
	case finding.StageTranslator:
		return "the translator's input", "what the translator made of it"
	case finding.StageReader:
		return "the IR that the SPIR-V was made from", "IGC's first IR dump"
	case finding.StageEmission:
		return "IGC's last IR dump", "the vISA"
	}
	return "the IR before " + blame.Pass, "the IR after " + blame.Pass
}

// Trials returns what the failing side does with other compilers: first what was tried for the
// bundle, whose manifest may be nil, and then what the finding records from elsewhere.
func Trials(f *finding.Finding, m *manifest.Manifest) []manifest.Trial {
	var trials []manifest.Trial
	if m != nil {
		trials = slices.Clone(m.Trials)
	}
	for _, seen := range slices.SortedStableFunc(slices.Values(f.Observations), func(a, b finding.Observation) int { return CompareVersions(a.IGC, b.IGC) }) {
		if seen.Setup == f.Environment.Setup() {
			continue
		}
		trial := manifest.Trial{Compiler: "IGC " + seen.IGC, Device: seen.Target, Outcome: seen.Off, Setup: &seen.Setup, Detail: "recorded earlier"}
		if seen.Translator != f.Environment.Translator {
			trial.Detail += ", through " + cmp.Or(TranslatorNames[seen.Translator], seen.Translator)
		}
		if seen.Driver != "" {
			trial.Detail += ", driver " + seen.Driver
		}
		if seen.IGC == "" {
			trial.Compiler = "a compiler other than IGC"
		}
		if f.FailsOnlyWithFlatten() {
			trial.Outcome = seen.On
		}
		trials = append(trials, trial)
	}
	return trials
}

// Funcs gives the templates of reports what this package says.
var Funcs = map[string]any{
	"fieldName": FieldName, "fieldRemark": FieldRemark, "symptom": Symptom, "whereSeen": WhereSeen, "whyNotToFile": WhyNotToFile,
	"caution": Caution, "tracker": Tracker, "issueCommand": IssueCommand, "passDiff": PassDiff, "versions": Versions,
	"trials": Trials, "inIGC": InIGC, "rebuildCommand": RebuildCommand, "rebuildPendingCommand": RebuildPendingCommand, "checkCommand": CheckCommand, "files": Files,
	"withoutDriver": WithoutDriver, "oclocShows": OclocShows, "driverName": DriverName,
	"regression": Regression, "standing": Standing, "linksHeading": LinksHeading, "kind": Kind, "flattenMatters": FlattenMatters, "witnesses": Witnesses, "faultyVISA": FaultyVISA, "hostCaveat": HostCaveat,
	"minus": func(a, b int) int { return a - b },
}
