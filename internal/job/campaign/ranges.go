package campaign

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
)

// withRange adds r to a sorted list of separate ranges.
func withRange(list []finding.Range, r finding.Range) []finding.Range {
	all := append(slices.Clone(list), r)
	slices.SortFunc(all, func(a, b finding.Range) int { return a.From - b.From })
	joined := all[:1]
	for _, next := range all[1:] {
		if last := &joined[len(joined)-1]; next.From <= last.To {
			last.To = max(last.To, next.To)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// firstGap returns the first numbers, at most size of them and all below limit, that no range holds.
func firstGap(list []finding.Range, size, limit int) (finding.Range, bool) {
	gap := finding.Range{To: limit}
	if len(list) > 0 && list[0].From == 0 {
		gap.From, list = list[0].To, list[1:]
	}
	if len(list) > 0 {
		gap.To = min(gap.To, list[0].From)
	}
	gap.To = min(gap.To, gap.From+size)
	return gap, gap.From < gap.To
}
