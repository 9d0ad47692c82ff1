package process

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const tempPrefix = "igcfuzz-tmp-"

var tempRoot struct {
	sync.Mutex
	dir *os.File // locked for as long as this process lives
}

// TempDir makes a directory, named as by os.MkdirTemp, that is removed when this process ends,
// however it ends. A caller that makes many should remove them itself.
func TempDir(pattern string) (string, error) {
	tempRoot.Lock()
	defer tempRoot.Unlock()
	if tempRoot.dir != nil {
		dir, err := os.MkdirTemp(tempRoot.dir.Name(), pattern)
		if !os.IsNotExist(err) { // else something cleaned the system's directory
			return dir, err
		}
		tempRoot.dir.Close()
	}
	var err error
	if tempRoot.dir, err = newTempRoot(); err != nil {
		return "", fmt.Errorf("making a temporary directory: %w", err)
	}
	return os.MkdirTemp(tempRoot.dir.Name(), pattern)
}

func newTempRoot() (*os.File, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	sweepTemp(parent)
	// The host's name keeps hosts that share a file system, but not its locks, out of each other's way.
	root := filepath.Join(parent, hostTempPrefix()+rand.Text())
	tellJanitor(removeDir, root) // first, so that it never exists unknown
	if err := os.Mkdir(root, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.Open(root)
	if err != nil {
		return nil, err
	}
	_ = unix.Flock(int(dir.Fd()), unix.LOCK_EX) // where locks fail, they fail for sweepTemp too
	return dir, nil
}

func hostTempPrefix() string {
	host, _ := os.Hostname()
	return tempPrefix + host + "-"
}

// sweepTemp removes the directories of runs that died together with their janitor.
func sweepTemp(parent string) {
	prefix := hostTempPrefix()
	for _, name := range DirNames(parent) {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		dir, err := os.OpenFile(filepath.Join(parent, name), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
		if err != nil {
			continue
		}
		info, err := dir.Stat()
		// A new directory may not be locked yet.
		if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() && time.Since(info.ModTime()) > time.Minute &&
			unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
			os.RemoveAll(dir.Name())
		}
		dir.Close()
	}
}

// CheckDiskSpace returns an error if a tool may have failed to write to dir. ocloc and IGC ignore
// write errors, so their output is then cut short without a word.
func CheckDiskSpace(dir string) error {
	probe, err := os.CreateTemp(dir, ".probe")
	if err == nil {
		defer os.Remove(probe.Name())
		defer probe.Close()
		_, err = probe.Write(make([]byte, 64<<10))
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	return nil
}
