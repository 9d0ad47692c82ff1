package campaign

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/runner"
)

// blocksFile holds the map's ID and then the set of blocks reached, so that a resumed run counts on.
const blocksFile = "coverage.bin"

// When says in which campaigns coverage is measured, or fed back.
type When int

// The choices.
const (
	Never When = iota
	Always
	// IfLong spares a short campaign the start-up, which is seconds on a library's first use. A resumed one goes on as it began.
	IfLong
)

func (m When) wanted(run *finding.Run) bool {
	long := (run.Count == 0 || run.Count >= DefaultCount) && (run.Duration == 0 || run.Duration >= 60)
	return m == Always || m == IfLong && (run.Coverage != nil || long && run.Kernels == 0)
}

// openCoverage starts measuring, or says why it cannot.
func (c *campaign) openCoverage(ctx context.Context) {
	if !c.Coverage.wanted(c.run) {
		return
	}
	m, err := runner.OpenCoverage(ctx, c.Tester.Device)
	if err != nil {
		if ctx.Err() == nil {
			c.log("going on without coverage: %v", err)
		}
		return
	}
	data, err := os.ReadFile(filepath.Join(c.out, blocksFile))
	if n := len(m.ID); len(data) == n+len(m.Seen()) && string(data[:n]) == m.ID {
		m.Add(data[n:])
	} else if c.run.Coverage != nil || !errors.Is(err, fs.ErrNotExist) {
		c.log("warning: coverage is counted anew, since %s is missing, damaged or of another library", blocksFile)
		c.run.Coverage = nil
	}
	c.covered = m
}

func (l *ledger) closeCoverage() {
	if l.covered != nil {
		l.covered.Close()
	}
}

// saveCoverage brings the run's figures up to date.
func (l *ledger) saveCoverage() error {
	if l.covered == nil {
		return nil
	}
	if l.run.Coverage == nil {
		l.run.Coverage = new(finding.Coverage)
	}
	figures, now := l.run.Coverage, l.covered.Reached()
	grew := now.Blocks != figures.Blocks
	notePoint(figures, l.covered.Total, finding.CoveragePoint{
		Seconds: math.Round(l.seconds()*10) / 10, Kernels: l.run.Kernels, Functions: now.Functions, Blocks: now.Blocks,
	})
	if !grew {
		return nil
	}
	return renameio.WriteFile(filepath.Join(l.out, blocksFile), append([]byte(l.covered.ID), l.covered.Seen()...), 0o666, renameio.WithTempDir(l.out))
}

// notePoint spaces the points ever wider, so that a night has about a hundred.
func notePoint(figures *finding.Coverage, total coverage.Count, now finding.CoveragePoint) {
	const spacing = 1.08
	points := figures.Points
	if n := len(points); n >= 2 && points[n-1].Seconds <= spacing*points[n-2].Seconds {
		points = slices.Clip(points[:n-1])
	}
	*figures = finding.Coverage{
		Functions: now.Functions, Blocks: now.Blocks, TotalFunctions: total.Functions, TotalBlocks: total.Blocks,
		Points: append(points, now),
	}
}
