package emu_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/zebin"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
	"github.com/igcfuzz/igcfuzz/runner"
	"github.com/igcfuzz/igcfuzz/runner/internal/emu"
)

// compile returns what the current IGC makes of the cases.
func compile(t testing.TB, job igc.Job, cases ...*kernel.Case) ([]byte, []kernel.Launch) {
	t.Helper()
	translator, err := spirv.NewTranslator("khronos", "")
	must.Do(t, err)
	linked, launches := batch.Link(cases)
	job.SPIRV, err = translator.Translate(t.Context(), []byte(linked.String()), cases[0].Build)
	must.Do(t, err)
	output, err := tooltest.IGC(t, "current").Compile(t.Context(), job)
	must.Do(t, err)
	return output, launches
}

func load(t testing.TB, name string, output []byte, launches []kernel.Launch) (kernels []*emu.Kernel) {
	t.Helper()
	target, _ := emu.FindTarget(name)
	binary, err := zebin.Parse(output)
	must.Do(t, err)
	for _, launch := range launches {
		k, err := target.Link(binary, launch.Kernel)
		must.Do(t, err)
		kernels = append(kernels, k)
	}
	must.Do(t, target.Disassemble(t.Context(), tooltest.Tool(t, "iga64"), kernels))
	return kernels
}

func prepare(t *testing.T, source []byte, plan oracle.Plan) (*kernel.Case, *oracle.Result) {
	t.Helper()
	c := testers.Launch(t, source, plan)
	return c, must.Get(oracle.Fill(c))(t)
}

func judge(t *testing.T, k *emu.Kernel, c *kernel.Case, want *oracle.Result) finding.Side {
	t.Helper()
	got, err := k.Run(t.Context(), &c.Launch, emu.DefaultMaxSteps)
	must.Do(t, err)
	return difftest.Compare(&c.Launch, want, runner.Result{Buffers: got.Buffers})
}

// IGC only calls through the stack, calls by address or spills in large kernels, unless it is told to.
func TestCallsAndSpills(t *testing.T) {
	source, err := os.ReadFile("testdata/calls.ll")
	must.Do(t, err)
	c, want := prepare(t, source, oracle.Plan{Global: []int{10, 6, 4}, Local: []int{5, 3, 2}})
	for _, mode := range []struct{ name, setting, evidence string }{
		{"stack", "IGC_FunctionControl=3", ` call `},
		{"address", "IGC_FunctionControl=4", ` calla? +\S+ +r\S+ +r`},
		{"spill", "IGC_VISAOptions=-forcespills", `ss\[a0|scratch|hword|oword block write`},
	} {
		for _, target := range []string{"ptl", "dg2", "tgllp"} {
			t.Run(mode.name+"-"+target, func(t *testing.T) {
				output, launches := compile(t, igc.Job{Target: target, Env: []string{mode.setting}}, c)
				k := load(t, target, output, launches)[0]
				if !regexp.MustCompile(mode.evidence).MatchString(k.Listings[0]) {
					t.Errorf("%s had no effect on the listing", mode.setting)
				}
				if side := judge(t, k, c, want); side.Outcome != finding.OK {
					t.Errorf("got %+v", side)
				}
			})
		}
	}
}

func TestRemovingAnyStoreIsAMismatch(t *testing.T) {
	c, want := prepare(t, testcases.Source("control_deep_first"), oracle.Plan{})
	output, launches := compile(t, igc.Job{Target: "bmg"}, c)
	k := load(t, "bmg", output, launches)[0]
	outcome := func(listing string) finding.Outcome {
		k.Listings[0] = listing
		return judge(t, k, c, want).Outcome
	}

	whole := k.Listings[0]
	stores := regexp.MustCompile(`.*store\.ugm.*`).FindAllStringIndex(whole, -1)
	if got := outcome(whole); got != finding.OK || len(stores) == 0 {
		t.Fatalf("the listing has %d stores and is %s as it stands:\n%s", len(stores), got, whole)
	}
	for _, at := range stores {
		if got := outcome(whole[:at[0]] + whole[at[1]:]); got != finding.Mismatch {
			t.Errorf("without %s the outcome is %s", whole[at[0]:at[1]], got)
		}
	}
}

// BenchmarkBatch measures all that follows the compile, for generated kernels.
func BenchmarkBatch(b *testing.B) {
	features, err := gen.ParseFeatures("-aggregate-result,-aggregate-select,-pointer-member,-shared-case,-pipeline", gen.DefaultFeatures())
	must.Do(b, err)
	var cases []*kernel.Case
	for seed := range uint64(difftest.DefaultBatchSize) {
		k, err := gen.Generate(seed, features)
		must.Do(b, err)
		for _, cure := range passes.All() { // or IGC crashes on the batch
			cure.Run(k.Case.Module)
		}
		cases = append(cases, k.Case)
	}
	output, launches := compile(b, igc.Job{Target: "bmg"}, cases...)
	kernels := load(b, "bmg", output, launches)
	for name, stage := range map[string]func(){
		"load": func() { load(b, "bmg", output, launches) },
		"run": func() {
			for i, k := range kernels {
				_, err := k.Run(b.Context(), &launches[i], emu.DefaultMaxSteps)
				must.Do(b, err)
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				stage()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(cases)), "µs/kernel")
		})
	}
}
