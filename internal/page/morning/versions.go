package morning

import (
	"cmp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/describe"
)

// maxVersions is how many columns fit. Whoever builds IGC each night has hundreds of versions.
const maxVersions = 10

// A matrix is IGC's bugs against its versions.
type matrix struct {
	Versions []string // newest first, since a narrow window shows only the first
	Omitted  int      // older ones
	Rows     []matrixRow
}

type matrixRow struct {
	Bug   *row
	Cells []cell
}

// A cell is a bug's result with one version, over all the setups that were tried.
type cell struct {
	Class, Text, Detail string
	Rank                int
}

// Matrix returns nil if no bug of IGC has a result.
func (r *report) Matrix() *matrix {
	var versions []string
	bugs := slices.DeleteFunc(slices.Clone(r.Rows), func(b *row) bool { return b.Component != finding.IGC })
	for _, b := range bugs {
		for _, result := range b.Results {
			if result.IGC != "" && !slices.Contains(versions, result.IGC) {
				versions = append(versions, result.IGC)
			}
		}
	}
	if len(versions) == 0 {
		return nil
	}
	slices.SortFunc(versions, func(a, b string) int { return cmp.Or(describe.CompareVersions(b, a), cmp.Compare(a, b)) })
	m := &matrix{Omitted: max(len(versions)-maxVersions, 0)}
	m.Versions = versions[:len(versions)-m.Omitted]
	for _, b := range bugs {
		line := matrixRow{Bug: b}
		for _, version := range m.Versions {
			line.Cells = append(line.Cells, b.resultWith(version))
		}
		m.Rows = append(m.Rows, line)
	}
	return m
}

func (r *row) resultWith(version string) cell {
	var details, failing, tried []string
	for _, result := range r.Results { // in the order of their targets
		if result.IGC != version {
			continue
		}
		word := "passes"
		if tried = append(tried, result.Target); result.Fails {
			word, failing = "fails", append(failing, result.Target)
		}
		details = append(details, setupName(result.Setup)+": "+word)
	}
	failing, tried = slices.Compact(failing), slices.Compact(tried)
	detail := strings.Join(details, "\n")
	switch {
	case len(tried) == 0:
		return cell{"untried", "·", "not tried", 3}
	case len(failing) == len(tried):
		return cell{"fails", "fails", detail, 0}
	case len(failing) == 0:
		return cell{"passes", "passes", detail, 2}
	}
	return cell{"partly", "fails on " + strings.Join(failing, ", "), detail, 1}
}
