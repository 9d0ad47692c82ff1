package crosscheck

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// clangKernels are the files of testdata, with their launches and the bytes that each must define.
var clangKernels = []struct {
	name          string
	global, local []int
	definedBytes  int
}{
	{"blend_pixels", []int{8}, []int{4}, 8 * 16},
	{"bounding_box", []int{10}, []int{5}, 10 * 9},
	{"checksum", []int{8}, []int{8}, 8 * 8},
	{"find_first", []int{16}, []int{8}, 2 * 13},
	{"interpret", []int{24}, []int{12}, 24 * 4},
	{"packets", []int{2, 3, 2}, []int{2, 1, 2}, 12 * 19},
	{"particles", []int{16}, []int{16}, 16 * 17},
	{"prefix_sum", []int{80}, []int{40}, 80 * 4},
	{"sort_records", []int{4}, []int{4}, 24 * 7},
	{"transpose", []int{8, 4}, []int{4, 4}, 32 * 2},
}

func compileWithClang(t *testing.T) []*trace {
	var traces []*trace
	for _, k := range clangKernels {
		for _, level := range []string{"-O0", "-O2"} {
			clang := exec.Command(tooltest.Program(t, "clang"), "-cl-std=CL1.2", "-target", "spir64", level, "-S", "-emit-llvm", "-o", "-", "testdata/"+k.name+".cl")
			var log strings.Builder
			clang.Stderr = &log
			text, err := clang.Output()
			if err != nil {
				t.Fatalf("clang: %v\n%s", err, &log)
			}
			c, want, err := launch(text, oracle.Plan{Global: k.global, Local: k.local})
			if err != nil {
				t.Errorf("%s%s: %v", k.name, level, err)
				continue
			}
			if want.DefinedBytes() < k.definedBytes {
				t.Errorf("%s%s: the oracle defines %d bytes, want %d", k.name, level, want.DefinedBytes(), k.definedBytes)
			}
			traces = append(traces, &trace{name: k.name + level, c: c})
		}
	}
	return traces
}

func launch(text []byte, plan oracle.Plan) (*kernel.Case, *oracle.Result, error) {
	c, err := kernel.Parse("clang's output", text)
	if err == nil {
		err = oracle.Complete(c, plan)
	}
	if err != nil {
		return nil, nil, err
	}
	want, err := oracle.Run(c, oracle.Options{})
	return c, want, err
}

func TestKernelsFromClang(t *testing.T) {
	traces := compileWithClang(t)
	t.Run("cpu", func(t *testing.T) {
		newTracer(t).follow(traces)
		for _, tr := range traces {
			if t.Logf("%s: %s", tr.name, tr.cause()); !tr.agreed() {
				t.Error(tr.keep(t))
			}
		}
	})
	for _, device := range []string{"emu:bmg", "emu:tgllp"} {
		t.Run(device, func(t *testing.T) {
			tester := testers.Open(t, difftest.Options{Device: device})
			for _, tr := range traces {
				result := must.Get(tester.Check(t.Context(), tr.c))(t)
				if t.Logf("%s: %s", tr.name, result); result.Verdict == finding.Inconclusive {
					t.Errorf("%s got no verdict", tr.name)
				}
			}
		})
	}
}
