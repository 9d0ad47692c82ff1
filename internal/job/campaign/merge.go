package campaign

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
)

// Merge joins campaign directories into out, which must be new or empty. Each bug becomes one
// finding, and a run that several directories hold is counted once.
func Merge(paths []string, out string, warn Warn) (*Result, error) {
	m := merger{runlessHits: map[string]int{}}
	for _, path := range paths {
		part, err := Salvage(path, warn)
		if err != nil {
			return nil, err
		}
		if err := m.add(path, part); err != nil {
			return nil, err
		}
	}
	dir, err := openDirectory(out, false)
	if err != nil {
		return nil, err
	}
	defer dir.close()
	result := &Result{Summary: finding.Summarize(m.runs...)}
	for _, merged := range m.bugs {
		merged.Hits = max(result.Hits[merged.ID]+m.runlessHits[merged.ID], 1)
		if err := os.CopyFS(merged.Dir(out), os.DirFS(merged.source)); err != nil {
			return nil, err
		}
		if err := merged.Save(out); err != nil {
			return nil, err
		}
		result.Findings = append(result.Findings, merged.Finding)
	}
	// The summary comes last: without it, a merge that was cut short is not taken for a campaign.
	return result, result.Save(out)
}

type merger struct {
	runs []*finding.Run
	bugs []*mergedBug

	runlessHits map[string]int // of the parts whose summary is lost
}

type mergedBug struct {
	*finding.Finding
	source string // the directory that holds its reproducer
}

func (m *merger) add(path string, part *Result) error {
	renamed := map[string]string{}
	for _, f := range part.Findings {
		renamed[f.ID] = m.addFinding(f, filepath.Join(path, finding.FindingsDir, f.ID))
		if len(part.Runs) == 0 {
			m.runlessHits[renamed[f.ID]] += f.Hits
		}
	}
	for _, run := range part.Runs {
		rename(run, renamed)
		if err := m.addRun(run); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// addFinding returns the ID that the finding has after the merge.
func (m *merger) addFinding(f *finding.Finding, source string) string {
	i := slices.IndexFunc(m.bugs, func(b *mergedBug) bool {
		return bugs.HasName(b.Finding, f.ID) || bugs.HasName(f, b.ID) || b.Signature.Same(f.Signature)
	})
	if i < 0 { // two known bugs have been told apart already
		i = slices.IndexFunc(m.bugs, func(b *mergedBug) bool {
			return (!b.Known || !f.Known) && bugs.Owner([]*finding.Finding{b.Finding}, f) != nil
		})
	}
	if i < 0 {
		m.bugs = append(m.bugs, &mergedBug{f, source})
		return f.ID
	}
	b := m.bugs[i]
	if f.Known && !b.Known {
		known := *f
		known.ID, known.Aliases = b.ID, b.Aliases
		b.Finding = bugs.WithIdentity(b.Finding, &known)
	}
	if b.Finding = bugs.WithAliases(bugs.Absorb(b.Finding, f), f); b.Case == f.Case {
		b.source = source
	}
	return b.ID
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

// addRun keeps the one that got further of two runs over the same kernels.
func (m *merger) addRun(run *finding.Run) error {
	for i, other := range m.runs {
		switch {
		case !sameKernels(run, other):
		case run.Shard == other.Shard && run.Shards == other.Shards:
			if run.Kernels > other.Kernels {
				m.runs[i] = run
			}
			return nil
		case (run.Shard-other.Shard)%gcd(run.Shards, other.Shards) == 0:
			return fmt.Errorf("its shard %s of seed %d has kernels in common with shard %s, which would count them twice",
				shardName(run), run.Seed, shardName(other))
		}
	}
	m.runs = append(m.runs, run)
	return nil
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
