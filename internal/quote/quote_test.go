package quote

import (
	"html"
	"os/exec"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
)

var awkward = []string{
	"plain", "<script>alert(1)</script>", "`a` ``b`` ```", "$(echo x) ${y} $z", "it's \"so\" \\", "a|b \\| c", "1. one", "- dash",
	"[a](javascript:alert(1)) ![b](c)", "**a** _b_ ~~c~~", "# title", "&amp; ]]> -->", "https://example.com www.example.com",
	"a@example.com", "\x1b[2J\u202e\r", "one\n```\ntwo", "* ~ ; & -x",
}

func render(t *testing.T, source string) string {
	t.Helper()
	var page strings.Builder
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	must.Do(t, markdown.Convert([]byte(source), &page))
	return page.String()
}

// inside returns the text of a page that is one element with no other in it.
func inside(t *testing.T, page, start, end string) string {
	t.Helper()
	text, starts := strings.CutPrefix(strings.TrimSpace(page), start)
	text, ends := strings.CutSuffix(text, end)
	if !starts || !ends || strings.Contains(text, "<") {
		t.Fatalf("got markup: %s", page)
	}
	return strings.ReplaceAll(html.UnescapeString(text), "\u2060", "")
}

func FuzzMarkdownStaysText(f *testing.F) {
	for _, text := range awkward {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := strings.ReplaceAll(Line(text), "\u2060", "")
		if want == "" {
			return
		}
		if got := inside(t, render(t, Markdown(text)), "<p>", "</p>"); got != want {
			t.Errorf("Markdown shows %q, want %q", got, want)
		}
		span := strings.NewReplacer("<code>", "", "</code>", "").Replace(render(t, Code(text)))
		if got := inside(t, span, "<p>", "</p>"); got != want {
			t.Errorf("Code shows %q, want %q", got, want)
		}
		if got := inside(t, render(t, Block("", text)), "<pre><code>", "</code></pre>"); Line(got) != want {
			t.Errorf("Block shows %q, want %q", got, want)
		}
	})
}

func TestShellKeepsWords(t *testing.T) {
	words := append([]string{""}, awkward...)
	got, err := exec.Command("sh", "-c", `printf '%s\0' `+Shell(words...)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOnlyWebAddressesAreLinks(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com/a/issues/378#c-1": true, "javascript:alert(1)": false, "x https://example.com": false,
		"https://example.com/><script>": false, "data:text/html,x": false, "//example.com": false, "https://example.com\n": false,
	} {
		if got := strings.Contains(render(t, Link(address)), "<a "); got != want {
			t.Errorf("%q is a link: %t, want %t", address, got, want)
		}
	}
}

func TestClip(t *testing.T) {
	for text, want := range map[string]string{"short": "short", "one\ntwo three": "one\n[9 more bytes]", "abcdeé": "abcde[2 more bytes]"} {
		if got := Clip(text, 6); got != want {
			t.Errorf("Clip(%q) = %q, want %q", text, got, want)
		}
	}
}
