package database

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/internal/novelty"
)

const (
	keptDir = "kept"
	// MaxKept is how many kernels a shelf holds. The oldest go, since the latest reach the rarest code.
	MaxKept = 256
	// maxKeptFile bounds what a file may unpack to.
	maxKeptFile = 128 << 20
)

// Kept is what feedback has learned.
type Kept struct {
	header
	Library string        `json:"library"` // the ID under which Blocks are numbered
	Blocks  coverage.Set  `json:"blocks"`  // all that have been reached
	Kernels []string      `json:"kernels"` // as case files, oldest first
	Novelty novelty.State `json:"novelty"`
}

// A Shelf is where the runs of one device, translator and set of features keep kernels. A file on it
// never changes: a run writes a new one, and then removes those whose contents that has taken in.
type Shelf struct {
	dir      string
	absorbed []string
}

// Shelf returns a run's shelf and what is on it. What was learned of another library is left out.
func (d *Database) Shelf(run *finding.Run, library string, warn Warn) (*Shelf, Kept) {
	s := &Shelf{dir: filepath.Join(d.Dir, keptDir, digest([]any{lane(run), run.Mask}))}
	all := Kept{Library: library}
	for _, name := range glob(os.DirFS(s.dir), "*.json.gz") { // names sort by time
		data, err := os.ReadFile(filepath.Join(s.dir, name))
		var kept Kept
		if err == nil {
			kept, err = decodeKept(data)
		}
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) { // else another shard has just replaced it
				warn("warning: skipping %s: %v", filepath.Join(s.dir, name), err)
			}
			continue
		}
		if kept.Library == library {
			all.Blocks, all.Novelty = all.Blocks.Union(kept.Blocks), kept.Novelty
		}
		for _, text := range kept.Kernels {
			if !slices.Contains(all.Kernels, text) {
				all.Kernels = append(all.Kernels, text)
			}
		}
		s.absorbed = append(s.absorbed, name)
	}
	all.Kernels = all.Kernels[max(0, len(all.Kernels)-MaxKept):]
	return s, all
}

func decodeKept(data []byte) (kept Kept, err error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(unpacked, maxKeptFile))
	}
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	if err == nil && (kept.Format < 1 || kept.Format > Format) {
		err = fmt.Errorf("it has format %d, and this igcfuzz reads 1 to %d", kept.Format, Format)
	}
	return kept, err
}

// Store replaces what this run read from the shelf or stored on it.
func (s *Shelf) Store(kept Kept) error {
	kept.Format = Format
	var data bytes.Buffer
	packed := gzip.NewWriter(&data)
	if err := errors.Join(json.NewEncoder(packed).Encode(kept), packed.Close()); err != nil {
		return err
	}
	now := time.Now().UTC()
	name := now.Format(fileTime) + "-" + digest([]any{now, data.Bytes()}) + ".json.gz"
	if err := writeFile(filepath.Join(s.dir, name), data.Bytes()); err != nil {
		return err
	}
	for _, old := range s.absorbed {
		_ = os.Remove(filepath.Join(s.dir, old)) // another shard may have; one that stays is taken in again
	}
	s.absorbed = []string{name}
	return nil
}
