package survival

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
)

var (
	kills    = flag.Int("kills", 20, "how often to kill the campaign")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of the moments at which it is killed")
)

func TestKillAndResume(t *testing.T) {
	h := newHost(t)
	must.Do(h, os.Mkdir(h.out, 0o700))
	s := h.withTranslator("echo garbage >{out}")
	random := rand.New(rand.NewPCG(*killSeed, 0))
	db := filepath.Join(h.dir, "db")
	s = s.with("--db", db)
	var seen memory
	for round := range *kills {
		created := h.watch(h.out)
		p := h.fuzz(s, endless, "--jobs", "2")
		// Most moments come so early that nothing is kept, so some rounds get further first.
		switch round {
		case *kills / 4:
			p.runUntil("there is a finding", func() bool { return h.has("out/findings/[^.]*") })
		case *kills / 2:
			p.runUntil("more kernels are counted", func() bool { return h.load().Kernels > seen.kernels })
		}
		if round%4 == 3 {
			created() // a file is half written
		} else {
			moment := p.cpu() + time.Duration(random.Int64N(int64(100*time.Millisecond)))
			p.runUntil("the moment comes", func() bool { return p.cpu() > moment })
		}
		p.kill()
		h.awaitQuiet()
		h.wantNothingLost(&seen)
	}
	count := h.beyond()
	h.fuzz(s, count).wantExit(1, "")
	h.wantNothingLost(&seen)
	result := h.wantFinished(s, count)

	recorded := must.Get(database.Open(db, h.Errorf))(h)
	if nights := recorded.Nights(); len(nights) != 1 || nights[0].Runs[0].Kernels != count {
		t.Errorf("the database has %d nights", len(nights))
	}
	for _, f := range result.Findings {
		failing := count - result.Verdicts[finding.Pass] // each meets the one bug
		if bug := must.Get(database.Find(recorded.Bugs(), f.ID))(h); bug.Hits != failing || f.Hits != failing || manifest.Load(h.out, f) == nil {
			t.Errorf("%s has %d hits and the database %d, in %d failing kernels, or its directory is unfinished", f.ID, f.Hits, bug.Hits, failing)
		}
	}
}

// watch returns a function that waits until a file has been made in dir.
func (h *host) watch(dir string) func() {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	must.Do(h, err)
	events := os.NewFile(uintptr(fd), "inotify")
	h.Cleanup(func() { events.Close() })
	_, err = unix.InotifyAddWatch(fd, dir, unix.IN_CREATE)
	must.Do(h, err)
	return func() {
		must.Do(h, events.SetDeadline(time.Now().Add(processtest.Patience)))
		_, err := events.Read(make([]byte, 4096))
		must.Do(h, err)
	}
}

// Each signal arrives while a tool hangs, so igcfuzz cannot end by waiting for it.
func TestSignalFinishesTheReports(t *testing.T) {
	t.Parallel()
	const count = 5
	// Until it is let off, the tool hangs once there are kernels to report.
	const hang = `if [ ! -e "$TMPDIR/../let-off" ] && grep -q '"to": ' "$TMPDIR/../out/summary.json"; then
		sleep 1000 & echo $$ >"$TMPDIR/../pid"; mv "$TMPDIR/../pid" "$TMPDIR/../hung"; wait; fi`
	for name, send := range map[string]func(igcfuzz, tool int) error{
		"SIGINT from a terminal": func(igcfuzz, _ int) error { return syscall.Kill(-igcfuzz, syscall.SIGINT) },
		"SIGTERM":                func(igcfuzz, _ int) error { return syscall.Kill(igcfuzz, syscall.SIGTERM) },
		"SIGTERM to the tool":    func(_, tool int) error { return syscall.Kill(-tool, syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			s := h.withTranslator(hang)
			h.fuzz(s, 2).wantExit(0, "")
			must.Do(h, os.Remove(filepath.Join(h.out, "junit.xml")))

			p := h.fuzz(s, count)
			p.runUntil("the tool hangs", func() bool { return h.has("hung") })
			var tool int
			must.Get(fmt.Sscan(must.Read(h, h.dir, "hung"), &tool))(h)
			must.Do(h, send(p.pid(), tool))
			p.wantExit(2, "igcfuzz: ")
			h.wantClean()
			if result := h.load(); result.Kernels != 2 || len(result.Findings)+len(result.Runs[0].Pending) > 0 || !h.has("out/junit.xml") {
				t.Fatalf("want reports of two kernels and no failure; got %+v\n%s", result.Runs[0], &p.stdout)
			}

			h.write("let-off", "")
			h.fuzz(s, count).wantExit(0, "")
			h.wantFinished(s, count)
		})
	}
}

func TestInterruptedMinimizeLeavesItsBest(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(unix.SignalName(signal), func(t *testing.T) {
			h := newHost(t)
			const name = "nested_insert_phi"
			h.write("big.ll", string(testcases.Source(name)))
			// The predicate holds twice, the first time for the input itself, and then hangs.
			h.write("test.sh", `#!/bin/sh
				[ ! -e second ] || { touch hung; sleep 1000; }
				grep -q ' phi ' "$1" || exit 1
				if [ -e first ]; then cp "$1" second; else cp "$1" first; fi`)
			p := h.start("minimize", "big.ll", "-o", "small.ll", "--test", "./test.sh")
			p.runUntil("the predicate hangs", func() bool { return h.has("hung") })
			must.Do(h, p.cmd.Process.Signal(signal))
			if signal == syscall.SIGINT {
				p.wantExit(2, "small.ll holds the smallest case so far")
			}
			p.kill()
			input, best, got := h.readCase("first"), h.readCase("second"), h.readCase("small.ll")
			if text := string(got.Marshal()); minimize.Measure(got) != minimize.Measure(best) || minimize.Measure(got) == minimize.Measure(input) || !strings.Contains(text, " phi ") {
				t.Errorf("got\n%s\nwant\n%s", text, best.Marshal())
			}
		})
	}
}

func (h *host) readCase(name string) *kernel.Case {
	h.Helper()
	c := must.Get(kernel.Parse(name, []byte(must.Read(h, h.dir, name))))(h)
	must.Do(h, c.Validate())
	return c
}
