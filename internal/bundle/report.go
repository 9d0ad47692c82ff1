package bundle

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/chost"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/internal/spirv"
	"github.com/igcfuzz/igcfuzz/passes"
)

//go:embed report.md.tmpl
var reportSource string

// maxBlock keeps a report with every block at its longest within the 65,536 characters of a GitHub issue.
const maxBlock = 10_000

// The template puts what comes from a finding through text, code, link, fenced or shell.
var reportTemplate = template.Must(template.New(ReportFile).Funcs(template.FuncMap{
	"text": func(value any) string { return quote.Markdown(quote.Clip(fmt.Sprint(value), maxBlock/5)) },
	"code": func(value any) string { return quote.Code(fmt.Sprint(value)) },
	"link": quote.Link, "hostCommand": chost.Command,
	"fenced": func(language, text string) string {
		return quote.Block(language, quote.Clip(text, maxBlock))
	},
	"shell":       func(command string) string { return quote.Block("sh", command) },
	"cureSummary": func(name string) string { pass, _ := passes.Find(name); return pass.Summary },
	"minus":       func(a, b int) int { return a - b },
	"fieldName":   FieldName, "fieldRemark": FieldRemark, "symptom": Symptom, "standing": Standing, "hold": Hold,
	"caution": Caution, "tracker": Tracker, "issueCommand": IssueCommand, "passDiff": PassDiff, "versions": Versions,
	"trials": Trials, "inIGC": inIGC, "rebuildCommand": RebuildCommand, "checkCommand": CheckCommand, "files": Files,
	"withoutDriver": WithoutDriver, "oclocShows": oclocShows, "driverName": driverName, "trimSuffix": strings.TrimSuffix,
}).Parse(reportSource))

func writeReport(dir string, f *finding.Finding, m *Manifest) error {
	stem := failingStem(f)
	page := struct {
		F                             *finding.Finding
		M                             *Manifest
		Stem, Source, Assembly, Ocloc string
	}{F: f, M: m, Stem: stem, Source: string(f.Case.Marshal())}
	if m != nil && m.Has(stem+".ll") {
		page.Source = readText(dir, stem+".ll")
	}
	if m != nil && m.Has(stem+".spvasm") {
		page.Assembly = readText(dir, stem+".spvasm")
	}
	if m != nil && m.Has(stem+".spv") && inIGC(f) {
		page.Ocloc = "mkdir -p dumps\n" + quote.Shell(oclocWords(f, stem+".spv", "dumps")...)
	}
	var text bytes.Buffer
	if err := reportTemplate.Execute(&text, page); err != nil {
		return err
	}
	return WriteFile(filepath.Join(dir, ReportFile), text.Bytes(), 0o666)
}

// oclocWords returns the command that builds a finding's SPIR-V as its device did.
func oclocWords(f *finding.Finding, spirvFile, dumpDir string) []string {
	job := igc.Job{Target: cmp.Or(f.Environment.Device.Target, "GPU"), Options: f.Case.Build.Options, SIMD: f.Case.Build.SIMD, DumpDir: dumpDir}
	env, argv := new(toolchain.IGC).CommandLine(job, spirvFile)
	if len(env) == 0 {
		return argv
	}
	return slices.Concat([]string{"env"}, env, argv)
}

// CheckCommand returns the igcfuzz command that tests the reproducer again, from its directory.
func CheckCommand(f *finding.Finding) string {
	env := f.Environment
	words := []string{"igcfuzz", "check", finding.ReproFile, "--device", env.Device.Spec}
	if driver := driverFlag(env); driver != "" {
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
func RebuildCommand(origin *finding.Origin) string {
	var lines []string
	for _, kernel := range slices.Concat(origin.Before, []finding.Origin{*origin}, origin.After) {
		lines = append(lines, genCommand(kernel))
	}
	return strings.Join(lines, "\n")
}

func genCommand(origin finding.Origin) string {
	words := []string{"igcfuzz", "gen", "--seed", strconv.FormatUint(origin.Seed, 10), "--features", origin.Features}
	if len(origin.Rewrites) > 0 {
		words = append(words, "--rewrite", strings.Join(origin.Rewrites, ","))
	}
	return quote.Shell(words...)
}

// Files lists the files of a finding that are worth a reader's time, each with what it is.
func Files(f *finding.Finding, m *Manifest) []Fact {
	files := []Fact{{finding.ReproFile, "the reproducer, with its launch and input in the header"}}
	for i, route := range f.Routes {
		what := "another reproducer that fails alike, with " + cmp.Or(strings.Join(route.Signature.Shape, ", "), "plain arithmetic")
		if route.Signature.Neighbours {
			what += "; it needs the other kernels in its module"
		}
		files = append(files, Fact{finding.RouteFile(i), what})
	}
	before, after := EvidenceNames(f.Blame)
	if f.Blame.Before != "" {
		files = append(files, Fact{finding.BeforeFile, before})
	}
	if f.Blame.After != "" {
		files = append(files, Fact{f.Blame.AfterName(), after})
	}
	for _, file := range []Fact{
		{offStem + ".spv", "the reproducer as SPIR-V"},
		{offStem + ".spvasm", "the same as text"},
		{onStem + ".ll", "the reproducer with flatten on"},
		{onStem + ".spv", "that twin as SPIR-V"},
		{onStem + ".spvasm", "the same as text"},
		{dumpsFile, "IGC's shader dumps of the failing build"},
		{hostFile, "a C program that prints expected and actual values"},
		{passTestFile, "a lit test for IGC/Compiler/tests; not run, since no package ships igc_opt"},
		{buildTestFile, "a lit test for IGC/ocloc_tests; not run under lit"},
	} {
		if m != nil && m.Has(file.Name) {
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
