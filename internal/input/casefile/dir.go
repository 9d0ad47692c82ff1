package casefile

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
)

var extensions = []string{".ll", ".bc", ".spv", ".spvasm", ".cl"}

// List returns the files under a directory that are of a form that Read takes, and names what it cannot enter.
func List(dir string, warn func(format string, args ...any)) (paths []string, err error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			warn("warning: skipping %s: %v", path, err)
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && filepath.Clean(path) != filepath.Clean(dir):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains(extensions, filepath.Ext(path)):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

// LoadDir returns the cases under a directory: each finding's reproducer, and every other file of a form that Read takes.
func LoadDir(ctx context.Context, dir string) ([]corpus.Entry, error) {
	var entries []corpus.Entry
	err := walk(dir, func(path string) error {
		file, err := Load(ctx, path, nil, Options{})
		if err == nil {
			entries = append(entries, corpus.Entry{Name: path, Case: file.Case})
		}
		return err
	}, func(dir string) error {
		f, err := finding.Load(os.DirFS(dir))
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		entries = append(entries, corpus.Entry{Name: filepath.Join(dir, finding.ReproFile), Case: f.Case, Observations: f.Observations})
		return nil
	})
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s holds no findings and no .ll, .bc, .spv, .spvasm or .cl files", dir)
	}
	return entries, err
}

// walk visits each finding's directory under dir, and each file of a form that Read takes outside those.
func walk(dir string, visitFile, visitFinding func(path string) error) error {
	// The separator makes the walk follow dir if it is a link.
	return filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir() && slices.Contains(extensions, filepath.Ext(path)):
			return visitFile(path)
		case !entry.IsDir():
			return nil
		case strings.HasPrefix(entry.Name(), ".") && filepath.Clean(path) != filepath.Clean(dir):
			return fs.SkipDir
		}
		if _, err := os.Stat(filepath.Join(path, finding.FindingFile)); os.IsNotExist(err) {
			return nil
		}
		return cmp.Or(visitFinding(path), fs.SkipDir)
	})
}
