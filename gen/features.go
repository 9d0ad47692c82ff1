package gen

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Features is a set of features. The zero value is empty, and sets compare with ==.
type Features struct{ words [3]uint64 }

// FeatureInfo describes one feature.
type FeatureInfo struct{ Name, Family, Summary string }

// AllFeatures lists the features, family by family.
func AllFeatures() []FeatureInfo {
	infos := make([]FeatureInfo, numFeatures)
	for f := range numFeatures {
		infos[f] = FeatureInfo{Name: catalog[f].name, Family: f.family(), Summary: catalog[f].summary}
	}
	return infos
}

// DefaultFeatures returns the aggregates profile: those of "all" whose meaning SPIR-V fixes.
func DefaultFeatures() Features { return named("all").minus(setOf(fBoolMemory)) }

// ParseFeatures applies a comma-separated list to base, from left to right. NAME and +NAME add a
// feature or a family and -NAME removes it; "none", "all" and a profile's name start afresh.
// Stored masks rely on "default" being the aggregates profile, and "all" that and bool-memory.
func ParseFeatures(spec string, base Features) (Features, error) {
	for word := range strings.SplitSeq(spec, ",") {
		switch word = strings.TrimSpace(word); word {
		case "":
		case "none", "-all":
			base = Features{}
		case "all":
			base = named(word)
		case "default", Aggregates:
			base = DefaultFeatures()
		case Broad:
			base = BroadFeatures()
		case Julia:
			base = juliaFeatures()
		default:
			name, remove := strings.CutPrefix(word, "-")
			if !remove {
				name = strings.TrimPrefix(word, "+")
			}
			switch {
			case named(name) == Features{}:
				return Features{}, fmt.Errorf("no feature or family is named %q", name)
			case remove:
				base = base.Without(name)
			default:
				base = base.With(name)
			}
		}
	}
	return base, nil
}

// byName holds the set that each feature's or family's name stands for.
var byName = func() map[string]Features {
	sets := map[string]Features{}
	for f := range numFeatures {
		for _, name := range []string{catalog[f].name, f.family()} {
			sets[name] = sets[name].union(setOf(f))
		}
		if f < fIntegerBuiltins {
			sets["all"] = sets["all"].union(setOf(f))
		}
	}
	return sets
}()

func named(name string) Features { return byName[name] }

// Has reports whether s holds the named feature, or any feature of the named family.
func (s Features) Has(name string) bool { return s.Without(name) != s }

// With returns s with the named feature or family. An unknown name adds nothing.
func (s Features) With(name string) Features { return s.union(named(name)) }

// Without returns s without the named feature or family. An unknown name removes nothing.
func (s Features) Without(name string) Features { return s.minus(named(name)) }

// Names returns the names of the features in s, in the order of AllFeatures.
func (s Features) Names() []string {
	var names []string
	for f := range s.all() {
		names = append(names, catalog[f].name)
	}
	return names
}

// String returns a list from which ParseFeatures rebuilds s, whatever its base.
func (s Features) String() string {
	if s.has(juliaDialect) {
		return strings.Join(s.juliaMask(), ",")
	}
	words := append([]string{"none"}, s.Names()...)
	name, start := "all", named("all")
	if !start.covers(s) {
		name, start = Broad, BroadFeatures()
	}
	if missing := start.minus(s); missing.count() < s.count() {
		words = append([]string{name}, s.minus(start).Names()...)
		for _, name := range missing.Names() {
			words = append(words, "-"+name)
		}
	}
	return strings.Join(words, ",")
}

// MarshalText returns what String does.
func (s Features) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a list as ParseFeatures does, starting from the empty set.
func (s *Features) UnmarshalText(text []byte) error {
	parsed, err := ParseFeatures(string(text), Features{})
	if err == nil {
		*s = parsed
	}
	return err
}

func setOf(list ...feature) Features {
	var s Features
	for _, f := range list {
		s.add(f)
	}
	return s
}

func (s *Features) add(f feature) { s.words[f/64] |= 1 << (f % 64) }

func (s *Features) addIf(present bool, f feature) {
	if present {
		s.add(f)
	}
}

func (s Features) has(f feature) bool { return s.words[f/64]>>(f%64)&1 != 0 }

func (s Features) hasAny(list anyOf) bool { return slices.ContainsFunc(list, s.has) }

func (s Features) covers(t Features) bool { return t.minus(s) == Features{} }

func (s Features) count() (n int) {
	for _, word := range s.words {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s Features) union(t Features) Features {
	for i, word := range t.words {
		s.words[i] |= word
	}
	return s
}

func (s Features) minus(t Features) Features {
	for i, word := range t.words {
		s.words[i] &^= word
	}
	return s
}

func (s Features) all() iter.Seq[feature] {
	return func(yield func(feature) bool) {
		for f := range numFeatures {
			if s.has(f) && !yield(f) {
				return
			}
		}
	}
}
