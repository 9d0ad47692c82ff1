package morning

import (
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/dev/browser"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/device"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

var screenshots = flag.String("screenshots", "", "write a database of 200 nights and 150 bugs, and pictures of pages, in this absolute `directory`")

const (
	visible = "<script>document.title='ran'</script> \"><img src=x onerror=\"document.title='ran'\"> &amp;"
	hostile = visible + "\x1b[2J\u202e</td></table>"
)

// A diary writes made-up nights into a database.
type diary struct {
	t     *testing.T
	db    *database.Database
	model *finding.Finding
}

func newDiary(t *testing.T, dir string) *diary {
	must.Do(t, database.Create(dir))
	return &diary{t, must.Get(database.Open(dir, t.Errorf))(t), testers.Bug(t, "udiv-then-sdiv")}
}

// bug returns a finding that groups with no other.
func (d *diary) bug(id, title, symptom, pass string) *finding.Finding {
	return &finding.Finding{
		ID: id, Title: title, Result: d.model.Result, Component: finding.IGC, Environment: d.model.Environment,
		Case:      testers.Parse(d.t, strings.Replace(string(d.model.Case.Marshal()), "udiv i32", fmt.Sprintf("udiv i32 7, %d\n%%other = udiv i32", crc32.ChecksumIEEE([]byte(id))>>1), 1)),
		Blame:     finding.Blame{Stage: finding.StagePass, Pass: pass, Confirmed: true},
		Signature: finding.Signature{Symptom: symptom, Component: finding.IGC, Pass: pass, Cure: id, Message: id, Shape: []string{id}},
	}
}

// night records a campaign that starts some hours into the year, and hits the n-th bug 5n times.
func (d *diary) night(hours int, target, igc string, hit []*finding.Finding, edit func(*finding.Run)) {
	run := &finding.Run{
		Seed: uint64(hours), Shard: 1, Shards: 1, Counts: finding.NewCounts(), Started: time.Date(2025, 1, 1, hours, 0, 0, 0, time.UTC),
		Environment: finding.Environment{Translator: "khronos", Device: device.Info{Name: target, Target: target, Emulated: true, IGC: &device.Compiler{Version: igc}}},
	}
	run.Kernels = 1000
	for i, f := range hit {
		run.Hits[f.ID] = 5 * (i + 1)
	}
	if edit != nil {
		edit(run)
	}
	must.Do(d.t, d.db.Import([]*finding.Run{run}, hit))
}

func cured(ids ...string) func(*finding.Run) {
	return func(run *finding.Run) {
		run.Cured, run.Replayed = ids, map[string]bool{}
		for _, id := range ids {
			run.Replayed[id] = false
		}
	}
}

func (d *diary) open() *database.Database {
	return must.Get(database.Open(d.db.Dir, d.t.Errorf))(d.t)
}

func (d *diary) report() *report {
	return must.Get(write(d.open(), filepath.Join(d.db.Dir, database.PageFile)))(d.t)
}

func (d *diary) want(headline, changes string) *report {
	d.t.Helper()
	r := d.report()
	if got := fmt.Sprint(r.New, r.Back, r.Fixed); r.Headline() != headline || got != changes {
		d.t.Errorf("got %q with %s, want %q with %s", r.Headline(), got, headline, changes)
	}
	return r
}

func TestLastNight(t *testing.T) {
	d := newDiary(t, t.TempDir())
	a, b, c := d.bug("a", "A", finding.WrongCode, "P"), d.bug("b", "B", finding.WrongCode, "Q"), d.bug("c", "C", finding.WrongCode, "R")
	d.want("No night is on record", "[] [] []")

	d.night(0, "bmg", "2.9", nil, nil)
	must.Contain(t, must.Read(t, d.want("Nothing new", "[] [] []").Page), "No kernel has run into a bug yet")

	// Two targets make one night. Neither a built-in bug nor an imported one is new.
	must.Do(t, d.db.Import(nil, []*finding.Finding{c}))
	d.night(24, "bmg", "2.9", []*finding.Finding{a, d.model, c}, func(run *finding.Run) { run.Replayed = map[string]bool{"c": true} })
	d.night(30, "dg2", "2.9", []*finding.Finding{b}, func(run *finding.Run) { run.Pending = []finding.Origin{{Seed: 1}, {Seed: 2}} })
	must.Contain(t, d.want("2 new bugs, 2 failures unexplained", "[a b] [] []").Text, "[new] a: A\n", "2 known bugs hit here for the first time", "4 bugs in 2 nights")

	// What dg2 did is old news 18 hours on, but not what it left undone.
	d.night(48, "bmg", "2.10", nil, cured("a"))
	d.want("No new bug so far, 1 fixed, 2 failures unexplained", "[] [] [a]")
	d.night(49, "dg2", "2.10", nil, func(run *finding.Run) { run.TakenUp = []finding.Origin{{Seed: 1}, {Seed: 2}} })
	d.want("Nothing new, 1 fixed", "[] [] [a]")

	d.night(72, "bmg", "2.11", []*finding.Finding{a}, nil)
	var open []int
	for _, night := range d.want("1 bug back", "[] [a] []").tallies() {
		open = append(open, night.Open)
	}
	if want := []int{0, 4, 3, 4}; !slices.Equal(open, want) {
		t.Errorf("the nights had %v open bugs, want %v", open, want)
	}
}

func TestBugThatUpstreamFixedComesBackOnce(t *testing.T) {
	d := newDiary(t, t.TempDir())
	old := testers.Bug(t, "old-overflow-intrinsic")
	d.night(0, "tgllp", "1.0.12504", []*finding.Finding{old}, nil)
	must.Contain(t, must.Read(t, d.want("Nothing new", "[] [] []").Page), "still shows here")

	old.Known, old.Returned = false, true
	d.night(24, "tgllp", "3.0", []*finding.Finding{old}, nil)
	if r := d.want("1 bug back", "[] [old-overflow-intrinsic] []"); r.Rows[0].Status != database.Unfiled {
		t.Errorf("it is %s, and so would be back every night", r.Rows[0].Status)
	}
}

func TestInChromium(t *testing.T) {
	const thread = "https://example.com/issues/378"
	root := t.TempDir()
	d := newDiary(t, filepath.Join(root, "a:b #1?%"))
	a, b := d.bug("a", "Zebra stripes", finding.WrongCode, "StripePass"), d.bug("b", "A crash", string(finding.CompilerCrash), "CrashPass")
	c := d.bug("c", hostile, finding.WrongCode, hostile)
	c.Links, c.Remark, c.Cures = []string{"javascript:document.title='ran'"}, hostile, []string{hostile}
	d.night(0, "bmg", "2.9", []*finding.Finding{a}, nil)
	d.night(24*8, "bmg", "2.9", []*finding.Finding{b, a}, nil)
	d.night(24*10, "bmg", "2.10", []*finding.Finding{b, c}, func(run *finding.Run) {
		cured("a")(run)
		run.Environment.Device.Name, run.Pending = hostile, []finding.Origin{{Features: hostile}}
	})
	must.Get(d.open().Mark(database.Mark{Bug: "b", Status: database.Filed, URL: thread, Note: hostile}))(t)
	must.Get(d.open().Mark(database.Mark{Bug: "c", Status: database.Unfiled}))(t)
	r := must.Get(write(d.open(), filepath.Join(root, "page.html")))(t)
	if text := r.Text + must.Read(t, r.Page); quote.Printable(text) != text {
		t.Error("a control character got through")
	}

	tab := browser.Open(t, r.Page)
	want := func(expression, want string) {
		t.Helper()
		if got := tab.Ask(expression); got != want {
			t.Errorf("%s is %q, want %q", expression, got, want)
		}
	}
	want(`document.title`, "igcfuzz: 1 new bug, 1 fixed, 1 failure unexplained")
	want(`all("script, img, link, iframe, [src]").length + performance.getEntriesByType("resource").length`, "1")
	want(`document.documentElement.scrollWidth <= innerWidth`, "true")
	want(`[...all("#bug-b")[0].cells].slice(1).map(e => e.textContent)`, "filed ↗,crash,igc,CrashPass,2 days,2025-01-11,10")
	want(`all("#versions th").map(e => e.textContent)`, "Bug,2.10,2.9")
	want(`all("#versions [data-bug=a] td").slice(1).map(e => e.textContent)`, "passes,fails")
	want(`all("#trend rect.new, #trend rect.fixed").map(e => e.getBoundingClientRect().height > 0)`, "true,true,true,true")
	for _, selector := range []string{"header .muted", "#changes a", "#bug-c a", "#bug-c .place", "#bug-c dd", "#bug-b dd", "#versions a", "[name=pass]"} {
		must.Contain(t, tab.Ask(`all("`+selector+`")[0].textContent`), visible)
	}
	files := 0
	for link := range strings.SplitSeq(tab.Ask(`all("a:not([href^='#'])").map(e => e.href)`), ",") {
		if address := must.Get(url.Parse(link))(t); address.Scheme == "file" {
			must.Contain(t, must.Read(t, address.Path), "udiv")
			files++
		} else if link != thread {
			t.Errorf("the page links to %s", link)
		}
	}
	if files != 6 {
		t.Errorf("%d links lead to reproducers, want two for each bug", files)
	}

	tab.Emulate(1280, "light")
	shown := func(table, ids string) {
		t.Helper()
		want(`all("`+table+` tbody tr").filter(e => e.offsetHeight).map(e => e.dataset.bug).join("")`, ids)
	}
	shown("#bugs", "cab")
	for _, click := range []struct {
		column int
		order  string
	}{{6, "abc"}, {6, "cba"}, {2, "cba"}, {2, "abc"}, {3, "bac"}, {8, "abc"}, {1, "cba"}} {
		tab.Do(chromedp.Click(fmt.Sprintf("#bugs th:nth-child(%d) button", click.column)))
		shown("#bugs", click.order)
	}
	want(`all("[aria-sort]").map(e => e.textContent + e.ariaSort)`, "Bugascending")
	tab.Do(chromedp.Click("#versions th:nth-child(2) button"))
	shown("#versions", "cba")

	tab.Do(chromedp.SendKeys("[name=kind]", "w"))
	shown("#bugs", "ca")
	tab.Do(chromedp.SendKeys("[name=text]", "stripepass ZEBRA"))
	shown("#bugs", "a")
	shown("#versions", "a")
	want(`all("output")[0].value`, "1 of 3")
	tab.Do(chromedp.Click("#changes [data-change=new] a"))
	shown("#bugs", "cba")
	want(`all("tr:target details[open]").length + document.title.slice(0, 7)`, "1igcfuzz")
}

// TestScreenshots makes the pictures to look at after a change of style.
func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("needs -screenshots")
	}
	quiet, busy := newDiary(t, filepath.Join(*screenshots, "quiet")), newDiary(t, filepath.Join(*screenshots, "busy"))
	quiet.night(0, "bmg", "2.40.14", nil, nil)
	models, random := busy.db.Bugs(), rand.New(rand.NewPCG(1, 2))
	var seen []*finding.Finding
	for night := range 200 {
		var hit []*finding.Finding
		for len(seen) < 20+130*(night+1)/200 && (night%3 == 1 || night == 0) {
			like := models[len(seen)%len(models)]
			f := busy.bug(fmt.Sprintf("%s-%d", like.Symptom, len(seen)), like.Title, like.Symptom, fmt.Sprint(like.Pass, len(seen)))
			seen, hit = append(seen, f), append(hit, f)
		}
		gone := seen[random.IntN(len(seen))]
		if again := seen[random.IntN(len(seen))]; !slices.Contains(hit, again) {
			hit = append(hit, again)
		}
		busy.night(24*night, "bmg", fmt.Sprintf("2.%d.14", 20+night/10), hit, func(run *finding.Run) {
			if night%3 == 1 {
				cured(gone.ID)(run)
			}
			if night == 199 {
				run.Pending = []finding.Origin{{Seed: 7, Features: "all"}}
			}
		})
	}
	for _, d := range []*diary{quiet, busy} {
		tab := browser.Open(t, d.report().Page)
		tab.Screenshot(d.db.Dir + "-narrow.png")
		for _, scheme := range []string{"light", "dark"} {
			tab.Emulate(1280, scheme)
			tab.Screenshot(d.db.Dir + "-" + scheme + ".png")
		}
	}
}

func TestPageNeedsAFile(t *testing.T) {
	d := newDiary(t, t.TempDir())
	for file, want := range map[string]string{d.db.Dir: "is a directory", filepath.Join(d.db.Dir, "no", "page.html"): "cannot write"} {
		if _, err := Write(d.db, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
	if entries := must.Get(os.ReadDir(d.db.Dir))(t); len(entries) != 1 {
		t.Errorf("it left %v", entries)
	}
}
