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
const maxBlock = 10_000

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
	"trimSuffix":  strings.TrimSuffix,
}).Parse(reportSource))

func writeReport(dir string, f *finding.Finding, m *manifest.Manifest) error {
	stem := failingStem(f)
	page := struct {
		F                             *finding.Finding
		M                             *manifest.Manifest
		Stem, Source, Assembly, Ocloc string
	}{F: f, M: m, Stem: stem, Source: string(f.Case.Marshal())}
	if m != nil && m.Has(stem+".ll") {
		page.Source = manifest.ReadText(dir, stem+".ll")
	}
	if m != nil && m.Has(stem+".spvasm") {
		page.Assembly = manifest.ReadText(dir, stem+".spvasm")
	}
	if m != nil && m.Has(stem+".spv") && describe.InIGC(f) {
		page.Ocloc = "mkdir -p dumps\n" + quote.Shell(oclocWords(f, stem+".spv", "dumps")...)
	}
	var text bytes.Buffer
	if err := reportTemplate.Execute(&text, page); err != nil {
		return err
	}
	return manifest.WriteFile(filepath.Join(dir, manifest.ReportFile), text.Bytes(), 0o666)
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
