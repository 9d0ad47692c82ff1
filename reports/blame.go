package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

// WriteBlame prints where one side of a test goes wrong. Where a pass changed the IR, it shows how.
func WriteBlame(w io.Writer, label string, blame finding.Blame) error {
	var text strings.Builder
	standing := "confirmed"
	if !blame.Confirmed {
		standing = "unconfirmed"
	}
	fmt.Fprintf(&text, "\nblame, %s: %s (%s, %s)\n", label, blame.Pass, blame.Component, standing)
	if len(blame.Passes) > 0 {
		fmt.Fprintf(&text, "  one of: %s\n", strings.Join(blame.Passes, ", "))
	}
	fmt.Fprintf(&text, "  %s\n", blame.Evidence)
	if blame.Invalid != "" {
		fmt.Fprintf(&text, "  invalid: %s\n", blame.Invalid)
	}
	if blame.Guess != "" {
		fmt.Fprintf(&text, "  rests on a guess: %s\n", blame.Guess)
	}
	if s := blame.Stack; s != nil {
		fmt.Fprintf(&text, "  stack in %s, build ID %s:\n", s.Library, cmp.Or(s.BuildID, "unknown"))
		for frames := range slices.Chunk(s.Frames, 6) {
			fmt.Fprintf(&text, "    %s\n", strings.Join(frames, " "))
		}
	}
	if diff := describe.PassDiff(blame); diff != "" {
		text.WriteString("\n" + diff)
	}
	return quote.WritePrintable(w, text.String())
}

// WriteSwitches prints the IGC switches that make a case pass, each added to the case's own build options.
func WriteSwitches(w io.Writer, blame finding.Blame, switches []string, options string) error {
	var text strings.Builder
	if len(switches) == 0 {
		text.WriteString("\nno IGC switch was found that makes it pass\n")
	} else {
		text.WriteString("\neach of these IGC switches makes it pass:\n")
	}
	for _, setting := range switches {
		s, known := bugs.FindSwitch(setting)
		s.Setting = setting
		fmt.Fprintf(&text, "  --igc-options %s\n", shellWord(s.Options(options)))
		if s.Broad {
			fmt.Fprintf(&text, "    turns off %s, which may only hide the fault\n", s.TurnsOff)
		} else if known {
			fmt.Fprintf(&text, "    turns off %s\n", s.TurnsOff)
		}
	}
	if passes := bugs.VISAPasses(blame, switches); len(passes) > 0 {
		fmt.Fprintf(&text, "vISA pass: %s\n", strings.Join(passes, " or "))
	}
	return quote.WritePrintable(w, text.String())
}

// shellWord prefers double quotes, since IGC's own syntax takes the single ones.
func shellWord(word string) string {
	if strings.ContainsAny(word, "\"$`\\!") {
		return quote.Shell(word)
	}
	return `"` + word + `"`
}
