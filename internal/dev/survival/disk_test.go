package survival

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

// A disk is a small file system that a test can fill.
type disk struct {
	*host
	path    string
	mounted bool
}

// newDisk mounts a tmpfs on a directory. Without the right to, a limit on igcfuzz's file size
// stands in for it.
func (h *host) newDisk(path string) *disk {
	must.Do(h, os.MkdirAll(path, 0o700))
	d := &disk{h, path, unix.Mount("tmpfs", path, "tmpfs", 0, "size=64m") == nil}
	if d.mounted {
		h.Cleanup(func() {
			h.wantClean()
			must.Do(h, unix.Unmount(path, unix.MNT_DETACH))
		})
	}
	return d
}

// fillUnder keeps the disk full until igcfuzz gives up, and then makes room again.
func (d *disk) fillUnder(p *process) {
	d.Helper()
	if !d.mounted {
		must.Do(d, unix.Prlimit(p.pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{}, nil))
		p.wantExit(2, "file too large")
		return
	}
	ballast, err := os.Create(filepath.Join(d.path, "ballast"))
	must.Do(d, err)
	defer os.Remove(ballast.Name())
	defer ballast.Close()
	block := make([]byte, 1<<20)
	processtest.Eventually(d, "igcfuzz gives up", func() bool {
		var err error
		for err == nil {
			_, err = ballast.Write(block)
		}
		if !errors.Is(err, unix.ENOSPC) {
			d.Fatal(err)
		}
		return p.hasEnded()
	})
	p.wantExit(2, "no space left on device")
}

func TestFullDiskLosesNothing(t *testing.T) {
	h := newHost(t)
	h.out = filepath.Join(h.dir, "disk", "out")
	d := h.newDisk(filepath.Dir(h.out))
	s := h.withOcloc("kill -SEGV $$")
	p := h.fuzz(s, endless)
	p.runUntil("there is a finding", func() bool { return h.has("disk/out/findings/[^.]*") })
	var seen memory
	h.wantNothingLost(&seen)
	d.fillUnder(p)
	h.wantNothingLost(&seen)

	count := h.beyond()
	h.fuzz(s, count).wantExit(1, "")
	h.wantNothingLost(&seen)
	if result := h.wantFinished(s, count); len(result.Findings) != 1 {
		t.Errorf("got %d findings of one bug", len(result.Findings))
	}
}

// A tool that cannot write its output looks much like one that has crashed.
func TestFullTemporaryDirectoryIsNoFinding(t *testing.T) {
	h := newHost(t)
	d := h.newDisk(h.temp)
	// A warm worker would need no file, so ocloc gets a wrapper, which behaves.
	s := h.withOcloc(tooltest.ShellWords(tooltest.IGC(t, toolchain.Default).Ocloc) + ` "$@"`)
	p := h.fuzz(s, endless)
	p.runUntil("the campaign begins", func() bool { return h.has("out/summary.json") })
	d.fillUnder(p)

	count := h.beyond()
	h.fuzz(s, count).wantExit(0, "")
	if result := h.wantFinished(s, count); result.Verdicts["pass"] != count {
		t.Errorf("got %v", result.Verdicts)
	}
}
