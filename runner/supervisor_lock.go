package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A submitLock is the path of a file that is locked by whoever runs kernels on a GPU. A hang
// resets the whole GPU, so with two submitters an innocent kernel could take the blame.
// The empty path locks nothing.
type submitLock string

// lockFor prefers the GPU's render node, which all of the host's users share. A lock belongs to an
// inode, so a container shares it only if the host's /dev/dri is mounted there.
func lockFor(device *driver.Device, gpu gpu.GPU, host gpu.Host) submitLock {
	if device.CPU {
		return ""
	}
	if gpu.Check() == nil {
		return submitLock(gpu.RenderNode)
	}
	// Not TMPDIR, which schedulers set for each job.
	return submitLock(filepath.Join(host.Root, "/tmp", "igcfuzz-gpu"+device.PCIAddress+".lock"))
}

// acquire waits for the lock. It opens the file anew, so it excludes goroutines as it does processes.
func (l submitLock) acquire(ctx context.Context) (release func(), err error) {
	if l == "" {
		return func() {}, nil
	}
	file, err := os.Open(string(l)) // Linux refuses O_CREAT on another user's file in /tmp
	if errors.Is(err, fs.ErrNotExist) {
		if file, err = os.OpenFile(string(l), os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW, 0o644); err == nil {
			_ = file.Chmod(0o644) // whatever the umask; it fails if another user has just made the file
		}
	}
	if err != nil {
		return nil, fmt.Errorf("locking the GPU: %w", err)
	}
	locked := make(chan error)
	go func() {
		err := error(syscall.EINTR)
		for errors.Is(err, syscall.EINTR) {
			err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
		}
		select {
		case locked <- err:
		case <-ctx.Done():
			file.Close()
		}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err = <-locked:
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("locking %s: %w", l, err)
	}
	return func() { file.Close() }, nil
}
