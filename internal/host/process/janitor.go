package process

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The janitor is a copy of this program that cleans up after it, however it ends: it kills the
// process groups that are left and removes the temporary directories. It reads one order a line, a
// character and its operand, and sets to work when the pipe closes.
const (
	watchGroup  = '+'
	forgetGroup = '-'
	removeDir   = 'd'
	forgetDir   = 'f'

	// A child runs before its number is known. Until then the janitor knows it, and whatever it
	// starts, by a mark in its environment.
	watchMark    = '['
	forgetMark   = ']'
	markVariable = "IGCFUZZ_CHILD"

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
	groups, marks, dirs := map[int]bool{}, map[string]bool{}, map[string]bool{}
	for lines := bufio.NewScanner(orders); lines.Scan(); {
		order, operand := lines.Text()[0], lines.Text()[1:]
		text, _ := strconv.Unquote(operand)
		group, _ := strconv.Atoi(operand)
		switch order {
		case watchGroup:
			groups[group] = true
		case forgetGroup:
			delete(groups, group)
		case watchMark:
			marks[text] = true
		case forgetMark:
			delete(marks, text)
		case removeDir:
			dirs[text] = true
		case forgetDir:
			delete(dirs, text)
		}
	}
	// A process shows no environment while it is in execve, so look more than once.
	for try := 0; len(marks) > 0 && try < 3; try++ {
		time.Sleep(time.Duration(try) * 100 * time.Millisecond)
		killMarked(marks)
	}
	for group := range groups {
		_ = unix.Kill(-group, unix.SIGKILL) // it may be empty already
	}
	for dir := range dirs {
		// A dying child may still add a file.
		for try := 0; os.RemoveAll(dir) != nil && try < 10; try++ {
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func killMarked(marks map[string]bool) {
	for _, name := range DirNames("/proc") {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + name + "/environ") // another user's, or gone
		for setting := range strings.SplitSeq(string(environment), "\x00") {
			if !marks[setting] {
				continue
			}
			if group, err := unix.Getpgid(pid); err == nil && group > 1 {
				_ = unix.Kill(-group, unix.SIGKILL) // it may have ended meanwhile
			}
		}
	}
}
