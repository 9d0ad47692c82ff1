package corpus_test

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/aymanbagabas/go-udiff"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/quote"
)

func builtIn(t *testing.T) []*database.Bug { return must.Get(database.Open("", t.Errorf))(t).Bugs() }

func TestEveryReleasedIDResolves(t *testing.T) {
	all, entries := builtIn(t), must.Get(corpus.Bugs())(t)
	for id := range strings.FieldsSeq(must.Read(t, "testdata/released-ids.txt")) {
		if !slices.ContainsFunc(entries, func(f *finding.Finding) bool { return f.ID == id }) {
			t.Errorf("Bugs lacks %s", id)
		}
		if bug := must.Get(database.Find(all, id))(t); !bugs.HasName(bug.Finding(), id) {
			t.Errorf("%s is not among the names of %s", id, bug.ID)
		}
	}
}

// With its marks, the corpus has one bug for each labelled fault. One fault has a row for each symptom.
func TestEachLabelledFaultIsOneBug(t *testing.T) {
	all, faultOf := builtIn(t), map[string]string{}
	for line := range strings.Lines(must.Read(t, "../internal/bugs/testdata/faults.tsv")) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		columns, ids := strings.Split(line, "\t"), map[string]bool{}
		for name := range strings.FieldsSeq(columns[1]) {
			ids[must.Get(database.Find(all, strings.Replace(name, "/", ".", 1)))(t).ID] = true
		}
		for id := range ids {
			if other := faultOf[columns[0]+id]; other != "" || len(ids) > 1 {
				t.Errorf("%s are the bugs %v, beside %q", columns[1], ids, other)
			}
			faultOf[columns[0]+id] = columns[1]
		}
	}
}

var writePage = flag.Bool("write-page", false, "write docs/findings.md again")

type section struct {
	Title string
	Bugs  []*database.Bug
}

func sectionOf(b *database.Bug) int {
	switch {
	case b.Component == finding.LLVM:
		return 4
	case b.Component == finding.Translator:
		return 3
	case b.Status == database.Fixed:
		return 2
	case b.Symptom != finding.WrongCode:
		return 1
	}
	return 0
}

func cell(text string) string { return strings.ReplaceAll(quote.Line(text), "|", `\|`) }

func row(b *database.Bug) string {
	name, status, pass := "`"+b.ID+"`", string(b.Status), b.Pass
	if len(b.Aliases) > 0 {
		name += ", with `" + strings.Join(b.Aliases, "`, `") + "`"
	}
	for i, link := range b.Links {
		status += fmt.Sprintf(" [[%d]](%s)", i+1, link)
	}
	if detail := b.Witnesses[0].Signature.Detail; detail != "" {
		pass += ": " + detail
	}
	if !b.Confirmed {
		pass += " (unconfirmed)"
	}
	var failing []string
	for _, r := range slices.Backward(b.Results) {
		if r.Fails && r.Driver == "" && r.Translator == b.Witnesses[0].Environment.Translator {
			failing = append(failing, r.IGC+" "+r.Target)
		}
	}
	if b.Component != finding.IGC {
		failing = []string{"LLVM " + b.Witnesses[0].Environment.TranslatorVersion}
	}
	cures := cmp.Or(strings.Join(b.Cures, ", "), "none")
	return "| " + strings.Join([]string{name, cell(b.Title), status, pass, strings.Join(failing, ", "), cures, cell(b.Note)}, " | ") + " |"
}

func TestPageIsCurrent(t *testing.T) {
	all, witnesses := builtIn(t), 0
	sections := []section{
		{Title: "IGC: wrong code"}, {Title: "IGC: crashes, errors and hangs"}, {Title: "IGC: fixed upstream"},
		{Title: "The Khronos translator"}, {Title: "LLVM's SPIR-V back end"},
	}
	for _, b := range all {
		s := &sections[sectionOf(b)]
		s.Bugs, witnesses = append(s.Bugs, b), witnesses+len(b.Witnesses)
	}
	top := func(id, why string) string {
		b := must.Get(database.Find(all, id))(t)
		strikes := slices.ContainsFunc(b.Results, func(r database.Result) bool { return r.Fails && r.IGC == "2.40.14" })
		if b.Status != database.Unfiled || b.Note == "" || b.Witnesses[0].Case.Build.Options != "" || !strikes {
			t.Errorf("%s is not as the page says", id)
		}
		return fmt.Sprintf("| `%s` | %s | %s |", b.ID, why, cell(b.Note))
	}
	page := must.Get(template.New("findings.md.tmpl").Funcs(template.FuncMap{"top": top, "row": row}).ParseFiles("testdata/findings.md.tmpl"))(t)
	var want strings.Builder
	must.Do(t, page.Execute(&want, map[string]any{"Bugs": len(all), "Witnesses": witnesses, "Sections": sections}))
	const path = "../docs/findings.md"
	if *writePage {
		must.Write(t, path, want.String())
	}
	if diff := udiff.Unified(path, "generated", must.Read(t, path), want.String()); diff != "" {
		t.Errorf("run `go test ./corpus -run Page -write-page`:\n%s", diff)
	}
}
