package bundle

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
)

// Refresh writes each finding's report as the finding stands now, and removes the files that
// belong to a reproducer since replaced. It runs no compiler.
func Refresh(out string, findings []*finding.Finding) error {
	var errs []error
	for _, f := range findings {
		if manifest.Read(f.Dir(out), f) == nil {
			errs = append(errs, replaceFiles(f.Dir(out), nil))
		}
		errs = append(errs, writeReport(f.Dir(out), f, manifest.Load(out, f)))
	}
	return errors.Join(errs...)
}

func store(dir string, f *finding.Finding, m *manifest.Manifest, files map[string][]byte) error {
	m.Files = slices.Sorted(maps.Keys(files))
	if err := replaceFiles(dir, files); err != nil {
		return err
	}
	if err := writeReport(dir, f, m); err != nil {
		return err
	}
	return m.Write(dir, f)
}

// replaceFiles leaves dir with no manifest, and with no derived files but these.
func replaceFiles(dir string, files map[string][]byte) error {
	for _, name := range slices.Concat([]string{manifest.File}, manifest.Derived) {
		path, mode := filepath.Join(dir, name), fs.FileMode(0o666)
		data, wanted := files[name]
		if !wanted {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			continue
		}
		if filepath.Dir(name) == manifest.ToolsDir {
			mode = 0o777
			if err := os.MkdirAll(filepath.Dir(path), mode); err != nil {
				return err
			}
		}
		if err := manifest.WriteFile(path, data, mode); err != nil {
			return err
		}
	}
	return nil
}

// failingStem names the files of the side that shows the bug.
func failingStem(f *finding.Finding) string {
	if f.FailsOnlyWithFlatten() {
		return manifest.OnStem
	}
	return manifest.OffStem
}
