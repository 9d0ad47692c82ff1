package toolchain

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The janitor is a copy of this program that cleans up after it, however it ends: it kills the
// process groups that are left and removes the temporary directory. It reads one order a line, a
// character and its operand, and sets to work when the pipe closes.
const (
	watchGroup  = '+'
	forgetGroup = '-'
	removeDir   = 'd'

	janitorKind = "janitor"
)

func init() {
	if os.Getenv(workerVariable) == janitorKind {
		signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
		cleanUpAfter(os.Stdin)
		unix.Exit(0)
	}
}

// janitor returns the pipe to the janitor, which it starts on first use.
var janitor = sync.OnceValues(func() (io.Writer, error) {
	cmd := exec.Command(ownExecutable())
	cmd.Args[0] = "igcfuzz-janitor"
	cmd.Dir, cmd.Env = "/", append(os.Environ(), workerVariable+"="+janitorKind)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	orders, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the clean-up process: %w", err)
	}
	return orders, nil
})

// ownExecutable names this program even after its file was replaced or removed.
func ownExecutable() string { return "/proc/self/exe" }

func tellJanitor(order byte, operand any) {
	if orders, err := janitor(); err == nil {
		// If somebody killed the janitor, parent-death signals and sweepTemp remain.
		_, _ = fmt.Fprintf(orders, "%c%#v\n", order, operand)
	}
}

func cleanUpAfter(orders io.Reader) {
	groups := map[int]bool{}
	var dirs []string
	for lines := bufio.NewScanner(orders); lines.Scan(); {
		order, operand := lines.Text()[0], lines.Text()[1:]
		if dir, err := strconv.Unquote(operand); err == nil && order == removeDir {
			dirs = append(dirs, dir)
		} else if group, err := strconv.Atoi(operand); err == nil && order == watchGroup {
			groups[group] = true
		} else {
			delete(groups, group)
		}
	}
	for group := range groups {
		_ = unix.Kill(-group, unix.SIGKILL) // it may be empty already
	}
	for _, dir := range dirs {
		// A dying child may still add a file.
		for try := 0; os.RemoveAll(dir) != nil && try < 10; try++ {
			time.Sleep(100 * time.Millisecond)
		}
	}
}
