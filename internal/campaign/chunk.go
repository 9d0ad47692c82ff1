package campaign

import (
	"context"
	"regexp"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/recipe"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

const (
	// recheckEvery passing kernel runs again alone, in case its batch hid a failure.
	recheckEvery = 200
	// maxReasons bounds the table of reasons for inconclusive verdicts.
	maxReasons = 50
)

// A chunk generates and tests a range of the shard's kernels.
type chunk struct {
	finding.Range
	hazards []hazard
}

func (ch chunk) run(ctx context.Context, c *campaign) error {
	var seeds []uint64
	for n := ch.From; n < ch.To; n++ {
		seeds = append(seeds, kernelSeed(c.run, n))
	}
	drafts, err := draw(ctx, seeds, c.mask, ch.hazards)
	if err != nil {
		return err
	}
	if err := c.markInFlight(ch.Range); err != nil {
		return err
	}
	results, err := c.test(ctx, drafts, ch.From)
	if err != nil {
		return err
	}
	var opened []*openFailure
	for i, d := range drafts {
		failures, err := c.open(ctx, d.c, d.origin, results[i])
		if err != nil {
			return err
		}
		opened = append(opened, failures...)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	for i, d := range drafts {
		tally(&c.run.Counts, d, results[i])
	}
	for _, b := range c.bugs {
		exposed := 1.0 // to a bug found since the chunk began
		if i := slices.IndexFunc(ch.hazards, func(h hazard) bool { return h.bug == b }); i >= 0 {
			exposed = ch.hazards[i].exposed
		}
		b.exposure += exposed * float64(len(drafts))
	}
	c.tested, c.failures = c.tested+len(drafts), append(c.failures, opened...)
	c.run.Done = withRange(c.run.Done, ch.Range)
	c.run.InFlight = slices.DeleteFunc(c.run.InFlight, func(r finding.Range) bool { return r == ch.Range })
	return nil
}

// markInFlight notes on disk what a real device is about to run, in case it takes the host down.
func (c *campaign) markInFlight(r finding.Range) error {
	if !c.real {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.run.InFlight = append(c.run.InFlight, r)
	return c.checkpoint()
}

// test returns the verdict on each draft. Those likely to break a batch are compiled alone.
func (c *campaign) test(ctx context.Context, drafts []*draft, first int) ([]finding.Result, error) {
	alone := make([]bool, len(drafts))
	var together []*kernel.Case
	for i, d := range drafts {
		if c.Drawn != nil {
			c.Drawn(d.c)
		}
		if alone[i] = firstTriggered(d.c, d.risky) != nil; !alone[i] {
			together = append(together, d.c)
		}
	}
	batched, err := c.tester.CheckAll(ctx, together)
	if err != nil {
		return nil, err
	}
	results := make([]finding.Result, len(drafts))
	for i, d := range drafts {
		if !alone[i] {
			results[i], batched = batched[0], batched[1:]
		}
		if alone[i] || results[i].Verdict == finding.Pass && (first+i)%recheckEvery == 0 {
			lone, err := c.tester.CheckAll(ctx, []*kernel.Case{d.c})
			if err != nil {
				return nil, err
			}
			results[i] = lone[0]
		}
	}
	return results, nil
}

// particulars are the parts of a reason that differ from kernel to kernel: numbers, and the instruction that the emulator quotes.
var particulars = regexp.MustCompile(`\b(0x[0-9a-fA-F]+|\d+)\b|\bL\d+: .*`)

func tally(counts *finding.Counts, d *draft, result finding.Result) {
	counts.Kernels++
	counts.Instructions += minimize.Measure(d.c).Instructions
	counts.Verdicts[result.Verdict]++
	if d.steered {
		counts.Steered++
	}
	if result.Verdict == finding.Inconclusive {
		reason := particulars.ReplaceAllString(result.Reason, "N")
		if _, listed := counts.Inconclusive[reason]; !listed && len(counts.Inconclusive) >= maxReasons {
			reason = "other reasons"
		}
		counts.Inconclusive[reason]++
	}
	reached := result.Off.Built || result.Off.Outcome.Fails() && !result.Off.Outcome.InTranslation()
	for _, name := range d.used.Names() {
		n := counts.Features[name]
		n.Generated++
		if reached {
			n.Reached++
		}
		counts.Features[name] = n
	}
}

// A retest rebuilds the failures that an earlier invocation had no time to explain.
type retest []finding.Origin

func (r retest) run(ctx context.Context, c *campaign) error {
	var opened []*openFailure
	for _, origin := range r {
		rebuilt, err := recipe.Rebuild(ctx, origin)
		if err != nil {
			return err
		}
		result, err := c.tester.Check(ctx, rebuilt)
		if err != nil {
			return err
		}
		failures, err := c.open(ctx, rebuilt, origin, result)
		if err != nil {
			return err
		}
		opened = append(opened, failures...)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failures, c.resumed = append(c.failures, opened...), nil
	return nil
}
