// Package quote keeps text from files and tools as text in shell commands and in Markdown.
package quote

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
)

// Printable replaces what could move a cursor or reorder a line. Newlines and tabs stay.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Line returns text as one printable line.
func Line(text string) string { return strings.Join(strings.Fields(Printable(text)), " ") }

// Clip cuts text to about limit bytes, at the end of a line if it has one, and says so.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := strings.ToValidUTF8(text[:limit], "")
	if end := strings.LastIndexByte(kept, '\n'); end > 0 {
		kept = kept[:end+1]
	}
	return fmt.Sprintf("%s[%d more bytes]", kept, len(text)-len(kept))
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell returns a command line that sh splits into exactly these words.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// A word joiner after @ and # keeps GitHub from notifying the user k of every kernel named @k.
var markup = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8288;", "#", `\#&#8288;`, "://", `\://`, "www.", `www\.`,
)

var blockStart = regexp.MustCompile(`^(\d+)([.)](?: |$))|^([-+=])`)

// Markdown returns one line of Markdown that shows as text, in a paragraph, a heading or a table.
func Markdown(text string) string {
	return blockStart.ReplaceAllString(markup.Replace(Line(text)), `$1\$2$3`)
}

// Code returns a Markdown code span, which is safe in a table too.
func Code(text string) string {
	text = Line(text)
	if text == "" || strings.ContainsAny(text, "`|<") {
		return Markdown(text) // renderers disagree on these inside a span
	}
	return "`" + text + "`"
}

// Block returns a fenced Markdown code block that nothing in text can close.
func Block(language, text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimRight(Printable(text), "\n") + "\n" + fence
}

var webAddress = regexp.MustCompile(`^https?://[\w.-]+(?:[:/?#][\w.~:/?#@!&+,;=%-]*)?$`)

// IsWebAddress reports whether a report may link to address.
func IsWebAddress(address string) bool { return webAddress.MatchString(address) }

// Link returns a Markdown link to a web address, and anything else as text.
func Link(address string) string {
	if IsWebAddress(address) {
		return "<" + address + ">"
	}
	return Markdown(address)
}

// WritePrintable writes text to a terminal or a log, less what Printable replaces.
func WritePrintable(w io.Writer, text string) error {
	_, err := io.WriteString(w, Printable(text))
	return err
}
