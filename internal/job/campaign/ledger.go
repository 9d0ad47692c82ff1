package campaign

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
)

const checkpointEvery = 2 * time.Second

// The ledger is all that workers share: which kernels are done, which failures wait, and the bugs.
type ledger struct {
	out      string
	log      func(format string, args ...any)
	progress func(Progress)
	jobs     int

	started  time.Time
	duration time.Duration // for this invocation; 0 means no limit
	before   float64       // seconds that earlier invocations took

	mu       sync.Mutex
	changed  *sync.Cond
	run      *finding.Run
	claimed  []finding.Range // done, or being tested
	tested   int             // kernels, in this invocation
	testing  time.Duration   // that they took
	busy     int             // workers
	worked   time.Duration   // by all of them together
	failures []*openFailure  // waiting, or being looked into
	resumed  []finding.Origin
	saved    time.Time

	recorder *database.Recorder // nil without a database
	recorded time.Time

	covered  *coverage.Map // nil without coverage
	feedback *feedback     // nil without

	catalog
}

func newLedger(config Config, dir *directory, run *finding.Run) *ledger {
	l := &ledger{
		out: dir.path, log: config.Log, progress: config.Progress, jobs: config.Jobs,
		started: time.Now(), before: run.Seconds, run: run, resumed: run.Pending,
	}
	l.changed = sync.NewCond(&l.mu)
	if run.PendingHits == nil {
		run.PendingHits = map[uint64][]string{}
	}
	if l.log == nil {
		l.log = func(string, ...any) {}
	}
	if run.Duration > 0 {
		l.duration = max(time.Duration((run.Duration-run.Seconds)*float64(time.Second)), time.Nanosecond)
	}
	for _, f := range dir.findings {
		l.bugs = append(l.bugs, &bug{Finding: f, saved: true, unfinished: manifest.Load(dir.path, f) == nil, audits: 1, hits: 1, exposure: 1})
		l.noteDiscovery(f.ID)
	}
	return l
}

// begin gives up on the kernels that were on a real device when the last invocation died, and
// writes the first checkpoint.
func (l *ledger) begin() error {
	run := l.run
	l.log("seed %d, shard %s, writing to %s", run.Seed, shardName(run), l.out)
	for _, r := range run.InFlight {
		l.log("skipping seeds %d to %d of this shard: one of them may have hung the device", kernelSeed(run, r.From), kernelSeed(run, r.To-1))
		run.Done, run.Skipped = withRange(run.Done, r), run.Skipped+r.To-r.From
	}
	run.InFlight, l.claimed = nil, run.Done
	return l.checkpoint()
}

// take returns a worker's next task, or nil when there is no more to do.
func (c *campaign) take(ctx context.Context) task {
	c.mu.Lock()
	defer c.mu.Unlock()
	for ctx.Err() == nil {
		if next := c.nextTask(); next != nil {
			c.busy++
			return next
		}
		if c.busy == 0 {
			break
		}
		c.changed.Wait()
	}
	return nil
}

// nextTask explains what has failed before it tests more, so that nothing piles up.
func (c *campaign) nextTask() task {
	if origins := c.resumed; len(origins) > 0 && c.busy == 0 {
		return retest(origins)
	}
	if next := c.nextCompletion(); next != nil {
		return next
	}
	if next := c.nextAdoption(); next != nil {
		return next
	}
	if next := c.nextTriage(); next != nil {
		return next
	}
	if c.windingDown() {
		return nil
	}
	if next := c.nextContinuation(); next != nil {
		return next
	}
	if next := c.nextAudit(c.worked); next != nil {
		return next
	}
	if next := c.nextLead(); next != nil {
		return next
	}
	limit := math.MaxInt
	if c.run.Count > 0 {
		limit = share(c.run)
	}
	r, ok := firstGap(c.claimed, c.chunkSize(limit), limit)
	if !ok {
		return nil
	}
	c.claimed = withRange(c.claimed, r)
	next := &chunk{Range: r, hazards: c.steering(), stock: stock{seeds: c.Seeds}}
	if c.feedback != nil {
		next.stock.kept, next.stock.model = c.feedback.kept, c.feedback.model
	}
	return next
}

func total(ranges []finding.Range) int {
	n := 0
	for _, r := range ranges {
		n += r.To - r.From
	}
	return n
}

// windingDown reports whether the rest of the time is better spent on the failures in hand.
func (l *ledger) windingDown() bool {
	reserve := min(l.duration/20, 15*time.Second)
	return l.duration > 0 && time.Since(l.started) > l.duration-reserve
}

func (l *ledger) wake() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changed.Broadcast()
}

// release ends a task.
func (l *ledger) release(took time.Duration) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.busy--
	l.worked += took
	l.changed.Broadcast()
	l.report()
	if time.Since(l.saved) < checkpointEvery {
		return nil
	}
	return l.checkpoint()
}

func (l *ledger) report() {
	if l.progress == nil {
		return
	}
	p := Progress{Kernels: l.run.Kernels + l.run.Skipped, Total: share(l.run), Elapsed: time.Since(l.started), Duration: l.duration}
	for verdict, n := range l.run.Verdicts {
		if verdict.Fails() {
			p.Failing += n
		}
	}
	result := Result{Findings: l.savedFindings()}
	p.Findings, p.New = len(result.Findings), result.NewFindings()
	l.progress(p)
}

func (l *ledger) seconds() float64 { return l.before + time.Since(l.started).Seconds() }

// checkpoint writes the summary, which says all that a resumed run needs. Counts, hits and the
// kernels done change together, so a kernel is counted once however the run ends.
func (l *ledger) checkpoint() error {
	l.run.Seconds, l.saved = math.Round(l.seconds()*10)/10, time.Now()
	l.run.Pending = slices.Clone(l.resumed)
	for _, open := range l.failures {
		same := func(o finding.Origin) bool {
			return o.Seed == open.origin.Seed && hasNeighbours(o) == hasNeighbours(open.origin)
		}
		if !slices.ContainsFunc(l.run.Pending, same) {
			l.run.Pending = append(l.run.Pending, open.origin)
		}
	}
	maps.DeleteFunc(l.run.PendingHits, func(seed uint64, _ []string) bool {
		return !slices.ContainsFunc(l.run.Pending, func(o finding.Origin) bool { return o.Seed == seed })
	})
	if err := errors.Join(l.saveCoverage(), l.storeKept(false)); err != nil {
		return err
	}
	if err := finding.Summarize(l.run).Save(l.out); err != nil || l.recorder == nil || time.Since(l.recorded) < recordEvery {
		return err
	}
	l.recorded = time.Now()
	return l.recorder.Record(l.savedFindings())
}

// finish writes the final state. After an orderly stop, the kernels in flight are no suspects.
func (l *ledger) finish(orderly bool) (*Result, error) {
	if orderly {
		l.run.InFlight = nil
	}
	l.recorded = time.Time{}
	err := l.checkpoint()
	result := &Result{Summary: finding.Summarize(l.run), Findings: l.savedFindings()}
	for _, f := range result.Findings {
		f.Hits = max(l.run.Hits[f.ID], 1)
		if err == nil {
			err = f.Save(l.out)
		}
	}
	return result, errors.Join(err, l.storeKept(true))
}

func (l *ledger) noteDiscovery(id string) {
	if !slices.ContainsFunc(l.run.Discoveries, func(d finding.Discovery) bool { return d.ID == id }) {
		l.run.Discoveries = append(l.run.Discoveries, finding.Discovery{ID: id, Seconds: math.Round(l.seconds()*10) / 10, Kernels: l.run.Kernels})
	}
}
