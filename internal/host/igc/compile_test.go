package igc_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
)

func translate(t testing.TB, text []byte) []byte {
	t.Helper()
	for _, name := range []string{"llvm-as", "llvm-spirv"} {
		text = must.Get(tooltest.Tool(t, name).Filter(t.Context(), text, "-", "-o", "-"))(t)
	}
	return text
}

// One worker compiles module after module, a crashing one among them.
func TestWorkersAgreeWithTheCommand(t *testing.T) {
	names := []string{"control_deep_first", "nested_insert_phi", "ret_struct_decoy", "select_nested_insert_v14", "insert_into_parameter", "nested_insert_phi"}
	for _, spec := range []string{toolchain.Default, "bookworm"} {
		compiler := tooltest.IGC(t, spec)
		for _, name := range names {
			job := igc.Job{SPIRV: translate(t, testcases.Source(name)), Target: "tgllp", Fresh: true}
			want, wantErr := compiler.Compile(t.Context(), job)
			job.Fresh = false
			got, err := compiler.Compile(t.Context(), job)
			if processtest.Verdict(err) != processtest.Verdict(wantErr) || !bytes.Equal(got, want) {
				t.Errorf("%s on %s: %d bytes and %v; want %d and %v", name, spec, len(got), err, len(want), wantErr)
			}
			if spec == "bookworm" && process.IsKind(err, process.Crashed) != (name == "select_nested_insert_v14") {
				t.Errorf("%s on %s: %v", name, spec, err)
			}
		}
		if idle := compiler.Workers(); len(idle) != 1 || idle[0].Compiles != 2 {
			t.Errorf("%s: want one worker that has made the last two compiles, got %d workers", spec, len(idle))
		}
	}
}

// IGC reads -igc_opts once in a process, so they must still hold for a worker's later modules.
func TestRepeatedSettingsGetAWorkerThatKeepsThem(t *testing.T) {
	compiler := tooltest.IGC(t, toolchain.Default)
	job := igc.Job{SPIRV: translate(t, testcases.Source("ret_struct_decoy")), Target: "bmg"}
	plain := must.Get(compiler.CompileByCommand(t.Context(), job))(t)
	job.Options = "-igc_opts 'FunctionControl=3'"
	want := must.Get(compiler.Compile(t.Context(), job))(t)
	for range 3 {
		if got := must.Get(compiler.Compile(t.Context(), job))(t); !bytes.Equal(got, want) || len(got) == len(plain) {
			t.Errorf("%d bytes; the command made %d, and %d without the setting", len(got), len(want), len(plain))
		}
	}
	if idle := compiler.Workers(); len(idle) != 1 || idle[0].Compiles != 3 {
		t.Errorf("want one worker that has made three compiles, got %d workers", len(idle))
	}
}

var kernels = flag.Int("kernels", 4, "how many generated kernels to compile both in a worker and by the command")

func TestWorkersAgreeOnGeneratedKernels(t *testing.T) {
	compiler := tooltest.IGC(t, toolchain.Default)
	served := 0
	for seed := range uint64(*kernels) {
		k := must.Get(gen.Generate(seed, gen.DefaultFeatures()))(t)
		job := igc.Job{SPIRV: translate(t, []byte(k.Case.Module.String())), Target: "bmg", Timeout: 3 * time.Second}
		got, _ := compiler.CompileInWorker(t.Context(), job) // a timeout makes no bytes, as it does in the command
		want, err := compiler.CompileByCommand(t.Context(), job)
		if !bytes.Equal(got, want) {
			t.Errorf("seed %d: the worker made %d bytes; the command %d, with error %v", seed, len(got), len(want), err)
		}
		if got != nil {
			served++
		}
	}
	t.Logf("%d of %d kernels compiled", served, *kernels)
}

func TestDeadWorkerBlamesNoModule(t *testing.T) {
	compiler := tooltest.IGC(t, toolchain.Default)
	for round := range 3 {
		if round == 2 {
			must.Do(t, syscall.Kill(compiler.Workers()[0].Pid(), syscall.SIGABRT))
		}
		if _, err := compiler.Compile(t.Context(), igc.Job{SPIRV: igc.EmptyKernel(nil), Target: "bmg"}); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
	}
}

func TestJobSettingsReachIGC(t *testing.T) {
	compiler := tooltest.IGC(t, toolchain.Default)
	t.Setenv("IGC_ForceOCLSIMDWidth", "8")
	module := translate(t, testcases.Source("nested_insert_phi"))
	for _, test := range []struct {
		job  igc.Job
		want string
	}{
		{igc.Job{Target: "bmg"}, "simd_size:"}, // which the inherited width would prevent
		{igc.Job{Target: "tgllp", SIMD: 8}, "simd_size:       8"},
		{igc.Job{Target: "tgllp", SIMD: 32}, "simd_size:       32"},
		{igc.Job{Target: "tgllp", SIMD: 8, Options: "-cl-opt-disable -cl-mad-enable"}, "-cl-opt-disable -cl-mad-enable"},
	} {
		test.job.SPIRV = module
		if zebin, err := compiler.Compile(t.Context(), test.job); err != nil || !bytes.Contains(zebin, []byte(test.want)) {
			t.Errorf("no %q in the binary; error %v", test.want, err)
		}
	}
	dir := filepath.Join(t.TempDir(), "new dir")
	must.Get(compiler.Compile(t.Context(), igc.Job{SPIRV: module, Target: "bmg", DumpDir: dir}))(t)
	if !slices.ContainsFunc(process.DirNames(dir), func(name string) bool { return strings.HasSuffix(name, "_codegen.ll") }) {
		t.Errorf("dumps: %v", process.DirNames(dir))
	}
}

