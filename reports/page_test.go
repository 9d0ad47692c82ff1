package reports

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/browser"
)

func testPage(t *testing.T, dir string) {
	read(t, dir, pageFile)
	tab := browser.Open(t, filepath.Join(dir, pageFile))
	ask := tab.Ask
	for expression, want := range map[string]string{
		`document.title`: "igcfuzz: 1 new finding in 2,468 kernels",
		`all("script, img, link, iframe, [src]").length + performance.getEntriesByType("resource").length`:     "0",
		`all("#findings th").map(e => e.textContent)`:                                                          "Bug,Status,Kind,Component,Pass,Age,Hits",
		`all("#findings .badge").map(e => e.textContent)`:                                                      "new,known,filed",
		`all("article").map(e => e.id)`:                                                                        "fresh,familiar",
		`all("a[href]").map(e => e.getAttribute("href")).filter(href => !/^(#|findings\/)/.test(href))`:        thread + "," + thread,
		`all("#plot circle").map(e => e.getBoundingClientRect().width > 0)`:                                    "true,true",
		`all("#verdicts tr")[0].cells[2].textContent`:                                                          "2,400",
		`[...all("#features tr").find(e => e.cells[0].textContent == "struct").cells].map(e => e.textContent)`: "struct,154,132",
		`document.documentElement.scrollWidth <= innerWidth`:                                                   "true",
	} {
		if got := ask(expression); got != want {
			t.Errorf("%s is %q, want %q", expression, got, want)
		}
	}
	for _, selector := range []string{"#findings a", "#fresh h2", "#fresh .fields td", "#fresh pre.wrap", "#fresh .diff .added", "#plot circle title"} {
		if got := ask(`all("` + selector + `")[0].textContent`); !strings.Contains(got, visible) {
			t.Errorf("%s shows %q", selector, got)
		}
	}
	for link := range strings.SplitSeq(ask(`all(".files a").map(e => e.getAttribute("href"))`), ",") {
		if _, err := os.Stat(filepath.Join(dir, link)); err != nil {
			t.Errorf("a link leads nowhere: %v", err)
		}
	}
	for scheme, want := range map[string]string{"light": "rgb(244, 245, 247)", "dark": "rgb(14, 17, 22)"} {
		tab.Emulate(420, scheme)
		if got := ask(`getComputedStyle(document.body).backgroundColor`); got != want {
			t.Errorf("the %s background is %s, want %s", scheme, got, want)
		}
	}
}
