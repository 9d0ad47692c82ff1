package minimize

// An edit is one small change. It finds its target by ID, so it applies to any working copy that still has
// the target, after any other edits. It may break the working copy: the search checks every result.
type edit struct {
	key   key
	apply func(*workingCopy) (changed bool)
}

// A key names an edit for as long as its target exists, so that what was learned of it is kept.
type key struct {
	family string
	at     ref
	n      int
}

// grouping says how the edits of a family are first offered.
type grouping uint8

const (
	together  grouping = iota // likely to hold: all in one candidate
	chunked                   // in a few runs of neighbours
	alone                     // each in a candidate of its own
	exclusive                 // alone, and never combined: each discards what the others keep
)

// A family lists the edits of one kind that a case offers. Those that choose between parts of the
// case offer about fan choices.
type family struct {
	name     string
	grouping grouping
	list     func(s *state, fan int) []edit
}

// tiers holds the families, big cuts first. A tier waits until those before it have little left to try.
// Edits that share a candidate are applied in this order.
var tiers = [][]family{
	{
		{"one work-item", exclusive, listSingleItems},
		{"slice", exclusive, listSlices},
	},
	{
		{"aggregate excerpt", exclusive, listAggregateExcerpts},
	},
	{
		{"dead code", together, listDeadCode},
		{"untaken edge", together, listUntakenEdges},
		{"scalars to arguments", alone, listSkeleton},
		{"launch", alone, listLaunches},
		{"branch", alone, listBranches},
		{"loop", alone, listLoops},
		{"inline", chunked, listInlines},
		{"effect", chunked, listEffects},
		{"skip insert", chunked, listInsertSkips},
	},
	{
		{"input", chunked, listInputs},
		{"address", together, listAddresses},
		{"result", together, listResults},
		{"member", together, listMembers},
		{"decoration", together, listDecorations},
	},
	{
		{"version", alone, listVersionPins},
		{"fold", chunked, listFolds},
		{"forward", alone, listForwards},
		{"observe", exclusive, listObservations},
		{"scalar excerpt", exclusive, listScalarExcerpts},
		{"bare effect", alone, listBareEffects},
		{"unwrap", chunked, listUnwraps},
		{"lanes", alone, listLanes},
		{"plain type", together, listPlainTypes},
	},
	{
		{"opcode", together, listOpcodes},
		{"zero", chunked, listZeros},
		{"unshare", together, listSharedArguments},
	},
	{
		{"constant", chunked, listConstants},
		{"canonical", together, listCanonical},
	},
}

// windows cuts items into at most n runs of nearly equal length.
func windows[T any](items []T, n int) [][]T {
	n = min(n, len(items))
	runs := make([][]T, n)
	for i := range runs {
		runs[i] = items[i*len(items)/n : (i+1)*len(items)/n]
	}
	return runs
}
