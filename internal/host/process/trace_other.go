//go:build !amd64

package process

import (
	"errors"
	"syscall"
	"time"
)

// A tracee cannot be made to fork on this architecture, so tools start in the ordinary way.
type tracee struct{ pid int }

func (t *tracee) runToFirstRead() error { return errors.ErrUnsupported }

func (t *tracee) runFork() (syscall.WaitStatus, time.Duration, error) {
	return 0, 0, errors.ErrUnsupported
}

func (t *tracee) kill() {
	killGroup(t.pid)
	_, _ = syscall.Wait4(t.pid, nil, 0, nil)
}
