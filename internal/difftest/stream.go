package difftest

import (
	"context"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Stream is CheckAll for cases that come a few at a time. It builds each batch as soon as that is
// full, and lets go of a case once it has reported it. It is for one goroutine.
type Stream struct {
	// OnModuleFailure, if set, is told of each failure that a batch has and its kernels alone do not,
	// before those are reported. Their results are then the ones that they have alone.
	OnModuleFailure func(ModuleFailure) error

	tester  *Tester
	report  func(*kernel.Case, finding.Result) error
	queue   batch.Queue[*sideRun]
	waiting []pair
}

// NewStream returns a stream that calls report once for each case, in no set order.
func (t *Tester) NewStream(report func(*kernel.Case, finding.Result) error) *Stream {
	return &Stream{tester: t, report: report, queue: batch.Queue[*sideRun]{Size: t.batchSize()}}
}

// Add takes more cases, and tests the batches that they fill.
func (s *Stream) Add(ctx context.Context, cases []*kernel.Case) error {
	pairs, err := s.tester.pairUp(ctx, newBatchRuns(cases))
	if err != nil {
		return err
	}
	s.waiting = append(s.waiting, pairs...)
	for _, run := range toRun(pairs) {
		if err := s.runBatch(ctx, s.queue.Add(run, run.c)); err != nil {
			return err
		}
	}
	return s.reportFinished()
}

// Flush tests the cases that still wait.
func (s *Stream) Flush(ctx context.Context) error {
	for rest := s.queue.Next(); rest != nil; rest = s.queue.Next() {
		if err := s.runBatch(ctx, rest); err != nil {
			return err
		}
		if err := s.reportFinished(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stream) reportFinished() error {
	for _, p := range s.waiting {
		if p.finished() {
			if err := s.report(p.off.c, p.result()); err != nil {
				return err
			}
		}
	}
	s.waiting = slices.DeleteFunc(s.waiting, pair.finished)
	return nil
}
