package campaign

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/internal/mutate"
	"github.com/igcfuzz/igcfuzz/kernel"
)

const (
	// searchShare of the time may go on finding out which kernel of a batch reached its new blocks.
	searchShare = 0.08
	maxLeads    = 16
	storeEvery  = 5 * time.Minute
)

// feedback is the ledger's part that keeps the kernels which reach new blocks.
type feedback struct {
	earlier  coverage.Set // what earlier nights reached; it never changes
	kept     []*mutate.Parent
	leads    []lead // the most promising first
	searched time.Duration

	shelf  *database.Shelf // nil without a database
	stored time.Time
}

// A lead is a batch that reached new blocks.
type lead struct {
	cases  []*kernel.Case
	blocks []int
}

func (l lead) promise() float64 { return float64(len(l.blocks)) / float64(len(l.cases)) }

func (c *campaign) openFeedback() {
	if !c.Feedback {
		return
	}
	if c.covered == nil {
		c.log("going on without feedback, which needs coverage")
		return
	}
	c.feedback = &feedback{stored: time.Now()}
	if c.Database == nil {
		return
	}
	shelf, kept := c.Database.Shelf(c.run, c.covered.ID, c.log)
	c.feedback.shelf, c.feedback.earlier = shelf, kept.Blocks
	for _, text := range kept.Kernels {
		parent, err := mutate.ParseParent([]byte(text))
		if err != nil {
			c.log("warning: dropping a kept kernel: %v", err)
			continue
		}
		c.feedback.kept = append(c.feedback.kept, parent)
	}
	if n := len(c.feedback.kept); n > 0 {
		c.log("mutating the kernels that earlier runs kept: %d", n)
	}
}

// storeKept writes to the database now and then, and at the end.
func (l *ledger) storeKept(final bool) error {
	f := l.feedback
	if f == nil || f.shelf == nil || !final && time.Since(f.stored) < storeEvery {
		return nil
	}
	kept := database.Kept{Library: l.covered.ID, Blocks: f.earlier.Union(l.covered.Seen())}
	for _, parent := range f.kept {
		kept.Kernels = append(kept.Kernels, string(parent.Text))
	}
	f.stored = time.Now()
	return f.shelf.Store(kept)
}

// noteLead is called by a chunk's builds.
func (ch *chunk) noteLead(f *feedback, cases []*kernel.Case, blocks []int) {
	if f == nil {
		return
	}
	if blocks = slices.DeleteFunc(blocks, f.earlier.Has); len(blocks) > 0 {
		ch.leads = append(ch.leads, lead{cases, blocks})
		slices.SortStableFunc(ch.leads, func(a, b lead) int { return cmp.Compare(b.promise(), a.promise()) })
		ch.leads = ch.leads[:min(len(ch.leads), maxLeads)]
	}
}

// addLeads puts a chunk's leads first: what is new later in a run is rarer.
func (f *feedback) addLeads(leads []lead) {
	if f != nil {
		f.leads = slices.Concat(leads, f.leads[:min(len(f.leads), maxLeads-len(leads))])
	}
}

// nextLead returns a lead that time allows. One of a single kernel costs nothing.
func (l *ledger) nextLead() task {
	f := l.feedback
	if f == nil {
		return nil
	}
	inBudget := f.searched.Seconds() <= searchShare*l.worked.Seconds()
	i := slices.IndexFunc(f.leads, func(next lead) bool { return inBudget || len(next.cases) == 1 })
	if i < 0 {
		return nil
	}
	next := f.leads[i]
	f.leads = slices.Delete(f.leads, i, i+1)
	return next
}

// run halves the batch, following the most blocks, and keeps the kernel that is left if it reaches any alone.
func (l lead) run(ctx context.Context, c *campaign) error {
	started := time.Now()
	for verified := true; len(l.blocks) > 0 && (len(l.cases) > 1 || !verified); {
		half := l.cases[:(len(l.cases)+1)/2]
		hit := map[int]bool{}
		c.covered.Rearm(l.blocks)
		err := c.tester.WithCoverage(c.covered, func(_ []*kernel.Case, blocks []int) {
			for _, b := range blocks {
				hit[b] = true
			}
		}).BuildTogether(ctx, half)
		c.covered.Disarm(l.blocks)
		if err != nil {
			return err
		}
		rest := slices.DeleteFunc(slices.Clone(l.blocks), func(b int) bool { return hit[b] })
		if verified = 2*len(rest) <= len(l.blocks) || len(l.cases) == 1; verified {
			l = lead{half, slices.DeleteFunc(l.blocks, func(b int) bool { return !hit[b] })}
		} else {
			l = lead{l.cases[len(half):], rest}
		}
	}
	var parent *mutate.Parent
	if len(l.blocks) > 0 {
		parent, _ = mutate.NewParent(l.cases[0]) // one that is too large is not kept
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.feedback
	same := func(kept *mutate.Parent) bool { return bytes.Equal(kept.Text, parent.Text) }
	if f.searched += time.Since(started); parent != nil && !slices.ContainsFunc(f.kept, same) {
		// Chunks hold on to the old list.
		f.kept = slices.Concat(f.kept[max(0, len(f.kept)+1-database.MaxKept):], []*mutate.Parent{parent})
		c.run.Kept++
	}
	return nil
}
