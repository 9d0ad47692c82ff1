package coverage_test

import (
	"bytes"
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
)

var (
	kernels  = flag.Int("kernels", 4, "how many generated kernels to build, each in a module of its own")
	features = flag.String("features", gen.Aggregates, "the generator's profile or features")
	compare  = flag.Int("compare", 1, "build every nth kernel without breakpoints too")
)

func TestBreakpointsChangeNoBinary(t *testing.T) {
	ctx, compiler := t.Context(), tooltest.IGC(t, "current")
	tester := testers.Open(t, difftest.Options{Device: "emu:bmg", Toolchain: "current"})
	m := must.Get(coverage.Open(compiler.Library, compiler.LibraryHash, filepath.Join(must.Get(toolchain.CacheDir())(t), "blocks")))(t)
	defer m.Close()
	must.Do(t, compiler.TryCoverage(ctx, m, "bmg"))
	build := func(job igc.Job) ([]byte, []int) {
		job.Trace = m.Begin()
		zebin, _ := compiler.Compile(ctx, job) // some kernels crash IGC
		return zebin, job.Trace.End()
	}
	mask := recipe.WithoutLacking(must.Get(gen.ParseFeatures(*features, gen.Features{}))(t), tester.Device.Info().Capabilities)
	compared := 0
	for n := 1; n <= *kernels; n++ {
		c := must.Get(gen.Generate(uint64(n), mask))(t).Case
		program, err := tester.Program(ctx, c)
		if err != nil {
			continue
		}
		job := igc.Job{SPIRV: program.SPIRV, Target: "bmg", Options: program.Options, SIMD: program.SIMD, Timeout: program.BuildTimeout / 6, Divisible: true}
		got, first := build(job)
		if n == 1 { // what depends on addresses may differ between two builds
			_, again := build(job)
			m.Rearm(first)
			_, rearmed := build(job)
			if len(first) < 1000 || len(rearmed) < len(first)*9/10 || slices.ContainsFunc(again, func(b int) bool { return slices.Contains(first, b) }) {
				t.Errorf("%d new blocks, then %d, and %d when rearmed", len(first), len(again), len(rearmed))
			}
		}
		if job.Fresh = true; got != nil && n%*compare == 0 {
			if compared++; !bytes.Equal(got, must.Get(compiler.Compile(ctx, job))(t)) {
				t.Errorf("seed %d: the binary differs from the ocloc command's", n)
			}
		}
		if n == *kernels || n == 100 || n%500 == 0 {
			t.Logf("%d kernels reach %+v of %+v; %d binaries compared", n, m.Reached(), m.Total, compared)
		}
	}
	if compared == 0 {
		t.Error("nothing was built")
	}
}
