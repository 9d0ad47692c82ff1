package bundle

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// addLitTest adds a test for igc_opt where one pass makes wrong code. A build that fails gets a test
// for ocloc instead, since the late passes where that happens cannot run without IGC's metadata.
func (d *assembly) addLitTest(context.Context) error {
	if !describe.InIGC(d.f) || d.Validation == nil {
		return nil
	}
	if assembly := d.files[failingStem(d.f)+".spvasm"]; !d.f.FailingSide().Built && assembly != nil {
		if d.f.Environment.Device.Target != "" && describe.OclocShows(d.f, &d.Manifest) {
			d.files[manifest.BuildTestFile] = buildTest(d.f, string(assembly), d.Validation.SPIRVVersion)
		}
		return nil
	}
	blame := d.f.Blame
	if blame.Stage != finding.StagePass || blame.Before == "" || blame.After == "" {
		return nil
	}
	if len(changedFunctions(blame.Before, blame.After)) == 0 {
		return errors.New("the pass changes no function, so there is nothing to check")
	}
	flag, ok := passFlag(blame.Pass)
	if !ok {
		return fmt.Errorf("igc_opt's flag for %s is not known", blame.Pass)
	}
	d.files[manifest.PassTestFile] = passTest(d.f, flag)
	return nil
}

//go:embed passflags.txt
var passFlags string

var notInPassKey = regexp.MustCompile(`^igc|pass$|[^a-z0-9]`)

// passFlag returns igc_opt's flag for a pass that is named after its class or after that flag.
func passFlag(pass string) (string, bool) {
	key := func(name string) string { return notInPassKey.ReplaceAllString(strings.ToLower(name), "") }
	for line := range strings.Lines(passFlags) {
		if words := strings.Fields(line); len(words) == 2 && (key(words[0]) == key(pass) || key(words[1]) == key(pass)) {
			return words[1], true
		}
	}
	return "", false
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

var typedPointer = regexp.MustCompile(`[\w)\]}>]\*[ ,)*]`)

func passTest(f *finding.Finding, flag string) []byte {
	pointers := "--opaque-pointers"
	if typedPointer.MatchString(f.Blame.Before) {
		pointers = "--typed-pointers"
	}
	run := fmt.Sprintf("igc_opt %s -%s -S %%s -o %%t.ll", pointers, flag)
	t := litTest{
		requires: "llvm-14-plus",
		notes: []string{
			f.Title,
			"For IGC/Compiler/tests. NOT RUN, since no package ships igc_opt.",
			"The input is IGC's dump before " + f.Blame.Pass + ", less its metadata, which some passes need.",
			"Evidence: " + f.Blame.Evidence,
		},
		input: f.Blame.Before,
	}
	if kept, lost := lostStores(f); lost > 0 {
		t.commands = []string{run, "FileCheck %s --input-file %t.ll"}
		t.notes = append(t.notes,
			fmt.Sprintf("The test asks for %d stores: the %d that the pass makes now, and %d for the fields never written.", kept+lost, kept, lost),
			"It checks neither their addresses nor their values.")
		t.checks = []check{{"-LABEL", "define"}, {fmt.Sprintf("-COUNT-%d", kept+lost), "{{^ +}}store"}}
		return t.bytes()
	}
	t.commands = []string{run, "not FileCheck %s --input-file %t.ll"}
	t.notes = append(t.notes,
		"The patterns below are the WRONG output, and the test fails for as long as the pass makes it.",
		"It does not show that another output is right: see that it fails before the fix, and after",
		"the fix replace the patterns with the right output and drop the `not`.")
	t.checks = changedFunctions(f.Blame.Before, f.Blame.After)
	return t.bytes()
}

var (
	anyStore       = regexp.MustCompile(`(?m)^ +store `)
	aggregateStore = regexp.MustCompile(`(?m)^ +store (?:volatile )?(?:<?\{|\[|%\S*[^*\s] [^a])`)
	controlFlow    = regexp.MustCompile(`(?m)^ +(?:br|switch) `)
)

// lostStores counts stores where that is sure to tell right from wrong: the pass splits every aggregate
// store of one straight-line work-item, and all that is wrong is that some fields are never written.
func lostStores(f *finding.Finding) (kept, lost int) {
	side, before, after := f.FailingSide(), f.Blame.Before, f.Blame.After
	if !aggregateStore.MatchString(before) || aggregateStore.MatchString(after) || controlFlow.MatchString(after) ||
		len(functions(after)) != 1 || strings.Contains(after, " call ") ||
		slices.Max(f.Case.Global[:]) > 1 || side.WrongFields != len(side.Diffs) ||
		slices.ContainsFunc(side.Diffs, func(d finding.Diff) bool { return !d.NeverWritten }) {
		return 0, 0
	}
	return len(anyStore.FindAllString(after, -1)), len(side.Diffs)
}

var definition = regexp.MustCompile(`(?ms)^define .*?^\}$`)

func functions(module string) []string { return definition.FindAllString(module, -1) }

// special matches quoted text, local names, and what FileCheck would take for its own syntax.
var special = regexp.MustCompile(`"[^"]*"|%[\w.$-]+|\[\[+|\{\{+`)

// changedFunctions returns patterns for the functions that a pass changed. Values are matched by
// variables, since their names depend on the passes that ran before.
func changedFunctions(before, after string) []check {
	changed := slices.DeleteFunc(functions(after), func(body string) bool { return strings.Contains(before, body) })
	var checks []check
	for _, body := range changed {
		variables := map[string]int{}
		for i, line := range strings.Split(body, "\n") {
			if line == "" {
				continue
			}
			suffix := "-NEXT"
			if i == 0 {
				suffix, line = "", strings.TrimSuffix(line, " {")
			} else if strings.HasSuffix(line, ":") {
				checks = append(checks, check{"", "{{^[^ ]+:}}"})
				continue
			}
			checks = append(checks, check{suffix, pattern(line, after, variables)})
		}
	}
	return checks
}

func pattern(line, module string, variables map[string]int) string {
	return special.ReplaceAllStringFunc(line, func(token string) string {
		switch token[0] {
		case '"':
			return `{{"[^"]*"}}`
		case '[', '{':
			return "{{" + strings.Repeat("["+token[:1]+"]", len(token)) + "}}"
		}
		if strings.Contains(module, "\n"+token+" = type ") {
			return token // a variable would match the right type as well as the wrong one
		}
		if n, defined := variables[token]; defined {
			return fmt.Sprintf("[[V%d]]", n)
		}
		variables[token] = len(variables)
		return fmt.Sprintf("[[V%d:%%[-.$_a-zA-Z0-9]+]]", variables[token])
	})
}
