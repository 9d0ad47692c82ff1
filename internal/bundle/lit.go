package bundle

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// addLitTest adds a test for igc_opt where one pass makes wrong code. A build that fails gets a test
// for ocloc instead, since the late passes where that happens cannot run without IGC's metadata.
func (d *assembly) addLitTest(ctx context.Context) error {
	if !describe.InIGC(d.f) || d.Validation == nil {
		return nil
	}
	if assembly := d.files[failingStem(d.f)+".spvasm"]; !d.f.FailingSide().Built {
		if assembly != nil && d.f.Environment.Device.Target != "" && describe.OclocShows(d.f, &d.Manifest) {
			d.files[manifest.BuildTestFile] = buildTest(d.f, string(assembly), d.Validation.SPIRVVersion)
		}
		return nil
	}
	return d.addPassTest(ctx)
}

// A litTest is the parts of a test. Its last command is FileCheck.
type litTest struct {
	requires string
	commands []string
	notes    []string
	checks   []check
	input    string
}

type check struct{ suffix, pattern string }

func (t litTest) bytes() []byte {
	// FileCheck reads the whole file, so its prefix must be one that no name or message holds.
	prefix := "CHECK"
	for all := fmt.Sprint(t.requires, t.commands, t.notes, t.checks, t.input); strings.Contains(all, prefix); {
		prefix += "X"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "; REQUIRES: %s\n", t.requires)
	for i, command := range t.commands {
		if i == len(t.commands)-1 && prefix != "CHECK" {
			command += " --check-prefix=" + prefix
		}
		fmt.Fprintf(&text, "; RUN: %s\n", strings.ReplaceAll(command, "\n", " "))
	}
	text.WriteString("; END.\n\n") // lit takes no command from what follows
	for _, note := range t.notes {
		fmt.Fprintf(&text, "; %s\n", quote.Line(note))
	}
	text.WriteByte('\n')
	for _, c := range t.checks {
		fmt.Fprintf(&text, "; %s%s: %s\n", prefix, c.suffix, c.pattern)
	}
	return []byte(quote.Printable(text.String()) + "\n" + t.input)
}

var notInFeature = regexp.MustCompile(`[^\w.-]`)

func buildTest(f *finding.Finding, assembly, version string) []byte {
	const placeholder = "SPIRV_FILE"
	target := notInFeature.ReplaceAllString(f.Environment.Device.Target, "")
	ocloc := strings.ReplaceAll(quote.Shell(oclocWords(f, placeholder, "")...), "%", "%%")
	ocloc = strings.Replace(ocloc, "-file "+placeholder, "-file %t.spv", 1) + " -out_dir %t.dir"
	return litTest{
		requires: "regkeys, spirv-as, " + target + "-supported",
		commands: []string{"spirv-as --target-env spv" + version + " -o %t.spv %s", ocloc + " 2>&1 | FileCheck %s"},
		notes: []string{
			f.Title,
			"For IGC/ocloc_tests. NOT RUN under lit, since no package ships IGC's test set-up or igc_opt.",
			"Evidence: " + f.Blame.Evidence,
			"The test checks that the build finishes, and not that its code is right.",
		},
		checks: []check{{"", "Build succeeded"}},
		input:  assembly,
	}.bytes()
}
