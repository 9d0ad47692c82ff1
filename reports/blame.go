package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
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
	if diff := describe.PassDiff(blame); diff != "" {
		text.WriteString("\n" + diff)
	}
	return quote.WritePrintable(w, text.String())
}
