package finding

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// The names inside a campaign directory and a finding's directory.
const (
	SummaryFile = "summary.json"
	LockFile    = ".lock" // held with flock by whoever writes the campaign directory
	FindingsDir = "findings"
	FindingFile = "finding.json"
	ReproFile   = "repro.ll"
	BeforeFile  = "before.ll" // the IR before the guilty pass
	AfterFile   = "after.ll"  // and after it; but see Blame.AfterName
)

// unfinishedPrefix marks a directory that is still being written. Readers skip it.
const unfinishedPrefix = "."

var validID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// Dir returns where the campaign directory out keeps f.
func (f *Finding) Dir(out string) string { return filepath.Join(out, FindingsDir, f.ID) }

// Save writes f under the campaign directory out. However the write ends, a reader finds either
// no directory for f or one whose files are whole.
func (f *Finding) Save(out string) error {
	if !validID.MatchString(f.ID) {
		return fmt.Errorf("finding ID %q is not fit for a directory name", f.ID)
	}
	dir := f.Dir(out)
	if _, err := os.Stat(dir); err == nil {
		return f.writeFiles(dir)
	}
	unfinished := filepath.Join(filepath.Dir(dir), unfinishedPrefix+f.ID)
	defer os.RemoveAll(unfinished)
	if err := os.MkdirAll(unfinished, 0o777); err != nil {
		return err
	}
	if err := f.writeFiles(unfinished); err != nil {
		return err
	}
	return os.Rename(unfinished, dir)
}

func (f *Finding) writeFiles(dir string) error {
	files := map[string]string{ReproFile: string(f.Case.Marshal()), BeforeFile: f.Blame.Before, AfterFile: ""}
	for _, name := range afterNames {
		files[name] = ""
	}
	files[f.Blame.AfterName()] = f.Blame.After
	for i, route := range f.Routes {
		files[RouteFile(i)] = string(route.Case.Marshal())
	}
	for name, text := range files {
		var err error
		if path := filepath.Join(dir, name); text != "" {
			err = writeIfChanged(path, []byte(text))
		} else if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if err != nil {
			return err
		}
	}
	f.Format = Format
	return writeJSON(filepath.Join(dir, FindingFile), f)
}

// Load reads the finding whose directory is the root of dir.
func Load(dir fs.FS) (*Finding, error) {
	f := new(Finding)
	if err := readJSON(dir, FindingFile, f); err != nil {
		return nil, err
	}
	if !validID.MatchString(f.ID) {
		return nil, fmt.Errorf("%s: ID %q is not fit for a directory name", FindingFile, f.ID)
	}
	f.migrate()
	var err error
	if f.Case, err = loadCase(dir, ReproFile); err != nil {
		return nil, err
	}
	for i := range f.Routes {
		if f.Routes[i].Case, err = loadCase(dir, RouteFile(i)); err != nil {
			return nil, err
		}
	}
	texts := map[string]*string{BeforeFile: &f.Blame.Before, AfterFile: &f.Blame.After}
	for _, name := range afterNames {
		texts[name] = &f.Blame.After
	}
	for name, text := range texts {
		data, err := fs.ReadFile(dir, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		*text += string(data)
	}
	return f, nil
}

func loadCase(dir fs.FS, name string) (*kernel.Case, error) {
	source, err := fs.ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	c, err := kernel.Parse(name, source)
	if err == nil && !c.HasLaunch() {
		err = fmt.Errorf("%s has lost its header", name)
	}
	return c, err
}

// LoadAll reads every finding under root, in the order of their paths. Root may be a campaign
// directory, its findings directory, one finding's, or a directory of any of these.
func LoadAll(root fs.FS) ([]*Finding, error) {
	var findings []*Finding
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if path != "." && strings.HasPrefix(entry.Name(), unfinishedPrefix) {
			return fs.SkipDir
		}
		dir, err := fs.Sub(root, path)
		if err != nil {
			return err
		}
		if _, err := fs.Stat(dir, FindingFile); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		f, err := Load(dir)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		findings = append(findings, f)
		return fs.SkipDir
	})
	return findings, err
}

// Save writes summary.json in the campaign directory out, atomically.
func (s *Summary) Save(out string) error { return writeJSON(filepath.Join(out, SummaryFile), s) }

// LoadSummary reads summary.json from the campaign directory out.
func LoadSummary(out string) (*Summary, error) {
	stored := new(Summary)
	if err := readJSON(os.DirFS(out), SummaryFile, stored); err != nil {
		return nil, fmt.Errorf("%s: %w", out, err)
	}
	for _, run := range stored.Runs {
		if run == nil || run.Shard < 1 || run.Shard > run.Shards {
			return nil, fmt.Errorf("%s: %s has a run with no valid shard", out, SummaryFile)
		}
		counts := NewCounts()
		counts.Add(run.Counts)
		run.Counts = counts
	}
	return Summarize(stored.Runs...), nil
}

func readJSON(dir fs.FS, name string, into any) error {
	data, err := fs.ReadFile(dir, name)
	if err != nil {
		return err
	}
	// The version comes first: a later format may not fit today's fields.
	var header struct{ Format int }
	if err := json.Unmarshal(data, &header); err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	switch {
	case header.Format < 1:
		return fmt.Errorf("%s has no format version, so igcfuzz did not write it", name)
	case header.Format > Format:
		return fmt.Errorf("%s has format %d, and this igcfuzz reads up to %d: upgrade it", name, header.Format, Format)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeIfChanged(path, append(data, '\n'))
}

func writeIfChanged(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == string(data) {
		return nil
	}
	return renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}
