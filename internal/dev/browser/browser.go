// Package browser opens a page from disk in Chromium, for tests.
package browser

import (
	"context"
	"net/url"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
)

// A Tab shows one page. Any error fails its test.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open shows a file, by its absolute path, in a window as narrow as a phone.
func Open(t *testing.T, file string) *Tab {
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
	address := url.URL{Scheme: "file", Path: file}
	must.Do(t, chromedp.Do(ctx, chromedp.EmulateViewport(420, 800), chromedp.Navigate(address.String())))
	return &Tab{t, ctx}
}

// Ask returns a JavaScript expression's value as text. In it, all(selector) is an array of elements.
func (tab *Tab) Ask(expression string) string {
	tab.t.Helper()
	return must.Get(chromedp.Run(tab.ctx, chromedp.Evaluate[string]("String(("+
		"all => "+expression+")(selector => [...document.querySelectorAll(selector)]))")))(tab.t)
}

// Do runs actions, such as clicks and keys.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	must.Do(tab.t, chromedp.Do(tab.ctx, actions...))
}

// Emulate sets the window's width and the colour scheme, light or dark.
func (tab *Tab) Emulate(width int64, scheme string) {
	tab.t.Helper()
	tab.Do(chromedp.EmulateViewport(width, 800))
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	must.Get(chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, media))(tab.t)
}

// Screenshot writes the whole page as a PNG file.
func (tab *Tab) Screenshot(file string) {
	tab.t.Helper()
	must.Write(tab.t, file, must.Get(chromedp.Run(tab.ctx, chromedp.FullScreenshot(100)))(tab.t))
}
