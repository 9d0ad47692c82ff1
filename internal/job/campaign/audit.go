package campaign

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// auditShare is the part of a campaign's time that may go to reducing repeats.
const auditShare = 0.02

// hitsPerHangAudit is about how many hits of a hang cost as much as one reduction.
const hitsPerHangAudit = 3

// An audit reduces a repeat in full. Recognition goes by constructs and one cure, so a new bug can
// pass for an old one; an audit finds that out, or at times a smaller reproducer.
type audit struct {
	*bug
	repeat *sample
}

// A sample is a repeat that was recognised and not reduced.
type sample struct {
	openFailure // less its Failure
	packed      bugs.PackedFailure
}

func newSample(open *openFailure) *sample {
	s := &sample{*open, open.Pack()}
	s.Failure = bugs.Failure{}
	return s
}

// nextAudit picks the bug with the most hits for its audits. Each audit calls for four times the hits
// of the last. A hang's come sooner and are outside the share: it goes on striking, at great cost,
// until an audit has found the route to steer round.
func (c *catalog) nextAudit(worked time.Duration) task {
	if slices.ContainsFunc(c.bugs, func(b *bug) bool { return b.busy }) {
		return nil
	}
	urgency := func(b *bug) int {
		switch {
		case b.Signature.Symptom == string(finding.Timeout):
			return b.hits / (hitsPerHangAudit * (b.audits + 1))
		case c.auditing.Seconds() > auditShare*worked.Seconds():
			return 0
		}
		return b.hits >> (2 * b.audits)
	}
	var due *bug
	for _, b := range c.bugs {
		if b.sample != nil && urgency(b) > 0 && (due == nil || urgency(b) > urgency(due)) {
			due = b
		}
	}
	if due == nil {
		return nil
	}
	next := audit{due, due.sample}
	due.busy, due.sample = true, nil
	return next
}

func (a audit) run(ctx context.Context, c *campaign) error {
	started := time.Now()
	open := a.repeat.openFailure
	var err error
	if open.Failure, err = a.repeat.packed.Unpack(); err != nil {
		return err
	}
	f, err := bugs.Reducer{Tester: c.tester}.Investigate(ctx, open.Failure)
	actual := a.bug
	if err == nil {
		actual, err = c.record(ctx, f, &open)
	}
	if err != nil && !errors.Is(err, bugs.ErrNotReproduced) {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if actual != a.bug && c.run.Hits[a.ID] > 1 {
		c.run.Hits[a.ID]--
	}
	a.busy, c.auditing = false, c.auditing+time.Since(started)
	return nil
}
