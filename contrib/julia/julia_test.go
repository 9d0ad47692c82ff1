package julia_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var julia = flag.String("julia", "", "the `program` of Julia 1.12, which takes too long to install for every run")

var update = flag.Bool("update", false, "write the corpus's Julia cases anew")

func needJulia(t *testing.T) {
	t.Helper()
	if *julia == "" {
		t.Skip("needs -julia")
	}
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	log, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	return string(log)
}

func TestTheCaseComputesWhatJuliaDoes(t *testing.T) {
	needJulia(t)
	file, result := filepath.Join(t.TempDir(), "case.ll"), filepath.Join(t.TempDir(), "output")
	run(t, *julia, "--startup-file=no", "testdata/launch.jl", file, result)
	c := must.Get(kernel.Parse(file, []byte(must.Read(t, file))))(t)
	if c.Build.LLCOptLevel != 2 || c.WorkItems() != 8 || c.GroupSize() != 4 {
		t.Errorf("the build is %+v, for %v work-items in groups of %v", c.Build, c.Global, c.Local)
	}
	got, want := must.Get(oracle.Run(c, oracle.Options{}))(t).Buffers[0].Data, must.Read(t, result)
	if string(got) != want || want == string(c.Buffers[0].Data) {
		t.Errorf("from %x, the case gives %x and Julia %x", c.Buffers[0].Data, got, want)
	}
}

// Another Julia or host may write other IR, so the stored cases and the fresh ones are both held to the host's results.
func TestTheCorpusCasesComputeWhatJuliaDoes(t *testing.T) {
	needJulia(t)
	const stored = "../../corpus/cases"
	results := t.TempDir()
	fresh := results
	if *update {
		fresh = stored
	}
	run(t, *julia, "--startup-file=no", "testdata/corpus.jl", fresh, results)
	outputs := must.Get(filepath.Glob(filepath.Join(results, "*.out")))(t)
	if cases := must.Get(filepath.Glob(stored + "/julia_*.ll"))(t); len(outputs) == 0 || len(outputs) != len(cases) {
		t.Fatalf("Julia wrote %v, and the corpus has %v", outputs, cases)
	}
	for _, output := range outputs {
		want := must.Read(t, output)
		for _, dir := range []string{stored, fresh} {
			file := filepath.Join(dir, strings.TrimSuffix(filepath.Base(output), ".out")+".ll")
			c := must.Get(kernel.Parse(file, []byte(must.Read(t, file))))(t)
			got, defined := must.Get(oracle.Run(c, oracle.Options{}))(t).Buffers[0], 0
			for i, state := range got.State {
				if state != oracle.Defined { // padding
					continue
				}
				if defined++; got.Data[i] != want[i] {
					t.Fatalf("%s gives %x and Julia %x", file, got.Data, want)
				}
			}
			if defined < len(want)/2 {
				t.Errorf("%s defines only %d of %d bytes", file, defined, len(want))
			}
		}
	}
}

func TestValidateAcceptsAPassInJulia(t *testing.T) {
	needJulia(t)
	log := run(t, "go", "run", "../../cmd/igcfuzz", "validate", "--no-device", "--profile", "julia", "--count", "5",
		"--pass", *julia+" --startup-file=no testdata/flatten.jl")
	must.Contain(t, log, "yes     it keeps the meaning", "yes     no multi-index insertvalue is left")
}