func TestUnsupportedJobs(t *testing.T) {
	double := translate(t, []byte(`target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p) {
  %a = load double, ptr addrspace(1) %p
  %b = fmul double %a, %a
  store double %b, ptr addrspace(1) %p
  ret void
}`))
	newer := igc.EmptyKernel(nil)
	newer[5] = 6
	for _, test := range []struct {
		spec string
		job  igc.Job
		want string
	}{
		{toolchain.Default, igc.Job{SPIRV: double, Target: "tgllp"}, "Double"},
		{toolchain.Default, igc.Job{SPIRV: double, Target: "bmg", SIMD: 8}, "SIMD size of 8"},
		{toolchain.Default, igc.Job{SPIRV: double, Target: "bmg", SIMD: 7}, "SIMD width 7"},
		{"bookworm", igc.Job{SPIRV: double, Target: "bmg"}, "bmg"},
		{"bookworm", igc.Job{SPIRV: newer, Target: "tgllp"}, "SPIR-V 1.6"},
	} {
		if _, err := tooltest.IGC(t, test.spec).Compile(t.Context(), test.job); !process.IsKind(err, process.Unsupported) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want unsupported with %q", err, test.want)
		}
	}
}

func TestMisbehavingCompiler(t *testing.T) {
	zebin, err := tooltest.IGC(t, toolchain.Default).Compile(t.Context(), igc.Job{SPIRV: igc.EmptyKernel(nil), Target: "bmg"})
	good := filepath.Join(t.TempDir(), "good.bin")
	if err != nil || os.WriteFile(good, zebin, 0o600) != nil {
		t.Fatal(err)
	}
	const noBinary = "ocloc crashed: reported success but wrote no valid binary"
	for script, want := range map[string]string{
		`cp "$GOOD" module.bin`:           "ok",
		`kill -SEGV $$`:                   "ocloc crashed (SIGSEGV)",
		`sleep 1000 & wait`:               "ocloc timed out",
		`yes`:                             "ocloc crashed: exceeded the output limit",
		`echo garbage >module.bin`:        noBinary,
		`head -c 900 "$GOOD" >module.bin`: noBinary,
		`true`:                            noBinary,
		`truncate -s 1G module.bin`:       "ocloc crashed: exceeded the output limit",
		`! grep -aq /kernel/ module.spv`:  "ocloc rejected its input: exit status 1",
		`rm -r "$PWD"; kill -SEGV $$`:     "no finding: cannot write to",
	} {
		mark := t.TempDir()
		ocloc := &process.Program{Name: "ocloc", Path: filepath.Join(mark, "ocloc")}
		processtest.WriteScript(t, ocloc.Path, script)
		compiler := igc.New(ocloc, "")
		job := igc.Job{SPIRV: []byte("/kernel/"), Target: "bmg", Env: []string{"MARK=" + mark, "GOOD=" + good}}
		if strings.Contains(script, "sleep") {
			job.Timeout = processtest.Short
		}
		if _, err := compiler.Compile(t.Context(), job); !strings.HasPrefix(processtest.Verdict(err), want) {
			t.Errorf("%s: got %q, want %q", script, processtest.Verdict(err), want)
		}
		processtest.Eventually(t, "the compiler ends", func() bool { return processtest.Marked(mark) == nil })
	}
	own, _ := process.TempDir("own")
	if left := process.DirNames(filepath.Dir(own)); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

// BenchmarkSteps reports the CPU time of each child for one small loop kernel, started anew each
// time ("cold") and as a campaign runs it ("warm").
func BenchmarkSteps(b *testing.B) {
	measure := func(name, tool string, step func(cold bool) error) {
		for _, mode := range []string{"cold", "warm"} {
			b.Run(name+"/"+mode, func(b *testing.B) {
				before := process.CPUTimes()[tool]
				for b.Loop() {
					must.Do(b, step(mode == "cold"))
				}
				b.ReportMetric((process.CPUTimes()[tool]-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
			})
		}
	}
	text := testcases.Source("nested_insert_phi")
	module := translate(b, text)
	bitcode, _ := tooltest.Tool(b, "llvm-as").Filter(b.Context(), text, "-", "-o", "-")
	for name, c := range map[string]process.Command{
		"llvm-as":    {Stdin: text, Args: []string{"-", "-o", "-"}},
		"llvm-spirv": {Stdin: bitcode, Args: []string{"-", "-o", "-"}},
		"llc":        {Stdin: testcases.Source("nested_insert_store"), Args: []string{"-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj", "-", "-o", "-"}},
		"spirv-val":  {Stdin: module, Args: []string{"-"}},
	} {
		tool := tooltest.Tool(b, name)
		measure(name, name, func(cold bool) (err error) {
			if cold {
				_, err = tool.Run(b.Context(), c)
			} else {
				_, err = tool.Filter(b.Context(), c.Stdin, c.Args...)
			}
			return err
		})
	}
	for spec, target := range map[string]string{toolchain.Default: "bmg", "bookworm": "tgllp"} {
		compiler := tooltest.IGC(b, spec)
		measure(spec, "ocloc", func(cold bool) error {
			_, err := compiler.Compile(b.Context(), igc.Job{SPIRV: module, Target: target, Fresh: cold})
			return err
		})
	}
}
