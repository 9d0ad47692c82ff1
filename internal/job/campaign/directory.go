package campaign

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/igcfuzz/igcfuzz/finding"
)

// A directory is a campaign directory that this process alone may write.
type directory struct {
	path string
	lock *flock.Flock

	// What an earlier invocation left.
	run      *finding.Run
	findings []*finding.Finding
}

// openDirectory takes a directory that is empty or, with resume, holds a campaign.
func openDirectory(path string, resume bool) (*directory, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	// Look before locking too, so as to leave no lock file in a directory that is not ours.
	if _, err := holdsCampaign(path); err != nil {
		return nil, err
	}
	dir := &directory{path: path, lock: flock.New(filepath.Join(path, finding.LockFile))}
	locked, err := dir.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	if !locked {
		return nil, fmt.Errorf("another igcfuzz is writing %s: give this run its own --out", path)
	}
	if err := dir.load(resume); err != nil {
		dir.close()
		return nil, err
	}
	return dir, nil
}

func (d *directory) close() { _ = d.lock.Close() } // the lock ends with the process in any case

func holdsCampaign(path string) (bool, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == finding.SummaryFile }) {
		return true, nil
	}
	for _, entry := range entries {
		if name := entry.Name(); name != finding.LockFile && !strings.HasPrefix(name, "."+finding.SummaryFile) {
			return false, fmt.Errorf("%s is not empty and holds no campaign: choose another --out", path)
		}
	}
	return false, nil
}

func (d *directory) load(resume bool) error {
	used, err := holdsCampaign(d.path)
	if err != nil || !used {
		return err
	}
	if !resume {
		return fmt.Errorf("%s holds a campaign already: choose another --out, or go on with fuzz --resume", d.path)
	}
	stored, err := Load(d.path)
	if err != nil {
		return err
	}
	if len(stored.Runs) != 1 {
		return fmt.Errorf("%s holds merged campaigns: resume each in its own directory, then merge again", d.path)
	}
	d.run, d.findings = stored.Runs[0], stored.Findings
	return d.removeUnfinished()
}

// removeUnfinished removes what a killed run was in the middle of writing.
func (d *directory) removeUnfinished() error {
	root := os.DirFS(d.path)
	var errs []error
	for _, pattern := range []string{".*.*[0-9]", finding.FindingsDir + "/.*-*", finding.FindingsDir + "/*/.*.*[0-9]"} {
		names, err := fs.Glob(root, pattern)
		errs = append(errs, err)
		for _, name := range names {
			errs = append(errs, os.RemoveAll(filepath.Join(d.path, name)))
		}
	}
	return errors.Join(errs...)
}

// Load reads a campaign directory.
func Load(path string) (*Result, error) {
	summary, err := finding.LoadSummary(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a campaign directory: it has no %s", path, finding.SummaryFile)
	}
	if err != nil {
		return nil, err
	}
	result := &Result{Summary: summary}
	findings := filepath.Join(path, finding.FindingsDir)
	if _, err := os.Stat(findings); errors.Is(err, fs.ErrNotExist) {
		return result, nil
	}
	if result.Findings, err = finding.LoadAll(os.DirFS(findings)); err != nil {
		return nil, fmt.Errorf("%s: %w", findings, err)
	}
	return result, nil
}
