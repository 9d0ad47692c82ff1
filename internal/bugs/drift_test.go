package bugs

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

func TestCrashThatDriftedIsReducedAgainByItsStack(t *testing.T) {
	tester := testers.Buggy(t)
	own, other := testers.Case(t, "select_nested_insert_v14"), testers.Bug(t, "array-result-crash").Case
	red := &reduction{Reducer: Reducer{Tester: tester}, alone: true, blamed: map[*kernel.Case]culprit{}}
	red.conditions = []condition{{asIs, testers.Check(t, tester, own).Off}}
	red.history = append(red.history, join(t, own, other), other)
	start := red.history[0]
	must.Do(t, red.undoDrift(t.Context()))
	blames := len(red.blamed)
	got := must.Get(red.blame(t.Context(), red.best()))(t)
	if got.pass != "TypesLegalizationPass" || minimize.Measure(red.best()).Instructions >= minimize.Measure(start).Instructions/2 || blames > 3 {
		t.Errorf("after %d blames it crashes in %s:\n%s", blames, got.pass, red.best().Marshal())
	}
	if red.guilty = got; must.Get(red.keepsCulprit(t.Context(), other))(t) {
		t.Error("a crash in another place counts as the same")
	}
}
