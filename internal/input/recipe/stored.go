package recipe

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
)

// StoredOrigin returns the origin with a seed from among those of a finding, its witnesses and their neighbours.
func StoredOrigin(path string, seed uint64) (finding.Origin, error) {
	if filepath.Base(path) == finding.FindingFile {
		path = filepath.Dir(path)
	}
	f, err := finding.Load(os.DirFS(path))
	if err != nil {
		return finding.Origin{}, fmt.Errorf("%s: %w", path, err)
	}
	origins := []*finding.Origin{f.Origin}
	for _, route := range f.Routes {
		if route.Evidence != nil {
			origins = append(origins, route.Evidence.Origin)
		}
	}
	var seeds []uint64
	for _, origin := range origins {
		if origin == nil {
			continue
		}
		for _, kernel := range slices.Concat([]finding.Origin{*origin}, origin.Before, origin.After) {
			if seeds = append(seeds, kernel.Seed); kernel.Seed == seed {
				return kernel, nil
			}
		}
	}
	return finding.Origin{}, fmt.Errorf("the finding in %s has no origin with --seed %d: it has %v", path, seed, seeds)
}
