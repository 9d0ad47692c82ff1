package difftest

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A ModuleFailure is a batch that failed in a way that none of its kernels does alone.
type ModuleFailure struct {
	batch.Module                // the kernels as they were compiled
	Sources      []*kernel.Case // each as it was given: another case where it was compiled with flatten on

	// Side is how the same module ends in a fresh compiler process. If that is no failure, the batch
	// owed its own to what the process had compiled before, or to chance.
	Side finding.Side
}

// A failedBatch is a module's sides, and how it ended for one of them.
type failedBatch struct {
	runs     []*sideRun
	launched *sideRun
	side     finding.Side
}

// brokenTogether returns the smallest batch among sides that failed to build, if each of its kernels has built since.
func brokenTogether(runs []*sideRun) (smallest *failedBatch) {
	for _, run := range runs {
		b := run.brokenBatch
		if b == nil || smallest != nil && len(b.runs) >= len(smallest.runs) {
			continue
		}
		if !slices.ContainsFunc(b.runs, func(run *sideRun) bool { return !run.compiles }) {
			smallest = b
		}
	}
	return smallest
}

// runBatch is the tester's, but gives each side the outcome that it has alone, and reports the rest as the module's.
func (s *Stream) runBatch(ctx context.Context, runs []*sideRun) error {
	t := s.tester
	if s.OnModuleFailure == nil {
		return t.runBatch(ctx, runs)
	}
	if err := t.build(ctx, runs); err != nil {
		return err
	}
	for _, run := range runs {
		repeat := t.repeatIfDoubtful
		if run.side.WrongCode() && len(run.batch) > 1 {
			repeat = s.repeatAlone
		}
		if err := repeat(ctx, run); err != nil {
			return err
		}
	}
	broken := brokenTogether(runs)
	for _, run := range runs {
		run.batch, run.brokenBatch = nil, nil // a side may wait for the other, and its neighbours need not
	}
	if broken == nil {
		return nil
	}
	_, err := s.confirmModule(ctx, broken)
	return err
}

// repeatAlone runs again, by itself, a side whose code misbehaved in a batch.
func (s *Stream) repeatAlone(ctx context.Context, run *sideRun) error {
	t, first := s.tester, failedBatch{run.batch, run, run.side}
	t.recompiled.Add(1)
	if _, err := t.attempt(ctx, []*sideRun{run}); err != nil {
		return err
	}
	if run.side.Outcome == finding.Timeout && !run.side.Built {
		return t.repeatIfDoubtful(ctx, run)
	}
	if run.side.Outcome == finding.OK {
		if confirmed, err := s.confirmModule(ctx, &first); confirmed || err != nil {
			return err
		}
	}
	if !t.Device.Info().Emulated {
		run.side = steady(first.side, run.side)
	}
	return nil
}

// confirmModule builds a failed batch again in a fresh process, and reports it.
func (s *Stream) confirmModule(ctx context.Context, b *failedBatch) (confirmed bool, err error) {
	failure := ModuleFailure{Module: batch.Module{Kernels: casesOf(b.runs), Launched: slices.Index(b.runs, b.launched)}}
	for _, run := range b.runs {
		i := slices.IndexFunc(s.waiting, func(p pair) bool { return p.off == run || p.on == run })
		failure.Sources = append(failure.Sources, s.waiting[i].off.c)
	}
	whole, err := failure.Case()
	if err != nil { // the kernels declare one name in two ways, so the module is ours to blame
		failure.Side = unsupported(err)
	} else {
		s.tester.recompiled.Add(1)
		if failure.Side, err = s.tester.Confirm(ctx, whole); err != nil {
			return false, err
		}
	}
	confirmed = failure.Side.Outcome.Fails()
	if !confirmed && b.side.Outcome == finding.Timeout && !b.side.Built {
		return false, nil // it was only slow
	}
	return confirmed, s.OnModuleFailure(failure)
}
