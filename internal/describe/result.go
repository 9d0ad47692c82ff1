package describe

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/igcfuzz/igcfuzz/finding"
)

var forOwnPass = strings.NewReplacer(
	"-by-flatten", "-by-pass", "survives-flatten", "survives-pass", "with flatten off and on", "without the pass and with it",
	"with flatten off", "without the pass", "with flatten on", "with the pass",
	"flatten off", "without the pass", "flatten on", "with the pass", "Flatten off", "Without the pass", "Flatten on", "With the pass",
)

// OfPass turns our words for a verdict or a side to the user's pass, if that command stood in for flatten.
func OfPass[Text ~string](command string, text Text) string {
	if command == "" {
		return string(text)
	}
	return forOwnPass.Replace(string(text))
}

// Result returns the verdict on one case, and each side that is not ok by field. pass is as for OfPass.
func Result(name string, result finding.Result, pass string) string {
	var text strings.Builder
	result.Verdict = finding.Verdict(OfPass(pass, result.Verdict))
	fmt.Fprintf(&text, "%s: %s\n", name, result)
	if result.Off.Outcome.Fails() || result.On.Outcome.Fails() {
		writeSide(&text, OfPass(pass, "flatten off"), result.Off)
		writeSide(&text, OfPass(pass, "flatten on"), result.On)
	}
	return text.String()
}

func writeSide(text *strings.Builder, label string, side finding.Side) {
	fmt.Fprintf(text, "  %s: %s", label, side.Outcome)
	if side.Signal != "" {
		fmt.Fprintf(text, " (%s)", side.Signal)
	}
	text.WriteByte('\n')
	for line := range strings.Lines(strings.TrimSpace(side.Message + "\n" + side.Limit)) {
		fmt.Fprintf(text, "    %s\n", strings.TrimRight(line, "\n"))
	}
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, diff := range side.Diffs {
		fmt.Fprintf(table, "    %s\t%s\texpected %s\tgot %s%s\n", FieldName(diff), diff.Type, diff.Expected, diff.Got, FieldRemark(diff))
	}
	_ = table.Flush() // a strings.Builder takes every write
	if more := side.WrongFields - len(side.Diffs); more > 0 {
		fmt.Fprintf(text, "    and %d more\n", more)
	}
}
