package survival

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
)

// endless is a count that no test reaches.
const endless = 1 << 30

// A setup is the flags that choose a compiler.
type setup []string

// plain has no bug that these tests' kernels could meet. They plant their own, which no release of
// IGC will fix.
var plain = setup{"--device", "emu:bmg"}

func (s setup) with(flags ...string) setup { return slices.Concat(s, flags) }

// fuzz starts the host's campaign, or resumes it.
func (h *host) fuzz(s setup, count int, flags ...string) *process {
	h.Helper()
	return h.start(slices.Concat([]string{
		"fuzz", "--out", h.out, "--resume", "--seed", "1", "--count", strconv.Itoa(count), "--no-builtin-known",
		"--jobs", "1", "--features", "none",
	}, s, flags)...)
}

// load reads the campaign, which must be whole at any moment. It is empty until it has a summary.
func (h *host) load() *campaign.Result {
	h.Helper()
	if _, err := os.Stat(filepath.Join(h.out, finding.SummaryFile)); errors.Is(err, fs.ErrNotExist) {
		return &campaign.Result{Summary: finding.Summarize()}
	}
	result, err := campaign.Load(h.out)
	must.Do(h, err)
	return result
}

// beyond returns a count that leaves the campaign a few more kernels to test.
func (h *host) beyond() int {
	count := 0
	for _, run := range h.load().Runs {
		for _, done := range run.Done {
			count = max(count, done.To)
		}
	}
	return count + 4
}

// A memory holds what was ever seen in a campaign directory.
type memory struct {
	kernels  int
	findings []string
}

// wantNothingLost compares the campaign with what was seen before, and adds to that.
func (h *host) wantNothingLost(seen *memory) {
	h.Helper()
	result := h.load()
	now := memory{kernels: result.Kernels}
	for _, f := range result.Findings {
		now.findings = append(now.findings, f.ID)
	}
	if now.kernels < seen.kernels || slices.ContainsFunc(seen.findings, func(id string) bool { return !slices.Contains(now.findings, id) }) {
		h.Fatalf("the campaign held %v, and now holds %v", *seen, now)
	}
	*seen = now
}

// wantFinished wants each kernel counted once, every failure explained, and each bug once with a
// reproducer that fails as its finding says.
func (h *host) wantFinished(s setup, count int) *campaign.Result {
	h.Helper()
	result := h.load()
	run, judged := result.Runs[0], 0
	for _, n := range run.Verdicts {
		judged += n
	}
	if run.Kernels != count || judged != count || !slices.Equal(run.Done, []finding.Range{{To: count}}) || len(run.Pending) > 0 {
		h.Errorf("want %d kernels; got %d, verdicts %v, done %v, pending %v", count, run.Kernels, run.Verdicts, run.Done, run.Pending)
	}
	for i, f := range result.Findings {
		if slices.ContainsFunc(result.Findings[:i], func(other *finding.Finding) bool { return other.Signature.Same(f.Signature) }) {
			h.Errorf("%s repeats another finding", f.ID)
		}
		again := h.check(s, filepath.Join(f.Dir(h.out), finding.ReproFile))
		if again.Off.Outcome != f.Off.Outcome || again.On.Outcome != f.On.Outcome {
			h.Errorf("%s is %s, and its reproducer gives %s", f.ID, f.Result, again)
		}
	}
	return result
}

// check returns the result of a case that must fail.
func (h *host) check(s setup, path string) (result finding.Result) {
	h.Helper()
	p := h.start(append([]string{"check", "--json", path}, s...)...).wantExit(1, "")
	must.Do(h, json.Unmarshal(p.stdout.Bytes(), &result))
	return result
}
