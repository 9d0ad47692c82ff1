package driver

import (
	"errors"
	"io"
	"os"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// printedBy returns what a launch writes to standard output, which is where every driver puts the
// text of printf once the host has waited for the kernel.
func printedBy(launch func() error) (string, error) {
	var flush func(stream uintptr) int32
	if err := Bind(Library(purego.RTLD_DEFAULT).Symbol, map[string]any{"fflush": &flush}); err != nil {
		return "", err
	}
	fd, err := unix.MemfdCreate("printed", unix.MFD_CLOEXEC)
	if err != nil {
		return "", err
	}
	capture := os.NewFile(uintptr(fd), "printed")
	defer capture.Close()
	saved, err := unix.Dup(unix.Stdout)
	if err != nil {
		return "", err
	}
	defer unix.Close(saved)
	redirect := func(to int) error {
		flush(0)
		return unix.Dup3(to, unix.Stdout, 0)
	}
	if err := redirect(fd); err != nil {
		return "", err
	}
	if err := errors.Join(launch(), redirect(saved)); err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.NewSectionReader(capture, 0, maxPrinted+1))
	if len(text) > maxPrinted {
		return "", &LimitError{"the kernel prints over 64 MiB"}
	}
	return string(text), err
}

const maxPrinted = 64 << 20
