package minimize

import "testing"

func TestExclusiveFamilyRestsOnlyWhileALargeCaseShrinksSlowly(t *testing.T) {
	f := family{name: "slice", grouping: exclusive}
	for _, test := range []struct {
		failedOn, now int
		want          bool
	}{
		{0, 900, false},
		{1000, 1000, false}, // its other edits are still to be tried
		{1000, 900, true},
		{1000, 700, false},
		{100, 90, false},
	} {
		s := newSearch(new(state), nil, Options{})
		s.failedOn[f.name], s.best.rank.coarse[byInstructions] = test.failedOn, test.now
		if got := s.rests(f); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
		if !s.reopen() || s.rests(f) || s.reopen() {
			t.Errorf("%+v: the search must wake the family once before it ends", test)
		}
	}
}
