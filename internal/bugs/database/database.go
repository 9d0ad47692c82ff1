// Package database follows bugs from night to night, in a directory of plain files.
//
// It stores only what happened: witnesses, runs and people's marks. Bugs, their IDs and their statuses
// are worked out from those on each reading. Every file has one writer and appears by a rename, so
// shards share a database without locks, and two copies merge in git without conflicts.
package database

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

// Format is the version of the files that this release writes, apart from the findings among them.
const Format = 1

const (
	markerFile   = "database.json"
	witnessesDir = "witnesses"
	runsDir      = "runs"
	marksDir     = "marks"

	// PageFile is where `bugs report` writes by default.
	PageFile = "index.html"
)

// A Warn tells the user of something that was passed over.
type Warn = func(format string, args ...any)

// A Database is what a directory held when it was opened, on top of the built-in bugs.
type Database struct {
	Dir string // empty for the built-in bugs alone

	entries []entry
	records []*record
	marks   []Mark
}

// An entry is a finding's directory.
type entry struct {
	*finding.Finding
	path    string // within the database
	builtIn bool
}

// Create makes dir a database, unless it is one. It refuses a directory that holds other things.
func Create(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	names, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	// Another shard may be making it at this moment, so the marker is looked for after the listing.
	if err := checkMarker(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range names {
		// A repository's own files may be there first.
		if name := name.Name(); !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "README") {
			return fmt.Errorf("%s is not empty and holds no database: choose another --db, and give this one to `igcfuzz bugs import` if it holds findings", dir)
		}
	}
	return writeJSON(filepath.Join(dir, markerFile), header{Format})
}

type header struct {
	Format int `json:"format"`
}

func checkMarker(dir string) error {
	if err := readJSON(os.DirFS(dir), markerFile, new(header)); err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

// Open reads a database, or with no dir only the built-in one. A damaged file costs only itself.
func Open(dir string, warn Warn) (*Database, error) {
	if dir != "" {
		if err := checkMarker(dir); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is not a database: it has no %s; `igcfuzz fuzz --db` and `igcfuzz bugs import` make one", dir, markerFile)
		} else if err != nil {
			return nil, err
		}
	}
	d := &Database{Dir: dir}
	d.read(corpus.Database(), true, warn)
	if dir != "" {
		d.read(os.DirFS(dir), false, warn)
	}
	return d, nil
}

func (d *Database) read(root fs.FS, builtIn bool, warn Warn) {
	skip := func(name string, err error) { warn("warning: skipping %s: %v", filepath.Join(d.Dir, name), err) }
	// Witnesses are read first and written last, so each one's run is known.
	for _, name := range glob(root, "*/*/"+finding.FindingFile) {
		dir, _ := fs.Sub(root, path.Dir(name)) // Glob's paths are valid
		if f, err := finding.Load(dir); err != nil {
			skip(path.Dir(name), err)
		} else {
			d.entries = append(d.entries, entry{f, path.Dir(name), builtIn})
		}
	}
	for _, name := range glob(root, runsDir+"/*.json") {
		r := new(record)
		if err := readJSON(root, name, r); err != nil {
			skip(name, err)
		} else {
			d.records = append(d.records, r)
		}
	}
	for _, name := range glob(root, marksDir+"/*.json") {
		var file markFile
		if err := cmp.Or(readJSON(root, name, &file), file.check()); err != nil {
			skip(name, err)
			continue
		}
		for _, m := range file.Marks {
			m.builtIn = builtIn
			d.marks = append(d.marks, m)
		}
	}
	slices.SortStableFunc(d.marks, func(a, b Mark) int {
		return cmp.Or(order(!a.builtIn)-order(!b.builtIn), a.Time.Compare(b.Time))
	})
}

// glob leaves out hidden names, which are files still being written.
func glob(root fs.FS, pattern string) []string {
	names, _ := fs.Glob(root, pattern) // only a bad pattern is an error
	return slices.DeleteFunc(names, func(name string) bool { return strings.Contains("/"+name, "/.") })
}

func order(later bool) int {
	if later {
		return 1
	}
	return 0
}

func readJSON(root fs.FS, name string, into any) error {
	data, err := fs.ReadFile(root, name)
	if err != nil {
		return err
	}
	var h header
	if err := json.Unmarshal(data, &h); err == nil && (h.Format < 1 || h.Format > Format) {
		return fmt.Errorf("%s has format %d, and this igcfuzz reads 1 to %d", name, h.Format, Format)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	return nil
}

func writeJSON(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(name, append(data, '\n'))
}

func writeFile(name string, data []byte) error {
	return process.WithScratch(filepath.Dir(name), func(scratch string) error {
		return renameio.WriteFile(name, data, 0o666, renameio.WithTempDir(scratch))
	})
}

// digest returns a short name for a value, by its JSON.
func digest(value any) string {
	data, _ := json.Marshal(value) // all that is stored marshals
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:6])
}
