package expect

import (
	"fmt"
	"slices"
	"strings"
)

// AnyText stands in expected text for a value that may print as anything but a line break.
const AnyText = "\x00"

// A Text is what a launch must print. Work-items print in any order, but each call's text stays whole.
type Text struct {
	Items  []string // what each work-item prints, of those that do
	Ragged bool     // some call ends inside a line, so that another work-item's text may break in
}

// Pieces cuts the expected text into the parts that keep together in every order: lines if there
// is one work-item or every call ends its line, and otherwise bytes. A text with an unspecified
// value in such bytes cannot be compared.
func (t Text) Pieces() (items [][]string, byLines, comparable bool) {
	byLines = len(t.Items) <= 1 || !t.Ragged
	for _, item := range t.Items {
		if !byLines && strings.Contains(item, AnyText) {
			return nil, false, false
		}
		items = append(items, cut(item, byLines))
	}
	return items, byLines, true
}

func cut(text string, byLines bool) (pieces []string) {
	if byLines {
		return slices.Collect(strings.Lines(text))
	}
	for i := range len(text) {
		pieces = append(pieces, text[i:i+1])
	}
	return pieces
}

// DefinedBytes returns how many bytes of the text are compared.
func (t Text) DefinedBytes() (n int) {
	items, _, _ := t.Pieces()
	for _, pieces := range items {
		for _, piece := range pieces {
			n += len(piece) - strings.Count(piece, AnyText)
		}
	}
	return n
}

// A TextDiff is one way in which printed text is wrong. Either side may be empty.
type TextDiff struct{ Expected, Got string }

func (d TextDiff) String() string { return fmt.Sprintf("got %q, want %q", d.Got, d.Expected) }

// Wrong compares what a launch printed. It must have as many pieces as expected, each exact piece
// as often as expected, and each work-item's pieces in their order.
func (t Text) Wrong(got string) (diffs []TextDiff) {
	items, byLines, comparable := t.Pieces()
	if !comparable {
		return nil
	}
	pieces, places := cut(got, byLines), map[string][]int{}
	for i, piece := range pieces {
		places[piece] = append(places[piece], i)
	}
	var missing, open []string
	used, taken := make([]bool, len(pieces)), map[string]int{}
	for _, want := range slices.Concat(items...) {
		switch n := taken[want]; {
		case strings.Contains(want, AnyText):
			open = append(open, want)
		case n < len(places[want]):
			used[places[want][n]], taken[want] = true, n+1
		default:
			missing = append(missing, want)
		}
	}
	var surplus []string
	for i, piece := range pieces {
		if !used[i] {
			surplus = append(surplus, piece)
		}
	}
	if len(missing) == 0 && len(surplus) == len(open) && covers(open, surplus) {
		return outOfOrder(items, pieces, places)
	}
	for _, want := range open {
		if i := slices.IndexFunc(surplus, func(piece string) bool { return matches(want, piece) }); i >= 0 {
			surplus = slices.Delete(surplus, i, i+1)
		} else {
			missing = append(missing, want)
		}
	}
	diffs = make([]TextDiff, max(len(missing), len(surplus)))
	for i, want := range missing {
		diffs[i].Expected = strings.ReplaceAll(want, AnyText, "??")
	}
	for i, piece := range surplus {
		diffs[i].Got = piece
	}
	return diffs
}

// covers reports whether each pattern matches some piece, and each piece some pattern.
func covers(patterns, pieces []string) bool {
	patterns, matched := slices.Compact(slices.Sorted(slices.Values(patterns))), make([]bool, len(pieces))
	for _, pattern := range patterns {
		found := false
		for i, piece := range pieces {
			if (!found || !matched[i]) && matches(pattern, piece) {
				found, matched[i] = true, true
			}
		}
		if !found {
			return false
		}
	}
	return !slices.Contains(matched, false)
}

func matches(pattern, piece string) bool {
	parts := strings.Split(pattern, AnyText)
	rest, ok := strings.CutPrefix(piece, parts[0])
	if len(parts) == 1 || !ok {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

// outOfOrder returns the first exact piece that does not follow the one that its work-item printed before.
func outOfOrder(items [][]string, pieces []string, places map[string][]int) []TextDiff {
	for _, item := range items {
		next := 0
		for _, want := range item {
			if strings.Contains(want, AnyText) {
				continue
			}
			i, _ := slices.BinarySearch(places[want], next)
			if i == len(places[want]) {
				return []TextDiff{{Expected: pieces[next-1] + want, Got: want + pieces[next-1]}}
			}
			next = places[want][i] + 1
		}
	}
	return nil
}
