package process

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	scratchPrefix = ".new-"
	// abandonedAfter is far longer than any write takes, or than the clocks of hosts that share a directory differ.
	abandonedAfter = 24 * time.Hour
)

// WithScratch calls write with a hidden directory in parent, in which to make what it then renames into place.
// The directory goes afterwards, however this process ends. If the janitor dies too, a later call removes it.
func WithScratch(parent string, write func(dir string) error) error {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return err
	}
	sweepScratch(parent)
	dir := filepath.Join(parent, scratchPrefix+rand.Text())
	tellJanitor(removeDir, dir)
	defer tellJanitor(forgetDir, dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return write(dir)
}

func sweepScratch(parent string) {
	for _, name := range DirNames(parent) {
		if !strings.HasPrefix(name, scratchPrefix) {
			continue
		}
		dir := filepath.Join(parent, name)
		if info, err := os.Lstat(dir); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(dir) // it may be another user's
		}
	}
}
