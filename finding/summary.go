package finding

import (
	"time"
)

// A Summary is summary.json: what one campaign did, or several merged ones.
type Summary struct {
	Format int `json:"format"`
	Counts     // the sum over Runs

	Runs []*Run `json:"runs"`
}

// Counts tallies kernels.
type Counts struct {
	Kernels      int                     `json:"kernels"`
	Instructions int                     `json:"instructions"` // in all of them together
	Verdicts     map[Verdict]int         `json:"verdicts"`
	Inconclusive map[string]int          `json:"inconclusive,omitempty"` // by reason
	Features     map[string]FeatureCount `json:"features,omitempty"`
	Hits         map[string]int          `json:"hits,omitempty"` // by finding ID

	Steered     int `json:"steered"`             // rewritten or redrawn to get past a bug already found
	Flattened   int `json:"flattened,omitempty"` // that flatten changes, as they were tested
	Unconfirmed int `json:"unconfirmed"`         // failed once, but not again in a fresh compiler process
	Skipped     int `json:"skipped"`             // not run again, since they may have hung the GPU; not in Kernels
}

// A FeatureCount says how many kernels had a generator feature, and how many of those got
// through the translator to the device's compiler.
type FeatureCount struct {
	Generated int `json:"generated"`
	Reached   int `json:"reached"`
}

// NewCounts returns an empty tally, in which every verdict stands at zero.
func NewCounts() Counts {
	c := Counts{
		Verdicts: map[Verdict]int{}, Inconclusive: map[string]int{},
		Features: map[string]FeatureCount{}, Hits: map[string]int{},
	}
	for _, verdict := range Verdicts() {
		c.Verdicts[verdict] = 0
	}
	return c
}

// Add adds other to c, which must come from NewCounts.
func (c *Counts) Add(other Counts) {
	c.Kernels += other.Kernels
	c.Instructions += other.Instructions
	c.Steered += other.Steered
	c.Flattened += other.Flattened
	c.Unconfirmed += other.Unconfirmed
	c.Skipped += other.Skipped
	addAll(c.Verdicts, other.Verdicts)
	addAll(c.Inconclusive, other.Inconclusive)
	addAll(c.Hits, other.Hits)
	for name, n := range other.Features {
		sum := c.Features[name]
		c.Features[name] = FeatureCount{sum.Generated + n.Generated, sum.Reached + n.Reached}
	}
}

func addAll[K comparable](sum, more map[K]int) {
	for key, n := range more {
		sum[key] += n
	}
}

// A Run is one shard of one campaign, over however many resumptions.
type Run struct {
	Seed        uint64      `json:"seed,string"`
	Shard       int         `json:"shard"` // from 1
	Shards      int         `json:"shards"`
	Mask        string      `json:"mask"` // the generator features allowed
	Environment Environment `json:"environment"`

	// The budget. Count is for all shards together; zero means no limit.
	Count    int     `json:"count"`
	Duration float64 `json:"duration_seconds"`

	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Counts

	// Done and InFlight number kernels within the shard, from 0. InFlight is kept on hardware only.
	Done     []Range `json:"done"`
	InFlight []Range `json:"in_flight,omitempty"`

	// Pending kernels failed, and the run ended before it could tell which bug they hit.
	Pending []Origin `json:"pending,omitempty"`

	// PendingHits lists, by a pending kernel's seed, the bugs that Hits counts it against already.
	PendingHits map[uint64][]string `json:"pending_hits,omitempty"`

	Discoveries []Discovery `json:"discoveries,omitempty"`

	// Coverage is nil if it was not measured.
	Coverage *Coverage `json:"coverage,omitempty"`

	// Mutants counts those among Kernels, and Kept the kernels that feedback kept for reaching new blocks.
	Mutants int `json:"mutants,omitempty"`
	Kept    int `json:"kept,omitempty"`

	// TakenUp lists the kernels that earlier nights left pending, and that this run took over.
	TakenUp []Origin `json:"taken_up,omitempty"`

	// Replayed says of each known bug, by ID, whether it showed when the run began.
	Replayed map[string]bool `json:"replayed,omitempty"`

	// Cured lists the known bugs that should show on this device and no longer do.
	Cured []string `json:"cured,omitempty"`
}

// A Range is the numbers from From up to, and without, To.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// A Discovery says how far into its run a bug was first seen.
type Discovery struct {
	ID      string  `json:"id"`
	Seconds float64 `json:"seconds"`
	Kernels int     `json:"kernels"`
}

// Summarize returns the summary of some runs.
func Summarize(runs ...*Run) *Summary {
	s := &Summary{Format: Format, Counts: NewCounts(), Runs: runs}
	for _, run := range runs {
		s.Add(run.Counts)
	}
	return s
}
