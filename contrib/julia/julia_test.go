package julia_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var julia = flag.String("julia", "", "the `program` of Julia 1.12, which takes too long to install for every run")

func TestTheCaseComputesWhatJuliaDoes(t *testing.T) {
	if *julia == "" {
		t.Skip("needs -julia")
	}
	file, result := filepath.Join(t.TempDir(), "case.ll"), filepath.Join(t.TempDir(), "output")
	if log, err := exec.CommandContext(t.Context(), *julia, "--startup-file=no", "testdata/launch.jl", file, result).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	c := must.Get(kernel.Parse(file, []byte(must.Read(t, file))))(t)
	if c.Build.LLCOptLevel != 2 || c.WorkItems() != 8 || c.GroupSize() != 4 {
		t.Errorf("the build is %+v, for %v work-items in groups of %v", c.Build, c.Global, c.Local)
	}
	got, want := must.Get(oracle.Run(c, oracle.Options{}))(t).Buffers[0].Data, must.Read(t, result)
	if string(got) != want || want == string(c.Buffers[0].Data) {
		t.Errorf("from %x, the case gives %x and Julia %x", c.Buffers[0].Data, got, want)
	}
}
