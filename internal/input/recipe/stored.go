package recipe

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
)

// StoredOrigin returns the origin with a seed from a finding.json, or from the pending failures of a summary.json.
func StoredOrigin(path string, seed uint64) (finding.Origin, error) {
	origins, err := storedOrigins(path)
	if err != nil {
		return finding.Origin{}, fmt.Errorf("%s: %w", path, err)
	}
	var seeds []uint64
	for _, origin := range origins {
		for _, kernel := range slices.Concat([]finding.Origin{origin}, origin.Before, origin.After) {
			if seeds = append(seeds, kernel.Seed); kernel.Seed == seed {
				return kernel, nil
			}
		}
	}
	return finding.Origin{}, fmt.Errorf("%s has no origin with --seed %d: it has %v", path, seed, seeds)
}

func storedOrigins(path string) (origins []finding.Origin, err error) {
	switch dir := filepath.Dir(path); filepath.Base(path) {
	case finding.SummaryFile:
		summary, err := finding.LoadSummary(dir)
		if err != nil {
			return nil, err
		}
		for _, run := range summary.Runs {
			origins = append(origins, run.Pending...)
		}
	case finding.FindingFile:
		f, err := finding.Load(os.DirFS(dir))
		if err != nil {
			return nil, err
		}
		if f.Origin != nil {
			origins = append(origins, *f.Origin)
		}
		for _, route := range f.Routes {
			if route.Evidence != nil && route.Evidence.Origin != nil {
				origins = append(origins, *route.Evidence.Origin)
			}
		}
	default:
		return nil, fmt.Errorf("want a file named %s or %s", finding.FindingFile, finding.SummaryFile)
	}
	return origins, nil
}
