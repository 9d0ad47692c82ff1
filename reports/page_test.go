package reports

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
)

func openPage(t *testing.T, dir string) context.Context {
	const patience = 3 * time.Minute
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(tooltest.Program(t, "chromium")), chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	address := url.URL{Scheme: "file", Path: filepath.Join(dir, pageFile)}
	must.Do(t, chromedp.Do(ctx, chromedp.EmulateViewport(420, 800), chromedp.Navigate(address.String())))
	return ctx
}

func testPage(t *testing.T, dir string) {
	read(t, dir, pageFile)
	ctx := openPage(t, dir)
	ask := func(expression string) string {
		t.Helper()
		answer, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String(("+
			"all => "+expression+")(selector => [...document.querySelectorAll(selector)]))"))
		must.Do(t, err)
		return answer
	}
	for expression, want := range map[string]string{
		`document.title`: "igcfuzz: 1 new finding in 2,468 kernels",
		`all("script, img, link, iframe, [src]").length + performance.getEntriesByType("resource").length`: "0",
		`all("article").map(e => e.id)`: "fresh,familiar",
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
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, media)
		must.Do(t, err)
		if got := ask(`getComputedStyle(document.body).backgroundColor`); got != want {
			t.Errorf("the %s background is %s, want %s", scheme, got, want)
		}
	}
}
