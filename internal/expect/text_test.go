package expect_test

import (
	"fmt"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/expect"
)

func TestPrintedTextMayInterleaveAndNothingElse(t *testing.T) {
	lines := expect.Text{Items: []string{"a\nb\n", "c\n", "p=" + expect.AnyText + ";\n"}}
	ragged := expect.Text{Items: []string{"1 ", "2 "}, Ragged: true}
	for _, test := range []struct {
		want       expect.Text
		got, diffs string
	}{
		{lines, "a\np=0x10;\nc\nb\n", `[]`},
		{lines, "a\nb\nx\np=;\n", `[got "x\n", want "c\n"]`},
		{lines, "a\nb\nc\np=1\n", `[got "p=1\n", want "p=??;\n"]`},
		{lines, "a\nb\nc\nc\np=;\n", `[got "c\n", want ""]`},
		{lines, "b\na\nc\np=;\n", `[got "b\na\n", want "a\nb\n"]`},
		{ragged, "2 1 ", `[]`},
		{ragged, "2 2 ", `[got "2", want "1"]`},
		{expect.Text{}, "stray\n", `[got "stray\n", want ""]`},
	} {
		if diffs := fmt.Sprint(test.want.Wrong(test.got)); diffs != test.diffs {
			t.Errorf("%q: %s, not %s", test.got, diffs, test.diffs)
		}
	}
}
