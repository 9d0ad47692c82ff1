package campaign

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
	"github.com/igcfuzz/igcfuzz/kernel"
)

const (
	// recheckEvery passing kernel runs again alone, in case its batch hid a failure.
	recheckEvery = 200
	// drawStep kernels are drawn at a time, and share a run of opt. All of a chunk's would take 50 MB.
	drawStep = 64
	// riskyBatch kernels that are exposed to a known crash share a module. Few of them crash, and each that does
	// has its neighbours built again.
	riskyBatch = 6
)

// A chunk generates and tests a range of the shard's kernels.
type chunk struct {
	finding.Range
	hazards []hazard
	stock   stock
	leads   []lead

	unrepeated int // batches that failed, but not again in a fresh process
}

func (ch *chunk) run(ctx context.Context, c *campaign) error {
	started := time.Now()
	tested, opened, err := ch.test(ctx, c)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, k := range tested {
		if k.tally(&c.run.Counts); k.mutant {
			c.run.Mutants++
		}
	}
	c.feedback.addLeads(ch.leads)
	for _, b := range c.bugs {
		exposed := 1.0 // to a bug found since the chunk began
		if i := slices.IndexFunc(ch.hazards, func(h hazard) bool { return h.bug == b }); i >= 0 {
			exposed = ch.hazards[i].exposed
		}
		b.exposure += exposed * float64(len(tested))
	}
	c.run.Unconfirmed += ch.unrepeated
	c.testing += time.Since(started)
	c.tested, c.failures = c.tested+len(tested), append(c.failures, opened...)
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

// test draws the kernels and tests them. It holds on to none but those that fail.
func (ch *chunk) test(ctx context.Context, c *campaign) (tested []testedKernel, opened []*openFailure, err error) {
	waiting := map[*kernel.Case]*drawnKernel{}
	tester := c.tester.WithCoverage(c.covered, func(cases []*kernel.Case, blocks []int) {
		var batch []*drawnKernel
		for _, built := range cases {
			if d := waiting[built]; d != nil { // else it is a flattened side
				batch = append(batch, d)
			}
		}
		ch.noteBlocks(c.feedback, batch, blocks)
	})
	settle := func(d *drawnKernel, result finding.Result) error {
		delete(waiting, d.c)
		failures, err := c.open(ctx, d.c, d.origin, result)
		tested, opened = append(tested, newTestedKernel(d, result)), append(opened, failures...)
		return err
	}
	testAlone := func(d *drawnKernel) error {
		results, err := tester.CheckAll(ctx, []*kernel.Case{d.c})
		if err != nil {
			return err
		}
		return settle(d, results[0])
	}
	report := func(batched *kernel.Case, result finding.Result) error {
		d := waiting[batched]
		if d.recheck && result.Verdict == finding.Pass {
			return testAlone(d)
		}
		return settle(d, result)
	}
	moduleFailed := func(failure difftest.ModuleFailure) error {
		if !failure.Side.Outcome.Fails() {
			ch.unrepeated++
			return nil
		}
		origins := make([]finding.Origin, len(failure.Sources))
		for i, source := range failure.Sources {
			if origins[i] = waiting[source].origin; source != failure.Kernels[i] {
				origins[i] = rewritten(origins[i], []string{bugs.FlattenName})
			}
		}
		open, err := c.openModule(ctx, failure.Module, origins, failure.Side)
		opened = append(opened, open)
		return err
	}
	wary := tester.WithDevice(tester.Device)
	wary.BatchSize = min(riskyBatch, cmp.Or(tester.BatchSize, riskyBatch))
	stream, riskyStream := tester.NewStream(report), wary.NewStream(report)
	stream.OnModuleFailure, riskyStream.OnModuleFailure = moduleFailed, moduleFailed
	step := drawStep
	if c.tester.Pass != nil { // it may be slow to start, so it gets many at once
		step = usualChunk
	}
	for from := ch.From; from < ch.To; from += step {
		drawn, err := ch.draw(ctx, c, from, min(from+step, ch.To))
		if err != nil {
			return nil, nil, err
		}
		var usual, risky []*kernel.Case
		for _, d := range drawn {
			if waiting[d.c] = d; firstTriggered(d.c, d.risky) == nil {
				usual = append(usual, d.c)
			} else {
				risky = append(risky, d.c)
			}
		}
		if err = stream.Add(ctx, usual); err == nil {
			err = riskyStream.Add(ctx, risky)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if err = stream.Flush(ctx); err == nil {
		err = riskyStream.Flush(ctx)
	}
	return tested, opened, err
}

// draw returns some of the chunk's kernels, ready to run.
func (ch *chunk) draw(ctx context.Context, c *campaign, from, to int) ([]*drawnKernel, error) {
	var seeds []uint64
	for n := from; n < to; n++ {
		seeds = append(seeds, kernelSeed(c.run, n))
	}
	drawn, err := draw(ctx, seeds, c.mask, ch.hazards, ch.stock)
	if err != nil {
		return nil, err
	}
	for i, d := range drawn {
		d.recheck = (from+i)%recheckEvery == 0
		if d.slip != nil {
			c.mu.Lock()
			c.log("warning: skipping a kernel, which is a bug in igcfuzz: %v", d.slip)
			c.mu.Unlock()
		}
		if c.Drawn != nil {
			c.Drawn(d.c)
		}
	}
	if from == ch.From {
		err = c.markInFlight(ch.Range)
	}
	return drawn, err
}

// A retest rebuilds the failures that an earlier invocation had no time to explain.
type retest []finding.Origin

func (r retest) run(ctx context.Context, c *campaign) error {
	var opened []*openFailure
	for _, origin := range r {
		if hasNeighbours(origin) {
			open, err := c.retestModule(ctx, origin)
			if err != nil {
				return err
			}
			if open != nil {
				opened = append(opened, open)
			}
			continue
		}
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
