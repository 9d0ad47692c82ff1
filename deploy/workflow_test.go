package deploy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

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
	steps, dir, cache := scripts(t), t.TempDir(), t.TempDir()
	program, release := tooltest.Igcfuzz(t), filepath.Join(t.TempDir(), "a release.tar.gz")
	if text, status := run(t, filepath.Dir(program), nil, "tar", "-cf", release, "--use-compress-program=gzip -1", "--transform=s,^,igcfuzz_1/,", "igcfuzz"); status != 0 {
		t.Fatal(text)
	}
	for i, night := range []struct {
		flags    string
		status   int
		restored string // the directory that the cache gives
		says     string
	}{
		{buggy, 1, "", "    1 new bug\n"},
		{quiet, 0, "igcfuzz-db", "1 open, 1 of them unfiled"},
		{"", 0, "igcfuzz-db", "1 open, 0 of them unfiled"}, // it is marked instead
		{buggy, 0, "igcfuzz-db", "| known, filed |"},
		{buggy, 0, "igcfuzz-known", "    Nothing new\n"}, // the first night after an upgrade
	} {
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
		if night.restored != "" {
			must.Do(t, os.Rename(filepath.Join(cache, night.restored), filepath.Join(dir, night.restored)))
		}
		step("import", 0)
		if night.flags == "" {
			env = append(env, "MARK="+must.Get(os.ReadDir(cache + "/igcfuzz-known"))(t)[0].Name()+" filed --url https://example.com/1")
			step("mark", 0)
		} else {
			step("fuzz", night.status)
			must.Contain(t, must.Read(t, dir, "igcfuzz-out", "junit.xml"), "<testsuite ")
		}
		step("collect", 0)
		must.Contain(t, must.Read(t, summary), night.says)
		must.Contain(t, must.Read(t, dir, "igcfuzz-db", "index.html"), `<a href="witnesses/`)
		must.Do(t, os.RemoveAll(cache+"/igcfuzz-db"))
		must.Do(t, os.CopyFS(cache+"/igcfuzz-db", os.DirFS(dir+"/igcfuzz-db")))
		if i == 0 {
			must.Do(t, os.CopyFS(cache+"/igcfuzz-known", os.DirFS(dir+"/igcfuzz-out/findings")))
		}
	}
}
