// Package advise searches for a short chain of cures that a front end could ship, and measures it on
// kernels that the search never saw.
//
// Each round adds the cure that does most good, at the end or first, or else a set that some kernel needs together. Wrong
// code weighs three failed builds. Cures that later ones make needless are dropped. Costs are read from IGC's listings,
// over at most 24 kernels that a step changes and that pass either way.
package advise

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
)

// Config says what to search on.
type Config struct {
	Testers []*difftest.Tester // one for each target and toolchain
	Kernels []casefile.Kernel
	Start   []string // the cures that are shipped already
	Known   []*finding.Finding
	Log     func(format string, args ...any)
}

// A Report is the advice, and what it does to the kernels that were held back.
type Report struct {
	Chain  string   `json:"chain"` // as `igcfuzz rewrite` takes it
	Setups []string `json:"setups"`

	Searched int `json:"searched"` // kernels
	Reported int `json:"reported"`
	// HeldBack is false if there were too few kernels to halve, so that the report is on those of the search.
	HeldBack bool `json:"held_back"`

	Before Tally  `json:"before"`
	Steps  []Step `json:"steps"`
	// Removed and Caused compare the whole chain with what is shipped. One step may break what the next mends.
	Removed int       `json:"removed"`
	Caused  []Failure `json:"caused"`
	Uncured []Failure `json:"uncured"` // what the whole chain leaves
}

// A Tally counts runs: each kernel has one in each setup.
type Tally struct {
	Passing      int `json:"passing"`
	WrongCode    int `json:"wrong_code"`
	FailedBuilds int `json:"failed_builds"`
	Inconclusive int `json:"inconclusive"`
}

// Failing returns how many runs show a bug.
func (t Tally) Failing() int { return t.WrongCode + t.FailedBuilds }

// A Step is one cure of the chain, against the chain before it.
type Step struct {
	Cure    string `json:"cure"`
	Shipped bool   `json:"shipped,omitempty"` // it was given, not found
	Tally          // after it

	Removed int            `json:"removed"`
	Bugs    map[string]int `json:"bugs"` // behind those, by ID; "" counts the failures that no known bug explains
	// Caused lists the runs that it breaks, and the failed builds that it turns into wrong code.
	Caused []Failure `json:"caused"`
	Cost   *Cost     `json:"cost,omitempty"`
}

// A Failure is one kernel's, in one setup.
type Failure struct {
	Kernel  string          `json:"kernel"`
	Setup   string          `json:"setup"`
	Outcome finding.Outcome `json:"outcome"`

	Bugs     []string `json:"bugs,omitempty"`
	Switches []string `json:"switches,omitempty"` // of IGC's, each of which avoids it
}

// fewestToHalve kernels give each half a few failures to go by.
const fewestToHalve = 40

// Run searches, and reports.
func Run(ctx context.Context, config Config) (*Report, error) {
	var halves [2][]casefile.Kernel
	for i, k := range config.Kernels {
		halves[i%2] = append(halves[i%2], k)
	}
	heldBack := len(config.Kernels) >= fewestToHalve
	if !heldBack {
		halves = [2][]casefile.Kernel{config.Kernels, config.Kernels}
	}
	b := &bench{Config: config, sides: map[runKey]finding.Side{}}
	runs, err := b.runsOf(ctx, halves[0])
	if err != nil {
		return nil, err
	}
	chain, err := b.search(ctx, runs)
	if err != nil {
		return nil, err
	}
	report := &Report{Chain: strings.Join(chain, ","), Searched: len(halves[0]), Reported: len(halves[1]), HeldBack: heldBack, Steps: []Step{}}
	for _, tester := range config.Testers {
		report.Setups = append(report.Setups, setupName(tester))
	}
	if runs, err = b.runsOf(ctx, halves[1]); err != nil {
		return nil, err
	}
	config.Log("measuring the chain on %d kernels", report.Reported)
	if err := b.measure(ctx, report, chain, runs); err != nil {
		return nil, err
	}
	if report.Before.Inconclusive == len(runs) {
		return nil, errors.New("no kernel could be judged: `igcfuzz check` says why")
	}
	return report, nil
}

func setupName(tester *difftest.Tester) string {
	info := tester.Device.Info()
	if info.IGC == nil {
		return info.Spec
	}
	return info.Spec + ", IGC " + info.IGC.Version
}

// without returns a list less one element, and leaves the list alone.
func without(list []string, i int) []string { return slices.Delete(slices.Clone(list), i, i+1) }
