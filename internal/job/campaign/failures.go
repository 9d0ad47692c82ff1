package campaign

import (
	"context"
	"errors"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

// An openFailure is a failing kernel that no bug explains yet.
type openFailure struct {
	bugs.Failure
	origin finding.Origin // of the kernel as it was tested
	size   int

	// harmful is the verdict on a kernel that hangs or faults a real device, and must not run again.
	harmful *finding.Result

	counted []*bug
	edition int // of the catalog that failed to explain it; -1 before the first try
	busy    bool
}

// fullOrigin returns the origin of the case as it fails now.
func (open *openFailure) fullOrigin() *finding.Origin {
	return new(rewritten(open.origin, open.Rewrites))
}

func rewritten(origin finding.Origin, rewrites []string) finding.Origin {
	full := finding.Origin{Seed: origin.Seed, Features: origin.Features, Mutant: origin.Mutant, Rewrites: slices.Concat(origin.Rewrites, rewrites)}
	for _, neighbour := range origin.Before {
		full.Before = append(full.Before, rewritten(neighbour, rewrites))
	}
	for _, neighbour := range origin.After {
		full.After = append(full.After, rewritten(neighbour, rewrites))
	}
	return full
}

// open returns what is to be explained about a kernel.
func (c *campaign) open(ctx context.Context, tested *kernel.Case, origin finding.Origin, result finding.Result) ([]*openFailure, error) {
	if !result.Verdict.Fails() {
		return nil, nil
	}
	if c.real && bugs.Harmful(result) {
		return []*openFailure{{Failure: bugs.Failure{Case: tested}, origin: origin, harmful: &result}}, nil
	}
	flattened := tested
	if result.On.Outcome.Fails() {
		rewritten, err := c.tester.Flattened(ctx, tested)
		if err != nil || rewritten[0].Err != nil {
			return nil, err
		}
		flattened = rewritten[0].Case
	}
	var opened []*openFailure
	for _, failure := range bugs.Failures(tested, flattened, result) {
		opened = append(opened, &openFailure{Failure: failure, origin: origin, size: minimize.Measure(tested).Instructions, edition: -1})
	}
	return opened, nil
}

// nextTriage tries the known explanations on all that wait, and only then reduces the smallest.
func (l *ledger) nextTriage() task {
	var stale []*openFailure
	var smallest *openFailure
	for _, open := range l.failures {
		switch {
		case open.busy:
		case open.edition != l.edition && open.harmful == nil:
			open.busy, stale = true, append(stale, open)
		case smallest == nil || open.size < smallest.size:
			smallest = open
		}
	}
	if len(stale) > 0 {
		return recognition{stale, l.findings(), l.edition}
	}
	if smallest == nil {
		return nil
	}
	smallest.busy = true
	return investigation{smallest, l.findings()}
}

func (l *ledger) close(open *openFailure) {
	l.failures = slices.DeleteFunc(l.failures, func(other *openFailure) bool { return other == open })
}

// A recognition explains failures by the bugs of one edition of the catalog.
type recognition struct {
	failures []*openFailure
	bugs     []*finding.Finding
	edition  int
}

func (r recognition) run(ctx context.Context, c *campaign) error {
	failures := make([]bugs.Failure, len(r.failures))
	for i, open := range r.failures {
		failures[i] = open.Failure
	}
	explanations, err := bugs.Recognize(ctx, c.tester, failures, r.bugs)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, open := range r.failures {
		explanation := explanations[i]
		for _, f := range explanation.Bugs {
			b := c.byID(f.ID)
			c.countHit(b, open)
			if explanation.Rest == nil && len(explanation.Bugs) == 1 && (b.sample == nil || open.size < b.sample.size) {
				b.sample = newSample(open)
			}
		}
		if explanation.Rest == nil {
			c.close(open)
		} else {
			open.Failure, open.edition, open.busy = *explanation.Rest, r.edition, false
		}
	}
	return nil
}

// An investigation reduces a failure that no bug explains.
type investigation struct {
	*openFailure
	bugs []*finding.Finding
}

func (in investigation) run(ctx context.Context, c *campaign) error {
	var f *finding.Finding
	var err error
	if in.harmful != nil {
		f, err = bugs.IdentifyWithoutRunning(ctx, c.tester, in.Case, *in.harmful)
	} else {
		f, err = bugs.Reducer{Tester: c.tester, Avoid: in.bugs}.Investigate(ctx, in.Failure)
	}
	unrepeated := errors.Is(err, bugs.ErrNotReproduced)
	var rest *bugs.Failure
	if err == nil {
		rest, err = in.recordAndRetest(ctx, c, f)
	}
	if err != nil && !unrepeated {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if unrepeated {
		c.run.Unconfirmed++
	}
	if rest == nil {
		c.close(in.openFailure)
	} else {
		in.Failure, in.edition, in.busy = *rest, -1, false
	}
	return nil
}

// recordAndRetest records a finding, and returns how the kernel fails with that bug cured, if it does.
func (in investigation) recordAndRetest(ctx context.Context, c *campaign, f *finding.Finding) (*bugs.Failure, error) {
	asFound, before := *f, len(in.counted)
	if _, err := c.record(ctx, f, in.openFailure); err != nil {
		return nil, err
	}
	if repeat := len(in.counted) == before; repeat || in.harmful != nil || f.Signature.Cure == "" {
		return nil, nil
	}
	explanations, err := bugs.Recognize(ctx, c.tester, []bugs.Failure{in.Failure}, []*finding.Finding{&asFound})
	if err != nil || len(explanations[0].Bugs) == 0 {
		return nil, err
	}
	return explanations[0].Rest, nil
}
