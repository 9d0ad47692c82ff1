package campaign

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/triage"
)

// auditShare is the part of a campaign's time that may go to reducing repeats.
const auditShare = 0.03

// An audit reduces a repeat in full. Recognition goes by constructs and one cure, so a new bug can
// pass for an old one; an audit finds that out, or at times a smaller reproducer.
type audit struct {
	*bug
	failure *openFailure
}

// nextAudit picks the bug with the most hits for its audits. Each audit calls for four times the hits of the last.
func (c *catalog) nextAudit(worked time.Duration) task {
	if c.auditing.Seconds() > auditShare*worked.Seconds() || slices.ContainsFunc(c.bugs, func(b *bug) bool { return b.busy }) {
		return nil
	}
	var due *bug
	urgency := func(b *bug) int { return b.hits >> (2 * b.audits) }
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
	f, err := triage.Reducer{Tester: c.tester}.Investigate(ctx, a.failure.Failure)
	actual := a.bug
	if err == nil {
		actual, err = c.record(ctx, f, a.failure)
	}
	if err != nil && !errors.Is(err, triage.ErrNotReproduced) {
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
