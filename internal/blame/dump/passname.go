package dump

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed passnames.txt
var passNames string

// classes maps the key of every known spelling to the pass's class name.
var classes = sync.OnceValue(func() map[string]string {
	byKey := map[string]string{}
	for line := range strings.Lines(passNames) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		spellings := strings.Fields(line)
		for _, spelling := range spellings {
			byKey[passKey(spelling)] = spellings[0]
		}
	}
	return byKey
})

// PassName returns the one name by which a pass is known in every IGC version: that of its class.
// A dump is named after the pass's description in one version and after its flag in another.
// A pass that is not known keeps its own spelling, less the punctuation.
func PassName(dumped string) string {
	if class, ok := classes()[passKey(dumped)]; ok {
		return class
	}
	return strings.TrimPrefix(alphanumeric(dumped), "LegacyWrapped")
}

// FromLLVM reports whether a pass, as PassName spells it, is one of LLVM's own.
func FromLLVM(pass string) bool {
	_, llvm, _ := strings.Cut(passNames, "# LLVM's passes")
	return strings.Contains(llvm, "\n"+pass+" ") || strings.Contains(llvm, "\n"+pass+"\n")
}

// passKey drops what versions add to a name at will: case, punctuation, a prefix and a suffix.
func passKey(name string) string {
	key := strings.ToLower(alphanumeric(name))
	key = strings.TrimPrefix(strings.TrimPrefix(key, "legacywrapped"), "igc")
	return strings.TrimSuffix(strings.TrimSuffix(key, "legacywrapped"), "pass")
}

func alphanumeric(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// Observes reports whether the pass is one of those that measure or prepare and never change IR.
func Observes(pass string) bool {
	return slices.Contains([]string{"TimeStatsCounter", "CodeGenContextWrapper", "InstrStatistic", "BarrierNoop"}, pass)
}
