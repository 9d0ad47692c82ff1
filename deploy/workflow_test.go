package deploy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
)

const workflowFile = "github/nightly.yml"

func TestWorkflowPassesActionlint(t *testing.T) {
	if text, status := run(t, "", nil, tooltest.Program(t, "actionlint"), "-config-file", "github/actionlint.yaml", workflowFile); status != 0 {
		t.Error(text)
	}
}

// scripts returns what the workflow's steps run, by ID.
func scripts(t *testing.T) map[string]string {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ ID, Run string } }
	}
	text, err := os.ReadFile(workflowFile)
	must.Do(t, err)
	must.Do(t, yaml.Unmarshal(text, &workflow))
	byID := map[string]string{}
	for _, step := range workflow.Jobs["fuzz"].Steps {
		byID[step.ID] = step.Run
	}
	return byID
}

func TestWorkflowFailsOnlyOnTheFirstNightOfABug(t *testing.T) {
	const (
		quiet = "--no-builtin-known --seed 1 --count 1 --features none"
		buggy = quiet + " --translator-command pwd" // which writes no SPIR-V
	)
	steps, dir, cache := scripts(t), t.TempDir(), filepath.Join(t.TempDir(), "cache")
	program, release := tooltest.Igcfuzz(t), filepath.Join(t.TempDir(), "a release.tar.gz")
	if text, status := run(t, filepath.Dir(program), nil, "tar", "-cf", release, "--use-compress-program=gzip -1", "--transform=s,^,igcfuzz_1/,", "igcfuzz"); status != 0 {
		t.Fatal(text)
	}
	for i, night := range []struct {
		flags  string
		status int
	}{{buggy, 1}, {quiet, 0}, {buggy, 0}} {
		temp := t.TempDir()
		summary := filepath.Join(temp, "summary")
		env := []string{"DEVICE=emu:bmg", "FLAGS=" + night.flags, "GITHUB_STEP_SUMMARY=" + summary,
			"RELEASE=" + release, "TOOLCHAIN=", "RUNNER_TEMP=" + temp, "GITHUB_PATH=" + temp + "/path"}
		step := func(id string, want int) {
			if text, status := run(t, dir, env, "bash", "-eo", "pipefail", "-c", steps[id]); status != want {
				t.Fatalf("night %d: step %s ended with %d, want %d\n%s", i+1, id, status, want, text)
			}
		}
		step("install", 0)
		added := must.Read(t, temp+"/path")
		env = append(env, "PATH="+strings.TrimSpace(added)+":"+os.Getenv("PATH"))
		if i > 0 {
			must.Do(t, os.Rename(cache, filepath.Join(dir, "igcfuzz-known")))
		}
		step("fuzz", night.status)
		step("collect", 0)
		for _, path := range []string{summary, filepath.Join(dir, "igcfuzz-out", "junit.xml")} {
			if text, err := os.ReadFile(path); len(text) == 0 {
				t.Errorf("night %d: %s is empty: %v", i+1, path, err)
			}
		}
		if known, err := finding.LoadAll(os.DirFS(filepath.Join(dir, "igcfuzz-known"))); len(known) == 0 {
			t.Errorf("night %d: no bug is known: %v", i+1, err)
		}
		must.Do(t, os.CopyFS(cache, os.DirFS(filepath.Join(dir, "igcfuzz-known"))))
	}
}
