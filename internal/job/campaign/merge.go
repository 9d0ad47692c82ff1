package campaign

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// Merge joins campaign directories into out, which must be new or empty. Each bug becomes one
// finding, under the ID that it had first, and a run that several directories hold is counted once.
func Merge(paths []string, out string, warn Warn) (*Result, error) {
	var runs []*finding.Run
	var parts []*Result
	var found []*storedFinding
	for _, path := range paths {
		part, err := Salvage(path, warn)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		for _, f := range part.Findings {
			found = append(found, &storedFinding{f, filepath.Join(path, finding.FindingsDir, f.ID), part, firstSeen(part.Runs, f)})
		}
	}
	merged, renamed := joinFindings(found)
	for i, part := range parts {
		for _, run := range part.Runs {
			rename(run, renamed)
			var err error
			if runs, err = withRun(runs, run); err != nil {
				return nil, fmt.Errorf("%s: %w", paths[i], err)
			}
		}
	}
	dir, err := openDirectory(out, false)
	if err != nil {
		return nil, err
	}
	defer dir.close()
	slices.SortStableFunc(runs, func(a, b *finding.Run) int { return cmp.Or(cmp.Compare(a.Seed, b.Seed), a.Shard-b.Shard) })
	result := &Result{Summary: finding.Summarize(runs...)}
	for _, f := range merged {
		f.Hits = max(result.Hits[f.ID]+f.Hits, 1)
		if err := os.CopyFS(f.Dir(out), os.DirFS(f.source)); err != nil {
			return nil, err
		}
		if err := f.Save(out); err != nil {
			return nil, err
		}
		result.Findings = append(result.Findings, f.Finding)
	}
	// The summary comes last: without it, a merge that was cut short is not taken for a campaign.
	return result, result.Save(out)
}

type storedFinding struct {
	*finding.Finding
	source string // the directory that holds its reproducer
	part   *Result
	since  time.Time
}

func firstSeen(runs []*finding.Run, f *finding.Finding) (first time.Time) {
	for _, run := range runs {
		if run.Hits[f.ID] > 0 && (first.IsZero() || run.Started.Before(first)) {
			first = run.Started
		}
	}
	return first
}

// joinFindings returns one finding for each bug, with only the hits that no run counts, and each ID's new one.
func joinFindings(found []*storedFinding) (merged []*storedFinding, renamed map[string]string) {
	slices.SortStableFunc(found, func(a, b *storedFinding) int {
		return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.ID, b.ID), cmp.Compare(bugs.Key(a.Finding), bugs.Key(b.Finding)))
	})
	var witnesses []*finding.Finding
	leads := make([]int, len(found))
	for i, f := range found {
		leads[i], witnesses = len(witnesses), append(witnesses, bugs.Witnesses(f.Finding)...)
	}
	groups := bugs.Group(witnesses, func(i, j int) bool { return toldApart(witnesses[i], witnesses[j]) })
	for i, w := range witnesses { // a finding's witnesses all have its ID
		groups.Join(i, slices.IndexFunc(witnesses, func(other *finding.Finding) bool {
			return bugs.HasName(other, w.ID) || bugs.HasName(w, other.ID)
		}))
	}
	renamed, byGroup := map[string]string{}, map[int]*storedFinding{}
	for i, f := range found {
		hits := 0
		if len(f.part.Runs) == 0 {
			hits = f.Hits
		}
		b := byGroup[groups.Of(leads[i])]
		if b == nil {
			b = &storedFinding{Finding: new(*f.Finding), source: f.source}
			byGroup[groups.Of(leads[i])], merged = b, append(merged, b)
		} else {
			hits += b.Hits
			b.absorb(f)
		}
		b.Hits, renamed[f.ID] = hits, b.ID
	}
	slices.SortFunc(merged, func(a, b *storedFinding) int { return cmp.Compare(a.ID, b.ID) })
	return merged, renamed
}

// toldApart reports whether a database has two findings as different bugs, which may be by its user's word.
func toldApart(a, b *finding.Finding) bool {
	return a.Status != "" && b.Status != "" && a.KnownAs != b.KnownAs
}

func (b *storedFinding) absorb(f *storedFinding) {
	// A bug that one shard saw come back is back, though it was known again when a later one began.
	if f.Known && !b.Known && !b.Returned || f.Returned {
		known := *f.Finding
		known.ID, known.Aliases, known.Routes, known.Fallbacks = b.ID, b.Aliases, b.Routes, b.Fallbacks
		b.Finding = bugs.WithIdentity(b.Finding, &known)
	}
	if b.Finding = bugs.WithAliases(bugs.Absorb(b.Finding, f.Finding), f.Finding); b.Case == f.Case {
		b.source = f.source
	}
}

func rename(run *finding.Run, renamed map[string]string) {
	newName := func(id string) string {
		if name, ok := renamed[id]; ok {
			return name
		}
		return id
	}
	hits := map[string]int{}
	for id, n := range run.Hits {
		hits[newName(id)] += n
	}
	run.Hits = hits
	for i, discovery := range run.Discoveries {
		run.Discoveries[i].ID = newName(discovery.ID)
	}
}

// withRun keeps the one that got further of two runs over the same kernels.
func withRun(runs []*finding.Run, run *finding.Run) ([]*finding.Run, error) {
	for i, other := range runs {
		switch {
		case !sameKernels(run, other):
		case run.Shard == other.Shard && run.Shards == other.Shards:
			if run.Kernels > other.Kernels {
				runs[i] = run
			}
			return runs, nil
		case (run.Shard-other.Shard)%gcd(run.Shards, other.Shards) == 0:
			return nil, fmt.Errorf("its shard %s of seed %d has kernels in common with shard %s, which would count them twice",
				shardName(run), run.Seed, shardName(other))
		}
	}
	return append(runs, run), nil
}

// sameKernels reports whether two runs are shards of one campaign.
func sameKernels(a, b *finding.Run) bool {
	x, y := a.Environment, b.Environment
	return a.Seed == b.Seed && a.Mask == b.Mask && x.Setup() == y.Setup() && x.Device.Name == y.Device.Name &&
		x.TranslatorCommand == y.TranslatorCommand && x.Pass == y.Pass
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
