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

// A failedBatch is a module's trials, and how it ended for one of them.
type failedBatch struct {
	trials   []*trial
	launched *trial
	side     finding.Side
}

// brokenTogether returns the smallest batch among trials that failed to build, if each of its kernels has built since.
func brokenTogether(trials []*trial) (smallest *failedBatch) {
	for _, tr := range trials {
		b := tr.brokenBatch
		if b == nil || smallest != nil && len(b.trials) >= len(smallest.trials) {
			continue
		}
		if !slices.ContainsFunc(b.trials, func(tr *trial) bool { return !tr.compiles }) {
			smallest = b
		}
	}
	return smallest
}

// runBatch is the tester's, but gives each trial the outcome that it has alone, and reports the rest as the module's.
func (s *Stream) runBatch(ctx context.Context, trials []*trial) error {
	t := s.tester
	if s.OnModuleFailure == nil {
		return t.runBatch(ctx, trials)
	}
	if err := t.build(ctx, trials); err != nil {
		return err
	}
	for _, tr := range trials {
		repeat := t.repeatIfDoubtful
		if tr.side.WrongCode() && len(tr.batch) > 1 {
			repeat = s.repeatAlone
		}
		if err := repeat(ctx, tr); err != nil {
			return err
		}
	}
	broken := brokenTogether(trials)
	for _, tr := range trials {
		tr.batch, tr.brokenBatch = nil, nil // a trial may wait for its other side, and its neighbours need not
	}
	if broken == nil {
		return nil
	}
	_, err := s.confirmModule(ctx, broken)
	return err
}

// repeatAlone runs again, by itself, a trial whose code misbehaved in a batch.
func (s *Stream) repeatAlone(ctx context.Context, tr *trial) error {
	t, first := s.tester, failedBatch{tr.batch, tr, tr.side}
	t.recompiled.Add(1)
	if _, err := t.attempt(ctx, []*trial{tr}); err != nil {
		return err
	}
	if tr.side.Outcome == finding.Timeout && !tr.side.Built {
		return t.repeatIfDoubtful(ctx, tr)
	}
	if tr.side.Outcome == finding.OK {
		if confirmed, err := s.confirmModule(ctx, &first); confirmed || err != nil {
			return err
		}
	}
	if !t.Device.Info().Emulated {
		tr.side = steady(first.side, tr.side)
	}
	return nil
}

// confirmModule builds a failed batch again in a fresh process, and reports it.
func (s *Stream) confirmModule(ctx context.Context, b *failedBatch) (confirmed bool, err error) {
	failure := ModuleFailure{Module: batch.Module{Kernels: casesOf(b.trials), Launched: slices.Index(b.trials, b.launched)}}
	for _, tr := range b.trials {
		i := slices.IndexFunc(s.waiting, func(p pair) bool { return p.off == tr || p.on == tr })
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
