package minimize

import (
	"context"
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A Predicate says which candidates still show what the caller is after, with one answer for each.
// Every candidate is valid, defined, filled (see oracle.Fill), new, and strictly smaller than the
// best case so far. The predicate must not change them.
type Predicate func(ctx context.Context, candidates []*kernel.Case) (holds []bool, err error)

// Options tune Minimize. The zero value suits a miscompile.
type Options struct {
	// BatchSize is the most candidates that one call of the predicate gets; 0 means 16.
	// With 1, for predicates that gain nothing from a batch, the search bisects instead of fanning out.
	BatchSize int

	// MaxCandidates ends the search once the predicate has seen so many; 0 means no limit.
	MaxCandidates int

	// AllowNoOutput admits candidates that write no defined byte, which is enough to crash a compiler.
	AllowNoOutput bool

	// AllowUndefined admits a case and candidates that the oracle cannot run, for a failure that needs no
	// run. They are valid, but neither defined nor filled.
	AllowUndefined bool

	// OnImprove, if set, is called with each new best case. It must not change the case.
	OnImprove func(*kernel.Case)
}

const defaultBatchSize = 16

// Stats says what a search cost.
type Stats struct {
	Calls        int  // calls of the predicate
	Candidates   int  // candidates that the predicate saw
	Rejected     int  // candidates kept from it: invalid, undefined, without output or no smaller
	Cached       int  // candidates kept from it because it had seen them
	Improvements int  // times that the best case changed
	Exhausted    bool // MaxCandidates ended the search early
}

// Minimize returns the smallest case that it can reach from c and for which holds is true.
// It takes on trust that holds is true of c, which must be valid and defined, and does not change c.
// With an error, which includes cancellation, it still returns the best case so far.
func Minimize(ctx context.Context, c *kernel.Case, holds Predicate, options Options) (*kernel.Case, Stats, error) {
	if options.BatchSize < 0 || options.MaxCandidates < 0 {
		return c, Stats{}, errors.New("minimize: BatchSize and MaxCandidates must not be negative")
	}
	if options.BatchSize == 0 {
		options.BatchSize = defaultBatchSize
	}
	if err := c.Validate(); err != nil {
		return c, Stats{}, fmt.Errorf("cannot minimize an invalid case: %w", err)
	}
	result, err := oracle.Run(c, oracle.Options{SubGroupSize: oracle.AnySubGroupSize})
	if err != nil && options.AllowUndefined {
		result = new(oracle.Result)
	} else if err != nil {
		return c, Stats{}, fmt.Errorf("cannot minimize a case that the oracle cannot run: %w", err)
	}
	s := newSearch(&state{Case: c, rank: rankOf(c), steps: result.Steps, races: result.EqualRace != ""}, holds, options)
	err = s.run(ctx)
	return s.best.Case, s.stats, err
}
