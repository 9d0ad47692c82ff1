package campaign

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
)

// A Warn tells the user of something that was passed over.
type Warn = func(format string, args ...any)

// KnownBugs returns the built-in bugs, if wanted, and the findings under each directory. It leaves out
// those in out, the campaign's own directory: a resumed run would take its new findings for known.
func KnownBugs(dirs []string, builtin bool, out string, warn Warn) (known []*finding.Finding, err error) {
	if builtin {
		db, err := database.Open("", warn)
		if err != nil {
			return nil, err
		}
		known = db.Known(true)
	}
	own, _ := os.Stat(out) // it may not exist yet
	for _, dir := range dirs {
		if _, err := os.ReadDir(dir); err != nil {
			return nil, fmt.Errorf("--known: %w", err)
		}
		var found []*finding.Finding
		if db, err := database.Open(dir, warn); err == nil {
			found = db.Known(false)
		} else {
			found = readableFindings(dir, own, warn)
		}
		for _, f := range found {
			f.Returned = false // only --db follows a bug's life
		}
		known = append(known, found...)
	}
	return known, nil
}

// Import adds to a database the campaigns under dir, and the findings there that are in none.
func Import(db *database.Database, dir string, warn Warn) (findings int, err error) {
	if _, err := os.Stat(filepath.Join(dir, finding.SummaryFile)); err == nil {
		result, err := Salvage(dir, warn)
		if err != nil {
			return 0, err
		}
		return len(result.Findings), db.Import(result.Runs, result.Findings)
	}
	if _, err := os.Stat(filepath.Join(dir, finding.FindingFile)); err == nil {
		loose := readableFindings(dir, nil, warn)
		return len(loose), db.Import(nil, loose)
	}
	if other, err := database.Open(dir, warn); err == nil {
		return db.ImportDatabase(other)
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			var more int
			more, err = Import(db, filepath.Join(dir, entry.Name()), warn)
			findings += more
		}
	}
	return findings, err
}

// readableFindings is finding.LoadAll, but one damaged finding costs only itself. skip may be nil.
func readableFindings(root string, skip fs.FileInfo, warn Warn) (findings []*finding.Finding) {
	// The separator makes the walk follow root if it is a link.
	root += string(filepath.Separator)
	_ = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error { // each error becomes a warning
		switch {
		case err != nil:
			warn("warning: skipping %s: %v", path, err)
			return nil
		case !info.IsDir():
			return nil
		case skip != nil && os.SameFile(info, skip), path != root && strings.HasPrefix(info.Name(), "."):
			return fs.SkipDir
		}
		if _, err := os.Stat(filepath.Join(path, finding.FindingFile)); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if f, err := finding.Load(os.DirFS(path)); err != nil {
			warn("warning: skipping %s: %v", path, err)
		} else {
			findings = append(findings, f)
		}
		return fs.SkipDir
	})
	return findings
}

// Salvage is Load for a reader that can do without what is damaged. In place of a damaged summary it
// gives one that has the findings' hits and no runs.
func Salvage(path string, warn Warn) (*Result, error) {
	result, err := Load(path)
	if err == nil {
		return result, nil
	}
	text, readErr := os.ReadFile(filepath.Join(path, finding.SummaryFile))
	var header struct{ Format int }
	if readErr != nil || json.Unmarshal(text, &header) == nil && header.Format > finding.Format {
		return nil, err // no campaign, or a later release's
	}
	result = &Result{}
	if findings := filepath.Join(path, finding.FindingsDir); !errors.Is(statErr(findings), fs.ErrNotExist) {
		result.Findings = readableFindings(findings, nil, warn)
	}
	if result.Summary, err = finding.LoadSummary(path); err != nil {
		warn("warning: %v; its findings are kept, and its counts of kernels are lost", err)
		result.Summary = finding.Summarize()
		for _, f := range result.Findings {
			result.Hits[f.ID] = f.Hits
		}
	}
	return result, nil
}

func statErr(path string) error {
	_, err := os.Stat(path)
	return err
}
