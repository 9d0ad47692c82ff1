package gen

import "fmt"

// The names of the profiles. A profile is a set of features.
const (
	Broad      = "broad"      // the command line's default, and so also named "default"
	Aggregates = "aggregates" // its seeds give the same kernels in every release
	Julia      = "julia"      // kernels in the form that Julia's GPUCompiler gives them
)

// BroadFeatures returns the command line's default profile: every feature but those whose findings are arguable.
func BroadFeatures() Features {
	return DefaultFeatures().With("operations").With("parallel").With("backend").With("hints")
}

// Profile returns the features of the named profile.
func Profile(name string) (Features, error) {
	switch name {
	case Broad, "default":
		return BroadFeatures(), nil
	case Aggregates:
		return DefaultFeatures(), nil
	case Julia:
		return juliaFeatures(), nil
	}
	return Features{}, fmt.Errorf("no profile is named %q: there are %s, %s and %s", name, Broad, Aggregates, Julia)
}

// Profile returns the name of the narrowest profile from which s takes its features.
func (s Features) Profile() string {
	if s.has(juliaDialect) {
		return Julia
	}
	if named("all").covers(s) {
		return Aggregates
	}
	return Broad
}
