package campaign

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
)

// recordEvery is how stale a database's counts may be. Findings go into it at once.
const recordEvery = 30 * time.Second

// joinDatabase takes the known bugs from the database and, in a new run, the work that earlier nights left.
func (c *campaign) joinDatabase(ctx context.Context, resumed bool) {
	before := c.Database.Before(c.run)
	c.Known = append(before.Known(!c.NoBuiltinKnown), c.Known...)
	c.recorder = c.Database.NewRecorder(c.run)
	if resumed {
		return
	}
	c.run.TakenUp = before.Unexplained(c.run)
	for _, origin := range c.run.TakenUp {
		if _, err := recipe.Rebuild(ctx, origin); err != nil {
			c.log("warning: dropping a failure that an earlier night left unexplained: %v", err)
		} else {
			c.resumed = append(c.resumed, origin)
		}
	}
	if n := len(c.resumed); n > 0 {
		c.log("taking up the failures that earlier nights left unexplained: %d", n)
	}
}

// A continuation takes up a reduction that an earlier night cut short.
type continuation struct {
	*bug
	witness *finding.Finding
}

// needsReducing reports whether every witness of a bug was cut short.
func needsReducing(f *finding.Finding) bool {
	return !slices.ContainsFunc(bugs.Witnesses(f), func(w *finding.Finding) bool { return !w.CutShort })
}

func (l *ledger) nextContinuation() task {
	for _, b := range l.bugs {
		if b.unreduced && !b.busy {
			b.unreduced, b.busy = false, true
			return continuation{b, b.Finding}
		}
	}
	return nil
}

func (t continuation) run(ctx context.Context, c *campaign) error {
	opened, err := c.open(ctx, t.witness.Case, finding.Origin{}, t.witness.Result)
	var f *finding.Finding
	if err == nil && len(opened) > 0 && opened[0].harmful == nil {
		f, err = bugs.Reducer{Tester: c.tester}.Investigate(ctx, opened[0].Failure)
	}
	if err != nil && !errors.Is(err, bugs.ErrNotReproduced) {
		return err
	}
	c.mu.Lock()
	if t.busy = false; f == nil {
		c.mu.Unlock()
		return nil
	}
	f.ReducedFrom, f.Origin = bugs.CaseKey(t.witness.Case), t.witness.Origin
	c.log("took the reduction of %s further", t.ID)
	c.edition++
	return c.saveAndUnlock(ctx, t.bug, bugs.WithLead(t.Finding, f))
}
