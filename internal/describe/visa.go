package describe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
)

// maxQuoted is how many instructions a reader is asked to follow.
const maxQuoted = 12

const mark = "    // <--"

var (
	quoted       = regexp.MustCompile("`([^`]+)`( stores it)?")
	visaUnit     = regexp.MustCompile(`(?m)^\.version `)
	visaVariable = regexp.MustCompile(`\b[VPA]\d+\b`)
	visaAlias    = regexp.MustCompile(`^\.decl (\w+) .*alias=<(V\d+)`)
	visaOpcode   = regexp.MustCompile(`^(?:\(!?\w+[.\w]*\) )?([a-z]\S*) \(M\d[^)]*\)(.*)`)
	writesNone   = regexp.MustCompile(`store|scatter|_st\b|^goto|^jmp|call|ret`)
	writesLast   = regexp.MustCompile(`gather|_ld\b`)
)

// FaultyVISA returns the vISA instructions that a blame's evidence names, marked, with the nearest
// of those that feed them and the declarations of their variables. It is empty if the evidence names none.
func FaultyVISA(blame finding.Blame) string {
	if blame.AfterName() != "after.visaasm" {
		return ""
	}
	for _, unit := range visaUnit.Split(blame.After, -1) { // each has names of its own
		if text := newListing(unit).excerpt(quoted.FindAllStringSubmatch(blame.Evidence, -1)); text != "" {
			return text
		}
	}
	return ""
}

// A listing is one kernel or function, without comments and padding.
type listing struct {
	lines []string
	bases map[string]string // what each alias stands for
}

func newListing(text string) listing {
	l := listing{bases: map[string]string{}}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			l.lines = append(l.lines, line)
		}
		if alias := visaAlias.FindStringSubmatch(line); alias != nil {
			l.bases[alias[1]] = l.base(alias[2])
		}
	}
	return l
}

func (l listing) base(name string) string {
	if base, ok := l.bases[name]; ok {
		return base
	}
	return name
}

// writes returns the storage that a line sets, or "".
func (l listing) writes(line string) string {
	parts := visaOpcode.FindStringSubmatch(line)
	if parts == nil || writesNone.MatchString(parts[1]) {
		return ""
	}
	operands := strings.Fields(parts[2])
	if writesLast.MatchString(parts[1]) {
		slices.Reverse(operands)
	}
	if len(operands) == 0 {
		return ""
	}
	return l.base(visaVariable.FindString(operands[0]))
}

func (l listing) excerpt(mentions [][]string) string {
	named, shown := map[int]bool{}, map[int]bool{}
	var seen, wanted []string // breadth first, so that the nearest instructions are the ones that fit
	follow := func(names []string) {
		for _, name := range names {
			if base := l.base(name); !slices.Contains(seen, base) {
				seen, wanted = append(seen, base), append(wanted, base)
			}
		}
	}
	for _, mention := range mentions {
		at := slices.Index(l.lines, strings.Join(strings.Fields(mention[1]), " "))
		if at < 0 {
			continue
		}
		named[at], shown[at] = true, true
		names := visaVariable.FindAllString(l.lines[at], -1)
		if mention[2] != "" && len(names) > 0 { // the value is wrong, so its address is of no interest
			names = names[len(names)-1:]
		}
		follow(names)
	}
	for ; len(wanted) > 0; wanted = wanted[1:] {
		for at, line := range slices.Backward(l.lines) {
			if len(shown) < maxQuoted && l.writes(line) == wanted[0] {
				shown[at] = true
				follow(visaVariable.FindAllString(line, -1))
			}
		}
	}
	return l.render(named, shown)
}

func (l listing) render(named, shown map[int]bool) string {
	var declarations, code, used []string
	last := -1
	for at, line := range l.lines {
		if !shown[at] || strings.HasPrefix(line, ".decl ") {
			continue
		}
		switch skipped := l.lines[last+1 : at]; {
		case last >= 0 && len(skipped) > 1, last >= 0 && len(skipped) == 1 && !strings.HasSuffix(skipped[0], ":"):
			code = append(code, "    ...")
			fallthrough
		case last >= 0:
			if strings.HasSuffix(l.lines[at-1], ":") {
				code = append(code, l.lines[at-1])
			}
		}
		for _, name := range visaVariable.FindAllString(line, -1) {
			used = append(used, name, l.base(name))
		}
		if last = at; named[at] {
			line += mark
		}
		code = append(code, "    "+line)
	}
	for at, line := range l.lines {
		switch words := strings.Fields(line); {
		case len(words) < 2 || words[0] != ".decl":
		case named[at]:
			declarations = append(declarations, line+mark)
		case slices.Contains(used, words[1]):
			declarations = append(declarations, line)
		}
	}
	return strings.Join(slices.Concat(declarations, code), "\n")
}
