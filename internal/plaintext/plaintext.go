// Package plaintext keeps control characters from files and tools away from the terminal.
package plaintext

import (
	"io"
	"strings"
	"unicode"
)

// Write writes text with every control character but newline and tab replaced.
func Write(w io.Writer, text string) error {
	_, err := io.WriteString(w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text))
	return err
}
