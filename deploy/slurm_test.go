package deploy

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
)

// run returns what a command prints and its exit status.
func run(t *testing.T, dir string, env []string, argv ...string) (string, int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out)), cmd.ProcessState.ExitCode()
}

// A cluster is where submit.sh sends its jobs.
type cluster struct {
	env  []string
	wait func(job string) (status int)
}

// instantSbatch runs a job at once, each task in turn.
const instantSbatch = `#!/usr/bin/env bash
tasks=1
while [[ $1 == --* ]]; do
  case $1 in
  --array=1-*) tasks=${1#*=1-} ;;
  --output=*) log=${1#*=} ;;
  esac
  shift
done
for ((task = 1; task <= tasks; task++)); do
  SLURM_JOB_ID=$$ SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 "$@" >>"${log//%a/$task}" 2>&1
  echo $? >"$0.$$"
done
echo "$$;cluster"
`

func fakeCluster(t *testing.T) cluster {
	sbatch := filepath.Join(t.TempDir(), "sbatch")
	must.Do(t, os.WriteFile(sbatch, []byte(instantSbatch), 0o700))
	return cluster{[]string{"PATH=" + filepath.Dir(sbatch) + ":" + os.Getenv("PATH")}, func(job string) (status int) {
		must.Get(fmt.Sscan(must.Read(t, sbatch+"."+job), &status))(t)
		return status
	}}
}

// submit runs a campaign, and wants its merge job to end with a status.
func (c cluster) submit(t *testing.T, status, shards int, out string, flags ...string) {
	t.Helper()
	text, code := run(t, "", append([]string{"IGCFUZZ=" + tooltest.Igcfuzz(t), "SEED=1"}, c.env...),
		append([]string{"slurm/submit.sh", "emu:bmg", strconv.Itoa(shards), out}, flags...)...)
	if code != 0 {
		t.Fatal(text)
	}
	job, _, _ := strings.Cut(text[strings.LastIndex(text, "\n")+1:], ";")
	if got := c.wait(job); got != status {
		logs, _ := run(t, out, nil, "sh", "-c", "tail -n 30 logs/*")
		t.Fatalf("the merge job ended with %d, want %d\n%s", got, status, logs)
	}
}

// wantMerged wants each of count kernels once, and each of the shards' bugs once.
func wantMerged(t *testing.T, out string, shards, count int) *campaign.Result {
	t.Helper()
	merged, err := campaign.Load(filepath.Join(out, "merged"))
	must.Do(t, err)
	times := make([]int, count)
	for _, run := range merged.Runs {
		for _, done := range run.Done {
			for n := done.From; n < done.To; n++ {
				times[n*shards+run.Shard-1]++
			}
		}
	}
	if merged.Kernels != count || len(merged.Runs) != shards || slices.Min(times) != 1 || slices.Max(times) != 1 {
		t.Errorf("%d runs counted %d kernels, each this often: %v", len(merged.Runs), merged.Kernels, times)
	}
	hits, found := 0, 0
	for shard := 1; shard <= shards; shard++ {
		part, err := campaign.Load(filepath.Join(out, fmt.Sprint("shard-", shard)))
		must.Do(t, err)
		for _, f := range part.Findings {
			hits, found = hits+f.Hits, found+1
			others := slices.DeleteFunc(slices.Clone(merged.Findings), func(m *finding.Finding) bool { return !bugs.HasName(m, f.ID) })
			if len(others) != 1 {
				t.Errorf("shard %d's %s is in the merge %d times", shard, f.ID, len(others))
			}
		}
	}
	for _, f := range merged.Findings {
		hits -= f.Hits
	}
	if hits != 0 {
		t.Errorf("the merge has %d hits fewer than the shards", hits)
	}
	t.Logf("%d kernels; the shards' %d findings became %d", merged.Kernels, found, len(merged.Findings))
	return merged
}

func TestShardsAreMergedAndResumed(t *testing.T) {
	c, out := fakeCluster(t), filepath.Join(t.TempDir(), "a 'night'")
	c.submit(t, 0, 4, out, "--no-builtin-known", "--features", "none", "--count", "6")
	wantMerged(t, out, 4, 6)
	must.Contain(t, must.Read(t, out, "db", "index.html"), "6 kernels, seed 1, 4 of 4 shards")

	// One shard cannot run: the merge holds the others, and fails.
	must.Do(t, os.RemoveAll(filepath.Join(out, "shard-2")))
	must.Do(t, os.WriteFile(filepath.Join(out, "shard-2"), nil, 0o600))
	c.submit(t, 2, 4, out, "--no-builtin-known", "--count", "9")
	if merged, err := campaign.Load(filepath.Join(out, "merged")); err != nil || merged.Kernels != 7 {
		t.Errorf("got %+v, %v", merged, err)
	}
}

func TestNightsShareADatabase(t *testing.T) {
	c, root := fakeCluster(t), t.TempDir()
	db := filepath.Join(root, "our bugs")
	buggy := []string{"--no-builtin-known", "--features", "none", "--count", "2", "--translator-command", "pwd"} // which writes no SPIR-V
	c.submit(t, 1, 2, root+"/first", append(buggy, "--db", db)...)
	wantMerged(t, root+"/first", 2, 2)
	must.Contain(t, must.Read(t, db, "index.html"), "<h1>1 new bug</h1>", "2 of 2 shards")
	must.Contain(t, must.Read(t, root, "first/merged/index.html"), "<h1>1 new finding in 2 kernels</h1>")

	c.env = append(c.env, "IGCFUZZ_DB="+db)
	c.submit(t, 0, 1, root+"/second", buggy...)
	must.Contain(t, must.Read(t, db, "index.html"), "<h1>Nothing new</h1>", "2 nights from")
}

func TestSubmitUsesTheProgramOfItsRelease(t *testing.T) {
	release := t.TempDir()
	must.Do(t, os.CopyFS(release+"/deploy/slurm", os.DirFS("slurm")))
	must.Do(t, os.Symlink(tooltest.Igcfuzz(t), release+"/igcfuzz"))
	env := append([]string{"IGCFUZZ=", "TOOLCHAIN=" + release + "/deploy/slurm/submit.sh"}, fakeCluster(t).env...)
	text, code := run(t, "", env, release+"/deploy/slurm/submit.sh", "opencl", "1", release+"/out")
	if _, err := os.Stat(release + "/out"); code != 2 || !strings.Contains(text, "not from `igcfuzz toolchain export`") || err == nil {
		t.Errorf("a bad toolchain gave status %d and %q", code, text)
	}
}

func TestSubmitRefusesBadArguments(t *testing.T) {
	used := t.TempDir()
	must.Do(t, os.WriteFile(filepath.Join(used, "seed"), []byte("7\n"), 0o600))
	env := append([]string{"IGCFUZZ=/bin/true", "SEED=1"}, fakeCluster(t).env...)
	for want, args := range map[string][]string{
		"usage":            {"opencl", "4"},
		"name the device":  {"auto", "4", used},
		"SHARDS must be":   {"opencl", "0", used},
		"with seed 7":      {"level-zero", "4", used},
		"path that holds ": {"opencl", "4", used + "/100%"},
	} {
		if text, code := run(t, "", env, append([]string{"slurm/submit.sh"}, args...)...); code != 2 || !strings.Contains(text, want) {
			t.Errorf("%q: status %d and %q, want 2 and %q", args, code, text, want)
		}
	}
}
