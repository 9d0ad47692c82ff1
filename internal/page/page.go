// Package page holds what the HTML pages share: their style, their plots and their words for numbers.
package page

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"

	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

//go:embed page.css plot.html
var files embed.FS

// Parse returns the template of a page, which may use the templates "page.css" and "plot".
func Parse(text string, funcs template.FuncMap) *template.Template {
	shared := template.FuncMap{"grouped": Grouped, "plural": Plural, "isWebAddress": quote.IsWebAddress}
	t := template.Must(template.New("page").Funcs(describe.Funcs).Funcs(shared).Funcs(funcs).ParseFS(files, "*"))
	return template.Must(t.Parse(text))
}

// Write writes a page, or nothing if its template fails.
func Write(w io.Writer, t *template.Template, data any) error {
	var page bytes.Buffer
	if err := t.Execute(&page, data); err != nil {
		return err
	}
	return quote.WritePrintable(w, page.String())
}

// Plural returns a grouped count with its noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped writes a count with commas between its thousands.
func Grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}
