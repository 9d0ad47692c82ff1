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
	"github.com/igcfuzz/igcfuzz/internal/novelty"
	"github.com/igcfuzz/igcfuzz/kernel"
)

const (
	// searchShare of the time may go on checking that a kernel reaches its batch's new blocks.
	searchShare = 0.02
	maxLeads    = 16
	storeEvery  = 5 * time.Minute
	// longForFeedback is the budget from which it is the default. Rare constructs fail twice as often, and early
	// in a campaign those failures take most of the time.
	longForFeedback = time.Hour
)

// feedback is the ledger's part that learns from new blocks, and keeps the kernels which reach them.
type feedback struct {
	earlier  coverage.Set // what earlier nights reached; it never changes
	model    *novelty.Model
	kept     []*mutate.Parent
	leads    []lead // the most promising first
	searched time.Duration

	shelf  *database.Shelf // nil without a database
	stored time.Time
}

// A lead is the new blocks of a batch, and the kernel in it that most was expected of.
type lead struct {
	suspect *kernel.Case
	blocks  []int
	share   float64 // of them that it is likely to reach
	alone   bool
}

func (l lead) promise() float64 { return l.share * float64(len(l.blocks)) }

func (c *campaign) openFeedback() {
	if c.Feedback == Never || c.Feedback == IfLong && (c.run.Count > 0 || c.run.Duration < longForFeedback.Seconds() || c.covered == nil) {
		return
	}
	if c.covered == nil {
		c.log("going on without feedback, which needs coverage")
		return
	}
	c.feedback = &feedback{model: novelty.New(novelty.State{}), stored: time.Now()}
	if c.Database == nil {
		return
	}
	shelf, kept := c.Database.Shelf(c.run, c.covered.ID, c.log)
	c.feedback.shelf, c.feedback.earlier, c.feedback.model = shelf, kept.Blocks, novelty.New(kept.Novelty)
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
	kept := database.Kept{Library: l.covered.ID, Blocks: f.earlier.Union(l.covered.Seen()), Novelty: f.model.Learned()}
	for _, parent := range f.kept {
		kept.Kernels = append(kept.Kernels, string(parent.Text))
	}
	f.stored = time.Now()
	return f.shelf.Store(kept)
}

// noteBlocks is called by a chunk's builds that reach new blocks.
func (ch *chunk) noteBlocks(f *feedback, batch []*drawnKernel, blocks []int) {
	if f == nil || len(batch) == 0 {
		return
	}
	if blocks = slices.DeleteFunc(blocks, f.earlier.Has); len(blocks) == 0 {
		return
	}
	stakes, total := make([]novelty.Stake, len(batch)), 0.0
	for i, d := range batch {
		stakes[i], total = d.stake, total+d.stake.Total
	}
	f.model.Reward(stakes, len(blocks))
	suspect := slices.MaxFunc(batch, func(a, b *drawnKernel) int { return cmp.Compare(a.stake.Total, b.stake.Total) })
	ch.leads = append(ch.leads, lead{suspect.c, blocks, suspect.stake.Total / total, len(batch) == 1})
	slices.SortStableFunc(ch.leads, func(a, b lead) int { return cmp.Compare(b.promise(), a.promise()) })
	ch.leads = ch.leads[:min(len(ch.leads), maxLeads)]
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
	i := slices.IndexFunc(f.leads, func(next lead) bool { return inBudget || next.alone })
	if i < 0 {
		return nil
	}
	next := f.leads[i]
	f.leads = slices.Delete(f.leads, i, i+1)
	return next
}

// run keeps the suspect if it reaches any of the blocks alone.
func (l lead) run(ctx context.Context, c *campaign) error {
	started, reaches := time.Now(), l.alone
	if !reaches {
		c.covered.Rearm(l.blocks)
		_, err := c.tester.WithCoverage(c.covered, func(_ []*kernel.Case, blocks []int) {
			reaches = slices.ContainsFunc(blocks, func(b int) bool { return slices.Contains(l.blocks, b) })
		}).BuildAlone(ctx, l.suspect)
		c.covered.Disarm(l.blocks)
		if err != nil {
			return err
		}
	}
	var parent *mutate.Parent
	if reaches {
		parent, _ = mutate.NewParent(l.suspect) // one that is too large is not kept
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
