package bundle

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/chost"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/passes"
)

//go:embed report.md.tmpl
var reportSource string

// maxBlock keeps a report with every block at its longest within the 65,536 characters of a GitHub issue.
const maxBlock = 7_000

// The template puts what comes from a finding through text, code, link, fenced or shell.
var reportTemplate = template.Must(template.New(manifest.ReportFile).Funcs(describe.Funcs).Funcs(template.FuncMap{
	"text": func(value any) string { return quote.Markdown(quote.Clip(fmt.Sprint(value), maxBlock/5)) },
	"code": func(value any) string { return quote.Code(fmt.Sprint(value)) },
	"link": quote.Link, "hostCommand": chost.Command,
	"fenced": func(language, text string) string {
		return quote.Block(language, quote.Clip(text, maxBlock))
	},
	"shell":       func(command string) string { return quote.Block("sh", command) },
	"cureSummary": func(name string) string { pass, _ := passes.Find(name); return pass.Summary },
	"prose":       prose, "join": strings.Join,
}).Parse(reportSource))

// prose returns a sentence of evidence, less its full stop, with what it has in backquotes as code.
func prose(text string) string {
	parts := strings.Split(strings.TrimSuffix(quote.Clip(text, maxBlock/5), "."), "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			parts[i] = quote.Code(part)
			continue
		}
		if parts[i] = quote.Markdown(part); strings.HasPrefix(part, " ") {
			parts[i] = " " + parts[i]
		}
		if strings.HasSuffix(part, " ") {
			parts[i] += " "
		}
	}
	return strings.Join(parts, "")
}

func writeReport(dir string, f *finding.Finding, m *manifest.Manifest) error {
	stem := failingStem(f)
	page := struct {
		F                                     *finding.Finding
		M                                     *manifest.Manifest
		Stem, Source, Assembly, Ocloc         string
		HostStem, OpenCLC, CompileC, SPIRVOfC string
	}{F: f, M: m, Stem: stem, HostStem: stem, Source: string(f.Case.Marshal())}
	if m != nil && m.Has(stem+".ll") {
		page.Source = manifest.ReadText(dir, stem+".ll")
	}
	if m != nil && m.Has(stem+".spvasm") {
		page.Assembly = manifest.ReadText(dir, stem+".spvasm")
	}
	if m != nil && m.Has(stem+".spv") && describe.InIGC(f) {
		page.Ocloc = "mkdir -p dumps\n" + quote.Shell(oclocWords(f, stem+".spv", "dumps")...)
	}
	if m != nil && m.Visible != nil {
		page.HostStem = manifest.VisibleStem
	}
	if m != nil && m.Has(manifest.SourceFile) {
		page.OpenCLC = manifest.ReadText(dir, manifest.SourceFile)
		page.CompileC = quote.Shell(sourceWords(f, m)...)
		page.SPIRVOfC = quote.Shell(append(sourceWords(f, m), "-spv_only", "-output", "repro-cl", "-output_no_suffix")...)
	}
	var text bytes.Buffer
	if err := reportTemplate.Execute(&text, page); err != nil {
		return err
	}
	return manifest.WriteFile(filepath.Join(dir, manifest.ReportFile), text.Bytes(), 0o666)
}

// sourceWords returns the command that builds repro.cl.
func sourceWords(f *finding.Finding, m *manifest.Manifest) []string {
	words := oclocCommand(f, m.SourceOptions, manifest.SourceFile, "")
	words = words[:slices.Index(words, "-output")]
	return slices.DeleteFunc(words, func(word string) bool { return word == "-spirv_input" })
}

// oclocWords returns the command that builds a finding's SPIR-V as its device did.
func oclocWords(f *finding.Finding, spirvFile, dumpDir string) []string {
	return oclocCommand(f, f.Case.Build.Options, spirvFile, dumpDir)
}

func oclocCommand(f *finding.Finding, options, file, dumpDir string) []string {
	job := igc.Job{Target: cmp.Or(f.Environment.Device.Target, "GPU"), Options: options, SIMD: f.Case.Build.SIMD, FP64Emulation: f.Case.Build.FP64Emulation, DumpDir: dumpDir}
	env, argv := new(toolchain.IGC).CommandLine(job, file)
	if len(env) == 0 {
		return argv
	}
	return slices.Concat([]string{"env"}, env, argv)
}
