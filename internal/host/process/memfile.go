package process

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// FilePath returns the name under which a child opens one of its Command's Files.
func FilePath(i int) string { return "/proc/self/fd/" + strconv.Itoa(3+i) }

// memoryFile returns a file that is on no disk, and goes when the last process closes it.
func memoryFile(name string, data []byte) (*os.File, error) {
	fd, err := unix.MemfdCreate("igcfuzz", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), name)
	if _, err := file.WriteAt(data, 0); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
